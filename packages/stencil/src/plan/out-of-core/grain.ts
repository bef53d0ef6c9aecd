/** Which sizes of region suit a schedule's kernels. */
import type { Pass } from '../pass.js';
import type { Model } from '../../ir/model.js';
import { perAxis, type PerAxis } from '../../ir/space.js';
import type { Schedule } from '../schedule.js';
import { exchangeReach, tilingOf } from '../tiling.js';

/** Along one axis, a region of n cells takes as long as `roundUp(n + slack, tile) + border`. */
export interface Grain {
  readonly tile: number;
  /** Cells lost where tiles cannot start at the region's edge. */
  readonly slack: number;
  readonly border: number;
}

export const NO_GRAIN: PerAxis<Grain> = [
  { tile: 32, slack: 0, border: 0 },
  { tile: 1, slack: 0, border: 0 },
  { tile: 1, slack: 0, border: 0 },
];

/** Tiles overlap anyway, but at a region's edge no neighbour has brought those cells into cache. */
const UNCACHED_EDGE = 0.25;

export function grainOf(model: Model, pass: Pass, schedule: Schedule): PerAxis<Grain> {
  if (schedule.kind === 'plain') return NO_GRAIN;
  const tiling =
    schedule.kind === 'streaming'
      ? tilingOf(model, pass, schedule, exchangeReach(model, pass, schedule.reload))
      : undefined;
  return perAxis((axis) => {
    const sides = [pass.reach.low[axis], pass.reach.high[axis]] as const;
    const overlap = sides[0] + sides[1];
    const along = [tiling?.x, tiling?.y][axis];
    if (!along) return { ...NO_GRAIN[axis], border: overlap };
    // Each launch trails the last by its reach, which may or may not keep it in step with the tiles.
    const slack = sides.every((side) => side % along.period === 0) ? 0 : along.period - 1;
    return { tile: along.stride, slack, border: UNCACHED_EDGE * overlap };
  });
}
