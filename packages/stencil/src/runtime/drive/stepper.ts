/**
 * Unrolls a model's loops into orders, and takes the decisions that depend on what they find. The
 * members of a batch go in step with each other, and one whose condition holds rests meanwhile.
 */
import type { Row } from '../../ir/binding.js';
import type { Node } from '../../ir/graph/node.js';
import type { Model, Probe } from '../../ir/model.js';
import { GUARD } from '../../ir/rules.js';
import {
  fusionOf,
  type Fusion,
  type MonitorGroup,
  type PlannedLoop,
  type PlannedSolve,
} from '../../plan/fusion.js';
import type { MeasureOrder, Moment, Order, SampleOrder } from '../../plan/orders.js';
import type { Outcome } from '../solve/failure.js';
import type { MemberStart } from '../state.js';
import type { FiniteWatch } from './finite.js';
import { Follower } from './follower.js';
import { GuardWatch, refuseBreaches } from './guards.js';
import type { LongSteps } from './long-steps.js';
import { Member, type Assignment } from './member.js';
import type { OrderQueue } from './order-queue.js';
import { isMultiple, nextMultiple } from './pace.js';
import { MONITORS } from './recorder.js';
import { SolveWatch } from './solves.js';

/** Each shortens the step by up to ten times. */
const MOST_ATTEMPTS = 40;

/** Follows a run of one member, for the way back. */
export interface Witness {
  /** Issues one of the run's own orders, with any of its own around it. */
  issue(order: Order, queue: OrderQueue): void;
  /** Has a solve carried out likewise. */
  solve(
    planned: PlannedSolve,
    moment: Moment,
    queue: OrderQueue,
    work: () => Promise<Outcome>,
  ): Promise<void>;
  readonly onAssignment: (assignment: Assignment) => void;
  /** Comes after orders that the device steers, whose uniforms are not yet known. */
  mark(): Mark;
}

/** A place among such orders. */
export interface Mark {
  /** The host has followed this far. Those since the last mark had these uniforms. */
  reach(uniforms: readonly Row[]): void;
  /** The device has halted here, and done none of the later ones. */
  goBack(): void;
}

export interface StepperOptions {
  readonly witness?: Witness | undefined;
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
  /** Their states are up to date once the queue is flushed. */
  readonly members: readonly Member[];
  readonly guards: GuardWatch;
  /** Those that the next round is for. */
  private running: readonly Member[] = [];
  private uniforms: readonly Row[] = [];
  private readonly fusion: Fusion;
  /** Those that are recorded. */
  private readonly probes: readonly Probe[];
  private readonly solves: SolveWatch;
  /** The inner loops whose first round has been allowed to spread missing cells. */
  private readonly entered = new Set<PlannedLoop>();
  /** The step that sets how far missing cells may spread. */
  private spreadStep = 0;
  private readonly follower: Follower | undefined;
  /** Steps are being ordered that the device steers. */
  private isAhead = false;
  /** The device has halted within a step, whose attempt it has rejected. */
  private isRetrying = false;

  constructor(
    private readonly model: Model,
    private readonly queue: OrderQueue,
    starts: readonly MemberStart[],
    private readonly options: StepperOptions,
  ) {
    const { record = [], witness } = options;
    this.members = starts.map(
      (start, index) => new Member(model, index, start, record, witness?.onAssignment),
    );
    this.step = this.members.reduce((most, { step }) => Math.max(most, step), 0);
    this.fusion = fusionOf(model);
    this.probes = model.probes.filter(({ name }) => record.includes(name));
    this.guards = new GuardWatch(model);
    this.solves = new SolveWatch(model, queue, this.guards, options.watch);
    this.follower = queue.canSteer ? new Follower(model, queue) : undefined;
    this.review();
  }

  get moment(): Moment {
    return { step: this.step, uniforms: this.uniforms };
  }

  /** Whether conditions have ended the run, whatever steps are left. */
  get hasStopped(): boolean {
    return this.running.length === 0;
  }

  /** Takes note of any change to the members' uniforms, or to whether they have stopped. */
  review(): void {
    this.choose(this.members.filter((member) => this.goesOn(member)));
  }

