/** The part of a streaming kernel that copies one plane to a ring. */
import { fieldAt, wraps } from '../../ir/reach.js';
import { AXIS_NAMES, range, roundUp } from '../../ir/space.js';
import { fillersOf } from '../../plan/tiling.js';
import { indent, sizeName } from '../expression.js';
import { plus, printHeld, printHeldOf } from '../places.js';
import { HELD_LOW, inputName, isStoredTerm, layoutName } from '../signature.js';
import { elementOf } from '../storage.js';
import { printImage } from './fills.js';
import type { Pipeline } from './pipeline.js';
import type { Frame, Ring } from './rings.js';

// In place of a source. They keep an address aligned.
const ZEROS = -4;
const NO_COPY = -8;

export interface Copied extends Ring, Frame {
  /** The start of the names of its indices, which like rings share. */
  readonly sources: string;
  /** Source text for its `skew`. */
  readonly skewed: string;
}

/** Columns at a face along x that are copied cell by cell, in place of the granules that `replaces` tells. */
interface Fold {
  readonly name: string;
  readonly first: string;
  readonly count: number;
  readonly replaces: (place: string) => string;
}

function foldsOf({ model }: Pipeline, { fills, need, granule, sources }: Copied): Fold[] {
  if (!fills[0]) return [];
  const [[low, high], rest] = [fills[0], model.shape[0] % granule];
  const lastGranule = `(${sizeName(0)} & -${granule})`;
  const folds: Fold[] = [
    {
      name: `${sources}_low`,
      first: `${-need.low[0]}`,
      count: low === 'zero' ? 0 : need.low[0],
      replaces: (place) => `${place} < 0`,
    },
    {
      name: `${sources}_high`,
      first: lastGranule,
      // The last granule of a row would bring its padding along.
      count: high === 'zero' ? roundUp(rest, granule) : rest + need.high[0],
      replaces: (place) => `${place} ${high === 'zero' ? '==' : '>='} ${lastGranule}`,
    },
  ];
  return folds.filter(({ count }) => count > 0);
}

const roundsFor = ({ tiling }: Pipeline, copies: number): number[] =>
  range(Math.ceil(copies / fillersOf(tiling)));

const firstColumn = ({ corner, granule }: Copied): string =>
  `((${plus('tile_x', corner[0])}) & -${granule})`;

function printRowStart({ model, tiling }: Pipeline, { field, fills }: Copied, y: string): string {
  if (!tiling.y) return '';
  const row = printHeldOf(model, field, 1, printImage(fills, 1, y).image);
  return ` + ${row} * ${layoutName(model, field, 'row_pitch')}`;
}

/** Where in a plane a work-item finds one of its granules. Those that no result needs get zeros. */
function printGranuleSource(pipeline: Pipeline, ring: Copied, round: number): string[] {
  const { model, tiling } = pipeline;
  const { field, granule, need, corner, width, height, fills } = ring;
  const name = `${ring.sources}_${round}`;
  const number = `(${plus('filler', round * fillersOf(tiling))} - ${ring.skewed})`;
  const places = [
    `${firstColumn(ring)} + (int)(${number} % ${width}u) * ${granule}`,
    `${plus('tile_y', corner[1])} + (int)(${number} / ${width}u)`,
  ];
  const axes = tiling.y ? ([0, 1] as const) : ([0] as const);
  const tests = axes.flatMap((axis) => {
    const [along, place] = [AXIS_NAMES[axis], `${name}_${AXIS_NAMES[axis]}`];
    const last = plus(place, axis === 0 ? granule - 1 : 0);
    const held = [`${last} >= ${HELD_LOW[axis]}`, `${place} < held_high_${along}`];
    const hasFaces = !wraps(model, axis) && !isStoredTerm(model, field);
    return [
      `${last} >= ${plus(`own_low_${along}`, -need.low[axis])}`,
      `${place} < ${plus(`own_high_${along}`, need.high[axis])}`,
      ...held.filter((_, side) => hasFaces && (fills[axis]?.[side] ?? 'zero') === 'zero'),
    ];
  });
  const isWanted = [`${number} < ${width * height}u`, ...tests].join(' && ');
  const column = `(${printHeldOf(model, field, 0, `${name}_x`, `held_low_x & -${granule}`)} & -${granule})`;
  const cell = `(${column}${printRowStart(pipeline, ring, `${name}_y`)})`;
  const folded = foldsOf(pipeline, ring).map(
    ({ replaces }) => `${replaces(`${name}_x`)} ? ${NO_COPY} : `,
  );
  return [
    ...axes.map((axis) => `const int ${name}_${AXIS_NAMES[axis]} = ${places[axis]};`),
    `const int ${name} = ${folded.join('')}${isWanted} ? ${cell} >> ${Math.log2(tiling.width)} : ${ZEROS};`,
  ];
}

