/** The transfers between levels, and the kernel that does a whole V-cycle on the smallest ones. */
import { range } from '../../ir/space.js';
import { RELAX, swizzle } from './smoothers.js';
import { widthOf, type Dialect, type KernelText } from './source.js';

/** A coarse cell's right side is the sum of its fine cells' residuals. Each of those takes its correction. */
export function printTransfers(dialect: Dialect): string {
  const width = widthOf(dialect);
  const doubled = swizzle(range(width).map((lane) => lane >> 1));
  const half = `vload${width / 2}(0, correction + from)`;
  return `static inline void restrict_at(const Level *level, const Level *fine, global const real *residual,
                               global real *b, int x, int y, int z) {
  reals total = ZEROS;
  const int fine_x = x * level->ratio_x, fine_y = y * level->ratio_y, fine_z = z * level->ratio_z;
  AS_WRITTEN for (int k = fine_z; k < min(fine_z + level->ratio_z, fine->size_z); k++) {
    AS_WRITTEN for (int j = fine_y; j < min(fine_y + level->ratio_y, fine->size_y); j++) {
      const int from = cell_at(fine, fine_x, j, k);
      reals part = VECTOR(residual, from);
      if (level->ratio_x == 2) {
        const reals low = select(ZEROS, part, LANES(fine_x - fine->size_x) < 0);
        const reals high = select(ZEROS, VECTOR(residual, from + ${width}), LANES(fine_x + ${width} - fine->size_x) < 0);
        part = (reals)(low.even + low.odd, high.even + high.odd);
      }
      total += part;
    }
  }
  const int cell = cell_at(level, x, y, z);
  if (x < level->low_x || x + ${width} > level->high_x) {
    total = select(VECTOR(b, cell), total, (LANES(x - level->low_x) >= 0) & (LANES(x - level->high_x) < 0));
  }
  STORED(b, cell) = total;
}

static inline void prolong_at(const Level *level, const Level *coarse, global const real *inverse,
                              global const real *correction, global real *v, int x, int y, int z) {
  const int from = cell_at(coarse, x >> (coarse->ratio_x - 1), y >> (coarse->ratio_y - 1), z >> (coarse->ratio_z - 1));
  const reals change = coarse->ratio_x == 2 ? ${half}.${doubled} : VECTOR(correction, from);
  const int cell = cell_at(level, x, y, z);
  STORED(v, cell) = select(ZEROS, VECTOR(v, cell) + change, VECTOR(inverse, entry_at(level, x, y, z)) != ZEROS);
}
`;
}

export const TRANSFER_KERNELS: readonly KernelText[] = [
  {
    name: 'restriction',
    unit: 'vectors',
    parameters: ['Level fine, global const real *restrict residual, global real *restrict b'],
    each: ['restrict_at(level, &fine, residual, b, x, y, z);'],
  },
  {
    name: 'prolongation',
    unit: 'vectors',
    parameters: [
      'Level coarse, global const real *restrict matrix, global const real *restrict correction',
      'global real *restrict v',
    ],
    each: ['prolong_at(level, &coarse, matrix, correction, v, x, y, z);'],
  },
];

/** On the way down, and again on the way up. `f64` has twice as many digits to gain. */
export const SWEEPS = { f32: 2, f64: 4 } as const;

export const BOTTOM_GROUP = { cpu: 1, gpu: 256 } as const;

/** Its levels lie one after another in each buffer. The last is one cell, which one sweep solves. */
export function printBottom(dialect: Dialect): string {
  const width = widthOf(dialect);
  const each = (level: string, statement: string): string =>
    dialect.isCpu
      ? `for (int z = 0; z < ${level}.size_z; z++)
      for (int y = 0; y < ${level}.size_y; y++)
        for (int x = 0; x < ${level}.size_x; x += ${width}) ${statement}`
      : `for (int piece = (int)get_local_id(0), pieces = (${level}.size_x + ${width - 1}) / ${width};
         piece < pieces * ${level}.size_y * ${level}.size_z; piece += (int)get_local_size(0)) {
      const int row = piece / pieces, x = piece % pieces * ${width}, y = row % ${level}.size_y, z = row / ${level}.size_y;
      ${statement}
    }
    barrier(CLK_GLOBAL_MEM_FENCE);`;
  const omegas = range(SWEEPS[dialect.real]).map((sweep) => `omega${sweep}`);
  const smooth = (weights: readonly string[]): string =>
    weights
      .map((omega, sweep) => {
        const [from, to] = sweep % 2 ? ['spare', 'v'] : ['v', 'spare'];
        return each(
          'here',
          `relax_at(&here, matrix, ${from}, b, ${to}, ${RELAX.smoothed}, ${omega}, x, y, z);`,
        );
      })
      .join('\n    ');
  return `kernel void bottom(global const Level *levels, global const real *matrix, global real *b, global real *v,
                   global real *spare, int count, real ${omegas.join(', real ')}) {
  for (int depth = 0; depth < count; depth++) {
    const Level here = levels[depth], coarse = levels[min(depth + 1, count - 1)];
    const bool is_last = depth == count - 1;
    ${each('here', 'start_at(&here, matrix, b, v, is_last ? 1 : omega0, is_last ? 0 : omega1, x, y, z);')}
    if (is_last) break;
    ${smooth(omegas.slice(2))}
    ${each('here', `relax_at(&here, matrix, v, b, spare, ${RELAX.residual}, 0, x, y, z);`)}
    ${each('coarse', 'restrict_at(&coarse, &here, spare, b, x, y, z);')}
  }
  for (int depth = count - 2; depth >= 0; depth--) {
    const Level here = levels[depth], coarse = levels[depth + 1];
    ${each('here', 'prolong_at(&here, &coarse, matrix, v, v, x, y, z);')}
    ${smooth(omegas.toReversed())}
  }
}
`;
}
