import type { Note } from './addon.js';

/** Another rank failed. The message is that rank's, after its number. */
export class RankError extends Error {
  override readonly name = 'RankError';

  /** @param inputError The failure was a mistake in what the user gave. */
  constructor(
    readonly rank: number,
    message: string,
    readonly inputError: boolean,
  ) {
    super(`On rank ${rank}: ${message}`);
  }
}

/** Short enough that MPI sends it at once, whatever the sender does next. */
const MOST_CHARACTERS = 2000;

export function noteOf(rank: number, error: unknown): Note {
  const message = error instanceof Error ? error.message : String(error);
  const inputError = error instanceof Error && 'inputError' in error && error.inputError === true;
  return JSON.stringify([rank, message.slice(0, MOST_CHARACTERS), inputError]);
}

export function errorOf(note: Note): RankError {
  return new RankError(...(JSON.parse(note) as [number, string, boolean]));
}
