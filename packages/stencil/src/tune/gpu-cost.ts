/**
 * How long a GPU takes over a kernel. The constants describe one multiprocessor, and were fitted on an
 * H100; other GPUs differ more in how many they have than in these proportions.
 */
import type { DeviceInfo } from '@halocline/core';
import { inOrder } from '../graph/walk.js';
import type { Pass } from '../kernel/pass.js';
import { roundDown, roundUp, ZERO } from '../model/space.js';
import type { StreamingSchedule } from '../schedule/schedule.js';
import { pagesOf } from '../schedule/streaming/streaming.js';
import { coverOf, type Tiling } from '../schedule/streaming/tiling.js';
import { instructionsOf, type Demand } from './demand.js';
import { cellsOf, overlapped, sumOverStages, trafficOf, type Task } from './workload.js';

export const CLOCK_HERTZ = 1.75e9;
export const BYTES_PER_CLOCK = 11;
export const LAUNCH_SECONDS = 3e-6;
/** What the host takes to queue a launch. Shorter kernels leave the device waiting. */
export const QUEUEING_SECONDS = 20e-6;
export const WARP = 32;
export const REGISTER_FILE = 65536;
const MOST_REGISTERS = 255;
const MOST_WORK_ITEMS = 2048;
const MOST_GROUPS = 32;

type Shape = Omit<StreamingSchedule, 'concurrentGroups'>;

/** What a compiler takes where it is free to. */
function registersWanted({ live, loaded, exchanged }: Demand, { prefetch }: Shape): number {
  return 37 + 1.07 * live + loaded * (0.34 + 0.52 * prefetch) + 0.27 * exchanged;
}

function registersAllowed({ group }: Shape): number {
  // Each quarter of a multiprocessor has its own registers, and holds whole warps.
  const workItems = roundUp(group[0] * group[1], 4 * WARP);
  return Math.min(MOST_REGISTERS, roundDown(REGISTER_FILE / workItems, 8));
}

/** Above 1, a kernel begins to spill registers. */
export function pressureOf({ live, loaded }: Demand, shape: Shape): number {
  return (20 + 1.3 * live + loaded * 0.5 * shape.prefetch) / registersAllowed(shape);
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

export function streamingSeconds(
  task: Task,
  pass: Pass,
  schedule: StreamingSchedule,
  tiling: Tiling,
  demand: Demand,
): number {
  const units = task.device.computeUnits;
  const cover = coverOf(
    tiling,
    { low: ZERO, high: task.size },
    demand.fill,
    schedule.concurrentGroups,
  );
  const groups = cover.tiles[0] * cover.tiles[1] * cover.slabs;
  const resident = Math.ceil(Math.min(groups, schedule.concurrentGroups) / units);
  const warps = resident * Math.ceil(tiling.workItems / WARP);
  const looksAhead = schedule.lookahead > 0;
  const { read, written } = trafficOf(task.model, pass);
  // Where the loop is not unrolled, carried values are moved from register to register.
  const instructions = 10 + demand.instructions + (0.3 * demand.live) / schedule.unroll;
  const issue = (warps * instructions) / 4;
  const requests = looksAhead
    ? (pass.inputs.length * schedule.rows * schedule.lanes) / tiling.width
    : 0;
  const transfer = warps * (0.5 * demand.exchanged + 2 * demand.loaded + 12 * requests);
  // While the pipeline fills, and near the grid's ends, nothing has been fetched ahead.
  const filling = demand.fill / (demand.fill + cover.slabDepth);
  const latency =
    1.2 * instructions + (looksAhead ? 50 : 1100) + filling * (3 * instructions + 500);
  const spilling = 1 + 3 * Math.max(0, pressureOf(demand, schedule) - 0.87);
  const computing = cover.turns * overlapped(issue, transfer, latency) * spilling;
  // The cache serves most of what tiles share, but a request ahead of time costs it a second look.
  const sharedCost = schedule.reload ? 0.4 : 0.25;
  const loaded =
    read *
    (1 + sharedCost * (overlapOf(tiling, pass) - 1)) *
    (looksAhead ? 1 + 0.1 * pass.inputs.length : 1);
  const memory = ((loaded + written) * cellsOf(task)) / (units * BYTES_PER_CLOCK);
  return Math.max(QUEUEING_SECONDS, LAUNCH_SECONDS + overlapped(computing, memory) / CLOCK_HERTZ);
}

function plainSeconds(task: Task, pass: Pass): number {
  const nodes = inOrder(pass.versions.flatMap(({ made }) => (made ? [made.value] : [])));
  const reads = nodes.filter((node) => node.kind === 'read').length;
  const instructions = nodes.reduce((sum, node) => sum + instructionsOf(node), 40 + 4 * reads);
  const { read, written } = trafficOf(task.model, pass);
  const clocks = overlapped(
    instructions / (4 * WARP),
    (2 * reads) / WARP,
    (1.3 * (read + written)) / BYTES_PER_CLOCK,
  );
  return Math.max(
    QUEUEING_SECONDS,
    LAUNCH_SECONDS + (clocks * cellsOf(task)) / task.device.computeUnits / CLOCK_HERTZ,
  );
}

export const gpuPlainSeconds = (task: Task): number =>
  sumOverStages(task, (pass) => plainSeconds(task, pass));
