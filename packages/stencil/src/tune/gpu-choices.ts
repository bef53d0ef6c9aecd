/** The settings of the streaming schedule that are worth rating for a sweep. */
import { stagedFields } from '../codegen/streaming/rings.js';
import { inOrder, nodesOf } from '../ir/graph/walk.js';
import { bytesOf, type Model, type Stage } from '../ir/model.js';
import { bytesOfFields, marchAxis, wraps } from '../ir/reach.js';
import { groupBy } from '../ir/space.js';
import { makePass, stageOf, valuesOf, type Pass, type Sweep } from '../plan/pass.js';
import type { StreamingSchedule } from '../plan/schedule.js';
import { asScheduled, hasSharedTerms } from '../plan/shared-terms.js';
import { relayOf } from '../plan/stored-terms.js';
import { SECTOR_BYTES } from '../plan/tiling.js';
import type { Task } from './workload.js';

/** The choices that decide what one work-item does. Of `staging`, only whether there is any. */
export type Core = Pick<
  StreamingSchedule,
  | 'lanes'
  | 'rows'
  | 'reload'
  | 'shuffle'
  | 'splitStages'
  | 'shareTerms'
  | 'storeTerms'
  | 'staging'
  | 'stageAll'
  | 'recall'
>;
export type Grouping = Pick<StreamingSchedule, 'group' | 'shuffle' | 'alignTiles' | 'producers'>;
export type Pacing = Pick<StreamingSchedule, 'prefetch' | 'lookahead' | 'unroll' | 'staging'>;

type Way = Pick<Core, 'splitStages' | 'shareTerms' | 'storeTerms'>;
type Loading = Pick<Core, 'reload' | 'staging' | 'stageAll' | 'recall'>;

/** Beyond this, a kernel takes long to build and overflows the instruction cache. */
export const MOST_INSTRUCTIONS = 4000;

/** From here on, one cell is work enough for a work-item. */
const MANY_NODES = 200;

export const takesSeveralLaunches = (way: Way): boolean => !!(way.splitStages || way.storeTerms);

/** Its kernels are no larger than the plain schedule's, so it is rated whatever their size. */
export const isLastResort = ({ storeTerms, lanes, rows, staging }: Core): boolean =>
  !!storeTerms && lanes * rows === 1 && !staging;

export const partsOf = (sweep: Sweep, { splitStages }: Way): Sweep[] =>
  splitStages ? sweep.stages.map((stage) => stageOf(sweep, stage)) : [sweep];

interface Launched {
  readonly model: Model;
  readonly pass: Pass;
}

const launched = new WeakMap<Task, Map<string, Launched[]>>();

/** The launches of one round, each in its own model. */
export function launchedIn(task: Task, way: Way): Launched[] {
  const { model, sweep } = task;
  const known = launched.get(task) ?? new Map<string, Launched[]>();
  const key = `${!!way.splitStages} ${way.storeTerms ?? 0}`;
  const launches =
    known.get(key) ??
    partsOf(sweep, way).flatMap((part) => {
      const pass = makePass(model, part, 1);
      const relay = relayOf(model, pass, way);
      return relay ? relay.legs.map((leg) => ({ ...leg, model: relay.model })) : { model, pass };
    });
  launched.set(task, known.set(key, launches));
  return launches;
}

/** In each launch of one round. */
function nodesIn(task: Task, way: Way): number[] {
  const count = (stages: readonly Stage[]): number =>
    inOrder(stages.flatMap(({ updates }) => updates.map(({ value }) => value))).length;
  return launchedIn(task, way).map(({ model, pass }) =>
    count(asScheduled(model, pass, way).pass.stages),
  );
}

/** For each level of terms that there is. Stages are then launched one by one, as terms come from memory. */
function storingWaysOf(task: Task): Way[] {
  const splitStages = task.sweep.stages.length > 1;
  const ways: Way[] = [];
  let { length } = partsOf(task.sweep, { splitStages });
  for (let storeTerms = 1; ; storeTerms++) {
    const launches = launchedIn(task, { splitStages, storeTerms });
    if (launches.length === length) return ways;
    ({ length } = launches);
    const hasMore = launches.some(({ model, pass }) => hasSharedTerms(model, pass.stages));
    for (const shareTerms of hasMore ? [true, false] : [false])
      ways.push({ splitStages, shareTerms, storeTerms });
  }
}

function readsSeveralPlanes(model: Model, pass: Pass): boolean {
  return [...groupBy(nodesOf('read', valuesOf(pass)), ({ field }) => field).values()].some(
    (reads) => new Set(reads.map(({ offset }) => offset[marchAxis(model)])).size > 1,
  );
}

function loadingsOf(task: Task, way: Way, lanes: number): Loading[] {
  const { model, device } = task;
  // Vectors that are gathered cell by cell take too many registers to be loaded twice.
  const gathers = wraps(model, 0) && model.shape[0] % 4 !== 0;
  const direct = (lanes === 1 || way.storeTerms ? [true] : gathers ? [false] : [false, true]).map(
    (reload) => ({
      reload,
    }),
  );
  if (!device.hasAsyncCopies || model.rank === 1) return direct;
  const launches = launchedIn(task, way);
  const [wide, all] = [false, true].map((stageAll) =>
    launches.flatMap(({ model, pass }) =>
      [...stagedFields(model, pass, { staging: 1, stageAll, lanes })].map((field) =>
        bytesOfFields(model, [field]),
      ),
    ),
  ) as [number[], number[]];
  // Staging has been the faster for every stencil that was tried, but for those whose cells make small copies.
  if (wide.every((bytes) => bytes < 4)) return direct;
  const sets = all.length > wide.length && model.rank === 3 ? [true, false] : [true];
  const recalls = launches.some(({ pass }) => readsSeveralPlanes(model, pass))
    ? [false, true]
    : [false];
  return sets.flatMap((stageAll) =>
    recalls.map((recall) => ({ reload: true, staging: 1, stageAll, recall })),
  );
}

