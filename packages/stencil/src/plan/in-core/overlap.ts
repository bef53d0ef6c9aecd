/** Splits a group's work in two: what a part can do alone, and what must wait for its halo. */
import { withHalo, type Domain } from '../halo.js';
import { GRAIN, isEmpty, shell } from '../../ir/region.js';
import {
  chained,
  NO_REACH,
  perAxis,
  roundDown,
  roundUp,
  sizeOf,
  widest,
  type Axis,
  type Reach,
  type Region,
  type Vector,
} from '../../ir/space.js';

/** A thinner slab across x would fill a kernel's vectors and tiles badly. */
const SLAB_WIDTH = 64;

export interface Work {
  readonly reach: Reach;
  /** It makes values that later work may need in the halo. */
  readonly makes: boolean;
  /** It must see each cell of the grid once, so only the part's own. */
  readonly observes: boolean;
}

export interface Split {
  /** For each work, in order. All of these may be launched before any of the others. */
  readonly early: readonly (readonly Region[])[];
  readonly late: readonly (readonly Region[])[];
}

/** Each work covers as much of the halo as the later ones still need. */
function outerRegions(domain: Domain, own: Region, works: readonly Work[]): Region[] {
  let need = NO_REACH;
  return works
    .toReversed()
    .map(({ reach, makes, observes }) => {
      const region = observes ? own : withHalo(domain, own, need);
      need = makes ? chained(need, reach) : widest(need, reach);
      return region;
    })
    .reverse();
}

/**
 * The early regions are a pyramid that shrinks away from the halo. Buffers are reused, so each
 * level also stays clear of the cells that the late regions of the level before have yet to read.
 *
 * @param held The cells that the part holds, halo included.
 * @param levels How many of the works have an early region. Each costs further launches.
 */
export function split(
  domain: Domain,
  own: Region,
  held: Region,
  works: readonly Work[],
  levels: number,
): Split {
  const outer = outerRegions(domain, own, works);
  const hasHalo = (axis: Axis, side: keyof Region): boolean => held[side][axis] !== own[side][axis];
  const inset = ({ low, high }: Region, margin: Reach): Region => ({
    low: perAxis((axis) =>
      hasHalo(axis, 'low') ? roundUp(low[axis] + margin.low[axis], GRAIN[axis]) : low[axis],
    ),
    high: perAxis((axis) =>
      hasHalo(axis, 'high') ? roundDown(high[axis] - margin.high[axis], GRAIN[axis]) : high[axis],
    ),
  });
  const slab: Vector = [Math.min(SLAB_WIDTH, Math.floor(sizeOf(own)[0] / 4)), 0, 0];
  let level = inset(own, { low: slab, high: slab });
  let before = NO_REACH;
  const inner = works.slice(0, levels).map(({ reach }): Region => {
    level = inset(level, widest(reach, { low: before.high, high: before.low }));
    before = reach;
    return level;
  });
  const early = works.map((_, index) =>
    inner.slice(index, index + 1).filter((region) => !isEmpty(region)),
  );
  const late = outer.map((region, index) => {
    const [done] = early[index]!;
    return done ? shell(region, done) : [region];
  });
  return { early, late };
}
