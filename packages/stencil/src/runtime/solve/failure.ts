/** Why a solve gave up, in its user's terms. */

export interface Failure {
  readonly reason: 'stalled' | 'diverged' | 'not finite' | 'rounding' | 'no solution';
  /** The estimated relative error, or the share of the right side that has no solution. */
  readonly error: number;
  readonly tolerance: number;
  readonly real: 'f32' | 'f64';
  /** What is unusual in the matrix. */
  readonly traits: readonly ('negativeSum' | 'negativeWeight' | 'asymmetry')[];
}

export interface Outcome {
  readonly iterations: number;
  readonly failure?: Failure;
  /** Some region's solution is fixed only up to a constant. */
  readonly isSingular?: boolean;
}

const brief = (value: number): string =>
  Number.isFinite(value) ? String(Number(value.toPrecision(2))) : 'infinity';

function likelyCause({ traits, real }: Failure): string {
  if (traits.includes('negativeSum')) {
    return 'The equation is likely indefinite, as for a wave of one frequency. Check the signs of its terms: p - dt * laplace(p) is definite.';
  }
  if (traits.includes('asymmetry')) {
    return 'Flow likely outweighs diffusion within a cell, or the equation has no single solution. Use advect, add diffusion, or refine the grid.';
  }
  if (traits.includes('negativeWeight')) {
    return 'A coefficient is likely negative, or the equation is too far from one of second order. Check the signs, or split it in two.';
  }
  return `The coefficients likely span more than ${real} can hold apart. Use ${real === 'f32' ? 'f64, or ' : ''}0 for an insulator and where for a perfect conductor.`;
}

function describe(
  failure: Failure,
  iterations: number,
  origins: readonly string[],
): [string, string] {
  const { reason, error, tolerance, real } = failure;
  const reached = `after ${iterations} iterations, at an estimated error of ${brief(error)} where the tolerance is ${brief(tolerance)}`;
  switch (reason) {
    case 'not finite':
      return origins.length > 0
        ? [
            `met the missing cells of ${origins.join(' and ')}`,
            'Fill them in first, or leave them out with where and isnan().',
          ]
        : [
            'met a value that is NaN or infinite',
            'If the values grew until they overflowed, the time step is too large. Otherwise look in the equation for a division by zero.',
          ];
    case 'no solution':
      return [
        `has no solution: ${brief(100 * error)}% of the right side is a net source in a closed region`,
        'With no fixed value on its boundary, the right side must sum to 0 there. Subtract its mean, or fix a value with a boundary or with where.',
      ];
    case 'rounding':
      return [
        `stalled ${reached}`,
        `That is as close as rounding in ${real} allows. Raise the tolerance${real === 'f32' ? ', or use f64' : ''}.`,
      ];
    default:
      return [`${reason} ${reached}`, likelyCause(failure)];
  }
}

/** A `solve` stalled, diverged, met a value that is not finite, or has no solution. */
export class SolveError extends Error {
  override readonly name = 'SolveError';

  /** @internal */
  constructor(
    /** The unknown, with any component. */
    readonly field: string,
    /** The step in which it failed, counted from 1. */
    readonly step: number,
    { failure, iterations }: Required<Omit<Outcome, 'isSingular'>>,
    {
      member,
      origins,
    }: { readonly member?: string | undefined; readonly origins: readonly string[] },
  ) {
    const [what, hint] = describe(failure, iterations, origins);
    super(
      `In step ${step} (t = ${step - 1})${member ? ` of ${member}` : ''}, the solve for ${field} ${what}.\n  ${hint}`,
    );
  }
}
