/** Finds the fastest schedule by trying them: the cost model's favourites, then the best one's neighbours. */
import { BuildError, OutOfMemoryError, UnsupportedError } from '@halocline/core';
import { ScheduleError } from '../plan/schedule-error.js';
import type { Schedule, StreamingSchedule } from '../plan/schedule.js';
import { WARP } from '../plan/tiling.js';
import { perRound } from './estimate.js';
import { takesSeveralLaunches } from './gpu-choices.js';
import { fastestFirst, mostFused, type Rated, type Task } from './workload.js';

/** A schedule whose kernels are built. */
export interface Candidate {
  /** The most that a work-item keeps in memory, for want of registers. */
  readonly spilledBytes: number;
  agreesWithPlain(): Promise<boolean>;
  /** The seconds that a round takes. */
  time(): Promise<number>;
}

/** What tries schedules on a device. */
export interface Bench {
  readonly build: (schedule: Schedule) => Promise<Candidate>;
  readonly signal?: AbortSignal | undefined;
}

export interface SearchOptions extends Bench {
  /** After the first few, no further schedule is started after this time. */
  readonly seconds: number;
  /** Each answer is held against the plain schedule's, which takes one more build. */
  readonly checks: boolean;
  readonly onResult?: ((result: Rated) => void) | undefined;
}

export interface SearchResult {
  /** In the order tried, the cost model's choice first. */
  readonly measured: readonly Rated[];
  /** Those whose answer was not the plain schedule's. */
  readonly wrong: readonly Schedule[];
}

const BUILT_AT_ONCE = 4;
const MOST_FAVOURITES = 32;
/** A schedule that is expected to take this much longer than the best only fills the first batch. */
const HOPELESS = 2;

/** A warp for each quarter of a multiprocessor. */
const MORE_ITEMS = 128;

const keyOf = (schedule: Schedule): string => JSON.stringify(schedule);

/** What sets the amount of work. Schedules of one family differ only in how well it overlaps. */
function familyOf(schedule: Schedule): string {
  if (schedule.kind !== 'streaming') return keyOf(schedule);
  const { steps, splitStages, shareTerms, storeTerms, lanes, rows, group } = schedule;
  const loading = [schedule.reload, schedule.stageAll, schedule.recall, schedule.producers];
  const warps = Math.ceil((group[0] * group[1]) / WARP);
  return JSON.stringify([steps, splitStages, shareTerms, storeTerms, lanes, rows, warps, loading]);
}

function favouritesOf(estimated: readonly Rated[]): Schedule[] {
  const families = new Map<string, Schedule>();
  for (const { schedule, seconds } of estimated) {
    const isHopeless = seconds > HOPELESS * (estimated[0]?.seconds ?? 0);
    if (families.size >= (isHopeless ? BUILT_AT_ONCE : MOST_FAVOURITES)) break;
    if (!families.has(familyOf(schedule))) families.set(familyOf(schedule), schedule);
  }
  return [...families.values()];
}

/** Small changes. Their effect lies with the driver's compiler, beyond what the cost model can foresee. */
function neighboursOf(schedule: Schedule, task: Task): Schedule[] {
  if (schedule.kind !== 'streaming') return [];
  const { group, concurrentGroups, steps, rows, reload, staging, stageAll, recall } = schedule;
  const [x, y] = group;
  const isVolume = y > 1;
  const hasMargins = isVolume && (steps > 1 || schedule.shareTerms);
  const groups = [
    [x / 2, y * 2],
    [x * 2, y / 2],
    [x, y + Math.round(MORE_ITEMS / x)],
    [x, y - Math.round(MORE_ITEMS / x)],
  ] as const;
  const changes: Partial<StreamingSchedule>[] = [
    ...(isVolume
      ? groups.filter((sizes) => sizes.every((size) => Number.isInteger(size) && size > 0))
      : []
    ).map((group) => ({
      group,
    })),
    ...[1, 2, 3, 4].map((unroll) => ({ unroll })),
    ...[0, 1, 2].map((prefetch) => ({ prefetch })),
    ...(task.device.ignoresPrefetch ? [] : [0, 1, 2]).map((lookahead) => ({ lookahead })),
    ...[2, 4].map((factor) => ({ concurrentGroups: concurrentGroups * factor })),
    ...(staging
      ? [
          ...[1, 2, 3].map((turns) => ({ staging: turns })),
          { stageAll: !stageAll },
          { recall: !recall },
          ...(hasMargins ? [{ producers: !schedule.producers }] : []),
        ]
      : []),
    ...(staging || schedule.storeTerms ? [] : [{ reload: !reload }]),
    ...(takesSeveralLaunches(schedule)
      ? []
      : [steps - 1, steps + 1].filter((count) => count >= 1 && count <= mostFused(task))
    ).map((steps) => ({ steps })),
    ...(isVolume ? [rows - 1, rows + 1].filter(Boolean) : []).map((rows) => ({ rows })),
  ];
  return changes.map((change) => ({ ...schedule, ...change }));
}

/** A driver may refuse a kernel for its registers or memory, which only rules that schedule out. */
export function ruleOut(error: unknown): undefined {
  if (
    [ScheduleError, BuildError, OutOfMemoryError, UnsupportedError].some(
      (kind) => error instanceof kind,
    )
  )
    return undefined;
  throw error;
}

export async function search(
  task: Task,
  estimated: readonly Rated[],
  options: SearchOptions,
): Promise<SearchResult> {
  const began = performance.now();
  const spent = (): number => (performance.now() - began) / 1000 / options.seconds;
  const tried = new Set<string>();
  const measured: Rated[] = [];
  const wrong: Schedule[] = [];

  const measure = async (schedule: Schedule, candidate: Candidate): Promise<void> => {
    options.signal?.throwIfAborted();
    if (options.checks && !(await candidate.agreesWithPlain())) return void wrong.push(schedule);
    measured.push(perRound(task, { schedule, seconds: await candidate.time() }));
    options.onResult?.(measured.at(-1)!);
  };
  /** Says whether any of the schedules was new. */
  const tryNext = async (schedules: readonly Schedule[]): Promise<boolean> => {
    options.signal?.throwIfAborted();
    const fresh = new Map(schedules.map((schedule) => [keyOf(schedule), schedule]));
    const batch = [...fresh].filter(([key]) => !tried.has(key)).slice(0, BUILT_AT_ONCE);
    for (const [key] of batch) tried.add(key);
    const candidates = await Promise.all(
      batch.map(([, schedule]) => options.build(schedule).catch(ruleOut)),
    );
    for (const [index, candidate] of candidates.entries())
      if (candidate) await measure(batch[index]![1], candidate).catch(ruleOut);
    return batch.length > 0;
  };

  const favourites = favouritesOf(estimated);
  const aroundBest = (): Schedule[] =>
    fastestFirst(measured)
      .slice(0, 2)
      .flatMap(({ schedule }) => neighboursOf(schedule, task));
  let hasMore = await tryNext(favourites);
  while (hasMore && spent() < 1) {
    hasMore = await tryNext(
      spent() < 0.5 ? [...favourites, ...aroundBest()] : [...aroundBest(), ...favourites],
    );
  }
  return { measured, wrong };
}
