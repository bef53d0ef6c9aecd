/** The algebra of regions. */
import {
  AXES,
  perAxis,
  sizeOf,
  withComponent,
  ZERO,
  type Axis,
  type Region,
  type Vector,
} from './space.js';

/** Kernels are fastest on regions whose edges are multiples of this: whole vectors, and sectors of memory. */
export const GRAIN: Vector = [8, 1, 1];

export function wholeRegion(shape: Vector): Region {
  return { low: ZERO, high: shape };
}

export function isEmpty({ low, high }: Region): boolean {
  return AXES.some((axis) => high[axis] <= low[axis]);
}

export function volumeOf([width, height, depth]: Vector): number {
  return width * height * depth;
}

/** A size of at most so many cells, as near to a cube as the given one allows. */
export function compactSize(size: Vector, cells: number): Vector {
  if (volumeOf(size) <= cells) return size;
  const longest = AXES.reduce((a, b) => (size[a] > size[b] ? a : b));
  return compactSize(withComponent(size, longest, Math.ceil(size[longest] / 2)), cells);
}

export function cellsOf(region: Region): number {
  return isEmpty(region) ? 0 : volumeOf(sizeOf(region));
}

/** The cells that both have, which may be none. */
export function intersect(a: Region, b: Region): Region {
  return {
    low: perAxis((axis) => Math.max(a.low[axis], b.low[axis])),
    high: perAxis((axis) => Math.min(a.high[axis], b.high[axis])),
  };
}

export function translate({ low, high }: Region, distance: Vector): Region {
  return {
    low: perAxis((axis) => low[axis] + distance[axis]),
    high: perAxis((axis) => high[axis] + distance[axis]),
  };
}

/** The part of a region from `low` up to `high` along one axis. */
export function slice(region: Region, axis: Axis, low: number, high: number): Region {
  return {
    low: withComponent(region.low, axis, Math.max(low, region.low[axis])),
    high: withComponent(region.high, axis, Math.min(high, region.high[axis])),
  };
}

/** Disjoint regions that make up `outer` without `inner`, which lies inside it. */
export function shell(outer: Region, inner: Region): Region[] {
  const sides: Region[] = [];
  let rest = outer;
  // Slowest axis first, so that the largest sides are contiguous in memory.
  for (const axis of AXES.toReversed()) {
    sides.push(slice(rest, axis, -Infinity, inner.low[axis]));
    sides.push(slice(rest, axis, inner.high[axis], Infinity));
    rest = slice(rest, axis, inner.low[axis], inner.high[axis]);
  }
  return sides.filter((side) => !isEmpty(side));
}

/** Every way to take one item for each axis, x fastest. */
export function* combinations<Item>(
  choices: readonly [readonly Item[], readonly Item[], readonly Item[]],
): Generator<readonly [Item, Item, Item]> {
  const [alongX, alongY, alongZ] = choices;
  for (const z of alongZ) for (const y of alongY) for (const x of alongX) yield [x, y, z];
}
