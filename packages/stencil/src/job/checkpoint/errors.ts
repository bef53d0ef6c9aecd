/** A checkpoint that cannot be resumed: it is damaged, too new, or of another run. */
export class CheckpointError extends Error {
  override readonly name = 'CheckpointError';
  readonly inputError = true;
}
