import {
  type Box,
  cellCount,
  denseLayout,
  formatShape,
  type Layout,
  originWithin,
  type Shape,
  shiftLayout,
  slabShape,
  tilesOf,
} from '../model/box.js';
import {
  allocateCells,
  bytesPerCell,
  type CellArray,
  elementTypeOf,
} from '../model/element-type.js';
import { formatBytes, GridInputError, GridStorageError } from '../model/errors.js';
import type { GridDescription, GridMetadata, ReadableGrid, WritableGrid } from '../model/grid.js';
import { copyRegion, type Region } from '../model/copy.js';
import { checkedRegion, deliverRegion } from '../model/region.js';

/** A grid in host memory. */
export interface MemoryGrid extends ReadableGrid, WritableGrid {}

/** A grid over one typed array. */
export interface ArrayGrid<Cells extends CellArray = CellArray> extends MemoryGrid {
  readonly data: Cells;
}

/** A typed array as a grid. Nothing is copied. */
export function arrayGrid<Cells extends CellArray>(
  data: Cells,
  shape: Shape,
  metadata: GridMetadata = {},
): ArrayGrid<Cells> {
  if (data.length !== cellCount(shape)) {
    throw new GridInputError(
      `A grid of ${formatShape(shape)} has ${cellCount(shape)} cells, but the array has ${data.length}.`,
    );
  }
  const description = { shape, type: elementTypeOf(data), metadata };
  return { ...slabbedGrid(description, shape, () => data), data };
}

/** Well below Node's cap of 2³² elements in a typed array. */
const SLAB_CELLS = 2 ** 28;

/** A grid of zeros in host memory, of any size. Memory is taken as its parts are first used. */
export function allocateGrid(description: GridDescription): MemoryGrid {
  const { shape, type } = description;
  const slab = slabShape(shape, SLAB_CELLS);
  const slabs = new Map<string, CellArray>();
  return slabbedGrid(description, slab, (index) => {
    const key = index.join();
    try {
      if (!slabs.has(key)) slabs.set(key, allocateCells(type, cellCount(slab)));
    } catch (cause) {
      const bytes = formatBytes(cellCount(shape) * bytesPerCell(type));
      throw new GridStorageError(
        `Host memory cannot hold a grid of ${formatShape(shape)} ${type} (${bytes}).`,
        { cause },
      );
    }
    return slabs.get(key)!;
  });
}

function slabbedGrid(
  { shape, type, metadata = {} }: GridDescription,
  slab: Shape,
  slabAt: (index: readonly number[]) => CellArray,
): MemoryGrid {
  const name = 'the array';

  function* partsOf(box: Box, cells: CellArray, layout?: Layout): Generator<[Box, Region, Region]> {
    const whole = checkedRegion({ name, shape }, box, cells, layout).layout;
    for (const { index, bounds, part } of tilesOf(box, slab)) {
      const held = { cells: slabAt(index), layout: denseLayout(slab, originWithin(bounds, part)) };
      yield [part, held, { cells, layout: shiftLayout(whole, originWithin(box, part)) }];
    }
  }

  return {
    name,
    shape,
    type,
    metadata,
    async read(box, target, layout) {
      for (const [part, held, callers] of partsOf(box, target, layout)) {
        deliverRegion(name, part, held, callers);
      }
    },
    async write(box, source, layout) {
      for (const [part, held, callers] of partsOf(box, source, layout)) {
        copyRegion(part.size, callers, held);
      }
    },
  };
}
