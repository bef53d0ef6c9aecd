/**
 * How long a GPU takes over a kernel. The constants describe one multiprocessor, and were fitted to some
 * thousand timings on an H100; other GPUs differ more in how many they have than in these proportions.
 */
import type { DeviceInfo } from '@halocline/core';
import { inOrder } from '../ir/graph/walk.js';
import { valuesOf, type Pass } from '../plan/pass.js';
import { bytesOf } from '../ir/model.js';
import { roundDown, roundUp, ZERO } from '../ir/space.js';
import type { StreamingSchedule } from '../plan/schedule.js';
import { pagesOf } from '../codegen/streaming/streaming.js';
import { coverOf, type Tiling } from '../plan/tiling.js';
import { instructionsOf, type Demand } from './demand.js';
import {
  cellsOf,
  overlapped,
  roundsInARow,
  sumOverStages,
  trafficOf,
  type Task,
} from './workload.js';

export const CLOCK_HERTZ = 1.75e9;
export const BYTES_PER_CLOCK = 10.5;
export const LAUNCH_SECONDS = 3e-6;
/** What the host takes to queue a launch: on its own, and as one of many that are alike. */
const QUEUEING_SECONDS = { single: 18e-6, repeated: 8e-6 };
const LEAST_REPEATS = 32;
export const WARP = 32;
export const REGISTER_FILE = 65536;
const MOST_REGISTERS = 255;
const MOST_WORK_ITEMS = 2048;
const MOST_GROUPS = 32;

type Shape = Omit<StreamingSchedule, 'concurrentGroups'>;

/** Kernels that are shorter than this leave the device waiting. */
export function queueingSeconds(task: Task, pass: Pass): number {
  const repeats =
    pass.stages.length === task.sweep.stages.length &&
    roundsInARow(task) >= LEAST_REPEATS * pass.rounds;
  return QUEUEING_SECONDS[repeats ? 'repeated' : 'single'];
}

/** What a compiler takes where it is free to. */
function registersWanted(
  { live, carried, loaded, exchanged }: Demand,
  { prefetch }: Shape,
): number {
  return 27 + 0.78 * live + 0.55 * carried + loaded * (0.61 + 0.65 * prefetch) + 0.36 * exchanged;
}

function registersAllowed({ group }: Shape): number {
  // Each quarter of a multiprocessor has its own registers, and holds whole warps.
  const workItems = roundUp(group[0] * group[1], 4 * WARP);
  return Math.min(MOST_REGISTERS, roundDown(REGISTER_FILE / workItems, 8));
}

/** How many registers a kernel lacks, even if the compiler squeezes. Their values go to memory. */
export function registersLacking(
  { live, carried, loaded, exchanged }: Demand,
  shape: Shape,
): number {
  const inFlight = loaded * (0.26 + 0.85 * shape.prefetch);
  const needed = 11 + 0.34 * live + 1.02 * carried + inFlight + 0.64 * exchanged;
  return Math.max(0, needed - registersAllowed(shape));
}

/** How many groups a multiprocessor holds at once. */
export function groupsPerUnit(demand: Demand, shape: Shape, device: DeviceInfo): number {
  const workItems = roundUp(shape.group[0] * shape.group[1], WARP);
  const registers = roundUp(Math.min(registersWanted(demand, shape), registersAllowed(shape)), 8);
  const page = demand.publishedBytes * workItems;
  const byMemory = (4 * device.limits.localMemory) / (page * pagesOf(page, device));
  const byRegisters = roundDown(REGISTER_FILE / registers, 4 * WARP) / workItems;
  return Math.floor(Math.min(byRegisters, byMemory, MOST_WORK_ITEMS / workItems, MOST_GROUPS));
}

/** Whether fusing more steps could only add work, as memory is no longer what a pass waits for. */
export function isBoundByArithmetic(
  { model }: Task,
  pass: Pass,
  { lanes, rows }: Pick<Shape, 'lanes' | 'rows'>,
  demand: Demand,
): boolean {
  const { read, written } = trafficOf(model, pass);
  return demand.instructions / (4 * WARP * lanes * rows) > (read + written) / BYTES_PER_CLOCK;
}

