import { cellCount } from '@halocline/grid';
import { checkOptions } from '../known-options.js';
import type { StencilSource } from '../load.js';
import { GRADIENT } from './known-options.js';
import type { GradientOptions, GradientResult } from './options.js';
import { paramsIn, withSession } from './session.js';

/**
 * Runs a stencil forwards and back, for an objective's derivatives by params, tables and starting
 * fields. They are those of the run as it is computed, with its counts of steps and rounds held fixed.
 *
 * @throws {@link StencilError} or another error with `inputError`, for a mistake in what was given.
 * @throws {@link NoDerivativeError} for a stencil that cannot be differentiated.
 * @throws {@link NonFiniteError} if the run turns non-finite.
 * @throws {@link NotConvergedError} if an `until` is unmet.
 */
export async function gradient(
  stencil: StencilSource,
  options: GradientOptions,
): Promise<GradientResult> {
  checkOptions(options, 'gradient', GRADIENT);
  return withSession(stencil, options, false, async ({ problem, evaluator, finish }) => {
    const { value, gradient: vector, steps } = await evaluator.evaluate();
    const cells = cellCount(problem.shape) * steps.reduce((sum, own) => sum + own);
    return {
      ...(await finish(value, vector)),
      gradients: paramsIn(problem, vector),
      steps: steps.reduce((most, own) => Math.max(most, own)),
      cellsPerSecond: cells === 0 ? 0 : cells / evaluator.seconds,
    };
  });
}
