/** A grid cut into parts by planes across its axes: chunks, blocks, or the shares of ranks. */
import {
  AXES,
  perAxis,
  range,
  withComponent,
  type PerAxis,
  type Region,
  type Vector,
} from '../ir/space.js';
import { combinations, intersect, isEmpty, volumeOf } from '../ir/region.js';

/** For each axis, the rising edges of the parts: from 0 to the grid's size. */
export type Cuts = PerAxis<readonly number[]>;

export interface Part {
  /** The part's number, counted with x fastest. */
  readonly index: number;
  readonly region: Region;
}

/** Parts of one size. The last one takes what is left. */
function edgesBySize(length: number, size: number): number[] {
  return [...range(Math.ceil(length / size)).map((index) => index * size), length];
}

/** Parts whose sizes differ by at most a cell. There are never more parts than cells. */
function edgesByCount(length: number, count: number): number[] {
  const parts = Math.min(count, length);
  const size = Math.floor(length / parts);
  return range(parts + 1).map((index) => index * size + Math.min(index, length % parts));
}

export function cutBySize(shape: Vector, size: Vector): Cuts {
  return perAxis((axis) => edgesBySize(shape[axis], size[axis]));
}

export function cutByCount(shape: Vector, counts: Vector): Cuts {
  return perAxis((axis) => edgesByCount(shape[axis], counts[axis]));
}

export function countsOf(cuts: Cuts): Vector {
  return perAxis((axis) => cuts[axis].length - 1);
}

export function partCount(cuts: Cuts): number {
  return volumeOf(countsOf(cuts));
}

/** The sizes of the parts along one axis. */
export function thicknessesOf(edges: readonly number[]): number[] {
  return edges.slice(1).map((edge, index) => edge - edges[index]!);
}

/** The size of a box that any part fits in. */
export function largestPart(cuts: Cuts): Vector {
  return perAxis((axis) => thicknessesOf(cuts[axis]).reduce((a, b) => Math.max(a, b)));
}

/** How many parts of a size cover a shape, or how large they are when there are so many. */
export function quotientOf(shape: Vector, divisor: Vector): Vector {
  return perAxis((axis) => Math.ceil(shape[axis] / divisor[axis]));
}

/** A cut across a slow axis leaves its halo in one piece of memory, so those axes are cut first. */
const PREFERENCE: Vector = [1, 8, 128];

/** More parts along the axis that best bears it, unless parts of `size` are down to a cell. */
export function finer(counts: Vector, size: Vector, ratio: number): Vector | undefined {
  const [axis] = AXES.filter((each) => size[each] > 1).sort(
    (a, b) => size[b] * PREFERENCE[b] - size[a] * PREFERENCE[a],
  );
  if (axis === undefined) return undefined;
  return withComponent(counts, axis, Math.ceil(counts[axis] * ratio));
}

/** The number of the interval that holds a place, or of the nearest one. */
export function intervalAt(edges: readonly number[], place: number): number {
  let [first, last] = [0, edges.length - 2];
  while (first < last) {
    const middle = Math.ceil((first + last) / 2);
    if (edges[middle]! <= place) first = middle;
    else last = middle - 1;
  }
  return first;
}

/** The parts that share cells with a region, in order. */
export function* partsIn(cuts: Cuts, region: Region): Generator<Part> {
  const [width, height] = countsOf(cuts);
  const intervals = perAxis((axis) => {
    const first = intervalAt(cuts[axis], region.low[axis]);
    const last = intervalAt(cuts[axis], region.high[axis] - 1);
    return range(last - first + 1).map((step) => first + step);
  });
  for (const position of combinations(intervals)) {
    const bounds = {
      low: perAxis((axis) => cuts[axis][position[axis]]!),
      high: perAxis((axis) => cuts[axis][position[axis] + 1]!),
    };
    if (isEmpty(intersect(bounds, region))) continue;
    yield { index: position[0] + width * (position[1] + height * position[2]), region: bounds };
  }
}

export function partsOf(cuts: Cuts): Part[] {
  return [...partsIn(cuts, { low: [0, 0, 0], high: perAxis((axis) => cuts[axis].at(-1)!) })];
}
