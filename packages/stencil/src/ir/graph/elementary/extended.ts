/**
 * Numbers of 64 digits and a very wide range, in which plain formulas give a double's last bit.
 * Each operation truncates. `codegen/steering/extended.ts` has the same for devices, bit for bit.
 */
import { lengthOf, shiftToNearestEven } from '../digits.js';
import { INVERSE_PI_DIGITS, SERIES, type Series } from './constants.js';

/** ±digits × 2^power, where the top digit is 2^63. */
export interface Extended {
  readonly isNegative: boolean;
  readonly digits: bigint;
  readonly power: number;
}

/** Powers saturate here, which stands for infinity. Zero has its negative, and NaN one more. */
export const MOST_POWER = 2 ** 16;

/** None of these gives NaN, or passes it on, but `negate`, `abs` and `ifLess`. */
export interface Arithmetic<T> {
  readonly constant: (value: Extended) => T;
  /** A sum of zero is +0. */
  readonly add: (a: T, b: T) => T;
  /** Zero times anything is zero. */
  readonly multiply: (a: T, b: T) => T;
  readonly divide: (a: T, b: T) => T;
  readonly negate: (a: T) => T;
  readonly abs: (a: T) => T;
  /** -0 is less than +0, and infinity less than NaN. */
  readonly ifLess: (a: T, b: T, then: T, otherwise: T) => T;
  readonly nearest: (a: T) => T;
  /** The floor of log2 |a|. */
  readonly exponent: (a: T) => T;
  /** a × 2^n, for a whole n. */
  readonly scale: (a: T, n: T) => T;
  readonly series: (name: Series, a: T) => T;
  /** The first 60 bits of |a| / π modulo 2, or the 64 after those, for a double of 1/2 or more. */
  readonly halfTurns: (a: T, part: 'head' | 'tail') => T;
}

const TOP = 1n << 63n;

export function extended(isNegative: boolean, digits: bigint, power: number): Extended {
  if (digits === 0n) return { isNegative, digits, power: -MOST_POWER };
  const excess = digits >= TOP && digits < 4n * TOP ? Number(digits >> 64n) : lengthOf(digits) - 64;
  return {
    isNegative,
    digits: digits >> BigInt(excess),
    power: Math.max(1 - MOST_POWER, Math.min(power + excess, MOST_POWER)),
  };
}

const doubles = new Float64Array(1);
const words = new BigUint64Array(doubles.buffer);

export function widen(value: number): Extended {
  if (Number.isNaN(value)) return { isNegative: false, digits: TOP, power: MOST_POWER + 1 };
  doubles[0] = value;
  const [isNegative, field] = [words[0]! >= TOP, Number(words[0]! >> 52n) & 0x7ff];
  if (field === 0x7ff) return extended(isNegative, TOP, MOST_POWER);
  const fraction = BigInt.asUintN(63, words[0]! << 11n);
  return extended(isNegative, field > 0 ? TOP | fraction : fraction, Math.max(field, 1) - 1086);
}

/** To the nearest double. */
export function narrow({ isNegative, digits, power }: Extended): number {
  if (power > MOST_POWER) return NaN;
  if (power > 960) return isNegative ? -Infinity : Infinity;
  const dropped = Math.max(11, -1074 - power);
  const [shift, field] = [BigInt(Math.min(dropped, 65)), BigInt(power + dropped + 1074)];
  words[0] = (field << 52n) + shiftToNearestEven(digits, shift);
  return isNegative ? -doubles[0]! : doubles[0]!;
}

const isSmaller = (a: Extended, b: Extended): boolean =>
  a.power === b.power ? a.digits < b.digits : a.power < b.power;

export const EXTENDED: Arithmetic<Extended> = {
  constant: (value) => value,
  add(first, second) {
    const [a, b] = isSmaller(first, second) ? [second, first] : [first, second];
    const aligned = b.digits >> BigInt(a.power - b.power);
    const digits = a.isNegative === b.isNegative ? a.digits + aligned : a.digits - aligned;
    return extended(a.isNegative && digits !== 0n, digits, a.power);
  },
  multiply: (a, b) =>
    extended(a.isNegative !== b.isNegative, (a.digits * b.digits) >> 63n, a.power + b.power + 63),
  divide: (a, b) =>
    b.digits === 0n
      ? extended(a.isNegative !== b.isNegative, a.digits, MOST_POWER)
      : extended(
          a.isNegative !== b.isNegative,
          (a.digits << 63n) / b.digits,
          a.power - b.power - 63,
        ),
  negate: ({ isNegative, digits, power }) => ({ isNegative: !isNegative, digits, power }),
  abs: ({ digits, power }) => ({ isNegative: false, digits, power }),
  ifLess(a, b, then, otherwise) {
    if (a.isNegative !== b.isNegative) return a.isNegative ? then : otherwise;
    return (a.isNegative ? isSmaller(b, a) : isSmaller(a, b)) ? then : otherwise;
  },
  nearest: (a) =>
    a.power >= 0 ? a : extended(a.isNegative, ((a.digits >> BigInt(-1 - a.power)) + 1n) >> 1n, 0),
  exponent: ({ power }) => extended(power + 63 < 0, BigInt(Math.abs(power + 63)), 0),
  scale(a, n) {
    const size = n.power > -46 ? 4 * MOST_POWER : Number(n.digits >> BigInt(-n.power));
    return extended(a.isNegative, a.digits, a.power + (n.isNegative ? -size : size));
  },
  series(name, { isNegative, digits, power }) {
    const size = digits >> BigInt(Math.max(1, -64 - power));
    const x = isNegative ? -size : size;
    const sum = SERIES[name].reduce((higher, term) => ((higher * x) >> 64n) + term, 0n);
    return extended(false, sum, -62);
  },
  halfTurns({ digits, power }, part) {
    const below = 1024 - Math.max(-64, Math.min(power, 960));
    const product = digits * BigInt.asUintN(192, INVERSE_PI_DIGITS >> BigInt(below));
    return part === 'head'
      ? extended(false, BigInt.asUintN(60, product >> 132n), -59)
      : extended(false, BigInt.asUintN(64, product >> 68n), -123);
  },
};
