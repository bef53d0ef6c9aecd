/** The graph's types and constants as OpenCL C spells them. */
import { isFloat, type Value, type ValueType } from './node.js';

export const C_TYPES: Readonly<Record<ValueType, string>> = {
  bool: 'bool',
  i32: 'int',
  u32: 'uint',
  i64: 'long',
  u64: 'ulong',
  f32: 'float',
  f64: 'double',
};

/** The fewest digits that read back as the same `float`. */
function shortestFloat(value: number): string {
  for (let digits = 1; digits < 9; digits++) {
    const shorter = Number(value.toPrecision(digits));
    if (Math.fround(shorter) === value) return String(shorter);
  }
  return String(Number(value.toPrecision(9)));
}

function printMagnitude(type: ValueType, value: Value): string {
  if (!isFloat(type))
    return `${value}${{ bool: '', i32: '', u32: 'u', i64: 'L', u64: 'UL' }[type]}`;
  if (!Number.isFinite(value)) {
    const name = Number.isNaN(value) ? 'NAN' : 'INFINITY';
    return type === 'f32' ? name : `(double)${name}`;
  }
  const digits = type === 'f32' ? shortestFloat(Number(value)) : String(value);
  return digits + (/[.e]/.test(digits) ? '' : '.0') + (type === 'f32' ? 'f' : '');
}

export function printConstant(type: ValueType, value: Value): string {
  if (type === 'bool') return value ? 'true' : 'false';
  if (type === 'i32' && value === -(2 ** 31)) return 'INT_MIN';
  if (type === 'i64' && value === -(2n ** 63n)) return 'LONG_MIN';
  const isNegative = value < 0 || Object.is(value, -0);
  return isNegative ? `(-${printMagnitude(type, -value)})` : printMagnitude(type, value);
}
