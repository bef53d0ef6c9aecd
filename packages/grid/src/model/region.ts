import {
  type Box,
  cellCount,
  denseLayout,
  formatShape,
  type Layout,
  originWithin,
  shiftLayout,
} from './box.js';
import { copyRegion, forEachRun, lossyRange, type Region } from './copy.js';
import { type CellArray, elementTypeOf, type ElementType } from './element-type.js';
import { GridInputError } from './errors.js';
import type { Grid, ReadableGrid } from './grid.js';

/** Checks the arguments of a read or a write, and fills in the default layout. */
export function checkedRegion(
  grid: Pick<Grid, 'name' | 'shape'>,
  box: Box,
  cells: CellArray,
  layout: Layout = denseLayout(box.size),
): Region {
  const rank = grid.shape.length;
  const inside = grid.shape.every((length, axis) => {
    const [start = NaN, size = NaN] = [box.origin[axis], box.size[axis]];
    return isCount(start) && isCount(size) && start + size <= length;
  });
  if (!inside || box.origin.length !== rank || box.size.length !== rank) {
    throw new RangeError(
      `The box of ${formatShape(box.size)} at (${box.origin.join(', ')}) is not inside ` +
        `${grid.name}, which is ${formatShape(grid.shape)}.`,
    );
  }
  const last = box.size.reduce(
    (index, length, axis) => index + (length - 1) * (layout.strides[axis] ?? NaN),
    layout.offset,
  );
  const fits = isCount(layout.offset) && layout.strides.every(isCount) && last < cells.length;
  if (cellCount(box.size) > 0 && !fits) {
    throw new RangeError(
      `An array of ${cells.length} cells cannot hold a box of ${formatShape(box.size)} with ` +
        `offset ${layout.offset} and strides ${layout.strides.join(', ')}.`,
    );
  }
  return { cells, layout };
}

function isCount(value: number): boolean {
  return Number.isInteger(value) && value >= 0;
}

/** The values that a type can take from another, if that is not all of them. */
interface Capacity {
  holds(value: number): boolean;
  /** Follows "holds only". */
  readonly description: string;
  readonly wider: ElementType;
}

function capacityOf(from: ElementType, to: ElementType): Capacity | undefined {
  if (from === 'f64' && to === 'f32') {
    return {
      holds: (value) => Number.isFinite(Math.fround(value)) || !Number.isFinite(value),
      description: 'magnitudes up to 3.4e38',
      wider: 'f64',
    };
  }
  const range = lossyRange(from, to);
  return (
    range && {
      holds: (value) => Number.isInteger(value) && value >= range.min && value <= range.max,
      description: `whole numbers from ${range.min} to ${range.max}`,
      wider: 'f32',
    }
  );
}

/** Copies cells read from `box` of the grid `name`, refusing any that the target cannot hold. */
export function deliverRegion(name: string, box: Box, source: Region, target: Region): void {
  const type = elementTypeOf(target.cells);
  const capacity = capacityOf(elementTypeOf(source.cells), type);
  if (capacity) {
    const dense = denseLayout(box.size);
    forEachRun(box.size, source.layout, dense, (start, ordinal, length) => {
      for (let step = 0; step < length; step++) {
        const value = source.cells[start + step]!;
        if (capacity.holds(value)) continue;
        const cell = dense.strides.map(
          (stride, axis) =>
            box.origin[axis]! + (Math.floor((ordinal + step) / stride) % box.size[axis]!),
        );
        throw new GridInputError(
          `${name} holds ${value} at cell (${cell.join(', ')}), but ${type} holds only ` +
            `${capacity.description}. Use a type that holds it, such as ${capacity.wider}.`,
        );
      }
    });
  }
  copyRegion(box.size, source, target);
}

/** Part of a box that was asked for, and its cells. */
export interface Piece extends Region {
  readonly box: Box;
}

/** The `read` of a grid that finds a box's cells piece by piece. */
export function readByPieces(
  grid: Pick<Grid, 'name' | 'shape'>,
  piecesOf: (box: Box) => AsyncIterable<Piece>,
): ReadableGrid['read'] {
  return async (box, cells, layout) => {
    const target = checkedRegion(grid, box, cells, layout);
    for await (const piece of piecesOf(box)) {
      deliverRegion(grid.name, piece.box, piece, regionWithin(target, box, piece.box));
    }
  };
}

/** The cells of `part`, given those of the box `whole` that contains it. */
export function regionWithin({ cells, layout }: Region, whole: Box, part: Box): Region {
  return { cells, layout: shiftLayout(layout, originWithin(whole, part)) };
}
