/** Runs a model on its executor, some steps at a time, and between them does all that needs the host. */
import type { Row } from '../../ir/binding.js';
import type { Model } from '../../ir/model.js';
import { range, roundDown, type Region } from '../../ir/space.js';
import type { Executor } from '../executor.js';
import type { Sources, Targets } from '../partitions.js';
import type { MemberStart, RunState, Start } from '../state.js';
import { FiniteWatch } from './finite.js';
import { LongSteps, StepAbandoned } from './long-steps.js';
import type { Member } from './member.js';
import { OrderQueue } from './order-queue.js';
import { Pace } from './pace.js';
import { Stepper, type StepperOptions } from './stepper.js';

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

/** A part of a run. */
export interface Leg {
  /** The count of steps done at which the run ends. */
  readonly end: number;
  /** That at which it waits for its caller, if that is sooner. */
  readonly pause?: number | undefined;
  /**
   * Saves the state between steps that may be long, after which the run's origin must give that.
   * Where it is given, the signal may end a step that is under way, which is then undone.
   */
  readonly save?: (() => Promise<void>) | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: (() => void) | undefined;
}

/** Time spent stepping, and the steps that all members did in it. */
export interface Effort {
  seconds: number;
  steps: number;
}

export class Driver {
  readonly effort: Effort = { seconds: 0, steps: 0 };
  private readonly queue: OrderQueue;
  private readonly pace: Pace;
  private readonly watch: FiniteWatch | undefined;
  private readonly longSteps: LongSteps;
  private stepper!: Stepper;
  /** Without those that only fill up the last wave of a batch. */
  private members: readonly Member[] = [];
  /** Undefined once a program has changed the run, which can then not be replayed. */
  private origin: (() => Promise<Start>) | undefined;
  /** What the fields were loaded from, or a program has since put missing cells in. */
  private sources: Sources = new Map();
  private lastGoodStep = 0;
  /** Defined while steps are timed: the time spent stepping, up to this moment. */
  private clock: (() => number) | undefined;
  /** Defined while a step may be abandoned. */
  private givesUp: (() => boolean) | undefined;
  private storing: Promise<void> | undefined;

  constructor(
    readonly model: Model,
    readonly executor: Executor,
    private readonly options: DriverOptions = {},
  ) {
    this.queue = new OrderQueue(executor);
    this.pace = new Pace(executor.stride);
    this.longSteps = new LongSteps(model, executor.isOutOfCore);
    this.watch = options.checkFinite === false ? undefined : new FiniteWatch(model, this.queue);
  }

  get step(): number {
    return this.stepper.step;
  }

  get states(): RunState[] {
    return this.members.map((member) => member.state);
  }

  get firstState(): RunState {
    return this.stepper.members[0]!.state;
  }

  isFinished(end: number): boolean {
    return this.stepper.step >= end || this.stepper.hasStopped;
  }

  /**
   * Loads the fields. `origin` is called again to replay the run, and may
   * then give any later state from which the run went on.
   */
  async start(origin: () => Promise<Start>): Promise<void> {
    this.origin = origin;
    const members = await this.load();
    const { stepper, watch } = this;
    this.lastGoodStep = stepper.step;
    this.sources = members[0]!.sources;
    stepper.guards.checkInits(this.queue, stepper.moment, (field) =>
      members[0]!.sources.has(field),
    );
    watch?.checkStart(stepper.moment, members);
    await stepper.begin();
    if (!this.executor.isOutOfCore) await this.queue.flush();
    if (stepper.step > 0) watch?.allow(stepper.moment);
  }

  /** Steps on, unless a condition stops the run sooner. Returns whether the signal has stopped it. */
  async run(leg: Leg): Promise<boolean> {
    const { end, pause = end, save, signal } = leg;
    const isThere = (): boolean => this.isFinished(Math.min(end, pause));
    await this.failIfFaulty();
    if (end === 0) await this.stepper.endAtOnce();

    let [isAborted = false] = await this.agreeOn(signal?.aborted);
    while (!isAborted && !isThere()) {
      isAborted = await this.runSome(leg);
      if (isAborted) break;
      leg.onProgress?.();
      const [hasSignal = false, wantsSave] = await this.agreeOn(
        signal?.aborted,
        this.longSteps.wantsSave(this.effort.seconds),
      );
      isAborted = hasSignal;
      if (save && wantsSave && !isAborted && !isThere()) await this.saveWith(save);
    }

    await this.timed(() => this.executor.settle());
    if (this.isFinished(end)) await this.check();
    return isAborted;
  }

  /** Throws if the grid has turned non-finite. No grid must be saved before this. */
  async check(): Promise<void> {
    const { stepper } = this;
    if (stepper.step > this.lastGoodStep) this.watch?.check(stepper.moment);
    await this.queue.flush();
    await this.failIfFaulty();
    this.lastGoodStep = stepper.step;
  }

  async saveWith(save: () => Promise<void>): Promise<void> {
    const started = performance.now();
    await this.check();
    await save();
    this.longSteps.noteSave(this.effort.seconds, (performance.now() - started) / 1000);
  }

