/** The schedules that a GPU can run a sweep with, each with its expected time. */
import { inOrder } from '../ir/graph/walk.js';
import { makePass, stageOf, type Pass, type Sweep } from '../plan/pass.js';
import { wraps } from '../ir/reach.js';
import type { StreamingSchedule } from '../plan/schedule.js';
import { pipelineOf } from '../codegen/streaming/pipeline.js';
import { obstacleTo } from '../codegen/streaming/streaming.js';
import { exchangeReach, tilingOf } from '../plan/tiling.js';
import { demandOf, extrapolate, type Demand } from './demand.js';
import {
  groupsPerUnit,
  isBoundByArithmetic,
  registersLacking,
  streamingSeconds,
} from './gpu-cost.js';
import { fusibleSteps, type Rated, type Task } from './workload.js';

/** The choices that decide what one work-item does. */
type Core = Pick<StreamingSchedule, 'lanes' | 'rows' | 'reload' | 'shuffle' | 'splitStages'>;

/** Beyond this, a kernel takes long to build and overflows the instruction cache. */
const MOST_INSTRUCTIONS = 4000;
const MOST_REGISTERS_LACKING = 50;

function coresOf({ model, sweep, device }: Task): Core[] {
  const shuffle = device.capabilities.subgroupShuffle && (device.subgroupSize ?? 0) >= 8;
  const nodes = inOrder(
    sweep.stages.flatMap(({ updates }) => updates.map(({ value }) => value)),
  ).length;
  const lanes = model.real === 'f64' ? [2] : model.fields.length > 2 ? [2, 4] : [4];
  // Vectors that are gathered cell by cell take too many registers to be loaded twice.
  const reloads = wraps(model, 0) && model.shape[0] % 4 !== 0 ? [false] : [false, true];
  const rows = model.rank === 3 ? [1, 2, 3, 4] : [1];
  return (sweep.stages.length > 1 ? [false, true] : [false])
    .flatMap((splitStages) =>
      lanes.flatMap((lanes) =>
        rows.flatMap((rows) =>
          reloads.map((reload) => ({ lanes, rows, reload, shuffle, splitStages })),
        ),
      ),
    )
    .filter((core) => core.lanes * core.rows * nodes <= MOST_INSTRUCTIONS);
}

function groupsOf({ model, device }: Task, { shuffle }: Core): (readonly [number, number])[] {
  const subgroup = device.subgroupSize ?? 32;
  if (model.rank < 3) return (shuffle ? [subgroup] : [64, 128, 256]).map((width) => [width, 1]);
  const widths = shuffle ? [subgroup, subgroup / 2] : [32, 16];
  return widths.flatMap((width) =>
    [128, 256, 384, 512, 1024].map((items) => [width, items / width] as const),
  );
}

/** Counting is exact for one step and for two; spelling out every deeper pipeline would take seconds. */
export function demandsOf(task: Task, core: Core, sweep: Sweep): (steps: number) => Demand {
  const counted: Demand[] = [];
  const schedule = {
    ...core,
    kind: 'streaming',
    steps: 1,
    group: [32, 32],
    prefetch: 0,
    lookahead: 0,
    unroll: 1,
    concurrentGroups: 1,
  } as const;
  const exactly = (steps: number): Demand =>
    (counted[steps] ??= demandOf(
      pipelineOf(task.model, makePass(task.model, sweep, steps), schedule),
    ));
  return (steps) => (steps === 1 ? exactly(1) : extrapolate(exactly(1), exactly(2), steps));
}

interface Launch {
  readonly pass: Pass;
  readonly demand: Demand;
  readonly reach: ReturnType<typeof exchangeReach>;
}

/** Nothing, where the device could not run such launches well. */
export function rate(
  task: Task,
  shape: Omit<StreamingSchedule, 'concurrentGroups'>,
  launches: readonly Launch[],
): Rated<StreamingSchedule>[] {
  const { model, device } = task;
  if (launches.some(({ demand }) => registersLacking(demand, shape) > MOST_REGISTERS_LACKING))
    return [];
  const perUnit = Math.max(
    1,
    Math.min(...launches.map(({ demand }) => groupsPerUnit(demand, shape, device))),
  );
  const schedule = { ...shape, concurrentGroups: perUnit * device.computeUnits };
  let seconds = 0;
  for (const { pass, demand, reach } of launches) {
    const tiling = tilingOf(model, pass, schedule, reach);
    if (
      demand.instructions > MOST_INSTRUCTIONS ||
      obstacleTo(schedule, tiling, demand.publishedBytes, device)
    )
      return [];
    seconds += streamingSeconds(task, pass, schedule, tiling, demand);
  }
  return [{ schedule, seconds: seconds / schedule.steps }];
}

function streamingWith(task: Task, core: Core): Rated[] {
  const { model, sweep } = task;
  const parts = core.splitStages ? sweep.stages.map((stage) => stageOf(sweep, stage)) : [sweep];
  const counted = parts.map((part) => ({ part, demandAt: demandsOf(task, core, part) }));
  const depths = core.splitStages
    ? [1]
    : model.rank === 3
      ? [1, 2, 3, 4, 5, 6]
      : [1, 2, 3, 4, 6, 8, 10, 12, 16];
  // A turn in two dimensions is short, so its loads go further ahead and more copies fit the cache.
  const pacing = model.rank === 3 ? { prefetch: 1, unroll: 2 } : { prefetch: 2, unroll: 3 };
  const rated: Rated[] = [];
  for (const steps of fusibleSteps(task, depths)) {
    const launches = counted
      .map(({ part, demandAt }) => ({ pass: makePass(model, part, steps), demandAt }))
      .filter(({ pass }) => pass.outputs.length > 0)
      .map(({ pass, demandAt }) => ({
        pass,
        demand: demandAt(steps),
        reach: exchangeReach(model, pass, core.reload),
      }));
    if (launches.length === 0) continue;
    const found = groupsOf(task, core).flatMap((group) =>
      (task.device.ignoresPrefetch ? [0] : [0, 1]).flatMap((lookahead) =>
        rate(task, { kind: 'streaming', steps, ...core, group, lookahead, ...pacing }, launches),
      ),
    );
    if (found.length === 0) break;
    rated.push(...found);
    if (launches.every(({ pass, demand }) => isBoundByArithmetic(task, pass, core, demand))) break;
  }
  return rated;
}

export function gpuCandidates(task: Task): Rated[] {
  const tooLarge: Core[] = [];
  const isWithin = (core: Core, other: Core): boolean =>
    core.splitStages === other.splitStages &&
    core.reload === other.reload &&
    core.lanes <= other.lanes &&
    core.rows <= other.rows;
  return coresOf(task).flatMap((core) => {
    if (tooLarge.some((smaller) => isWithin(smaller, core))) return [];
    const rated = streamingWith(task, core);
    if (rated.length === 0) tooLarge.push(core);
    return rated;
  });
}
