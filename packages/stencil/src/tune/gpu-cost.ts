/**
 * How long a GPU takes over a kernel. The constants describe one multiprocessor, and were fitted to some
 * five thousand timings of eighteen stencils, on an H100 and an H200. A device gives its own count of those, and its bandwidth.
 */
import type { DeviceInfo } from '@halocline/core';
import { useCounts } from '../ir/graph/walk.js';
import { valuesOf, type Pass } from '../plan/pass.js';
import { bytesOf, cellTypeOf } from '../ir/model.js';
import { bytesOfFields, fieldAt } from '../ir/reach.js';
import { roundDown, roundUp, ZERO, type Reach } from '../ir/space.js';
import type { StreamingSchedule } from '../plan/schedule.js';
import {
  coverOf,
  fillersOf,
  SECTOR_BYTES,
  sharesSectors,
  WARP,
  type Tiling,
} from '../plan/tiling.js';
import { roomForLocals } from '../codegen/group-limits.js';
import { groupsWithin, type LocalMemory } from '../codegen/streaming/local-memory.js';
import { frameOf } from '../codegen/streaming/rings.js';
import { fitOf, PRODUCERS } from './gpu-fit.js';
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
export const REGISTER_FILE = 65536;
const MOST_REGISTERS = 255;
const LEAST_OTHER_REGISTERS = 10;
const MOST_WORK_ITEMS = 2048;
const MOST_GROUPS = 32;
const LINE_BYTES = 128;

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
  const { live, carried, loaded, exchanged, inputs, staged, rings } = demand;
  const counts = [
    1,
    live,
    carried,
    loaded,
    loaded * prefetch,
    exchanged,
    (unroll - 1) * loaded,
    Math.min(1, lookahead) * inputs,
    (unroll - 1) * (inputs + rings.length),
    staged,
    rings.length,
  ];
  return counts.reduce((sum, count, index) => sum + count * weights[index]!, 0);
}

function registersAllowed({ group }: Shape): number {
  // Each quarter of a multiprocessor has its own registers, and holds whole warps.
  const workItems = roundUp(group[0] * group[1], 4 * WARP);
  return Math.min(MOST_REGISTERS, roundDown(REGISTER_FILE / workItems, 8));
}

/** How many registers a kernel lacks, even if the compiler squeezes. Their values go to memory. */
export function registersLacking(demand: Demand, shape: Shape, device: DeviceInfo): number {
  const { needed, doubt } = fitOf(shape, device);
  // The fit has seen no turn whose passing values alone fill the registers, as those of a large box can.
  if (
    shape.staging &&
    demand.live - demand.carried + LEAST_OTHER_REGISTERS > registersAllowed(shape)
  )
    return Infinity;
  const relief = shape.producers ? PRODUCERS.relief * demand.rings.length : 0;
  const over = registersBy(needed, demand, shape) - relief - registersAllowed(shape);
  return Math.max(0, over) + doubt * Math.log1p(Math.exp(-Math.abs(over) / doubt));
}

/** How many groups a multiprocessor holds at once. */
export function groupsPerUnit(
  demand: Demand,
  shape: Shape,
  localBytes: number,
  device: DeviceInfo,
): number {
  const workItems = roundUp(shape.group[0] * shape.group[1], WARP);
  const registers = roundUp(
    Math.min(registersBy(fitOf(shape, device).wanted, demand, shape), registersAllowed(shape)),
    8,
  );
  const byMemory = groupsWithin(device, localBytes);
  const byRegisters = roundDown(REGISTER_FILE / registers, 4 * WARP) / workItems;
  return Math.floor(Math.min(byRegisters, byMemory, MOST_WORK_ITEMS / workItems, MOST_GROUPS));
}

/** What memory alone takes over a launch. */
export function onePassSeconds(task: Task, pass: Pass): number {
  const { read, written } = trafficOf(task.model, pass);
  return (
    ((read + written) * cellsOf(task)) /
    (bytesPerClock(task) * task.device.computeUnits * CLOCK_HERTZ)
  );
}

/** Whether fusing more steps could only add work, as memory is no longer what a pass waits for. */
export function isBoundByArithmetic(
  { task, pass, demand }: Launch,
  { lanes, rows }: Pick<Shape, 'lanes' | 'rows'>,
): boolean {
  const { read, written } = trafficOf(task.model, pass);
  return demand.instructions / (4 * WARP * lanes * rows) > (read + written) / bytesPerClock(task);
}

