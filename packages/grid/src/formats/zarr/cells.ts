/** An array's stored numbers. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { originWithin, tilesOf } from '../../model/box.js';
import type { Region } from '../../model/copy.js';
import { allocateCells } from '../../model/element-type.js';
import { decoding } from '../../model/errors.js';
import type { Grid, ReadableGrid } from '../../model/grid.js';
import { checkedRegion, deliverRegion, regionWithin } from '../../model/region.js';
import { type ByteStore, closingOnFailure, openBytes } from '../../storage/bytes.js';
import { decodedType, type Encoding } from '../../storage/encoding.js';
import { flatGrid } from '../../storage/flat-grid.js';
import { tiledGrid } from '../tiled-grid.js';
import type { TileReader } from './chunks.js';
import type { ZarrArray } from './description.js';

/** The indices of this many shards are kept. */
const OPEN_SHARDS = 64;

/** What a chunk that is left out holds. */
function fillRegion({ type, shape }: Grid, { fill = 0 }: ZarrArray): Region {
  return {
    cells: allocateCells(type, 1).fill(fill),
    layout: { offset: 0, strides: shape.map(() => 0) },
  };
}

/** Uncompressed chunks are read in part, straight from their files. */
function plainGrid(grid: Grid, array: ZarrArray, encoding: Encoding): ReadableGrid {
  const chunk = { start: 0, shape: array.fileShape, encoding };
  const fill = fillRegion(grid, array);
  return {
    ...grid,
    async read(box, cells, layout) {
      const whole = checkedRegion(grid, box, cells, layout);
      for (const { index, bounds, part } of tilesOf(box, chunk.shape)) {
        const target = regionWithin(whole, box, part);
        const path = join(grid.name, array.fileAt(index));
        if (!existsSync(path)) {
          deliverRegion(grid.name, part, fill, target);
          continue;
        }
        const store = await openBytes(path);
        const inChunk = { origin: originWithin(bounds, part), size: part.size };
        await closingOnFailure(store, () =>
          flatGrid(store, chunk).read(inChunk, cells, target.layout),
        );
        await store.close();
      }
    },
  };
}

/** A file that is open only while it is read, so that many can be kept. */
async function reopening(path: string): Promise<ByteStore> {
  const first = await openBytes(path);
  await first.close();
  const read: ByteStore['read'] = async (spans) => {
    const store = await openBytes(path);
    await store.read(spans).finally(store.close);
  };
  return { ...first, read };
}

async function decodedGrid(grid: Grid, array: ZarrArray, meant: Encoding): Promise<ReadableGrid> {
  const { chainOf } = await import('./chunks.js');
  const { name: folder } = grid;
  const { codecs, fileShape, encoding } = array;
  const chain = await decoding(folder, 'Zarr', () =>
    chainOf(folder, codecs, fileShape, encoding, meant),
  );
  const tilesInFile = fileShape.map((length, axis) => length / chain.tile[axis]!);
  const fill = fillRegion(grid, array);
  const opened = new Map<string, Promise<TileReader>>();
  return tiledGrid(grid, chain.tile, async (index) => {
    const file = array.fileAt(index.map((place, axis) => Math.floor(place / tilesInFile[axis]!)));
    const path = join(folder, file);
    if (!existsSync(path)) return fill;
    const reader = opened.get(file) ?? reopening(path).then(chain.open);
    opened.set(file, reader);
    if (opened.size > OPEN_SHARDS) opened.delete(opened.keys().next().value!);
    const inFile = index.map((place, axis) => place % tilesInFile[axis]!);
    return (await decoding(path, 'a chunk of Zarr', async () => (await reader)(inFile))) ?? fill;
  });
}

/** @param meant The array's encoding, or one of the same size that its attributes ask for. */
export async function cellsOf(
  folder: string,
  array: ZarrArray,
  meant: Encoding,
): Promise<ReadableGrid> {
  const grid = { name: folder, shape: array.shape, type: decodedType(meant), metadata: {} };
  if (array.codecs.some(({ name }) => name !== 'bytes')) return decodedGrid(grid, array, meant);
  const bigEndian = meant.bigEndian ?? array.codecs[0]?.configuration.endian === 'big';
  return plainGrid(grid, array, { ...meant, bigEndian });
}
