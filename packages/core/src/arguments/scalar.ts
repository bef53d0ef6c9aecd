import { show } from '../checks.js';
import type { ScalarName } from '../program/signature.js';

const integerRanges: Partial<Record<ScalarName, readonly [number | bigint, number | bigint]>> = {
  char: [-0x80, 0x7f],
  uchar: [0, 0xff],
  short: [-0x8000, 0x7fff],
  ushort: [0, 0xffff],
  int: [-0x8000_0000, 0x7fff_ffff],
  uint: [0, 0xffff_ffff],
  long: [-(2n ** 63n), 2n ** 63n - 1n],
  ulong: [0n, 2n ** 64n - 1n],
};

export function isIntegerScalar(scalar: ScalarName): boolean {
  return scalar in integerRanges;
}

/** Why a value cannot be a scalar, as the end of a sentence; nothing if it can. */
export function scalarProblem(scalar: ScalarName, value: unknown): string | undefined {
  const range = integerRanges[scalar];
  if (!range) return typeof value === 'number' ? undefined : `must be a number, not ${show(value)}`;
  const [least, most] = range;
  const isWhole = typeof value === 'bigint' || Number.isInteger(value);
  if (!isWhole || (value as number) < least || (value as number) > most) {
    return `must be a whole number from ${least} to ${most}, not ${show(value)}`;
  }
  if (typeof value === 'number' && !Number.isSafeInteger(value)) {
    return `must be a bigint, since the number ${value} is too large to be exact`;
  }
  return undefined;
}

/** The nearest IEEE binary16, with ties to even. */
function halfBits(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  const magnitude = Math.abs(value);
  if (magnitude >= 65520) return sign | 0x7c00;
  const exponent = Math.max(Math.floor(Math.log2(magnitude)), -14);
  const steps = magnitude / 2 ** (exponent - 10);
  const isTie = steps % 1 === 0.5;
  const rounded = isTie ? 2 * Math.round(steps / 2) : Math.round(steps);
  // The leading bit of `rounded` carries into the exponent's field.
  return sign | (((exponent + 14) << 10) + rounded);
}

type Writer = (view: DataView, offset: number, value: number | bigint) => void;

/** Each stores a value that `scalarProblem` has passed. */
export const scalarWriters: Record<ScalarName, Writer> = {
  char: (view, offset, value) => view.setInt8(offset, Number(value)),
  uchar: (view, offset, value) => view.setUint8(offset, Number(value)),
  short: (view, offset, value) => view.setInt16(offset, Number(value), true),
  ushort: (view, offset, value) => view.setUint16(offset, Number(value), true),
  int: (view, offset, value) => view.setInt32(offset, Number(value), true),
  uint: (view, offset, value) => view.setUint32(offset, Number(value), true),
  long: (view, offset, value) => view.setBigInt64(offset, BigInt(value), true),
  ulong: (view, offset, value) => view.setBigUint64(offset, BigInt(value), true),
  half: (view, offset, value) => view.setUint16(offset, halfBits(Number(value)), true),
  float: (view, offset, value) => view.setFloat32(offset, Number(value), true),
  double: (view, offset, value) => view.setFloat64(offset, Number(value), true),
};
