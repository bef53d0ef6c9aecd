/**
 * Runs decoders in a child process, so that their crash or hang is an error that names the file.
 * A worker thread would not do: a fault in native code, or V8 running out of memory, ends the
 * whole process.
 */
import { type ChildProcess, fork } from 'node:child_process';
import { createRequire } from 'node:module';
import { extname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { GridInputError, GridStorageError } from '../model/errors.js';

export interface Call {
  readonly name: string;
  readonly args: readonly unknown[];
}

export type Reply =
  { readonly value: unknown } | { readonly failure: string; readonly inputError?: boolean };

/** A module's functions, called from afar. Arguments and results are copied, as in `structuredClone`. */
export type Remote<Module> = <Name extends keyof Module & string>(
  name: Name,
  ...args: Module[Name] extends (...args: infer Args) => unknown ? Args : never
) => Promise<Module[Name] extends (...args: never) => infer Result ? Awaited<Result> : never>;

const EXTENSION = extname(import.meta.url);

/** The child's next message. Rejects if it ends, or takes more than `seconds`. */
function nextReply(child: ChildProcess, seconds: number): Promise<Reply> {
  return new Promise((resolve, reject) => {
    // Counting ticks leaves out the time for which this process is suspended or busy.
    let ticks = 0;
    const clock = setInterval(() => {
      if (++ticks > seconds) fail(`its decoder did not finish in ${seconds} s`);
    }, 1000);
    const onEnd = (): void => fail('its decoder crashed');
    function stopWaiting(): void {
      clearInterval(clock);
      child.off('message', onMessage).off('exit', onEnd).off('error', onEnd);
    }
    function onMessage(reply: Reply): void {
      stopWaiting();
      resolve(reply);
    }
    function fail(reason: string): void {
      stopWaiting();
      child.kill('SIGKILL');
      reject(new Error(reason));
    }
    child.on('message', onMessage).on('exit', onEnd).on('error', onEnd);
  });
}

async function start(module: URL): Promise<ChildProcess> {
  const loader = (): string => pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href;
  const child = fork(new URL(`host.decoder${EXTENSION}`, import.meta.url), [module.href], {
    execArgv: EXTENSION === '.ts' ? ['--import', loader()] : [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  // An idle child keeps nothing waiting, and a busy one must not outlive this process.
  const stop = (): boolean => child.kill('SIGKILL');
  process.once('exit', stop);
  child.on('error', stop).once('exit', () => process.off('exit', stop));
  child.unref();
  child.channel?.unref();

  const reply = await nextReply(child, 120).catch(() => ({ failure: 'its process did not start' }));
  if ('value' in reply) return child;
  stop();
  throw new GridStorageError(`Cannot load a decoder: ${reply.failure}`);
}

/**
 * The exports of a module, run one call at a time in a process that starts on first use, and again
 * after a crash. Make each call inside `decoding`, which names the file.
 *
 * @param module A file `NAME.decoder.ts` beside the caller, without its `.ts`. The build makes
 * each such file an entry, so NAME must be unique in the package.
 * @param seconds How long one call may take.
 */
export function decoderProcess<Module>(module: URL, seconds = 60): Remote<Module> {
  let child: ChildProcess | undefined;
  let turn: Promise<unknown> = Promise.resolve();

  async function send(call: Call): Promise<unknown> {
    if (!child?.connected || child.killed) child = await start(new URL(module.href + EXTENSION));
    child.send(call);
    const reply = await nextReply(child, seconds);
    if ('value' in reply) return reply.value;
    throw new (reply.inputError ? GridInputError : Error)(reply.failure);
  }

  return (name, ...args) => {
    const result = turn.then(() => send({ name, args }));
    turn = result.then(
      () => undefined,
      () => undefined,
    );
    return result as never;
  };
}
