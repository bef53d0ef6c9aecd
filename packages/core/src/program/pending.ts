import { ClosedError } from '../errors.js';

/** Any interval will do: the timer only keeps the process alive. */
const AN_HOUR = 3_600_000;

/**
 * The builds that are under way in a context. No driver can stop one, so a backend's build does not
 * keep the process alive. This does, for as long as the result is wanted.
 */
export class PendingBuilds {
  readonly #abandon = new Set<(reason: unknown) => void>();

  /** @param discard Gets a result that comes after it was given up. */
  track<Result>(
    start: () => Promise<Result>,
    signal?: AbortSignal,
    discard?: (result: Result) => void,
  ): Promise<Result> {
    const outcome = new Promise<Result>((resolve, reject) => {
      signal?.throwIfAborted();
      const timer = setInterval(() => {}, AN_HOUR);
      const end = (): boolean => {
        clearInterval(timer);
        signal?.removeEventListener('abort', onAbort);
        return this.#abandon.delete(abandon);
      };
      const abandon = (reason: unknown): void => {
        end();
        // Whoever gave it up need not also catch it.
        outcome.catch(() => {});
        reject(reason);
      };
      const onAbort = (): void => abandon(signal!.reason);
      signal?.addEventListener('abort', onAbort);
      this.#abandon.add(abandon);
      start().then(
        (result) => (end() ? resolve(result) : discard?.(result)),
        (error: unknown) => end() && reject(error),
      );
    });
    return outcome;
  }

  abandonAll(): void {
    for (const abandon of this.#abandon) abandon(new ClosedError('The context'));
  }
}
