/** A run from files to files. */
import { cellCount } from '@halocline/grid';
import { outlineOf } from '../language/analysis/bindings.js';
import { StencilError } from '../language/file/site.js';
import { range } from '../ir/space.js';
import { Communicator } from './communicator.js';
import { Driver } from '../runtime/drive/driver.js';
import { recordColumns } from '../runtime/drive/recorder.js';
import { bindingsIn } from './checkpoint/bindings.js';
import { Checkpoints } from './checkpoints.js';
import { Cleanup } from './cleanup.js';
import { hasConverged, notConverged, NotConvergedError, shortfallOf } from './convergence.js';
import { checkCount, executorFor, progressOf, resultOf, userShape } from './execution.js';
import { outputMetadata } from './geometry.js';
import { InputSet, openInputs } from './inputs.js';
import { checkOptions, JOB } from './known-options.js';
import { modelOf, resolveStencil, warn, type StencilSource } from './load.js';
import type { JobOptions, RunResult } from './options.js';
import { Outputs } from './outputs.js';
import { checkPathsApart, overwrittenInputs } from './paths.js';
import { checkRecordsFit } from './record-limit.js';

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
  checkOptions(options, 'runJob', JOB);
  const { exchange } = options;
  const ranks = new Communicator(exchange);
  await using cleanup = new Cleanup();
  const silent = { onWarning: () => {}, onProgress: undefined };
  try {
    return await run(stencil, ranks.isLeader ? options : { ...options, ...silent }, ranks, cleanup);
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

async function run(
  source: StencilSource,
  options: JobOptions,
  ranks: Communicator,
  cleanup: Cleanup,
): Promise<RunResult> {
  const {
    signal,
    checkpoint,
    checkFinite,
    outType: storedType,
    picture,
    rescale,
    overwrite,
  } = options;
  checkCount('--out-every', options.outEvery, 1);
  checkCount('--checkpoint-every', checkpoint?.every, 1);
  checkPathsApart(options);
  signal?.throwIfAborted();
  const { interrupt, protect } = interruption(options, cleanup);

  const stencil = await resolveStencil(source, options);
  const overwritten = await overwrittenInputs(source, stencil, options);
  const outline = outlineOf(stencil);
  const inputs = new InputSet(await openInputs(outline, options, cleanup), options.shape);
  const begun = checkpoint?.resume ? await bindingsIn(checkpoint.path) : undefined;
  const model = await modelOf(stencil, options, { ...inputs.bindings, ...begun });
  inputs.checkRequired(model);
  const { batch } = inputs;
  const count = cellCount(batch);
  if (checkpoint && count > 1) {
    throw new StencilError(
      `A checkpoint holds one grid, but the input is a batch of ${count}. Run them one at a time.`,
    );
  }

  const checkpoints = checkpoint && new Checkpoints(model, ranks, checkpoint);
  const resumed = await checkpoints?.begin(overwrite);
  if (resumed) cleanup.defer(resumed.close);
  await checkpoints?.checkInputs(inputs.inputs, overwritten);
  const shape = userShape(model, inputs.shape ?? options.shape ?? outline.shape);
  const metadata = await outputMetadata(model, inputs.metadata, [...shape, ...batch], options.like);
  const frame = { model, ranks, shape, batch, metadata, storedType, picture, rescale, overwrite };
  const outputs = await Outputs.open(frame, outline, options, cleanup, resumed);
  await resumed?.close();
  // A resumed run may ask for records that this one does not.
  const record = checkpoint ? [...recordColumns(model).keys()] : outputs.recorded;
  const end = model.run.rounds;
  const isWhole = (name: string): boolean => !model.run.until && outputs.recorded.includes(name);
  checkRecordsFit(model, record, { steps: end, members: count, isWhole });
  const executor = await executorFor(model, options, ranks, interrupt);
  const agree =
    ranks.size > 1 ? (numbers: readonly number[]) => ranks.greatest(numbers) : undefined;
  const stopsIfUnmet = options.requireConverged !== false;
  const driver = new Driver(model, executor, {
    record,
    interrupt,
    checkFinite,
    agree,
    stopsIfUnmet,
  });
  cleanup.defer(() => driver.close());

  let shortfall: string | undefined;
  for (const index of range(count)) {
    await driver.start(
      async () => (await checkpoints?.open()) ?? { sources: inputs.sources(model, index) },
    );
    interrupt.throwIfAborted();
    if (checkpoint) protect();
    const snapshots = outputs.snapshots(driver);
    if (driver.state.step === 0) await snapshots?.take(driver.state);
    const member = count > 1 && { batch: { index, count } };
    const onBatch = (): void =>
      options.onProgress?.({ ...progressOf(model, driver, end), ...member });
    const saves = checkpoints?.pause(driver, () => outputs.animated);
    await driver.run({ end, signal, snapshots, checkpoints: saves, onBatch });
    if (hasConverged(model, driver.state) === false) {
      shortfall ??= (member ? `in member ${index}, ` : '') + shortfallOf(model, driver.state);
    }
    await outputs.store(driver, index);
  }
  await outputs.commit();
  for (const loss of await outputs.losses()) warn(options, loss);
  const result = {
    ...resultOf(model, driver, options, shape),
    ...(resumed && { resumedFrom: resumed.state.step }),
    ...(ranks.size > 1 && { ranks: ranks.size }),
    ...(count > 1 && { batch: count }),
    ...(shortfall !== undefined && { converged: false }),
  };
  if (shortfall !== undefined && stopsIfUnmet) throw notConverged(model, shortfall, result);
  return result;
}
