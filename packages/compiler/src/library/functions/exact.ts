import type { Topic } from '../topic.js';

/** The functions that allow no error beyond one rounding. Most work on integers. */
export const exact: Topic = {
  routines: {
    // For devices whose fma rounds twice. Both terms are set in 62 bits, and what the smaller loses
    // in being aligned survives as its last bit.
    exact_fma: `
      float exact_fma(float a, float b, float c) {
        if (!is_ordinary(a) || !is_ordinary(b)) return a * b + c;
        if (!isfinite(c)) return c;
        ulong product = (ulong)(significand_of(a) << 7) * (significand_of(b) << 7);
        ulong addend = is_zero(c) ? 0ul : upsample(significand_of(c) << 5, 0u);
        int product_exponent = exponent_of(a) + exponent_of(b);
        int addend_exponent = is_zero(c) ? product_exponent : exponent_of(c);
        bool product_leads = product_exponent >= addend_exponent;
        ulong large = product_leads ? product : addend;
        ulong small = product_leads ? addend : product;
        int shift = min((int)abs(product_exponent - addend_exponent), 63);
        ulong kept = small >> shift;
        ulong aligned = kept | (kept << shift != small ? 1ul : 0ul);
        bool is_product_negative = signbit(a) != signbit(b);
        bool is_same_sign = is_product_negative == (bool)signbit(c);
        long sum = as_long(is_same_sign ? large + aligned : large - aligned);
        bool is_large_negative = product_leads ? is_product_negative : (bool)signbit(c);
        int scale = max(product_exponent, addend_exponent) - 60;
        bool is_negative = sum != 0 && is_large_negative != (sum < 0);
        return encode_float(abs(sum), scale, is_negative, TO_NEAREST);
      }`,

    // Long division of |x| by |y|, 7 bits at a time, for |x| of at least |y| / 2. It gives the
    // remainder in units of 2^(exponent_of(y) - 24), and the last bits of the quotient.
    divide_exactly: `
      uint2 divide_exactly(float x, float y) {
        uint divisor = 2u * significand_of(y);
        uint quotient = 0u;
        uint rest = significand_of(x);
        for (int left = exponent_of(x) - exponent_of(y) + 1; left > 0; left -= 7) {
          int count = min(left, 7);
          quotient = (quotient << count) + (rest << count) / divisor;
          rest = (rest << count) % divisor;
        }
        return (uint2)(rest, quotient);
      }`,

    // The remainder and the last 7 bits of the quotient, when that is rounded to nearest even.
    divide_to_nearest: `
      float2 divide_to_nearest(float x, float y) {
        if (!has_remainder(x, y)) return (float2)(NAN, 0.0f);
        if (is_own_remainder(x, y)) return (float2)(x, 0.0f);
        uint2 division = divide_exactly(x, y);
        bool rounds_up = division.x + (division.y & 1u) > significand_of(y);
        int rest = (int)(division.x - (rounds_up ? 2u * significand_of(y) : 0u));
        float remainder = flip_sign(ldexp((float)rest, exponent_of(y) - 24), x);
        float last_bits = (float)((division.y + rounds_up) & 0x7fu);
        return (float2)(remainder, signbit(x) == signbit(y) ? last_bits : -last_bits);
      }`,

    is_own_remainder: `
      bool is_own_remainder(float x, float y) {
        return is_zero(x) || isinf(y) || exponent_of(x) < exponent_of(y) - 1;
      }`,

    has_remainder: `
      bool has_remainder(float x, float y) {
        return isfinite(x) && !isnan(y) && !is_zero(y);
      }`,
  },

  lanewise: {
    'fmod(x, y)': `
      if (!has_remainder(x, y)) return NAN;
      if (is_own_remainder(x, y)) return x;
      return copysign(ldexp((float)divide_exactly(x, y).x, exponent_of(y) - 24), x);`,

    'remainder(x, y)': 'return divide_to_nearest(x, y).x;',

    'remquo(x, y, quotient)': `
      float2 division = divide_to_nearest(x, y);
      *quotient = (int)division.y;
      return division.x;`,

    'ldexp(x, n)': `
      int exponent = exponent_of(x) + clamp(n, -300, 300);
      uint bits = encode(significand_of(x) << 6, exponent, 23, 127, TO_NEAREST);
      return is_ordinary(x) ? copysign(as_float(bits), x) : x;`,

    'frexp(x, exponent)': `
      *exponent = is_ordinary(x) ? exponent_of(x) + 1 : 0;
      return is_ordinary(x) ? copysign(as_float(significand_of(x) + (125u << 23)), x) : x;`,

    'ilogb(x)': 'return is_ordinary(x) ? exponent_of(x) : is_zero(x) ? FP_ILOGB0 : INT_MAX;',
    'logb(x)': 'return is_ordinary(x) ? (float)exponent_of(x) : is_zero(x) ? -INFINITY : fabs(x);',

    'nextafter(x, y)': `
      bool is_equal = as_uint(x) == as_uint(y) || (is_zero(x) && is_zero(y));
      bool moves_out = signbit(x) == signbit(y) && magnitude_bits(y) > magnitude_bits(x);
      uint smallest = (as_uint(y) & 0x80000000u) | 1u;
      uint bits = is_zero(x) ? smallest : as_uint(x) + (moves_out ? 1u : -1u);
      return isunordered(x, y) ? NAN : is_equal ? y : as_float(bits);`,

    // WGSL's round sends ties to even.
    'round(x)': `
      float whole = trunc(fabs(x));
      float nearest = settle(fabs(x) - whole) >= 0.5f ? whole + 1.0f : whole;
      return isfinite(x) ? copysign(nearest, x) : x;`,

    'fract(x, whole)': `
      *whole = floor(x);
      if (is_ordinary(x)) return min(x - floor(x), 0x1.fffffep-1f);
      return isinf(x) ? copysign(0.0f, x) : x;`,

    'modf(x, whole)': `
      *whole = copysign(trunc(x), x);
      return isnan(x) ? x : copysign(isinf(x) ? 0.0f : x - trunc(x), x);`,

    'fdim(x, y)': 'return isunordered(x, y) ? NAN : x > y ? x - y : 0.0f;',
    'maxmag(x, y)':
      'return isgreater(fabs(x), fabs(y)) ? x : isless(fabs(x), fabs(y)) ? y : fmax(x, y);',
    'minmag(x, y)':
      'return isless(fabs(x), fabs(y)) ? x : isgreater(fabs(x), fabs(y)) ? y : fmin(x, y);',
  },

  whole: {
    'copysign(x, y)': 'return as_T((as_U(x) & 0x7fffffffu) | (as_U(y) & 0x80000000u));',
    'nan(code)': 'return as_R((code & 0x3fffffu) | 0x7fc00000u);',
  },
};
