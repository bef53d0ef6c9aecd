/** The grids of multigrid, and how each lies in memory. */
import { volumeOf } from '../../ir/region.js';
import {
  AXES,
  perAxis,
  roundDown,
  roundUp,
  sizeOf,
  type PerAxis,
  type Region,
  type Vector,
} from '../../ir/space.js';
import { countsOf, cutByCount, partCount, thicknessesOf, type Cuts } from '../cuts.js';
import type { Layout } from '../layout.js';

export interface Level {
  readonly shape: Vector;
  readonly wraps: PerAxis<boolean>;
  /** How many cells of the level above make one of these, along each axis: 1 or 2. */
  readonly ratio: Vector;
  /** The width of the last cell along each axis, where the others' is 1. */
  readonly lastWidths: Vector;
  /** With one part, every device holds all of the level, and computes it for itself. */
  readonly cuts: Cuts;
  /** As `Operator.margins`. Rows that are alike are stored once. */
  readonly margins: Vector;
}

/** An axis is halved unless another couples its cells this much more strongly. */
const ANISOTROPY = 2.5;

/** Exchanging the halos of a smaller level would cost more than computing all of it. */
const MOST_REPLICATED_CELLS = 2 ** 14;

/** Levels of at most so many vectors take less time than a launch, so one work-group does them all. */
const MOST_BOTTOM_VECTORS = 1024;

export const halved = (cuts: Cuts, ratio: Vector): Cuts =>
  perAxis((axis) => cuts[axis].map((edge) => Math.ceil(edge / ratio[axis])));

export function isBottom({ shape: [width, height, depth], cuts }: Level): boolean {
  return partCount(cuts) === 1 && Math.ceil(width / 4) * height * depth <= MOST_BOTTOM_VECTORS;
}

function coarser(fine: Level, ratio: Vector): Level {
  const shape = perAxis((axis) => Math.ceil(fine.shape[axis] / ratio[axis]));
  const cuts = halved(fine.cuts, ratio);
  const isWhole =
    volumeOf(shape) <= MOST_REPLICATED_CELLS ||
    cuts.some((edges) => thicknessesOf(edges).includes(0));
  return {
    shape,
    wraps: fine.wraps,
    ratio,
    lastWidths: perAxis((axis) => {
      const joins = ratio[axis] === 2 && fine.shape[axis] % 2 === 0;
      return (fine.lastWidths[axis] + Number(joins)) / ratio[axis];
    }),
    cuts: isWhole ? cutByCount(shape, [1, 1, 1]) : cuts,
    // Parts make their own rows of the coarse matrix, so none is skipped along an axis that is cut.
    margins: perAxis((axis) =>
      cutAxesOf(fine)[axis] ? Infinity : Math.ceil(fine.margins[axis] / ratio[axis]) + ratio[axis],
    ),
  };
}

/**
 * The levels below the finest, down to one cell. A smoother leaves the error smooth only along the
 * axes of strong coupling, so only those are halved.
 */
export function coarseLevelsOf(finest: Level, strengths: Vector): Level[] {
  const levels: Level[] = [];
  let [level, left] = [finest, perAxis((axis) => Math.max(strengths[axis], 2 ** -20))];
  do {
    const open = AXES.filter((axis) => level.shape[axis] > 1);
    const strongest = Math.max(...open.map((axis) => left[axis]));
    const ratio = perAxis((axis) =>
      open.includes(axis) && ANISOTROPY * left[axis] >= strongest ? 2 : 1,
    );
    left = perAxis((axis) => left[axis] / ratio[axis] ** 2);
    levels.push((level = coarser(level, ratio)));
  } while (volumeOf(level.shape) > 1);
  return levels;
}

/** How many rows, or planes, a level's matrix leaves out because they are like the one before. */
export function skippedOf({ shape, cuts, margins }: Level): Vector {
  return perAxis((axis) =>
    axis === 0 || cuts[axis].length > 2 ? 0 : Math.max(0, shape[axis] - 2 * margins[axis] - 1),
  );
}

/** Forming a coarse row looks this far past a part's own cells. */
export const LEAST_HALO = 2;

/** Elements before a buffer's first row and after its last. Kernels may load them, and drop them. */
const slackOf = (halo: Vector): number => roundUp(halo[0] + 32, 32);

/** Rows or planes that lie a multiple of this apart compete for the same places in a cache. */
const CLASHING_CELLS = 512;

/** A part of a level, with a halo along the axes that are cut. Its rows start on whole vectors. */
export function paddedLayoutOf(own: Region, isCut: PerAxis<boolean>, halo: Vector): Layout {
  const grown = perAxis((axis) => (isCut[axis] ? Math.max(LEAST_HALO, halo[axis]) : 0));
  const held: Region = {
    low: perAxis((axis) => own.low[axis] - grown[axis]),
    high: perAxis((axis) => own.high[axis] + grown[axis]),
  };
  const [width, height, depth] = sizeOf(held);
  const alignment = width >= 128 ? 32 : 8;
  const first = roundDown(held.low[0], alignment);
  const row = roundUp(held.high[0] - first, alignment);
  const rowPitch = height > 1 && row % CLASHING_CELLS === 0 ? row + alignment : row;
  const hasSpareRow = depth > 1 && (rowPitch * height) % CLASHING_CELLS === 0;
  const planePitch = rowPitch * (hasSpareRow ? height + 1 : height);
  const slack = slackOf(halo);
  const origin: Vector = [first - slack, held.low[1], held.low[2]];
  return {
    origin,
    held,
    rowPitch,
    planePitch,
    length: roundUp(planePitch * depth, 32) + 2 * slack,
  };
}

export function cutAxesOf({ cuts }: Level): PerAxis<boolean> {
  const counts = countsOf(cuts);
  return perAxis((axis) => counts[axis] > 1);
}
