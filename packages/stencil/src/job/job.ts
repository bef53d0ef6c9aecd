/** A run from files to files. */
import { cellCount } from '@halocline/grid';
import { outlineOf } from '../analysis/bindings.js';
import { StencilError } from '../file/site.js';
import { range } from '../model/space.js';
import { Team } from '../ranks/team.js';
import { Driver } from '../run/drive/driver.js';
import { recordColumns } from '../run/drive/recorder.js';
import { Checkpoints } from './checkpoints.js';
import { Cleanup } from './cleanup.js';
import { hasConverged, notConverged, NotConvergedError, shortfallOf } from './convergence.js';
import { checkCount, executorFor, progressOf, resultOf, userShape } from './execution.js';
import { outputMetadata, reversalIn } from './geometry.js';
import { InputSet, openInputs } from './inputs.js';
import { modelOf, resolveStencil, warn, type StencilSource } from './load.js';
import type { JobOptions, RunResult } from './options.js';
import { checkPathsApart, Outputs } from './outputs.js';

/**
 * Runs a stencil from input files to output files. Whatever is wrong with a path, a shape or a
 * name is found before the first step. If the job fails, no output appears but snapshots already
 * taken.
 *
 * @throws {@link StencilError} or another error with `inputError`, for a mistake in what was given.
 * @throws {@link NonFiniteError} if the run turns non-finite.
 * @throws {@link NotConvergedError} if an `until` is unmet. The outputs are written all the same.
 */
export async function runJob(stencil: StencilSource, options: JobOptions): Promise<RunResult> {
  const { exchange, signal, checkpoint } = options;
  const team = new Team(exchange);
  await using cleanup = new Cleanup();
  if (exchange && signal && !checkpoint) {
    // With nothing to save, there is no need to wait for ranks that may be gone.
    const giveUp = (): void => exchange.fail(signal.reason);
    signal.addEventListener('abort', giveUp);
    cleanup.defer(async () => signal.removeEventListener('abort', giveUp));
  }
  const silent = { onWarning: () => {}, onProgress: undefined };
  try {
    return await run(stencil, team.isLeader ? options : { ...options, ...silent }, team, cleanup);
  } catch (error) {
    // All ranks come to that one together, and none must cut another's last message short.
    if (!(error instanceof NotConvergedError)) exchange?.fail(error);
    throw error;
  }
}

async function run(
  source: StencilSource,
  options: JobOptions,
  team: Team,
  cleanup: Cleanup,
): Promise<RunResult> {
  const { signal, checkpoint, checkFinite, outType: storedType, picture } = options;
  checkCount('--out-every', options.outEvery, 1);
  checkCount('--checkpoint-every', checkpoint?.every, 1);
  checkPathsApart(options);
  signal?.throwIfAborted();

  const stencil = await resolveStencil(source, options);
  const outline = outlineOf(stencil);
  const inputs = new InputSet(await openInputs(outline, options, cleanup), options.shape);
  const begun = checkpoint?.resume ? await reversalIn(checkpoint.path) : undefined;
  const model = await modelOf(stencil, options, { ...inputs.bindings, ...begun });
  inputs.checkRequired(model);
  const { batch } = inputs;
  const count = cellCount(batch);
  if (checkpoint && count > 1) {
    throw new StencilError(
      `A checkpoint holds one grid, but the input is a batch of ${count}. Run them one at a time.`,
    );
  }

  const checkpoints =
    checkpoint && new Checkpoints(model, team, checkpoint, (message) => warn(options, message));
  await checkpoints?.check();
  const shape = userShape(model, inputs.shape ?? options.shape ?? outline.shape);
  const metadata = await outputMetadata(model, inputs.metadata, [...shape, ...batch], options.like);
  const interrupt = checkpoint ? undefined : signal;
  const executor = await executorFor(model, options, team, interrupt);
  const frame = { model, team, shape, batch, metadata, storedType, picture };
  const outputs = await Outputs.open(frame, outline, options, cleanup).catch(async (error) => {
    await executor.close();
    throw error;
  });
  // A resumed run may ask for records that this one does not.
  const record = checkpoint ? [...recordColumns(model).keys()] : outputs.recorded;
  const agree = team.size > 1 ? (numbers: readonly number[]) => team.greatest(numbers) : undefined;
  const stopsIfUnmet = options.requireConverged !== false;
  const driver = new Driver(model, executor, {
    record,
    interrupt,
    checkFinite,
    agree,
    stopsIfUnmet,
  });
  cleanup.defer(() => driver.close());

  const end = model.run.rounds;
  let shortfall: string | undefined;
  for (const index of range(count)) {
    await driver.start(
      async () => (await checkpoints?.open()) ?? { sources: inputs.sources(model, index) },
    );
    const snapshots = outputs.snapshots(driver);
    if (driver.state.step === 0) await snapshots?.take(driver.state);
    const member = count > 1 && { batch: { index, count } };
    const onBatch = (): void =>
      options.onProgress?.({ ...progressOf(model, driver, end), ...member });
    const saves = checkpoints?.pause(driver, signal);
    await driver.run({ end, signal, snapshots, checkpoints: saves, onBatch });
    if (hasConverged(model, driver.state) === false) {
      shortfall ??= (member ? `in member ${index}, ` : '') + shortfallOf(model, driver.state);
    }
    await outputs.store(driver, index);
  }
  await outputs.commit();
  const result = {
    ...resultOf(model, driver, options, shape),
    ...(team.size > 1 && { ranks: team.size }),
    ...(count > 1 && { batch: count }),
    ...(shortfall !== undefined && { converged: false }),
  };
  if (shortfall !== undefined && stopsIfUnmet) throw notConverged(model, shortfall, result);
  return result;
}
