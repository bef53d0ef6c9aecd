import type { Topic } from '../topic.js';

export const common: Topic = {
  lanewise: {
    'sign(x)': 'return isnan(x) ? 0.0f : is_zero(x) ? x : copysign(1.0f, x);',
  },

  whole: {
    // WGSL's clamp rejects constant bounds that are out of order.
    'clamp(x, low, high)': 'return min(max(x, low), high);',
    'degrees(x)': `return x * ${180 / Math.PI}f;`,
    'radians(x)': `return x * ${Math.PI / 180}f;`,
    'mix(x, y, share)': 'return x + (y - x) * share;',
    'step(edge, x)': 'return x < edge ? 0.0f : 1.0f;',
    'smoothstep(low, high, x)': `
      T t = clamp((x - low) / (high - low), 0.0f, 1.0f);
      return t * t * (3.0f - 2.0f * t);`,

    'half_divide(x, y)': 'return x / y;',
    'half_recip(x)': 'return 1.0f / x;',
    'native_divide(x, y)': 'return x / y;',
    'native_recip(x)': 'return 1.0f / x;',
  },
};
