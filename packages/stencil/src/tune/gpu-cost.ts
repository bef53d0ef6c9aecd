/**
 * How long a GPU takes over a kernel. The constants describe one multiprocessor, and were fitted to some
 * two thousand timings of eighteen stencils, on an H100 and an H200. A device gives its own count of those, and its bandwidth.
 */
import type { DeviceInfo } from '@halocline/core';
import { inOrder } from '../ir/graph/walk.js';
import { valuesOf, type Pass } from '../plan/pass.js';
import { bytesOf } from '../ir/model.js';
import { roundDown, roundUp, ZERO } from '../ir/space.js';
import type { StreamingSchedule } from '../plan/schedule.js';
import { pagesOf } from '../codegen/streaming/streaming.js';
import { coverOf, type Tiling } from '../plan/tiling.js';
import { FIT, REGISTERS } from './gpu-fit.js';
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
/** For each multiprocessor, where a device's own has not been measured. */
const USUAL_BYTES_PER_CLOCK = 12.8;
export const LAUNCH_SECONDS = 3e-6;
/** What the host takes to queue a launch: on its own, and as one of many that are alike. */
const QUEUEING_SECONDS = { single: 18e-6, repeated: 8e-6 };
const LEAST_REPEATS = 32;
export const WARP = 32;
export const REGISTER_FILE = 65536;
const MOST_REGISTERS = 255;
const MOST_WORK_ITEMS = 2048;
const MOST_GROUPS = 32;
const SECTOR_BYTES = 32;

type Shape = Omit<StreamingSchedule, 'concurrentGroups'>;

/** Kernels that are shorter than this leave the device waiting. */
export function queueingSeconds(task: Task, pass: Pass): number {
  const repeats =
    pass.stages.length === task.sweep.stages.length &&
    roundsInARow(task) >= LEAST_REPEATS * pass.rounds;
  return QUEUEING_SECONDS[repeats ? 'repeated' : 'single'];
}

function bytesPerClock({ bandwidth, device }: Task): number {
  return bandwidth ? bandwidth / device.computeUnits / CLOCK_HERTZ : USUAL_BYTES_PER_CLOCK;
}

function registersBy(
  weights: readonly number[],
  demand: Demand,
  { prefetch, lookahead, unroll }: Shape,
): number {
  const { live, carried, loaded, exchanged, inputs } = demand;
  const counts = [
    1,
    live,
    carried,
    loaded,
    loaded * prefetch,
    exchanged,
    (unroll - 1) * loaded,
    Math.min(1, lookahead) * inputs,
    (unroll - 1) * inputs,
  ];
  return counts.reduce((sum, count, index) => sum + count * weights[index]!, 0);
}

function registersAllowed({ group }: Shape): number {
  // Each quarter of a multiprocessor has its own registers, and holds whole warps.
  const workItems = roundUp(group[0] * group[1], 4 * WARP);
  return Math.min(MOST_REGISTERS, roundDown(REGISTER_FILE / workItems, 8));
}

/** How many registers a kernel lacks, even if the compiler squeezes. Their values go to memory. */
export function registersLacking(demand: Demand, shape: Shape): number {
  const over = registersBy(REGISTERS.needed, demand, shape) - registersAllowed(shape);
  return Math.max(0, over) + FIT.doubt * Math.log1p(Math.exp(-Math.abs(over) / FIT.doubt));
}

/** How many groups a multiprocessor holds at once. */
export function groupsPerUnit(demand: Demand, shape: Shape, device: DeviceInfo): number {
  const workItems = roundUp(shape.group[0] * shape.group[1], WARP);
  const registers = roundUp(
    Math.min(registersBy(REGISTERS.wanted, demand, shape), registersAllowed(shape)),
    8,
  );
  const page = demand.publishedBytes * workItems;
  const byMemory = (4 * device.limits.localMemory) / (page * pagesOf(page, device));
  const byRegisters = roundDown(REGISTER_FILE / registers, 4 * WARP) / workItems;
  return Math.floor(Math.min(byRegisters, byMemory, MOST_WORK_ITEMS / workItems, MOST_GROUPS));
}

