/**
 * What the solver's kernels share. They take a level's sizes as an argument, so that one program
 * serves every level of every grid. A weight of 0 hides whatever it multiplies, so cells beyond a
 * face or in a row's padding may hold anything.
 */
import { C_TYPES } from '../../ir/graph/literals.js';
import { AXIS_NAMES, range, type Axis, type Vector } from '../../ir/space.js';
import { LEADING_PLANES, type Pattern } from '../../plan/solve/operator.js';
import { ALLOW_WIDE_VECTORS, IS_CPU } from '../cpu-functions.js';
import { indent } from '../expression.js';

/** A pattern, and the kind of device that kernels are printed for. */
export interface Dialect extends Pattern {
  /** A work-item is a core's whole thread, and takes a row in wide vectors. */
  readonly isCpu: boolean;
  /** One kernel does all the smallest levels. A software GPU would take minutes to build it. */
  readonly hasBottom: boolean;
}

/** Cells in a vector. */
export const widthOf = ({ isCpu }: Dialect): number => (isCpu ? 8 : 4);

/** How a kernel's work-items share a row: each takes `count` pieces, which are `lanes` pieces apart. */
export interface Walk {
  /** Cells in a piece. */
  readonly width: number;
  readonly lanes: number;
  readonly count: number;
}

export const GPU_GROUP: Vector = [32, 4, 1];

export function walkOf(dialect: Dialect, unit: 'vectors' | 'cells'): Walk {
  const width = unit === 'vectors' ? widthOf(dialect) : 1;
  if (dialect.isCpu) return { width, lanes: 1, count: 256 };
  return { width, lanes: GPU_GROUP[0], count: unit === 'vectors' ? 1 : 8 };
}

/** The members of `Level`, in order. All are of type `int`. */
export const LEVEL_MEMBERS = [
  ...['size', 'low', 'high', 'turn', 'wraps', 'ratio', 'margin', 'skipped', 'origin'].flatMap(
    (name) => AXIS_NAMES.map((axis) => `${name}_${axis}`),
  ),
  'row_pitch',
  'plane_pitch',
  'matrix_origin_x',
  'matrix_plane_pitch',
  'matrix_length',
];

const PLACES = `/* A place that has left the grid comes round to its other end, unless a halo holds it. */
static inline int turned(int place, int size, int turn) {
  return place < 0 ? place + turn : place >= size ? place - turn : place;
}

static inline int cell_at(const Level *level, int x, int y, int z) {
  return x - level->origin_x + (y - level->origin_y) * level->row_pitch +
         (z - level->origin_z) * level->plane_pitch;
}

/* Rows that are alike are stored once. */
static inline int entry_at(const Level *level, int x, int y, int z) {
  y -= clamp(y - level->margin_y, 0, level->skipped_y);
  z -= clamp(z - level->margin_z, 0, level->skipped_z);
  return x - level->matrix_origin_x + (y - level->origin_y) * level->row_pitch +
         (z - level->origin_z) * level->matrix_plane_pitch;
}`;

function printPrelude(dialect: Dialect): string[] {
  const [real, width] = [C_TYPES[dialect.real], widthOf(dialect)];
  const mask = dialect.real === 'f64' ? 'long' : 'int';
  return [
    '#pragma OPENCL FP_CONTRACT OFF',
    ...(dialect.real === 'f64' ? ['#pragma OPENCL EXTENSION cl_khr_fp64 : enable'] : []),
    `#if ${IS_CPU}`,
    ALLOW_WIDE_VECTORS,
    '// A loop over single cells would take longer to vectorise than it ever runs.',
    '#define AS_WRITTEN _Pragma("clang loop vectorize(disable) interleave(disable) unroll(disable)")',
    '#else',
    '#define AS_WRITTEN',
    '#endif',
    `typedef ${real} real;`,
    `typedef ${real}${width} reals;`,
    `typedef struct { int ${LEVEL_MEMBERS.join(', ')}; } Level;`,
    '#define ZEROS ((reals)(0))',
    '#define VECTOR(buffer, at) (*(global const reals *)((buffer) + (at)))',
    '#define STORED(buffer, at) (*(global reals *)((buffer) + (at)))',
    `#define LANES(x) (convert_${mask}${width}((int${width})(${range(width).join(', ')}) + (x)))`,
    '',
    PLACES,
    '',
  ];
}

