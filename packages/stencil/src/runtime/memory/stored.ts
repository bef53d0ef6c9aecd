/** Grids as fields are stored: an `f16` as its bits, and a field with `within` as 0 elsewhere. */
import {
  arrayGrid,
  arrayTypeOf,
  cellCount,
  wholeBox,
  type Box,
  type ReadableGrid,
  type WritableGrid,
} from '@halocline/grid';
import { cellTypeOf, type Field, type Model } from '../../ir/model.js';
import { fieldAt } from '../../ir/reach.js';
import { intersect, isEmpty } from '../../ir/region.js';
import { perAxis, sizeOf, type Region } from '../../ir/space.js';
import { shellOf } from '../../plan/packing.js';
import type { Sources, Targets } from '../partitions.js';

const halves = (): Promise<typeof import('@petamoriken/float16')> => import('@petamoriken/float16');

const regionOf = ({ origin, size }: Box): Region => ({
  low: perAxis((axis) => origin[axis]!),
  high: perAxis((axis) => origin[axis]! + size[axis]!),
});

export function writeZeros(grid: WritableGrid, region: Region): Promise<void> {
  if (isEmpty(region)) return Promise.resolve();
  const zero = new (arrayTypeOf(grid.type))(1);
  return grid.write({ origin: region.low, size: sizeOf(region) }, zero, {
    offset: 0,
    strides: [0, 0, 0],
  });
}

function storedSource(model: Model, field: Field, grid: ReadableGrid): ReadableGrid {
  const { name, shape, metadata, tile } = grid;
  const read: ReadableGrid['read'] = async (box, target, layout) => {
    let cells = new (arrayTypeOf(field.isHalf ? 'f64' : field.type))(cellCount(box.size));
    await grid.read(box, cells);
    if (field.within) {
      const { low, high } = intersect(shellOf(model.shape, field.within).core, regionOf(box));
      const local = {
        low: perAxis((axis) => low[axis] - box.origin[axis]!),
        high: perAxis((axis) => high[axis] - box.origin[axis]!),
      };
      await writeZeros(arrayGrid(cells, box.size), local);
    }
    if (field.isHalf)
      cells = new Uint16Array(new (await halves()).Float16Array(cells).buffer as ArrayBuffer);
    await arrayGrid(cells, box.size).read(wholeBox(box.size), target, layout);
  };
  return { name, shape, metadata, tile, type: cellTypeOf(field), read };
}

let widened: Promise<Float32Array> | undefined;

function storedTarget(field: Field, grid: WritableGrid): WritableGrid {
  const { name, shape, metadata, tile } = grid;
  const fromBits: WritableGrid['write'] = async (box, source, layout) => {
    const table = await (widened ??= halves().then(({ Float16Array }) =>
      Float32Array.from(
        new Float16Array(Uint16Array.from({ length: 2 ** 16 }, (_, bits) => bits).buffer),
      ),
    ));
    const cells = new Float32Array(cellCount(box.size));
    await arrayGrid(cells, box.size).write(wholeBox(box.size), source, layout);
    for (let index = 0; index < cells.length; index++) cells[index] = table[cells[index]!]!;
    await grid.write(box, cells);
  };
  return {
    name,
    shape,
    metadata,
    tile,
    type: cellTypeOf(field),
    write: field.isHalf ? fromBits : grid.write.bind(grid),
  };
}

function viewed<Grid>(
  model: Model,
  grids: ReadonlyMap<number, Grid>,
  view: (field: Field, grid: Grid) => Grid,
): Map<number, Grid> {
  const entries = [...grids].map(([index, grid]) => {
    const field = fieldAt(model, index);
    return [index, field.isHalf || field.within ? view(field, grid) : grid] as const;
  });
  return new Map(entries);
}

export const storedSources = (model: Model, sources: Sources): Sources =>
  viewed(model, sources, (field, grid) => storedSource(model, field, grid));

export const storedTargets = (model: Model, targets: Targets): Targets =>
  viewed(model, targets, storedTarget);
