/** The kernels for regions in which the solution is fixed only up to a constant. */
import {
  printNeighbour,
  printPlanes,
  TOTAL_WORDS,
  type Dialect,
  type KernelText,
} from './source.js';

/** A cell's links are a bit for each of the nearest offsets to which it is coupled, and these two. */
export const LINKED_OFFSETS = 30;
export const IS_SOLVED = 1 << 30;
export const IS_ANCHORED = 1 << 31;

export function linksKernel({ offsets }: Dialect): KernelText {
  return {
    name: 'link',
    unit: 'cells',
    parameters: ['global const real *matrix, global int *links, global uint *changed, int word'],
    before: [...printPlanes('matrix', 'here.', offsets.length), 'bool differs = false;'],
    each: [
      'const int cell = cell_at(level, x, y, z), entry = entry_at(level, x, y, z);',
      `uint bits = (inverse[entry] != 0 ? ${IS_SOLVED}u : 0u) | (sum[entry] != 0 ? ${IS_ANCHORED >>> 0}u : 0u);`,
      ...offsets.map(
        (offset, index) =>
          `if (weight${index}[entry] != 0) bits |= inverse[entry_at(level, ${printNeighbour(offset)})] == 0 ? ` +
          `${IS_ANCHORED >>> 0}u : ${index < LINKED_OFFSETS ? 2 ** index : 0}u;`,
      ),
      'differs |= links[cell] != as_int(bits);',
      'links[cell] = as_int(bits);',
    ],
    after: ['if (differs) atomic_or(changed + word, 1u);'],
  };
}

/** A term is scaled to a whole number of at most so many bits, so that a work-item's sum fits a `long`. */
export const TERM_BITS = 54;

/** With no labels, the whole grid is region 0. A cell in no such region has a negative label. */
const LABEL = [
  'const int cell = cell_at(level, x, y, z);',
  'const int label = has_labels ? labels[cell] : 0;',
];

export const REGION_KERNELS: readonly KernelText[] = [
  {
    name: 'total',
    unit: 'cells',
    parameters: [
      'global const real *v, global const int *labels, global uint *totals, int first_word',
      'int has_labels, int copies, real scale, real further_scale',
    ],
    before: [
      `totals += first_word + (y + z) % copies * ${TOTAL_WORDS};`,
      `const real limit = 0x1p${TERM_BITS}f;`,
      'int open = 0;',
      'long run = 0;',
    ],
    each: [
      ...LABEL,
      'if (label < 0) continue;',
      'if (label != open) {',
      `  add_to_total(totals + open * copies * ${TOTAL_WORDS}, run);`,
      '  open = label;',
      '  run = 0;',
      '}',
      `run += (long)fmin(fmax(v[cell] * scale * further_scale, -limit), limit);`,
    ],
    after: [`add_to_total(totals + open * copies * ${TOTAL_WORDS}, run);`],
  },
  {
    name: 'centre',
    unit: 'cells',
    parameters: [
      'global real *v, global const int *labels, global const real *means, int has_labels',
    ],
    each: [...LABEL, 'if (label >= 0) v[cell] -= means[label];'],
  },
];
