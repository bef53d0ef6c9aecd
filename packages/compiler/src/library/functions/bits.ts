import type { Topic } from '../topic.js';

/** What the other topics use to take floats apart and put them together. */
export const bits: Topic = {
  routines: {
    // Drivers reorder sums and products, which undoes any scheme that depends on where rounding
    // happens. None looks through a maximum. It loses a NaN, so callers test for that themselves.
    settle: `
      float settle(float x) {
        return max(x, -FLT_MAX);
      }`,

    // The product of two such values is exact, whether or not the driver fuses it with a sum.
    leading_12_bits: `
      float leading_12_bits(float x) {
        return as_float(as_uint(x) & 0xfffff000u);
      }`,

    magnitude_bits: `
      uint magnitude_bits(float x) {
        return as_uint(x) & 0x7fffffffu;
      }`,

    is_zero: `
      bool is_zero(float x) {
        return magnitude_bits(x) == 0u;
      }`,

    // Whether x has an exponent: it is neither zero, infinite nor NaN.
    is_ordinary: `
      bool is_ordinary(float x) {
        return magnitude_bits(x) - 1u < 0x7f7fffffu;
      }`,

    // x, negated if sign is negative.
    flip_sign: `
      float flip_sign(float x, float sign) {
        return as_float(as_uint(x) ^ (as_uint(sign) & 0x80000000u));
      }`,

    // The bits of |x| as if floats had no subnormals: the exponent field goes below zero instead.
    normalized_bits: `
      int normalized_bits(float x) {
        int bits = (int)magnitude_bits(x);
        return bits < 0x800000 ? as_int((float)bits) - (149 << 23) : bits;
      }`,

    // With exponent_of, |x| = significand * 2^(exponent - 23).
    significand_of: `
      uint significand_of(float x) {
        return (uint)(normalized_bits(x) & 0x7fffff) | 0x800000u;
      }`,

    exponent_of: `
      int exponent_of(float x) {
        return (normalized_bits(x) >> 23) - 127;
      }`,

    // For n from -126 to 127.
    power_of_two: `
      float power_of_two(int n) {
        return as_float((n + 127) << 23);
      }`,

    // Which way a magnitude rounds.
    TO_NEAREST: 'constant int TO_NEAREST = 0;',
    TOWARD_ZERO: 'constant int TOWARD_ZERO = 1;',
    AWAY_FROM_ZERO: 'constant int AWAY_FROM_ZERO = 2;',

    // Rounds significand * 2^(exponent - 29) to a binary format, subnormals and overflow included.
    // Bit 29 is the significand's highest, and bit 0 also stands for any that were cut off.
    encode: `
      uint encode(uint significand, int exponent, int fraction_bits, int bias, int direction) {
        int biased = min(exponent + bias, 2 * bias + 1);
        int dropped = min(29 - fraction_bits + max(1 - biased, 0), 31);
        uint unit = 1u << dropped;
        uint to_nearest = unit / 2u - 1u + ((significand >> dropped) & 1u);
        uint directed = direction == TOWARD_ZERO ? 0u : unit - 1u;
        uint rounded = (significand + (direction == TO_NEAREST ? to_nearest : directed)) >> dropped;
        uint bits = ((uint)max(biased - 1, 0) << fraction_bits) + rounded;
        uint infinity = (uint)(2 * bias + 1) << fraction_bits;
        return min(bits, direction == TOWARD_ZERO ? infinity - 1u : infinity);
      }`,

    // Rounds magnitude * 2^scale to a float, and gives it a sign.
    encode_float: `
      float encode_float(ulong magnitude, int scale, bool is_negative, int direction) {
        int zeros = (int)clz(magnitude);
        ulong aligned = magnitude << zeros;
        uint high = (uint)(aligned >> 32);
        uint significand = (high >> 2) | min((high & 3u) | (uint)aligned, 1u);
        uint bits = encode(significand, 63 - zeros + scale, 23, 127, direction);
        return as_float((zeros == 64 ? 0u : bits) | (is_negative ? 0x80000000u : 0u));
      }`,
  },
};
