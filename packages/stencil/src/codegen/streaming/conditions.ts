/**
 * Conditions on a cell's place across the march, told by the place of the work-item's first cell.
 * Its cells then share them, and with them the selects that stand for the cells beyond a face.
 */
import { AXIS_NAMES, modulo } from '../../ir/space.js';
import { sizeName } from '../expression.js';
import { plus } from '../places.js';
import type { Zone } from '../zones.js';
import { FALSE } from './simplify.js';
import type { TileAxis } from '../../plan/tiling.js';

/** Whether a work-item's cell number `cell` along the zone's axis lies in it, as source text. */
export function printCondition(zone: Zone, along: TileAxis, cell: number): string {
  // A wrapped axis may end inside a work-item, so each cell has to tell for itself.
  const teller = along.wraps ? cell : 0;
  let [lowest, highest] = [zone.lowest - (cell - teller), zone.highest - (cell - teller)];
  const { phase, cells } = along;
  if (phase !== undefined && (!along.wraps || along.gridSize % cells === 0)) {
    if (lowest > -Infinity) lowest += modulo(phase + teller - lowest, cells);
    if (highest < Infinity) highest -= modulo(highest - phase - teller, cells);
  }
  if (lowest > highest) return FALSE.text;
  const place = `${AXIS_NAMES[zone.axis]}_${teller}`;
  const [first, last] = [lowest, highest].map((end, side) =>
    zone.movesWithSize[side] ? `(${plus(sizeName(zone.axis), end - along.gridSize)})` : `(${end})`,
  );
  if (lowest === -Infinity) return `(${place} <= ${last})`;
  if (highest === Infinity) return `(${place} >= ${first})`;
  if (lowest === highest) return `(${place} == ${first})`;
  const isRigid = zone.movesWithSize[0] === zone.movesWithSize[1];
  return `((uint)(${place} - ${first}) <= ${isRigid ? `${highest - lowest}u` : `(uint)(${last} - ${first})`})`;
}
