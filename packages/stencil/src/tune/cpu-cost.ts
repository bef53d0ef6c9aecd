/** How long a CPU takes for a pass. The figures are for one core, and were fitted on a Zen 3. */
import type { Node } from '../ir/graph/node.js';
import { foldGraph, inOrder, nodesOf, useCounts } from '../ir/graph/walk.js';
import { lanesOf, WAVES } from '../codegen/cpu-functions.js';
import { withoutDeposit } from '../plan/fuse-sources.js';
import { valuesOf, type Pass } from '../plan/pass.js';
import type { Model } from '../ir/model.js';
import { perAxis, roundUp, ZERO, type Reach, type Vector } from '../ir/space.js';
import { resultsOver } from '../codegen/tiles/band.js';
import type { Level } from '../codegen/tiles/levels.js';
import type { TilePlan } from '../codegen/tiles/plan.js';
import { isVectorised } from '../codegen/tiles/vector-expression.js';
import { workSizeOf } from '../codegen/tiles/work-size.js';
import { awayFromFaces } from '../codegen/zones.js';
import { instructionsOf } from './demand.js';
import { cellsOf, overlapped, sumOverStages, trafficOf, type Task } from './workload.js';

const INSTRUCTIONS_PER_SECOND = 11e9;
const BYTES_PER_SECOND = 15e9;
/** More cores than this add no memory bandwidth. */
const SATURATING_CORES = 8;
/** The share of its time that memory adds to the computing, in spite of prefetches. */
const UNHIDDEN_SHARE = { cached: 0.7, bypassing: 0.3 };
/** A piece of a row takes as long to fetch as if it had this many more vectors. */
const ROW_START_VECTORS = 16;
/** What rings cost that fill local memory, which is a core's own cache. */
const CROWDING = 0.15;
const LAUNCH_SECONDS = 20e-6;
const VECTOR_REGISTERS = 14;
const CACHED_ROWS = 20;

// In instructions.
const BAND_START = 250;
const FROM_OUTER_CACHE = 3.3;
const CROWDED_ROW = 4.5;
const SPILL = 2;
const POWER_OF_TWO = 24;
const WAVE = 80;

/** For a band's vectors at one x. */
interface BandWork {
  readonly instructions: number;
  /** What those take, with the waits for the cache, in instructions. */
  readonly effort: number;
}

function instructionsAt(node: Node, lanes: number): number {
  if (node.kind === 'read') return 1;
  if (node.kind === 'call' && node.name === 'native_exp2') return POWER_OF_TWO;
  if (node.kind === 'call' && WAVES.includes(node.name))
    return WAVE * (node.type === 'f32' ? 1 : lanes);
  return instructionsOf(node) * (isVectorised(node) ? 1 : lanes);
}

/** How many values find no register, if they are computed in this order. */
function spillsOf(nodes: readonly Node[], uses: Map<Node, number>): number {
  const live = new Set<Node>();
  let spills = 0;
  for (const node of nodes) {
    for (const operand of node.operands) {
      const left = uses.get(operand)! - 1;
      uses.set(operand, left);
      if (left === 0) live.delete(operand);
    }
    if (['constant', 'uniform'].includes(node.kind) || uses.get(node) === 1) continue;
    if (live.size < VECTOR_REGISTERS) live.add(node);
    else spills++;
  }
  return spills;
}

function countBand(model: Model, { versions }: Level, band: Vector): BandWork {
  const values = versions.map(({ made }) => withoutDeposit(made.value));
  const results = resultsOver(band, versions, awayFromFaces(values, model.shape).values);
  const roots = results.map(({ value }) => value);
  const nodes = inOrder(roots);
  const variesAlongX = foldGraph<boolean>(
    roots,
    (node, operands) =>
      node.kind === 'read' || (node.kind === 'place' && node.axis === 0) || operands.includes(true),
  );
  const instructions = nodes
    .filter(variesAlongX)
    .reduce(
      (sum, node) => sum + instructionsAt(node, lanesOf(model)),
      roots.length + SPILL * spillsOf(nodes, useCounts(roots)),
    );
  const reads = nodesOf('read', roots);
  const planes = new Set(reads.map(({ field, offset }) => `${field} ${offset[2]}`));
  const rows = new Set(reads.map(({ field, offset }) => `${field} ${offset[1]} ${offset[2]}`));
  // Along y, the last band has left its rows in the nearest cache, unless they are too many.
  const waits =
    planes.size * band[1] * FROM_OUTER_CACHE + Math.max(0, rows.size - CACHED_ROWS) * CROWDED_ROW;
  return { instructions, effort: instructions + waits };
}