export function coresOf(task: Task): Core[] {
  const { model, sweep, device } = task;
  const canShuffle = device.capabilities.subgroupShuffle && (device.subgroupSize ?? 0) >= 8;
  const hasTerms = hasSharedTerms(model, sweep.stages);
  const ways: Way[] = [
    ...(sweep.stages.length > 1 ? [false, true] : [false]).flatMap((splitStages) =>
      (hasTerms ? [true, false] : [false]).map((shareTerms) => ({ splitStages, shareTerms })),
    ),
    ...(hasTerms ? storingWaysOf(task) : []),
  ];
  const sizes = ways.map((way) => nodesIn(task, way));
  const totals = sizes.map((each) => each.reduce((sum, nodes) => sum + nodes));
  const fewestOf = (counts: (way: Way) => unknown): number =>
    Math.min(...totals.filter((_, index) => counts(ways[index]!)));
  const fewest = fewestOf((way) => !takesSeveralLaunches(way));
  const fewestStoring = fewestOf(({ storeTerms }) => storeTerms);
  return ways.flatMap((way, index) => {
    const nodes = Math.max(...sizes[index]!);
    if (way.storeTerms ? totals[index]! > 2 * fewestStoring : nodes > 2 * fewest) return [];
    const isLarge = nodes > MANY_NODES;
    const widths = model.real === 'f64' ? [2] : model.fields.length > 2 || isLarge ? [2, 4] : [4];
    const vectors = widths.flatMap((lanes) =>
      loadingsOf(task, way, lanes).flatMap((loading) =>
        (model.rank === 3 ? [1, 2, 3, 4] : [1]).map((rows) => ({
          ...way,
          ...loading,
          lanes,
          rows,
          shuffle: canShuffle,
        })),
      ),
    );
    const singles = (isLarge ? loadingsOf(task, way, 1) : []).flatMap((loading) =>
      [...new Set([canShuffle, canShuffle && !!loading.staging])].map((shuffle) => ({
        ...way,
        ...loading,
        lanes: 1,
        rows: 1,
        shuffle,
      })),
    );
    const mostCells = Math.min(MOST_INSTRUCTIONS / nodes, isLarge ? 4 : Infinity);
    const cores = [...singles, ...vectors].filter(({ lanes, rows }) => lanes * rows <= mostCells);
    const leanest = { ...way, reload: true, lanes: 1, rows: 1, shuffle: false };
    return isLarge && isLastResort(leanest) && !cores.some(isLastResort)
      ? [...cores, leanest]
      : cores;
  });
}

/** Inputs are left out of the rings only where those are too large, which leaves no room for a second step either. */
export function depthsOf({ model }: Task, core: Core): number[] {
  if (takesSeveralLaunches(core) || (core.staging && !core.stageAll)) return [1];
  return model.rank === 3 ? [1, 2, 3, 4, 5, 6] : [1, 2, 3, 4, 6, 8, 10, 12, 16];
}

const WORK_ITEMS = {
  direct: [128, 256, 384, 512, 1024],
  staged: [128, 192, 256, 384, 512, 768, 1024],
};

/** What a tile's rows may hold between their margins, so that they fill whole lines of the cache. */
const ALIGNED_ROW_BYTES = [128, 256, 512];

/**
 * Work-items that exchange nothing need not fit their rows to subgroups.
 * @param margins The cells of a tile's two margins along x.
 */
export function groupingsOf(
  { model, device }: Task,
  core: Core,
  exchanges: boolean,
  margins: number,
): Grouping[] {
  const { lanes, staging } = core;
  const subgroup = device.subgroupSize ?? 32;
  const shuffle = core.shuffle && exchanges;
  if (model.rank < 3)
    return (shuffle ? [subgroup] : [64, 128, 256]).map((width) => ({ group: [width, 1], shuffle }));
  const cellBytes = bytesOf(model.real);
  const aligned = ALIGNED_ROW_BYTES.map((bytes) => (bytes / cellBytes + margins) / lanes);
  const widths = shuffle
    ? [subgroup, subgroup / 2, ...(staging ? [subgroup / 4] : [])]
    : staging
      ? aligned
      : [64, 32, 16];
  const alignments =
    shuffle && staging && (margins * cellBytes) % SECTOR_BYTES !== 0
      ? [{}, { alignTiles: true }]
      : [{}];
  return widths.flatMap((width) =>
    WORK_ITEMS[staging ? 'staged' : 'direct']
      .filter((items) => items >= width)
      .flatMap((items) =>
        alignments.map((alignment): Grouping => ({
          group: [width, Math.floor(items / width)],
          shuffle,
          ...alignment,
        })),
      ),
  );
}

/** @param loads Whether any input has no ring. */
export function pacingsOf({ model, device }: Task, { staging }: Core, loads: boolean): Pacing[] {
  // Loads may go further ahead where a turn is short, as in two dimensions, or where no lookahead helps.
  const prefetches = !loads
    ? [0]
    : model.rank === 3 && !device.ignoresPrefetch
      ? [0, 1]
      : [0, 1, 2];
  const lookaheads = loads && !device.ignoresPrefetch ? [0, 1] : [0];
  return (staging ? [1, 2, 3].map((turns) => ({ staging: turns })) : [{}]).flatMap((copying) =>
    prefetches.flatMap((prefetch) =>
      lookaheads.flatMap((lookahead) =>
        [1, 2, 3].map((unroll) => ({ ...copying, prefetch, lookahead, unroll })),
      ),
    ),
  );
}
