/** Unrolls a model's loops into orders, and takes the decisions that depend on what they find. */
import type { Node } from '../../ir/graph/node.js';
import type { Model } from '../../ir/model.js';
import { roundDown } from '../../ir/space.js';
import type { MeasureOrder, Moment, SampleOrder } from '../../plan/orders.js';
import type { RunState } from '../state.js';
import { fusionOf, type Fusion, type MonitorGroup, type PlannedLoop } from '../../plan/fusion.js';
import type { FiniteWatch } from './finite.js';
import type { LongSteps } from './long-steps.js';
import { GUARD } from '../../ir/rules.js';
import { GuardWatch, refuseBreaches } from './guards.js';
import type { OrderQueue } from './order-queue.js';
import { MONITORS, Recorder } from './recorder.js';
import {
  checkOnHost,
  evaluateOnHost,
  firstScalars,
  nextScalars,
  statedScalars,
  type HostValues,
} from './scalars.js';

/** The first count of rounds after `done` that is a multiple of `every`. */
export function nextMultiple(done: number, every: number | undefined): number {
  return every === undefined ? Infinity : roundDown(done, every) + every;
}

export function isMultiple(done: number, every: number | undefined): boolean {
  return every !== undefined && done % every === 0;
}

export interface StepperOptions {
  readonly state?: RunState | undefined;
  readonly watch: FiniteWatch | undefined;
  readonly longSteps: LongSteps;
  /** Called within a step, each time that inner loops have done a piece of work. */
  pause(): Promise<void>;
  /** Whether an inner loop that ends with its `until` unmet ends the run, after that step. */
  readonly stopsIfUnmet?: boolean | undefined;
  /** The probes to record, and `monitors`. */
  readonly record?: readonly string[] | undefined;
  /** Ends even a step that is under way, and leaves the fields in no useful state. */
  readonly interrupt?: AbortSignal | undefined;
}

export class Stepper {
  /** Steps done, or at least ordered. */
  step: number;
  converged: boolean;
  unmet: RunState['unmet'];
  readonly guards: GuardWatch;
  private scalars: readonly number[];
  private readonly monitors: Map<string, number>;
  private readonly recorder: Recorder;
  private readonly fusion: Fusion;
  /** The inner loops whose first round has been allowed to spread missing cells. */
  private readonly entered = new Set<PlannedLoop>();

  constructor(
    private readonly model: Model,
    private readonly queue: OrderQueue,
    private readonly options: StepperOptions,
  ) {
    const { state, record = [] } = options;
    this.step = state?.step ?? 0;
    this.unmet = state?.unmet;
    this.scalars = state?.scalars ?? statedScalars(model);
    this.monitors = new Map(Object.entries(state?.monitors ?? {}));
    this.recorder = new Recorder(model, record, state?.records ?? {});
    this.fusion = fusionOf(model);
    this.guards = new GuardWatch(model);

    // A run that goes on would not have looked where an earlier one happened to end.
    const isLook = isMultiple(this.step, model.run.every) || this.step >= model.run.rounds;
    this.converged = isLook && state?.converged === true;
    if (!isLook) this.recorder.forget(MONITORS, this.step);
  }

  get moment(): Moment {
    return { step: this.step, scalars: this.scalars };
  }

  /** Whether a condition has ended the run, whatever steps are left. */
  get hasStopped(): boolean {
    return this.converged || (this.unmet !== undefined && this.options.stopsIfUnmet === true);
  }

  /** Up to date once the queue is flushed. */
  get state(): RunState {
    const { step, scalars, converged, unmet } = this;
    const monitors = Object.fromEntries(this.monitors);
    return { step, scalars, monitors, converged, unmet, records: this.recorder.histories };
  }

  /** Computes the scalars that depend on the starting grid. Call it once the fields are loaded. */
  async begin(): Promise<void> {
    const { model, fusion } = this;
    if (this.options.state || model.scalars.every(({ initial }) => initial !== undefined)) return;
    await this.measureAsItIs(fusion.steering);
    this.scalars = firstScalars(model, this.monitors);
  }

  /** The last look of a run that has no steps. */
  async endAtOnce(): Promise<void> {
    await this.measureAsItIs(this.fusion.run.monitors);
    this.recorder.forget(MONITORS, this.step);
    this.recordMonitors();
    await this.queue.flush();
  }

  /** Takes monitors with no step, so that the grid before and after are the same. */
  private async measureAsItIs(group: MonitorGroup | undefined): Promise<void> {
    if (!group) return;
    this.keep(group);
    this.measure(group, this.step, this.step);
    await this.queue.flush();
  }

