import { polynomial, type Topic } from '../topic.js';

const SINH_TAIL = [0.16666667, 0.008333311, 0.00019842635, 2.783925e-6];
const TANH_TAIL = [-0.33333284, 0.13331486, -0.053743172, 0.020649709, -0.005716203];

/** Near zero, where the textbook formulas cancel, these use a polynomial or `log1p`. */
export const hyperbolic: Topic = {
  lanewise: {
    'sinh(x)': `
      float z = x * x;
      float near_zero = mad(x * z, ${polynomial('z', SINH_TAIL)}, x);
      float half_growth = exp_shifted(fabs(x), -1);
      float far_out = half_growth - 0.25f / min(half_growth, 0x1p100f);
      return isnan(x) ? x : copysign(fabs(x) < 1.0f ? near_zero : far_out, x);`,

    'cosh(x)': `
      float half_growth = exp_shifted(fabs(x), -1);
      return isnan(x) ? x : half_growth + 0.25f / min(half_growth, 0x1p100f);`,

    'tanh(x)': `
      float z = x * x;
      float near_zero = mad(x * z, ${polynomial('z', TANH_TAIL)}, x);
      float far_out = 1.0f - 2.0f / (exp_shifted(min(2.0f * fabs(x), 30.0f), 0) + 1.0f);
      return isnan(x) ? x : copysign(fabs(x) < 0.625f ? near_zero : far_out, x);`,

    // Far out, both inverses are log(2|x|).
    'asinh(x)': `
      float size = fabs(x);
      bool is_far = size > 4096.0f;
      float excess = size * size / (1.0f + sqrt(mad(size, size, 1.0f)));
      float logarithm = log1p(size + (is_far ? -1.0f : excess));
      return isfinite(x) ? copysign(logarithm + (is_far ? M_LN2_F : 0.0f), x) : x;`,

    'acosh(x)': `
      float above_one = settle(x - 1.0f);
      bool is_far = x > 4096.0f;
      float logarithm = log1p(above_one + (is_far ? 0.0f : sqrt(above_one * (x + 1.0f))));
      return isnan(x) || x < 1.0f ? NAN : logarithm + (is_far ? M_LN2_F : 0.0f);`,

    'atanh(x)': `
      float twice = 2.0f * fabs(x);
      float ratio = twice / settle(1.0f - fabs(x));
      float value = 0.5f * log1p(fabs(x) < 0.5f ? mad(ratio, fabs(x), twice) : ratio);
      if (magnitude_bits(x) > 0x3f800000u) return NAN;
      return copysign(fabs(x) == 1.0f ? INFINITY : value, x);`,
  },
};
