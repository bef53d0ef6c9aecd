/** Code that is valid C, but almost certainly not what a scientist meant. */
import type { Type, Typed } from '@halocline/compiler';
import { forEachExpression, forEachStatement } from '@halocline/compiler/internal';
import { withoutImplicitConversion } from '../lower/objects.js';
import { isArithmetic } from '../lower/operators.js';
import { refuse } from '../lower/refusal.js';
import { textOf } from './syntax.js';

function isFloating(type: Type): boolean {
  const lane = type.kind === 'vector' ? type.element : type;
  return lane.kind === 'scalar' && lane.category === 'float';
}

const isLiteral = (expression: Typed.Expression): boolean =>
  withoutImplicitConversion(expression).kind === 'constant';

/** `nx`, or the least or the greatest of some sizes. */
function isSize(root: Typed.Expression): boolean {
  const expression = withoutImplicitConversion(root);
  if (expression.kind === 'builtin')
    return /^(min|max)$/.test(expression.name) && expression.args.every(isSize);
  return (
    expression.kind === 'variable' &&
    expression.variable.scope === 'program' &&
    /^n[xyz]$/.test(expression.variable.name)
  );
}

/** Where a quotient stands on its way to becoming a `real`. */
type Role = 'whole' | 'term' | 'compared';

/**
 * The integer division whose lost fraction an expression's value depends on. A size over a literal
 * does not count as a term, since `x - nx / 2` names the middle cell.
 */
function quotientIn(root: Typed.Expression, role: Role): Typed.Binary | undefined {
  const expression = withoutImplicitConversion(root);
  const among = (parts: readonly Typed.Expression[], as = role): Typed.Binary | undefined =>
    parts.reduce<Typed.Binary | undefined>(
      (found, part) => found ?? quotientIn(part, as),
      undefined,
    );
  if (isFloating(expression.type)) return undefined;
  if (expression.kind === 'unary' && expression.operator === '-')
    return among([expression.operand]);
  if (expression.kind === 'conditional') return among([expression.whenTrue, expression.whenFalse]);
  const asTerm = role === 'whole' ? 'term' : role;
  if (expression.kind === 'builtin' && /^(abs|min|max|clamp)$/.test(expression.name)) {
    return among(expression.args, asTerm);
  }
  if (expression.kind !== 'binary') return undefined;
  const { operator, left, right } = expression;
  if (operator === '/') {
    const isMeant = role === 'compared' ? !isLiteral(left) : role === 'term' && isSize(left);
    return isMeant && isLiteral(right) ? undefined : expression;
  }
  if (operator === '*') return among([left, right]);
  return operator === '+' || operator === '-' ? among([left, right], asTerm) : undefined;
}

/** A place may lie between cells, so `5 / 2` is not meant to be 2, though `nx / 2` is a whole cell. */
export function refuseFraction(expression: Typed.Expression): void {
  const quotient = quotientIn(expression, 'compared');
  if (quotient && isLiteral(quotient.left) && isLiteral(quotient.right)) refuseQuotient(quotient);
}

/** For an expression that is about to become a `real`. */
export function refuseQuotient(expression: Typed.Expression, role: Role = 'whole'): void {
  const quotient = quotientIn(expression, role);
  if (!quotient) return;
  const isPlain = [quotient.left, quotient.right].every(
    ({ kind }) => kind === 'constant' || kind === 'variable',
  );
  const [a, b] = isPlain ? [textOf(quotient.left.span), textOf(quotient.right.span)] : ['a', 'b'];
  refuse(
    quotient.span,
    'this integer division drops its fraction before the result becomes a real',
    `Write (real)${a} / ${b}, or (real)(${a} / ${b}) if you do mean to drop it.`,
  );
}

/** `1/2 * n` is 0 whatever its other factor, so it is a slip in integer arithmetic too. */
function refuseZeroFactor(factor: Typed.Expression): void {
  const quotient = withoutImplicitConversion(factor);
  if (quotient.kind !== 'binary' || quotient.operator !== '/') return;
  const [a = NaN, b = NaN] = [quotient.left, quotient.right].map(({ span }) =>
    Number(textOf(span)),
  );
  if (isFloating(quotient.type) || !(a > 0 && a < b)) return;
  refuse(quotient.span, 'this integer division gives 0', `Write (real)${a} / ${b}.`);
}

export function refuseQuotients(program: Typed.Program): void {
  for (const root of [...program.globals, ...program.functions.map(({ body }) => body)]) {
    const compared = new Set<Typed.Expression>();
    forEachExpression(root, (expression) => {
      if (expression.kind === 'binary' && !isArithmetic(expression.operator)) {
        compared.add(expression.left).add(expression.right);
      }
      const operand = withoutImplicitConversion(expression);
      if (operand !== expression && isFloating(expression.type)) {
        refuseQuotient(operand, compared.has(expression) ? 'compared' : 'whole');
      }
    });
    forEachExpression(root, (expression) => {
      if (!('operator' in expression) || expression.operator !== '*') return;
      if (expression.kind === 'binary')
        [expression.left, expression.right].forEach(refuseZeroFactor);
      if (expression.kind === 'compoundAssignment') refuseZeroFactor(expression.value);
    });
  }
}

/** @param kinds What each of the author's names is. */
export function refuseHiding(code: Typed.Statement, kinds: ReadonlyMap<string, string>): void {
  forEachStatement(code, (statement) => {
    if (statement.kind !== 'declaration') return;
    const { name, span } = statement.variable;
    const kind = kinds.get(name);
    if (!kind) return;
    const otherwise = kind === 'field' ? ', or leave out the type to assign to the field' : '';
    refuse(span, `this local hides the ${kind} ${name}`, `Give it another name${otherwise}.`);
  });
}
