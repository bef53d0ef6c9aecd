/** A run from files to files. */
import { spatialShape, wholeBox, type ReadableGrid } from '@halocline/grid';
import { budgetOf, deviceRoom } from '../plan/budget.js';
import { HandOver } from './chain/hand-over.js';
import { linksOf, loadChain, type Loaded, type Stencils } from './chain/links.js';
import { Cleanup } from './cleanup.js';
import { Communicator } from './communicator.js';
import { notConverged, NotConvergedError } from './convergence.js';
import type { Reuse } from './each/reuse.js';
import { checkCount, contextsOf } from './execution.js';
import { checkOptions, JOB } from './known-options.js';
import { limitsOf } from './limits.js';
import type { JobOptions, RunResult } from './options.js';
import { checkPathsApart, overwrittenInputs } from './paths.js';
import { prepareRun, type Outcome, type StencilRun } from './stencil-run.js';

/**
 * Runs a stencil from input files to output files. Whatever is wrong with a path, a shape or a
 * name is found before the first step. If the job fails, no output appears but snapshots already
 * taken.
 *
 * @param stencils A list is a chain. The outputs are the last stencil's.
 * @throws {@link StencilError} or another error with `inputError`, for a mistake in what was given.
 * @throws {@link NonFiniteError} if the run turns non-finite.
 * @throws {@link NotConvergedError} if an `until` is unmet. The outputs are written all the same.
 */
export async function runJob(stencils: Stencils, options: JobOptions): Promise<RunResult> {
  checkOptions(options, 'runJob', JOB);
  const { exchange } = options;
  const silent = { onWarning: () => {}, onProgress: undefined, onBuild: undefined };
  try {
    const chain = await loadChain(stencils, options);
    return await runChain(chain, exchange?.rank ? { ...options, ...silent } : options);
  } catch (error) {
    // All ranks come to that one together, and none must cut another's last message short.
    if (!(error instanceof NotConvergedError)) exchange?.fail(error);
    throw error;
  }
}

/**
 * A signal that ends the work wherever it is, with no wait for ranks that may be gone. It follows
 * the caller's until `protect` is called, once there is something to save.
 */
function interruption(
  { signal, exchange }: JobOptions,
  cleanup: Cleanup,
): { interrupt: AbortSignal; protect(): void } {
  const controller = new AbortController();
  const giveUp = (): void => {
    controller.abort(signal?.reason);
    exchange?.fail(signal?.reason);
  };
  const protect = (): void => signal?.removeEventListener('abort', giveUp);
  signal?.addEventListener('abort', giveUp);
  cleanup.defer(async () => protect());
  return { interrupt: controller.signal, protect };
}

export async function runChain(
  chain: readonly Loaded[],
  options: JobOptions,
  reuse?: Reuse,
): Promise<RunResult> {
  checkCount('--out-every', options.outEvery, 1);
  checkCount('--checkpoint-every', options.checkpoint?.every, 1);
  checkPathsApart(options);
  options.signal?.throwIfAborted();
  const links = linksOf(chain, options);
  const overwritten = new Set<string>();
  const guardInputs = async (outputs: JobOptions['outputs']): Promise<void> => {
    for (const { source, stencil } of chain) {
      for (const path of await overwrittenInputs(source, stencil, { ...options, outputs }))
        overwritten.add(path);
    }
  };
  await guardInputs(options.outputs);

  await using cleanup = new Cleanup();
  const ranks = new Communicator(options.exchange);
  const job = {
    ranks,
    cleanup,
    overwritten,
    guardInputs,
    reuse,
    ...interruption(options, cleanup),
  };
  const runs: StencilRun[] = [];
  for (const link of links) runs.push(await prepareRun(link, job, runs.at(-1)));
  const execute = (): Promise<Outcome[]> => executeAll(runs, options, ranks);
  if (reuse) await Promise.all(runs.at(-1)!.inputs.map(({ grid }) => decodeAhead(grid)));
  const outcomes = await (reuse ? reuse.inTurn(execute) : execute());
  await outcomes.at(-1)!.commit();

  const names = chain.map(({ stencil }) => stencil.name);
  const result = outcomes.length > 1 ? resultOfChain(names, outcomes) : outcomes[0]!.result;
  const failed = outcomes.findIndex(({ shortfall }) => shortfall !== undefined);
  if (failed < 0 || options.requireConverged === false) return result;
  throw notConverged(runs[failed]!.batch.model, outcomes[failed]!.shortfall!, result);
}

/** An image is decoded whole, and kept, when its first cell is read. */
function decodeAhead(grid: ReadableGrid): Promise<void> {
  return grid.read(wholeBox(grid.shape.map(() => 1)), new Float64Array(1));
}

async function executeAll(
  runs: readonly StencilRun[],
  options: JobOptions,
  ranks: Communicator,
): Promise<Outcome[]> {
  await using cleanup = new Cleanup();
  const room = deviceRoom(budgetOf(contextsOf(options)[0].device, limitsOf(options)));
  const outcomes: Outcome[] = [];
  let from: HandOver | undefined;
  for (const [index, { batch, product, execute }] of runs.entries()) {
    const next = runs[index + 1]?.batch.model;
    const member = { ...product, shape: spatialShape(product), metadata: {} };
    const to = next && (await HandOver.open(member, batch, next, options, ranks));
    cleanup.defer(async () => to?.[Symbol.asyncDispose]());
    const held = (from?.heldBytes ?? 0) + (to?.heldBytes ?? 0);
    outcomes.push(await execute(from, to, held > 0 ? room - held : undefined));
    await from?.[Symbol.asyncDispose]();
    await to?.seal();
    from = to;
  }
  return outcomes;
}

/** The last stencil's result, with the time of all. */
function resultOfChain(names: readonly string[], outcomes: readonly Outcome[]): RunResult {
  const chain = outcomes.map(({ result }, index) => ({ name: names[index]!, ...result }));
  const seconds = chain.reduce((sum, link) => sum + link.seconds, 0);
  const cells = chain.reduce((sum, link) => sum + link.seconds * link.cellsPerSecond, 0);
  return {
    ...outcomes.at(-1)!.result,
    ...(chain.some(({ converged }) => converged === false) && { converged: false }),
    seconds,
    cellsPerSecond: cells === 0 ? 0 : cells / seconds,
    chain,
  };
}
