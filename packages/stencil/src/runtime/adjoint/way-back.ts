/** Undoes a run's events from the last to the first, and replays those that are not on the tape. */
import { NoDerivativeError } from '../../ir/adjoint/errors.js';
import { labelOf } from '../../ir/model.js';
import type { Solve } from '../../ir/solve/system.js';
import { Passage } from '../../plan/adjoint/passage.js';
import type { Program } from '../../plan/adjoint/program.js';
import type { MonitorsWork, ProbeWork, Task } from '../../plan/adjoint/work.js';
import type { Storage } from '../../plan/adjoint/storage.js';
import { fusionOf } from '../../plan/fusion.js';
import type { Moment } from '../../plan/orders.js';
import { OrderQueue } from '../drive/order-queue.js';
import { Pace } from '../drive/pace.js';
import type { Executor } from '../executor.js';
import type { Collectives } from '../ranks/exchange.js';
import { SolveError } from '../solve/failure.js';
import { Player, type Event } from './events.js';
import type { HostCotangents } from './host.js';
import { ScalarsBack } from './scalars.js';
import { GO_ON, type Trace } from './trace.js';

export interface Setting {
  readonly program: Program;
  readonly storage: Storage;
  readonly executor: Executor;
  readonly ranks: Collectives;
  readonly fused: readonly number[];
}

export interface Watch {
  readonly signal?: AbortSignal | undefined;
  /** Hears of the step that is reached, and of the share of the way that is done. */
  onProgress?(step: number, done: number): void;
}

/** The cotangents of the objective's monitors, and of its probes' records, row after row. */
export interface Seeds {
  readonly monitors: ReadonlyMap<string, number>;
  readonly probes: ReadonlyMap<string, ArrayLike<number>>;
}

export class WayBack {
  private readonly queue: OrderQueue;
  private readonly player: Player;
  private readonly scalars: ScalarsBack;
  private readonly pace = new Pace(1);
  /** Of each probe's seeds, which turn's rows are on the device. */
  private readonly turns = new Map<ProbeWork, number>();
  /** Whether a monitor has left cotangents for the grid before its step. */
  private owesOlds = false;
  private sinceWait = { events: 0, started: performance.now() };
  private eventsDone = 0;
  private readonly eventsInAll: number;

  constructor(
    private readonly setting: Setting,
    private readonly trace: Trace,
    private readonly host: HostCotangents,
    private readonly seeds: Seeds,
    private readonly watch: Watch,
  ) {
    const { binomial, room } = setting.storage;
    this.eventsInAll = trace.events.length * binomial.runs(trace.length, room);
    this.queue = new OrderQueue(setting.executor);
    this.scalars = new ScalarsBack(setting.program, setting.executor, this.queue, host);
    this.player = new Player(setting.program, setting.fused, (order) => this.queue.issue(order));
  }

  async run(): Promise<void> {
    const { trace, host, scalars } = this;
    const { program, storage } = this.setting;
    const { events, checkpoints, final } = trace;
    const isWatched =
      final && (final.work as MonitorsWork).seeds.some(({ name }) => this.seeds.monitors.get(name));
    if (isWatched) await this.undoMonitors(final, this.seeds.monitors);
    const ofFinal = final && scalars.takeSums(final);
    await scalars.settle();

    let start = storage.length > 0 ? (trace.passage.tapeStart ?? events.length) : 0;
    for (let end = events.length; end > 0;) {
      for (let index = end - 1; index >= start; index--) {
        const event = events[index]!;
        for (const assignment of event.assignments?.toReversed() ?? [])
          scalars.undo(assignment, event);
        if (event === final) await scalars.settle(ofFinal);
        await this.undo(event);
        await this.keepPace(event);
      }
      end = start;
      if (end > 0) start = await this.replay(checkpoints.pop()!, end);
    }

    const [first] = events as [Event];
    const sums = scalars.measure(program.paramSums, first);
    await scalars.settle(scalars.takeSums(first));
    for (const assignment of trace.early.toReversed()) host.undo(host.linearise(assignment));
    for (const [name, sum] of sums) host.addToParam(name, sum);
  }

