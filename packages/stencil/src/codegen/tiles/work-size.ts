import type { WorkSize } from '../signature.js';
import {
  perAxis,
  range,
  roundDown,
  roundUp,
  sizeOf,
  withComponent,
  type Region,
  type Vector,
} from '../../ir/space.js';
import type { TilePlan } from './plan.js';

/** The kernel's parameters for `WorkSize.extras`. */
export const TILE_PARAMETERS = ['first_tile_x', 'tile_size_x', 'tile_size_y', 'tile_size_z'];

/** Equal tiles, and along the march as many slabs as keep every core busy to the end. */
export function workSizeOf(plan: TilePlan, region: Region, cores: number): WorkSize {
  const { march, lanes, tile, band, pass } = plan;
  const firstX = roundDown(region.low[0], lanes);
  const size = withComponent(sizeOf(region), 0, region.high[0] - firstX);
  const unit = withComponent(band, 0, lanes);
  const tileFor = (slabs: number): Vector =>
    perAxis((axis) => {
      const count = axis === march ? slabs : Math.ceil(size[axis] / tile[axis === 0 ? 0 : 1]);
      return roundUp(size[axis] / count, unit[axis]);
    });
  const countsOf = (tileSize: Vector): Vector =>
    perAxis((axis) => Math.ceil(size[axis] / tileSize[axis]));
  const overlap = (pass.reach.low[march] + pass.reach.high[march]) / 2 + 1;
  const timeWith = (tileSize: Vector): number => {
    const tiles = countsOf(tileSize).reduce(
      (product, count) => product * count,
      plan.model.members,
    );
    return Math.ceil(tiles / cores) * (tileSize[march] + overlap);
  };
  const tileSize = range(2 * cores)
    .map((index) => tileFor(index + 1))
    .reduce((best, other) => (timeWith(other) < timeWith(best) ? other : best));
  return { global: countsOf(tileSize), local: [1, 1, 1], extras: [firstX, ...tileSize] };
}
