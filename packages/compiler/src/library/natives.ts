import type { ScalarName } from '../types/types.js';

/** The built-ins whose WGSL counterparts are accurate enough, by the type of their lanes. */
const FLOAT_NATIVES = {
  ceil: 'ceil',
  fabs: 'abs',
  floor: 'floor',
  rint: 'round',
  trunc: 'trunc',
  fma: 'fma',
  mad: 'fma',
  // GPUs implement these as IEEE 754 does: given one NaN, they return the other operand.
  fmax: 'max',
  fmin: 'min',
  max: 'max',
  min: 'min',
  sqrt: 'sqrt',
  rsqrt: 'inverseSqrt',
  half_sqrt: 'sqrt',
  half_rsqrt: 'inverseSqrt',
  half_exp: 'exp',
  half_exp2: 'exp2',
  native_cos: 'cos',
  native_exp: 'exp',
  native_exp2: 'exp2',
  native_log: 'log',
  native_log2: 'log2',
  native_powr: 'pow',
  native_rsqrt: 'inverseSqrt',
  native_sin: 'sin',
  native_sqrt: 'sqrt',
  native_tan: 'tan',
};

const INTEGER_NATIVES = {
  clz: 'countLeadingZeros',
  max: 'max',
  min: 'min',
  popcount: 'countOneBits',
};

export const NATIVES: Partial<Record<ScalarName, Readonly<Record<string, string>>>> = {
  float: FLOAT_NATIVES,
  int: INTEGER_NATIVES,
  uint: INTEGER_NATIVES,
};
