/** Runs a model on its executor, in batches, and between them does all that needs the host. */
import type { Model } from '../../ir/model.js';
import { roundDown } from '../../ir/space.js';
import type { Executor } from '../executor.js';
import type { Targets } from '../partitions.js';
import type { RunState, Start } from '../state.js';
import { FiniteWatch } from './finite.js';
import { LongSteps, StepAbandoned } from './long-steps.js';
import { OrderQueue } from './order-queue.js';
import { Pace } from './pace.js';
import { statedScalars } from './scalars.js';
import { isMultiple, nextMultiple, Stepper, type StepperOptions } from './stepper.js';

/** A look costs less than a step, so looks this far apart cost next to nothing. */
const STEPS_BETWEEN_CHECKS = 512;

/** Gives the greatest of each number among the processes that share a run. */
export type Agreement = (numbers: readonly number[]) => Promise<readonly number[]>;

export interface DriverOptions extends Pick<
  StepperOptions,
  'record' | 'interrupt' | 'stopsIfUnmet'
> {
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
  /**
   * Also taken when the signal stops the run, and between steps that may be long. Never of a grid
   * that has turned non-finite. The run's origin must then give the last one.
   */
  readonly checkpoints?: Pause | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly onBatch?: (() => void) | undefined;
}

export class Driver {
  /** Time spent stepping, and the steps done in it. */
  readonly effort = { seconds: 0, steps: 0 };
  private readonly queue: OrderQueue;
  private readonly pace: Pace;
  private readonly watch: FiniteWatch | undefined;
  private readonly longSteps: LongSteps;
  private stepper!: Stepper;
  private origin!: () => Promise<Start>;
  private lastGoodStep = 0;
  /** Defined while steps are timed: the time spent stepping, up to this moment. */
  private clock: (() => number) | undefined;
  /** Defined while a step may be abandoned. */
  private givesUp: (() => boolean) | undefined;
  private storing: Promise<void> | undefined;

  constructor(
    private readonly model: Model,
    readonly executor: Executor,
    private readonly options: DriverOptions = {},
  ) {
    this.queue = new OrderQueue(executor);
    this.pace = new Pace(executor.stride);
    this.longSteps = new LongSteps(model, executor.isOutOfCore);
    this.watch = options.checkFinite === false ? undefined : new FiniteWatch(model, this.queue);
  }

  get state(): RunState {
    return this.stepper.state;
  }

  /**
   * Loads the fields. `origin` is called again to replay the run, and may
   * then give any later state from which the run went on.
   */
  async start(origin: () => Promise<Start>): Promise<void> {
    this.origin = origin;
    const { sources } = await this.load();
    const { stepper, watch } = this;
    this.lastGoodStep = stepper.step;
    stepper.guards.checkInits(this.queue, stepper.moment, (field) => sources.has(field));
    watch?.checkStart(stepper.moment, sources);
    await stepper.begin();
    if (!this.executor.isOutOfCore) await this.queue.flush();
    if (stepper.step > 0) watch?.allow(stepper.moment);
  }

  /** Steps on to the plan's end, unless a condition or the signal stops the run sooner. */
  async run(plan: RunPlan): Promise<void> {
    const { end, snapshots, checkpoints, signal } = plan;
    const isFinished = (): boolean => this.stepper.step >= end || this.stepper.hasStopped;
    await this.failIfFaulty();
    if (end === 0) await this.stepper.endAtOnce();

    let [isAborted] = await this.agreeOn(signal?.aborted);
    while (!isAborted && !isFinished()) {
      isAborted = await this.runBatch(plan);
      if (isAborted) break;
      plan.onBatch?.();
      let wantsSave;
      [isAborted, wantsSave] = await this.agreeOn(
        signal?.aborted,
        this.longSteps.wantsSave(this.effort.seconds),
      );
      if (isFinished()) break;
      const { step } = this.stepper;
      if (isMultiple(step, snapshots?.every)) await snapshots?.take(this.state);
      if (checkpoints && !isAborted && (wantsSave || isMultiple(step, checkpoints.every))) {
        await this.save(checkpoints);
      }
    }

    await this.timed(() => this.executor.settle());
    if (isFinished() || checkpoints) await this.check();
    if (isFinished()) await snapshots?.take(this.state);
    await checkpoints?.take(this.state);
    if (isAborted) throw signal?.reason ?? new DOMException('The run was stopped.', 'AbortError');
  }

