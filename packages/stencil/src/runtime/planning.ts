/** Comes to a plan for each device, with the other ranks and by timing where that is needed. */
import { UnsupportedError, type Context } from '@halocline/core';
import { deviceUnder, lowestOf, NO_CEILINGS, type Ceilings } from '../codegen/group-limits.js';
import type { Model } from '../ir/model.js';
import { compactSize, volumeOf } from '../ir/region.js';
import { budgetOf, type Limits } from '../plan/budget.js';
import { largestPart, type Cuts } from '../plan/cuts.js';
import { fusionOf } from '../plan/fusion.js';
import { peerOf, shareOut } from '../plan/in-core/decomposition.js';
import { checkShare } from '../plan/in-core/fit.js';
import { CapacityError } from '../plan/capacity-error.js';
import { fitsAlone } from '../plan/members.js';
import { fusedRounds, needsPlain } from '../plan/passes.js';
import { inCoreIfAny, withPacking } from '../plan/in-core/placing.js';
import { makePlan, workloadsOf } from '../plan/planner.js';
import { PLAIN, type Schedule } from '../plan/schedule.js';
import type { Target } from '../plan/target.js';
import { mostTermRoom } from '../plan/term-room.js';
import { validated } from '../plan/validate-schedule.js';
import { chooseSchedule } from '../tune/choose.js';
import type { Task } from '../tune/workload.js';
import { Executor, type Assignment, type ExecutorOptions } from './executor.js';
import type { Collectives } from './ranks/exchange.js';
import { bandwidthOf } from './trial/bandwidth.js';
import { withTrial } from './trial/trial.js';

export interface PlanningOptions {
  readonly limits: Limits;
  /** The user's own cuts. */
  readonly cuts?: Cuts | undefined;
  /** The user's own schedule, for every sweep. */
  readonly schedule?: Schedule | undefined;
  /** Whether kernels may be timed: to tell how fast each device is, and to search for a schedule. */
  readonly times: 'nothing' | 'devices' | 'schedules';
  /** Where a driver has refused a larger work-group. */
  readonly ceilings?: Ceilings;
  /** How many grids will run one after another, or side by side, on the kernels that are built. */
  readonly grids?: number | undefined;
  /** Stops a search. */
  readonly signal?: AbortSignal | undefined;
}

/** Enough to fill a device and outgrow its caches. */
const SAMPLE_CELLS = { cpu: 2 ** 22, other: 2 ** 25 };

export function targetOf({ device }: Context, model: Model, options: PlanningOptions): Target {
  if (model.real === 'f64' && !device.capabilities.fp64) {
    throw new UnsupportedError(
      `${model.name} has an f64 field, but ${device.name} (${device.backend}) cannot compute with ` +
        'doubles. Use f32, or choose an OpenCL device that has fp64.',
    );
  }
  const { limits, cuts, ceilings = NO_CEILINGS } = options;
  return { model, device: deviceUnder(ceilings, device), budget: budgetOf(device, limits), cuts };
}

async function scheduleFor(
  context: Context,
  task: Task,
  { schedule, times, signal, grids = 1 }: PlanningOptions,
): Promise<Schedule> {
  if (schedule) return validated(schedule, context.device);
  const repeats = Math.ceil(grids / task.model.members);
  // A trial holds one member, and so would say little about several.
  if (times !== 'schedules' || task.model.members > 1)
    return chooseSchedule(task, undefined, repeats);
  return withTrial(context, task, (trial) =>
    chooseSchedule(task, { build: trial.candidate, signal }, repeats),
  );
}

async function schedulesFor(
  context: Context,
  target: Target,
  options: PlanningOptions,
): Promise<Schedule[]> {
  const { model, device } = target;
  const schedules: Schedule[] = [];
  const bytes = Math.min(
    volumeOf(model.shape) * fusionOf(model).storage.working,
    target.budget.device,
  );
  const bandwidth = await bandwidthOf(context, options.times !== 'nothing', bytes);
  for (const [sweep, workload] of workloadsOf(target)) {
    const task = { ...workload, model, sweep, device, bandwidth };
    schedules.push(
      sweep.handWritten || sweep.stages[0]!.points
        ? PLAIN
        : await scheduleFor(context, task, options),
    );
  }
  return schedules;
}

