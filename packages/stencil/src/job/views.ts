/** Users' grids as executors want them: one number a cell, three axes, and the padding included. */
import {
  arrayTypeOf,
  batchItem,
  cellCount,
  denseLayout,
  elementTypeOf,
  reverseAxes,
  withShape,
  type Box,
  type CellArray,
  type Grid,
  type ReadableGrid,
  type ViewOf,
  type WritableGrid,
} from '@halocline/grid';
import { intersect, isEmpty, translate, wholeRegion } from '../ir/region.js';
import type { Model } from '../ir/model.js';
import { AXES, perAxis, range, sizeOf, type Region, type Vector } from '../ir/space.js';

export function unpaddedShape({ shape, padding }: Model): Vector {
  return perAxis((axis) => shape[axis] - padding.low[axis] - padding.high[axis]);
}

export function isPadded({ padding }: Model): boolean {
  return [...padding.low, ...padding.high].some((cells) => cells > 0);
}

/** The grid at one place along all the axes after the first `rank`, counted in memory order. */
export function memberOf<Source extends Grid>(
  grid: Source,
  rank: number,
  index: number,
): ViewOf<Source> {
  const { name, shape, type, tile, metadata } = grid;
  const axes = 'xyz'.slice(0, rank) + 'abcdefghijklmnop'.slice(0, shape.length - rank);
  const { read, write } = grid as Partial<ReadableGrid & WritableGrid>;
  const access = { read: read?.bind(grid), write: write?.bind(grid) };
  const relabelled = { name, shape, type, tile, metadata: { ...metadata, axes }, ...access };
  return batchItem(relabelled, index) as unknown as ViewOf<Source>;
}

/** A box of the padded grid, in the places of the grid without padding. */
function withoutPadding({ padding }: Model, { origin, size }: Box): Region {
  const region = { low: origin as Vector, high: perAxis((axis) => origin[axis]! + size[axis]!) };
  return translate(
    region,
    perAxis((axis) => -padding.low[axis]),
  );
}

const clamp = (value: number, low: number, high: number): number =>
  Math.max(low, Math.min(value, high));

/** Padding repeats the nearest cell. */
export function asSource(model: Model, grid: ReadableGrid): ReadableGrid {
  const shape = unpaddedShape(model);
  const inner = reverseAxes(withShape(grid, shape), model.reversed);
  if (!isPadded(model)) return inner;

  const read = async (
    box: Box,
    target: CellArray,
    layout = denseLayout(box.size),
  ): Promise<void> => {
    const wanted = withoutPadding(model, box);
    const nearest = perAxis((axis) =>
      range(box.size[axis]!).map((step) => clamp(wanted.low[axis] + step, 0, shape[axis] - 1)),
    );
    const origin = perAxis((axis) => nearest[axis][0]!);
    const size = perAxis((axis) => nearest[axis].at(-1)! - origin[axis] + 1);
    const cells = new (arrayTypeOf(elementTypeOf(target)))(cellCount(size));
    await inner.read({ origin, size }, cells);
    const [columns, rows, planes] = perAxis((axis) => nearest[axis].map((at) => at - origin[axis]));
    const [xStride, yStride, zStride] = layout.strides as Vector;
    planes.forEach((plane, z) =>
      rows.forEach((row, y) => {
        const from = (plane * size[1] + row) * size[0];
        const to = layout.offset + y * yStride + z * zStride;
        for (let x = 0; x < columns.length; x++)
          target[to + x * xStride] = cells[from + columns[x]!]!;
      }),
    );
  };
  return { ...inner, shape: model.shape, read };
}

/** What is written to the padding is dropped. */
export function asTarget(model: Model, grid: WritableGrid): WritableGrid {
  const shape = unpaddedShape(model);
  const inner = reverseAxes(withShape(grid, shape), model.reversed);
  if (!isPadded(model)) return inner;

  const write = async (
    box: Box,
    source: CellArray,
    layout = denseLayout(box.size),
  ): Promise<void> => {
    const given = withoutPadding(model, box);
    const kept = intersect(given, wholeRegion(shape));
    if (isEmpty(kept)) return;
    const { strides } = layout;
    const offset = AXES.reduce<number>(
      (sum, axis) => sum + (kept.low[axis] - given.low[axis]) * strides[axis]!,
      layout.offset,
    );
    await inner.write({ origin: kept.low, size: sizeOf(kept) }, source, { offset, strides });
  };
  return { ...inner, shape: model.shape, write };
}
