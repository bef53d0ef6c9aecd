/** What is done to a stencil's code between parsing and checking. */
import { rewriteExpressions, type Span, type Syntax } from '@halocline/compiler';
import { refuse } from '../lower/refusal.js';
import { AXES } from '../../ir/space.js';
import type { Globals } from './scope.js';
import { readerOf } from './wrapper.js';

export function textOf({ file, start, end }: Span): string {
  return file.text.slice(start, end);
}

/** Turns `u(dx, dy)` and `f[i](dx, dy)`, which are not C, into calls of a reader. */
export function rewriteReads(
  unit: Syntax.TranslationUnit,
  { fields, domain }: Globals,
): Syntax.TranslationUnit {
  const fieldCalled = ({ callee }: Syntax.Call): number => {
    const named = callee.kind === 'index' ? callee.base : callee;
    return fields.findIndex(({ name }) => named.kind === 'name' && name === named.name);
  };
  return rewriteExpressions(unit, (expression, descend) => {
    if (expression.kind === 'assignment' && expression.target.kind === 'call') {
      const { name } = fields[fieldCalled(expression.target)] ?? {};
      const hint = `A cell sets only its own value: assign to ${name}, with no offsets.`;
      if (name) refuse(expression.target.span, 'a read cannot be assigned to', hint);
    }
    if (expression.kind !== 'call') return descend(expression);
    const { callee, span } = expression;
    const index = fieldCalled(expression);
    const field = fields[index];
    if (!field) return descend(expression);

    const { name, components } = field;
    if (components && callee.kind !== 'index') {
      refuse(span, `${name} has ${components} components`, `Read one, as in ${name}[0](...).`);
    }
    if (!components && callee.kind === 'index') {
      refuse(span, `${name} has no components`, `Read it as ${name}(...).`);
    }
    const written = expression.args.map((offset) => textOf(offset.span));
    domain.noteRead(components ? `${name}[i]` : name, written, span);

    const literal = (value: number): Syntax.Expression => ({
      kind: 'number',
      text: String(value),
      span,
    });
    return descend({
      ...expression,
      callee: { kind: 'name', name: readerOf(field.valueType), span },
      args: [
        literal(index),
        callee.kind === 'index' ? callee.index : literal(0),
        ...AXES.map((axis) => (axis < domain.rank && expression.args[axis]) || literal(0)),
      ],
    });
  });
}

/** The names that a unit defines outside functions. */
export function definedNames(unit: Syntax.TranslationUnit): { name: string; span: Span }[] {
  return unit.items.flatMap((item) => {
    const { type } = item.specifiers;
    const declared = [
      ...(item.kind === 'function' ? [item.declarator] : item.declarators),
      ...((type.kind === 'enum' && type.enumerators) || []),
    ];
    return declared.flatMap(({ name, span }) => (name === undefined ? [] : [{ name, span }]));
  });
}

export function expressionsIn(unit: Syntax.TranslationUnit): Syntax.Expression[] {
  const found: Syntax.Expression[] = [];
  rewriteExpressions(unit, (expression, descend) => {
    found.push(expression);
    return descend(expression);
  });
  return found;
}
