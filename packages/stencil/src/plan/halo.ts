/** Halos: the cells around a part that it needs, and where they come from. */
import type { Model } from '../ir/model.js';
import { wraps } from '../ir/reach.js';
import {
  chained,
  NO_REACH,
  perAxis,
  range,
  type PerAxis,
  type Reach,
  type Region,
  type Vector,
} from '../ir/space.js';
import { partsIn, type Cuts, type Part } from './cuts.js';
import { combinations, intersect, isEmpty, translate } from '../ir/region.js';

export interface Domain {
  readonly shape: Vector;
  /** The axes where a halo runs past the grid's end, and holds copies from the other end. */
  readonly overhangs: PerAxis<boolean>;
}

/** A wrapped axis overhangs where it is cut. Where it is whole, kernels wrap their own reads. */
export function domainOf(model: Model, counts: Vector): Domain {
  return {
    shape: model.shape,
    overhangs: perAxis((axis) => counts[axis] > 1 && wraps(model, axis)),
  };
}

/** A region with the cells within reach of it, as far as the domain has any. */
export function withHalo({ shape, overhangs }: Domain, region: Region, reach: Reach): Region {
  const low = perAxis((axis) => region.low[axis] - reach.low[axis]);
  const high = perAxis((axis) => region.high[axis] + reach.high[axis]);
  return {
    low: perAxis((axis) => (overhangs[axis] ? low[axis] : Math.max(0, low[axis]))),
    high: perAxis((axis) => (overhangs[axis] ? high[axis] : Math.min(shape[axis], high[axis]))),
  };
}

/**
 * For work in a row with no exchange in between, how far around a part the cells must be good:
 * before the first item, and then after each.
 */
export function shrinkingHalos(reaches: readonly Reach[]): Reach[] {
  const halos = [NO_REACH];
  for (const reach of reaches.toReversed()) halos.push(chained(halos.at(-1)!, reach));
  return halos.reverse();
}

/** Cells of the grid, and where a region that may overhang it has them. */
export interface Image {
  readonly inGrid: Region;
  readonly inRegion: Region;
}

/** A region split at the grid's ends, with each piece wrapped into the grid. */
export function* unwrap(shape: Vector, region: Region): Generator<Image> {
  if (isEmpty(region)) return;
  const starts = perAxis((axis) => {
    const first = Math.floor(region.low[axis] / shape[axis]);
    const last = Math.floor((region.high[axis] - 1) / shape[axis]);
    return range(last - first + 1).map((period) => (first + period) * shape[axis]);
  });
  for (const low of combinations(starts)) {
    const inRegion = intersect(region, { low, high: perAxis((axis) => low[axis] + shape[axis]) });
    const back = perAxis((axis) => -low[axis]);
    yield { inGrid: translate(inRegion, back), inRegion };
  }
}

export interface Source extends Image {
  readonly owner: Part;
}

/** Who owns each cell of a region that may overhang the grid. */
export function* sourcesOf(cuts: Cuts, region: Region): Generator<Source> {
  const shape = perAxis((axis) => cuts[axis].at(-1)!);
  for (const image of unwrap(shape, region)) {
    const shift = perAxis((axis) => image.inRegion.low[axis] - image.inGrid.low[axis]);
    for (const owner of partsIn(cuts, image.inGrid)) {
      const inGrid = intersect(owner.region, image.inGrid);
      yield { owner, inGrid, inRegion: translate(inGrid, shift) };
    }
  }
}
