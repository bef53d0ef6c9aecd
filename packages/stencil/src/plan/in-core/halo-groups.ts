/**
 * Cuts orders into groups that need one exchange of halos each. Ranks may have different schedules,
 * so nothing here depends on one but through numbers that all ranks have agreed on.
 */
import { handWrittenPhase, reachOfHalo } from '../../runtime/old/chunks/hand-written/phase.js';
import type { Sweep } from '../pass.js';
import type { Model } from '../../ir/model.js';
import { reachOf } from '../../ir/reach.js';
import {
  AXES,
  chained,
  NO_REACH,
  perAxis,
  roundDown,
  widest,
  type Axis,
  type Reach,
  type Vector,
} from '../../ir/space.js';
import type { Order } from '../orders.js';
import { loopsIn } from '../fusion.js';
import { accessOfOrder, accessOfSweep, subjectOf, type Access } from '../../runtime/old/ranks/access.js';

/** With its reach across the cuts only, and a number that all ranks give it. */
type KnownAccess = Access & { readonly id: number };

export interface Group {
  readonly orders: Order[];
  /** For each order. Those with the same one differ only in their step and scalars. */
  readonly signatures: string[];
  /** How far around a rank's cells the fields must be good when the group starts. */
  need: Reach;
  readonly reads: Set<number>;
  readonly writes: Set<number>;
}

/** Halos are computed twice, so they stay within this share of a part's thickness, or a few cells. */
const HALO_SHARE = 1 / 4;
const SMALL_HALO = 4;

const SIDES = ['low', 'high'] as const;

export function covers(outer: Reach, inner: Reach): boolean {
  return SIDES.every((side) => AXES.every((axis) => outer[side][axis] >= inner[side][axis]));
}

export function times({ low, high }: Reach, count: number): Reach {
  return { low: perAxis((axis) => count * low[axis]), high: perAxis((axis) => count * high[axis]) };
}

/** How many times a reach fits in some room. */
function timesWithin(reach: Reach, room: (side: keyof Reach, axis: Axis) => number): number {
  let fits = Infinity;
  for (const side of SIDES) {
    for (const axis of AXES) {
      if (reach[side][axis] > 0) fits = Math.min(fits, room(side, axis) / reach[side][axis]);
    }
  }
  return Math.floor(fits);
}

export class Grouping {
  /** The cells that a rank holds around its own. */
  readonly halo: Reach;
  /** For each sweep, the rounds that one exchange serves. */
  readonly rounds = new Map<Sweep, number>();
  private readonly accesses = new Map<object, KnownAccess>();
  /** Orders are grouped once to be prepared, and again to be performed. */
  private readonly grouped = new WeakMap<readonly Order[], Group[]>();

  /**
   * @param thickness Of the thinnest part along each axis that is cut, and 0 along the others.
   * @param strides The most rounds that any rank fuses.
   * @param bestRounds How many rounds one exchange should serve.
   */
  constructor(
    private readonly model: Model,
    private readonly thickness: Vector,
    private readonly strides: ReadonlyMap<Sweep, number>,
    bestRounds: number,
  ) {
    const room = perAxis((axis) => Math.max(SMALL_HALO, HALO_SHARE * thickness[axis]));
    const sweeps = [...strides].map(([sweep, stride]) => {
      const reach = this.acrossCuts(accessOfSweep(model, sweep).reach);
      const fitting = timesWithin(reach, (_, axis) => room[axis]);
      const launches = Math.min(Math.round(bestRounds / stride), Math.floor(fitting / stride));
      const rounds = stride * Math.max(1, launches);
      this.rounds.set(sweep, rounds);
      return times(reach, rounds);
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

  groupsOf(orders: readonly Order[]): readonly Group[] {
    const groups = this.grouped.get(orders) ?? this.group(orders);
    this.grouped.set(orders, groups);
    return groups;
  }

  private group(orders: readonly Order[]): Group[] {
    const groups: Group[] = [];
    let used = NO_REACH;
    let open: Group | undefined;
    const add = (order: Order, rounds: number): void => {
      const { id, reach, reads, writes } = this.accessOf(order);
      if (!open) {
        open = { orders: [], signatures: [], need: NO_REACH, reads: new Set(), writes: new Set() };
        groups.push(open);
        used = NO_REACH;
      }
      const further = chained(used, times(reach, rounds));
      open.orders.push(order);
      open.signatures.push(`${order.kind} ${id} ${rounds}`);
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
        add(order, 1);
        continue;
      }
      const isHandWritten = order.kind === 'handWritten';
      const stride = isHandWritten ? 1 : this.strides.get(order.sweep)!;
      const countsSteps = isHandWritten || order.sweep.countsSteps;
      for (let done = 0; done < order.rounds;) {
        const left = isHandWritten ? 1 : order.rounds - done;
        if (open && fitting(access) < Math.min(left, stride)) open = undefined;
        const room = fitting(access);
        const rounds = left <= room ? left : roundDown(room, stride);
        add({ ...order, rounds, step: order.step + (countsSteps ? done : 0) }, rounds);
        done += rounds;
        // A hand-written kernel is told its chunk, so it is only ever launched on a whole part.
        if (isHandWritten) open = undefined;
      }
    }
    return groups;
  }

  private accessOf(order: Order): KnownAccess {
    const subject = subjectOf(order);
    const known = this.accesses.get(subject);
    if (known) return known;
    const found = accessOfOrder(this.model, order);
    const access = { ...found, reach: this.acrossCuts(found.reach), id: this.accesses.size };
    this.accesses.set(subject, access);
    return access;
  }
}
