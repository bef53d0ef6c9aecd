/** What the devices that share a grid can hold, and the equal split that follows from it. */
import type { Context } from '@halocline/core';
import { formatBytes, formatShape } from '@halocline/grid';
import { budgetOf, deviceRoom } from '../../../plan/budget.js';
import { CapacityError } from '../../../plan/capacity-error.js';
import { countsOf, type Cuts } from '../../../plan/cuts.js';
import { volumeOf } from '../../../ir/region.js';
import type { ExecutionOptions } from '../../../job/options.js';
import { MAX_BLOCK_CELLS } from '../../../plan/layout.js';
import { bytesOf, type Model } from '../../../ir/model.js';
import { withComponent, type Reach } from '../../../ir/space.js';
import { bytesPerBlockCell } from '../footprint.js';
import { reachOfRound } from './access.js';
import { leastSurface, surfaceOf } from '../../../plan/in-core/decomposition.js';

type MemoryLimits = Pick<ExecutionOptions, 'memory' | 'hostMemory'>;

/** What a rank tells the others of its device. */
export interface Member {
  readonly isCpu: boolean;
  readonly bufferCells: number;
  /** The cells that it could update in the time that it takes to set an exchange going. */
  readonly cellsPerExchange: number;
}

export interface EvenSplit {
  readonly cuts: Cuts;
  /** The stencil's reach, weighed by what a cut across each axis costs. */
  readonly reach: Reach;
  /** The most cells that any part may have. */
  readonly mostCells: number;
}

/** Of the largest buffer, the rest is left for a part's halo. */
const PART_SHARE = 0.7;

/** On a CPU, a face that cuts the rows costs as much as this many others: it breaks up vectors. */
const CPU_ROW_WEIGHT = 3;

/** For a light stencil. A CPU's figure is that of one core. */
const CELLS_PER_EXCHANGE = { cpu: 3e6, other: 1e8 };

/** Beyond this many rounds, the exchanges that are saved no longer count. */
const MOST_ROUNDS = 16;

function weighedAlongX({ low, high }: Reach, weight: number): Reach {
  return {
    low: withComponent(low, 0, weight * low[0]),
    high: withComponent(high, 0, weight * high[0]),
  };
}

export function mostCellsInBuffer(context: Context, model: Model): number {
  const widest = Math.max(...model.fields.map(({ type }) => bytesOf(type)));
  return Math.min(MAX_BLOCK_CELLS, budgetOf(context.device, {}).buffer / widest);
}

export function memberOf(context: Context, model: Model): Member {
  const { type, computeUnits } = context.device;
  const isCpu = type === 'cpu';
  const cellsPerExchange = isCpu ? computeUnits * CELLS_PER_EXCHANGE.cpu : CELLS_PER_EXCHANGE.other;
  return { isCpu, bufferCells: mostCellsInBuffer(context, model), cellsPerExchange };
}

/**
 * The rounds that one exchange should serve. With `n` of them, a round bears `1 / n` of an exchange,
 * and computes `n / 2` times a rank's surface twice. This makes the sum least.
 */
export function roundsPerExchange(model: Model, cuts: Cuts, members: readonly Member[]): number {
  const surface = surfaceOf(model, reachOfRound(model), countsOf(cuts)) / members.length;
  const exchange = Math.max(...members.map(({ cellsPerExchange }) => cellsPerExchange));
  return Math.min(MOST_ROUNDS, Math.sqrt((2 * exchange) / surface));
}

/** A share that is too large for one buffer is held as several parts. */
export function evenSplit(model: Model, members: readonly Member[]): EvenSplit {
  const hasCpu = members.some(({ isCpu }) => isCpu);
  const reach = weighedAlongX(reachOfRound(model), hasCpu ? CPU_ROW_WEIGHT : 1);
  const mostCells = PART_SHARE * Math.min(...members.map(({ bufferCells }) => bufferCells));
  const partsEach = Math.ceil(volumeOf(model.shape) / members.length / mostCells);
  return { cuts: leastSurface(model, reach, members.length * partsEach), reach, mostCells };
}

/** The bytes that the blocks on a device may take. */
export function roomOn({ device }: Context, options: MemoryLimits): number {
  return deviceRoom(budgetOf(device, options));
}

export function checkMemory(
  context: Context,
  model: Model,
  options: MemoryLimits,
  cells: number,
): void {
  const [needed, room] = [cells * bytesPerBlockCell(model), roomOn(context, options)];
  if (needed <= room) return;
  throw new CapacityError(
    `A share of the ${formatShape(model.shape.slice(0, model.rank))} grid needs ` +
      `${formatBytes(needed)} on ${context.device.name}, which has room for ${formatBytes(room)}. ` +
      'Use more devices or ranks, or a single one, which streams a grid that it cannot hold.',
  );
}
