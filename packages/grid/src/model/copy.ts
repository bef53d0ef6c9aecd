/** Copying a box's cells between two layouts, and between two types. */
import { cellCount, type Layout, type Shape } from './box.js';
import {
  type CellArray,
  elementTypeOf,
  type ElementType,
  type IntegerRange,
  integerRangeOf,
} from './element-type.js';
import { type Axis, rowCopier } from './rows.js';

/** Cells of a box in a typed array. */
export interface Region {
  readonly cells: CellArray;
  readonly layout: Layout;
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

/** Copies a box's cells. Integer targets round to nearest even and saturate. */
export function copyRegion(size: Shape, source: Region, target: Region): void {
  if (cellCount(size) === 0) return;
  const [from, to] = [source.cells, target.cells];
  const range = lossyRange(elementTypeOf(from), elementTypeOf(to));
  // Where the layouts are transposed, the two inner loops each walk one of them in order.
  const nearest = (axis: Axis): number =>
    Math.min(Math.abs(axis.fromStride), Math.abs(axis.toStride));
  const axes = mergedAxes(size, source.layout, target.layout).sort(
    (a, b) => nearest(a) - nearest(b) || b.length - a.length,
  );
  const [row = { length: 1, fromStride: 1, toStride: 1 }, ...outer] = axes;
  const { length, fromStride, toStride } = row;
  const copyRow = range ? undefined : rowCopier(from, to, row);
  forEachStart(outer, source.layout.offset, target.layout.offset, (read, write) => {
    if (!range) return copyRow!(read, write);
    for (let step = 0; step < length; step++) {
      const value = from[read + step * fromStride]!;
      to[write + step * toStride] = Math.min(range.max, Math.max(range.min, roundToEven(value)));
    }
  });
}

/** The range of `to`, if it is an integer type that cannot hold every value of `from`. */
export function lossyRange(from: ElementType, to: ElementType): IntegerRange | undefined {
  const [source, target] = [integerRangeOf(from), integerRangeOf(to)];
  const holdsAll = source && target && source.min >= target.min && source.max <= target.max;
  return holdsAll ? undefined : target;
}

function roundToEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}
