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

interface Limit {
  readonly isMisfit: (value: number) => boolean;
  readonly complaint: (value: number) => string;
}

/** From here on, a value rounds to an infinite `f16`. */
const HALF_OVERFLOW = 65520;

function limitOf(grid: ReadableGrid, field: Field): Limit | undefined {
  if (field.isHalf) {
    return {
      isMisfit: (value) => Math.abs(value) >= HALF_OVERFLOW && Number.isFinite(value),
      complaint: () =>
        `but the f16 field ${labelOf(field)} holds at most 65504. Give the field type: f32, or scale the input.`,
    };
  }
  if (field.type !== 'f32' || !/^[iu](32|64)$/.test(numberTypeOf(grid))) return undefined;
  // Integers are often labels, which rounding would merge.
  return {
    isMisfit: (value) => Math.fround(value) !== value && Number.isInteger(value),
    complaint: (value) =>
      `which the f32 field ${labelOf(field)} would round to ${Math.fround(value)}. ` +
      'Give the field type: input or type: f64, or save the input as floats.',
  };
}

/** A grid whose reads fail on a value that a field of floats would spoil. */
export function refusingMisfits(grid: ReadableGrid, field: Field): ReadableGrid {
  const limit = limitOf(grid, field);
  if (!limit) return grid;
  const read: ReadableGrid['read'] = async (box, target, layout = denseLayout(box.size)) => {
    for (const slab of slabsOf(box, SLAB_CELLS, grid.tile)) {
      const cells = new Float64Array(cellCount(slab.size));
      await grid.read(slab, cells);
      const misfit = cells.find(limit.isMisfit);
      if (misfit !== undefined) {
        throw new StencilError(`${grid.name} holds ${misfit}, ${limit.complaint(misfit)}`);
      }
      const to = shiftLayout(layout, originWithin(box, slab));
      await arrayGrid(cells, slab.size).read(wholeBox(slab.size), target, to);
    }
  };
  const { name, shape, type, metadata, tile } = grid;
  return { name, shape, type, metadata, tile, read };
}
