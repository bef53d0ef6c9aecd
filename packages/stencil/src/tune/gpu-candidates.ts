/** The schedules that a GPU can run a sweep with, each with its expected time. */
import { localMemoryOf } from '../codegen/streaming/local-memory.js';
import { pipelineOf } from '../codegen/streaming/pipeline.js';
import { obstacleTo } from '../codegen/streaming/streaming.js';
import { wholeRegion } from '../ir/region.js';
import { sizeOf } from '../ir/space.js';
import { makePass, needsOf, type Pass, type Sweep } from '../plan/pass.js';
import { pieceCountOf, pieceSizeOf, withApron } from '../plan/pieces.js';
import type { StreamingSchedule } from '../plan/schedule.js';
import { asScheduled } from '../plan/shared-terms.js';
import { relayOf } from '../plan/stored-terms.js';
import { exchangeReach, producersOf, tilingOf } from '../plan/tiling.js';
import { demandOf, extrapolate, withoutShuffles } from './demand.js';
import {
  coresOf,
  depthsOf,
  groupingsOf,
  isLastResort,
  launchedIn,
  MOST_INSTRUCTIONS,
  pacingsOf,
  partsOf,
  takesSeveralLaunches,
  type Core,
  type Grouping,
  type Pacing,
} from './gpu-choices.js';
import {
  groupsPerUnit,
  isBoundByArithmetic,
  onePassSeconds,
  registersLacking,
  streamingSeconds,
  type LaidOut,
  type Launch,
} from './gpu-cost.js';
import { fastestFirst, fusibleSteps, termRoomIn, type Rated, type Task } from './workload.js';

const MOST_UNROLLED = 2400;
const MOST_REGISTERS_LACKING = 45;

/** What a pass is launched as, but for what that demands. */
function launchesIn(
  task: Task,
  core: Core,
  pass: Pass,
): (Omit<Launch, 'demand'> & { stated: Pass })[] {
  const relay = relayOf(task.model, pass, core);
  const piece = relay ? pieceSizeOf(relay, task.size, termRoomIn(task)) : task.size;
  return (relay?.legs ?? [{ pass, apron: undefined }]).map(({ pass: stated, apron }) => {
    const size = apron ? sizeOf(withApron(wholeRegion(piece), apron)) : piece;
    const own = relay ? { ...task, model: relay.model, size, unbroken: 1 } : task;
    const { model, pass } = asScheduled(own.model, stated, core);
    return {
      task: own,
      times: pieceCountOf(task.size, piece),
      stated,
      pass,
      reach: exchangeReach(model, pass, core.reload),
      needs: needsOf(own.model, stated),
    };
  });
}

/**
 * The launches of so many steps. By default, counting is exact for one step and for two. Spelling out
 * every deeper pipeline would take seconds.
 */
export function launchesOf(
  task: Task,
  core: Core,
  sweep: Sweep,
): (steps: number, isExact?: boolean) => Launch[] {
  const counted: Launch[][] = [];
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
  const uncounted = (steps: number): ReturnType<typeof launchesIn> =>
    launchesIn(task, core, makePass(task.model, sweep, steps));
  const exactly = (steps: number): Launch[] =>
    (counted[steps] ??= uncounted(steps).map((launch) => ({
      ...launch,
      demand: demandOf(pipelineOf(launch.task.model, launch.stated, schedule)),
    })));
  return (steps, isExact) =>
    steps === 1 || isExact
      ? exactly(steps)
      : uncounted(steps).map((launch) => ({
          ...launch,
          demand: extrapolate(exactly(1)[0]!.demand, exactly(2)[0]!.demand, steps),
        }));
}

