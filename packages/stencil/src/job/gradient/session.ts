/** What `gradient` and `fit` share: all that is opened for them, and what both report. */
import { Cleanup } from '../cleanup.js';
import { Communicator } from '../communicator.js';
import { describeDevices } from '../execution.js';
import { resolveStencil, type StencilSource } from '../load.js';
import type { JobOptions, NamedPath } from '../options.js';
import { checkPathsApart, overwrittenInputs } from '../paths.js';
import { Evaluator } from './evaluator.js';
import type { FitOptions, ObjectiveResult } from './options.js';
import { openOutputs } from './outputs.js';
import { Problem } from './problem.js';

export interface Session {
  readonly problem: Problem;
  readonly evaluator: Evaluator;
  readonly ranks: Communicator;
  /** Writes a vector of the unknowns to the outputs. */
  finish(value: number, vector: Float64Array): Promise<ObjectiveResult>;
}

export function paramsIn({ unknowns }: Problem, vector: Float64Array): Record<string, number> {
  const params = unknowns.filter(({ kind }) => kind === 'param');
  return Object.fromEntries(params.map(({ name, start }) => [name, vector[start]!]));
}

const SILENT = { onWarning: () => {}, onProgress: undefined, onBuild: undefined };

export async function withSession<Result>(
  source: StencilSource,
  stated: FitOptions,
  isFitted: boolean,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  const ranks = new Communicator(stated.exchange);
  const options = ranks.isLeader ? stated : { ...stated, ...SILENT };
  await using cleanup = new Cleanup();
  try {
    const stencil = await resolveStencil(source, options);
    const inputs = [options.inputs, options.fit].flatMap((own): NamedPath[] =>
      Array.isArray(own) ? own : [],
    );
    const files: JobOptions = { ...options, inputs };
    checkPathsApart(files);
    await overwrittenInputs(source, stencil, files);
    options.signal?.throwIfAborted();

    const problem = await Problem.open(stencil, options, isFitted, cleanup);
    const write = await openOutputs(problem, ranks, cleanup);
    const evaluator = await Evaluator.open(problem, ranks);
    cleanup.defer(() => evaluator.close());
    const { length } = problem.batch.members;
    const finish = async (value: number, vector: Float64Array): Promise<ObjectiveResult> => ({
      ...describeDevices(options),
      shape: problem.shape,
      value,
      seconds: evaluator.seconds,
      arrays: await write(vector),
      ...(ranks.size > 1 && { ranks: ranks.size }),
      ...(length > 1 && { batch: length }),
    });
    return await work({ problem, evaluator, ranks, finish });
  } catch (error) {
    stated.exchange?.fail(error);
    throw error;
  }
}