  /** Lets the run go on although a condition has stopped it. */
  goOn(): void {
    this.stepper.converged = false;
    if (this.options.stopsIfUnmet) this.stepper.unmet = undefined;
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

  private async load(): Promise<Start> {
    const { model, options, watch, longSteps } = this;
    await this.finishStoring();
    const start = await this.origin();
    const { sources, state } = start;
    try {
      await this.executor.load(sources, state ?? { step: 0, scalars: statedScalars(model) });
    } finally {
      await start.close?.();
    }
    const pause = (): Promise<void> => this.pause();
    this.stepper = new Stepper(model, this.queue, {
      ...options,
      state,
      watch,
      longSteps,
      pause,
    });
    return start;
  }

  private async save(checkpoints: Pause): Promise<void> {
    const started = performance.now();
    await this.check();
    await checkpoints.take(this.state);
    this.longSteps.noteSave(this.effort.seconds, (performance.now() - started) / 1000);
  }

  /** Returns whether the signal stopped it within a step, which is then undone. */
  private async runBatch(plan: RunPlan): Promise<boolean> {
    const { signal, checkpoints } = plan;
    const replaySeconds = this.longSteps.replaySeconds(this.effort.seconds);
    let deadline: number | undefined;
    this.givesUp = () =>
      checkpoints !== undefined &&
      signal?.aborted === true &&
      performance.now() >= (deadline ??= performance.now() + 1000 * replaySeconds);
    try {
      await this.takeSteps(plan).finally(() => (this.givesUp = undefined));
    } catch (error) {
      if (!(error instanceof StepAbandoned)) throw error;
      await this.failIfFaulty();
      await this.replayTo(this.stepper.step);
      return true;
    }
    await this.failIfFaulty();
    return false;
  }

  private async pause(): Promise<void> {
    const own = [this.clock?.() ?? this.effort.seconds, Number(this.givesUp?.() ?? false)];
    const [seconds = 0, givesUp] = (await this.options.agree?.(own)) ?? own;
    this.longSteps.notePause(this.clock && seconds);
    if (givesUp) throw new StepAbandoned();
  }

  private async takeSteps(plan: RunPlan): Promise<void> {
    const { stepper, executor } = this;
    const [first, secondsBefore] = [stepper.step, this.effort.seconds];
    const end = this.batchEnd(plan);
    const interval = Math.max(STEPS_BETWEEN_CHECKS, 4 * executor.stride);
    // The last look is not stepping, but an out-of-core grid is best looked at on its last visit.
    const looks =
      end === plan.end
        ? executor.isOutOfCore
        : end - this.lastGoodStep >= interval || isMultiple(end, plan.checkpoints?.every);
    await this.timed(async () => {
      await stepper.advance(end, end === plan.end);
      const isSuspect = !Object.values(stepper.state.monitors).every(Number.isFinite);
      if (looks || isSuspect) this.watch?.check(stepper.moment);
      await this.queue.flush();
    });
    if (looks && !this.watch?.fault) this.lastGoodStep = stepper.step;

    this.effort.steps += stepper.step - first;
    const seconds = this.effort.seconds - secondsBefore;
    const [slowest = seconds] = (await this.options.agree?.([seconds])) ?? [];
    this.pace.learn(stepper.step - first, slowest);
  }

  private batchEnd({ end, snapshots, checkpoints }: RunPlan): number {
    const { step } = this.stepper;
    const pauses = [snapshots, checkpoints].map((pause) => nextMultiple(step, pause?.every));
    const forced = Math.min(end, ...pauses);
    const paced = step + this.pace.steps;
    if (forced <= paced) return forced;
    // Monitors end a fusion anyway. Ending a batch elsewhere after them would end another.
    const { every } = this.model.run;
    const lastLook = every === undefined || this.executor.isOutOfCore ? 0 : roundDown(paced, every);
    return lastLook > step ? lastLook : paced;
  }

  private async timed(work: () => Promise<void>): Promise<void> {
    const [started, built] = [performance.now(), this.executor.buildSeconds];
    const before = this.effort.seconds;
    const clock = (): number =>
      before + (performance.now() - started) / 1000 - (this.executor.buildSeconds - built);
    this.clock = clock;
    await work().finally(() => (this.clock = undefined));
    this.effort.seconds = clock();
  }

  /** Each is so if it is on any rank. */
  private async agreeOn(...claims: (boolean | undefined)[]): Promise<boolean[]> {
    const own = claims.map((claim) => Number(claim ?? false));
    return ((await this.options.agree?.(own)) ?? own).map(Boolean);
  }

  private async check(): Promise<void> {
    const { stepper } = this;
    if (stepper.step > this.lastGoodStep) this.watch?.check(stepper.moment);
    await this.queue.flush();
    await this.failIfFaulty();
    this.lastGoodStep = stepper.step;
  }

  /** Replays the run from its origin, to tell where the fault began. */
  private async failIfFaulty(): Promise<void> {
    const { watch } = this;
    const seen = watch?.fault;
    if (!watch || !seen) return;
    if (seen.step === this.stepper.step && seen.step <= this.lastGoodStep + 1) {
      throw await watch.errorOf(seen, this.stepper.moment);
    }

    await this.replayTo(Math.min(this.lastGoodStep, seen.step));
    watch.fault = undefined;
    // Each wait costs an out-of-core grid a visit, so it looks at many steps in one.
    const stepsAhead = this.executor.isOutOfCore ? this.executor.stride : 1;
    for (let step = this.stepper.step + 1; step <= seen.step && !watch.fault; step++) {
      await this.stepper.advance(step);
      watch.check(this.stepper.moment);
      if (step % stepsAhead === 0 || step === seen.step) await this.queue.flush();
    }
    const first = (watch.fault ??= seen);
    if (first.step < this.stepper.step && 'field' in first) await this.replayTo(first.step);
    throw await watch.errorOf(first, this.stepper.moment);
  }

  private async replayTo(step: number): Promise<void> {
    await this.load();
    const { stepper } = this;
    await stepper.begin();
    while (stepper.step < step && !stepper.hasStopped) {
      await stepper.advance(Math.min(step, stepper.step + this.pace.steps));
      await this.queue.flush();
      this.options.interrupt?.throwIfAborted();
    }
  }
}