/** Nothing, where the device could not run such launches well. */
export function rate(
  task: Task,
  shape: Omit<StreamingSchedule, 'concurrentGroups'>,
  launches: readonly Launch[],
): Rated<StreamingSchedule>[] {
  const { device } = task;
  const isTooLarge = ({ demand }: Launch): boolean =>
    demand.instructions > MOST_INSTRUCTIONS ||
    registersLacking(demand, shape, device) > MOST_REGISTERS_LACKING;
  if (!isLastResort(shape) && launches.some(isTooLarge)) return [];
  const tiled = launches.map((launch) => ({
    ...launch,
    tiling: tilingOf(launch.task.model, launch.pass, shape, launch.reach),
  }));
  const laidOut = (groups: number): LaidOut[] =>
    tiled.map((launch) => ({
      ...launch,
      memory: localMemoryOf(
        launch.demand,
        launch.tiling,
        { staging: shape.staging, groups },
        device,
      ),
    }));
  const smallest = laidOut(Infinity);
  if (smallest.some(({ tiling, memory }) => obstacleTo(shape, tiling, memory.bytes, device)))
    return [];
  const groups = Math.max(
    1,
    Math.min(
      ...smallest.map(({ demand, memory }) => groupsPerUnit(demand, shape, memory.bytes, device)),
    ),
  );
  const schedule = { ...shape, concurrentGroups: groups * device.computeUnits };
  const seconds = laidOut(groups).reduce(
    (sum, launch) => sum + launch.times * streamingSeconds(launch, schedule),
    0,
  );
  return [{ schedule, seconds: seconds / schedule.steps }];
}

/** Schedules that differ only in their groups and pacing. */
interface Family {
  readonly rated: readonly Rated[];
  /** The same from exact counts, where they were guessed. */
  readonly recount?: (() => Family) | undefined;
}

/** So many of a staged family's groups are rated with every pacing. */
const PACED_GROUPS = 3;

/** One for each group. A search finds the other pacings among a schedule's neighbours. */
function rateGroups(task: Task, core: Core, steps: number, launches: readonly Launch[]): Rated[] {
  const size = Math.max(...launches.map(({ demand }) => demand.instructions));
  const pacings = pacingsOf(
    task,
    core,
    launches.some(({ demand }) => demand.loaded > 0),
  ).filter(({ unroll }) => unroll === 1 || unroll * size <= MOST_UNROLLED);
  const bestOf = (grouping: Grouping, some: readonly Pacing[]): Rated<StreamingSchedule>[] =>
    fastestFirst(
      some.flatMap((pacing) =>
        rate(task, { kind: 'streaming', steps, ...core, ...grouping, ...pacing }, launches),
      ),
    ).slice(0, 1);
  const { task: own, pass, reach } = core.storeTerms ? launches[0]! : launches.at(-1)!;
  const [low, high] = tilingOf(own.model, pass, { ...core, group: [32, 32] }, reach).x.margins;
  const groupings = groupingsOf(
    task,
    core,
    launches.some(({ demand }) => demand.exchanged > 0),
    low + high,
  );
  if (!core.staging) return groupings.flatMap((grouping) => bestOf(grouping, pacings));

  const paced = (some: readonly Grouping[], all: readonly Pacing[]): Rated[] => {
    const few = all.filter(
      ({ staging, prefetch, lookahead, unroll }) =>
        staging! < 3 && prefetch + lookahead === 0 && unroll === 1,
    );
    return fastestFirst(some.flatMap((grouping) => bestOf(grouping, few))).flatMap((rated, rank) =>
      rank < PACED_GROUPS ? bestOf(rated.schedule, all) : rated,
    );
  };
  // Elsewhere, or with their two loops unrolled, producers have gained too little to repay a longer build.
  const maySpecialise =
    task.model.rank === 3 && core.shareTerms && core.stageAll && !core.storeTerms;
  const specialised = (maySpecialise ? groupings : [])
    .filter((grouping) => producersOf({ ...core, ...grouping }, reach))
    .map((grouping) => ({ ...grouping, producers: true }));
  const rolled = pacings.filter(({ unroll }) => unroll === 1);
  return [...paced(groupings, pacings), ...paced(specialised, rolled)];
}

/** Two steps of more instructions than this can take many seconds to spell out. */
const QUICKLY_COUNTED = 400;

