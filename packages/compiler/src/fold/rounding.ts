import type { ScalarType } from '../types/types.js';

/** Rounds to the nearest value of a floating type, ties to even. */
export function roundFloat(value: number, type: ScalarType): number {
  if (type.name === 'float') return Math.fround(value);
  return type.name === 'half' ? roundToHalf(value) : value;
}

const HALF_OVERFLOW = 65520;

function roundToHalf(value: number): number {
  const magnitude = Math.abs(value);
  if (magnitude >= HALF_OVERFLOW) return value * Infinity;
  let spacing = 2 ** -24;
  while (magnitude >= spacing * 2048) spacing *= 2;
  // Adding 2⁵² spacings leaves no bits below one spacing, so the addition itself rounds.
  const shift = spacing * 2 ** 52;
  return Math.sign(value) * (magnitude + shift - shift);
}

/**
 * An integer cut to a double, with the last bit set if anything was cut. Rounding that to a
 * narrower type gives the same as rounding the integer itself.
 */
export function toOddDouble(value: bigint): number {
  if (value < 0n) return -toOddDouble(-value);
  const excess = BigInt(Math.max(0, value.toString(2).length - 53));
  const sticky = value % (1n << excess) === 0n ? 0n : 1n;
  return Number(((value >> excess) | sticky) << excess);
}
