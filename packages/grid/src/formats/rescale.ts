import { cellCount, denseLayout, slabsOf } from '../model/box.js';
import { bytesPerCell } from '../model/element-type.js';
import type { ReadableGrid } from '../model/grid.js';
import { readByPieces } from '../model/region.js';

/** How a file's stored numbers map to the values that they stand for. */
export interface Scaling {
  readonly slope: number;
  readonly intercept: number;
  /** Stored numbers that mean "no value", and are read as NaN. */
  readonly missing?: readonly number[];
}

const SLAB_CELLS = 2 ** 20;

/** A view that applies a scaling, in double precision. */
export function rescale(stored: ReadableGrid, scaling: Scaling): ReadableGrid {
  const { slope, intercept, missing = [] } = scaling;
  if (slope === 1 && intercept === 0 && missing.length === 0) return stored;
  const fitsSingle = stored.type === 'f32' || bytesPerCell(stored.type) < 4;
  const read = readByPieces(stored, async function* (whole) {
    const cells = new Float64Array(Math.min(SLAB_CELLS, cellCount(whole.size)));
    for (const box of slabsOf(whole, SLAB_CELLS)) {
      await stored.read(box, cells);
      for (let index = cellCount(box.size) - 1; index >= 0; index--) {
        const value = cells[index]!;
        cells[index] =
          missing.length > 0 && missing.includes(value) ? NaN : value * slope + intercept;
      }
      yield { box, cells, layout: denseLayout(box.size) };
    }
  });
  return { ...stored, type: fitsSingle ? 'f32' : 'f64', read };
}
