import type { ScalarValue } from '../check/typed.js';
import type { BinaryOperator } from '../parse/syntax.js';
import type { ScalarType } from '../types/types.js';
import { roundFloat, toOddDouble } from './rounding.js';

/** Whether C counts a value as true. NaN is. */
export function isTrue(value: ScalarValue): boolean {
  return value !== 0 && value !== 0n;
}

/**
 * Converts a value of any scalar type to `to`, as a cast does. Integers wrap. Pass `from` to have
 * a floating value beyond an integer type's range saturate, as it does on GPUs.
 */
export function convertScalar(value: ScalarValue, to: ScalarType, from?: ScalarType): ScalarValue {
  if (to.category === 'bool') return isTrue(value) ? 1 : 0;
  if (to.category === 'float') {
    if (typeof value === 'number') return roundFloat(value, to);
    return to.name === 'double' ? Number(value) : roundFloat(toOddDouble(value), to);
  }
  if (typeof value === 'bigint') return wrap(value, to);
  if (Number.isNaN(value)) return wrap(0n, to);
  if (from?.category === 'float' || !Number.isFinite(value)) {
    const bits = 8 * to.size - (to.category === 'signed' ? 1 : 0);
    const lowest = to.category === 'signed' ? -(2 ** bits) : 0;
    if (value >= 2 ** bits) return wrap((1n << BigInt(bits)) - 1n, to);
    if (value <= lowest) return wrap(BigInt(lowest), to);
  }
  return wrap(BigInt(Math.trunc(value)), to);
}

function wrap(value: bigint, { size, category }: ScalarType): ScalarValue {
  const wrapped =
    category === 'signed' ? BigInt.asIntN(8 * size, value) : BigInt.asUintN(8 * size, value);
  return size === 8 ? wrapped : Number(wrapped);
}

/** Applies a unary operator to a value of `type`. `!` gives 0 or 1. */
export function foldUnary(
  operator: '-' | '~' | '!',
  type: ScalarType,
  value: ScalarValue,
): ScalarValue {
  if (operator === '!') return isTrue(value) ? 0 : 1;
  if (type.category === 'float') return -value;
  return wrap(operator === '-' ? -BigInt(value) : ~BigInt(value), type);
}

/**
 * Applies a binary operator to two values of `type`, rounding or wrapping as a device does.
 * Comparisons and logical operators give 0 or 1. An integer divided by zero gives undefined.
 */
export function foldBinary(
  operator: BinaryOperator,
  type: ScalarType,
  left: ScalarValue,
  right: ScalarValue,
): ScalarValue | undefined {
  const truth = compare(operator, left, right);
  if (truth !== undefined) return truth ? 1 : 0;
  if (type.category === 'float') {
    const result = floatArithmetic(operator, Number(left), Number(right));
    // A double has more than twice the digits of a float, so rounding twice does no harm here.
    return result === undefined ? undefined : roundFloat(result, type);
  }
  const result = integerArithmetic(operator, BigInt(left), BigInt(right), 8 * type.size);
  return result === undefined ? undefined : wrap(result, type);
}

function compare(
  operator: BinaryOperator,
  left: ScalarValue,
  right: ScalarValue,
): boolean | undefined {
  switch (operator) {
    case '==':
      return left === right;
    case '!=':
      return left !== right;
    case '<':
      return left < right;
    case '<=':
      return left <= right;
    case '>':
      return left > right;
    case '>=':
      return left >= right;
    case '&&':
      return isTrue(left) && isTrue(right);
    case '||':
      return isTrue(left) || isTrue(right);
    default:
      return undefined;
  }
}

function floatArithmetic(
  operator: BinaryOperator,
  left: number,
  right: number,
): number | undefined {
  switch (operator) {
    case '+':
      return left + right;
    case '-':
      return left - right;
    case '*':
      return left * right;
    case '/':
      return left / right;
    default:
      return undefined;
  }
}

function integerArithmetic(
  operator: BinaryOperator,
  left: bigint,
  right: bigint,
  bits: number,
): bigint | undefined {
  switch (operator) {
    case '+':
      return left + right;
    case '-':
      return left - right;
    case '*':
      return left * right;
    case '/':
      return right === 0n ? undefined : left / right;
    case '%':
      return right === 0n ? undefined : left % right;
    case '&':
      return left & right;
    case '|':
      return left | right;
    case '^':
      return left ^ right;
    case '<<':
      return left << (right & BigInt(bits - 1));
    case '>>':
      return left >> (right & BigInt(bits - 1));
    default:
      return undefined;
  }
}
