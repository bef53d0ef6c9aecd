/** One job on many files. While one is computed, others are being read and written. */
import { availableParallelism } from 'node:os';
import { range } from '../../ir/space.js';
import { StencilError } from '../../language/file/site.js';
import { linksOf, loadChain, type Stencils } from '../chain/links.js';
import { Cleanup } from '../cleanup.js';
import { Communicator } from '../communicator.js';
import { NotConvergedError } from '../convergence.js';
import { describeDevices, ownContexts } from '../execution.js';
import { runChain } from '../job.js';
import { checkOptions, EACH } from '../known-options.js';
import { warn } from '../load.js';
import type { EachOptions, EachResult, FileResult } from '../options.js';
import { pathsWritten } from '../paths.js';
import { filesOf, makeFolders, optionsFor } from './files.js';
import { Reuse } from './reuse.js';

/** For each device: one to read, one to compute, and the rest to compress, which takes longest. */
const FILES_AT_ONCE = Math.min(8, 2 + availableParallelism());

/** Some files of `runEach` failed. The others are done. */
export class FilesFailedError extends Error {
  override readonly name = 'FilesFailedError';
  /** Whether each failure was a mistake in what was given, such as a damaged file. */
  readonly inputError: boolean;

  constructor(readonly result: EachResult) {
    const failed = result.files.filter(({ error }) => error);
    const messages = failed.map(({ input, error }) =>
      error!.message.includes(input) ? error!.message : `${input}: ${error!.message}`,
    );
    const isCommon =
      failed.length > 1 && new Set(failed.map(({ error }) => error!.message)).size === 1;
    const lines = isCommon ? [failed[0]!.error!.message] : messages;
    super([`${failed.length} of ${result.files.length} files failed:`, ...lines].join('\n  '));
    this.inputError = failed.every(({ error }) => error!.inputError);
  }
}

/**
 * Runs a stencil, or a chain, once for each file, which starts the first field. `{name}` in any
 * path stands for the file's name without its extension. Devices and ranks share out the files.
 *
 * @throws {@link FilesFailedError} at the end, if any file failed.
 */
export async function runEach(stencils: Stencils, options: EachOptions): Promise<EachResult> {
  checkOptions(options, 'runEach', EACH);
  const { each, onFile, exchange, ...job } = options;
  if (each === undefined) throw new StencilError('runEach needs `each`: a pattern, or paths.');
  const ranks = new Communicator(exchange);
  const started = performance.now();
  await using cleanup = new Cleanup();
  const own: [number, FileResult][] = [];
  try {
    const chain = await loadChain(stencils, job);
    // A name that no stencil has is no fault of any file.
    linksOf(chain, job);
    const files = await filesOf(options);
    const waiting = [...files.entries()].filter(([index]) => index % ranks.size === ranks.rank);
    const count = waiting.length;
    const warned = new Set<string>();
    const onWarning = (message: string): void => {
      if (!warned.has(message)) warn(job, message);
      warned.add(message);
    };
    const workers = ownContexts(job, ranks).flatMap((context) => {
      const reuse = new Reuse(context, job, count);
      cleanup.defer(() => reuse[Symbol.asyncDispose]());
      const common = { ...job, context, memory: reuse.memory, onWarning };
      return range(FILES_AT_ONCE).map(() => async (): Promise<void> => {
        for (let next = waiting.shift(); next && !job.signal?.aborted; next = waiting.shift()) {
          const [index, file] = next;
          const filled = optionsFor(file, common);
          const outcome = await makeFolders(filled)
            .then(() => runChain(chain, filled, reuse))
            .then((result) => ({ result }), failureOf);
          const outputs =
            'result' in outcome ? pathsWritten({ ...filled, checkpoint: undefined }) : [];
          own.push([index, { input: file.path, outputs, ...outcome }]);
          if (ranks.isLeader) onFile?.(own.at(-1)![1], own.length, count);
        }
      });
    });
    // The devices take turns in this list, so that each has a file before any has two.
    const order = range(workers.length).sort((a, b) => (a % FILES_AT_ONCE) - (b % FILES_AT_ONCE));
    await Promise.all(order.map((worker) => workers[worker]!()));
    job.signal?.throwIfAborted();
  } catch (error) {
    exchange?.fail(error);
    throw error;
  }
  const all = (await ranks.gather(own)).flat().sort(([a], [b]) => a - b);
  const result = {
    ...describeDevices(job),
    seconds: (performance.now() - started) / 1000,
    files: all.map(([, file]) => file),
  };
  if (result.files.some(({ error }) => error)) throw new FilesFailedError(result);
  return result;
}

function failureOf(thrown: Error): Pick<FileResult, 'error' | 'result'> {
  const { name, message, inputError = false } = thrown as Error & { inputError?: boolean };
  return {
    ...(thrown instanceof NotConvergedError && { result: thrown.result }),
    error: { name, message, inputError },
  };
}
