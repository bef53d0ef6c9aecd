import { polynomial, type Topic } from '../topic.js';

const TAN_TAIL = [
  0.33333355, 0.13332483, 0.054079838, 0.021181094, 0.011094497, -0.00023518127, 0.004535227,
];

/** An angle is reduced to a pair: a remainder within ±π/4, and a count of quarter turns. */
export const trigonometric: Topic = {
  routines: {
    // The binary digits of 2/π, after one word of zeros.
    TWO_OVER_PI: `
      constant uint TWO_OVER_PI[] = {
        0, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab,
      };`,

    two_over_pi_word: `
      uint two_over_pi_word(int first_bit) {
        int word = first_bit >> 5;
        int shift = first_bit & 31;
        return (TWO_OVER_PI[word] << shift) | (TWO_OVER_PI[word + 1] >> 1 >> (31 - shift));
      }`,

    // Payne and Hanek's method. Of |x| * 2/π, only the last two bits before the point and 62 after
    // it matter, and 96 digits of 2/π decide those.
    reduce_large_angle: `
      float2 reduce_large_angle(float x) {
        uint significand = significand_of(x);
        int first_bit = exponent_of(x) + 7;
        uint high = significand * two_over_pi_word(first_bit);
        ulong middle = (ulong)significand * two_over_pi_word(first_bit + 32);
        uint low = mul_hi(significand, two_over_pi_word(first_bit + 64));
        ulong turns = upsample(high, low) + middle;
        uint quarters = ((uint)(turns >> 32) + 0x20000000u) >> 30;
        float fraction = (float)as_long(turns << 2);
        return (float2)(fraction * (M_PI_2_F * 0x1p-64f), (float)quarters);
      }`,

    // Of |x|. Cody and Waite's method takes π/2 in pieces so short that their multiples are exact.
    reduce_angle: `
      float2 reduce_angle(float x) {
        float angle = fabs(x);
        if (angle > 4096.0f) return reduce_large_angle(x);
        float n = rint(angle * M_2_PI_F);
        float r = settle(mad(n, -0x1.922p0f, angle));
        r = settle(mad(n, 0x1.2aep-18f, r));
        r = settle(mad(n, 0x1.deap-31f, r));
        return (float2)(settle(mad(n, -0x1.184698p-44f, r)), n);
      }`,

    // Of π|x|. From 2^24 on, every float is a whole number of turns.
    reduce_half_turns: `
      float2 reduce_half_turns(float x) {
        float bounded = min(fabs(x), 0x1p24f);
        float n = rint(2.0f * bounded);
        return (float2)(settle(mad(n, -0.5f, bounded)) * M_PI_F, n);
      }`,

    // The sine of a reduced angle and some further quarter turns. An exact zero is positive.
    sine_of: `
      float sine_of(float2 angle, int further) {
        int quarters = (int)angle.y + further;
        float r = angle.x;
        float z = r * r;
        float sine = mad(r * z, ${polynomial('z', [-0.16666654, 0.0083321035, -0.00019507186])}, r);
        float cosine = ${polynomial('z', [1, -0.5, 0.041666646, -0.0013887297, 2.4429872e-5])};
        float value = quarters & 1 ? cosine : sine;
        return (quarters & 2) && !is_zero(value) ? -value : value;
      }`,

    tangent_of: `
      float tangent_of(float2 angle) {
        float r = angle.x;
        float z = r * r;
        float tangent = mad(r * z, ${polynomial('z', TAN_TAIL)}, r);
        return (int)angle.y & 1 ? -1.0f / tangent : tangent;
      }`,
  },

  lanewise: {
    'sin(x)': 'return isfinite(x) ? flip_sign(sine_of(reduce_angle(x), 0), x) : NAN;',
    'cos(x)': 'return isfinite(x) ? sine_of(reduce_angle(x), 1) : NAN;',
    'tan(x)': 'return isfinite(x) ? flip_sign(tangent_of(reduce_angle(x)), x) : NAN;',

    'sincos(x, cosine)': `
      float2 angle = reduce_angle(x);
      *cosine = isfinite(x) ? sine_of(angle, 1) : NAN;
      return isfinite(x) ? flip_sign(sine_of(angle, 0), x) : NAN;`,

    'sinpi(x)': 'return isfinite(x) ? flip_sign(sine_of(reduce_half_turns(x), 0), x) : NAN;',
    'cospi(x)': 'return isfinite(x) ? sine_of(reduce_half_turns(x), 1) : NAN;',

    // At multiples of 1/2 the values are +0, +∞, -0 and -∞ in turn.
    'tanpi(x)': `
      float2 angle = reduce_half_turns(x);
      uint quarters = (uint)angle.y;
      float on_axis = as_float((quarters & 1u ? 0x7f800000u : 0u) | (quarters & 2u) << 30);
      return isfinite(x) ? flip_sign(is_zero(angle.x) ? on_axis : tangent_of(angle), x) : NAN;`,
  },

  whole: {
    // WGSL's own are accurate within ±π only.
    'half_sin(x)': 'return sin(x);',
    'half_cos(x)': 'return cos(x);',
    'half_tan(x)': 'return tan(x);',
  },
};
