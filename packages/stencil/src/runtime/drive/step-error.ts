/** A run that counts time has found no step that gets it any further. */
export class TimeStepError extends Error {
  override readonly name = 'TimeStepError';

  /** @param member In a batch, which one. */
  constructor(
    method: string | undefined,
    readonly time: number,
    dt: number,
    member: string | undefined,
  ) {
    const when = `at time ${time}${member === undefined ? '' : ` of ${member}`}`;
    super(
      method === 'rk45' && dt >= 0
        ? `No step is short enough to meet the tolerance ${when}.\n` +
            '  The solution may blow up there, or a rate may be NaN. Stiff terms need an implicit step, by solve.'
        : `time.step is ${dt} ${when}, which gets the run no further.\n` +
            '  It must be positive. If it follows a monitor that has grown without bound, make it smaller.',
    );
  }
}