const bandWorks = new WeakMap<object, Map<string, BandWork>>();

export function bandWorkOf({ model, band }: TilePlan, level: Level): BandWork {
  const byBand = bandWorks.get(level.made.stage) ?? new Map<string, BandWork>();
  bandWorks.set(level.made.stage, byBand);
  const work = byBand.get(String(band)) ?? countBand(model, level, band);
  byBand.set(String(band), work);
  return work;
}

function memorySeconds(task: Task, pass: Pass, overlap: number): number {
  const { read, written } = trafficOf(task.model, pass);
  const bytes = cellsOf(task) * (read * overlap + written);
  const isCached = bytes < task.device.cacheSize / 2;
  const cores = Math.min(task.device.computeUnits, SATURATING_CORES);
  return bytes / BYTES_PER_SECOND / cores / (isCached ? 4 : 1);
}

/** How often a plane comes from memory: once, if a tile's last few stay in its core's share of the cache. */
function fetchesOf({ model, device }: Task, plan: TilePlan, tileCells: number): number {
  const { low, high } = plan.levels[0]!.reach;
  const planes = low[2] + plan.band[2] + high[2];
  const share = Math.max(device.cacheSize / 2 / device.computeUnits, device.limits.localMemory);
  const bytes = planes * tileCells * trafficOf(model, plan.pass).read;
  return bytes <= share ? 1 : planes / plan.band[2];
}

export function tilesSeconds(task: Task, plan: TilePlan): number {
  const { size, device, model } = task;
  const { lanes, band, pass } = plan;
  const counts = workSizeOf(plan, { low: ZERO, high: size }, device.computeUnits).global;
  const [across = 1, down = 1, deep = 1] = counts;
  /** The cells that all tiles together take, along each axis. */
  const grown = ({ low, high }: Reach): Vector =>
    perAxis((axis) => {
      const unit = axis === 0 ? lanes : 1;
      const margins = roundUp(low[axis], unit) + roundUp(high[axis], unit);
      const cells = size[axis] + (counts[axis]! - 1) * roundUp(margins, band[axis]);
      return roundUp(cells, band[axis]);
    });
  const effort = plan.levels.reduce((sum, level) => {
    const [width, height, depth] = grown(level.surplus);
    const perBand = (width / lanes) * bandWorkOf(plan, level).effort + across * BAND_START;
    return sum + (model.members * perBand * height * depth) / (band[1] * band[2]);
  }, 0);
  const tiles = model.members * across * down * deep;
  const busyCores = tiles / Math.ceil(tiles / device.computeUnits);
  const overlap =
    grown(pass.reach).reduce((cells, extent) => cells * extent, model.members) / cellsOf(task);
  const fetches = fetchesOf(task, plan, (size[0] * size[1]) / (across * down));
  const rowStarts = 1 + ((across - 1) * ROW_START_VECTORS * lanes) / size[0];
  const crowding = 1 + CROWDING * (plan.ringBytes / device.limits.localMemory) ** 2;
  const unhidden = UNHIDDEN_SHARE[plan.bypassesCache ? 'bypassing' : 'cached'];
  return (
    LAUNCH_SECONDS +
    (effort * crowding) / INSTRUCTIONS_PER_SECOND / busyCores +
    memorySeconds(task, pass, overlap * fetches) * rowStarts * unhidden
  );
}

function plainSeconds(task: Task, pass: Pass): number {
  const nodes = inOrder(valuesOf(pass));
  const instructions = nodes.reduce(
    (sum, node) => sum + (node.kind === 'read' ? 5 : instructionsAt(node, 1)),
    24,
  );
  const computing =
    (cellsOf(task) * instructions) / INSTRUCTIONS_PER_SECOND / task.device.computeUnits;
  return LAUNCH_SECONDS + overlapped(computing, memorySeconds(task, pass, 1));
}

export const cpuPlainSeconds = (task: Task): number =>
  sumOverStages(task, (pass) => plainSeconds(task, pass));
