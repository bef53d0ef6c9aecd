/** Divides a list of launches between sweeps. */
import type { Domain } from '../halo.js';
import { AXES } from '../../ir/space.js';
import type { Effect } from '../effect.js';
import type { OutOfCore } from '../plan.js';
import { deepen, NO_DEPTH, type Depth } from './skew.js';

function fitsWindow(plan: OutOfCore, domain: Domain, { trail, halo }: Depth): boolean {
  const recomputed = AXES.filter((axis) =>
    axis === plan.axis ? domain.overhangs[axis] : plan.counts[axis] > 1,
  );
  return (
    trail <= plan.trail &&
    recomputed.every(
      (axis) => halo.low[axis] <= plan.halo.low[axis] && halo.high[axis] <= plan.halo.high[axis],
    )
  );
}

/** How many of the launches from `first` on go into one sweep. */
function countFor(
  plan: OutOfCore,
  domain: Domain,
  launches: readonly Effect[],
  first: number,
  fields: number,
): number {
  const kept = new Set<number>();
  let depth = NO_DEPTH;
  let clean = 0;
  for (let count = 0; first + count < launches.length; count++) {
    const launch = launches[first + count]!;
    if (kept.size === 0) clean = count;
    depth = deepen(depth, launch, plan.axis);
    // Fields that are kept for a monitor would have to travel too, so stop before them if possible.
    if (!fitsWindow(plan, domain, depth)) return clean || count;
    for (const { slot } of launch.moves) if (slot >= fields) kept.add(slot);
    for (const slot of launch.drops) kept.delete(slot);
  }
  return launches.length - first;
}

/** Each sweep takes as many as the window has room for. Slots from `fields` on are kept ones. */
export function* divide<Item extends Effect>(
  plan: OutOfCore,
  domain: Domain,
  launches: readonly Item[],
  fields: number,
): Generator<Item[]> {
  for (let first = 0; first < launches.length;) {
    const count = countFor(plan, domain, launches, first, fields);
    if (count === 0) throw new RangeError('A launch reaches further than was planned for.');
    yield launches.slice(first, first + count);
    first += count;
  }
}