/** How often, on average, the tiles load each cell. */
function overlapOf({ x, y }: Tiling, { reach }: Pass): number {
  return [x, y].reduce((product, along) => {
    if (!along) return product;
    const seen = along.stride + reach.low[along.axis] + reach.high[along.axis];
    return (product * Math.max(along.tile, seen)) / along.stride;
  }, 1);
}

/** The clocks of one turn of all the warps on a multiprocessor. */
function turnClocks(demand: Demand, looksAhead: boolean, warps: number, slabDepth: number): number {
  const instructions = 10 + demand.instructions;
  // Few warps cannot hide an instruction's wait for the one before it.
  const issue = instructions * (0.23 * warps + 0.8);
  const transfer = 1.5 * warps * demand.exchanged;
  // While the pipeline fills, and near the grid's ends, nothing has been fetched ahead.
  const filling = demand.fill / (demand.fill + slabDepth);
  const latency = instructions * (1.18 + 4.7 * filling) + (looksAhead ? 0 : 600);
  return overlapped(issue, transfer, latency);
}

/** For each cell, what memory is asked for. */
function bytesMoved(
  { model }: Task,
  pass: Pass,
  schedule: StreamingSchedule,
  tiling: Tiling,
  slabDepth: number,
): number {
  const { read, written } = trafficOf(model, pass);
  // The cache serves most of what tiles share, until they drift apart on a long march.
  const missed = (schedule.reload ? 0.61 : 0) + 0.2 * Math.min(1, slabDepth / 256);
  const secondLooks = schedule.lookahead > 0 ? 0.06 * pass.inputs.length : 0;
  const loaded = read * (1 + missed * (overlapOf(tiling, pass) - 1)) * (1 + secondLooks);
  // Each row of a tile wastes part of a sector at its ends.
  return (loaded + written) * (1 + 34 / (tiling.x.stride * bytesOf(model.real)));
}

export function streamingSeconds(
  task: Task,
  pass: Pass,
  schedule: StreamingSchedule,
  tiling: Tiling,
  demand: Demand,
): number {
  const units = task.device.computeUnits;
  const { concurrentGroups } = schedule;
  const region = { low: ZERO, high: task.size };
  const { tiles, slabs, slabDepth, turns } = coverOf(tiling, region, demand.fill, concurrentGroups);
  const resident = Math.ceil(
    Math.min(tiles[0] * tiles[1] * slabs * tiling.members, concurrentGroups) / units,
  );
  const warps = resident * Math.ceil(tiling.workItems / WARP);
  const computing = turns * turnClocks(demand, schedule.lookahead > 0, warps, slabDepth);
  const bytes = bytesMoved(task, pass, schedule, tiling, slabDepth) * cellsOf(task);
  const lacking = registersLacking(demand, schedule);
  const clocks = overlapped(
    computing * (1 + 0.0023 * lacking),
    (bytes / (units * BYTES_PER_CLOCK)) * (1 + 0.005 * lacking),
  );
  return Math.max(queueingSeconds(task, pass), LAUNCH_SECONDS + clocks / CLOCK_HERTZ);
}

function plainSeconds(task: Task, pass: Pass): number {
  const nodes = inOrder(valuesOf(pass));
  const reads = nodes.filter((node) => node.kind === 'read').length;
  const instructions = nodes.reduce((sum, node) => sum + instructionsOf(node), 40 + 4 * reads);
  const { read, written } = trafficOf(task.model, pass);
  const clocks = overlapped(
    instructions / (4 * WARP),
    (2 * reads) / WARP,
    (1.3 * (read + written)) / BYTES_PER_CLOCK,
  );
  return Math.max(
    queueingSeconds(task, pass),
    LAUNCH_SECONDS + (clocks * cellsOf(task)) / task.device.computeUnits / CLOCK_HERTZ,
  );
}

export const gpuPlainSeconds = (task: Task): number =>
  sumOverStages(task, (pass) => plainSeconds(task, pass));
