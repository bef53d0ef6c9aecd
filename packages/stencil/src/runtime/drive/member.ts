/** What the host keeps and computes for one member of a batch: scalars, monitors and `until`. */
import type { Row } from '../../ir/binding.js';
import { END_SLACK, hasArrived, indexOf, isSteady, LEAST_STEP } from '../../ir/clock.js';
import { evaluate } from '../../ir/graph/evaluate.js';
import type { Node } from '../../ir/graph/node.js';
import type { Loop, Model, Scalar } from '../../ir/model.js';
import type { MemberStart, RunState } from '../state.js';
import { refuseBreaches } from './guards.js';
import { isMultiple } from './pace.js';
import { MONITORS, Recorder } from './recorder.js';
import { TimeStepError } from './step-error.js';

type Condition = Pick<Loop, 'until' | 'untilGuard'>;

export class Member {
  /** Steps done, or at least ordered. */
  step: number;
  converged: boolean;
  unmet: RunState['unmet'];
  /** The uniforms, with the scalars as they are now. */
  row: Row;
  readonly monitors: Map<string, number>;
  readonly recorder: Recorder;
  /** Its clock has no step that would get it any further. */
  fault: TimeStepError | undefined;
  readonly isResumed: boolean;
  private readonly name: string | undefined;

  /** @param index Its place among those that run side by side. */
  constructor(
    private readonly model: Model,
    readonly index: number,
    { row, state, name }: MemberStart,
    record: readonly string[],
  ) {
    this.step = state?.step ?? 0;
    this.unmet = state?.unmet;
    this.row = row.map((value, place) => state?.scalars[place] ?? value);
    this.monitors = new Map(Object.entries(state?.monitors ?? {}));
    this.recorder = new Recorder(model, record, state?.records ?? {});
    this.name = name;
    this.isResumed = state !== undefined;

    // A run that goes on would not have looked where an earlier one happened to end.
    const isLook =
      isMultiple(this.step, model.run.every) || this.step >= model.run.rounds || this.hasArrived;
    this.converged = isLook && state?.converged === true;
    if (!isLook) this.recorder.forget(MONITORS, this.step);
  }

  get scalars(): number[] {
    return this.row.slice(0, this.model.scalars.length);
  }

  get state(): RunState {
    const { step, scalars, converged, unmet } = this;
    const monitors = Object.fromEntries(this.monitors);
    return { step, scalars, monitors, converged, unmet, records: this.recorder.histories };
  }

  /** Whether its time is up. */
  get hasArrived(): boolean {
    return hasArrived(this.model, this.row);
  }

  /** The count of steps done at which a steady clock's `dt` changes, or its time is up. */
  get steadyUntil(): number {
    const { clock } = this.model;
    if (!clock || !isSteady(clock)) return Infinity;
    const [start, dt] = [this.row[indexOf(clock, 'memory')]!, this.row[indexOf(clock, 'dt')]!];
    return Math.max(this.step + 1, Math.floor((clock.end * (1 + END_SLACK) - start) / dt));
  }

  /** Whether its time will be up once so many steps are done, unless the last is rejected. */
  arrivesAt(steps: number): boolean {
    const { clock, scalars } = this.model;
    return !!clock && this.nextOf(scalars[indexOf(clock, 'time')]!, steps - 1) >= clock.end;
  }

  /** Whether any scalar waits for the monitors of the starting grid. */
  get lacksScalars(): boolean {
    return !this.isResumed && this.model.scalars.some(({ hasInit }) => !hasInit);
  }

  /** Takes other params, and keeps its scalars. */
  rebind(row: Row): void {
    this.row = [...this.scalars, ...row.slice(this.model.scalars.length)];
    this.planStep();
  }

  /** Those with no init are computed in order. */
  startScalars(): void {
    for (const [index, scalar] of this.model.scalars.entries()) {
      if (!scalar.hasInit) this.row = this.row.with(index, this.nextOf(scalar, 0));
    }
  }

  /** All change at once, as fields do in a stage. */
  advanceScalars(step: number): void {
    const next = this.model.scalars.map((scalar) => this.nextOf(scalar, step));
    this.row = [...next, ...this.row.slice(next.length)];
    this.checkStep();
  }

  /** Chooses the step to come anew, by the params and the monitors as they are now. */
  planStep(): void {
    const { row, step, model } = this;
    this.row = row.map((value, index) => {
      const plan = model.scalars[index]?.plan;
      return plan ? this.evaluate(plan, undefined, step, row) : value;
    });
    this.checkStep();
  }

  /** Shortens the step, after an attempt that was rejected. */
  retry(dt: Node, step: number): void {
    this.row = this.row.with(
      indexOf(this.model.clock!, 'dt'),
      this.evaluate(dt, undefined, step, this.row),
    );
  }

  /** @param row As it was at that step. */
  meets({ until, untilGuard }: Condition, step: number, row = this.row): boolean {
    return until !== undefined && this.evaluate(until, untilGuard, step, row) !== 0;
  }

  private checkStep(): void {
    const { clock } = this.model;
    if (!clock) return;
    const [time, dt] = [this.row[indexOf(clock, 'time')]!, this.row[indexOf(clock, 'dt')]!];
    const isFine = dt > LEAST_STEP * time || (this.hasArrived && dt > 0);
    this.fault = isFine ? undefined : new TimeStepError(clock, time, dt, this.name);
  }

  private nextOf({ next, guard }: Scalar, step: number): number {
    return this.evaluate(next, guard, step, this.row);
  }

  /** @throws {@link StencilError} if the guard tells of a broken rule. */
  private evaluate(root: Node, guard: Node | undefined, step: number, row: Row): number {
    if (guard) refuseBreaches(this.model, [this.evaluate(guard, undefined, step, row)]);
    const value = evaluate(root, (leaf) => {
      if (leaf.kind === 'monitor') return this.monitors.get(leaf.name) ?? 0;
      if (leaf.kind === 'uniform') return row[leaf.index];
      return leaf.kind === 'step' ? step : undefined;
    });
    if (value === undefined) throw new TypeError('The host was given a graph that needs a device.');
    return Number(value);
  }
}
