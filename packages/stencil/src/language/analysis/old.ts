/** `old(EXPR)` in a monitor, and the literal zero offsets that are short for it. */
import { rewriteExpressions, type Span, type Syntax } from '@halocline/compiler';
import { convert, read, substitute } from '../../ir/graph/build.js';
import type { Node } from '../../ir/graph/node.js';
import { nodesOf } from '../../ir/graph/walk.js';
import { NotConstantError, refuse } from '../lower/refusal.js';
import type { Globals, Scope } from './scope.js';
import { textOf } from './syntax.js';
import { OLD } from './wrapper.js';

/** A value as it was on the grid before the round. */
export function onOldGrid(value: Node, span: Span): Node {
  if (value.loops !== 0) {
    throw new NotConstantError(
      span,
      'old cannot be used inside a loop that is not unrolled',
      'Put it around the call of the function that holds the loop.',
    );
  }
  if (nodesOf('read', [value]).length > 0) {
    refuse(span, 'old cannot look back more than one step', 'Keep earlier values in a field.');
  }
  const promoted = value.type === 'bool' ? convert('i32', value) : value;
  return substitute(promoted, (node) =>
    node.kind === 'current' ? read(node.type, node.field, node.offset) : undefined,
  );
}

/** By its text, since what comes from a macro's body has the span of the macro's use. */
const isLiteralZero = ({ span }: Syntax.Expression): boolean =>
  /^[+-]?\s*(0+\.?0*|\.0+)[fu]?$/i.test(textOf(span));

function refuseAmbiguity({ span, callee }: Syntax.Call): never {
  const field = textOf(span).slice(0, textOf(span).lastIndexOf('(')).trim() || textOf(callee.span);
  return refuse(
    span,
    `${textOf(span)} is ambiguous in a monitor that also reads a neighbour`,
    `Write ${field} for the value after the step, or old(${field}) for the one before it. ` +
      'Neighbours too are read after the step, unless they stand in old(...).',
  );
}

/**
 * Spells out each `u(0, 0)` in a monitor's own text as `old(u)`. If there is one, the scope that
 * is returned refuses neighbours.
 */
export function expandShorthand(
  unit: Syntax.TranslationUnit,
  { fields, kinds }: Globals,
  scope: Scope,
  isOwnText: (span: Span) => boolean,
): { unit: Syntax.TranslationUnit; scope: Scope } {
  const { read: readCell } = scope;
  if (!scope.seesOld || scope.hasUnknown || !readCell) return { unit, scope };
  let shorthand: Syntax.Call | undefined;
  let hasNeighbour = false;
  let depthInOld = 0;
  const expanded = rewriteExpressions(unit, (expression, descend) => {
    if (expression.kind !== 'call' || !isOwnText(expression.span)) return descend(expression);
    const { callee, args, span } = expression;
    const named = callee.kind === 'index' ? callee.base : callee;
    const name = named.kind === 'name' ? named.name : '';
    if (name === 'old' && kinds.get(name) !== 'field') {
      depthInOld++;
      const inner = descend(expression);
      depthInOld--;
      return inner;
    }
    const isWritten = textOf(named.span) === name && /\([^(]*\)$/.test(textOf(span));
    const isRead = fields.some((field) => field.name === name) && span.start === named.span.start;
    if (!isRead || !isWritten) return descend(expression);
    // An offset along an axis that the grid lacks is dropped before lowering sees it.
    hasNeighbour ||= args.some((offset) => /^[+-]?\s*[1-9]\d*$/.test(textOf(offset.span)));
    if (depthInOld > 0 || !args.every(isLiteralZero)) return descend(expression);
    shorthand ??= expression;
    return { ...expression, callee: { kind: 'name', name: OLD, span }, args: [expression] };
  });
  const first = shorthand;
  if (!first) return { unit, scope };
  if (hasNeighbour) refuseAmbiguity(first);
  const readOwnCell: Scope['read'] = (field, component, offset, span) =>
    offset.some(Boolean) ? refuseAmbiguity(first) : readCell(field, component, offset, span);
  return { unit: expanded, scope: { ...scope, read: readOwnCell } };
}
