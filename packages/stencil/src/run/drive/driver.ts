/** Runs a model on any executor, in batches, and between them does all that needs the host. */
import type { Model } from '../../model/model.js';
import { roundDown } from '../../model/space.js';
import { NonFiniteError } from '../errors.js';
import type { Executor, Targets } from '../executor.js';
import type { RunState, Start } from '../state.js';
import { FiniteWatch, type Fault } from './finite.js';
import { Gauges } from './gauges.js';
import { OrderQueue } from './order-queue.js';
import { Pace } from './pace.js';
import { statedScalars } from './scalars.js';
import { isMultiple, nextMultiple, Stepper, type StepperOptions } from './stepper.js';

/** A look costs less than a step, so looks this far apart cost next to nothing. */
const STEPS_BETWEEN_CHECKS = 512;

/** Gives the greatest of each number among the processes that share a run. */
export type Agreement = (numbers: readonly number[]) => Promise<readonly number[]>;

export interface DriverOptions extends Omit<StepperOptions, 'state'> {
  readonly checkFinite?: boolean | undefined;
  readonly agree?: Agreement | undefined;
}

/** Something that happens whenever the steps done are a multiple of `every`, and at the end. */
export interface Pause {
  readonly every: number | undefined;
  take(state: RunState): Promise<void>;
}

export interface RunPlan {
  /** The count of steps done at which to stop. */
  readonly end: number;
  readonly snapshots?: Pause | undefined;
  /** Also taken when the signal stops the run, and never of a grid that has turned non-finite. */
  readonly checkpoints?: Pause | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly onBatch?: (() => void) | undefined;
}

export class Driver {
  /** Time spent stepping, and the steps done in it. */
  readonly effort = { seconds: 0, steps: 0 };
  private readonly gauges: Gauges;
  private readonly queue: OrderQueue;
  private readonly pace: Pace;
  private readonly watch: FiniteWatch | undefined;
  private stepper!: Stepper;
  private origin!: () => Promise<Start>;
  private lastGoodStep = 0;
  private fault: Fault | undefined;
  private storing: Promise<void> | undefined;

  constructor(
    private readonly model: Model,
    readonly executor: Executor,
    private readonly options: DriverOptions = {},
  ) {
    this.gauges = new Gauges(model);
    this.queue = new OrderQueue(executor);
    this.pace = new Pace(executor.stride);
    this.watch = options.checkFinite === false ? undefined : new FiniteWatch(model, this.queue);
  }

  get state(): RunState {
    return this.stepper.state;
  }

  get unmet(): Stepper['unmet'] {
    return this.stepper.unmet;
  }

  /**
   * Loads the fields. `origin` is called again if the run turns non-finite, to replay it, and may
   * then give any later state from which the run went on.
   */
  async start(origin: () => Promise<Start>): Promise<void> {
    this.origin = origin;
    this.fault = undefined;
    const { sources } = await this.load();
    this.lastGoodStep = this.stepper.step;
    this.watch?.checkStart(this.stepper.moment, (field) => sources.has(field), this.noteFault);
    if (!this.executor.streams) await this.queue.flush();
  }

  /** Steps on to the plan's end, unless `until` holds sooner. */
  async run(plan: RunPlan): Promise<void> {
    const { stepper } = this;
    const { end, snapshots, checkpoints, signal } = plan;
    await this.failIfFaulty();
    if (end === 0) await stepper.endAtOnce();

    let isAborted = await this.agreeOn(signal?.aborted);
    while (!isAborted && stepper.step < end && !stepper.converged) {
      const isSound = await this.runBatch(plan);
      plan.onBatch?.();
      isAborted = await this.agreeOn(signal?.aborted);
      if (stepper.step === end || stepper.converged) break;
      if (isMultiple(stepper.step, snapshots?.every)) await snapshots?.take(stepper.state);
      if (isSound && !isAborted && isMultiple(stepper.step, checkpoints?.every)) {
        await checkpoints?.take(stepper.state);
      }
    }

    const isFinished = stepper.step >= end || stepper.converged;
    await this.timed(() => this.executor.settle());
    if (isFinished || checkpoints) await this.check();
    if (isFinished) await snapshots?.take(stepper.state);
    await checkpoints?.take(stepper.state);
    if (isAborted) throw signal?.reason ?? new DOMException('The run was stopped.', 'AbortError');
  }

  /** Lets the run go on although `until` has held. */
  goOn(): void {
    this.stepper.converged = false;
  }

  async store(targets: Targets): Promise<void> {
    await this.finishStoring();
    await this.timed(() => this.executor.settle());
    await this.executor.store(targets);
  }

  /** Stores while the run goes on, if the executor can. Only one store is ever under way. */
  async storeMeanwhile(targets: Targets, afterwards: () => Promise<void>): Promise<void> {
    await this.finishStoring();
    await this.timed(() => this.executor.settle());
    this.storing = this.executor.store(targets).then(afterwards);
    // A failure waits for the next call that needs the store done.
    this.storing.catch(() => {});
    if (!this.executor.storesInBackground) await this.finishStoring();
  }