  /** Computes the scalars that depend on the starting grid. Call it once the fields are loaded. */
  async begin(): Promise<void> {
    const { members, model } = this;
    const isNew = members.some(
      (member) => member.lacksScalars || (model.clock && !member.isResumed),
    );
    if (isNew) await this.measureAsItIs(this.fusion.steering);
    for (const member of members) {
      if (member.lacksScalars) member.startScalars();
      member.planStep();
    }
    this.review();
  }

  /** For when the fields have been changed, so that a step which follows monitors fits them. */
  async planStep(): Promise<void> {
    if (!this.model.clock?.step || this.model.clock.step.isFixed) return;
    this.choose(this.members);
    await this.measureAsItIs(this.fusion.steering);
    for (const member of this.members) member.planStep();
    this.review();
  }

  /** Lets the next step spread missing cells, as a run's first may. */
  allowSpread(): void {
    this.spreadStep = this.step;
    this.entered.clear();
  }

  /** The last look of a run that has no steps. */
  async endAtOnce(): Promise<void> {
    await this.measureAsItIs(this.fusion.run.monitors);
    for (const { recorder } of this.running) recorder.forget(MONITORS, this.step);
    this.queue.whenDone(this.recorderOf(this.running));
    await this.queue.flush();
  }

  /** Orders steps until `end` are done or `until` holds. After a run's last, it takes monitors. */
  async advance(end: number, isLast = false): Promise<void> {
    const { model, fusion, queue } = this;
    const { run } = fusion;
    const intervals = [fusion.interval, ...this.probes.map(({ every }) => every)];
    while (this.step < end && !this.hasStopped) {
      const { running } = this;
      const stuck = running.find(({ fault }) => fault);
      if (stuck) return this.giveUp(stuck.fault!);
      const limit = this.guards.limit(this.step);
      const watch = this.spreadWatch;
      const ahead = Math.min(
        end - Number(isLast),
        limit,
        this.step + (this.follower?.horizon ?? 0),
      );
      const staysAhead = !watch && !this.isRetrying && ahead > this.step + 1;
      if (staysAhead && !running.some((member) => member.arrivesAt(this.step + 1))) {
        await this.runAhead(this.follower!, ahead);
        continue;
      }

      const stops = intervals.map((every) => nextMultiple(this.step, every));
      const steady = running.reduce((least, member) => Math.min(least, member.steadyUntil), end);
      const stop = watch ? this.step + 1 : Math.min(steady, limit, ...stops);
      const isDue = isMultiple(stop, run.every) || (isLast && stop === end);
      const isLook = isDue || running.some((member) => member.arrivesAt(stop));
      await this.orderSteps(stop, isLook ? run.monitors : fusion.steering, watch);
      const decides = isLook && run.until !== undefined;
      if (decides || fusion.steering || queue.isFull) await this.flush();
      const looking = this.conclude(stop, isDue, isLook);
      if (isLook) queue.whenDone(this.recorderOf(looking));
      if (model.scalars.length > 0 || !running.every((member) => this.goesOn(member)))
        this.review();
    }
    this.guards.checkStages(queue, this.moment);
  }

  /** Has the device steer itself through some steps, and then follows it as far as it has come. */
  private async runAhead(follower: Follower, end: number): Promise<void> {
    const { queue, running, uniforms, step: first } = this;
    const { run, steering } = this.fusion;
    let done = first;
    this.isAhead = true;
    while (this.step < end && !queue.isFull) {
      const { step } = this;
      const isLook = isMultiple(step + 1, run.every);
      await this.orderSteps(step + 1, isLook ? run.monitors : steering);
      const mark = this.mark();
      queue.whenDone(() => {
        this.moveTo((done = step + 1));
        this.conclude(done, isLook, isLook);
        if (isLook) this.recorderOf(running)?.();
      });
      follower.steer(isLook ? 'look' : 'step', { step, uniforms }, running, mark?.goBack);
    }
    this.isAhead = false;
    const ordered = this.step;
    await this.flush();
    this.moveTo(done);
    follower.noteProgress(done - first, ordered - first);
    this.review();
  }

  private mark(): Mark | undefined {
    const { running } = this;
    const mark = this.options.witness?.mark();
    if (mark) this.queue.whenDone(() => mark.reach(running.map(({ row }) => row)));
    return mark;
  }

