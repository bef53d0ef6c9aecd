/** An objective or its gradient is not finite, although the run has got to its end. */
export class NonFiniteGradientError extends Error {
  override readonly name = 'NonFiniteGradientError';
}

export function nonFiniteTerm(names: readonly string[], value: number, member?: string): Error {
  return new NonFiniteGradientError(
    `The objective's term of ${names.join(' and ')} is ${value}${member ? ` in ${member}` : ''}.\n` +
      '  Look for cells that are missing in the run, but observed in the data.',
  );
}

export function nonFiniteGradient(unknown: string): Error {
  return new NonFiniteGradientError(
    `The gradient by ${unknown} is not finite, although the objective is.\n` +
      '  A long chaotic run can overflow it: take fewer steps, or f64. Otherwise look for a slope ' +
      'that is infinite, or for missing cells that the update does not pass over.',
  );
}
