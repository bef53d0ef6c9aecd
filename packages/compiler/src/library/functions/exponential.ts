import { polynomial, type Topic } from '../topic.js';

const EXP_TAIL = [0.49999997, 0.16666542, 0.041667428, 0.0083668735, 0.0013872194];

/** Just above ln(2). It has 16 bits, and its inverse is within 2^-28 of a float. */
const STEP = 0xb18e / 2 ** 16;

/** Each writes its result as 2^n * e^r, with |r| at most ln(2) / 2. None branches. */
export const exponential: Topic = {
  routines: {
    // The high part has 15 bits, so that its product with any exponent is exact.
    LN2_HIGH: 'constant float LN2_HIGH = 0x1.62e4p-1f;',
    LN2_LOW: 'constant float LN2_LOW = 0x1.7f7d1cp-20f;',
    LOG10_2_HIGH: 'constant float LOG10_2_HIGH = 0x1.344p-2f;',
    LOG10_2_LOW: 'constant float LOG10_2_LOW = 0x1.3509f8p-18f;',

    keep_nan: `
      float keep_nan(float x, float result) {
        bool is_nan = magnitude_bits(x) > 0x7f800000u;
        return is_nan ? x : result;
      }`,

    // (e^r - 1 - r) / r^2, for |r| up to 0.35.
    exp_tail: `
      float exp_tail(float r) {
        return ${polynomial('r', EXP_TAIL)};
      }`,

    // 2^n * e^r. Scaling in two steps reaches both overflow and underflow.
    exp_scaled: `
      float exp_scaled(float r, int n) {
        float growth = 1.0f + settle(mad(r * r, exp_tail(r), r));
        int first = n >> 1;
        return settle(growth * power_of_two(first)) * power_of_two(n - first);
      }`,

    // 2^shift * e^x, for x that is not NaN.
    exp_shifted: `
      float exp_shifted(float x, int shift) {
        float bounded = clamp(x, -105.0f, 90.0f);
        float n = rint(bounded * M_LOG2E_F);
        float r = mad(n, -LN2_LOW, settle(mad(n, -LN2_HIGH, bounded)));
        return exp_scaled(r, (int)n + shift);
      }`,

    // Floats this large are whole. Added to n, it leaves the exponent field of 2^n in the low bits.
    EXPONENT_BIAS: 'constant float EXPONENT_BIAS = 0x1.8p23f + 127.0f;',

    // e^x in a dozen instructions, where WGSL's exp2 is accurate. x - n * STEP is exact, and the
    // rest of x * log2(e) is a small positive multiple of x, which also carries NaN and infinities.
    exp_by_hardware: `
      float exp_by_hardware(float x) {
        float unbounded = mad(x, M_LOG2E_F, EXPONENT_BIAS);
        float biased = clamp(unbounded, EXPONENT_BIAS - 126.0f, EXPONENT_BIAS + 127.0f);
        float reduced = settle(mad(settle(biased - EXPONENT_BIAS), -${STEP}f, x));
        float fraction = mad(reduced, ${1 / STEP}f, x * ${Math.LOG2E - 1 / STEP}f);
        return native_exp2(fraction) * as_float(as_uint(biased) << 23);
      }`,
  },

  lanewise: {
    'exp(x)': 'return keep_nan(x, exp_shifted(x, 0));',

    'exp2(x)': `
      float bounded = clamp(x, -152.0f, 129.0f);
      float n = rint(bounded);
      return keep_nan(x, exp_scaled(settle(bounded - n) * M_LN2_F, (int)n));`,

    'exp10(x)': `
      float bounded = clamp(x, -46.0f, 39.0f);
      float n = rint(bounded * (M_LN10_F / M_LN2_F));
      float r = mad(n, -LOG10_2_LOW, settle(mad(n, -LOG10_2_HIGH, bounded)));
      return keep_nan(x, exp_scaled(settle(r) * M_LN10_F, (int)n));`,

    // (2^n - 1) + 2^n * (e^r - 1), large terms first, and halved because 2^128 is no float.
    'expm1(x)': `
      float bounded = clamp(x, -20.0f, 89.0f);
      float n = rint(bounded * M_LOG2E_F);
      float r_high = settle(mad(n, -LN2_HIGH, bounded));
      float r_low = n * -LN2_LOW;
      float r = settle(r_high + r_low);
      float half_scale = power_of_two((int)n - 1);
      float head = settle(mad(half_scale, r_high, settle(half_scale - 0.5f)));
      float half_result = mad(half_scale, settle(mad(r * r, exp_tail(r), r_low)), head);
      return isnan(x) || fabs(x) < 0x1p-30f ? x : 2.0f * settle(half_result);`,
  },

  whole: {
    'half_exp10(x)': 'return native_exp10(x);',
    'native_exp10(x)': 'return native_exp2(x * (M_LN10_F / M_LN2_F));',
  },
};
