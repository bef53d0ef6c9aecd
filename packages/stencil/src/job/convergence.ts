/** Whether a run met its `until` conditions, and the error for one that had to. */
import { hasArrived, timeOf } from '../ir/clock.js';
import type { Model } from '../ir/model.js';
import type { RunState } from '../runtime/state.js';
import { fusionOf } from '../plan/fusion.js';
import type { RunResult } from './options.js';

/** A run ended with an `until` unmet. Its outputs are written, and its fields can be read. */
export class NotConvergedError extends Error {
  override readonly name = 'NotConvergedError';

  constructor(
    message: string,
    /** What the run did. */
    readonly result: RunResult,
  ) {
    super(message);
  }
}

/** Undefined for a stencil with neither `until` nor `time`. */
export function hasConverged(model: Model, state: RunState): boolean | undefined {
  const { run, loops } = fusionOf(model);
  if (!model.clock && !loops.some(({ until }) => until)) return undefined;
  const isThere = !model.clock || hasArrived(model, state.scalars);
  return !state.unmet && (state.converged || (!run.until && isThere));
}

/** Why a run has not converged. */
export function shortfallOf(model: Model, { step, monitors, scalars, unmet }: RunState): string {
  const { run, clock } = model;
  if (unmet) {
    return `an inner loop ended with its until unmet at t = ${unmet.first}. Allow more with repeat.`;
  }
  if (clock && !run.until) {
    return `its ${step} steps reach time ${timeOf(model, scalars)}, not ${clock.end}. Allow more steps.`;
  }
  const values = run.monitors
    .filter(({ name }) => Object.hasOwn(monitors, name))
    .map(({ name }) => `${name} = ${monitors[name]!.toPrecision(4)}`);
  const shown = values.length > 0 ? ` (${values.join(', ')})` : '';
  if (hasArrived(model, scalars))
    return `until is still unmet at the end${shown}. Allow more time.`;
  return `until is still unmet after ${step} steps${shown}. Allow more steps.`;
}

export function notConverged(model: Model, shortfall: string, result: RunResult): Error {
  return new NotConvergedError(
    `${model.name} did not converge: ${shortfall}\n` +
      '  To accept the result as it is, use `requireConverged: false`.',
    result,
  );
}