  private moveTo(step: number): void {
    this.step = step;
    for (const member of this.running) member.step = step;
  }

  /** Up to a stop, with the monitors and the probes that are due there. */
  private async orderSteps(stop: number, group?: MonitorGroup, watch?: FiniteWatch): Promise<void> {
    const { queue, running } = this;
    await this.orderRounds(this.fusion.run, this.step, stop - this.step, group);
    this.moveTo(stop);
    watch?.allow(this.moment);

    for (const probe of this.probes.filter(({ every }) => isMultiple(stop, every))) {
      const order: SampleOrder = { kind: 'sample', probe, ...this.moment, step: stop - 1 };
      this.guards.checkSample(queue, order, running);
      this.issue(order);
      queue.whenDone((findings) => {
        for (const { recorder, index } of running)
          recorder.add(probe.name, stop, findings.pointsOf(order, index));
      });
    }
  }

  /** The host's part of a step, once it has the monitors. Gives the members that look at theirs. */
  private conclude(stop: number, isDue: boolean, isLook: boolean): readonly Member[] {
    const { running, model } = this;
    if (model.scalars.length > 0) for (const member of running) member.advanceScalars(stop - 1);
    const looking = isDue ? running : running.filter((member) => member.hasArrived);
    if (isLook && model.run.until)
      for (const member of looking) member.converged = member.meets(model.run, stop - 1);
    return looking;
  }

  /** A grid that has turned non-finite is the better explanation, and is left for the driver to give. */
  private async giveUp(error: Error): Promise<void> {
    const { watch } = this.options;
    watch?.check(this.moment);
    await this.flush();
    if (!watch?.fault) throw error;
  }

  private goesOn({ converged, unmet, hasArrived, fault }: Member): boolean {
    return !converged && (!hasArrived || !!fault) && !(unmet && this.options.stopsIfUnmet);
  }

  private choose(running: readonly Member[]): void {
    const { mask } = this.model;
    const chosen = new Set(running);
    this.running = running;
    this.uniforms = this.members.map((member) =>
      mask === undefined ? member.row : member.row.toSpliced(mask, 1, Number(chosen.has(member))),
    );
  }

  /** Takes monitors with no step, so that the grid before and after are the same. */
  private async measureAsItIs(group: MonitorGroup | undefined): Promise<void> {
    if (!group) return;
    this.keep(group);
    this.measure(group, this.step, this.step);
    await this.queue.flush();
  }

  /** In the step that sets how far missing cells may spread, if there are any. */
  private get spreadWatch(): FiniteWatch | undefined {
    const { watch } = this.options;
    return this.step === this.spreadStep && watch?.counts ? watch : undefined;
  }

  /** Each member takes as many attempts at a step as it needs, and rests while others take more. */
  private async runAttempts(loop: PlannedLoop, retry: Node, step: number): Promise<void> {
    const entering = this.running;
    const first = this.isRetrying ? 2 : 1;
    this.isRetrying = false;
    if (this.isAhead) {
      await this.orderRounds(loop, step, 1, loop.monitors);
      const mark = this.mark();
      return this.follower!.steer('attempt', this.moment, entering, (rejected) => {
        mark?.goBack();
        for (const member of rejected) member.retry(retry, step);
        this.isRetrying = true;
      });
    }
    const unmet = new Map(entering.map((member) => [member, member.unmet]));
    for (let done = first, rejected = entering; rejected.length > 0; done++) {
      const failure = await this.solves.during(() =>
        this.orderRounds(loop, step, 1, loop.monitors),
      );
      await this.flush();
      rejected = rejected.filter((member) => done < MOST_ATTEMPTS && !member.meets(loop, step));
      if (failure && rejected.length === 0) throw failure;
      for (const member of rejected) {
        member.retry(retry, step);
        member.unmet = unmet.get(member);
      }
      this.choose(rejected.length > 0 ? rejected : entering);
    }
  }

