import {
  arrayGrid,
  arrayTypeOf,
  axesOf,
  batchItem,
  batchSize,
  readAll,
  spatialShape,
  type ReadableGrid,
} from '@halocline/grid';
import type { SimulationOptions, Stencil } from '@halocline/stencil';
import type { Input, Version } from './messages.js';

/** The weights of red, green and blue in ITU-R BT.601. */
const LUMA = [0.299, 0.587, 0.114];

/** A grid that gets its cells when they are first read, which checking never does. */
function lazily(
  { name, shape, type, metadata }: Omit<ReadableGrid, 'read'>,
  load: () => Promise<ReadableGrid>,
): ReadableGrid {
  let loaded: Promise<ReadableGrid> | undefined;
  const read: ReadableGrid['read'] = async (...box) => (await (loaded ??= load())).read(...box);
  return { name, shape, type, metadata, read };
}

function gridOf({ path, shape, type, metadata, cells }: Input): ReadableGrid {
  return lazily({ name: path, shape, type, metadata }, async () => {
    const bytes = await cells.arrayBuffer();
    return { ...arrayGrid(new (arrayTypeOf(type))(bytes), shape), name: path };
  });
}

/** The page runs one grid: a colour picture's grey, or else the first of a batch. */
function single(grid: ReadableGrid): ReadableGrid {
  if (batchSize(grid) === 1) return grid;
  const first = batchItem(grid, 0);
  if (axesOf(grid) !== 'xyc' || batchSize(grid) < LUMA.length) return first;
  return lazily(first, async () => {
    const planes = await Promise.all(LUMA.map((_, colour) => readAll(batchItem(grid, colour))));
    const round = grid.type.startsWith('f') ? Number : Math.round;
    const grey = planes[0]!.map((_, cell) =>
      round(LUMA.reduce((sum, weight, colour) => sum + weight * planes[colour]![cell]!, 0)),
    );
    return { ...arrayGrid(grey, spatialShape(grid)), name: grid.name };
  });
}

export function optionsOf(
  { definition }: Stencil,
  { inputs, params, shape, steps }: Version,
): Omit<SimulationOptions, 'context'> {
  const grids = inputs.map((input) => {
    const { target = Object.keys(definition.fields)[0]! } = input;
    const isWhole = definition.fields[target]?.components ?? definition.tables?.[target];
    return [target, isWhole ? gridOf(input) : single(gridOf(input))] as const;
  });
  return { inputs: Object.fromEntries(grids), params, shape, steps };
}
