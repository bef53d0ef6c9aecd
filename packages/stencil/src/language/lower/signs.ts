/** In OpenCL C, `abs` of an `int` is a `uint`. So `abs(i) - 3` wraps around, with no `uint` in sight. */
import type { Typed } from '@halocline/compiler';
import { constant, operation } from '../../ir/graph/build.js';
import { cellAt, type Cells } from './cells.js';
import { claim } from './claims.js';
import type { Machine } from './machine.js';

const isScalar = ({ type }: Typed.Expression, name: string): boolean =>
  type.kind === 'scalar' && type.name === name;

function termsOf(expression: Typed.Expression): readonly Typed.Expression[] {
  if (expression.kind === 'unary' && expression.operator === '-') return [expression.operand];
  const isSum = expression.kind === 'binary' && /^[-+*]$/.test(expression.operator);
  return isSum ? [expression.left, expression.right] : [];
}

/** Whether a `uint` would be an `int`, if `abs` gave one. */
export function isUnsignedByAbs(expression: Typed.Expression): boolean {
  if (!isScalar(expression, 'uint')) return false;
  if (expression.kind === 'builtin')
    return expression.name === 'abs' && isScalar(expression.args[0]!, 'int');
  if (expression.kind === 'conversion')
    return expression.isImplicit && isScalar(expression.operand, 'int');
  const terms = termsOf(expression);
  return terms.length > 0 && terms.every(isUnsignedByAbs);
}

function mayBeNegative(expression: Typed.Expression): boolean {
  if (expression.kind === 'conversion') return expression.operand.kind !== 'constant';
  const subtracts = 'operator' in expression && expression.operator === '-';
  return subtracts || termsOf(expression).some(mayBeNegative);
}

/** For a value that is about to be compared or divided, or to become a `real`. */
export function claimSign(machine: Machine, expression: Typed.Expression, cells: Cells): void {
  if (!isUnsignedByAbs(expression) || !mayBeNegative(expression)) return;
  const fits = operation('less', cellAt(cells, 0), constant('u32', 2 ** 31));
  claim(machine, { kind: 'sign', span: expression.span }, fits);
}