/** One launch's work, whatever its groups and pacing. */
export interface Launch {
  /** With its own model and size, if it is a leg of a relay. */
  readonly task: Task;
  /** Once for each piece. */
  readonly times: number;
  readonly pass: Pass;
  readonly demand: Demand;
  /** How far its results look into other work-items. */
  readonly reach: Reach;
  /** For each input, how far around a result's cell it is needed. */
  readonly needs: ReadonlyMap<number, Reach>;
}

/** And how those lay it out. */
export interface LaidOut extends Launch {
  readonly tiling: Tiling;
  readonly memory: LocalMemory;
}

/** For each cell, the bytes that the tiles load beyond those that they own. */
function overlapBytes({ model }: Task, { pass, demand, needs, tiling }: LaidOut): number {
  return pass.inputs.reduce((bytes, field) => {
    const isStaged = demand.rings.some((ring) => ring.field === field);
    const need = needs.get(field)!;
    const times = [tiling.x, tiling.y].reduce((product, along) => {
      if (!along) return product;
      const { axis, stride, tile } = along;
      const { low, high } = isStaged ? need : pass.reach;
      const unit = isStaged && axis === 0 ? SECTOR_BYTES / bytesOf(model.real) : 1;
      const seen = stride + roundUp(low[axis], unit) + roundUp(high[axis], unit);
      if (isStaged) return (product * seen) / stride;
      const skipsMargins = need.low[axis] + need.high[axis] === 0;
      return (product * (skipsMargins ? stride : Math.max(tile, seen))) / stride;
    }, 1);
    return bytes + (times - 1) * bytesOfFields(model, [field]);
  }, 0);
}

/** Like `overlapped`, for units that hide each other more or less well. */
const norm = (power: number, ...times: number[]): number =>
  times.reduce((sum, time) => sum + time ** power, 0) ** (1 / power);

/** The clocks of one turn of all the warps on a multiprocessor. */
function turnClocks(
  { device }: Task,
  { pass, demand, tiling, memory }: LaidOut,
  shape: Shape,
  groups: number,
  slabDepth: number,
): number {
  const { prefetch, lookahead, unroll, staging = 1 } = shape;
  const fit = fitOf(shape, device);
  const warps = groups * Math.ceil(tiling.workItems / WARP);
  const copies = demand.rings.reduce(
    (sum, ring) => sum + frameOf(ring, tiling, memory.alignment).granules / fillersOf(tiling),
    0,
  );
  const instructions =
    fit.loop +
    demand.instructions +
    (fit.shift * demand.carried) / unroll +
    fit.address * (pass.inputs.length + pass.outputs.length) +
    (tiling.producers ? 0 : fit.copy * copies) +
    fit.packed * demand.packed;
  // The share of warps that are producers, and their instructions.
  const share = tiling.producers ? fillersOf(tiling) / tiling.workItems : 0;
  const producing = tiling.producers ? demand.forOthers + PRODUCERS.copy * copies : 0;
  const looped = unroll * (instructions + PRODUCERS.bulk * producing);
  // Each group is at its own place in the loop, so each fetches what the cache cannot hold.
  const overflow = Math.max(0, 1 - fit.cachedLoop / looped);
  const fetching = 1 + fit.bulk * looped + fit.overflow * overflow * (groups - 1);
  const mean = instructions + share * (producing - instructions);
  // Few warps cannot hide an instruction's wait for the one before it.
  const issue = mean * (fit.issue * warps + fit.stall) * fetching;
  const words =
    (fit.exchange * demand.exchanged + fit.load * demand.loaded + fit.staged * demand.staged) *
    (1 - share * (1 - demand.forOthers / demand.instructions));
  // While the pipeline fills, and near the grid's ends, nothing has been fetched ahead.
  const filling = demand.fill / (demand.fill + slabDepth);
  const wait =
    fit.wait[2 * Math.min(1, prefetch) + Math.min(1, lookahead)]! / Math.max(1, prefetch);
  const latency =
    instructions * (fit.chain + fit.filling * filling) + (demand.loaded > 0 ? wait : 0);
  const copying = fit.copying / Math.max(1, staging);
  const turn = norm(fit.withinTurn, issue, warps * words, latency, copying);
  if (!tiling.producers) return turn;
  const issuing = PRODUCERS.chain * producing;
  const landing = (PRODUCERS.landing + PRODUCERS.late * issuing) / staging;
  return norm(PRODUCERS.withConsumers, turn, issuing, landing);
}

