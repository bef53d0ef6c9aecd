/**
 * Cuts orders into groups that need one exchange of halos each. Ranks may have different schedules,
 * so nothing here depends on one but through numbers that all ranks have agreed on.
 */
import { handWrittenPhase, reachOfHalo } from '../chunks/hand-written/phase.js';
import type { Node } from '../graph/node.js';
import { nodesOf } from '../graph/walk.js';
import type { Sweep } from '../kernel/pass.js';
import type { Model } from '../model/model.js';
import { reachOf } from '../model/reach.js';
import {
  AXES,
  chained,
  NO_REACH,
  perAxis,
  roundDown,
  widest,
  type Reach,
  type Vector,
} from '../model/space.js';
import type { Order } from '../run/orders.js';
import { loopsIn, sweepsOf } from '../run/sweeps.js';

/** What one round of an order does to the fields. */
interface Access {
  readonly reach: Reach;
  readonly reads: readonly number[];
  readonly writes: readonly number[];
}

export interface Group {
  readonly orders: Order[];
  /** How far around a rank's cells the fields must be good when the group starts. */
  need: Reach;
  readonly reads: Set<number>;
  readonly writes: Set<number>;
}

/** Beyond this many rounds, the exchanges that are saved no longer count. */
const MOST_ROUNDS = 16;

/** Halos are computed twice, so they stay within this share of a part's thickness, or a few cells. */
const HALO_SHARE = 1 / 8;
const SMALL_HALO = 4;

const SIDES = ['low', 'high'] as const;

export function covers(outer: Reach, inner: Reach): boolean {
  return SIDES.every((side) => AXES.every((axis) => outer[side][axis] >= inner[side][axis]));
}

function times({ low, high }: Reach, count: number): Reach {
  return { low: perAxis((axis) => count * low[axis]), high: perAxis((axis) => count * high[axis]) };
}

/** How many times a reach fits in some room. */
function timesWithin(reach: Reach, room: (side: keyof Reach, axis: 0 | 1 | 2) => number): number {
  const fits = SIDES.flatMap((side) =>
    AXES.filter((axis) => reach[side][axis] > 0).map(
      (axis) => room(side, axis) / reach[side][axis],
    ),
  );
  return Math.floor(Math.min(...fits));
}

function accessOfGraphs(model: Model, roots: readonly Node[]): Access {
  const reads = nodesOf('read', roots).map(({ field }) => field);
  return { reach: reachOf(model, roots), reads: [...new Set(reads)], writes: [] };
}

function accessOfSweep(model: Model, { stages }: Sweep): Access {
  const each = stages.map(({ updates }) =>
    accessOfGraphs(
      model,
      updates.map(({ value }) => value),
    ),
  );
  return {
    reach: each.map(({ reach }) => reach).reduce(chained, NO_REACH),
    reads: each.flatMap(({ reads }) => reads),
    writes: stages.flatMap(({ updates }) => updates.map(({ field }) => field)),
  };
}

/** Of one round of every sweep, for comparing cuts. */
export function reachOfRound(model: Model): Reach {
  const halo = reachOfHalo(handWrittenPhase(model)?.halo ?? 0);
  return sweepsOf(model).reduce(
    (sum, sweep) => chained(sum, accessOfSweep(model, sweep).reach),
    halo,
  );
}

export class Grouping {
  /** The cells that a rank holds around its own. */
  readonly halo: Reach;
  private readonly accesses = new Map<object, Access>();

  /**
   * @param thickness Of the thinnest part along each axis that is cut, and 0 along the others.
   * @param strides The most rounds that any rank fuses.
   */
  constructor(
    private readonly model: Model,
    private readonly thickness: Vector,
    private readonly strides: ReadonlyMap<Sweep, number>,
  ) {
    const room = perAxis((axis) => Math.max(SMALL_HALO, HALO_SHARE * thickness[axis]));
    const sweeps = [...strides].map(([sweep, stride]) => {
      const reach = this.acrossCuts(accessOfSweep(model, sweep).reach);
      const rounds = Math.min(
        MOST_ROUNDS,
        timesWithin(reach, (_, axis) => room[axis]),
      );
      return times(reach, Math.max(stride, roundDown(rounds, stride)));
    });
    const watched = [...loopsIn(model.run).flatMap(({ monitors }) => monitors), ...model.probes];
    const others = [
      reachOf(
        model,
        watched.map(({ value }) => value),
      ),
      reachOfHalo(handWrittenPhase(model)?.halo ?? 0),
    ];
    this.halo = [...sweeps, ...others.map((reach) => this.acrossCuts(reach))].reduce(widest);
  }

  /** A reach along an axis that is not cut never leaves a rank's own cells. */
  acrossCuts({ low, high }: Reach): Reach {
    const masked = (side: Vector): Vector =>
      perAxis((axis) => (this.thickness[axis] > 0 ? side[axis] : 0));
    return { low: masked(low), high: masked(high) };
  }

  groupsOf(orders: readonly Order[]): Group[] {
    const groups: Group[] = [];
    let used = NO_REACH;
    let open: Group | undefined;
    const add = (order: Order, { reach, reads, writes }: Access, rounds: number): void => {
      if (!open) {
        open = { orders: [], need: NO_REACH, reads: new Set(), writes: new Set() };
        groups.push(open);
        used = NO_REACH;
      }
      const further = chained(used, times(reach, rounds));
      open.orders.push(order);
      open.need = widest(open.need, further);
      for (const field of reads) open.reads.add(field);
      for (const field of writes) open.writes.add(field);
      if (writes.length > 0) used = further;
    };
    const fitting = ({ reach }: Access): number =>
      timesWithin(reach, (side, axis) => this.halo[side][axis] - (open ? used[side][axis] : 0));

    for (const order of orders) {
      const access = this.accessOf(order);
      if (!('rounds' in order)) {
        if (fitting(access) < 1) open = undefined;
        add(order, access, 1);
        continue;
      }
      const isHandWritten = order.kind === 'handWritten';
      const stride = isHandWritten ? 1 : this.strides.get(order.sweep)!;
      const countsSteps = isHandWritten || order.sweep.countsSteps;
      for (let done = 0; done < order.rounds;) {
        const left = isHandWritten ? 1 : order.rounds - done;
        if (fitting(access) < Math.min(left, stride)) open = undefined;
        const rounds = left <= fitting(access) ? left : roundDown(fitting(access), stride);
        add({ ...order, rounds, step: order.step + (countsSteps ? done : 0) }, access, rounds);
        done += rounds;
        // A hand-written kernel is told its chunk, so it is only ever launched on a whole part.
        if (isHandWritten) open = undefined;
      }
    }
    return groups;
  }

  private accessOf(order: Order): Access {
    const { model } = this;
    const remembered = (key: object, find: () => Access): Access => {
      const known = this.accesses.get(key);
      if (known) return known;
      const access = find();
      this.accesses.set(key, { ...access, reach: this.acrossCuts(access.reach) });
      return this.accesses.get(key)!;
    };
    switch (order.kind) {
      case 'sweep':
        return remembered(order.sweep, () => accessOfSweep(model, order.sweep));
      case 'handWritten':
        return remembered(order.phase, () => ({
          reach: reachOfHalo(order.phase.halo),
          reads: [0],
          writes: [0],
        }));
      case 'sample':
        return remembered(order.probe, () => accessOfGraphs(model, [order.probe.value]));
      default:
        return remembered(order.gauge, () =>
          accessOfGraphs(
            model,
            order.gauge.monitors.map(({ value }) => value),
          ),
        );
    }
  }
}
