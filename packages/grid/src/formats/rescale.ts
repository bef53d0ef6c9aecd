import { cellCount, denseLayout, slabsOf } from '../model/box.js';
import { allocateCells, bytesPerCell, type CellArray } from '../model/element-type.js';
import type { ReadableGrid } from '../model/grid.js';
import { readByPieces } from '../model/region.js';

/** How a file's stored numbers map to the values that they stand for. */
export interface Scaling {
  readonly slope: number;
  readonly intercept: number;
  /** Stored numbers that mean "no value", and are read as NaN. */
  readonly missing?: readonly number[];
  /** The least and greatest stored numbers that are values. Others are read as NaN. */
  readonly valid?: readonly [number, number] | undefined;
}

const SLAB_CELLS = 2 ** 20;

/** Whether a stored number means "no value"; undefined if none does. */
export function missingTest({
  missing = [],
  valid,
}: Scaling): ((value: number) => boolean) | undefined {
  if (missing.length === 0 && !valid) return undefined;
  const [least, greatest] = valid ?? [-Infinity, Infinity];
  const [first = NaN, ...others] = missing;
  return (value) =>
    value === first ||
    value < least ||
    value > greatest ||
    (others.length > 0 && others.includes(value));
}

/** A view that applies a scaling, in double precision. */
export function rescale(stored: ReadableGrid, scaling: Scaling): ReadableGrid {
  const { slope, intercept } = scaling;
  const isMissing = missingTest(scaling);
  const isScaled = slope !== 1 || intercept !== 0;
  if (!isScaled && !isMissing) return stored;
  const fitsSingle = stored.type === 'f32' || bytesPerCell(stored.type) < 4;
  const read = readByPieces(stored, async function* (whole) {
    const room = allocateCells(stored.type, Math.min(SLAB_CELLS, cellCount(whole.size)));
    let values: CellArray | undefined;
    for (const box of slabsOf(whole, SLAB_CELLS, stored.tile)) {
      const cells = room.subarray(0, cellCount(box.size));
      await stored.read(box, cells);
      const layout = denseLayout(box.size);
      // Integers that stay integers are checked against the type that they are read into.
      if (!isScaled && !holdsAny(cells, isMissing!)) {
        yield { box, cells, layout };
        continue;
      }
      values ??= new Float64Array(room.length);
      for (let index = 0; index < cells.length; index++) {
        const value = cells[index]!;
        values[index] = isMissing?.(value) ? NaN : value * slope + intercept;
      }
      yield { box, cells: values, layout };
    }
  });
  return { ...stored, type: fitsSingle ? 'f32' : 'f64', read };
}

export function holdsAny(cells: CellArray, test: (value: number) => boolean): boolean {
  for (let index = 0; index < cells.length; index++) if (test(cells[index]!)) return true;
  return false;
}
