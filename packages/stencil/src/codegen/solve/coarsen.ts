/** The kernels that look at a matrix, and that make a coarse level's from a fine one's. */
import { AXES, AXIS_NAMES, range, withComponent, ZERO, type Axis } from '../../ir/space.js';
import { oppositeOf } from '../../plan/solve/operator.js';
import { indent } from '../expression.js';
import {
  printNeighbour,
  printPlanes,
  TOTAL_WORDS,
  type Dialect,
  type KernelText,
} from './source.js';

/** What a survey may find in some cell, as bits. */
export const FOUND = {
  /** The cell keeps its value. */
  held: 1,
  /** Its row does not sum to 0, or it is coupled to a cell that is held. */
  anchored: 2,
  unanchored: 4,
  /** It has a neighbour along an axis to which it is not coupled. */
  gap: 8,
  asymmetry: 16,
  negativeWeight: 32,
  negativeSum: 64,
  notFinite: 128,
  /** Its weights cancel on a parabola, as those of a fourth derivative do. */
  cancellation: 256,
} as const;

/** A survey's work-items spread over this many records: the bits, then words for each axis. */
export const SURVEY_RECORDS = 64;

/** A total, then the exponents of its strongest link and of its weakest one's reciprocal, plus the bias. */
export const AXIS_WORDS = TOTAL_WORDS + 2;
export const EXPONENT_BIAS = 2048;
export const SURVEY_WORDS = 1 + 3 * AXIS_WORDS;

/** Weights that differ by no more than this are one number, worked out in two ways. */
const SAME_WEIGHT = { f32: '1e-5f', f64: '1e-12' };

/** Whether another cell lies at one of the star's offsets. */
function printHasNeighbour(index: number): string {
  const name = AXIS_NAMES[index >> 1];
  const isInside = index % 2 ? `${name} + 1 < here.size_${name}` : `${name} > 0`;
  return `here.wraps_${name} ? here.size_${name} > 1 : ${isInside}`;
}

/** Sums each axis's share of the cells' coupling, as whole numbers, so that order does not matter. */
export function surveyKernel({ offsets, rank, real }: Dialect): KernelText {
  const axes = AXES.slice(0, rank);
  const moment = (term: (weight: string) => string): string =>
    offsets
      .map(([i, j, k], index) => `${i * i + j * j + k * k} * ${term(`weight${index}[entry]`)}`)
      .join(' + ');
  const findCancellation = `if (256 * fabs(${moment(String)}) < ${moment((weight) => `fabs(${weight})`)}) found |= ${FOUND.cancellation}u;`;
  // A cell's own anchor makes up for a weak link.
  const measureLink = (axis: number): string[] => [
    'const real link = fmax(fabs(weight), fabs(back)), hold = fmax(link, fabs(sum[entry]));',
    `weakest${axis} = strongest${axis} > 0 ? fmin(weakest${axis}, hold) : hold;`,
    `strongest${axis} = fmax(strongest${axis}, link);`,
  ];
  const lookAt = (offset: (typeof offsets)[number], index: number): string[] => {
    const opposite = oppositeOf(offsets, offset);
    return [
      `weight = weight${index}[entry];`,
      'if (weight != 0) {',
      ...indent([
        `const int other = entry_at(level, ${printNeighbour(offset)});`,
        `const real back = ${opposite < 0 ? 0 : `weight${opposite}[other]`};`,
        'if (inverse[other] == 0) is_anchored = true;',
        `else if (fabs(weight - back) > ${SAME_WEIGHT[real]} * fabs(weight)) found |= ${FOUND.asymmetry}u;`,
        ...(index < 2 * rank ? measureLink(index >> 1) : []),
        `if (weight < 0) found |= ${FOUND.negativeWeight}u;`,
        ...axes.filter((each) => offset[each] !== 0).map((each) => `along${each} += fabs(weight);`),
      ]),
      index < 2 * rank ? `} else if (${printHasNeighbour(index)}) found |= ${FOUND.gap}u;` : '}',
    ];
  };
  return {
    name: 'survey',
    unit: 'cells',
    isOnMatrix: true,
    parameters: ['global const real *matrix, global uint *records, int first_word'],
    before: [
      ...printPlanes('matrix', 'here.', offsets.length),
      'uint found = 0u;',
      ...axes.map((axis) => `int share${axis} = 0;`),
      ...axes.map((axis) => `real strongest${axis} = 0, weakest${axis} = 0;`),
    ],
    each: [
      'const int entry = entry_at(level, x, y, z);',
      `real weight, ${axes.map((axis) => `along${axis} = 0`).join(', ')};`,
      'bool is_anchored = sum[entry] != 0;',
      'if (inverse[entry] != 0) {',
      ...indent([
        ...offsets.flatMap(lookAt),
        `found |= is_anchored ? ${FOUND.anchored}u : ${FOUND.unanchored}u;`,
        ...(offsets.length > 2 * rank ? [findCancellation] : []),
        `if (sum[entry] < 0) found |= ${FOUND.negativeSum}u;`,
      ]),
      `} else found |= ${FOUND.held}u;`,
      `const real total = ${axes.map((axis) => `along${axis}`).join(' + ')};`,
      `if (!isfinite(total + sum[entry]) || !isfinite(inverse[entry])) found |= ${FOUND.notFinite}u;`,
      'else if (total > 0) {',
      ...indent(axes.map((axis) => `share${axis} += (int)(along${axis} / total * 1048576);`)),
      '}',
    ],
    after: [
      `global uint *record = records + first_word + (y + z) % ${SURVEY_RECORDS} * ${SURVEY_WORDS};`,
      'if (found != 0u) atomic_or(record, found);',
      ...axes.flatMap((axis) => {
        const first = 1 + axis * AXIS_WORDS;
        return [
          `add_to_total(record + ${first}, (long)share${axis} * copies);`,
          `if (strongest${axis} > 0) {`,
          `  atomic_max(record + ${first + TOTAL_WORDS}, ${EXPONENT_BIAS}u + (uint)ilogb(strongest${axis}));`,
          `  atomic_max(record + ${first + TOTAL_WORDS + 1}, ${EXPONENT_BIAS}u - (uint)ilogb(weakest${axis}));`,
          '}',
        ];
      }),
    ],
  };
}