  async finishStoring(): Promise<void> {
    const { storing } = this;
    this.storing = undefined;
    await storing;
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.finishStoring()]);
    await this.executor.close();
  }

  private readonly noteFault = (fault: Fault): void => {
    this.fault ??= fault;
  };

  private async load(): Promise<Start> {
    const { model, options } = this;
    await this.finishStoring();
    const start = await this.origin();
    const { sources, state } = start;
    try {
      await this.executor.load(sources, state ?? { step: 0, scalars: statedScalars(model) });
    } finally {
      await start.close?.();
    }
    this.stepper = new Stepper(model, this.gauges, this.queue, { ...options, state });
    await this.stepper.begin();
    return start;
  }

  /** Returns whether the grid is known to be finite afterwards. */
  private async runBatch(plan: RunPlan): Promise<boolean> {
    const { stepper, executor } = this;
    const [first, secondsBefore] = [stepper.step, this.effort.seconds];
    const end = this.batchEnd(plan);
    const interval = Math.max(STEPS_BETWEEN_CHECKS, 4 * executor.stride);
    // The last look is not stepping, but a grid that streams is best looked at on its last visit.
    const looks =
      end === plan.end
        ? executor.streams
        : end - this.lastGoodStep >= interval || isMultiple(end, plan.checkpoints?.every);
    await this.timed(async () => {
      await stepper.advance(end, end === plan.end);
      const isSuspect = !Object.values(stepper.state.monitors).every(Number.isFinite);
      if (looks || isSuspect) this.watch?.check(stepper.moment, this.noteFault);
      await this.queue.flush();
    });
    await this.failIfFaulty();
    if (looks) this.lastGoodStep = stepper.step;

    this.effort.steps += stepper.step - first;
    const seconds = this.effort.seconds - secondsBefore;
    const [slowest = seconds] = (await this.options.agree?.([seconds])) ?? [];
    this.pace.learn(stepper.step - first, slowest);
    return looks;
  }

  private batchEnd({ end, snapshots, checkpoints }: RunPlan): number {
    const { step } = this.stepper;
    const pauses = [snapshots, checkpoints].map((pause) => nextMultiple(step, pause?.every));
    const forced = Math.min(end, ...pauses);
    const paced = step + this.pace.steps;
    if (forced <= paced) return forced;
    // Monitors end a fusion anyway. Ending a batch elsewhere after them would end another.
    const { every } = this.model.run;
    const lastLook = every === undefined || this.executor.streams ? 0 : roundDown(paced, every);
    return lastLook > step ? lastLook : paced;
  }

  private async timed(work: () => Promise<void>): Promise<void> {
    const [started, built] = [performance.now(), this.queue.buildSeconds];
    await work();
    const seconds = (performance.now() - started) / 1000;
    this.effort.seconds += seconds - (this.queue.buildSeconds - built);
  }

  private async agreeOn(isSo = false): Promise<boolean> {
    const [agreed] = (await this.options.agree?.([Number(isSo)])) ?? [Number(isSo)];
    return agreed === 1;
  }

  private async check(): Promise<void> {
    const { stepper } = this;
    if (stepper.step > this.lastGoodStep) this.watch?.check(stepper.moment, this.noteFault);
    await this.queue.flush();
    await this.failIfFaulty();
    this.lastGoodStep = stepper.step;
  }

  /** Replays the run from its origin, to tell where the fault began. */
  private async failIfFaulty(): Promise<void> {
    const { watch, fault: seen } = this;
    if (!watch || !seen) return;
    if (seen.step === this.stepper.step && seen.step <= this.lastGoodStep + 1) {
      throw new NonFiniteError(await watch.locate(seen, this.stepper.moment));
    }

    await this.replayTo(Math.min(this.lastGoodStep, seen.step));
    this.fault = undefined;
    // Each wait costs a streaming executor a visit, so it looks at many steps in one.
    const stepsAhead = this.executor.streams ? this.executor.stride : 1;
    for (let step = this.stepper.step + 1; step <= seen.step && !this.fault; step++) {
      await this.stepper.advance(step);
      watch.check(this.stepper.moment, this.noteFault);
      if (step % stepsAhead === 0 || step === seen.step) await this.queue.flush();
    }
    const first = (this.fault ??= seen);
    if (first.step < this.stepper.step) await this.replayTo(first.step);
    throw new NonFiniteError(await watch.locate(first, this.stepper.moment));
  }

  private async replayTo(step: number): Promise<void> {
    await this.load();
    const { stepper } = this;
    while (stepper.step < step && !stepper.converged) {
      await stepper.advance(Math.min(step, stepper.step + this.pace.steps));
      await this.queue.flush();
      this.options.interrupt?.throwIfAborted();
    }
  }
}
