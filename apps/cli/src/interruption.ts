import { printNote } from './terminal/report.js';

/** A signal stopped the work. */
class InterruptedError extends Error {
  override readonly name = 'InterruptedError';
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** npm and MPI launchers pass on a Ctrl-C that we have had already, so an echo is not a second one. */
const ECHO_MILLISECONDS = 500;
/** How long work with nothing to save gets to stop by itself. A driver's build cannot be stopped. */
const PATIENCE_MILLISECONDS = 800;
/** Enough to print the error. */
const LAST_WORDS_MILLISECONDS = 100;

/**
 * Does work that stops in good order on a signal. A second signal exits at once.
 *
 * @param hasUnsaved Whether the work must be waited for, however long it takes to stop.
 */
export async function interruptibly<Result>(
  note: string,
  work: (signal: AbortSignal) => Promise<Result>,
  hasUnsaved = (): boolean => false,
): Promise<Result> {
  const controller = new AbortController();
  let firstAt = 0;
  let patience: NodeJS.Timeout | undefined;
  let giveUp: () => void;
  const givenUp = new Promise<never>((_, reject) => {
    giveUp = () => {
      if (hasUnsaved()) return;
      reject(controller.signal.reason);
      setTimeout(() => process.exit(1), LAST_WORDS_MILLISECONDS).unref();
    };
  });
  const onSignal = (name: NodeJS.Signals): void => {
    if (!controller.signal.aborted) {
      firstAt = performance.now();
      printNote(`${note} Press Ctrl-C again to quit at once.`);
      controller.abort(new InterruptedError(`Stopped by ${name}.`));
      patience = setTimeout(giveUp, PATIENCE_MILLISECONDS);
    } else if (name !== 'SIGHUP' && performance.now() - firstAt > ECHO_MILLISECONDS) {
      // A closing terminal may send several hang-ups, and none of them is impatience.
      process.exit(1);
    }
  };
  for (const name of SIGNALS) process.on(name, onSignal);
  try {
    return await Promise.race([work(controller.signal), givenUp]);
  } finally {
    clearTimeout(patience);
    for (const name of SIGNALS) process.off(name, onSignal);
  }
}
