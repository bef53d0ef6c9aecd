/** What can be told about a stencil without running it. */
import type { Shape } from '@halocline/grid';
import { outlineOf, type Outline } from '../language/analysis/bindings.js';
import { checkHandWritten } from '../runtime/kernels/hand-written-signature.js';
import { describePlan } from '../plan/describe.js';
import { wholeRegion } from '../ir/region.js';
import { bufferLengthOf, layoutOf } from '../plan/layout.js';
import { modelOnDevice } from '../plan/planner.js';
import { makePass } from '../plan/pass.js';
import { expectedSteps } from '../ir/clock.js';
import { dump } from '../ir/dump.js';
import type { PassListener } from '../ir/passes/pipeline.js';
import type { Model } from '../ir/model.js';
import type { Reach } from '../ir/space.js';
import { fusionOf, reachOfRound } from '../plan/fusion.js';
import { planRun } from '../runtime/planning.js';
import { Communicator } from './communicator.js';
import { generateKernel } from '../codegen/generate.js';
import { legsOf } from '../codegen/signature.js';
import { fusedRounds, passesOf } from '../plan/passes.js';
import { Cleanup } from './cleanup.js';
import { contextsOf, describeDevices, planningOptionsOf } from './execution.js';
import { batchOf, type Batch } from './batch/members.js';
import { divide } from './batch/waves.js';
import { openInputs } from './inputs.js';
import { checkOptions, JOB } from './known-options.js';
import { binderOf, resolveStencil, warn, type StencilSource } from './load.js';
import type {
  ExecutionOptions,
  Explanation,
  InputOptions,
  StencilOptions,
  StencilSummary,
} from './options.js';

/**
 * Finds the mistakes in a stencil, and in how any inputs fit it. It needs no device and no shape.
 *
 * @throws {@link StencilError} or another error with `inputError`.
 */
export async function checkStencil(
  stencil: StencilSource,
  options: StencilOptions & InputOptions = {},
): Promise<StencilSummary> {
  checkOptions(options, 'checkStencil', JOB);
  return (await examine(stencil, options, true)).summary;
}

/**
 * Tells how a stencil would run: its schedules, their source, and the memory and cuts that it
 * needs. Nothing is built, tuned or allocated.
 *
 * @throws {@link StencilError} or another error with `inputError`.
 */
export async function explainStencil(
  stencil: StencilSource,
  options: StencilOptions &
    InputOptions &
    ExecutionOptions & {
      /** Also gives the graphs after each pass. */
      readonly passes?: boolean | undefined;
    },
): Promise<Explanation> {
  checkOptions(options, 'explainStencil', { ...JOB, passes: true });
  const passes: { name: string; graph: string[] }[] = [];
  const listener: PassListener = (name, model) => passes.push({ name, graph: dump(model) });
  const { batch, summary } = await examine(
    stencil,
    options,
    false,
    options.passes ? listener : undefined,
  );
  const [contexts, ranks] = [contextsOf(options), new Communicator()];
  const { waves, sharesMembers } = await divide(batch.members, options, {
    contexts,
    ranks,
    states: [],
    pauses: false,
  });
  const { model } = waves[0]!;
  const { length } = batch.members;
  const planning = { ...planningOptionsOf(model, options), times: 'nothing' } as const;
  const { context, plan } = (
    await planRun(sharesMembers ? [contexts[0]] : contexts, model, planning, ranks)
  )[0]!;
  const stored = modelOnDevice(model, plan);
  const { sweeps: all, storage } = fusionOf(stored);
  const generated = all.filter(({ handWritten }) => !handWritten);
  const sweeps = generated
    .map((sweep) => [sweep, plan.schedules[sweep.index]!] as const)
    .map(([sweep, schedule]) => ({
      schedule,
      kernels: passesOf(stored, sweep, schedule, fusedRounds(schedule))
        .filter((pass) => pass.outputs.length > 0)
        .flatMap((pass) => legsOf(generateKernel(stored, pass, schedule, context.device)))
        .map(({ name, source }) => ({ name, source })),
    }));
  return {
    ...summary,
    ...describeDevices(options),
    memory: Math.round(
      storage.working * bufferLengthOf(stored, layoutOf(wholeRegion(model.shape))),
    ),
    plan: [
      ...(length > 1
        ? [
            `a batch of ${length}, ${model.members} at a time${sharesMembers ? ' on each device' : ''}`,
          ]
        : []),
      ...describePlan(context.device, model, plan),
    ],
    ...(options.passes && { passes }),
    sweeps,
  };
}

/** The stencil's models, as they would be with these inputs. */
export async function examine(
  source: StencilSource,
  options: StencilOptions & InputOptions,
  assumeShape: boolean,
  listener?: PassListener,
): Promise<{ batch: Batch; summary: StencilSummary }> {
  await using cleanup = new Cleanup();
  const stencil = await resolveStencil(source, options);
  const outline = outlineOf(stencil);
  const inputs = await openInputs(stencil, options, cleanup);
  const binder = await binderOf(stencil, options, { ...inputs.bindings, assumeShape });
  const batch = batchOf(binder, inputs.batch, options, listener);
  const { model } = batch;
  checkHandWritten(model, (message) => warn(options, message));
  return {
    batch,
    summary: summarise(model, outline, inputs.shape ?? options.shape ?? outline.shape),
  };
}

/** Of one step in which each inner loop runs once. */
function reachOfStep(model: Model): Reach {
  const { sweeps, stages, solves } = fusionOf(model);
  if (solves.length > 0) return reachOfRound(model);
  if (sweeps[0]?.handWritten) return sweeps[0].access.reach;
  return makePass(model, { stages, countsSteps: true }, 1).reach;
}

export function summarise(
  model: Model,
  outline: Outline,
  shape: Shape | undefined,
): StencilSummary {
  const written = fusionOf(model).run.writes.map((field) => model.fields[field]!.name);
  const { low, high } = reachOfStep(model);
  const namesOf = (items: readonly { name: string }[]): string[] => items.map(({ name }) => name);
  return {
    name: model.name,
    ...(shape && { shape }),
    steps: expectedSteps(model),
    derivations: model.derivations ?? [],
    fields: outline.fields.map(({ name, components = 1 }) => ({
      name,
      type: model.fields.find((field) => field.name === name)!.type,
      components,
      written: written.includes(name),
    })),
    stages: fusionOf(model).stages.length,
    reach: { low: low.slice(0, model.rank), high: high.slice(0, model.rank) },
    monitors: namesOf(model.run.monitors),
    scalars: namesOf(model.scalars.filter(({ isHidden }) => !isHidden)),
    probes: namesOf(model.probes),
  };
}
