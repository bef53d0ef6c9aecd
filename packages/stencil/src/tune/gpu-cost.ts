/**
 * How long a GPU takes over a kernel. The constants describe one multiprocessor, and were fitted on an
 * H100; other GPUs differ more in how many they have than in these proportions.
 */
import type { DeviceInfo } from '@halocline/core';
import { inOrder } from '../graph/walk.js';
import type { Pass } from '../kernel/pass.js';
import { roundUp, ZERO } from '../model/space.js';
import type { StreamingSchedule } from '../schedule/schedule.js';
import { pagesOf } from '../schedule/streaming/streaming.js';
import { coverOf, type Tiling } from '../schedule/streaming/tiling.js';
import { instructionsOf, type Demand } from './demand.js';
import { cellsOf, overlapped, sumOverStages, trafficOf, type Task } from './workload.js';

const CLOCK_HERTZ = 1.75e9;
const BYTES_PER_CLOCK = 13;
const LAUNCH_SECONDS = 3e-6;
const WARP = 32;
const REGISTER_FILE = 65536;
const MOST_REGISTERS = 255;
const MOST_WORK_ITEMS = 2048;
const MOST_GROUPS = 32;

type Shape = Omit<StreamingSchedule, 'concurrentGroups'>;

export function registersNeeded(demand: Demand, shape: Shape): number {
  return (
    24 + demand.carried + demand.loaded * (shape.prefetch + 0.5) + shape.lanes * shape.rows * 1.5
  );
}

/** How many groups a multiprocessor holds at once; 0 where even one would spill its registers. */
export function groupsPerUnit(demand: Demand, shape: Shape, device: DeviceInfo): number {
  const workItems = roundUp(shape.group[0] * shape.group[1], WARP);
  const registers = roundUp(registersNeeded(demand, shape), 8);
  if (registers > MOST_REGISTERS + 1) return 0;
  const page = demand.publishedBytes * workItems;
  const byMemory = (4 * device.limits.localMemory) / (page * pagesOf(page, device));
  const byRegisters = REGISTER_FILE / (registers * workItems);
  return Math.floor(Math.min(byRegisters, byMemory, MOST_WORK_ITEMS / workItems, MOST_GROUPS));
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
  const instructions = 20 + demand.instructions;
  const issue = (warps * instructions) / 4;
  const exchange = warps * (demand.exchanged + demand.loaded);
  const latency = 2 * instructions + 700 / (1 + schedule.prefetch);
  const { read, written } = trafficOf(task.model, pass);
  const memory = ((read * 1.1 + written) * cellsOf(task)) / (units * BYTES_PER_CLOCK);
  return (
    LAUNCH_SECONDS +
    overlapped(cover.turns * overlapped(issue, exchange, latency), memory) / CLOCK_HERTZ
  );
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
  return LAUNCH_SECONDS + (clocks * cellsOf(task)) / task.device.computeUnits / CLOCK_HERTZ;
}

export const gpuPlainSeconds = (task: Task): number =>
  sumOverStages(task, (pass) => plainSeconds(task, pass));
