/** A mistake on the command line. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
  readonly inputError = true;
}