/** For each cell, what the cache is asked for, and what it asks of memory. */
function bytesMoved(
  task: Task,
  launch: LaidOut,
  shape: StreamingSchedule,
  slabDepth: number,
): { cache: number; memory: number } {
  const { pass, demand, tiling } = launch;
  const fit = fitOf(shape, task.device);
  const { read, written } = trafficOf(task.model, pass);
  const { staging = 0, prefetch, lookahead, concurrentGroups } = shape;
  const cellsOfTurn =
    (tiling.x.stride * (tiling.y?.stride ?? 1) * concurrentGroups) / task.device.computeUnits;
  const kibOfTurn = (cellsOfTurn * (read + written)) / 1024;
  const turnsAhead = 1 + fit.ahead * (staging + (demand.loaded > 0 ? prefetch + lookahead : 0));
  // The cache serves most of what tiles share, until they drift apart on a long march.
  const missed =
    (shape.reload ? fit.missedReloading : fit.missed) +
    fit.drift * Math.min(1, slabDepth / 256) +
    (demand.exchanged > 0 ? fit.crowding * read : 0) +
    fit.inFlight * (kibOfTurn * turnsAhead) ** 2;
  const secondLooks = lookahead > 0 && prefetch > 0 ? fit.secondLook * demand.inputs : 0;
  const overlap = overlapBytes(task, launch);
  const refilled = demand.rings.reduce(
    (bytes, { lags, granule, granuleBytes }) =>
      bytes + ((lags[1] - lags[0] + demand.fill + staging) * granuleBytes) / granule / slabDepth,
    0,
  );
  const loaded = (1 + secondLooks) * (read + refilled + missed * overlap);
  const cellBytes = Math.max(
    1,
    ...pass.outputs.map(({ field }) => bytesOf(cellTypeOf(fieldAt(task.model, field)))),
  );
  const row = tiling.x.stride * cellBytes;
  const shared =
    (sharesSectors(tiling.x, cellBytes) ? fit.sharedSector : 0) +
    (row % LINE_BYTES > 0 ? fit.sharedLine : 0);
  return {
    cache: read + refilled + overlap + written,
    memory: (loaded + written * (1 + shared / row)) * (1 + fit.rowEnd / row),
  };
}

export function streamingSeconds(launch: LaidOut, schedule: StreamingSchedule): number {
  const { task, pass, demand, tiling, memory } = launch;
  const [fit, units] = [fitOf(schedule, task.device), task.device.computeUnits];
  const { concurrentGroups } = schedule;
  const region = { low: ZERO, high: task.size };
  const { tiles, slabs, slabDepth, turns } = coverOf(tiling, region, demand.fill, concurrentGroups);
  const resident = Math.ceil(
    Math.min(tiles[0] * tiles[1] * slabs * tiling.members, concurrentGroups) / units,
  );
  // At a barrier, only another group can keep the multiprocessor busy.
  const barriers =
    memory.bytes > 0 && tiling.workItems > WARP
      ? fit.barrier +
        Number(resident === 1) * fit.loneBarrier +
        (2 - memory.pages) * fit.secondBarrier
      : 0;
  const computing =
    turns * turnClocks(task, launch, schedule, resident, slabDepth) * (1 + barriers);
  const [bytes, cells] = [bytesMoved(task, launch, schedule, slabDepth), cellsOf(task) / units];
  // Local memory takes its room from the cache that would hold what is spilled.
  const taken = (resident * memory.bytes) / roomForLocals(task.device);
  const lacking =
    registersLacking(demand, schedule, task.device) * (1 + fit.spillCrowding * taken ** 3);
  const clocks = norm(
    fit.withMemory,
    computing * (1 + fit.spillWork * lacking),
    ((bytes.memory * cells) / (fit.ofCopy * bytesPerClock(task))) *
      (1 + fit.spillTraffic * lacking),
    bytes.cache * cells * fit.cache,
  );
  return Math.max(queueingSeconds(task, pass), LAUNCH_SECONDS + clocks / CLOCK_HERTZ);
}

/** Cells that are used again later, as in nested derivatives. Beyond so many, a work-item spills them. */
const MOST_KEPT_READS = 200;

function plainSeconds(task: Task, pass: Pass): number {
  const uses = useCounts(valuesOf(pass));
  const nodes = [...uses.keys()];
  const kept = nodes.filter((node) => node.kind === 'read' && uses.get(node)! > 1).length;
  const reads = nodes.filter((node) => node.kind === 'read').length;
  const instructions = nodes.reduce((sum, node) => sum + instructionsOf(node), 40 + 4 * reads);
  const { read, written } = trafficOf(task.model, pass);
  const clocks = overlapped(
    (instructions * Math.max(1, kept / MOST_KEPT_READS)) / (4 * WARP),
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
