import type { ScalarName } from '../../types/types.js';

/**
 * Built-in functions that share their overloads. Each signature stands for one overload per
 * element type and width, and may use these besides the names of types:
 *
 * - `T`: the generic type, and `S`: its element.
 * - `I`, `U`: signed and unsigned integers shaped like `T`, and `W`: like `T` but twice as wide.
 * - `R`: what comparing two `T` gives.
 * - `intN` and the like: that element in the width of `T`.
 *
 * A pointer is written `spaces [const] type *`, where `any` is every address space and `writable`
 * is all but `constant`.
 */
export interface Family {
  readonly names: string;
  readonly signatures: readonly string[];
  /** What `T` is made of. Without it, the signatures are not generic. */
  readonly elements?: readonly ScalarName[];
  /** By default, all. */
  readonly widths?: readonly number[];
}

const FLOATS: readonly ScalarName[] = ['float', 'double', 'half'];
const SIGNED: readonly ScalarName[] = ['int', 'long', 'char', 'short'];
const INTEGERS: readonly ScalarName[] = [...SIGNED, 'uint', 'ulong', 'uchar', 'ushort'];
const NUMBERS: readonly ScalarName[] = [...INTEGERS, ...FLOATS];
const ATOMIC: readonly ScalarName[] = ['int', 'uint', 'long', 'ulong'];

function family(
  names: string,
  signatures: string,
  elements?: readonly ScalarName[],
  widths?: readonly number[],
): Family {
  return {
    names,
    signatures: signatures.split('; '),
    ...(elements && { elements }),
    ...(widths && { widths }),
  };
}

function approximate(names: string): string {
  return names.replace(/\w+/g, 'half_$& native_$&');
}

const WORK_ITEMS = [
  family('get_work_dim', 'uint()'),
  family(
    'get_global_size get_global_id get_global_offset ' +
      'get_local_size get_local_id get_num_groups get_group_id',
    'size_t(uint)',
  ),
  family('barrier mem_fence read_mem_fence write_mem_fence', 'void(uint)'),
  family('get_sub_group_size get_sub_group_local_id', 'uint()'),
  family(
    'sub_group_shuffle sub_group_shuffle_up sub_group_shuffle_down sub_group_shuffle_xor',
    'T(T, uint)',
    NUMBERS,
  ),
];

const MATH = [
  family(
    'acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erf erfc ' +
      'exp exp2 exp10 expm1 fabs floor lgamma log log2 log10 log1p logb rint round rsqrt ' +
      'sin sinh sinpi sqrt tan tanh tanpi tgamma trunc degrees radians sign',
    'T(T)',
    FLOATS,
  ),
  family(
    'atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag nextafter ' +
      'pow powr remainder step',
    'T(T, T)',
    FLOATS,
  ),
  family('fma mad mix smoothstep', 'T(T, T, T)', FLOATS),
  family('fract modf sincos', 'T(T, writable T *)', FLOATS),
  family('frexp lgamma_r', 'T(T, writable intN *)', FLOATS),
  family('remquo', 'T(T, T, writable intN *)', FLOATS),
  family('ilogb', 'intN(T)', FLOATS),
  family('ldexp pown rootn', 'T(T, intN)', FLOATS),
  family('nan', 'T(U)', FLOATS),
  family(approximate('cos exp exp2 exp10 log log2 log10 recip rsqrt sin sqrt tan'), 'T(T)', [
    'float',
  ]),
  family(approximate('divide powr'), 'T(T, T)', ['float']),
];

const INTEGER = [
  family('abs', 'U(T)', INTEGERS),
  family('abs_diff', 'U(T, T)', INTEGERS),
  family('clz popcount', 'T(T)', INTEGERS),
  family('add_sat sub_sat hadd rhadd mul_hi rotate', 'T(T, T)', INTEGERS),
  family('mad_hi mad_sat', 'T(T, T, T)', INTEGERS),
  family('upsample', 'W(T, U)', ['int', 'uint', 'short', 'ushort', 'char', 'uchar']),
  family('mul24', 'T(T, T)', ['int', 'uint']),
  family('mad24', 'T(T, T, T)', ['int', 'uint']),
  family('min max', 'T(T, T)', NUMBERS),
  family('clamp', 'T(T, T, T)', NUMBERS),
];