  private async runInnerLoop(loop: PlannedLoop, step: number): Promise<void> {
    if (loop.retry) return this.runAttempts(loop, loop.retry, step);
    if (this.isAhead) return this.orderRounds(loop, step, loop.rounds);
    const { longSteps, stopsIfUnmet } = this.options;
    const watch = this.spreadWatch;
    const moment = { ...this.moment, step: step + 1 };
    const entering = this.running;
    let unmet = entering;
    for (let done = 0; done < loop.rounds && unmet.length > 0;) {
      if (unmet.length < this.running.length) this.choose(unmet);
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
      if (decides) unmet = unmet.filter((member) => !member.meets(loop, step));
    }
    if (this.running !== entering) this.choose(entering);
    watch?.check(moment);
    if (unmet.length === 0 || !loop.until || loop.rounds === 0) return;
    for (const member of unmet) this.noteIfUnmet(member, loop, step);
    if (stopsIfUnmet) await this.flush();
  }

  /** Where the last look decides nothing, the device does not wait for it. */
  private noteIfUnmet(member: Member, loop: PlannedLoop, step: number): void {
    const { row } = member;
    this.queue.whenDone(() => {
      if (member.meets(loop, step, row)) return;
      member.unmet = { first: member.unmet?.first ?? step, last: step };
    });
  }

  /** Rounds of a loop's body, and then monitors. Only those that must end a fusion a round early. */
  private async orderRounds(
    loop: PlannedLoop,
    first: number,
    count: number,
    group?: MonitorGroup,
  ): Promise<void> {
    const stepOf = (round: number): number => (loop === this.fusion.run ? first + round : first);
    const keepAt = group?.kept.length ? count - 1 : count;
    for (let done = 0; done < count;) {
      if (group && done === keepAt && !this.isRetrying) this.keep(group);
      const rounds = (loop.fusible || loop.body.length === 0) && done < keepAt ? keepAt - done : 1;
      const step = stepOf(done);
      for (const part of this.isRetrying ? [this.fusion.attempts!] : loop.body) {
        if (part.kind === 'loop') await this.runInnerLoop(part, step);
        else if (part.kind === 'solve') await this.solve(part, { step, uniforms: this.uniforms });
        else this.issue({ kind: 'sweep', sweep: part, rounds, step, uniforms: this.uniforms });
      }
      done += rounds;
    }
    if (group) this.measure(group, stepOf(count - 1), stepOf(count - 1) + 1);
  }

  private issue(order: Order): void {
    const { witness } = this.options;
    if (witness) witness.issue(order, this.queue);
    else this.queue.issue(order);
  }

  private async solve(planned: PlannedSolve, moment: Moment): Promise<void> {
    const work = (): Promise<Outcome> => this.solves.solve(planned, this.members[0]!, moment);
    await (this.options.witness?.solve(planned, moment, this.queue, work) ?? work());
  }

  private keep(group: MonitorGroup): void {
    if (group.kept.length > 0) this.issue({ kind: 'keep', group, ...this.moment });
  }

  /** @param stepsDone Counting one that is under way. */
  private measure(group: MonitorGroup, step: number, stepsDone: number): void {
    const { running, uniforms } = this;
    const order: MeasureOrder = { kind: 'measure', group, step, uniforms };
    this.issue(order);
    this.queue.whenDone((findings) => {
      for (const { index: member, monitors } of running) {
        findings.monitorsOf(order, member).forEach((value, index) => {
          const monitor = group.monitors[index]!;
          const { name } = monitor;
          if (name === GUARD) return refuseBreaches(this.model, [value]);
          monitors.set(name, value);
          if (Number.isNaN(value)) this.options.watch?.noteMonitor(member, monitor, stepsDone);
        });
      }
    });
  }

  /** What adds a row to the record of monitors, with the scalars as they are now. */
  private recorderOf(running: readonly Member[]): (() => void) | undefined {
    const { step, model } = this;
    if (!this.options.record?.includes(MONITORS)) return undefined;
    const scalars = running.map((member) =>
      member.scalars.filter((_, index) => !model.scalars[index]!.isHidden),
    );
    return () =>
      running.forEach(({ monitors, recorder }, place) => {
        const values = model.run.monitors.map(({ name }) => monitors.get(name)!);
        recorder.add(MONITORS, step, [...values, ...scalars[place]!]);
      });
  }

  private async flush(): Promise<void> {
    await this.queue.flush();
    this.options.interrupt?.throwIfAborted();
  }
}
