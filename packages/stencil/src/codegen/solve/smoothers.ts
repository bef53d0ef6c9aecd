/** The matrix times a vector, and the smoother: weighted Jacobi, for a vector of cells at a time. */
import { range, type Vector } from '../../ir/space.js';
import { oppositeOf } from '../../plan/solve/operator.js';
import { indent } from '../expression.js';
import { printNeighbour, printPlanes, widthOf, type Dialect, type KernelText } from './source.js';

export const swizzle = (lanes: readonly number[]): string => `s${lanes.join('')}`;

/** A buffer's cells some way along x from those at `at`, which lie at `x`. */
function printShifted(dialect: Dialect, buffer: string, at: string, distance: number): string {
  const width = widthOf(dialect);
  const load = (shift: string): string => `vload${width}(0, ${buffer} + (${at} + ${shift}))`;
  if (distance === 0) return `VECTOR(${buffer}, ${at})`;
  const [own, lanes] = [`VECTOR(${buffer}, ${at})`, range(width)];
  // A GPU loads a vector that is not aligned a cell at a time.
  const inside =
    dialect.isCpu || Math.abs(distance) > 1
      ? load(`${distance}`)
      : distance < 0
        ? `(reals)(${buffer}[${at} - 1], ${own}.${swizzle(lanes.slice(0, -1))})`
        : `(reals)(${own}.${swizzle(lanes.slice(1))}, ${buffer}[${at} + ${width}])`;
  if (!dialect.wraps[0]) return inside;
  const [isNear, isOutside, turn] =
    distance < 0
      ? [`x < ${-distance}`, `LANES(x + ${distance}) < 0`, '+']
      : [
          `x + ${distance + width} > level->size_x`,
          `LANES(x + ${distance} - level->size_x) >= 0`,
          '-',
        ];
  return `(${isNear} ? select(${inside}, ${load(`${distance} ${turn} level->turn_x`)}, ${isOutside}) : ${inside})`;
}

/**
 * Leaves `own`, the vector's cells, and `product`, the matrix times them. A flux rounds alike from both
 * its sides, and meets its opposite first. With `fma`, a steady slope would leave a source in every cell.
 */
function printProduct(dialect: Dialect, valueAt: (offset: Vector) => string): string[] {
  const { offsets } = dialect;
  return [
    ...printPlanes('matrix', 'level->', offsets.length),
    'const int cell = cell_at(level, x, y, z), entry = entry_at(level, x, y, z);',
    'const reals scale = VECTOR(inverse, entry);',
    `const reals own = ${valueAt([0, 0, 0])};`,
    'reals product = VECTOR(sum, entry) * own, weight;',
    ...offsets.flatMap((offset, index) => [
      `weight = VECTOR(weight${index}, entry);`,
      `const reals flux${index} = select(ZEROS, weight * (own - ${valueAt(offset)}), weight != ZEROS);`,
    ]),
    ...offsets.flatMap((offset, index) => {
      const opposite = oppositeOf(offsets, offset);
      if (opposite > index) return [];
      return `product += flux${index}${opposite < 0 ? '' : ` + flux${opposite}`};`;
    }),
  ];
}

const rowOf = (finder: string, [, y, z]: Vector): string =>
  `${finder}(level, ${printNeighbour([0, y, z])})`;

const MATRIX = 'const Level *level, global const real *matrix';

/** What `relax` gives, for a vector `v` and a right side `b`. */
export const RELAX = { product: 0, residual: 1, smoothed: 2 } as const;

export function printRelax(dialect: Dialect): string[] {
  const valueAt = (offset: Vector): string =>
    printShifted(dialect, 'v', rowOf('cell_at', offset), offset[0]);
  return [
    `static inline void relax_at(${MATRIX}, global const real *v, global const real *b,`,
    '                            global real *out, int gives, real omega, int x, int y, int z) {',
    ...indent([
      ...printProduct(dialect, valueAt),
      'reals result = product;',
      `if (gives != ${RELAX.product}) result = VECTOR(b, cell) - product;`,
      `if (gives == ${RELAX.smoothed}) result = fma(omega * scale, result, own);`,
      'STORED(out, cell) = select(ZEROS, result, scale != ZEROS);',
    ]),
    '}',
    '',
  ];
}

export const RELAX_KERNEL: KernelText = {
  name: 'relax',
  unit: 'vectors',
  parameters: [
    ...['matrix', 'v', 'b'].map((name) => `global const real *restrict ${name}`),
    'global real *restrict out, int gives, real omega',
  ],
  each: ['relax_at(level, matrix, v, b, out, gives, omega, x, y, z);'],
};

/** Two sweeps from zero, in one pass. */
export function printStart(dialect: Dialect): string[] {
  const valueAt = (offset: Vector): string =>
    `${printShifted(dialect, 'inverse', rowOf('entry_at', offset), offset[0])} * ` +
    printShifted(dialect, 'b', rowOf('cell_at', offset), offset[0]);
  return [
    `static inline void start_at(${MATRIX}, global const real *b, global real *out,`,
    '                            real omega, real next_omega, int x, int y, int z) {',
    ...indent([
      ...printProduct(dialect, valueAt),
      'const reals result = fma(next_omega * scale, VECTOR(b, cell) - omega * product, omega * own);',
      'STORED(out, cell) = select(ZEROS, result, scale != ZEROS);',
    ]),
    '}',
    '',
  ];
}

export const START_KERNEL: KernelText = {
  name: 'start',
  unit: 'vectors',
  parameters: [
    'global const real *restrict matrix, global const real *restrict b',
    'global real *restrict out, real omega, real next_omega',
  ],
  each: ['start_at(level, matrix, b, out, omega, next_omega, x, y, z);'],
};
