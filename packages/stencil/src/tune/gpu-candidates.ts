/** The schedules that a GPU can run a sweep with, each with its expected time. */
import { inOrder } from '../ir/graph/walk.js';
import { makePass, stageOf, type Pass, type Sweep } from '../plan/pass.js';
import type { Model, Stage } from '../ir/model.js';
import { asScheduled, hasSharedTerms } from '../plan/shared-terms.js';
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
import { fastestFirst, fusibleSteps, type Rated, type Task } from './workload.js';

/** The choices that decide what one work-item does. */
type Core = Pick<
  StreamingSchedule,
  'lanes' | 'rows' | 'reload' | 'shuffle' | 'splitStages' | 'shareTerms'
>;

/** Beyond this, a kernel takes long to build and overflows the instruction cache. */
const MOST_INSTRUCTIONS = 4000;
const MOST_UNROLLED = 2400;
const MOST_REGISTERS_LACKING = 45;

/** From here on, one cell is work enough for a work-item. */
const MANY_NODES = 200;

/** In the largest launch of one round. */
function nodesIn({ model, sweep }: Task, core: Pick<Core, 'splitStages' | 'shareTerms'>): number {
  const count = (stages: readonly Stage[]): number =>
    inOrder(stages.flatMap(({ updates }) => updates.map(({ value }) => value))).length;
  const parts = core.splitStages ? sweep.stages.map((stage) => stageOf(sweep, stage)) : [sweep];
  return Math.max(
    ...parts.map((part) => count(asScheduled(model, makePass(model, part, 1), core).pass.stages)),
  );
}

function coresOf(task: Task): Core[] {
  const { model, sweep, device } = task;
  const canShuffle = device.capabilities.subgroupShuffle && (device.subgroupSize ?? 0) >= 8;
  // Vectors that are gathered cell by cell take too many registers to be loaded twice.
  const reloads = wraps(model, 0) && model.shape[0] % 4 !== 0 ? [false] : [false, true];
  const ways = (sweep.stages.length > 1 ? [false, true] : [false]).flatMap((splitStages) =>
    (hasSharedTerms(model, sweep.stages) ? [true, false] : [false]).map((shareTerms) => ({
      splitStages,
      shareTerms,
    })),
  );
  const fewest = Math.min(
    ...ways.filter(({ splitStages }) => !splitStages).map((way) => nodesIn(task, way)),
  );
  return ways.flatMap((way) => {
    const nodes = nodesIn(task, way);
    if (nodes > 2 * fewest) return [];
    const widths =
      model.real === 'f64' ? [2] : model.fields.length > 2 || nodes > MANY_NODES ? [2, 4] : [4];
    const vectors = widths.flatMap((lanes) =>
      (model.rank === 3 ? [1, 2, 3, 4] : [1]).flatMap((rows) =>
        reloads.map((reload) => ({ ...way, lanes, rows, reload, shuffle: canShuffle })),
      ),
    );
    const singles = (nodes > MANY_NODES ? [...new Set([canShuffle, false])] : []).map(
      (shuffle) => ({ ...way, lanes: 1, rows: 1, reload: true, shuffle }),
    );
    const mostCells = Math.min(MOST_INSTRUCTIONS / nodes, nodes > MANY_NODES ? 4 : Infinity);
    return [...singles, ...vectors].filter(({ lanes, rows }) => lanes * rows <= mostCells);
  });
}

/** Work-items that exchange nothing need not fit their rows to subgroups. */
function groupsOf(
  { model, device }: Task,
  { shuffle }: Core,
  exchanges: boolean,
): Pick<StreamingSchedule, 'group' | 'shuffle'>[] {
  const subgroup = device.subgroupSize ?? 32;
  const isBound = shuffle && exchanges;
  if (model.rank < 3)
    return (isBound ? [subgroup] : [64, 128, 256]).map((width) => ({
      group: [width, 1],
      shuffle: isBound,
    }));
  return (isBound ? [subgroup, subgroup / 2] : [64, 32, 16]).flatMap((width) =>
    [128, 256, 384, 512, 1024].map(
      (items) => ({ group: [width, items / width], shuffle: isBound }) as const,
    ),
  );
}

function pacingsOf({
  model,
  device,
}: Task): Pick<StreamingSchedule, 'prefetch' | 'lookahead' | 'unroll'>[] {
  // A turn in two dimensions is short, so its loads may go further ahead.
  return (model.rank === 3 ? [0, 1] : [0, 1, 2]).flatMap((prefetch) =>
    (device.ignoresPrefetch ? [0] : [0, 1]).flatMap((lookahead) =>
      [1, 2, 3].map((unroll) => ({ prefetch, lookahead, unroll })),
    ),
  );
}

