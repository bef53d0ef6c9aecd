import { polynomial, type Topic } from '../topic.js';

const ASIN_TAIL = [0.16666754, 0.07495253, 0.04547591, 0.024152815, 0.042210512];
const ATAN_TAIL = [
  -0.33333153, 0.19993769, -0.14211024, 0.10665892, -0.07551989, 0.04320933, -0.01636643,
  0.0029203282,
];

export const inverseTrigonometric: Topic = {
  routines: {
    // quarters * π/2 + angle, with the digits of π/2 that a float has no room for.
    add_quarter_turns: `
      float add_quarter_turns(float quarters, float angle) {
        return settle(mad(quarters, M_PI_2_F, angle)) + quarters * -0x1.777a5cp-25f;
      }`,

    // asin(|x|) up to 1/2, and beyond that acos(|x|) / 2, by the half-angle formula.
    arcsine_core: `
      float arcsine_core(float x) {
        bool is_small = fabs(x) <= 0.5f;
        float z = is_small ? x * x : mad(fabs(x), -0.5f, 0.5f);
        float sine = is_small ? fabs(x) : sqrt(z);
        return settle(mad(sine * z, ${polynomial('z', ASIN_TAIL)}, sine));
      }`,

    // For a ratio from 0 to 1.
    arctangent_core: `
      float arctangent_core(float ratio) {
        float z = ratio * ratio;
        return settle(mad(ratio * z, ${polynomial('z', ATAN_TAIL)}, ratio));
      }`,
  },

  lanewise: {
    'asin(x)': `
      float core = arcsine_core(x);
      float angle = fabs(x) <= 0.5f ? core : add_quarter_turns(1.0f, -2.0f * core);
      return magnitude_bits(x) > 0x3f800000u ? NAN : copysign(angle, x);`,

    'acos(x)': `
      float core = copysign(arcsine_core(x), x);
      bool is_small = fabs(x) <= 0.5f;
      float quarters = is_small ? 1.0f : x < 0.0f ? 2.0f : 0.0f;
      float angle = add_quarter_turns(quarters, is_small ? -core : 2.0f * core);
      return magnitude_bits(x) > 0x3f800000u ? NAN : angle;`,

    'atan(x)': `
      bool is_steep = fabs(x) > 1.0f;
      float core = arctangent_core(is_steep ? 1.0f / min(fabs(x), 0x1p100f) : fabs(x));
      return isnan(x) ? x : copysign(is_steep ? add_quarter_turns(1.0f, -core) : core, x);`,

    // Dividing significands keeps clear of the huge and tiny divisors that WGSL leaves undefined.
    'atan2(y, x)': `
      bool is_steep = magnitude_bits(y) > magnitude_bits(x);
      float small = is_steep ? x : y;
      float large = is_steep ? y : x;
      float quotient = (float)significand_of(small) / (float)significand_of(large);
      float ratio = ldexp(quotient, exponent_of(small) - exponent_of(large));
      if (is_zero(small) || isinf(large)) ratio = isinf(small) ? 1.0f : 0.0f;
      float core = arctangent_core(ratio);
      float quarters = is_steep ? 1.0f : signbit(x) ? 2.0f : 0.0f;
      float angle = add_quarter_turns(quarters, is_steep == (bool)signbit(x) ? core : -core);
      return isunordered(x, y) ? NAN : copysign(angle, y);`,

    'asinpi(x)': 'return asin(x) * M_1_PI_F;',
    'acospi(x)': 'return acos(x) * M_1_PI_F;',
    'atanpi(x)': 'return atan(x) * M_1_PI_F;',
    'atan2pi(y, x)': 'return atan2(y, x) * M_1_PI_F;',
  },
};
