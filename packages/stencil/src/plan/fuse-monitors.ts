/** Monitors join the launch before them, which saves a pass over the grid. */
import {
  partOf,
  type MeasureOrder,
  type GridOrder,
  type PreviewOrder,
  type SweepOrder,
} from './orders.js';

/** How many of an order's last rounds a device would do in a launch that takes monitors, if it can. */
export type MeasuringRounds = (order: SweepOrder, measure: MeasureOrder) => number | undefined;

/** The rounds that lead up to a measure as one order, and how many of the last orders they were. */
function leadingUpTo(
  orders: readonly (GridOrder | PreviewOrder)[],
  { group }: MeasureOrder,
): { sweep: SweepOrder; count: number } | undefined {
  const [earlier, keep, last] = [orders.at(-3), orders.at(-2), orders.at(-1)];
  if (last?.kind !== 'sweep' || last.measures) return undefined;
  if (group.kept.length === 0) return { sweep: last, count: 1 };
  if (keep?.kind !== 'keep' || keep.group !== group || last.rounds > 1) return undefined;
  const isContinued =
    earlier?.kind === 'sweep' &&
    earlier.sweep === last.sweep &&
    !earlier.measures &&
    earlier.uniforms === last.uniforms &&
    partOf(earlier, earlier.rounds, 1).step === last.step;
  if (!isContinued) return { sweep: last, count: 2 };
  return { sweep: { ...earlier, rounds: earlier.rounds + 1 }, count: 3 };
}

/**
 * @param hasHalos Such a launch must see each cell once, so it computes no halo for later ones, and
 * only the last order can join one.
 */
export function withMonitorsFused(
  orders: readonly (GridOrder | PreviewOrder)[],
  measuringRounds: MeasuringRounds,
  hasHalos = false,
): (GridOrder | PreviewOrder)[] {
  const fused: (GridOrder | PreviewOrder)[] = [];
  for (const order of orders) {
    const mayJoin =
      order.kind === 'measure' && order.group.recurs && (!hasHalos || order === orders.at(-1));
    const leading = mayJoin && leadingUpTo(fused, order);
    const rounds = leading && measuringRounds(leading.sweep, order);
    if (!leading || !rounds) {
      fused.push(order);
      continue;
    }
    const before = leading.sweep.rounds - rounds;
    fused.length -= leading.count;
    if (before > 0) fused.push(partOf(leading.sweep, 0, before));
    fused.push({ ...partOf(leading.sweep, before, rounds), measures: order });
  }
  return fused;
}