  /** Orders steps until `end` are done or `until` holds. After a run's last, it takes monitors. */
  async advance(end: number, isLast = false): Promise<void> {
    const { model, fusion, queue } = this;
    const { run } = fusion;
    const probes = model.probes.filter(({ name }) => this.recorder.wants(name));
    const intervals = [fusion.interval, ...probes.map(({ every }) => every)];
    while (this.step < end && !this.hasStopped) {
      const limit = this.guards.limit(this.step);
      const watch = this.spreadWatch;
      const stops = intervals.map((every) => nextMultiple(this.step, every));
      const stop = watch ? 1 : Math.min(end, limit, ...stops);
      const isLook = isMultiple(stop, run.every) || (isLast && stop === end);
      await this.orderRounds(
        run,
        this.step,
        stop - this.step,
        isLook ? run.monitors : fusion.steering,
      );
      this.step = stop;
      watch?.allow(this.moment);

      for (const probe of probes.filter(({ every }) => isMultiple(stop, every))) {
        const order: SampleOrder = { kind: 'sample', probe, ...this.moment, step: stop - 1 };
        this.guards.checkSample(queue, order);
        queue.issue(order);
        queue.whenDone((findings) => this.recorder.add(probe.name, stop, findings.pointsOf(order)));
      }
      const decides = isLook && run.until !== undefined;
      if (decides || fusion.steering || queue.isFull) await this.flush();
      this.scalars = nextScalars(model, this.valuesAt(stop - 1));
      if (isLook) this.recordMonitors();
      if (decides) this.converged = this.holds(run, stop - 1);
    }
    this.guards.checkStages(queue, this.moment);
  }

  /** In the first step, which sets how far missing cells may spread, if there are any. */
  private get spreadWatch(): FiniteWatch | undefined {
    const { watch } = this.options;
    return this.step === 0 && watch?.counts ? watch : undefined;
  }

  private async runInnerLoop(loop: PlannedLoop, step: number): Promise<void> {
    const { longSteps, stopsIfUnmet } = this.options;
    const watch = this.spreadWatch;
    const moment = { ...this.moment, step: step + 1 };
    let isMet = false;
    for (let done = 0; done < loop.rounds && !isMet;) {
      const spreads = watch && !this.entered.has(loop);
      const stops = [loop.every, longSteps.piece].map((every) => nextMultiple(done, every));
      const stop = spreads ? 1 : Math.min(loop.rounds, ...stops);
      const isLook = isMultiple(stop, loop.every) || stop === loop.rounds;
      await this.orderRounds(loop, step, stop - done, isLook ? loop.monitors : undefined);
      if (spreads) {
        this.entered.add(loop);
        watch.allow(moment);
      }
      const pauses = longSteps.count(stop - done);
      done = stop;
      const decides = isLook && loop.until !== undefined && (stopsIfUnmet || done < loop.rounds);
      if (decides || pauses || this.queue.isFull) await this.flush();
      if (pauses) await this.options.pause();
      isMet = decides === true && this.holds(loop, step);
    }
    watch?.check(moment);
    if (isMet || !loop.until || loop.rounds === 0) return;
    this.noteIfUnmet(loop.until, step);
    if (stopsIfUnmet) await this.flush();
  }

  /** Where the last look decides nothing, the device does not wait for it. */
  private noteIfUnmet(until: Node, step: number): void {
    const values = this.valuesAt(step);
    this.queue.whenDone(() => {
      if (evaluateOnHost(until, values) !== 0) return;
      this.unmet = { first: this.unmet?.first ?? step, last: step };
    });
  }

  /** Rounds of a loop's body, and then monitors. Only those that must end a fusion a round early. */
  private async orderRounds(
    loop: PlannedLoop,
    step: number,
    count: number,
    group?: MonitorGroup,
  ): Promise<void> {
    const stepOf = (round: number): number => (loop === this.fusion.run ? step + round : step);
    const keepAt = group?.kept.length ? count - 1 : count;
    for (let done = 0; done < count;) {
      if (group && done === keepAt) this.keep(group);
      const rounds = (loop.fusible || loop.body.length === 0) && done < keepAt ? keepAt - done : 1;
      for (const part of loop.body) {
        if (part.kind === 'loop') await this.runInnerLoop(part, stepOf(done));
        else
          this.queue.issue({
            kind: 'sweep',
            sweep: part,
            rounds,
            step: stepOf(done),
            scalars: this.scalars,
          });
      }
      done += rounds;
    }
    if (group) this.measure(group, stepOf(count - 1), stepOf(count - 1) + 1);
  }

  private keep(group: MonitorGroup): void {
    if (group.kept.length > 0) this.queue.issue({ kind: 'keep', group, ...this.moment });
  }

  /** @param stepsDone Counting one that is under way. */
  private measure(group: MonitorGroup, step: number, stepsDone: number): void {
    const order: MeasureOrder = { kind: 'measure', group, step, scalars: this.scalars };
    this.queue.issue(order);
    this.queue.whenDone((findings) => {
      const values = findings.monitorsOf(order);
      group.monitors.forEach((monitor, index) => {
        const { name } = monitor;
        if (name === GUARD) return refuseBreaches(this.model, [values[index]!]);
        this.monitors.set(name, values[index]!);
        if (Number.isNaN(values[index])) this.options.watch?.noteMonitor(monitor, stepsDone);
      });
    });
  }

  private recordMonitors(): void {
    const { step, scalars } = this;
    this.queue.whenDone(() => {
      const values = this.model.run.monitors.map(({ name }) => this.monitors.get(name)!);
      this.recorder.add(MONITORS, step, [...values, ...scalars]);
    });
  }

  private async flush(): Promise<void> {
    await this.queue.flush();
    this.options.interrupt?.throwIfAborted();
  }

  private valuesAt(step: number): HostValues {
    return { step, scalars: this.scalars, monitors: this.monitors };
  }

  private holds({ until, untilGuard }: PlannedLoop, step: number): boolean {
    checkOnHost(this.model, untilGuard, this.valuesAt(step));
    return until !== undefined && evaluateOnHost(until, this.valuesAt(step)) !== 0;
  }
}
