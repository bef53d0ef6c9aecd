/** The child of `decoderProcess`: loads the module that it is given, and answers calls to it. */
import type { Call, Reply } from './decoder-process.js';

async function answer(work: () => unknown): Promise<void> {
  let reply: Reply;
  try {
    reply = { value: await work() };
  } catch (error) {
    // After a trap, the library's memory cannot be trusted.
    if (error instanceof Error && error.name === 'RuntimeError') process.exit(1);
    const { message = String(error), inputError } = Object(error);
    reply = { failure: message, inputError };
  }
  process.send!(reply);
}

// These reach the whole process group, and the parent may still have to read before it stops.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
process.on('disconnect', () => process.exit());

await answer(async () => {
  const module = await import(process.argv[2]!);
  process.on('message', ({ name, args }: Call) => answer(() => module[name](...args)));
});