/** Likewise for one cell of a fold, and its place in the ring's plane. */
function printCellSource(pipeline: Pipeline, ring: Copied, fold: Fold, round: number): string[] {
  const { model, tiling } = pipeline;
  const { granule, corner, width, height, fills } = ring;
  const name = `${fold.name}${round}`;
  const number = `(int)(${plus('filler', round * fillersOf(tiling))})`;
  const [x, y, row] = [`${name}_x`, `${name}_y`, `${number} / ${fold.count}`];
  const { image, zeros } = printImage(fills, 0, x);
  const isZero = [...zeros, ...(tiling.y ? printImage(fills, 1, y).zeros : [])].join(' || ');
  const column = `${x} - ${firstColumn(ring)}`;
  const isInFrame = `${row} < ${height} && (uint)(${column}) < ${width * granule}u`;
  const cell = `${printHeld(model, 0, image)}${printRowStart(pipeline, ring, y)}`;
  return [
    `const int ${x} = ${fold.first} + ${number} % ${fold.count};`,
    ...(tiling.y ? [`const int ${y} = ${plus('tile_y', corner[1])} + ${row};`] : []),
    `const int ${name}_to = (${ring.skewed} + ${row} * ${width}) * ${granule} + ${column};`,
    `const int ${name} = !(${isInFrame}) ? ${NO_COPY} : ${isZero ? `${isZero} ? ${ZEROS} : ${cell}` : cell};`,
  ];
}

/** Declares the indices that a work-item's copies to a ring take. */
export function printSources(pipeline: Pipeline, ring: Copied): string[] {
  return [
    ...roundsFor(pipeline, ring.granules).flatMap((round) =>
      printGranuleSource(pipeline, ring, round),
    ),
    ...foldsOf(pipeline, ring).flatMap((fold) =>
      roundsFor(pipeline, fold.count * ring.height).flatMap((round) =>
        printCellSource(pipeline, ring, fold, round),
      ),
    ),
  ];
}

export interface Plane {
  /** The index at which it starts. */
  readonly start: string;
  /** Tests of which any says that it is all zeros. */
  readonly zeros: readonly string[];
}

/** @param target Gives a pointer into the ring's plane, from an index that varies and one that does not. */
export function printCopies(
  pipeline: Pipeline,
  ring: Copied,
  { start, zeros }: Plane,
  target: (index: string, more: number) => string,
): string[] {
  const { model, tiling } = pipeline;
  const [input, element] = [inputName(model, ring.field), elementOf(fieldAt(model, ring.field))];
  const [count, fillers] = [ring.granule / tiling.width, fillersOf(tiling)];
  const folds = foldsOf(pipeline, ring);
  const copy = (
    to: string,
    from: string,
    many: number,
    source: string,
    tests: string[],
  ): string => {
    const call = `async_item_copy(${to}, ${from}, ${many}, ${[`${source} < 0`, ...zeros].join(' || ')});`;
    const all = folds.length > 0 ? [...tests, `${source} != ${NO_COPY}`] : tests;
    return all.length > 0 ? `if (${all.join(' && ')}) { ${call} }` : call;
  };
  const granules = roundsFor(pipeline, ring.granules).map((round) => {
    const [source, left] = [`${ring.sources}_${round}`, ring.granules - round * fillers];
    const to = target(`filler * ${count}`, round * fillers * count);
    return copy(
      to,
      `${input} + (${start} + ${source})`,
      count,
      source,
      left < fillers ? [`filler < ${left}u`] : [],
    );
  });
  const cells = folds.flatMap((fold) => {
    const copies = roundsFor(pipeline, fold.count * ring.height).map((round) => {
      const source = `${fold.name}${round}`;
      const to = `(local ${element} *)(${target('0', 0)}) + ${source}_to`;
      return copy(
        to,
        `(global const ${element} *)(${input} + ${start}) + ${source}`,
        1,
        source,
        [],
      );
    });
    const end = `${firstColumn(ring)} + ${ring.width * ring.granule}`;
    const isInFrame = `${fold.first} < ${end} && ${firstColumn(ring)} < ${plus(fold.first, fold.count)}`;
    return [`if (${isInFrame}) {`, ...indent(copies), '}'];
  });
  return [...granules, ...cells];
}
