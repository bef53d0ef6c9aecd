/** The kernels that work on vectors a cell at a time, and that move the unknown in and out. */
import type { KernelText } from './source.js';

const CELL = 'const int cell = cell_at(level, x, y, z);';

/** A step of conjugate gradients, in Chronopoulos and Gear's form: `w` is the matrix times `z`. */
export const STEP_KERNEL: KernelText = {
  name: 'conjugate',
  unit: 'vectors',
  parameters: [
    'global const real *restrict smoothed, global const real *restrict w',
    ...['p', 's', 'solution', 'r'].map((name) => `global real *restrict ${name}`),
    'real alpha, real beta',
  ],
  each: [
    CELL,
    'reals direction = VECTOR(smoothed, cell), change = VECTOR(w, cell);',
    'if (beta != 0) {',
    '  direction = fma((reals)beta, VECTOR(p, cell), direction);',
    '  change = fma((reals)beta, VECTOR(s, cell), change);',
    '}',
    'STORED(p, cell) = direction;',
    'STORED(s, cell) = change;',
    'STORED(solution, cell) = fma((reals)alpha, direction, VECTOR(solution, cell));',
    'STORED(r, cell) = fma((reals)(-alpha), change, VECTOR(r, cell));',
  ],
};

/** `out = a * out + b * u + c * v`, and 0 in the cells that are held. */
export const COMBINE_KERNEL: KernelText = {
  name: 'combine',
  unit: 'vectors',
  parameters: [
    'global const real *matrix, global real *out, global const real *u, global const real *v',
    'real a, real b, real c',
  ],
  each: [
    CELL,
    'const reals kept = select(ZEROS, a * VECTOR(out, cell), (reals)a != ZEROS);',
    'const reals total = fma((reals)c, VECTOR(v, cell), fma((reals)b, VECTOR(u, cell), kept));',
    'STORED(out, cell) = select(ZEROS, total, VECTOR(matrix, entry_at(level, x, y, z)) != ZEROS);',
  ],
};

/** Where `fetch` takes the cells that are solved for. Those that are held come from the field. */
export const TAKES = { field: 0, zero: 1, solution: 2 } as const;

const IN_FIELD = 'const int place = cell_at(&block, x, y, z);';
const IS_HELD = 'const bool is_held = matrix[entry_at(level, x, y, z)] == 0;';

/** @param type That of the field. */
export function fieldKernels(type: string): KernelText[] {
  const parameters = `Level block, global const real *restrict matrix, global const ${type} *restrict field`;
  return [
    {
      name: 'fetch',
      unit: 'cells',
      parameters: [parameters, 'global real *restrict solution, int takes'],
      each: [
        CELL,
        IN_FIELD,
        IS_HELD,
        `if (takes == ${TAKES.field} || is_held) solution[cell] = field[place];`,
        `else if (takes == ${TAKES.zero}) solution[cell] = 0;`,
      ],
    },
    {
      name: 'deliver',
      unit: 'cells',
      parameters: [
        parameters,
        `global const real *restrict solution, global ${type} *restrict out`,
      ],
      each: [
        CELL,
        IN_FIELD,
        IS_HELD,
        `out[place] = is_held ? field[place] : (${type})solution[cell];`,
      ],
    },
  ];
}
