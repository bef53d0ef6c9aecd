import type { ReadableGrid } from '../model/grid.js';
import { readSlabs } from './transfer.js';

/** A summary of a grid's finite values. Without any, the first four are NaN. */
export interface GridStatistics {
  readonly min: number;
  readonly max: number;
  readonly mean: number;
  readonly standardDeviation: number;
  /** The number of cells that are NaN or infinite. */
  readonly nonFinite: number;
}

/** Reads a grid once, in bounded memory. */
export async function statisticsOf(grid: ReadableGrid): Promise<GridStatistics> {
  let [min, max] = [Infinity, -Infinity];
  let [count, nonFinite, mean, squaredDeviations] = [0, 0, 0, 0];
  for await (const [, cells] of readSlabs(grid)) {
    const slab = momentsOf(cells);
    nonFinite += cells.length - slab.count;
    if (slab.count === 0) continue;
    // Chan's rule for joining two samples does not cancel, as a sum of squares would.
    const [shift, share] = [slab.mean - mean, slab.count / (count + slab.count)];
    squaredDeviations += slab.squaredDeviations + shift * shift * count * share;
    mean += shift * share;
    count += slab.count;
    [min, max] = [Math.min(min, slab.min), Math.max(max, slab.max)];
  }
  if (count === 0) return { min: NaN, max: NaN, mean: NaN, standardDeviation: NaN, nonFinite };
  return { min, max, mean, standardDeviation: Math.sqrt(squaredDeviations / count), nonFinite };
}

type Moments = Record<'count' | 'min' | 'max' | 'mean' | 'squaredDeviations', number>;

export function momentsOf(values: ArrayLike<number>): Moments {
  let [count, sum, min, max, squaredDeviations] = [0, 0, Infinity, -Infinity, 0];
  for (let index = 0; index < values.length; index++) {
    const value = values[index]!;
    if (!Number.isFinite(value)) continue;
    count++;
    sum += value;
    if (value < min) min = value;
    if (value > max) max = value;
  }
  const mean = sum / count;
  for (let index = 0; index < values.length; index++) {
    const deviation = values[index]! - mean;
    if (Number.isFinite(deviation)) squaredDeviations += deviation * deviation;
  }
  return { count, min, max, mean, squaredDeviations };
}
