/** A wrong chunk size or memory limit, or a grid that fits nowhere. The message gives the sizes. */
export class CapacityError extends Error {
  override readonly name = 'CapacityError';
  readonly inputError = true;
}