/** Whether two steps could be faster than one, if they were no more than twice the work. */
function mayGainByFusing(task: Task, core: Core, fused: Pass, single: Launch): boolean {
  const { instructions, live, carried } = single.demand;
  if (instructions < QUICKLY_COUNTED) return true;
  const demand = { ...single.demand, instructions: 2 * instructions, live: live + carried };
  const [one, two] = [single, { ...launchesIn(task, core, fused)[0]!, demand }].map(
    (launch, index) =>
      Math.min(...rateGroups(task, core, index + 1, [launch]).map(({ seconds }) => seconds)),
  ) as [number, number];
  return two < one;
}

function familiesWith(task: Task, core: Core): Family[] {
  const { model, sweep } = task;
  const parts = partsOf(sweep, core).filter((part) => makePass(model, part, 1).outputs.length > 0);
  if (parts.length === 0) return [];
  const [launchesAt, unshuffled] = [
    parts.map((part) => launchesOf(task, core, part)),
    { ...core, shuffle: false },
  ];
  const familyOf = (
    variant: Core,
    steps: number,
    launches: readonly Launch[],
    isExact: boolean,
  ): Family => {
    const recount = (): Family => {
      const exact = parts.flatMap((part) => launchesOf(task, variant, part)(steps, true));
      return familyOf(variant, steps, exact, true);
    };
    return {
      rated: rateGroups(task, variant, steps, launches),
      recount: isExact ? undefined : recount,
    };
  };

  const families: Family[] = [];
  for (const steps of fusibleSteps(task, depthsOf(task, core))) {
    const passes = parts.map((part) => makePass(model, part, steps));
    if (passes.some(({ outputs }) => outputs.length === 0)) continue;
    if (steps === 2 && !mayGainByFusing(task, core, passes[0]!, launchesAt[0]!(1)[0]!)) break;
    const launches = launchesAt.flatMap((at) => at(steps));
    const found = [familyOf(core, steps, launches, steps <= 2)];
    if (core.staging && launches.some(({ demand }) => demand.shuffled > 0)) {
      const guessed = launches.map((launch) => ({
        ...launch,
        demand: withoutShuffles(launch.demand),
      }));
      found.push(familyOf(unshuffled, steps, guessed, false));
    }
    if (found.every(({ rated }) => rated.length === 0)) break;
    families.push(...found);
    if (launches.every((launch) => isBoundByArithmetic(launch, core))) break;
  }
  return families;
}

/** Registers grow faster than steps do, so the leader is counted again, a few times at most. */
const MOST_RECOUNTS = 6;

/** More than the cost model is likely to be off by. */
const SURE_LEAD = 1.15;

export function gpuCandidates(task: Task): Rated[] {
  const tooLarge: Core[] = [];
  const isWithin = (core: Core, other: Core): boolean =>
    (
      [
        'splitStages',
        'shareTerms',
        'storeTerms',
        'shuffle',
        'reload',
        'staging',
        'stageAll',
        'recall',
      ] as const
    ).every((key) => core[key] === other[key]) &&
    core.lanes <= other.lanes &&
    core.rows <= other.rows;
  const secondsOf = ({ rated }: Family): number => Math.min(...rated.map(({ seconds }) => seconds));
  const trafficSeconds = (core: Core): number =>
    launchedIn(task, core)
      .filter(({ pass }) => pass.outputs.length > 0)
      .reduce((sum, { model, pass }) => sum + onePassSeconds({ ...task, model }, pass), 0);
  const families: Family[] = [];
  for (const core of coresOf(task)) {
    const least = takesSeveralLaunches(core) ? trafficSeconds(core) : 0;
    const isBeaten = families.some((family) => SURE_LEAD * secondsOf(family) < least);
    if (isBeaten || tooLarge.some((smaller) => isWithin(smaller, core))) continue;
    const found = familiesWith(task, core);
    if (found.length === 0) tooLarge.push(core);
    families.push(...found);
  }
  for (let count = 0; count < MOST_RECOUNTS; count++) {
    const [leader] = families.sort((a, b) => secondsOf(a) - secondsOf(b));
    if (!leader?.recount) break;
    families[0] = leader.recount();
  }
  return families.flatMap(({ rated }) => rated);
}
