import {
  type Box,
  cellCount,
  denseLayout,
  formatShape,
  type Layout,
  originWithin,
  type Shape,
  shiftLayout,
} from './box.js';
import {
  type CellArray,
  elementTypeOf,
  type ElementType,
  type IntegerRange,
  integerRangeOf,
} from './element-type.js';
import { GridInputError } from './errors.js';
import type { Grid, ReadableGrid } from './grid.js';

/** Cells of a box in a typed array. */
export interface Region {
  readonly cells: CellArray;
  readonly layout: Layout;
}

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

/** A stretch of cells that is evenly spaced in both of two layouts. */
interface Axis {
  length: number;
  readonly fromStride: number;
  readonly toStride: number;
}

/** Drops axes of one cell, and joins those that continue each other in both layouts. */
function mergedAxes(size: Shape, from: Layout, to: Layout): Axis[] {
  const axes: Axis[] = [];
  size.forEach((length, axis) => {
    if (length === 1) return;
    const [fromStride, toStride] = [from.strides[axis]!, to.strides[axis]!];
    const inner = axes.at(-1);
    const continues =
      inner !== undefined &&
      fromStride === inner.fromStride * inner.length &&
      toStride === inner.toStride * inner.length;
    if (continues) inner.length *= length;
    else axes.push({ length, fromStride, toStride });
  });
  return axes;
}

function forEachStart(
  axes: readonly Axis[],
  from: number,
  to: number,
  visit: (from: number, to: number) => void,
): void {
  const outer = axes.at(-1);
  if (!outer) return visit(from, to);
  const inner = axes.slice(0, -1);
  for (let step = 0; step < outer.length; step++) {
    forEachStart(inner, from + step * outer.fromStride, to + step * outer.toStride, visit);
  }
}

/** Visits the longest runs of a box's cells that have no gaps in either layout, in memory order. */
export function forEachRun(
  size: Shape,
  from: Layout,
  to: Layout,
  visit: (from: number, to: number, length: number) => void,
): void {
  if (cellCount(size) === 0) return;
  const axes = mergedAxes(size, from, to);
  const length = axes[0]?.fromStride === 1 && axes[0].toStride === 1 ? axes.shift()!.length : 1;
  forEachStart(axes, from.offset, to.offset, (source, target) => visit(source, target, length));
}

/** Below this many cells, a loop beats making a subarray. */
const SHORT_RUN = 32;

/** Copies a box's cells. Integer targets round to nearest even and saturate. */
export function copyRegion(size: Shape, source: Region, target: Region): void {
  if (cellCount(size) === 0) return;
  const [from, to] = [source.cells, target.cells];
  const range = lossyRange(elementTypeOf(from), elementTypeOf(to));
  // Where the layouts are transposed, the two inner loops each walk one of them in order.
  const nearest = (axis: Axis): number => Math.min(axis.fromStride, axis.toStride);
  const axes = mergedAxes(size, source.layout, target.layout).sort(
    (a, b) => nearest(a) - nearest(b) || b.length - a.length,
  );
  const [row = { length: 1, fromStride: 1, toStride: 1 }, ...outer] = axes;
  const { length, fromStride, toStride } = row;
  const inBlocks = !range && fromStride === 1 && toStride === 1 && length >= SHORT_RUN;
  forEachStart(outer, source.layout.offset, target.layout.offset, (read, write) => {
    if (inBlocks) return to.set(from.subarray(read, read + length), write);
    for (let step = 0; step < length; step++) {
      const value = from[read + step * fromStride]!;
      to[write + step * toStride] = range
        ? Math.min(range.max, Math.max(range.min, roundToEven(value)))
        : value;
    }
  });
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

/** The range of `to`, if it is an integer type that cannot hold every value of `from`. */
function lossyRange(from: ElementType, to: ElementType): IntegerRange | undefined {
  const [source, target] = [integerRangeOf(from), integerRangeOf(to)];
  const holdsAll = source && target && source.min >= target.min && source.max <= target.max;
  return holdsAll ? undefined : target;
}

function roundToEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}
