/** One stencil's part of a job. All that can be wrong with it is found when it is prepared. */
import type { Grid, GridFile, ReadableGrid } from '@halocline/grid';
import { fieldAt } from '../ir/reach.js';
import { outlineOf } from '../language/analysis/bindings.js';
import { StencilError } from '../language/file/site.js';
import { isMultiple, nextMultiple } from '../runtime/drive/pace.js';
import { recordColumns } from '../runtime/drive/recorder.js';
import type { RunState } from '../runtime/state.js';
import { memberFiles } from './batch/member-files.js';
import { batchOf, type Batch, type Member } from './batch/members.js';
import { Runner, type TargetsOf } from './batch/runner.js';
import { hasEnded } from './batch/waves.js';
import type { Binder } from './binder.js';
import type { HandOver } from './chain/hand-over.js';
import type { Link } from './chain/links.js';
import { bindingsIn } from './checkpoint/bindings.js';
import { Checkpoints } from './checkpoints.js';
import type { Cleanup } from './cleanup.js';
import type { Communicator } from './communicator.js';
import { hasConverged, shortfallOf } from './convergence.js';
import type { Reuse } from './each/reuse.js';
import { outcomeOf, resultOf, solvesOf, userShape } from './execution.js';
import { outputMetadata } from './geometry.js';
import { imageIn, refuseDoubtfulStack, type Image } from './images.js';
import { InputSet, openInputs, type Input, type Known } from './inputs.js';
import { binderOf, warn } from './load.js';
import type { NamedPath, ParamValues, RunResult } from './options.js';
import { Outputs } from './outputs.js';
import { checkRecordsFit } from './record-limit.js';
import { selectFields } from './selection.js';

/** What all the stencils of a job share. */
export interface Job {
  readonly ranks: Communicator;
  readonly cleanup: Cleanup;
  readonly interrupt: AbortSignal;
  /** Is called once there is something to save. */
  protect(): void;
  /** The paths of the job's own inputs that it will write over. */
  readonly overwritten: ReadonlySet<string>;
  /** Adds those that more outputs would replace. Without `overwrite`, one is an error. */
  guardInputs(outputs: readonly NamedPath[]): Promise<void>;
  readonly reuse: Reuse | undefined;
}

export interface Outcome {
  readonly result: RunResult;
  /** Why it has not converged. */
  readonly shortfall: string | undefined;
  /** Makes the outputs appear. It needs no device. */
  commit(): Promise<void>;
}

export interface StencilRun {
  readonly batch: Batch;
  /** Its own files, and those of the links before it. */
  readonly inputs: readonly Input[];
  /** Describes its first field, as the next link's input. It lacks the axes of varied params. */
  readonly product: Grid;
  readonly image: Image | undefined;
  /** @param memory The most that it may take of the device's. */
  execute(from?: HandOver, to?: HandOver, memory?: number): Promise<Outcome>;
}

/** The files of a link, and before them what the link before it makes. */
async function inputsOf(
  { stencil, options, isLast }: Link,
  cleanup: Cleanup,
  before: StencilRun | undefined,
): Promise<{ inputs: InputSet; files: readonly Input[] }> {
  const selection = selectFields(outlineOf(stencil).fields);
  if (selection.hasComponents && (before || !isLast)) {
    throw new StencilError(
      `A chain passes on one number for each cell, but the first field of ${stencil.name} has components. ` +
        'Put another field first.',
    );
  }
  const own = await openInputs(stencil, options, cleanup);
  const files = own.inputs;
  for (const { grid } of files) refuseDoubtfulStack(grid as GridFile);
  if (!before) return { inputs: own, files };
  // Its cells come by way of the hand-over.
  const handed = { selection, grid: before.product as ReadableGrid };
  return { inputs: new InputSet([handed, ...files], undefined, own.bindings.tableInputs!), files };
}

/** Files that agree in this can share an analysis. */
function keyOf({ index }: Link, { grids = new Map(), tableInputs, ...known }: Known): string {
  const types = [...grids].map(([name, grid]) => [name, grid.type, (grid as GridFile).numberType]);
  const rest = { ...known, shapeSource: undefined, inputTypes: [...(known.inputTypes ?? [])] };
  return JSON.stringify([index, types, [...tableInputs!], rest]);
}

async function batchFor(link: Link, inputs: InputSet, reuse: Reuse | undefined): Promise<Batch> {
  const { stencil, options, varied } = link;
  const begun = options.checkpoint?.resume ? await bindingsIn(options.checkpoint.path) : undefined;
  const known = { ...inputs.bindings, ...begun };
  // A checkpoint holds the values of params, which may follow from the size.
  const sizes = options.checkpoint ? known.shape : known.shape?.map((size) => (size > 1 ? 0 : 1));
  const [key, kind] = [keyOf(link, known), keyOf(link, { ...known, shape: sizes })];
  const kept = (): Binder | undefined =>
    reuse?.binderFor(key) ?? reuse?.binderFor(kind)?.onGrid(known);
  const found = kept() ?? (await binderOf(stencil, options, known));
  // Another file's run may have made one meanwhile.
  const binder = kept() ?? found;
  const ownOf = (params: ParamValues = {}): ParamValues =>
    Object.fromEntries([...varied].map(([given, name]) => [name, params[given]!]));
  const batch = batchOf({ bind: (params) => binder.bind(ownOf(params)) }, inputs.batch, {
    vary: options.vary,
  });
  for (const each of [key, kind]) reuse?.keepBinder(each, binder);
  return batch;
}