/** Cells a second. A loop on data might never end on a sample, so such a sweep does not count. */
async function speedOf(
  context: Context,
  model: Model,
  part: Task['size'],
  options: PlanningOptions,
): Promise<number> {
  const { device } = context;
  const size = compactSize(part, SAMPLE_CELLS[device.type === 'cpu' ? 'cpu' : 'other']);
  let seconds = 0;
  for (const sweep of fusionOf(model).sweeps.filter(
    (each) => !each.handWritten && !needsPlain(each),
  )) {
    const task = {
      model,
      sweep,
      device,
      size: part,
      rounds: sweep.rounds,
      unbroken: sweep.unbroken,
      termRoom: mostTermRoom(budgetOf(device, options.limits)),
    };
    const schedule = await scheduleFor(context, task, { ...options, times: 'devices' });
    seconds += await withTrial(context, { ...task, size }, async (trial) =>
      trial.time(await trial.build(schedule)),
    );
  }
  return seconds > 0 ? volumeOf(size) / seconds : 1;
}

/** Devices of one process share a grid by their speeds, and ranks share it equally. */
async function shared(
  contexts: readonly Context[],
  alone: readonly Target[],
  options: PlanningOptions,
  ranks: Collectives,
): Promise<Target[]> {
  const { model } = alone[0]!;
  const peers = (
    await ranks.gather(alone.map(({ device, budget }) => peerOf(model, device, budget)))
  ).flat();
  const [onThisMachine = 1] = await ranks.greatest([
    (ranks.exchange?.localRank ?? 0) + contexts.length,
  ]);
  const sharing = (cuts: Cuts): Target[] =>
    alone.map((target, index) => ({
      ...target,
      sharing: { cuts, peers, rank: ranks.rank + index, onThisMachine },
    }));
  if (options.cuts) return sharing(options.cuts);

  const bytes = (volumeOf(model.shape) * fusionOf(model).storage.working) / peers.length;
  for (const target of alone) checkShare(target, bytes);
  const even = shareOut(model, peers);
  if (contexts.length === 1 || options.times === 'nothing') return sharing(even);
  const speeds = contexts.map((context) => speedOf(context, model, largestPart(even), options));
  const bySpeed = sharing(shareOut(model, peers, await Promise.all(speeds)));
  return bySpeed.every((target) => inCoreIfAny(target)) ? bySpeed : sharing(even);
}

/** Every rank calls this alike, each with its one device. A lone process may have several. */
export async function planRun(
  contexts: readonly Context[],
  model: Model,
  options: PlanningOptions,
  ranks: Collectives,
): Promise<Assignment[]> {
  const alone = contexts.map((context) => targetOf(context, model, options));
  const isShared = ranks.size * contexts.length > 1;
  const [sampled] = model.unbounded ?? [];
  if (sampled && (isShared || !fitsAlone(alone[0]!))) {
    throw new CapacityError(
      `This grid must be cut into parts, but sample may read ${sampled} anywhere. ` +
        `Say how many cells away at most, as fields.${sampled}.reach.`,
    );
  }
  const targets = isShared ? await shared(contexts, alone, options, ranks) : alone;
  const chosen = await Promise.all(
    targets.map((target, index) => schedulesFor(contexts[index]!, withPacking(target), options)),
  );
  const fused = await ranks.greatest(
    fusionOf(model).sweeps.map(({ index }) =>
      Math.max(...chosen.map((each) => fusedRounds(each[index]!))),
    ),
  );
  const isForced = options.schedule !== undefined;
  return targets.map((target, index) => ({
    context: contexts[index]!,
    device: target.device,
    plan: makePlan(target, chosen[index]!, { isForced, fused }),
  }));
}

export async function openExecutor(
  contexts: readonly Context[],
  model: Model,
  options: PlanningOptions & ExecutorOptions,
  ranks: Collectives,
): Promise<Executor> {
  const executor = new Executor(
    model,
    await planRun(contexts, model, options, ranks),
    ranks,
    options,
  );
  let refused: Ceilings;
  try {
    refused = options.schedule ? NO_CEILINGS : await executor.ceilings();
  } catch (error) {
    await executor.close();
    throw error;
  }
  if (Math.min(refused.workItems, refused.localBytes) === Infinity) return executor;
  await executor.close();
  const ceilings = lowestOf([options.ceilings ?? NO_CEILINGS, refused]);
  return openExecutor(contexts, model, { ...options, ceilings }, ranks);
}
