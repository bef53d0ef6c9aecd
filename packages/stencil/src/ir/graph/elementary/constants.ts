/** The constants and the series of the elementary functions, worked out in integers. */
import { range } from '../../space.js';

/** The constants are whole numbers of 2^-BITS. Reducing the largest double by π takes 1,216 bits of it. */
export const BITS = 1280;

const UNIT = 1n << BigInt(BITS);

/** atanh(1 / n), or with a negative sign atan(1 / n). */
function arcOfInverse(n: bigint, sign: 1n | -1n): bigint {
  let sum = 0n;
  for (let power = UNIT / n, odd = 1n; power !== 0n; power /= sign * n * n, odd += 2n)
    sum += power / odd;
  return sum;
}

export const inverse = (value: bigint): bigint => (UNIT * UNIT) / value;

export const PI = 16n * arcOfInverse(5n, -1n) - 4n * arcOfInverse(239n, -1n);
export const LN2 = 2n * arcOfInverse(3n, 1n);
export const LN10 = 3n * LN2 + 2n * arcOfInverse(9n, 1n);

/** 1 / π in 20 words of 64 bits, of which the first 65 stand before the point. */
export const INVERSE_PI_DIGITS = inverse(PI) >> 65n;

const factorial = (n: bigint): bigint => (n > 1n ? n * factorial(n - 1n) : 1n);

const series = (count: number, term: (k: bigint, one: bigint) => bigint): readonly bigint[] =>
  range(count).map((k) => term(BigInt(count - 1 - k), 1n << 62n));

/** Coefficients in units of 2^-62, the highest power's first. Any sum of them stays below 2, for |x| < 1/2. */
export const SERIES = {
  /** (e^x - 1) / x, for |x| up to ln(2) / 2. */
  growth: series(15, (k, one) => one / factorial(k + 1n)),
  /** atanh(s) / s at x = s², and atan(s) / s at x = -s², for |s| up to tan(π / 8). */
  arc: series(24, (k, one) => one / (2n * k + 1n)),
  /** sin(a) / a at x = -a² / 8, for |a| up to π / 2. */
  sine: series(12, (k, one) => (one * 8n ** k) / factorial(2n * k + 1n)),
};

export type Series = keyof typeof SERIES;
