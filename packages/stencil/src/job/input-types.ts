/** The number types of inputs, and of the fields that take them. */
import {
  arrayGrid,
  cellCount,
  denseLayout,
  originWithin,
  shiftLayout,
  slabsOf,
  wholeBox,
  type GridFile,
  type ReadableGrid,
} from '@halocline/grid';
import { StencilError } from '../language/file/site.js';
import { labelOf, type Field, type FieldType } from '../ir/model.js';

const SLAB_CELLS = 2 ** 20;

/** As the file has it: 64-bit integers are read as `f64`. */
function numberTypeOf(grid: ReadableGrid): string {
  const { type, numberType = type } = grid as Partial<GridFile> & ReadableGrid;
  return /^[iu]64$/.test(numberType) && type === 'f64' ? numberType : type;
}

/** For a field with `type: input`. A device without doubles takes the nearest type that it has. */
export function fieldTypeFor(grid: ReadableGrid, hasDoubles: boolean): FieldType {
  if (grid.type !== 'f64' || hasDoubles) return grid.type;
  return numberTypeOf(grid).replace('64', '32') as FieldType;
}

/** Integers are often labels, which rounding would merge. So an `f32` field takes them only exactly. */
export function keepingIntegers(grid: ReadableGrid, field: Field): ReadableGrid {
  if (field.type !== 'f32' || !/^[iu](32|64)$/.test(numberTypeOf(grid))) return grid;
  const read: ReadableGrid['read'] = async (box, target, layout = denseLayout(box.size)) => {
    for (const slab of slabsOf(box, SLAB_CELLS, grid.tile)) {
      const cells = new Float64Array(cellCount(slab.size));
      await grid.read(slab, cells);
      const inexact = cells.find(
        (value) => Math.fround(value) !== value && Number.isInteger(value),
      );
      if (inexact !== undefined) {
        throw new StencilError(
          `${grid.name} holds ${inexact}, which the f32 field ${labelOf(field)} would round to ` +
            `${Math.fround(inexact)}. Give the field type: input or type: f64, or save the input as floats.`,
        );
      }
      const to = shiftLayout(layout, originWithin(box, slab));
      await arrayGrid(cells, slab.size).read(wholeBox(slab.size), target, to);
    }
  };
  const { name, shape, type, metadata, tile } = grid;
  return { name, shape, type, metadata, tile, read };
}
