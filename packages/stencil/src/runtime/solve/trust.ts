/** Where an iteration's own account of its error falls short, and by how much. */
import type { Model } from '../../ir/model.js';
import { volumeOf } from '../../ir/region.js';
import { ROUNDOFF } from '../../ir/solve/terms.js';
import { LEAST_GAIN, type Convergence } from './convergence.js';
import type { Matrix } from './matrix.js';

/** Roundoffs of a vector's size that the sums of a whole iteration may come to. */
export const TRUSTED_ROUNDOFFS = 200;

/** Roundoffs of each product with the matrix, which the gain magnifies. */
const GAIN_ROUNDOFFS = 8;

/** Beyond this, a part's level has no effect on a residual that the type can hold. */
const MOST_CONTRAST = { f32: 2 ** 30, f64: 2 ** 50 } as const;

/**
 * A coarse cell may join two good conductors across a poor one. An error in their levels then shrinks
 * by nearly the contrast in what multigrid makes of the residual, and hides behind all the others.
 */
export const hiddenGainOf = ({ contrast }: Matrix, { real }: Model): number =>
  Math.min(contrast, MOST_CONTRAST[real]) / 4;

/** How far rounding may have taken a round's solution from the one that its residual speaks of. */
export function driftOf(matrix: Matrix, model: Model, round: Convergence): number {
  const { real, shape } = model;
  const { first, solution, peak, gain } = round;
  // Rounding loses less than the corrections themselves, however the matrix magnifies it.
  const most = LEAST_GAIN * peak;
  if (matrix.has('asymmetry')) return most;
  // A start may be rough. Its residual's rounding is then noise, which the inverse sums over the grid.
  const spread = Math.max(...shape) ** 2 / Math.sqrt(volumeOf(shape));
  const size = Math.max(solution.largest, first!.solution.largest);
  const roundoffs =
    TRUSTED_ROUNDOFFS * size +
    GAIN_ROUNDOFFS * gain * peak +
    matrix.contrast * spread * Math.min(first!.solution.largest, first!.correction.largest);
  // Terms of both signs round by more than their sum does, so it counts how far the solution has moved.
  const way = matrix.isMonotone ? 0 : Math.min(gain * peak, size);
  return Math.min(most, ROUNDOFF[real] * roundoffs) + ROUNDOFF[real] * GAIN_ROUNDOFFS * gain * way;
}

/** The relative error that no round can see: the gain magnifies the rounding of weights that cancel. */
export function floorOf(matrix: Matrix, model: Model, gain: number): number {
  if (!matrix.has('cancellation')) return 0;
  return (ROUNDOFF[model.real] * gain) / Math.max(1, hiddenGainOf(matrix, model));
}
