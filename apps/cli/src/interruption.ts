import { printNote } from './terminal/report.js';

/** A signal stopped the work. */
class InterruptedError extends Error {
  override readonly name = 'InterruptedError';
}

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;
/** npm and MPI launchers pass on a Ctrl-C that we have had already, so an echo is not a second one. */
const ECHO_MILLISECONDS = 500;

/** Does work that stops in good order on Ctrl-C or SIGTERM. A second signal exits at once. */
export async function interruptibly<Result>(
  note: string,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  let firstAt = 0;
  const onSignal = (name: NodeJS.Signals): void => {
    if (!controller.signal.aborted) {
      firstAt = performance.now();
      printNote(`${note} Press Ctrl-C again to quit at once.`);
      controller.abort(new InterruptedError(`Stopped by ${name}.`));
    } else if (performance.now() - firstAt > ECHO_MILLISECONDS) {
      process.exit(1);
    }
  };
  for (const name of SIGNALS) process.on(name, onSignal);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of SIGNALS) process.off(name, onSignal);
  }
}
