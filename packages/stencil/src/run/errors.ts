/** Where and when a field first held a value that is not finite. */
export interface NonFiniteCell {
  /** As in the stencil, with any component: `u` or `f[2]`. */
  readonly field: string;
  /** x first. Padding lies below 0 and beyond the shape. */
  readonly cell: readonly number[];
  readonly value: 'NaN' | 'infinite';
  /** How many steps were done. 0 means that the field's `init` is at fault. */
  readonly step: number;
}

/** A run turned non-finite. NaN or infinities that it started with do not count. */
export class NonFiniteError extends Error implements NonFiniteCell {
  override readonly name = 'NonFiniteError';
  readonly field: string;
  readonly cell: readonly number[];
  readonly value: 'NaN' | 'infinite';
  readonly step: number;

  constructor({ field, cell, value, step }: NonFiniteCell) {
    const place = `cell (${cell.join(', ')})`;
    super(
      step === 0
        ? `The init of ${field} is ${value} at ${place}, at step 0.\n` +
            '  Look in it for a division by zero, or a root or logarithm of a negative number.'
        : `${field} turned ${value} in step ${step} (t = ${step - 1}), first at ${place}.\n` +
            '  If the values grew until they overflowed, the time step is too large. ' +
            'Otherwise look for a division by zero, or a root or logarithm of a negative number.',
    );
    this.field = field;
    this.cell = cell;
    this.value = value;
    this.step = step;
  }
}

/** A run that had to converge reached its last step with `until` unmet. */
export class NotConvergedError extends Error {
  override readonly name = 'NotConvergedError';
}
