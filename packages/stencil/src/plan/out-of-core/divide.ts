/** Divides a list of operations between sweeps. */
import type { Domain } from '../halo.js';
import { AXES } from '../../ir/space.js';
import type { Effect } from '../effect.js';
import type { StreamPlan } from '../plan.js';
import { deepen, NO_DEPTH, type Depth } from './skew.js';

function fitsWindow(plan: StreamPlan, domain: Domain, { trail, halo }: Depth): boolean {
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

/** How many of the operations from `first` on go into one sweep. */
function countFor(
  plan: StreamPlan,
  domain: Domain,
  operations: readonly Effect[],
  first: number,
  fields: number,
): number {
  const kept = new Set<number>();
  let depth = NO_DEPTH;
  let clean = 0;
  for (let count = 0; first + count < operations.length; count++) {
    const operation = operations[first + count]!;
    if (kept.size === 0) clean = count;
    depth = deepen(depth, operation, plan.axis);
    // Fields that are kept for a monitor would have to travel too, so stop before them if possible.
    if (!fitsWindow(plan, domain, depth)) return clean || count;
    for (const { slot } of operation.moves) if (slot >= fields) kept.add(slot);
    for (const slot of operation.drops) kept.delete(slot);
  }
  return operations.length - first;
}

/** Each sweep takes as many as the window has room for. Slots from `fields` on are kept ones. */
export function* divide<Item extends Effect>(
  plan: StreamPlan,
  domain: Domain,
  operations: readonly Item[],
  fields: number,
): Generator<Item[]> {
  for (let first = 0; first < operations.length;) {
    const count = countFor(plan, domain, operations, first, fields);
    if (count === 0) throw new RangeError('An operation reaches further than was planned for.');
    yield operations.slice(first, first + count);
    first += count;
  }
}