  /** Runs on from a checkpoint, which it spends. Gives the first event that it has put on the tape. */
  private async replay(from: number, end: number): Promise<number> {
    const { program, storage } = this.setting;
    const { events, checkpoints } = this.trace;
    const { binomial } = storage;
    const { step, uniforms } = events[from]!;
    this.queue.issue({ kind: 'stack', pop: program.state, step, uniforms });
    let [length, last] = [0, from - 1];
    for (let index = from; index < end; index++) {
      length += events[index]!.work.length;
      if (events[index]!.work.length > 0) last = index;
    }
    const room = storage.room - checkpoints.length * binomial.sizes.state;
    const passage = new Passage(binomial, room, length, true);
    for (let index = from; index <= last; index++) {
      const event = events[index]!;
      const { length, parts } = event.work;
      const decision = length > 0 || index === from ? passage.before(index, length) : GO_ON;
      if (decision.saves) checkpoints.push(index);
      const wanted =
        index < last ? Infinity : 1 + parts.findLastIndex(({ needs }) => needs.length > 0);
      this.player.play(event, decision, wanted);
      if (event.solve && index < last) {
        this.player.close();
        await this.queue.solve(event.solve, event);
      }
      await this.keepPace(event);
    }
    this.player.close();
    return passage.tapeStart ?? from;
  }

  private async undo(event: Event): Promise<void> {
    const { program } = this.setting;
    const { work, step, uniforms, isVoid } = event;
    if (isVoid) return this.queue.issue({ kind: 'stack', discard: work.length, step, uniforms });
    if (work === program.final || (work === program.keep && !this.owesOlds)) return;
    if (work === program.keep) this.owesOlds = false;
    if ('probe' in work) await this.loadSeeds(work as ProbeWork, step);
    for (const { needs, into = needs, back } of work.parts.toReversed()) {
      if (needs.length > 0) this.queue.issue({ kind: 'stack', pop: into, step, uniforms });
      if (work !== program.steering) await this.issue(back, event);
    }
    if (work === program.steering) await this.undoMonitors(event);
  }

  private async undoMonitors(event: Event, stated?: Seeds['monitors']): Promise<void> {
    await this.issue(event.work.parts[0]!.back, await this.scalars.seed(event, stated));
    this.owesOlds = true;
  }

  private async issue(
    tasks: readonly Task[],
    event: Moment & Pick<Event, 'solve' | 'isSingular'>,
  ): Promise<void> {
    const { step, uniforms } = this.scalars.momentOf(event);
    const { sweeps } = fusionOf(this.setting.program.model);
    for (const task of tasks) {
      if (typeof task === 'number')
        this.queue.issue({ kind: 'sweep', sweep: sweeps[task]!, rounds: 1, step, uniforms });
      else if ('table' in task)
        this.queue.issue({ kind: 'scatter', scatter: task, step, uniforms });
      else await this.solveBack(task, event);
    }
  }

  private async solveBack(
    transposed: Solve,
    event: Moment & Pick<Event, 'solve' | 'isSingular'>,
  ): Promise<void> {
    const { model } = this.setting.program;
    const planned = fusionOf(model).solves.find(({ solve }) => solve === transposed)!;
    const { step, uniforms } = event;
    const { iterations, failure, isSingular } = await this.queue.solve(planned, { step, uniforms });
    const name = labelOf(model.fields[event.solve!.solve.field]!);
    if (event.isSingular && !isSingular) {
      throw new NoDerivativeError(
        `The solve for ${name} is fixed only up to a constant and is not symmetric, so it cannot be transposed`,
        'Fix a value with a boundary or with where.',
      );
    }
    if (failure)
      throw new SolveError(
        `the cotangent of ${name}`,
        step + 1,
        { iterations, failure },
        { origins: [] },
      );
  }

  private async loadSeeds(work: ProbeWork, step: number): Promise<void> {
    const { probe, seeds, rows } = work;
    const turn = Math.floor(step / probe.every / rows);
    if (this.turns.get(work) === turn) return;
    this.turns.set(work, turn);
    await this.queue.flush();
    const record = this.seeds.probes.get(probe.name)!;
    // Devices that take members of their own share the table, so its own values stay as they are.
    const values = seeds.values.slice();
    for (let entry = 0; entry < values.length; entry++)
      values[entry] = record[turn * values.length + entry] ?? 0;
    await Promise.all(this.setting.executor.kernels.map((own) => own.overwrite(seeds, values)));
  }

  /** Waits for the device a few times a second. All ranks do so at the same event. */
  private async keepPace({ step }: Event): Promise<void> {
    const { queue, pace, watch, sinceWait } = this;
    this.eventsDone++;
    if (++sinceWait.events < pace.steps && !queue.isFull) return;
    await queue.flush();
    const own = [
      (performance.now() - sinceWait.started) / 1000,
      Number(watch.signal?.aborted ?? false),
    ];
    const [seconds = 0, isAborted] = await this.setting.ranks.greatest(own);
    if (isAborted) throw watch.signal?.reason ?? AbortSignal.abort().reason;
    pace.learn(sinceWait.events, seconds);
    this.sinceWait = { events: 0, started: performance.now() };
    watch.onProgress?.(step, Math.min(1, this.eventsDone / this.eventsInAll));
  }
}
