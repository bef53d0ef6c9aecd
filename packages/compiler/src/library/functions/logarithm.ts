import { polynomial, type Topic } from '../topic.js';

const LOG_TAIL = [
  -0.49999988, 0.33333325, -0.250016, 0.20002002, -0.16608754, 0.1418115, -0.13244762, 0.12909202,
  -0.076235786,
];

/** Each writes its argument as 2^n * (1 + f), with 1 + f between √½ and √2. None branches. */
export const logarithm: Topic = {
  routines: {
    // (n, f)
    log_split: `
      float2 log_split(float x) {
        int bits = normalized_bits(x);
        int n = (bits - as_int(M_SQRT1_2_F)) >> 23;
        return (float2)((float)n, settle(as_float(bits - (n << 23)) - 1.0f));
      }`,

    // log(1 + f) - f
    log_tail: `
      float log_tail(float f) {
        return f * f * ${polynomial('f', LOG_TAIL)};
      }`,

    // n * log(2) + log(1 + f) + correction, the small terms first.
    log_sum: `
      float log_sum(float n, float f, float correction) {
        float small = settle(mad(n, LN2_LOW, correction) + log_tail(f));
        return mad(n, LN2_HIGH, settle(f + small));
      }`,

    // The logarithm of x is the given one, unless x is zero, negative, infinite or NaN.
    log_or_special: `
      float log_or_special(float x, float logarithm) {
        uint bits = as_uint(x);
        uint special = is_zero(x) ? 0xff800000u : bits == 0x7f800000u ? bits : 0x7fc00000u;
        return bits - 1u < 0x7f7fffffu ? logarithm : as_float(special);
      }`,
  },

  lanewise: {
    'log(x)': `
      float2 parts = log_split(x);
      return log_or_special(x, log_sum(parts.x, parts.y, -0.0f));`,

    // log2(e) is 1 + 0.44..., and the 1 needs no rounding.
    'log2(x)': `
      float2 parts = log_split(x);
      float f = parts.y;
      float small = settle(mad(f, 0.44269504089f, log_tail(f) * M_LOG2E_F));
      return log_or_special(x, parts.x + settle(f + small));`,

    'log10(x)': `
      float2 parts = log_split(x);
      float small = settle(mad(parts.x, LOG10_2_LOW, log_tail(parts.y) * M_LOG10E_F));
      float fraction = settle(mad(parts.y, M_LOG10E_F, small));
      return log_or_special(x, mad(parts.x, LOG10_2_HIGH, fraction));`,

    // Puts back what rounding 1 + x loses.
    'log1p(x)': `
      float sum = settle(1.0f + x);
      float2 parts = log_split(sum);
      float lost = settle(x - settle(sum - 1.0f)) / sum;
      bool is_near_zero = parts.x == 0.0f;
      float logarithm = log_sum(parts.x, is_near_zero ? x : parts.y, is_near_zero ? 0.0f : lost);
      return isnan(x) || fabs(x) < 0x1p-30f ? x : log_or_special(sum, logarithm);`,
  },

  whole: {
    // Near 1, WGSL bounds only the absolute error of its logarithms.
    'half_log(x)': 'return log(x);',
    'half_log2(x)': 'return log2(x);',
    'half_log10(x)': 'return log10(x);',
    'native_log10(x)': 'return native_log2(x) * (M_LN2_F / M_LN10_F);',
  },
};
