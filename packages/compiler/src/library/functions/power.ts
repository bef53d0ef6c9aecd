import { polynomial, type Topic } from '../topic.js';

const ATANH_TAIL = [1 / 3, 1 / 5, 1 / 7, 1 / 9, 1 / 11];

/**
 * Powers are 2^(y * log2(x)). The product can reach 128, so both factors need some 30 bits: each is
 * held as a pair, of 12 leading bits and a float for the rest.
 */
export const power: Topic = {
  routines: {
    // With s = f / (2 + f), log(1 + f) = 2 * (s + s^3 / 3 + s^5 / 5 + ...).
    log2_pair: `
      float2 log2_pair(float x) {
        const float SCALE_HIGH = 0x1.716p1f;
        const float SCALE_LOW = -0x1.7135a8p-12f;
        float2 parts = log_split(x);
        float f = parts.y;
        float divisor = settle(2.0f + f);
        float divisor_high = leading_12_bits(divisor);
        float divisor_low = settle(f - settle(divisor_high - 2.0f));
        float s_high = leading_12_bits(f / divisor);
        float s_low = mad(-s_high, divisor_low, settle(mad(-s_high, divisor_high, f))) / divisor;
        float s = settle(s_high + s_low);
        float z = s * s;
        float series = settle(mad(s * z, ${polynomial('z', ATANH_TAIL)}, s_low));
        float head = settle(s_high * SCALE_HIGH);
        float tail = settle(mad(series, SCALE_HIGH + SCALE_LOW, s_high * SCALE_LOW));
        float high = leading_12_bits(parts.x + head + tail);
        return (float2)(high, settle(settle(parts.x - high) + head) + tail);
      }`,

    // |x|^(y_high + y_low), for an exponent that is not zero and an x that is not NaN.
    raise: `
      float raise(float x, float y_high, float y_low) {
        float2 logarithm = log2_pair(x);
        float y = settle(y_high + y_low);
        float high = settle(y_high * logarithm.x);
        float low = settle(mad(y_low, logarithm.x, y * logarithm.y));
        float n = rint(high + low);
        bool is_in_range = is_ordinary(x) && fabs(n) < 200.0f;
        bool is_huge = (magnitude_bits(x) > 0x3f800000u) == (y > 0.0f);
        float r = settle(settle(high - n) + low) * M_LN2_F;
        return is_in_range ? exp_scaled(r, (int)n) : is_huge ? INFINITY : 0.0f;
      }`,

    // Beyond 2^40, every x but 1 overflows or underflows alike.
    raise_to_float: `
      float raise_to_float(float x, float y) {
        float bounded = clamp(y, -0x1p40f, 0x1p40f);
        float high = leading_12_bits(bounded);
        return raise(x, high, settle(bounded - high));
      }`,
  },

  lanewise: {
    'pow(x, y)': `
      if (as_uint(y) == as_uint(2.0f)) return x * x;
      if (is_zero(y) || as_uint(x) == as_uint(1.0f)) return 1.0f;
      bool is_whole = rint(y) == y;
      if (isunordered(x, y) || (signbit(x) && is_ordinary(x) && !is_whole)) return NAN;
      bool is_odd = is_whole && rint(0.5f * y) != 0.5f * y;
      return flip_sign(raise_to_float(x, y), is_odd ? x : 1.0f);`,

    'powr(x, y)': `
      bool is_indeterminate = is_zero(y) ? !is_ordinary(x) : isinf(y) && x == 1.0f;
      if (isunordered(x, y) || is_indeterminate || (signbit(x) && !is_zero(x))) return NAN;
      return raise_to_float(x, y);`,

    'pown(x, n)': `
      if (n == 0) return 1.0f;
      if (isnan(x) || n == 1) return x;
      if (n == 2) return x * x;
      float high = leading_12_bits(min((float)n, 0x1.ffep30f));
      return flip_sign(raise(x, high, (float)(n - (int)high)), n & 1 ? x : 1.0f);`,

    'rootn(x, n)': `
      if (isnan(x) || n == 0 || (signbit(x) && !is_zero(x) && !(n & 1))) return NAN;
      float high = leading_12_bits(1.0f / (float)n);
      float low = settle(mad(-high, (float)n, 1.0f)) / (float)n;
      return flip_sign(raise(x, high, low), n & 1 ? x : 1.0f);`,

    // Corrects a 12-bit guess at the root of |x| / 8^n by the exact excess over its cube.
    'cbrt(x)': `
      int n = (exponent_of(x) + 150) / 3 - 50;
      float reduced = as_float(normalized_bits(x) - (3 * n << 23));
      float guess = leading_12_bits(native_exp2(native_log2(reduced) * (1.0f / 3.0f)));
      float square = settle(guess * guess);
      float square_high = leading_12_bits(square);
      float rough_excess = settle(mad(-square_high, guess, reduced));
      float excess = mad(settle(square_high - square), guess, rough_excess);
      float ratio = excess / (3.0f * square * guess);
      float root = guess + settle(guess * mad(-ratio, ratio, ratio));
      return is_ordinary(x) ? copysign(settle(root) * power_of_two(n), x) : x;`,
  },

  whole: {
    'half_powr(x, y)': 'return powr(x, y);',
  },
};
