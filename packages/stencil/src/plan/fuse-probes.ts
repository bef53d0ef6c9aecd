/**
 * Lets steps fuse although a probe wants each of them. The steps within a launch are previewed first,
 * on only the cells that the probe's points depend on. Every schedule gives those the same bits.
 */
import type { Model } from '../ir/model.js';
import { boundsOf, type PointSet } from '../ir/points.js';
import { reachOfProbe, wraps } from '../ir/reach.js';
import {
  chained,
  groupBy,
  perAxis,
  range,
  times,
  widest,
  type Reach,
  type Region,
} from '../ir/space.js';
import type { PlannedSweep } from './fusion.js';
import {
  partOf,
  type GridOrder,
  type PreviewOrder,
  type SampleOrder,
  type SweepOrder,
} from './orders.js';

const cones = new WeakMap<
  PointSet,
  { bounds: ReturnType<typeof boundsOf>; regions: Map<string, Region> }
>();

/** The cells within reach of some points. It is the same object each time, since launches are cached by it. */
export function coneOf(model: Model, points: PointSet, reach: Reach): Region {
  if (!cones.has(points)) cones.set(points, { bounds: boundsOf(points), regions: new Map() });
  const { bounds, regions } = cones.get(points)!;
  const key = `${reach.low} ${reach.high}`;
  if (regions.has(key)) return regions.get(key)!;
  const spans = perAxis((axis) => {
    const [low, high] = [
      bounds.first[axis] - reach.low[axis],
      bounds.last[axis] + 1 + reach.high[axis],
    ];
    const size = model.shape[axis];
    return wraps(model, axis) && (low < 0 || high > size)
      ? [0, size]
      : [Math.max(0, low), Math.min(high, size)];
  });
  regions.set(key, {
    low: perAxis((axis) => spans[axis][0]!),
    high: perAxis((axis) => spans[axis][1]!),
  });
  return regions.get(key)!;
}

interface Launch {
  sweep: SweepOrder;
  /** Each after so many of its rounds. */
  readonly samples: { readonly order: SampleOrder; readonly after: number }[];
}

function previewsOf(model: Model, { sweep, samples }: Launch): PreviewOrder[] {
  const inner = samples.filter(({ after }) => after < sweep.rounds);
  return [...groupBy(inner, ({ order }) => order.probe.points)].flatMap(([points, own]) => {
    const reach = own.map(({ order }) => reachOfProbe(model, order.probe)).reduce(widest);
    const [rounds, branch] = [own.at(-1)!.after, {}];
    return range(rounds).flatMap((done): PreviewOrder[] => {
      // All stages of a round take one region, of which each spoils a rim.
      const spoiled = rounds - done - Number(sweep.sweep.stages.length === 1);
      const region = coneOf(
        model,
        points,
        chained(reach, times(sweep.sweep.access.reach, spoiled)),
      );
      const looks = own.filter(({ after }) => after === done + 1);
      return [
        { kind: 'preview', order: partOf(sweep, done, 1), region, branch },
        ...looks.map(({ order }) => ({ kind: 'preview', order, region, branch }) as const),
      ];
    });
  });
}

/** @param mostRounds In one launch of a sweep. */
export function withProbesFused(
  model: Model,
  orders: readonly GridOrder[],
  mostRounds: (sweep: PlannedSweep) => number,
): (GridOrder | PreviewOrder)[] {
  const fused: (GridOrder | PreviewOrder)[] = [];
  let open: Launch | undefined;
  const close = (): void => {
    if (!open) return;
    const { sweep, samples } = open;
    const last = samples.filter(({ after }) => after === sweep.rounds).map(({ order }) => order);
    fused.push(...previewsOf(model, open), sweep, ...last);
    open = undefined;
  };
  for (const order of orders) {
    if (order.kind === 'sample' && open) {
      open.samples.push({ order, after: open.sweep.rounds });
    } else if (
      order.kind === 'sweep' &&
      open &&
      continues(open.sweep, order, mostRounds(order.sweep))
    ) {
      open.sweep = { ...open.sweep, rounds: open.sweep.rounds + order.rounds };
    } else {
      close();
      if (order.kind === 'sweep') open = { sweep: order, samples: [] };
      else fused.push(order);
    }
  }
  close();
  return fused;
}

function continues(first: SweepOrder, next: SweepOrder, mostRounds: number): boolean {
  return (
    next.sweep === first.sweep &&
    next.uniforms === first.uniforms &&
    next.step === partOf(first, first.rounds, 1).step &&
    first.rounds + next.rounds <= mostRounds
  );
}
