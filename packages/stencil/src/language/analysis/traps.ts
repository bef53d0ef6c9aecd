/** Code that is valid C, but almost certainly not what a scientist meant. */
import {
  forEachExpression,
  forEachStatement,
  type Diagnostic,
  type Syntax,
  type Type,
  type Typed,
} from '@halocline/compiler';
import { withoutImplicitConversion } from '../lower/objects.js';
import { refuse } from '../lower/refusal.js';
import { expressionsIn, textOf } from './syntax.js';

/** Since `^` binds loosely, `x^2 + 1` has its 2 at the far left of the right operand. */
function startsWithTwo(expression: Syntax.Expression): boolean {
  if (expression.kind === 'binary') return startsWithTwo(expression.left);
  return expression.kind === 'number' && /^2(\.0*f?)?$/.test(expression.text);
}

export function powerWarnings(unit: Syntax.TranslationUnit): Diagnostic[] {
  return expressionsIn(unit)
    .filter((node) => node.kind === 'binary' && node.operator === '^' && startsWithTwo(node.right))
    .map(({ span }) => ({
      severity: 'warning',
      span,
      message: '^ is exclusive or, not a power',
      hint: 'For a square, write a * a, or pown(a, 2) for a real.',
    }));
}

function isOrdering(expression: Syntax.Expression): expression is Syntax.Binary {
  return expression.kind === 'binary' && ['<', '<=', '>', '>='].includes(expression.operator);
}

export function chainWarnings(unit: Syntax.TranslationUnit): Diagnostic[] {
  return expressionsIn(unit)
    .filter((node) => isOrdering(node) && isOrdering(node.left))
    .map(({ span }) => ({
      severity: 'warning',
      span,
      message: 'comparisons do not chain: the second compares the 0 or 1 of the first',
      hint: 'Write a < b && b < c.',
    }));
}

/** Statements such as `u == v;` or `u(1) + u(-1);`, whose value goes nowhere. */
export function unusedValueWarnings(code: Typed.Statement): Diagnostic[] {
  const warnings: Diagnostic[] = [];
  forEachStatement(code, (statement) => {
    if (statement.kind !== 'expression' || statement.expression.kind !== 'binary') return;
    warnings.push({
      severity: 'warning',
      span: statement.expression.span,
      message: 'this value is not used',
      hint: 'To change a field, assign to it with =.',
    });
  });
  return warnings;
}

function isFloating(type: Type): boolean {
  const lane = type.kind === 'vector' ? type.element : type;
  return lane.kind === 'scalar' && lane.category === 'float';
}

const isLiteral = (expression: Typed.Expression): boolean =>
  withoutImplicitConversion(expression).kind === 'constant';

/**
 * The integer division whose lost fraction an expression's value depends on. A term such as
 * `nx / 2` in `x - nx / 2` does not count: it names the middle cell.
 */
function quotientIn(root: Typed.Expression, isTerm = false): Typed.Binary | undefined {
  const expression = withoutImplicitConversion(root);
  if (isFloating(expression.type)) return undefined;
  if (expression.kind === 'unary' && expression.operator === '-') {
    return quotientIn(expression.operand, isTerm);
  }
  if (expression.kind === 'conditional') {
    return quotientIn(expression.whenTrue, isTerm) ?? quotientIn(expression.whenFalse, isTerm);
  }
  if (expression.kind !== 'binary') return undefined;
  const { operator, left, right } = expression;
  if (operator === '/') {
    return isTerm && isLiteral(right) && !isLiteral(left) ? undefined : expression;
  }
  if (operator !== '*' && operator !== '+' && operator !== '-') return undefined;
  const inSum = isTerm || operator !== '*';
  return quotientIn(left, inSum) ?? quotientIn(right, inSum);
}

/** For an expression that is about to become a `real`. */
export function refuseQuotient(expression: Typed.Expression): void {
  const quotient = quotientIn(expression);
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

export function refuseQuotients(program: Typed.Program): void {
  for (const root of [...program.globals, ...program.functions.map(({ body }) => body)]) {
    forEachExpression(root, (expression) => {
      const operand = withoutImplicitConversion(expression);
      if (operand !== expression && isFloating(expression.type)) refuseQuotient(operand);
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
