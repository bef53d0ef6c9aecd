import { widthOf } from '../../types/types.js';
import { eachLane, type Topic } from '../topic.js';

/** Comparisons give 1 for a scalar and -1 in a vector, just as these functions must. */
export const relational: Topic = {
  whole: {
    'isnan(x)': 'return (as_U(x) & 0x7fffffffu) > 0x7f800000u;',
    'isinf(x)': 'return (as_U(x) & 0x7fffffffu) == 0x7f800000u;',
    'isfinite(x)': 'return (as_U(x) & 0x7fffffffu) < 0x7f800000u;',
    'isnormal(x)': 'return (as_U(x) & 0x7fffffffu) - 0x800000u < 0x7f000000u;',
    'signbit(x)': 'return as_I(x) < 0;',

    'isunordered(x, y)': 'return isnan(x) | isnan(y);',
    'isordered(x, y)': 'return !isunordered(x, y);',
    'isequal(x, y)': 'return isordered(x, y) & (x == y);',
    'isnotequal(x, y)': 'return isunordered(x, y) | (x != y);',
    'isgreater(x, y)': 'return isordered(x, y) & (x > y);',
    'isgreaterequal(x, y)': 'return isordered(x, y) & (x >= y);',
    'isless(x, y)': 'return isordered(x, y) & (x < y);',
    'islessequal(x, y)': 'return isordered(x, y) & (x <= y);',
    'islessgreater(x, y)': 'return isordered(x, y) & (x != y);',

    'any(x)': ({ width }) => `return (${eachLane(width, (lane) => `x${lane}`).join(' | ')}) < 0;`,
    'all(x)': ({ width }) => `return (${eachLane(width, (lane) => `x${lane}`).join(' & ')}) < 0;`,

    'select(x, y, condition)': 'return condition ? y : x;',
    'bitselect(x, y, mask)': 'return as_T((U)((as_U(x) & ~as_U(mask)) | (as_U(y) & as_U(mask))));',

    'shuffle(x, mask)': ({ width, result }) => {
      const picks = eachLane(widthOf(result), (lane) => `x[(uint)mask${lane} & ${width - 1}u]`);
      return `return (R)(${picks.join(', ')});`;
    },

    'shuffle2(x, y, mask)': ({ width }) =>
      `return (mask & ${width}) == 0 ? shuffle(x, mask) : shuffle(y, mask);`,
  },
};
