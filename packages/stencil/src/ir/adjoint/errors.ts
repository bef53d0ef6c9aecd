/** A gradient was asked of something that has none. */
export class NoDerivativeError extends Error {
  override readonly name = 'NoDerivativeError';
  readonly inputError = true;

  constructor(cause: string, fix: string) {
    super(`${cause}.\n  ${fix}`);
  }
}