/** By default, counting is exact for one step and for two. Spelling out every deeper pipeline would take seconds. */
export function demandsOf(
  task: Task,
  core: Core,
  sweep: Sweep,
): (steps: number, isExact?: boolean) => Demand {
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
  return (steps, isExact) =>
    steps === 1 || isExact ? exactly(steps) : extrapolate(exactly(1), exactly(2), steps);
}

interface Launch {
  readonly pass: Pass;
  readonly demand: Demand;
  readonly reach: ReturnType<typeof exchangeReach>;
}

export function launchWith(stated: Model, statedPass: Pass, core: Core, demand: Demand): Launch {
  const { model, pass } = asScheduled(stated, statedPass, core);
  return { pass, demand, reach: exchangeReach(model, pass, core.reload) };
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

/** Schedules that differ only in their groups and pacing. */
interface Family {
  readonly rated: readonly Rated[];
  /** The same from exact counts, where they were extrapolated. */
  readonly recount?: (() => Family) | undefined;
}

function familiesWith(task: Task, core: Core): Family[] {
  const { model, sweep } = task;
  const parts = core.splitStages ? sweep.stages.map((stage) => stageOf(sweep, stage)) : [sweep];
  const counted = parts.map((part) => ({ part, demandAt: demandsOf(task, core, part) }));
  const launchesOf = (steps: number, isExact: boolean): Launch[] =>
    counted
      .map(({ part, demandAt }) => ({ pass: makePass(model, part, steps), demandAt }))
      .filter(({ pass }) => pass.outputs.length > 0)
      .map(({ pass, demandAt }) => launchWith(model, pass, core, demandAt(steps, isExact)));
  const ratedOf = (steps: number, launches: readonly Launch[]): Rated[] => {
    const exchanges = launches.some(({ demand }) => demand.exchanged > 0);
    const size = Math.max(...launches.map(({ demand }) => demand.instructions));
    const pacings = pacingsOf(task).filter(
      ({ unroll }) => unroll === 1 || unroll * size <= MOST_UNROLLED,
    );
    // A search finds the other pacings among a schedule's neighbours.
    return groupsOf(task, core, exchanges).flatMap((group) =>
      fastestFirst(
        pacings.flatMap((pacing) =>
          rate(task, { kind: 'streaming', steps, ...core, ...group, ...pacing }, launches),
        ),
      ).slice(0, 1),
    );
  };

  const depths = model.rank === 3 ? [1, 2, 3, 4, 5, 6] : [1, 2, 3, 4, 6, 8, 10, 12, 16];
  const families: Family[] = [];
  for (const steps of fusibleSteps(task, core.splitStages ? [1] : depths)) {
    const launches = launchesOf(steps, false);
    if (launches.length === 0) continue;
    const rated = ratedOf(steps, launches);
    if (rated.length === 0) break;
    const recount = (): Family => ({ rated: ratedOf(steps, launchesOf(steps, true)) });
    families.push({ rated, recount: steps > 2 ? recount : undefined });
    if (launches.every(({ pass, demand }) => isBoundByArithmetic(task, pass, core, demand))) break;
  }
  return families;
}

/** Registers grow faster than steps do, so the leader is counted again, a few times at most. */
const MOST_RECOUNTS = 4;

export function gpuCandidates(task: Task): Rated[] {
  const tooLarge: Core[] = [];
  const isWithin = (core: Core, other: Core): boolean =>
    (['splitStages', 'shareTerms', 'shuffle', 'reload'] as const).every(
      (key) => core[key] === other[key],
    ) &&
    core.lanes <= other.lanes &&
    core.rows <= other.rows;
  const families = coresOf(task).flatMap((core) => {
    if (tooLarge.some((smaller) => isWithin(smaller, core))) return [];
    const found = familiesWith(task, core);
    if (found.length === 0) tooLarge.push(core);
    return found;
  });
  const secondsOf = ({ rated }: Family): number => Math.min(...rated.map(({ seconds }) => seconds));
  for (let count = 0; count < MOST_RECOUNTS; count++) {
    const [leader] = families.sort((a, b) => secondsOf(a) - secondsOf(b));
    if (!leader?.recount) break;
    families[0] = leader.recount();
  }
  return families.flatMap(({ rated }) => rated);
}