/** A checkpoint is of all that came before it in the chain too. */
function following(batch: Batch, before: Batch | undefined): Batch {
  if (!before) return batch;
  const earlier = Object.entries({ ...before.identity, steps: String(before.model.run.rounds) });
  const entries = earlier.map(([key, text]) => [`before.${key}`, text]);
  return { ...batch, identity: { ...batch.identity, ...Object.fromEntries(entries) } };
}

export async function prepareRun(link: Link, job: Job, before?: StencilRun): Promise<StencilRun> {
  const { stencil, options } = link;
  const { ranks, cleanup, interrupt, reuse } = job;
  const { signal, checkpoint, outType: storedType, picture, rescale, overwrite } = options;
  const outline = outlineOf(stencil);
  const { inputs, files } = await inputsOf(link, cleanup, before);
  const batch = following(await batchFor(link, inputs, reuse), before?.batch);
  const { model, members } = batch;
  inputs.checkRequired(model);
  const shape = userShape(model, inputs.shape ?? options.shape ?? outline.shape);
  const metadata = await outputMetadata(batch, inputs.metadata, shape, options.like);
  // Only now is it known which files a path with {member} or a param's name stands for.
  const named = (options.outputs ?? []).flatMap(({ path }) =>
    memberFiles(path, batch, shape.length, metadata).filter((file) => file.path !== path),
  );
  if (named.length > 0) await job.guardInputs(named);

  const checkpoints = checkpoint && new Checkpoints(batch, ranks, checkpoint);
  cleanup.defer(async () => checkpoints?.close());
  const resumed = await checkpoints?.begin(overwrite);
  const earlier = (before?.inputs ?? []).map(({ selection, grid }) => ({
    selection: { ...selection, name: `before.${selection.name}` },
    grid,
  }));
  await checkpoints?.checkInputs([...earlier, ...files], job.overwritten);
  const first = outline.fields[0]!.name;
  const image = before ? before.image && { ...before.image, field: first } : await imageIn(files);
  const formats = { storedType, picture, rescale, overwrite };
  const frame = { model, ranks, shape, batch, metadata, image, ...formats };
  const outputs = await Outputs.open(frame, outline, options, cleanup, resumed);
  // A resumed run may ask for records that this one does not.
  const record = checkpoint ? [...recordColumns(model).keys()] : outputs.recorded;
  const isWhole = (name: string): boolean => !model.run.until && outputs.recorded.includes(name);
  checkRecordsFit(model, record, { steps: model.run.rounds, members: members.length, isWhole });

  async function execute(from?: HandOver, to?: HandOver, memory?: number): Promise<Outcome> {
    const results: TargetsOf = (member) =>
      to ? new Map([[0, to.targetOf(member)]]) : outputs.targetsOf(member);
    const sourcesOf = (member: Member): Map<number, ReadableGrid> => {
      const sources = new Map(inputs.sources(member.model, member.input));
      return from ? sources.set(0, from.sourceOf(member)) : sources;
    };
    const grids = members.length * (reuse?.files ?? 1);
    const execution = { ...options, memory: memory ?? options.memory, grids };
    const runner = await Runner.open(members, execution, {
      ...{ ranks, record, interrupt, results, reuse },
      states: resumed?.states ?? [],
      pauses: checkpoint !== undefined || outputs.snapshotEvery !== undefined,
      origin: async (member) =>
        (await checkpoints?.startOf(member)) ?? { sources: sourcesOf(member) },
    });
    let isSound = false;
    try {
      await runner.begin();
      interrupt.throwIfAborted();
      if (checkpoint) job.protect();
      await runToEnd(runner, lastPause(batch, resumed?.states), outputs, checkpoints, signal);
      const states = (await runner.states()) as RunState[];
      await runner.finishStoring();
      if (to || outputs.hasFields) await runner.store(results);
      const last = resultOf(
        members.at(-1)!.model,
        states.at(-1)!,
        await runner.work(),
        options,
        shape,
      );
      const failed = members.find(
        ({ model, index }) => hasConverged(model, states[index]!) === false,
      );
      isSound = true;
      return {
        result: {
          ...last,
          ...(resumed && { resumedFrom: resumed.step }),
          ...(ranks.size > 1 && { ranks: ranks.size }),
          ...membersOf(batch, states),
          ...(failed && { converged: false }),
        },
        shortfall:
          failed &&
          (failed.name ? `in ${failed.name}, ` : '') +
            shortfallOf(failed.model, states[failed.index]!),
        async commit() {
          await outputs.commit(states);
          for (const loss of await outputs.losses()) warn(options, loss);
        },
      };
    } finally {
      await runner.close(isSound);
    }
  }

  const unvaried = { ...batch, varied: [], shape: inputs.batch };
  return {
    batch,
    inputs: [...earlier, ...files],
    product: {
      name: `the result of ${stencil.name}`,
      shape: [...shape, ...inputs.batch],
      type: fieldAt(model, 0).type,
      metadata: await outputMetadata(unvaried, inputs.metadata, shape, undefined),
    },
    image: image?.field === first ? image : undefined,
    execute,
  };
}

function membersOf(
  { members }: Batch,
  states: readonly RunState[],
): Pick<RunResult, 'batch' | 'members'> {
  if (!members[0]!.name) return {};
  return {
    batch: members.length,
    ...solvesOf(members[0]!.model, states),
    members: members.map(({ params, model, index }) => ({
      params,
      ...outcomeOf(model, states[index]!),
    })),
  };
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
