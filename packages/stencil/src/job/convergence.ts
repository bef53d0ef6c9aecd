/** Whether a run met its `until` conditions, and the error for one that had to. */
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

/** Undefined for a stencil with no `until`. */
export function hasConverged(model: Model, state: RunState): boolean | undefined {
  const { run, loops } = fusionOf(model);
  if (!loops.some(({ until }) => until)) return undefined;
  return !state.unmet && (state.converged || !run.until);
}

/** Why a run has not converged. */
export function shortfallOf({ run }: Model, { step, monitors, unmet }: RunState): string {
  if (unmet) {
    return `an inner loop ended with its until unmet at t = ${unmet.first}. Allow more with repeat.`;
  }
  const values = run.monitors
    .filter(({ name }) => Object.hasOwn(monitors, name))
    .map(({ name }) => `${name} = ${monitors[name]!.toPrecision(4)}`);
  const shown = values.length > 0 ? ` (${values.join(', ')})` : '';
  return `until is still unmet after ${step} steps${shown}. Allow more steps.`;
}

export function notConverged(model: Model, shortfall: string, result: RunResult): Error {
  return new NotConvergedError(
    `${model.name} did not converge: ${shortfall}\n` +
      '  To accept the result as it is, use `requireConverged: false`.',
    result,
  );
}
