import { type Box, cellCount, formatShape, type Shape, slabsOf, wholeBox } from '../model/box.js';
import { allocateCells, type CellArray, type ElementType } from '../model/element-type.js';
import { GridInputError } from '../model/errors.js';
import type { ReadableGrid, WritableGrid } from '../model/grid.js';

const SLAB_CELLS = 2 ** 22;

/** All of a grid's cells in a new typed array. */
export async function readAll(
  grid: ReadableGrid,
  type: ElementType = grid.type,
): Promise<CellArray> {
  const cells = allocateCells(type, cellCount(grid.shape));
  await grid.read(wholeBox(grid.shape), cells);
  return cells;
}

/** A grid's cells a slab at a time, in memory order or by `tile`. Each overwrites the one before. */
export async function* readSlabs(
  grid: ReadableGrid,
  tile?: Shape,
): AsyncGenerator<[Box, CellArray]> {
  const cells = allocateCells(grid.type, Math.min(SLAB_CELLS, cellCount(grid.shape)));
  for (const box of slabsOf(wholeBox(grid.shape), SLAB_CELLS, tile)) {
    await grid.read(box, cells);
    yield [box, cells.subarray(0, cellCount(box.size))];
  }
}

/** Copies one grid into another of the same shape, in bounded memory. */
export async function copyGrid(source: ReadableGrid, target: WritableGrid): Promise<void> {
  if (formatShape(source.shape) !== formatShape(target.shape)) {
    throw new GridInputError(
      `${source.name} is ${formatShape(source.shape)}, but ${target.name} is ${formatShape(target.shape)}.`,
    );
  }
  for await (const [box, cells] of readSlabs(source, source.tile)) await target.write(box, cells);
}
