import * as exact from './references.js';

/** A float built-in, and what OpenCL C 1.2 asks of it. */
export interface Requirement {
  /** An expression in the floats `x`, `y` and `z`, or `x` and the int `n`. */
  readonly call: string;
  /** The largest error allowed, in units of the last place. 0 is correctly rounded. */
  readonly ulps: number;
  /** Build options. */
  readonly options?: string;
  readonly exact: (x: number, y: number, z: number) => number;
  /** Errors in smaller results count in units of this one's last place. */
  readonly floor?: number;
}

function within(ulps: number, calls: Record<string, Requirement['exact']>): Requirement[] {
  return Object.entries(calls).map(([call, value]) => ({ call, ulps, exact: value }));
}

const isOrdinary = (x: number): boolean => Number.isFinite(x) && x !== 0;

/** `second` and `count` receive what a function returns through a pointer. */
export const requirements: readonly Requirement[] = [
  ...within(0, {
    'fma(x, y, z)': exact.fusedMultiplyAdd,
    'fmod(x, y)': (x, y) => x % y,
    'remainder(x, y)': exact.remainder,
    'ldexp(x, n)': (x, n) => x * 2 ** Math.max(-400, Math.min(400, n)),
    'frexp(x, &count)': (x) => (isOrdinary(x) ? x / 2 ** (exact.exponentOf(x) + 1) : x),
    'logb(x)': exact.exponentOf,
    'rint(x) + 1': (x) => exact.roundToEven(x) + 1,
    'round(x)': (x) => exact.copySign(Math.round(Math.abs(x)), x),
    'modf(x, &second)': (x) => (Math.abs(x) === Infinity ? exact.copySign(0, x) : x % 1),
    'fdim(x, y)': (x, y) => (x <= y ? 0 : x - y),
    'fmax(x, y) + 1': (x, y) => (Number.isNaN(x) || y > x ? y : x) + 1,
    'fmin(x, y) + 1': (x, y) => (Number.isNaN(x) || y < x ? y : x) + 1,
    'copysign(x, y)': exact.copySign,
  }),
  ...within(2, {
    'cbrt(x)': Math.cbrt,
    'log1p(x)': Math.log1p,
    'rsqrt(x)': (x) => 1 / Math.sqrt(x),
  }),
  ...within(3, {
    'sqrt(x)': Math.sqrt,
    'exp(x)': Math.exp,
    'exp2(x)': (x) => 2 ** x,
    'exp10(x)': (x) => 10 ** x,
    'expm1(x)': Math.expm1,
    'log(x)': Math.log,
    'log2(x)': Math.log2,
    'log10(x)': Math.log10,
  }),
  ...within(4, {
    'sin(x)': Math.sin,
    'cos(x)': Math.cos,
    'sincos(x, &second), second': Math.cos,
    'sinpi(x)': exact.sinPi,
    'cospi(x)': exact.cosPi,
    'asin(x)': Math.asin,
    'acos(x)': Math.acos,
    'sinh(x)': Math.sinh,
    'cosh(x)': Math.cosh,
    'asinh(x)': Math.asinh,
    'acosh(x)': Math.acosh,
    'hypot(x, y)': (x, y) => Math.hypot(x, y),
  }),
  ...within(5, {
    'tan(x)': Math.tan,
    'atan(x)': Math.atan,
    'tanh(x)': Math.tanh,
    'atanh(x)': Math.atanh,
    'asinpi(x)': (x) => Math.asin(x) / Math.PI,
    'acospi(x)': (x) => Math.acos(x) / Math.PI,
    'atanpi(x)': (x) => Math.atan(x) / Math.PI,
  }),
  ...within(6, {
    'tanpi(x)': (x) => exact.sinPi(x) / exact.cosPi(x),
    'atan2(x, y)': Math.atan2,
    'atan2pi(x, y)': (x, y) => Math.atan2(x, y) / Math.PI,
  }),
  ...within(16, {
    'pow(x, y)': exact.power,
    'powr(x, y)': (x, y) => (x < 0 ? NaN : Math.exp(y * Math.log(x))),
    'pown(x, n)': exact.power,
    'rootn(x, n)': exact.root,
    'erf(x)': exact.erf,
    'erfc(x)': exact.erfc,
    'tgamma(x)': exact.gamma,
  }),
  // OpenCL sets no bound on lgamma, and 1.2 none on length: these are our own.
  { call: 'lgamma(x)', ulps: 16, exact: exact.logGamma, floor: 16 },
  ...within(4, {
    'length((float3)(x, y, z))': (x, y, z) =>
      [x, y, z].some(Number.isNaN) ? NaN : Math.hypot(x, y, z),
  }),
];
