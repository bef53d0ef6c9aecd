/** A run from files to files. */
import { outlineOf } from '../language/analysis/bindings.js';
import { isMultiple, nextMultiple } from '../runtime/drive/pace.js';
import { recordColumns } from '../runtime/drive/recorder.js';
import type { RunState } from '../runtime/state.js';
import { batchOf, type Batch } from './batch/members.js';
import { Runner } from './batch/runner.js';
import { hasEnded } from './batch/waves.js';
import { bindingsIn } from './checkpoint/bindings.js';
import { Checkpoints } from './checkpoints.js';
import { Cleanup } from './cleanup.js';
import { Communicator } from './communicator.js';
import { hasConverged, notConverged, NotConvergedError, shortfallOf } from './convergence.js';
import { checkCount, outcomeOf, resultOf, userShape } from './execution.js';
import { outputMetadata } from './geometry.js';
import { openInputs } from './inputs.js';
import { checkOptions, JOB } from './known-options.js';
import { binderOf, resolveStencil, warn, type StencilSource } from './load.js';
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
  const silent = { onWarning: () => {}, onProgress: undefined, onBuild: undefined };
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
  const inputs = await openInputs(stencil, options, cleanup);
  const begun = checkpoint?.resume ? await bindingsIn(checkpoint.path) : undefined;
  const binder = await binderOf(stencil, options, { ...inputs.bindings, ...begun });
  const batch = batchOf(binder, inputs.batch, options);
  const { model, members } = batch;
  inputs.checkRequired(model);

  const checkpoints = checkpoint && new Checkpoints(batch, ranks, checkpoint);
  cleanup.defer(async () => checkpoints?.close());
  const resumed = await checkpoints?.begin(overwrite);
  await checkpoints?.checkInputs(inputs.inputs, overwritten);
  const shape = userShape(model, inputs.shape ?? options.shape ?? outline.shape);
  const metadata = await outputMetadata(batch, inputs.metadata, shape, options.like);
  const frame = { model, ranks, shape, batch, metadata, storedType, picture, rescale, overwrite };
  const outputs = await Outputs.open(frame, outline, options, cleanup, resumed);
  // A resumed run may ask for records that this one does not.
  const record = checkpoint ? [...recordColumns(model).keys()] : outputs.recorded;
  const isWhole = (name: string): boolean => !model.run.until && outputs.recorded.includes(name);
  checkRecordsFit(model, record, { steps: model.run.rounds, members: members.length, isWhole });

  const runner = await Runner.open(members, options, {
    ranks,
    record,
    interrupt,
    states: resumed?.states ?? [],
    pauses: checkpoint !== undefined || outputs.snapshotEvery !== undefined,
    origin: async (member) =>
      (await checkpoints?.startOf(member)) ?? {
        sources: inputs.sources(member.model, member.input),
      },
    results: (member) => outputs.targetsOf(member),
  });
  cleanup.defer(() => runner.close());
  await runner.begin();
  interrupt.throwIfAborted();
  if (checkpoint) protect();
  await runToEnd(runner, lastPause(batch, resumed?.states), outputs, checkpoints, signal);

  const states = (await runner.states()) as RunState[];
  await outputs.commit(runner, states);
  for (const loss of await outputs.losses()) warn(options, loss);
  const failed = members.find(({ model, index }) => hasConverged(model, states[index]!) === false);
  const result = {
    ...resultOf(members.at(-1)!.model, states.at(-1)!, await runner.work(), options, shape),
    ...(resumed && { resumedFrom: resumed.step }),
    ...(ranks.size > 1 && { ranks: ranks.size }),
    ...(members[0]!.name && {
      batch: members.length,
      members: members.map(({ params, model, index }) => ({
        params,
        ...outcomeOf(model, states[index]!),
      })),
    }),
    ...(failed && { converged: false }),
  };
  if (!failed || options.requireConverged === false) return result;
  const where = failed.name ? `in ${failed.name}, ` : '';
  throw notConverged(model, where + shortfallOf(failed.model, states[failed.index]!), result);
}

/** A step before any snapshot that is still to be taken, and after all that have been. */
function lastPause({ members }: Batch, states: readonly (RunState | undefined)[] = []): number {
  const step = states.reduce((most, state) => Math.max(most, state?.step ?? 0), 0);
  const isLevel = members.every(
    ({ model, index }) => states[index]?.step === step || hasEnded(model, states[index]),
  );
  return step > 0 && isLevel ? step : step - 1;
}

async function runToEnd(
  runner: Runner,
  from: number,
  outputs: Outputs,
  checkpoints: Checkpoints | undefined,
  signal: AbortSignal | undefined,
): Promise<void> {
  const save = checkpoints && (() => checkpoints.save(runner, () => outputs.animated));
  for (let pause = from; ;) {
    const nextSave = nextMultiple(Math.max(0, pause), checkpoints?.every);
    pause = Math.min(nextMultiple(pause, outputs.snapshotEvery), nextSave);
    const { step, isThere, isFinished, isAborted } = await runner.runTo(pause, save);
    if (isFinished || (isThere && isMultiple(pause, outputs.snapshotEvery))) {
      await outputs.takeSnapshot(runner, step);
    }
    if (save && (isAborted || isFinished || pause === nextSave)) await runner.saveWith(save);
    // Another rank may have heard the signal first.
    if (isAborted) throw signal?.reason ?? AbortSignal.abort().reason;
    if (isFinished) return;
  }
}