const GEOMETRIC = [
  family('cross', 'T(T, T)', FLOATS, [3, 4]),
  family('dot distance', 'S(T, T)', FLOATS, [1, 2, 3, 4]),
  family('length', 'S(T)', FLOATS, [1, 2, 3, 4]),
  family('normalize', 'T(T)', FLOATS, [1, 2, 3, 4]),
  family('fast_distance', 'S(T, T)', ['float'], [1, 2, 3, 4]),
  family('fast_length', 'S(T)', ['float'], [1, 2, 3, 4]),
  family('fast_normalize', 'T(T)', ['float'], [1, 2, 3, 4]),
];

const RELATIONAL = [
  family(
    'isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater ' +
      'isordered isunordered',
    'R(T, T)',
    FLOATS,
  ),
  family('isfinite isinf isnan isnormal signbit', 'R(T)', FLOATS),
  family('any all', 'int(T)', SIGNED),
  family('bitselect', 'T(T, T, T)', NUMBERS),
  family('select', 'T(T, T, I); T(T, T, U)', NUMBERS),
];

/** A call adds a width, and for `vstore_half` a rounding mode, to the names of these. */
export const LOADS_AND_STORES = [
  family('vload', 'T(size_t, any const S *)', NUMBERS),
  family('vstore', 'void(T, size_t, writable S *)', NUMBERS),
  family('vload_half vloada_half', 'T(size_t, any const half *)', ['float']),
  family('vstore_half vstorea_half', 'void(T, size_t, writable half *)', ['float', 'double']),
];

const MEMORY = [
  family(
    'async_work_group_copy',
    'event_t(local T *, global const T *, size_t, event_t); ' +
      'event_t(global T *, local const T *, size_t, event_t)',
    NUMBERS,
  ),
  family(
    'async_work_group_strided_copy',
    'event_t(local T *, global const T *, size_t, size_t, event_t); ' +
      'event_t(global T *, local const T *, size_t, size_t, event_t)',
    NUMBERS,
  ),
  family('wait_group_events', 'void(int, private event_t *)'),
  family('prefetch', 'void(global const T *, size_t)', NUMBERS),
  family(
    'atomic_add atomic_sub atomic_min atomic_max atomic_and atomic_or atomic_xor',
    'T(global|local T *, T)',
    ATOMIC,
    [1],
  ),
  family('atomic_xchg', 'T(global|local T *, T)', [...ATOMIC, 'float'], [1]),
  family('atomic_inc atomic_dec', 'T(global|local T *)', ATOMIC, [1]),
  family('atomic_cmpxchg', 'T(global|local T *, T, T)', ATOMIC, [1]),
];

/** How many coordinates each kind of image takes, as the suffix of a vector's name. */
const COORDINATES = {
  image1d_t: '',
  image1d_buffer_t: '',
  image1d_array_t: '2',
  image2d_t: '2',
  image2d_array_t: '4',
  image3d_t: '4',
};

function forEachImage(signatures: (image: string, lanes: string) => string): string {
  return Object.entries(COORDINATES)
    .map(([image, lanes]) => signatures(image, lanes))
    .join('; ');
}

const IMAGES = [
  ...Object.entries({ f: 'float4', i: 'int4', ui: 'uint4' }).flatMap(([suffix, pixel]) => [
    family(
      `read_image${suffix}`,
      forEachImage((image, lanes) =>
        [`int${lanes}`, `sampler_t, int${lanes}`, `sampler_t, float${lanes}`]
          .map((place) => `${pixel}(${image}, ${place})`)
          .join('; '),
      ),
    ),
    family(
      `write_image${suffix}`,
      forEachImage((image, lanes) => `void(${image}, int${lanes}, ${pixel})`),
    ),
  ]),
  family(
    'get_image_width get_image_channel_data_type get_image_channel_order',
    forEachImage((image) => `int(${image})`),
  ),
  family('get_image_height', 'int(image2d_t); int(image2d_array_t); int(image3d_t)'),
  family('get_image_depth', 'int(image3d_t)'),
  family('get_image_dim', 'int2(image2d_t); int2(image2d_array_t); int4(image3d_t)'),
  family('get_image_array_size', 'size_t(image1d_array_t); size_t(image2d_array_t)'),
];

export const FAMILIES: readonly Family[] = [
  ...WORK_ITEMS,
  ...MATH,
  ...INTEGER,
  ...GEOMETRIC,
  ...RELATIONAL,
  ...MEMORY,
  ...IMAGES,
];