/** A fine cell's part in its coarse cell's two faces along an axis. */
function printFaces(axis: Axis): string[] {
  const [name, child] = [AXIS_NAMES[axis], 'ijk'[axis]];
  const face = (side: 0 | 1): string[] => {
    const neighbour = printNeighbour(withComponent(ZERO, axis, side ? 1 : -1), 'fine.', [
      'i',
      'j',
      'k',
    ]);
    const [own, back] = [2 * axis + side, 2 * axis + 1 - side];
    const place = `turned(${child} + ${side ? 1 : -1}, fine.size_${name}, fine.size_${name})`;
    return [
      `other = entry_at(&fine, ${neighbour});`,
      `near${side} = fine_weight${own}[from];`,
      'if (fine_inverse[other] == 0) {',
      `  anchor += near${side};`,
      `  near${side} = 0;`,
      `} else if (here.size_${name} > 1 && (!halves || is_alone || ${child} % 2 == ${side})) {`,
      `  const real factor = halves ? weakening(${child}, ${place}, fine.size_${name}, last_${name}) : 1;`,
      `  face${own} += across(near${side}, fine_weight${back}[other], factor, is_symmetric);`,
      '}',
    ];
  };
  return [
    '{',
    ...indent([
      `const bool halves = here.ratio_${name} == 2, is_alone = ${child} % 2 == 0 && ${child} == fine.size_${name} - 1;`,
      'real near0, near1;',
      'int other;',
      ...face(0),
      ...face(1),
      `const real inner = ${child} % 2 == 0 ? near1 : near0, outer = ${child} % 2 == 0 ? near0 : near1;`,
      'if (halves && !is_alone && outer == 0 && inner > 0) inward = inward > 0 ? fmin(inward, inner) : inner;',
    ]),
    '}',
  ];
}

export const ACROSS = `/* The distance between two fine cells, over that between their coarse ones. The last may be narrow. */
static inline real weakening(int cell, int other, int size, real last) {
  const int later = max(cell, other);
  if (later / 2 < (size - 1) / 2) return (real)1 / 2;
  return (later == size - 1 ? 1 + last : 2) / (size % 2 == 1 ? 2 + last : 3 + last);
}

/* Diffusion weakens with the distance between centres. Flow does not, and is taken upwind if need be. */
static inline real across(real weight, real back, real factor, int is_symmetric) {
  const real flow = is_symmetric ? 0 : (weight - back) / 2;
  return fmax((weight + back) / 2 * factor, fabs(flow)) + flow;
}
`;

