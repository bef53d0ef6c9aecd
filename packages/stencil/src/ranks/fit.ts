/** What the devices that share a grid can hold, and the equal split that follows from it. */
import type { Context } from '@halocline/core';
import { formatBytes, formatShape } from '@halocline/grid';
import { budgetOf, deviceRoom } from '../chunks/plan/budget.js';
import { CapacityError } from '../chunks/plan/errors.js';
import type { Cuts } from '../decompose/cuts.js';
import { volumeOf } from '../decompose/region.js';
import type { ExecutionOptions } from '../job/options.js';
import { MAX_BLOCK_CELLS } from '../kernel/layout.js';
import { bytesOf, type Model } from '../model/model.js';
import { withComponent, type Reach } from '../model/space.js';
import { bytesPerBlockCell } from '../run/device/footprint.js';
import { reachOfRound } from './groups.js';
import { leastSurface } from './shares.js';

/** What a rank tells the others of its device. */
export interface Member {
  readonly isCpu: boolean;
  readonly bufferCells: number;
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
  return { isCpu: context.device.type === 'cpu', bufferCells: mostCellsInBuffer(context, model) };
}

/** A share that is too large for one buffer is held as several parts. */
export function evenSplit(model: Model, members: readonly Member[]): EvenSplit {
  const hasCpu = members.some(({ isCpu }) => isCpu);
  const reach = weighedAlongX(reachOfRound(model), hasCpu ? CPU_ROW_WEIGHT : 1);
  const mostCells = PART_SHARE * Math.min(...members.map(({ bufferCells }) => bufferCells));
  const partsEach = Math.ceil(volumeOf(model.shape) / members.length / mostCells);
  return { cuts: leastSurface(model, reach, members.length * partsEach), reach, mostCells };
}

export function checkMemory(
  { device }: Context,
  model: Model,
  options: Pick<ExecutionOptions, 'memory' | 'hostMemory'>,
  cells: number,
): void {
  const [needed, room] = [cells * bytesPerBlockCell(model), deviceRoom(budgetOf(device, options))];
  if (needed <= room) return;
  throw new CapacityError(
    `A share of the ${formatShape(model.shape.slice(0, model.rank))} grid needs ` +
      `${formatBytes(needed)} on ${device.name}, which has room for ${formatBytes(room)}. ` +
      'Use more devices or ranks, or a single one, which streams a grid that it cannot hold.',
  );
}
