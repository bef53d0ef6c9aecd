/** Watches an ordinary run: notes what it does, and slips checkpoints and tape in among its orders. */
import { Passage, type Decision } from '../../plan/adjoint/passage.js';
import type { Program } from '../../plan/adjoint/program.js';
import type { Storage } from '../../plan/adjoint/storage.js';
import { fusionOf, type MonitorGroup, type PlannedSolve } from '../../plan/fusion.js';
import { partOf, type MeasureOrder, type Moment, type Order } from '../../plan/orders.js';
import type { Assignment } from '../drive/member.js';
import type { OrderQueue } from '../drive/order-queue.js';
import type { Mark } from '../drive/stepper.js';
import type { Outcome } from '../solve/failure.js';
import { Player, type Event } from './events.js';

export const GO_ON: Decision = { discarded: 0, saves: false, tapes: false };

export class Trace {
  readonly events: Event[] = [];
  /** The first event after each. */
  readonly checkpoints: number[] = [];
  readonly passage: Passage;
  /** The last time that the objective's monitors were taken. */
  final: Event | undefined;
  /** Those from before any order. */
  readonly early: Assignment[] = [];
  /** Of the tape of all events. */
  length = 0;
  private readonly player: Player;
  private queue!: OrderQueue;
  /** How many events the host has followed, while it catches up with the device. */
  private followed: number | undefined;

  /** @param expected The length of an earlier run, where this one's cannot be told. */
  constructor(
    private readonly program: Program,
    private readonly storage: Storage,
    fused: readonly number[],
    expected = storage.isKnown ? storage.length : 0,
  ) {
    const { binomial, room, isSure, length } = storage;
    this.passage = new Passage(binomial, room, isSure ? length : expected, isSure);
    this.player = new Player(program, fused, (order) => this.queue.issue(order));
  }

  issue(order: Order, queue: OrderQueue): void {
    const { program } = this;
    const { step, uniforms } = order;
    this.begin(order, queue);
    // Monitors can join the launch before them only if nothing lies between.
    if (order.kind === 'measure') queue.issue(order);
    if (order.kind === 'sweep') {
      const { sweep } = order;
      const work = program.rounds.get(sweep)!;
      for (let done = 0; done < order.rounds; done++) {
        this.add({ work, sweep, step: partOf(order, done, 1).step, uniforms });
      }
    } else if (order.kind === 'sample') {
      const work = program.probes.find(({ probe }) => probe === order.probe);
      if (work) this.add({ work, step, uniforms });
    } else if (order.kind === 'keep' && this.isOfRun(order.group) && program.olds.length > 0) {
      this.add({ work: program.keep, step, uniforms });
    } else if (order.kind === 'measure' && this.isOfRun(order.group)) {
      this.addMonitors(order);
    }
    this.player.close();
    if (order.kind !== 'sweep' && order.kind !== 'measure') queue.issue(order);
  }

  async solve(
    planned: PlannedSolve,
    moment: Moment,
    queue: OrderQueue,
    work: () => Promise<Outcome>,
  ): Promise<void> {
    const [solving, solved] = this.program.solves.get(planned.solve)!;
    const event: Event = { ...moment, work: solving, solve: planned };
    this.begin(moment, queue);
    this.add(event);
    event.isSingular = (await work()).isSingular;
    this.add({ ...moment, work: solved });
  }

  noteAssignment(assignment: Assignment): void {
    const { events, program } = this;
    const last = events[(this.followed ?? events.length) - 1];
    if (!last) return void this.early.push(assignment);
    if (!assignment.isRetry) return void (last.assignments ??= []).push(assignment);
    // Each attempt starts from the same fields, so one that was rejected leaves nothing behind.
    const attempts = fusionOf(program.forward).run.body.at(-1)!;
    const first = attempts.kind === 'loop' ? attempts.body[0] : undefined;
    for (let index = events.length - 1; index > 0; index--) {
      events[index]!.isVoid = true;
      if ((events[index]!.sweep ?? events[index]!.solve) === first) break;
    }
  }

  mark(): Mark {
    const { events, checkpoints, final, length } = this;
    const [count, saved, rewind] = [events.length, checkpoints.length, this.passage.mark()];
    return {
      reach: (uniforms) => {
        for (const event of events.slice(this.followed ?? count, count)) event.uniforms = uniforms;
        this.followed = count;
      },
      goBack: () => {
        [events.length, checkpoints.length, this.final, this.length] = [
          count,
          saved,
          final,
          length,
        ];
        rewind();
      },
    };
  }

  /** Comes before any order. */
  begin({ step, uniforms }: Moment, queue: OrderQueue): void {
    this.queue = queue;
    if (this.events.length > 0) return;
    queue.issue({ kind: 'stack', discard: Infinity, step, uniforms });
    this.add({ work: this.program.init, step: 0, uniforms });
  }

  private isOfRun(group: MonitorGroup): boolean {
    const { run, steering } = fusionOf(this.program.forward);
    return group === run.monitors || group === steering;
  }

  private addMonitors(order: MeasureOrder): void {
    const { steering, final, forward } = this.program;
    const { group, step, uniforms } = order;
    const events: Event[] = [];
    if (steering) events.push({ work: steering, step, uniforms });
    if (final && group === fusionOf(forward).run.monitors) {
      events.push((this.final = { work: final, step, uniforms }));
    }
    for (const event of events) this.add(event);
    if (events.length === 0) return;
    this.queue.whenDone((findings) => {
      const values = findings.monitorsOf(order, 0);
      const monitors = new Map(group.monitors.map(({ name }, index) => [name, values[index]!]));
      for (const event of events) event.monitors = monitors;
    });
  }

  private add(event: Event): void {
    const at = this.events.push(event) - 1;
    this.followed = undefined;
    const { length } = event.work;
    const matters = length > 0 || (at === 0 && this.storage.length > 0);
    const decision = matters ? this.passage.before(at, length) : GO_ON;
    if (decision.saves) this.checkpoints.push(at);
    this.length += length;
    this.player.play(event, decision);
  }
}