/**
 * Galerkin's coarse matrix for constants on each coarse cell, with its diffusion put right: a face
 * conducts as the fine faces in it do together, over twice the distance. A wall moves half a fine
 * cell further from the centre. Sums that are negative count as positive, so the matrix is definite.
 */
export function coarsenKernel({ rank }: Dialect): KernelText {
  const faces = range(2 * rank);
  const loop = (child: string, name: string): string =>
    `AS_WRITTEN for (int ${child} = ${name} * here.ratio_${name}; ${child} < min((${name} + 1) * here.ratio_${name}, fine.size_${name}); ${child}++)`;
  return {
    name: 'coarsen',
    unit: 'cells',
    isOnMatrix: true,
    parameters: [
      'Level fine, global const real *fine_matrix, global real *matrix, int is_symmetric',
      'real last_x, real last_y, real last_z',
    ],
    before: [
      ...printPlanes('fine_matrix', 'fine.', faces.length, 'fine_'),
      ...printPlanes('matrix', 'here.', faces.length, '', ''),
    ],
    each: [
      `real anchors = 0, ${faces.map((face) => `face${face} = 0`).join(', ')};`,
      loop('k', 'z'),
      loop('j', 'y'),
      `${loop('i', 'x')} {`,
      ...indent([
        'const int from = entry_at(&fine, i, j, k);',
        'if (fine_inverse[from] == 0) continue;',
        'real anchor = fabs(fine_sum[from]), inward = 0;',
        ...AXES.slice(0, rank).flatMap(printFaces),
        'anchors += inward > 0 ? anchor * fmax((real)1 / 2, inward / (inward + anchor / 2)) : anchor;',
      ]),
      '}',
      'const int entry = entry_at(level, x, y, z);',
      `const real diagonal = anchors + ${faces.map((face) => `face${face}`).join(' + ')};`,
      'inverse[entry] = diagonal > 0 && isfinite(1 / diagonal) ? 1 / diagonal : 0;',
      'sum[entry] = anchors;',
      ...faces.map((face) => `weight${face}[entry] = face${face};`),
    ],
  };
}

/**
 * A star with no negative weight, which acts like a wider matrix: along each axis it has the same flow,
 * and diffuses as much as the wider one does its smoothest or its roughest waves, whichever is more.
 */
export function compactKernel({ offsets, rank }: Dialect): KernelText {
  const axes = AXES.slice(0, rank);
  const moment = (axis: Axis, factorOf: (cells: number) => number): string =>
    offsets
      .map((offset, index) => [factorOf(offset[axis]), index] as const)
      .filter(([factor]) => factor !== 0)
      .map(([factor, index]) => `${factor} * weight${index}[entry]`)
      .join(' + ');
  const along = (axis: Axis): string[] => {
    return [
      `flow = (${moment(axis, (cells) => cells)}) / 2;`,
      `spread = fmax(${moment(axis, (cells) => cells * cells)}, ${moment(axis, (cells) => Math.abs(cells) % 2)}) / 2;`,
      'spread = fmax(spread, fabs(flow));',
      `total += star_weight${2 * axis}[entry] = (${printHasNeighbour(2 * axis)}) ? spread - flow : 0;`,
      `total += star_weight${2 * axis + 1}[entry] = (${printHasNeighbour(2 * axis + 1)}) ? spread + flow : 0;`,
    ];
  };
  return {
    name: 'compact',
    unit: 'cells',
    isOnMatrix: true,
    parameters: ['global const real *matrix, global real *star'],
    before: [
      ...printPlanes('matrix', 'here.', offsets.length),
      ...printPlanes('star', 'here.', 2 * rank, 'star_', ''),
    ],
    each: [
      'const int entry = entry_at(level, x, y, z);',
      'real flow, spread, total = 0;',
      ...axes.flatMap(along),
      'star_inverse[entry] = inverse[entry];',
      '// A row that these moments miss must not be left empty.',
      'star_sum[entry] = inverse[entry] == 0 ? 0 : fmax(fabs(sum[entry]), 1 / (8 * inverse[entry]) - total);',
    ],
  };
}
