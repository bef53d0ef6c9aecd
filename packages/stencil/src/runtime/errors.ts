/** Where and when a field first held a value that is not finite. */
export interface NonFiniteCell {
  /** As in the stencil, with any component: `u` or `f[2]`. Or a monitor's name. */
  readonly field: string;
  /** x first. Padding lies below 0 and beyond the shape. Empty for a monitor. */
  readonly cell: readonly number[];
  readonly value: 'NaN' | 'infinite';
  /** How many steps were done. 0 means that the field's `init` is at fault. */
  readonly step: number;
}

/** Missing cells that have spread further than one step takes them. */
export interface Flood {
  readonly origins: readonly string[];
  readonly allowed: number;
  readonly count: number;
  /** No cell of the field is left. */
  readonly isTotal: boolean;
}

/** What else is known of a run that has turned non-finite. */
export interface Circumstances {
  readonly flood?: Flood | undefined;
  /** In a batch, which one. */
  readonly member?: string | undefined;
  /** Where the run cannot be replayed to find the very step. */
  readonly lastGoodStep?: number | undefined;
  /** That of `evolve`, if there is one. */
  readonly method?: string | undefined;
  /** One that holds NaN or an infinity. */
  readonly table?: string | undefined;
}

const CAUSES = 'a division by zero, or a root or logarithm of a negative number.';

function describe(
  { field, cell, value, step }: NonFiniteCell,
  circumstances: Circumstances,
): string {
  const { flood, member, lastGoodStep, method, table } = circumstances;
  const place = `cell (${cell.join(', ')})`;
  const exactly = step === 0 ? 'at step 0' : `in step ${step} (t = ${step - 1})`;
  const when =
    (lastGoodStep === undefined ? exactly : `between steps ${lastGoodStep} and ${step}`) +
    (member === undefined ? '' : ` of ${member}`);
  if (flood) {
    const extent = flood.isTotal
      ? `no finite cell of ${field} is left ${when}`
      : `NaN cells grew from ${flood.allowed} to ${flood.count} ${when}, with the first of ${field} at ${place}`;
    return (
      `The missing cells of ${flood.origins.join(' and ')} flood the run: ${extent}.\n` +
      '  Fill them in first, or have the update pass over them with isnan().'
    );
  }
  const choice =
    method && method !== 'rk45'
      ? '\n  Leave out step, and any method, from time to let the engine choose a stable step.'
      : '';
  const data = table ? `\n  The table ${table} holds a value that is not finite.` : '';
  if (cell.length === 0)
    return `The monitor ${field} is NaN ${when}.${data}\n  Look in it for ${CAUSES}${step > 0 ? choice : ''}`;
  if (step === 0) {
    return `The init of ${field} is ${value} at ${place}, ${when}.${data}\n  Look in it for ${CAUSES}`;
  }
  return (
    `${field} turned ${value} ${when}, first at ${place}.${data}\n` +
    `  If the values grew until they overflowed, the time step is too large. Otherwise look for ${CAUSES}${choice}`
  );
}

/** A run turned non-finite, or the missing cells that it started with went on spreading. */
export class NonFiniteError extends Error implements NonFiniteCell {
  override readonly name = 'NonFiniteError';
  readonly field: string;
  readonly cell: readonly number[];
  readonly value: 'NaN' | 'infinite';
  readonly step: number;

  constructor({ field, cell, value, step }: NonFiniteCell, circumstances: Circumstances = {}) {
    super(describe({ field, cell, value, step }, circumstances));
    this.field = field;
    this.cell = cell;
    this.value = value;
    this.step = step;
  }
}
