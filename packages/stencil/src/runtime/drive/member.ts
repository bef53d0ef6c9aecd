/** What the host keeps and computes for one member of a batch: scalars, monitors and `until`. */
import type { Row } from '../../ir/binding.js';
import { END_SLACK, hasArrived, indexOf, isSteady, LEAST_STEP } from '../../ir/clock.js';
import { evaluate, inputsAt } from '../../ir/graph/evaluate.js';
import type { Node } from '../../ir/graph/node.js';
import type { Loop, Model, Scalar } from '../../ir/model.js';
import type { MemberStart, RunState } from '../state.js';
import { refuseBreaches } from './guards.js';
import { isMultiple } from './pace.js';
import { MONITORS, Recorder } from './recorder.js';
import { TimeStepError } from './step-error.js';

type Condition = Pick<Loop, 'until' | 'untilGuard'>;

/** New values for some scalars, all at once, and what they were worked out from. */
export interface Assignment {
  /** By index. A scalar that has none stays as it is. */
  readonly values: readonly (Node | undefined)[];
  readonly step: number;
  readonly row: Row;
  readonly monitors: ReadonlyMap<string, number>;
  /** It follows an attempt at a step that was rejected. */
  readonly isRetry: boolean;
}

export class Member {
  /** Steps done, or at least ordered. */
  step: number;
  converged: boolean;
  unmet: RunState['unmet'];
  iterations: RunState['iterations'];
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
    private readonly onAssignment?: (assignment: Assignment) => void,
  ) {
    this.step = state?.step ?? 0;
    this.unmet = state?.unmet;
    this.iterations = state?.iterations;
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
    const { step, scalars, converged, unmet, iterations } = this;
    const monitors = Object.fromEntries(this.monitors);
    return {
      step,
      scalars,
      monitors,
      converged,
      unmet,
      iterations,
      records: this.recorder.histories,
    };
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
    for (const [index, { hasInit, next, guard }] of this.model.scalars.entries()) {
      if (hasInit) continue;
      this.checkGuard(guard, 0, this.row);
      this.assign(this.only(index, next), 0);
    }
  }

  /** All change at once, as fields do in a stage. */
  advanceScalars(step: number): void {
    const { scalars } = this.model;
    for (const { guard } of scalars) this.checkGuard(guard, step, this.row);
    this.assign(
      scalars.map(({ next }) => next),
      step,
    );
    this.checkStep();
  }

  /** Chooses the step to come anew, by the params and the monitors as they are now. */
  planStep(): void {
    this.assign(
      this.model.scalars.map(({ plan }) => plan),
      this.step,
    );
    this.checkStep();
  }

  /** Shortens the step, after an attempt that was rejected. */
  retry(dt: Node, step: number): void {
    this.assign(this.only(indexOf(this.model.clock!, 'dt'), dt), step, true);
  }

  /** @param row As it was at that step. */
  meets({ until, untilGuard }: Condition, step: number, row = this.row): boolean {
    return until !== undefined && this.evaluate(until, untilGuard, step, row) !== 0;
  }

  private only(index: number, value: Node): Assignment['values'] {
    return this.model.scalars.map((_, other) => (other === index ? value : undefined));
  }

  private assign(values: Assignment['values'], step: number, isRetry = false): void {
    const { row } = this;
    if (!values.some(Boolean)) return;
    this.onAssignment?.({ values, step, row, monitors: new Map(this.monitors), isRetry });
    this.row = row.map((old, index) =>
      values[index] ? this.evaluate(values[index], undefined, step, row) : old,
    );
  }

  private checkGuard(guard: Node | undefined, step: number, row: Row): void {
    if (guard) refuseBreaches(this.model, [this.evaluate(guard, undefined, step, row)]);
  }

  private checkStep(): void {
    const { clock } = this.model;
    if (!clock) return;
    const [time, dt] = [this.row[indexOf(clock, 'time')]!, this.row[indexOf(clock, 'dt')]!];
    const isFine = dt > LEAST_STEP * time || (this.hasArrived && dt > 0);
    this.fault = isFine ? undefined : new TimeStepError(clock.method, time, dt, this.name);
  }

  private nextOf({ next, guard }: Scalar, step: number): number {
    return this.evaluate(next, guard, step, this.row);
  }

  /** @throws {@link StencilError} if the guard tells of a broken rule. */
  private evaluate(root: Node, guard: Node | undefined, step: number, row: Row): number {
    this.checkGuard(guard, step, row);
    const value = evaluate(root, inputsAt(step, row, this.monitors));
    if (value === undefined) throw new TypeError('The host was given a graph that needs a device.');
    return Number(value);
  }
}
