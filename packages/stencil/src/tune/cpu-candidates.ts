/** The schedules that a CPU can run a sweep with, each with its expected time. */
import { lanesOf } from '../codegen/cpu-functions.js';
import { hasLiteralSize } from '../plan/literal-size.js';
import { roundUp } from '../ir/space.js';
import { passesOf } from '../plan/passes.js';
import type { Schedule, TilesSchedule } from '../plan/schedule.js';
import { asScheduled, hasSharedTerms } from '../plan/shared-terms.js';
import { levelsOf } from '../codegen/tiles/levels.js';
import { planTiles, type TilePlan } from '../codegen/tiles/plan.js';
import { bandWorkOf, tilesSeconds } from './cpu-cost.js';
import { fastestFirst, fusibleSteps, type Rated, type Task } from './workload.js';

/** Beyond this, a kernel takes long to build. */
const MOST_INSTRUCTIONS = 4000;
/** A small share of what a build takes, since it is kept for later runs. */
const BUILD_SECONDS_PER_INSTRUCTION = 0.00004;
/** For each depth and band. The others would fill a search with much the same. */
const KEPT_TILES = 2;

type Band = Required<Pick<TilesSchedule, 'rows' | 'planes'>>;

/** By rank, each with no less code than the one before. */
const BANDS: Readonly<Record<1 | 2 | 3, readonly Band[]>> = {
  1: [{ rows: 1, planes: 1 }],
  2: [1, 2, 4].map((rows) => ({ rows, planes: 1 })),
  3: [
    { rows: 1, planes: 1 },
    { rows: 1, planes: 2 },
    { rows: 2, planes: 1 },
    { rows: 2, planes: 2 },
    { rows: 1, planes: 4 },
    { rows: 4, planes: 2 },
  ],
};

function tilesOf({ model, size }: Task): TilesSchedule['tile'][] {
  // A kernel that serves any size is fitted to none.
  const [most, highest] = hasLiteralSize(model) ? size : [Infinity, Infinity];
  const widths = (model.rank === 3 ? [128, 256, 512, 1024] : [512, 1024, 2048, 4096]).map((width) =>
    Math.min(width, roundUp(most, lanesOf(model))),
  );
  const heights = (model.rank === 3 ? [8, 12, 16, 20, 24, 32, 40, 48, 64, 96, 192] : [1]).map(
    (rows) => Math.min(rows, highest),
  );
  return [...new Set(widths)].flatMap((width) =>
    [...new Set(heights)].map((rows) => [width, rows] as const),
  );
}

/** Each level's band is printed twice, and the rounds between the first and the last share their code. */
function codeSizeOf(plan: TilePlan): number {
  const { rounds } = plan.pass;
  const all = plan.levels.reduce((sum, level) => sum + bandWorkOf(plan, level).instructions, 0);
  return (2 * all * Math.min(rounds, 3)) / rounds;
}

/** Gives the launches of schedules that differ from this one in their tiles and bands alone. */
function plannerOf(
  { model, sweep, device }: Task,
  like: TilesSchedule,
): (schedule: TilesSchedule) => TilePlan[] {
  const passes = passesOf(model, sweep, like, like.steps)
    .filter((pass) => pass.outputs.length > 0)
    .map((pass) => asScheduled(model, pass, like))
    .map((each) => ({ ...each, levels: levelsOf(each.model, each.pass) }));
  return (schedule) =>
    passes.map(({ model, pass, levels }) => planTiles(model, pass, levels, schedule, device));
}

export const bypassesCache = (task: Task, schedule: Schedule): boolean =>
  schedule.kind === 'tiles' &&
  plannerOf(task, schedule)(schedule).some((plan) => plan.bypassesCache);

function tilesWith(task: Task, steps: number, splitStages: boolean, shareTerms: boolean): Rated[] {
  const { model, device } = task;
  const fusion = { kind: 'tiles', steps, splitStages, ...(shareTerms && { shareTerms }) } as const;
  const smallest = { ...fusion, tile: [1, 1] } as const;
  const plansOf = plannerOf(task, smallest);
  if (plansOf(smallest).length === 0) return [];
  const total = (plans: readonly TilePlan[], measure: (plan: TilePlan) => number): number =>
    plans.reduce((sum, plan) => sum + measure(plan), 0);

  const rated: Rated[] = [];
  for (const band of BANDS[model.rank]) {
    const codeSize = total(plansOf({ ...smallest, ...band }), codeSizeOf);
    const isSmallest = steps === 1 && band.rows * band.planes === 1;
    if (codeSize > MOST_INSTRUCTIONS && !isSmallest) break;
    const building = (codeSize * BUILD_SECONDS_PER_INSTRUCTION) / task.rounds;
    const fitting = tilesOf(task).flatMap((tile) => {
      const schedule = { ...fusion, tile, ...band };
      const plans = plansOf(schedule);
      if (plans.some(({ ringBytes }) => ringBytes > device.limits.localMemory)) return [];
      const seconds = total(plans, (plan) => tilesSeconds(task, plan)) / steps + building;
      return [{ schedule, seconds }];
    });
    rated.push(...fastestFirst(fitting).slice(0, KEPT_TILES));
  }
  return rated;
}

export function cpuCandidates(task: Task): Rated[] {
  const depths = task.model.rank === 3 ? [1, 2, 3, 4, 5, 6, 8] : [1, 2, 3, 4, 6, 8, 12];
  const { stages } = task.sweep;
  return (hasSharedTerms(task.model, stages, 'tiles') ? [false, true] : [false]).flatMap(
    (shares) => [
      ...fusibleSteps(task, depths).flatMap((steps) => tilesWith(task, steps, false, shares)),
      ...(stages.length > 1 ? tilesWith(task, 1, true, shares) : []),
    ],
  );
}
