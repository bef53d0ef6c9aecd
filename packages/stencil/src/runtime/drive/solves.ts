/** Has the executor solve, counts the iterations, and stops the run where a solve fails. */
import { labelOf, type Model } from '../../ir/model.js';
import { fieldAt } from '../../ir/reach.js';
import type { PlannedSolve } from '../../plan/fusion.js';
import type { Moment } from '../../plan/orders.js';
import { SolveError, type Outcome } from '../solve/failure.js';
import type { FiniteWatch } from './finite.js';
import type { GuardWatch } from './guards.js';
import type { Member } from './member.js';
import type { OrderQueue } from './order-queue.js';

export class SolveWatch {
  /** While it is defined, failures gather here, since the attempt at the step may yet be rejected. */
  private deferred: SolveError[] | undefined;

  constructor(
    private readonly model: Model,
    private readonly queue: OrderQueue,
    private readonly guards: GuardWatch,
    private readonly finite: FiniteWatch | undefined,
  ) {}

  async solve(planned: PlannedSolve, member: Member, moment: Moment): Promise<Outcome> {
    const { queue, finite } = this;
    const outcome = await queue.solve(planned, moment);
    const { iterations, failure } = outcome;
    const field = labelOf(fieldAt(this.model, planned.solve.field));
    member.iterations = {
      ...member.iterations,
      [field]: (member.iterations?.[field] ?? 0) + iterations,
    };
    if (!failure) return outcome;

    const after = { ...moment, step: moment.step + 1 };
    if (!this.deferred) {
      // A broken rule, or a field that has overflowed, is the cause, and has an error of its own.
      this.guards.checkStages(queue, after);
      finite?.check(after);
      await queue.flush();
      if (finite?.fault) return outcome;
    }
    const circumstances = finite?.circumstancesOf(member.index) ?? { origins: [] };
    const error = new SolveError(field, after.step, { iterations, failure }, circumstances);
    if (!this.deferred) throw error;
    this.deferred.push(error);
    return outcome;
  }

  /** Makes an attempt at a step, and returns the first failure in it. */
  async during(attempt: () => Promise<void>): Promise<SolveError | undefined> {
    const failures = (this.deferred = []);
    await attempt().finally(() => (this.deferred = undefined));
    return failures[0];
  }
}