  /** Lets the run go on although a condition has stopped it. */
  goOn(): void {
    for (const member of this.stepper.members) {
      member.converged = false;
      if (this.options.stopsIfUnmet) member.unmet = undefined;
    }
    this.stepper.review();
  }

  /** Gives a lone member other params, from the next step on. */
  rebind(row: Row): void {
    this.forgetOrigin();
    this.stepper.members[0]!.rebind(row);
    this.stepper.review();
  }

  /** @param hasMissing Some values are not finite. They are meant, as those of an input are. */
  async write(sources: Sources, within: Region, hasMissing = false): Promise<void> {
    const watch = hasMissing ? this.watch : undefined;
    // They must not excuse what the run itself has made.
    if (watch) await this.check();
    this.forgetOrigin();
    await this.executor.write(sources, within);
    const { stepper } = this;
    if (watch) {
      this.sources = new Map([...this.sources, ...sources]);
      watch.checkStart(stepper.moment, [{ sources: this.sources, row: stepper.members[0]!.row }]);
      await this.queue.flush();
      watch.allow(stepper.moment);
      stepper.allowSpread();
    }
    await this.planStep();
  }

  /** For when the fields have been changed, so that a step which follows monitors fits them. */
  planStep(): Promise<void> {
    return this.stepper.planStep();
  }

  /** For when the fields have been changed, or what they started from is gone. */
  forgetOrigin(): void {
    this.origin = undefined;
  }

  async store(targets: readonly Targets[], within?: Region): Promise<void> {
    await this.finishStoring();
    await this.timed(() => this.executor.settle());
    await this.executor.store(targets, within);
  }

  /** Stores while the run goes on, if the executor can. Only one store is ever under way. */
  async storeMeanwhile(
    targets: readonly Targets[],
    afterwards: () => Promise<void>,
  ): Promise<void> {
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

  private async load(): Promise<MemberStart[]> {
    const { model, options, watch, longSteps } = this;
    await this.finishStoring();
    const start = await this.origin!();
    const members = range(model.members).map((place) => start[place] ?? start.at(-1)!);
    const pause = (): Promise<void> => this.pause();
    this.stepper = new Stepper(model, this.queue, members, { ...options, watch, longSteps, pause });
    this.members = this.stepper.members.slice(0, start.length);
    await this.executor.load(
      members.map(({ sources }) => sources),
      this.stepper.moment,
    );
    return members;
  }

  /** Returns whether the signal stopped it within a step, which is then undone. */
  private async runSome(leg: Leg): Promise<boolean> {
    const { signal, save } = leg;
    const replaySeconds = this.longSteps.replaySeconds(this.effort.seconds);
    let deadline: number | undefined;
    this.givesUp = () =>
      save !== undefined &&
      signal?.aborted === true &&
      performance.now() >= (deadline ??= performance.now() + 1000 * replaySeconds);
    try {
      await this.takeSteps(leg).finally(() => (this.givesUp = undefined));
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

  private async takeSteps(leg: Leg): Promise<void> {
    const { stepper, executor } = this;
    const done = (): number => this.members.reduce((sum, { step }) => sum + step, 0);
    const [first, doneBefore, secondsBefore] = [stepper.step, done(), this.effort.seconds];
    const end = this.nextStop(leg);
    const interval = Math.max(STEPS_BETWEEN_CHECKS, 4 * executor.stride);
    // The last look is not stepping, but an out-of-core grid is best looked at on its last visit.
    const isLast = end === leg.end || (end === leg.pause && leg.save !== undefined);
    const looks = isLast ? executor.isOutOfCore : end - this.lastGoodStep >= interval;
    await this.timed(async () => {
      await stepper.advance(end, end === leg.end);
      const isSuspect = stepper.members.some(
        ({ monitors }) => monitors.size > 0 && ![...monitors.values()].every(Number.isFinite),
      );
      if (looks || isSuspect) this.watch?.check(stepper.moment);
      await this.queue.flush();
    });
    if (looks && !this.watch?.fault) this.lastGoodStep = stepper.step;

    this.effort.steps += done() - doneBefore;
    const seconds = this.effort.seconds - secondsBefore;
    const [slowest = seconds] = (await this.options.agree?.([seconds])) ?? [];
    this.pace.learn(stepper.step - first, slowest);
  }

  private nextStop({ end, pause = end }: Leg): number {
    const { step } = this.stepper;
    const forced = Math.min(end, pause);
    const paced = step + this.pace.steps;
    if (forced <= paced) return forced;
    // Monitors end a fusion anyway. Stopping elsewhere after them would end another.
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

  /** Replays the run from its origin, to tell where the fault began. */
  private async failIfFaulty(): Promise<void> {
    const { watch } = this;
    const seen = watch?.fault;
    if (!watch || !seen) return;
    if (seen.step === this.stepper.step && seen.step <= this.lastGoodStep + 1) {
      throw await watch.errorOf(seen, this.stepper.moment);
    }

    if (!this.origin) {
      // With no replay to tell which came first, a field that has blown up explains a monitor.
      watch.fault = undefined;
      watch.check(this.stepper.moment);
      await this.queue.flush();
      throw await watch.errorOf((watch.fault ??= seen), this.stepper.moment, this.lastGoodStep);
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