/** Whether fusing more steps could only add work, as memory is no longer what a pass waits for. */
export function isBoundByArithmetic(
  task: Task,
  pass: Pass,
  { lanes, rows }: Pick<Shape, 'lanes' | 'rows'>,
  demand: Demand,
): boolean {
  const { read, written } = trafficOf(task.model, pass);
  return demand.instructions / (4 * WARP * lanes * rows) > (read + written) / bytesPerClock(task);
}

/** How often, on average, the tiles load each cell. */
function overlapOf({ x, y }: Tiling, { reach }: Pass): number {
  return [x, y].reduce((product, along) => {
    if (!along) return product;
    const seen = along.stride + reach.low[along.axis] + reach.high[along.axis];
    return (product * Math.max(along.tile, seen)) / along.stride;
  }, 1);
}

/** Like `overlapped`, for units that hide each other more or less well. */
const norm = (power: number, ...times: number[]): number =>
  times.reduce((sum, time) => sum + time ** power, 0) ** (1 / power);

/** The clocks of one turn of all the warps on a multiprocessor. */
function turnClocks(
  pass: Pass,
  demand: Demand,
  shape: Shape,
  warps: number,
  slabDepth: number,
): number {
  const { prefetch, lookahead, unroll } = shape;
  const instructions =
    FIT.loop +
    demand.instructions +
    (FIT.shift * demand.carried) / unroll +
    FIT.address * (pass.inputs.length + pass.outputs.length);
  // Few warps cannot hide an instruction's wait for the one before it.
  const issue = instructions * (FIT.issue * warps + FIT.stall);
  const transfer = warps * (FIT.exchange * demand.exchanged + FIT.load * demand.loaded);
  // While the pipeline fills, and near the grid's ends, nothing has been fetched ahead.
  const filling = demand.fill / (demand.fill + slabDepth);
  const wait = FIT.wait[Math.min(1, prefetch)]![Math.min(1, lookahead)]! / Math.max(1, prefetch);
  const latency = instructions * (FIT.chain + FIT.filling * filling) + wait;
  return norm(FIT.withinTurn, issue, transfer, latency);
}

/** For each cell, what memory is asked for. */
function bytesMoved(
  { model }: Task,
  pass: Pass,
  demand: Demand,
  shape: Shape,
  tiling: Tiling,
  slabDepth: number,
): number {
  const { read, written } = trafficOf(model, pass);
  // The cache serves most of what tiles share, until they drift apart on a long march.
  const missed =
    (shape.reload ? FIT.missedReloading : FIT.missed) +
    FIT.drift * Math.min(1, slabDepth / 256) +
    (demand.exchanged > 0 ? FIT.crowding * read : 0);
  const secondLooks =
    shape.lookahead > 0 && shape.prefetch > 0 ? FIT.secondLook * pass.inputs.length : 0;
  const loaded = read * (1 + secondLooks) * (1 + missed * (overlapOf(tiling, pass) - 1));
  const row = tiling.x.stride * bytesOf(model.real);
  // A sector that two tiles write is read first.
  const stored = written * (1 + (row % SECTOR_BYTES > 0 ? FIT.sharedSector / row : 0));
  return (loaded + stored) * (1 + FIT.rowEnd / row);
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
  // At a barrier, only another group can keep the multiprocessor busy.
  const page = demand.publishedBytes * tiling.workItems;
  const barriers =
    page > 0
      ? FIT.barrier +
        Number(resident === 1) * FIT.loneBarrier +
        (2 - pagesOf(page, task.device)) * FIT.secondBarrier
      : 0;
  const computing = turns * turnClocks(pass, demand, schedule, warps, slabDepth) * (1 + barriers);
  const bytes = bytesMoved(task, pass, demand, schedule, tiling, slabDepth) * cellsOf(task);
  const lacking = registersLacking(demand, schedule);
  const clocks = norm(
    FIT.withMemory,
    computing * (1 + FIT.spillWork * lacking),
    (bytes / (units * FIT.ofCopy * bytesPerClock(task))) * (1 + FIT.spillTraffic * lacking),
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
    (1.25 * (read + written)) / bytesPerClock(task),
  );
  return Math.max(
    queueingSeconds(task, pass),
    LAUNCH_SECONDS + (clocks * cellsOf(task)) / task.device.computeUnits / CLOCK_HERTZ,
  );
}

export const gpuPlainSeconds = (task: Task): number =>
  sumOverStages(task, (pass) => plainSeconds(task, pass));
