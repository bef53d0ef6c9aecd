/** The schedules that a CPU can run a sweep with, each with its expected time. */
import { inOrder } from '../graph/walk.js';
import type { Pass } from '../kernel/pass.js';
import type { Model } from '../model/model.js';
import { roundUp } from '../model/space.js';
import { passesOf } from '../schedule/passes.js';
import type { TilesSchedule } from '../schedule/schedule.js';
import { lanesOf, planTiles, type Level, type TilePlan } from '../schedule/tiles/levels.js';
import { isVectorised } from '../schedule/tiles/vector-expression.js';
import { awayFromFaces } from '../schedule/zones.js';
import { instructionsOf } from './demand.js';
import {
  cellsOf,
  fusibleSteps,
  overlapped,
  sumOverStages,
  trafficOf,
  type Rated,
  type Task,
} from './workload.js';

// For one core, fitted on a Zen 3.
const INSTRUCTIONS_PER_SECOND = 9e9;
const BYTES_PER_SECOND = 17e9;
const LAUNCH_SECONDS = 20e-6;
const ROW_INSTRUCTIONS = 200;
/** More cores than this add no memory bandwidth. */
const SATURATING_CORES = 8;
/** Beyond this, a kernel takes long to build. */
const MOST_INSTRUCTIONS = 3000;
/** A tenth of what a build takes, since it is kept for later runs. */
const BUILD_SECONDS_PER_INSTRUCTION = 0.001;

const instructionCounts = new WeakMap<object, number>();

/** For one vector of cells. */
function instructionsIn({ versions, made }: Level, model: Model): number {
  const lanes = lanesOf(model);
  const count =
    instructionCounts.get(made.stage) ??
    inOrder(
      awayFromFaces(
        versions.map((version) => version.made.value),
        model.shape,
      ).values,
    ).reduce(
      (sum, node) =>
        sum +
        (node.kind === 'read' ? 1.5 : instructionsOf(node) * (isVectorised(node) ? 1 : lanes)),
      3 * versions.length,
    );
  instructionCounts.set(made.stage, count);
  return count;
}

function memorySeconds(task: Task, pass: Pass, overlap: number): number {
  const { read, written } = trafficOf(task.model, pass);
  // A cache line is read before it is written.
  const bytes = cellsOf(task) * (read * overlap + 2 * written);
  const isCached = bytes < task.device.cacheSize / 2;
  return isCached
    ? 0
    : bytes / BYTES_PER_SECOND / Math.min(task.device.computeUnits, SATURATING_CORES);
}

function tilesSeconds(task: Task, plan: TilePlan): number {
  const { size, device } = task;
  const { lanes, tile, march, pass } = plan;
  const grown = (axis: 0 | 1, { low, high }: Level['surplus']): number => {
    if (axis === march) return size[axis];
    const cuts = Math.ceil(size[axis] / tile[axis]) - 1;
    const unit = axis === 0 ? lanes : 1;
    return size[axis] + cuts * (roundUp(low[axis], unit) + roundUp(high[axis], unit));
  };
  const instructions = plan.levels.reduce((sum, level) => {
    const perRow =
      (grown(0, level.surplus) / lanes) * instructionsIn(level, task.model) +
      Math.ceil(size[0] / tile[0]) * ROW_INSTRUCTIONS;
    return sum + perRow * grown(1, level.surplus) * size[2];
  }, 0);
  const overlap = (grown(0, pass.reach) * grown(1, pass.reach)) / (size[0] * size[1]);
  // A core that waits for memory computes little meanwhile, so the two add up.
  return (
    LAUNCH_SECONDS +
    instructions / INSTRUCTIONS_PER_SECOND / device.computeUnits +
    memorySeconds(task, pass, overlap) / 2
  );
}

function plainSeconds(task: Task, pass: Pass): number {
  const nodes = inOrder(pass.versions.flatMap(({ made }) => (made ? [made.value] : [])));
  const instructions = nodes.reduce(
    (sum, node) => sum + (node.kind === 'read' ? 4 : instructionsOf(node)),
    20,
  );
  const computing =
    (cellsOf(task) * instructions) / INSTRUCTIONS_PER_SECOND / task.device.computeUnits;
  return LAUNCH_SECONDS + overlapped(computing, memorySeconds(task, pass, 1));
}

export const cpuPlainSeconds = (task: Task): number =>
  sumOverStages(task, (pass) => plainSeconds(task, pass));

function tilesOf({ model, size }: Task): (readonly [number, number])[] {
  const widths = (model.rank === 3 ? [128, 256, 512] : [512, 1024, 2048, 4096]).map((width) =>
    Math.min(width, roundUp(size[0], lanesOf(model))),
  );
  const heights = (model.rank === 3 ? [8, 12, 16, 20, 24, 32, 48, 64] : [1]).map((rows) =>
    Math.min(rows, size[1]),
  );
  return [...new Set(widths)].flatMap((width) =>
    [...new Set(heights)].map((rows) => [width, rows] as const),
  );
}

function tilesWith(task: Task, steps: number, splitStages: boolean): Rated[] {
  const { model, sweep, device } = task;
  const scheduleOf = (tile: TilesSchedule['tile']): TilesSchedule => ({
    kind: 'tiles',
    steps,
    splitStages,
    tile,
  });
  const passes = passesOf(model, sweep, scheduleOf([1, 1]), steps).filter(
    (pass) => pass.outputs.length > 0,
  );
  return tilesOf(task).flatMap((tile) => {
    const plans = passes.map((pass) => planTiles(model, pass, scheduleOf(tile)));
    const levels = plans.flatMap((plan) => plan.levels);
    const instructions = levels.reduce((sum, level) => sum + instructionsIn(level, model), 0);
    const fits = plans.every(({ ringBytes }) => ringBytes <= device.limits.localMemory);
    if (plans.length === 0 || !fits || (steps > 1 && instructions > MOST_INSTRUCTIONS)) return [];
    const seconds = plans.reduce((sum, plan) => sum + tilesSeconds(task, plan), 0);
    const building = instructions * BUILD_SECONDS_PER_INSTRUCTION;
    return [{ schedule: scheduleOf(tile), seconds: seconds / steps + building / task.rounds }];
  });
}

export function cpuCandidates(task: Task): Rated[] {
  return [
    ...fusibleSteps(task, [1, 2, 3, 4, 6, 8]).flatMap((steps) => tilesWith(task, steps, false)),
    ...(task.sweep.stages.length > 1 ? tilesWith(task, 1, true) : []),
  ];
}
