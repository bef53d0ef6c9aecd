/** Domain decomposition: which cells each device owns. */
import type { DeviceInfo } from '@halocline/core';
import { mostCellsInBuffer, type Budget } from '../budget.js';
import { reachOfRound } from '../fusion.js';
import { cutByCount, largestPart, partCount, partsOf, type Cuts, type Part } from '../cuts.js';
import { volumeOf } from '../../ir/region.js';
import type { Model } from '../../ir/model.js';
import { wraps } from '../../ir/reach.js';
import {
  AXES,
  perAxis,
  range,
  withComponent,
  type Axis,
  type Reach,
  type Vector,
} from '../../ir/space.js';

/** What a device tells the others that share a grid with it. */
export interface Peer {
  readonly isCpu: boolean;
  readonly bufferCells: number;
  /** The cells that it could update in the time that it takes to set an exchange going. */
  readonly cellsPerExchange: number;
}

/** A device's place among those that share a grid, in this process or in others. */
export interface Sharing {
  readonly cuts: Cuts;
  readonly peers: readonly Peer[];
  readonly rank: number;
  /** How many of the peers one machine holds at most. */
  readonly onThisMachine: number;
}

/** Of the largest buffer, the rest is left for a part's halo. */
const PART_SHARE = 0.7;

/** On a CPU, a face that cuts the rows costs as much as this many others: it breaks up vectors. */
const CPU_ROW_WEIGHT = 3;

/** For a light stencil. A CPU's figure is that of one core. */
const CELLS_PER_EXCHANGE = { cpu: 3e6, other: 1e8 };

/** Speeds this close are taken to be those of like devices. */
const LIKE_SPEEDS = 1.1;

export function peerOf(model: Model, { type, computeUnits }: DeviceInfo, budget: Budget): Peer {
  const isCpu = type === 'cpu';
  const cellsPerExchange = isCpu ? computeUnits * CELLS_PER_EXCHANGE.cpu : CELLS_PER_EXCHANGE.other;
  return { isCpu, bufferCells: mostCellsInBuffer(model, budget), cellsPerExchange };
}

/**
 * Equal shares, or with `speeds` shares in proportion to those. A share that is too large for one
 * buffer is held as several parts.
 */
export function shareOut(
  model: Model,
  peers: readonly Peer[],
  speeds: readonly number[] = [1],
): Cuts {
  const { low, high } = reachOfRound(model);
  const weight = peers.some(({ isCpu }) => isCpu) ? CPU_ROW_WEIGHT : 1;
  const reach = {
    low: withComponent(low, 0, weight * low[0]),
    high: withComponent(high, 0, weight * high[0]),
  };
  const mostCells = PART_SHARE * Math.min(...peers.map(({ bufferCells }) => bufferCells));
  const partsEach = Math.ceil(volumeOf(model.shape) / peers.length / mostCells);
  const even = leastSurface(model, reach, peers.length * partsEach);
  const areAlike = Math.max(...speeds) < LIKE_SPEEDS * Math.min(...speeds);
  if (areAlike || partCount(even) !== peers.length) return even;
  const weighted = weightedSlabs(model, reach, speeds);
  return weighted && volumeOf(largestPart(weighted)) <= mostCells ? weighted : even;
}

/** Parts in order go to ranks in order. A rank may have several, or on a tiny grid none. */
export interface Decomposition {
  readonly cuts: Cuts;
  readonly parts: readonly Part[];
  ownerOf(part: Part): number;
  partsOf(rank: number): Part[];
}

export function decompositionOf(cuts: Cuts, ranks: number): Decomposition {
  const parts = partsOf(cuts);
  const ownerOf = ({ index }: Part): number => Math.floor((index * ranks) / parts.length);
  return {
    cuts,
    parts,
    ownerOf,
    partsOf: (rank) => parts.filter((part) => ownerOf(part) === rank),
  };
}

function divisorsOf(count: number): number[] {
  return range(count + 1).filter((divisor) => count % divisor === 0);
}

/** The cells that cross between parts in one step. */
export function surfaceOf(model: Model, reach: Reach, counts: Vector): number {
  const across = (axis: Axis): number => {
    const planes = counts[axis] > 1 && wraps(model, axis) ? counts[axis] : counts[axis] - 1;
    const area = volumeOf(model.shape) / model.shape[axis];
    return planes * area * (reach.low[axis] + reach.high[axis]);
  };
  return across(0) + across(1) + across(2);
}

/**
 * The cuts into `count` like parts that have the least surface, or into as many as the grid allows.
 * Of equals, those across slower axes, whose faces are whole rows in memory.
 */
export function leastSurface(model: Model, reach: Reach, count: number): Cuts {
  const ways = divisorsOf(count)
    .flatMap((x) => divisorsOf(count / x).map((y): Vector => [x, y, count / x / y]))
    .filter((counts) => AXES.every((axis) => counts[axis] <= model.shape[axis]));
  if (ways.length === 0) return leastSurface(model, reach, count - 1);
  const best = ways.reduce((a, b) =>
    surfaceOf(model, reach, b) < surfaceOf(model, reach, a) ? b : a,
  );
  return cutByCount(model.shape, best);
}

/** One slab for each weight, across the axis with the least surface. Undefined if none is that long. */
export function weightedSlabs(
  model: Model,
  reach: Reach,
  weights: readonly number[],
): Cuts | undefined {
  const count = weights.length;
  const surface = (axis: Axis): number =>
    surfaceOf(
      model,
      reach,
      perAxis((other) => (other === axis ? count : 1)),
    );
  const [axis] = AXES.toReversed()
    .filter((candidate) => model.shape[candidate] >= count)
    .sort((a, b) => surface(a) - surface(b));
  if (axis === undefined) return undefined;
  const edges = proportionalEdges(model.shape[axis], weights);
  return perAxis((other) => (other === axis ? edges : [0, model.shape[other]]));
}

/** A length cut in proportion to the weights, with no part empty. */
function proportionalEdges(length: number, weights: readonly number[]): number[] {
  const total = weights.reduce((sum, weight) => sum + weight);
  const edges = [0];
  let share = 0;
  for (const [index, weight] of weights.entries()) {
    share += weight / total;
    const roomLeft = length - (weights.length - 1 - index);
    edges.push(Math.min(roomLeft, Math.max(edges.at(-1)! + 1, Math.round(share * length))));
  }
  return edges;
}
