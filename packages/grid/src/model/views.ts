import { type Box, cellCount, formatShape, type Layout, positionOf, type Shape } from './box.js';
import type { CellArray } from './element-type.js';
import { GridInputError } from './errors.js';
import { DEFAULT_AXES, selectAxes, SPACE } from './geometry.js';
import type { Grid, GridDescription, GridMetadata, ReadableGrid, WritableGrid } from './grid.js';
import { checkedRegion } from './region.js';

/** A view reads if the grid behind it does, and writes if that does. */
export type ViewOf<Source> = Grid &
  (Source extends ReadableGrid ? ReadableGrid : unknown) &
  (Source extends WritableGrid ? WritableGrid : unknown);

/** The most axes that a grid can have. */
export const MAX_RANK = DEFAULT_AXES.length;

/** One letter for each of a grid's axes, x first. */
export function axesOf({ shape, metadata }: Pick<GridDescription, 'shape' | 'metadata'>): string {
  const named = metadata?.axes;
  return named?.length === shape.length ? named : DEFAULT_AXES.slice(0, shape.length);
}

/** A grid's size along x, y and z, as far as it has them: its shape without the batch axes. */
export function spatialShape(grid: Pick<GridDescription, 'shape' | 'metadata'>): Shape {
  const axes = axesOf(grid);
  return grid.shape.filter((_, axis) => SPACE.includes(axes[axis]!));
}

/** How many grids of {@link spatialShape} a grid holds along its further axes (time, colour). */
export function batchSize(grid: Pick<GridDescription, 'shape' | 'metadata'>): number {
  return cellCount(grid.shape.slice(spatialShape(grid).length));
}

/** One member of a batch, as a view. */
export function batchItem<Source extends Grid>(grid: Source, index: number): ViewOf<Source> {
  const shape = spatialShape(grid);
  if (!(index >= 0 && index < batchSize(grid))) {
    throw new RangeError(`${grid.name} has no batch member ${index}.`);
  }
  const fixed = [...shape.map(() => 0), ...positionOf(index, grid.shape.slice(shape.length))];
  return axisView(grid, [...shape.keys()], fixed);
}

/** A view with the same cells, in which axes of one cell are added or dropped to give `shape`. */
export function withShape<Source extends Grid>(grid: Source, shape: Shape): ViewOf<Source> {
  const longAxes = [...grid.shape.keys()].filter((axis) => grid.shape[axis] !== 1);
  const longLengths = shape.filter((length) => length !== 1);
  if (formatShape(longAxes.map((axis) => grid.shape[axis]!)) !== formatShape(longLengths)) {
    throw new GridInputError(
      `${grid.name} is ${formatShape(grid.shape)}, but ${formatShape(shape)} is needed.`,
    );
  }
  const sourceAxes = shape.map((length) => (length === 1 ? undefined : longAxes.shift()));
  return axisView(grid, sourceAxes);
}

/** A view whose axes are those of `grid`, now called `from`, in the order `to`. */
export function reorderAxes<Source extends Grid>(
  grid: Source,
  from: string,
  to: string,
): ViewOf<Source> {
  return axisView(
    grid,
    [...to].map((letter) => from.indexOf(letter)),
  );
}

/** The letters that are not x, y or z. */
export function furtherAxes(axes: string): string {
  return [...axes].filter((letter) => !SPACE.includes(letter)).join('');
}

/** The letters in the order that grids present them: x, y and z, then the rest. */
export function spaceFirst(axes: string): string {
  return [...SPACE].filter((letter) => axes.includes(letter)).join('') + furtherAxes(axes);
}

/**
 * A view whose axis i is axis `sourceAxes[i]` of `grid`, or a new axis of one cell. Axes that are
 * left out stay at their place in `fixed`.
 */
export function axisView<Source extends Grid>(
  grid: Source,
  sourceAxes: readonly (number | undefined)[],
  fixed: readonly number[] = [],
): ViewOf<Source> {
  const select = (values: readonly number[]): number[] =>
    sourceAxes.map((axis) => (axis === undefined ? 1 : (values[axis] ?? 1)));
  const spread = (values: readonly number[], otherwise: (axis: number) => number): number[] =>
    grid.shape.map((_, axis) => values[sourceAxes.indexOf(axis)] ?? otherwise(axis));

  const metadata: GridMetadata = {
    ...grid.metadata,
    axes: undefined,
    ...selectAxes(grid.metadata, sourceAxes),
  };
  const view: Grid = { name: grid.name, type: grid.type, shape: select(grid.shape), metadata };
  const tile = grid.tile && select(grid.tile);

  const forward =
    (method: ReadableGrid['read']) => async (box: Box, cells: CellArray, layout?: Layout) => {
      const { offset, strides } = checkedRegion(view, box, cells, layout).layout;
      if (cellCount(box.size) === 0) return;
      const sourceBox = {
        origin: spread(box.origin, (axis) => fixed[axis] ?? 0),
        size: spread(box.size, () => 1),
      };
      await method.call(grid, sourceBox, cells, { offset, strides: spread(strides, () => 0) });
    };
  const { read, write } = grid as Partial<ReadableGrid & WritableGrid>;
  return {
    ...view,
    ...(tile && { tile }),
    ...(read && { read: forward(read) }),
    ...(write && { write: forward(write) }),
  } as ViewOf<Source>;
}
