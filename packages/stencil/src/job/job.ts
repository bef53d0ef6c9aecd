/** A run from files to files. */
import { cellCount } from '@halocline/grid';
import { outlineOf } from '../analysis/bindings.js';
import { StencilError } from '../file/site.js';
import type { Model } from '../model/model.js';
import { range } from '../model/space.js';
import { Team } from '../ranks/team.js';
import { Driver } from '../run/drive/driver.js';
import { recordColumns } from '../run/drive/recorder.js';
import { NotConvergedError } from '../run/errors.js';
import { Checkpoints } from './checkpoints.js';
import { Cleanup } from './cleanup.js';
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
 * @throws {@link NotConvergedError} with `requireConverged`, if `until` is never met.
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
    exchange?.fail(error);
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
  const driver = new Driver(model, executor, { record, interrupt, checkFinite, agree });
  cleanup.defer(() => driver.close());

  const end = model.run.rounds;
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
    checkConverged(model, driver, options);
    await outputs.store(driver, index);
  }
  await outputs.commit();
  return {
    ...resultOf(model, driver, options, shape),
    ...(team.size > 1 && { ranks: team.size }),
    ...(count > 1 && { batch: count }),
  };
}

/** What is to be said about each `until` that was not met. */
function shortfallsOf(model: Model, driver: Driver): string[] {
  const shortfalls: string[] = [];
  if (model.run.until && !driver.state.converged) {
    const { step, monitors } = progressOf(model, driver, model.run.rounds);
    const values = Object.entries(monitors).map(
      ([name, value]) => `${name} = ${value.toPrecision(4)}`,
    );
    shortfalls.push(
      `until is still unmet after ${step} steps` +
        `${values.length > 0 ? ` (${values.join(', ')})` : ''}. Allow more with --steps.`,
    );
  }
  if (driver.unmet) {
    const { first, last } = driver.unmet;
    const when =
      first === last ? `at t = ${first}` : `first at t = ${first} and last at t = ${last}`;
    shortfalls.push(`an inner loop ended with its until unmet, ${when}. Allow more with repeat.`);
  }
  return shortfalls;
}

function checkConverged(model: Model, driver: Driver, options: JobOptions): void {
  for (const shortfall of shortfallsOf(model, driver)) {
    const message = `${model.name} did not converge: ${shortfall}`;
    if (options.requireConverged) throw new NotConvergedError(message);
    warn(options, message);
  }
}
