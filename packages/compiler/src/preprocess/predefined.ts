/** The extensions that a source may assume when the caller names none. */
export const DEFAULT_EXTENSIONS: readonly string[] = [
  'cl_khr_byte_addressable_store',
  'cl_khr_fp64',
  'cl_khr_global_int32_base_atomics',
  'cl_khr_global_int32_extended_atomics',
  'cl_khr_local_int32_base_atomics',
  'cl_khr_local_int32_extended_atomics',
];

const MATH_CONSTANTS = {
  M_E: Math.E,
  M_LOG2E: Math.LOG2E,
  M_LOG10E: Math.LOG10E,
  M_LN2: Math.LN2,
  M_LN10: Math.LN10,
  M_PI: Math.PI,
  M_PI_2: Math.PI / 2,
  M_PI_4: Math.PI / 4,
  M_1_PI: 1 / Math.PI,
  M_2_PI: 2 / Math.PI,
  M_2_SQRTPI: 1.1283791670955126,
  M_SQRT2: Math.SQRT2,
  M_SQRT1_2: Math.SQRT1_2,
};

/** Numbered from `CL_R` and from `CL_SNORM_INT8` of the host API. */
const CHANNEL_ORDERS = 'R A RG RA RGB RGBA BGRA ARGB INTENSITY LUMINANCE Rx RGx RGBx';
const CHANNEL_TYPES =
  'SNORM_INT8 SNORM_INT16 UNORM_INT8 UNORM_INT16 UNORM_SHORT_565 UNORM_SHORT_555 ' +
  'UNORM_INT_101010 SIGNED_INT8 SIGNED_INT16 SIGNED_INT32 UNSIGNED_INT8 UNSIGNED_INT16 ' +
  'UNSIGNED_INT32 HALF_FLOAT FLOAT';

function enumerate(names: string, first: number): [string, string][] {
  return names.split(' ').map((name, index) => [`CLK_${name}`, `${first + index}`]);
}

const KERNEL_EXEC =
  '(X, typen) __kernel __attribute__((work_group_size_hint(X, 1, 1))) ' +
  '__attribute__((vec_type_hint(typen)))';

/** What follows each predefined macro's name in its `#define`. */
export const PREDEFINED_MACROS: ReadonlyMap<string, string> = new Map([
  ['__kernel_exec', KERNEL_EXEC],
  ['kernel_exec', KERNEL_EXEC],
  ['__builtin_expect', '(value, expected) ((long)(value))'],
  ...[
    ...Object.entries({
      __OPENCL_VERSION__: '120',
      __OPENCL_C_VERSION__: '120',
      CL_VERSION_1_0: '100',
      CL_VERSION_1_1: '110',
      CL_VERSION_1_2: '120',
      // As in Clang, so that a comparison with a later version comes out false.
      CL_VERSION_2_0: '200',
      CL_VERSION_3_0: '300',
      __ENDIAN_LITTLE__: '1',
      __IMAGE_SUPPORT__: '1',
      NULL: '((void *)0)',

      CHAR_BIT: '8',
      CHAR_MAX: '127',
      CHAR_MIN: '(-128)',
      SCHAR_MAX: '127',
      SCHAR_MIN: '(-128)',
      UCHAR_MAX: '255',
      SHRT_MAX: '32767',
      SHRT_MIN: '(-32768)',
      USHRT_MAX: '65535',
      INT_MAX: '2147483647',
      INT_MIN: '(-2147483647 - 1)',
      UINT_MAX: '0xffffffffU',
      LONG_MAX: '0x7fffffffffffffffL',
      LONG_MIN: '(-0x7fffffffffffffffL - 1)',
      ULONG_MAX: '0xffffffffffffffffUL',

      MAXFLOAT: '0x1.fffffep127f',
      HUGE_VALF: '__infinity',
      HUGE_VAL: '((double)__infinity)',
      INFINITY: '__infinity',
      NAN: '__nan',
      FP_ILOGB0: '(-2147483647 - 1)',
      FP_ILOGBNAN: '2147483647',

      FLT_DIG: '6',
      FLT_MANT_DIG: '24',
      FLT_MAX_10_EXP: '38',
      FLT_MAX_EXP: '128',
      FLT_MIN_10_EXP: '(-37)',
      FLT_MIN_EXP: '(-125)',
      FLT_RADIX: '2',
      FLT_MAX: '0x1.fffffep127f',
      FLT_MIN: '0x1.0p-126f',
      FLT_EPSILON: '0x1.0p-23f',

      DBL_DIG: '15',
      DBL_MANT_DIG: '53',
      DBL_MAX_10_EXP: '308',
      DBL_MAX_EXP: '1024',
      DBL_MIN_10_EXP: '(-307)',
      DBL_MIN_EXP: '(-1021)',
      DBL_MAX: '0x1.fffffffffffffp1023L',
      DBL_MIN: '0x1.0p-1022L',
      DBL_EPSILON: '0x1.0p-52',

      HALF_MAX: '0x1.ffcp15h',
      HALF_MIN: '0x1.0p-14h',
      HALF_EPSILON: '0x1.0p-10h',

      CLK_LOCAL_MEM_FENCE: '1',
      CLK_GLOBAL_MEM_FENCE: '2',
      CLK_NORMALIZED_COORDS_FALSE: '0',
      CLK_NORMALIZED_COORDS_TRUE: '1',
      CLK_ADDRESS_NONE: '0',
      CLK_ADDRESS_CLAMP_TO_EDGE: '2',
      CLK_ADDRESS_CLAMP: '4',
      CLK_ADDRESS_REPEAT: '6',
      CLK_ADDRESS_MIRRORED_REPEAT: '8',
      CLK_FILTER_NEAREST: '0x10',
      CLK_FILTER_LINEAR: '0x20',
    }),
    ...enumerate(CHANNEL_ORDERS, 0x10b0),
    ...enumerate(CHANNEL_TYPES, 0x10d0),
    ...Object.entries(MATH_CONSTANTS).flatMap(([name, value]) => [
      [name, `${value}`],
      [`${name}_F`, `${value}f`],
    ]),
  ].map(([name, body]) => [name!, ` ${body}`] as const),
]);
