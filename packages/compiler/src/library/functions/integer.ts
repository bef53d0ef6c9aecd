import { integerOfSize, type ScalarType } from '../../types/types.js';
import type { Body, Topic } from '../topic.js';

/** The least and the greatest value of an integer type. */
export function rangeOf({ size, category }: ScalarType): readonly [bigint, bigint] {
  const count = 1n << BigInt(8 * size);
  return category === 'signed' ? [-count / 2n, count / 2n - 1n] : [0n, count - 1n];
}

/** A value as a constant of an integer type. */
export function literal(value: bigint, type: ScalarType): string {
  return `(${type.name})${BigInt.asUintN(64, value)}ul`;
}

/** The type that holds every product of two values: `int` or `uint` at the least. */
function wider({ size, category }: ScalarType): string {
  return integerOfSize(Math.max(4, 2 * size), category === 'signed' ? 'signed' : 'unsigned').name;
}

/** The bound that a signed result crosses when it overflows towards the sign of `x`. */
function boundBeyond(x: string, type: ScalarType): string {
  const [least, greatest] = rangeOf(type);
  return `(${x} < 0 ? ${literal(least, type)} : ${literal(greatest, type)})`;
}

function bySign(signed: (type: ScalarType) => string, unsigned: string): Body {
  return ({ element }) => (element.category === 'signed' ? signed(element) : unsigned);
}

const HIGH_PRODUCT_OF_ULONGS = `
  ulong x_low = (uint)x, x_high = x >> 32;
  ulong y_low = (uint)y, y_high = y >> 32;
  ulong first = x_high * y_low + (x_low * y_low >> 32);
  ulong second = x_low * y_high + (uint)first;
  return x_high * y_high + (first >> 32) + (second >> 32);`;

/** Read as unsigned, a negative factor is 2^64 too large. */
const HIGH_PRODUCT_OF_LONGS = 'return mul_hi((U)x, (U)y) - (x < 0 ? y : 0) - (y < 0 ? x : 0);';

/** For `int` and `uint`, WGSL has `min`, `max`, `clz` and `popcount` of its own. */
export const integer: Topic = {
  lanewise: {
    'min(x, y)': 'return y < x ? y : x;',
    'max(x, y)': 'return x < y ? y : x;',

    'clz(x)': ({ element }) =>
      element.size < 8
        ? `return clz((uint)(U)x) - ${32 - 8 * element.size};`
        : `uint high = (uint)(x >> 32);
           return high == 0u ? 32u + clz((uint)x) : clz(high);`,

    'popcount(x)': ({ element }) =>
      element.size < 8
        ? 'return popcount((uint)(U)x);'
        : 'return popcount((uint)x) + popcount((uint)(x >> 32));',

    'abs(x)': bySign(() => 'return x < 0 ? 0 - (U)x : (U)x;', 'return x;'),
    'abs_diff(x, y)': 'return x < y ? (U)y - (U)x : (U)x - (U)y;',

    'add_sat(x, y)': bySign(
      (type) => `
        T sum = (U)x + (U)y;
        return ((x ^ sum) & (y ^ sum)) < 0 ? ${boundBeyond('x', type)} : sum;`,
      'return x + min(y, (T)~x);',
    ),

    'sub_sat(x, y)': bySign(
      (type) => `
        T difference = (U)x - (U)y;
        return ((x ^ y) & (x ^ difference)) < 0 ? ${boundBeyond('x', type)} : difference;`,
      'return x - min(x, y);',
    ),

    'mul_hi(x, y)': ({ element }) => {
      if (element.size < 8) return `return (${wider(element)})x * y >> ${8 * element.size};`;
      return element.category === 'signed' ? HIGH_PRODUCT_OF_LONGS : HIGH_PRODUCT_OF_ULONGS;
    },

    'mad_sat(x, y, z)': ({ element }) => {
      if (element.size < 8) {
        return `return convert_${element.name}_sat((${wider(element)})x * y + z);`;
      }
      if (element.category === 'unsigned') {
        return 'return mul_hi(x, y) == 0 ? add_sat(x * y, z) : ULONG_MAX;';
      }
      return `
        ulong low = (ulong)x * (ulong)y + (ulong)z;
        long high = mul_hi(x, y) + (z >> 63) + (low < (ulong)z);
        return high == (long)low >> 63 ? (long)low : ${boundBeyond('high', element)};`;
    },

    'rotate(x, count)': ({ element }) => {
      const mask = 8 * element.size - 1;
      return `return (U)x << (count & ${mask}) | (U)x >> (-count & ${mask});`;
    },

    'upsample(high, low)': ({ element }) => `return (R)high << ${8 * element.size} | low;`,
  },

  whole: {
    'hadd(x, y)': 'return (x & y) + ((x ^ y) >> 1);',
    'rhadd(x, y)': 'return (x | y) - ((x ^ y) >> 1);',
    'mad_hi(x, y, z)': 'return mul_hi(x, y) + z;',
    'mul24(x, y)': 'return x * y;',
    'mad24(x, y, z)': 'return x * y + z;',
  },
};