/** The arguments `x, y, z` of a cell at an offset. */
export function printNeighbour(
  offset: Vector,
  level = 'level->',
  places: readonly string[] = AXIS_NAMES,
): string {
  const along = (axis: Axis): string => {
    const name = AXIS_NAMES[axis];
    if (offset[axis] === 0) return places[axis]!;
    return `turned(${places[axis]} + ${offset[axis]}, ${level}size_${name}, ${level}turn_${name})`;
  };
  return [along(0), along(1), along(2)].join(', ');
}

/** Names a matrix's planes: `inverse`, `sum`, `weight0` and so on. Each step is a pointer's, so none overflows. */
export function printPlanes(
  matrix: string,
  level: string,
  weights: number,
  prefix = '',
  qualifier = 'const ',
): string[] {
  const names = ['inverse', 'sum', ...range(weights).map((index) => `weight${index}`)].map(
    (name) => prefix + name,
  );
  return range(LEADING_PLANES + weights).map(
    (index) =>
      `global ${qualifier}real *${names[index]} = ${index === 0 ? matrix : `${names[index - 1]} + ${level}matrix_length`};`,
  );
}

export interface KernelText {
  readonly name: string;
  /** After the level that it is launched on, which is `here`. */
  readonly parameters: readonly string[];
  readonly unit: 'vectors' | 'cells';
  /** It is launched on the rows that a matrix stores, each of which stands for `copies`. */
  readonly isOnMatrix?: boolean;
  readonly before?: readonly string[];
  /** For the piece at `x`, `y` and `z`. */
  readonly each: readonly string[];
  readonly after?: readonly string[];
}

const FROM_STORED_ROW = [
  'const int copies = (y == here.margin_y ? here.skipped_y + 1 : 1) * (z == here.margin_z ? here.skipped_z + 1 : 1);',
  'if (y > here.margin_y) y += here.skipped_y;',
  'if (z > here.margin_z) z += here.skipped_z;',
];

export function printKernel(dialect: Dialect, text: KernelText): string[] {
  const { width, lanes, count } = walkOf(dialect, text.unit);
  const stride = lanes * width;
  const first = `(here.low_x & -${width}) + item / ${lanes} * ${stride * count} + item % ${lanes} * ${width}`;
  const body = [
    'const Level *level = &here;',
    'const int item = (int)get_global_id(0);',
    'int y = here.low_y + (int)get_global_id(1), z = here.low_z + (int)get_global_id(2);',
    ...(text.isOnMatrix ? FROM_STORED_ROW : []),
    'if (y >= here.high_y || z >= here.high_z) return;',
    `const int first = ${first};`,
    ...(text.before ?? []),
    count > 1
      ? `AS_WRITTEN for (int x = first; x < min(here.high_x, first + ${stride * count}); x += ${stride}) {`
      : 'if (first < here.high_x) {',
    ...indent([...(count > 1 ? [] : ['const int x = first;']), ...text.each]),
    '}',
    ...(text.after ?? []),
  ];
  return [
    `kernel void ${text.name}(${['Level here', ...text.parameters].join(', ')}) {`,
    ...indent(body),
    '}',
    '',
  ];
}

export interface SolverProgram {
  readonly name: string;
  readonly source: string;
  readonly kernels: ReadonlyMap<string, Pick<KernelText, 'unit' | 'isOnMatrix'>>;
}

/** @param functions Come before the kernels. */
export function programOf(
  dialect: Dialect,
  name: string,
  functions: readonly string[],
  kernels: readonly KernelText[],
): SolverProgram {
  const lines = [
    ...printPrelude(dialect),
    ...functions,
    ...kernels.flatMap((text) => printKernel(dialect, text)),
  ];
  return {
    name,
    source: lines.join('\n'),
    kernels: new Map(kernels.map((text) => [text.name, text])),
  };
}

/** A total of three words, low word first, which is the same in whatever order terms arrive. */
export const ADD_TO_TOTAL = `static inline uint add_word(global uint *word, uint digits, uint carry) {
  const uint addend = digits + carry;
  if (addend == 0u) return carry;
  return atomic_add(word, addend) + addend < addend ? 1u : 0u;
}

static inline void add_to_total(global uint *total, long term) {
  const uint carry = add_word(total + 1, (uint)(term >> 32), add_word(total, (uint)term, 0u));
  add_word(total + 2, term < 0 ? 0xffffffffu : 0u, carry);
}
`;

export const TOTAL_WORDS = 3;
