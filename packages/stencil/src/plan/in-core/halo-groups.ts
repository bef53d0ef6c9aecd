/**
 * Deep halos: orders are cut into groups that need one exchange each. Devices may have different
 * schedules, so nothing here depends on one but through numbers that all have agreed on.
 */
import type { Model, Probe } from '../../ir/model.js';
import {
  AXES,
  chained,
  NO_REACH,
  perAxis,
  roundDown,
  times,
  widest,
  type Axis,
  type Reach,
  type Vector,
} from '../../ir/space.js';
import { thicknessesOf, type Cuts } from '../cuts.js';
import { accessOfProbe, fusionOf, type Access } from '../fusion.js';
import { partOf, type GridOrder, type StackOrder } from '../orders.js';
import type { InCore } from '../plan.js';

export interface HaloGroup {
  readonly orders: GridOrder[];
  /** The same for groups that differ only in their steps and uniforms. */
  signature: string;
  /** How far around a partition the fields must be good when the group starts. */
  need: Reach;
  readonly reads: Set<number>;
  readonly writes: Set<number>;
}

/** Halos are computed twice, so they stay within this share of a part's thickness, or a few cells. */
const HALO_SHARE = 1 / 4;
const SMALL_HALO = 4;

/** How many times a reach fits in some room. */
function timesWithin(reach: Reach, room: (side: keyof Reach, axis: Axis) => number): number {
  let fits = Infinity;
  for (const side of ['low', 'high'] as const) {
    for (const axis of AXES) {
      if (reach[side][axis] > 0) fits = Math.min(fits, room(side, axis) / reach[side][axis]);
    }
  }
  return Math.floor(fits);
}

/** A reach along an axis that is not cut never leaves a partition's own cells. */
export function acrossCuts(cuts: Cuts, { low, high }: Reach): Reach {
  const masked = (side: Vector): Vector =>
    perAxis((axis) => (cuts[axis].length > 2 ? side[axis] : 0));
  return { low: masked(low), high: masked(high) };
}

/**
 * @param fused For each sweep, the most rounds that any device fuses.
 * @param bestRounds How many rounds one exchange should serve.
 */
export function halosFor(
  model: Model,
  cuts: Cuts,
  fused: readonly number[],
  bestRounds: number,
): Pick<InCore, 'halo' | 'exchanges'> {
  const { sweeps, loops, solves } = fusionOf(model);
  const room = perAxis((axis) => {
    const thinnest = thicknessesOf(cuts[axis]).reduce((a, b) => Math.min(a, b));
    return Math.max(SMALL_HALO, HALO_SHARE * thinnest);
  });
  const exchanges = sweeps.map(({ access, index, handWritten }) => {
    const fitting = timesWithin(acrossCuts(cuts, access.reach), (_, axis) => room[axis]);
    const launches = Math.min(
      Math.round(bestRounds / fused[index]!),
      Math.floor(fitting / fused[index]!),
    );
    return {
      fused: fused[index]!,
      rounds: handWritten ? 1 : fused[index]! * Math.max(1, launches),
    };
  });
  const reaches = [
    ...sweeps.map(({ access, index }) => times(access.reach, exchanges[index]!.rounds)),
    ...solves.map(({ access }) => access.reach),
    ...loops.map(({ monitors }) => monitors?.access.reach ?? NO_REACH),
    ...model.probes.map((probe) => accessOfProbe(model, probe).reach),
  ];
  return { halo: acrossCuts(cuts, reaches.reduce(widest)), exchanges };
}

type Work = Exclude<GridOrder, StackOrder>;

function subjectOf(order: Work): { readonly access: Access } | Probe {
  if (order.kind === 'sweep') return order.sweep;
  if (order.kind === 'sample') return order.probe;
  return order.kind === 'scatter' ? order.scatter : order.group;
}

export class HaloGrouping {
  /** With their reach across the cuts only, and a number that all devices give them. */
  private readonly accesses = new Map<object, Access & { readonly id: number }>();

  constructor(
    private readonly model: Model,
    private readonly plan: Pick<InCore, 'cuts' | 'halo' | 'exchanges'>,
  ) {}

  groupsOf(orders: readonly GridOrder[]): HaloGroup[] {
    const { halo, exchanges } = this.plan;
    const groups: HaloGroup[] = [];
    let used = NO_REACH;
    let open: HaloGroup | undefined;
    const add = (order: Work, rounds: number): void => {
      const { id, reach, reads, writes } = this.accessOf(order);
      if (!open) {
        open = { orders: [], signature: '', need: NO_REACH, reads: new Set(), writes: new Set() };
        groups.push(open);
        used = NO_REACH;
      }
      const further = chained(used, times(reach, rounds));
      open.orders.push(order);
      open.signature += `${order.kind} ${id} ${rounds},`;
      open.need = widest(open.need, further);
      for (const field of reads) open.reads.add(field);
      for (const field of writes) open.writes.add(field);
      if (writes.length > 0) used = further;
    };
    const fitting = (order: Work): number =>
      timesWithin(
        this.accessOf(order).reach,
        (side, axis) => halo[side][axis] - (open ? used[side][axis] : 0),
      );

    for (const order of orders) {
      if (order.kind === 'stack') {
        // What comes off the stack has no halo, so it needs an exchange before its next use.
        const [reads, writes] = [new Set<number>(), new Set(order.pop)];
        groups.push({ orders: [order], signature: 'stack', need: NO_REACH, reads, writes });
        open = undefined;
        continue;
      }
      if (order.kind !== 'sweep') {
        if (fitting(order) < 1) open = undefined;
        add(order, 1);
        continue;
      }
      const { index, handWritten } = order.sweep;
      const { fused } = exchanges[index]!;
      for (let done = 0; done < order.rounds;) {
        const left = handWritten ? 1 : order.rounds - done;
        if (open && fitting(order) < Math.min(left, fused)) open = undefined;
        const room = fitting(order);
        const rounds = left <= room ? left : roundDown(room, fused);
        add(partOf(order, done, rounds), rounds);
        done += rounds;
        // A hand-written kernel is told its chunk, so it is only ever launched on a whole partition.
        if (handWritten) open = undefined;
      }
    }
    return groups;
  }

  private accessOf(order: Work): Access & { readonly id: number } {
    const subject = subjectOf(order);
    if (!this.accesses.has(subject)) {
      const access = 'access' in subject ? subject.access : accessOfProbe(this.model, subject);
      const reach = acrossCuts(this.plan.cuts, access.reach);
      this.accesses.set(subject, { ...access, reach, id: this.accesses.size });
    }
    return this.accesses.get(subject)!;
  }
}
