import { generateKernel } from '../../codegen/generate.js';
import { legsOf } from '../../codegen/signature.js';
import { dump } from '../../ir/dump.js';
import { describeStorage, recomputedShare } from '../../plan/adjoint/storage.js';
import { describeScalars } from '../../plan/describe.js';
import { fusionOf } from '../../plan/fusion.js';
import { modelOnDevice } from '../../plan/planner.js';
import { fusedRounds, passesOf } from '../../plan/passes.js';
import { storageOn } from '../../runtime/adjoint/reversal.js';
import { planRun } from '../../runtime/planning.js';
import { Cleanup } from '../cleanup.js';
import { Communicator } from '../communicator.js';
import { contextsOf, planningOptionsOf } from '../execution.js';
import { checkOptions } from '../known-options.js';
import { resolveStencil, type StencilSource } from '../load.js';
import type { Explanation } from '../options.js';
import { sharesMembers } from './evaluator.js';
import { GRADIENT } from './known-options.js';
import type { GradientOptions } from './options.js';
import { Problem } from './problem.js';

/** How a gradient would be taken on a device. Its sweeps are those of the way back. */
export interface GradientExplanation extends Pick<
  Explanation,
  'memory' | 'plan' | 'sweeps' | 'passes'
> {
  /** The steps that are computed again, in units of the whole run, if its length is known. */
  readonly recomputed: number | undefined;
}

/**
 * Tells what a gradient would keep and compute again. Nothing is built, tuned or allocated.
 *
 * @throws {@link StencilError} or another error with `inputError`.
 */
export async function explainGradient(
  stencil: StencilSource,
  options: GradientOptions & {
    /** Also gives the graphs of the way back. */
    readonly passes?: boolean | undefined;
  },
): Promise<GradientExplanation> {
  checkOptions(options, 'explainGradient', { ...GRADIENT, passes: true });
  await using cleanup = new Cleanup();
  const problem = await Problem.open(
    await resolveStencil(stencil, options),
    options,
    false,
    cleanup,
  );
  const { program } = await problem.caseOf(problem.batch.members[0]!);
  const { forward, works } = program;
  const [all, ranks] = [contextsOf(options), new Communicator()];
  const contexts = (await sharesMembers(problem, ranks)) ? [all[0]] : all;
  const planning = { ...planningOptionsOf(forward, options), times: 'nothing' } as const;
  const { context, plan } = (await planRun(contexts, program.model, planning, ranks))[0]!;
  const model = modelOnDevice(program.model, plan);
  const storage = storageOn(context, program, plan, planning);
  const tasks = works.flatMap(({ parts }) => parts.flatMap(({ back }) => back)).toReversed();
  const sweeps = tasks
    .filter((task) => typeof task === 'number')
    .map((index) => {
      const schedule = plan.schedules[index]!;
      const kernels = passesOf(
        model,
        fusionOf(model).sweeps[index]!,
        schedule,
        fusedRounds(schedule),
      )
        .filter((pass) => pass.outputs.length > 0)
        .flatMap((pass) => legsOf(generateKernel(model, pass, schedule, context.device)))
        .map(({ name, source }) => ({ name, source }));
      return { schedule, kernels };
    });
  return {
    memory: storage.workingBytes + storage.room * storage.bufferBytes,
    recomputed: recomputedShare(storage),
    plan: [...describeStorage(program, storage), ...describeScalars(model, plan.partitioning)],
    sweeps,
    ...(options.passes && { passes: [{ name: 'adjoint', graph: dump(model) }] }),
  };
}
