/** Which cells each rank owns. */
import { cutByCount, partsOf, type Cuts, type Part } from '../cuts.js';
import { volumeOf } from '../../ir/region.js';
import type { Model } from '../../ir/model.js';
import { wraps } from '../../ir/reach.js';
import { AXES, perAxis, range, type Axis, type Reach, type Vector } from '../../ir/space.js';

/** Parts in order go to ranks in order. A rank may have several, or on a tiny grid none. */
export interface Shares {
  readonly cuts: Cuts;
  readonly parts: readonly Part[];
  ownerOf(part: Part): number;
  partsOf(rank: number): Part[];
}

export function sharesOf(cuts: Cuts, ranks: number): Shares {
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
export function proportionalEdges(length: number, weights: readonly number[]): number[] {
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
