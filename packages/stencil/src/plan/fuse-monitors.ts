/** Monitors join the launch before them, which saves a pass over the grid. */
import type { MonitorGroup } from './fusion.js';
import {
  partOf,
  type MeasureOrder,
  type GridOrder,
  type PreviewOrder,
  type SweepOrder,
} from './orders.js';

type Orders = (GridOrder | PreviewOrder)[];

/** What a device's launches can do. */
export interface Measurer {
  /** How many of an order's last rounds it would do in a launch that takes monitors, if it can. */
  measuringRounds(order: SweepOrder, group: MonitorGroup): number | undefined;
}

/** The rounds that lead up to a measure as one order, and how many of the last orders they were. */
function leadingUpTo(
  orders: Readonly<Orders>,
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

/** A sweep whose last launch takes the monitors. */
function joined(sweep: SweepOrder, measures: MeasureOrder, measurer: Measurer): Orders | undefined {
  const rounds = measurer.measuringRounds(sweep, measures.group);
  if (!rounds) return undefined;
  const before = sweep.rounds - rounds;
  const last = { ...partOf(sweep, before, rounds), measures };
  return before > 0 ? [partOf(sweep, 0, before), last] : [last];
}

/**
 * @param hasHalos Such a launch must see each cell once, so it computes no halo for later ones, and
 * only the last order can join one.
 */
export function withMonitorsFused(
  orders: Readonly<Orders>,
  measurer: Measurer,
  hasHalos = false,
): Orders {
  const fused: Orders = [];
  for (const order of orders) {
    const mayJoin =
      order.kind === 'measure' && order.group.recurs && (!hasHalos || order === orders.at(-1));
    const leading = mayJoin && leadingUpTo(fused, order);
    const both = leading && joined(leading.sweep, order, measurer);
    if (both) fused.splice(-leading.count, leading.count, ...both);
    else fused.push(order);
  }
  return fused;
}
