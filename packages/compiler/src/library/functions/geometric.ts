import { eachLane, type Topic } from '../topic.js';

/** The bits of the largest magnitude among the lanes of `x`, where NaN counts as the largest. */
function largestBits(width: number): string {
  return eachLane(width, (lane) => `magnitude_bits(x${lane})`).reduce(
    (earlier, next) => `max(${earlier}, ${next})`,
  );
}

export const geometric: Topic = {
  routines: {
    // The power of two that brings a magnitude to where its square is an ordinary float.
    safe_exponent: `
      int safe_exponent(uint bits) {
        return bits > as_uint(0x1p50f) ? -80 : bits < as_uint(0x1p-50f) ? 100 : 0;
      }`,
  },

  lanewise: {
    'hypot(x, y)': 'return isinf(x) || isinf(y) ? INFINITY : length((float2)(x, y));',
  },

  whole: {
    'dot(x, y)': ({ width }) =>
      `return ${eachLane(width, (lane) => `x${lane} * y${lane}`).join(' + ')};`,

    'cross(x, y)': ({ width }) =>
      `return (T)(x.yzx * y.zxy - x.zxy * y.yzx${width === 4 ? ', 0.0f' : ''});`,

    'length(x)': ({ width }) => `
      uint largest = ${largestBits(width)};
      int exponent = safe_exponent(largest);
      T scaled = x * power_of_two(exponent);
      float size = sqrt(dot(scaled, scaled)) * power_of_two(-exponent);
      return largest >= 0x7f800000u ? as_float(largest) : size;`,

    'distance(x, y)': 'return length(x - y);',

    // Beside an infinite lane, the finite ones count for nothing.
    'normalize(x)': ({ width }) => `
      uint largest = ${largestBits(width)};
      if (largest == 0u) return x;
      if (largest > 0x7f800000u) return NAN;
      T scaled = x * power_of_two(safe_exponent(largest));
      if (largest == 0x7f800000u) scaled = copysign(isinf(x) ? 1.0f : 0.0f, x);
      return scaled * rsqrt(dot(scaled, scaled));`,

    'fast_length(x)': 'return sqrt(dot(x, x));',
    'fast_distance(x, y)': 'return fast_length(x - y);',
    'fast_normalize(x)': `
      float square = dot(x, x);
      return square == 0.0f ? x : x * rsqrt(square);`,
  },
};
