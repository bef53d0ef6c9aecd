/** Searching for a stencil's fastest schedules ahead of its runs. */
import { cacheDirectory, type Context } from '@halocline/core';
import { StencilError } from '../language/file/site.js';
import { withPacking } from '../plan/in-core/placing.js';
import { workloadsOf } from '../plan/planner.js';
import { targetOf } from '../runtime/planning.js';
import { withTrial } from '../runtime/trial/trial.js';
import type { Schedule } from '../plan/schedule.js';
import { estimateAll } from '../tune/estimate.js';
import { recallBandwidth, remember } from '../tune/memory.js';
import { search } from '../tune/search.js';
import { cellsOf, fastestFirst, type Rated, type Task } from '../tune/workload.js';
import { describeDevices, planningOptionsOf } from './execution.js';
import { examine } from './explain.js';
import { checkOptions, JOB } from './known-options.js';
import { warn, withAssumedSteps, type StencilSource } from './load.js';
import type { ExecutionOptions, InputOptions, StencilOptions } from './options.js';

/** How far the search for one sweep has come. */
export interface TuneProgress {
  /** The sweep being tuned, from 0, and how many there are. */
  readonly sweep: number;
  readonly sweeps: number;
  readonly tried: number;
  /** Of the best schedule so far. */
  readonly cellsPerSecond: number;
}

/** The run to tune for, and how long to search. */
export interface TuneOptions
  extends
    StencilOptions,
    InputOptions,
    Pick<ExecutionOptions, 'chunk' | 'slices' | 'memory' | 'hostMemory' | 'scratch'> {
  readonly context: Context;
  /** No further schedule is started after this time, which the sweeps share. By default 60. */
  readonly seconds?: number | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Called after each schedule that is timed. */
  readonly onProgress?: ((progress: TuneProgress) => void) | undefined;
}

/** The outcome for one run of stages that may be fused. Speeds are those of its kernels alone. */
export interface TunedSweep {
  readonly schedule: Schedule;
  readonly cellsPerSecond: number;
  /** Of the schedule that the cost model would have picked. */
  readonly untunedCellsPerSecond: number;
  /** How many schedules were run. */
  readonly tried: number;
  /** Those that did not give the plain schedule's answer, and were set aside. */
  readonly wrong: readonly Schedule[];
}

/** What tuning found. Plain data, for `JSON.stringify`. */
export interface TuneResult {
  readonly backend: string;
  readonly device: string;
  readonly sweeps: readonly TunedSweep[];
}

const DEFAULT_SECONDS = 60;

/**
 * Times schedules on the device, each checked against the plain one, and remembers the fastest
 * for later runs of a like size.
 *
 * @throws {@link StencilError} or another error with `inputError`.
 */
export async function tuneStencil(
  stencil: StencilSource,
  options: TuneOptions,
): Promise<TuneResult> {
  checkOptions(options, 'tuneStencil', { ...JOB, seconds: true });
  const { context, seconds = DEFAULT_SECONDS } = options;
  if (!(seconds > 0)) throw new StencilError(`The time to tune must be above 0, not ${seconds}.`);
  const model = withAssumedSteps((await examine(stencil, options, false)).batch.model, options);
  const target = withPacking(targetOf(context, model, planningOptionsOf(model, options)));
  const workloads = workloadsOf(target).filter(
    ([sweep]) => !sweep.handWritten && !sweep.stages[0]!.points,
  );
  if (workloads.length === 0 || model.run.rounds === 0) {
    throw new StencilError(
      `${model.name} has nothing to tune: it takes no steps, changes no field, or is a hand-written kernel.`,
    );
  }

  const sweeps: TunedSweep[] = [];
  for (const [sweep, workload] of workloads) {
    const place = { sweep: sweeps.length, sweeps: workloads.length };
    const task = {
      ...workload,
      model: target.model,
      sweep,
      device: context.device,
      bandwidth: await recallBandwidth(context.device),
    };
    sweeps.push(await tuneSweep(task, place, { ...options, seconds: seconds / workloads.length }));
  }
  return { ...describeDevices(options), sweeps };
}

async function tuneSweep(
  task: Task,
  place: Pick<TuneProgress, 'sweep' | 'sweeps'>,
  options: TuneOptions & { readonly seconds: number },
): Promise<TunedSweep> {
  const { context, seconds, signal, onProgress } = options;
  const speedOf = (rated: Rated): number => cellsOf(task) / rated.seconds;
  const speeds: number[] = [];
  const onResult = (rated: Rated): void => {
    speeds.push(speedOf(rated));
    onProgress?.({ ...place, tried: speeds.length, cellsPerSecond: Math.max(...speeds) });
  };
  const { measured, wrong } = await withTrial(context, task, ({ candidate: build }) =>
    search(task, estimateAll(task), { build, seconds, signal, onResult, checks: true }),
  );

  for (const schedule of wrong) {
    warn(
      options,
      `On ${task.device.name}, the schedule ${JSON.stringify(schedule)} gave a WRONG answer, and ` +
        'was set aside. That is a fault in Halocline or in the driver: please report it.',
    );
  }
  const [best] = fastestFirst(measured);
  if (!best)
    throw new Error(
      `None of the schedules that were tried runs on ${task.device.name}. Allow more time with --seconds.`,
    );
  if (!(await remember(task, 'measured', { schedule: best.schedule }))) {
    warn(
      options,
      `Cannot write to ${cacheDirectory()}, so later runs will not know of this result. Set HALOCLINE_CACHE_DIR to a folder that can be written.`,
    );
  }
  return {
    schedule: best.schedule,
    cellsPerSecond: speedOf(best),
    untunedCellsPerSecond: speedOf(measured[0]!),
    tried: measured.length + wrong.length,
    wrong,
  };
}
