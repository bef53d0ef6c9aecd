/** Monitors join the launch before them, which saves a pass over the grid. */
import type { PointSet } from '../ir/points.js';
import type { MonitorGroup } from './fusion.js';
import type { SplitMonitors } from './near-sources.js';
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
  splitNear(sources: readonly PointSet[], group: MonitorGroup): SplitMonitors | undefined;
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

/** The last few orders and a measure, rewritten. They keep what `old` needs, for the cells near the sources. */
function joinedAcross(tail: Orders, whole: MeasureOrder, measurer: Measurer): Orders | undefined {
  const sources = tail.at(-1) as SweepOrder;
  const leading = leadingUpTo(tail.slice(0, -1), whole);
  if (!leading || leading.count > 2) return undefined;
  const split = measurer.splitNear(sources.sweep.stages[0]!.points!, whole.group);
  const far = split && joined(leading.sweep, { ...whole, group: split.far, whole }, measurer);
  return far && [...tail.slice(0, -2), ...far, sources, { ...whole, group: split.near, whole }];
}

function joinedTo(tail: Orders, measure: MeasureOrder, measurer: Measurer): Orders | undefined {
  const leading = leadingUpTo(tail, measure);
  const orders = leading && joined(leading.sweep, measure, measurer);
  return orders && [...tail.slice(0, -leading.count), ...orders];
}

/** As far back as joining may look. */
const TAIL = 4;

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
    if (order.kind !== 'measure' || !order.group.recurs || (hasHalos && order !== orders.at(-1))) {
      fused.push(order);
      continue;
    }
    const tail = fused.splice(-TAIL);
    const last = tail.at(-1);
    const followsSources = last?.kind === 'sweep' && last.sweep.stages[0]?.points;
    const rewritten = followsSources
      ? !hasHalos && joinedAcross(tail, order, measurer)
      : joinedTo(tail, order, measurer);
    fused.push(...(rewritten || [...tail, order]));
  }
  return fused;
}
