import type { MeasureOrder, Order, SweepOrder } from './orders.js';

/** How a device would do a sweep. */
export interface Launches {
  /** How many of the order's last rounds to do in a launch that takes the monitors, if one can. */
  roundsWhileMeasuring(order: SweepOrder, measure: MeasureOrder): number | undefined;
}

const stepAfter = ({ sweep, step }: SweepOrder, rounds: number): number =>
  sweep.countsSteps ? step + rounds : step;

/** The rounds that lead up to a measure as one order, and how many of the last orders they were. */
function leadingUpTo(
  orders: readonly Order[],
  { gauge }: MeasureOrder,
): { sweep: SweepOrder; count: number } | undefined {
  const [earlier, keep, last] = [orders.at(-3), orders.at(-2), orders.at(-1)];
  if (last?.kind !== 'sweep' || last.measures) return undefined;
  if (!gauge.keeps) return { sweep: last, count: 1 };
  if (keep?.kind !== 'keep' || keep.gauge !== gauge || last.rounds > 1) return undefined;
  const isContinued =
    earlier?.kind === 'sweep' &&
    earlier.sweep === last.sweep &&
    !earlier.measures &&
    earlier.scalars === last.scalars &&
    stepAfter(earlier, earlier.rounds) === last.step;
  if (!isContinued) return { sweep: last, count: 2 };
  return { sweep: { ...earlier, rounds: earlier.rounds + 1 }, count: 3 };
}

/** Sweeps that end by measuring, and how many of the last orders they replace. */
function fusionOf(
  orders: readonly Order[],
  measure: MeasureOrder,
  launches: Launches,
): { sweeps: SweepOrder[]; replaced: number } | undefined {
  const leading = measure.gauge.recurs && leadingUpTo(orders, measure);
  if (!leading) return undefined;
  const { sweep, count } = leading;
  const rounds = launches.roundsWhileMeasuring(sweep, measure);
  if (rounds === undefined) return undefined;
  const before = { ...sweep, rounds: sweep.rounds - rounds };
  const last = { ...sweep, rounds, step: stepAfter(sweep, before.rounds), measures: measure };
  return { sweeps: before.rounds > 0 ? [before, last] : [last], replaced: count };
}

/**
 * Hands each recurring measure to the launch before it. Only for a block that holds the whole grid,
 * where no launch works on a cell twice.
 */
export function withMeasuresFused(orders: readonly Order[], launches: Launches): Order[] {
  const fused: Order[] = [];
  for (const order of orders) {
    const fusion = order.kind === 'measure' ? fusionOf(fused, order, launches) : undefined;
    if (fusion) fused.splice(-fusion.replaced, fusion.replaced, ...fusion.sweeps);
    else fused.push(order);
  }
  return fused;
}
