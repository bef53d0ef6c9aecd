import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { originWithin, tilesOf } from '../../model/box.js';
import { damaged } from '../../model/errors.js';
import type { Grid, ReadableGrid } from '../../model/grid.js';
import { checkedRegion, deliverRegion, regionWithin } from '../../model/region.js';
import { closingOnFailure, openBytes } from '../../storage/bytes.js';
import { decodedType } from '../../storage/encoding.js';
import { flatGrid } from '../../storage/flat-grid.js';
import { onFile } from '../../storage/system-errors.js';
import { unpackingOf } from '../conventions.js';
import { chooseMember, type Member, type Reader } from '../format.js';
import { rescale } from '../rescale.js';
import { tiledGrid } from '../tiled-grid.js';
import { attributeOf, describeArray, metadataOf, type ZarrArray } from './description.js';
import { isZarrFolder, readDocument } from './layout.js';

/** The arrays in a group and the groups below it. */
async function membersOf(root: string, prefix = ''): Promise<Member[]> {
  const members: Member[] = [];
  for (const entry of (await onFile('read', root, () => readdir(join(root, prefix)))).sort()) {
    const [name, folder] = [prefix + entry, join(root, prefix, entry)];
    if (!isZarrFolder(folder)) continue;
    const document =
      (await readDocument(folder, 'zarr.json')) ?? (await readDocument(folder, '.zarray'));
    if (Array.isArray(document?.shape)) members.push({ name, rank: document.shape.length });
    else members.push(...(await membersOf(root, `${name}/`)));
  }
  return members;
}

/** Uncompressed chunks are read in part, straight from their files. */
function plainGrid(grid: Grid, folder: string, array: ZarrArray): ReadableGrid {
  const chunk = { start: 0, shape: array.fileShape, encoding: array.encoding };
  const everywhere = { offset: 0, strides: grid.shape.map(() => 0) };
  const fill = { cells: Float64Array.of(array.fill), layout: everywhere };
  return {
    ...grid,
    async read(box, cells, layout) {
      const whole = checkedRegion(grid, box, cells, layout);
      for (const { index, bounds, part } of tilesOf(box, chunk.shape)) {
        const target = regionWithin(whole, box, part);
        const path = join(folder, array.plainChunkFile!(index));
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

async function decodedGrid(grid: Grid, folder: string, array: ZarrArray): Promise<ReadableGrid> {
  const { openDecoder } = await import('./codecs.js');
  const { chunkShape, decodeChunk } = await openDecoder(folder, array);
  return tiledGrid(grid, chunkShape, decodeChunk);
}

export const read: Reader = async (request) => {
  const { path, member } = request;
  if (!isZarrFolder(path))
    throw damaged(path, 'Zarr', 'it is not a folder with zarr.json, .zarray or .zgroup');
  const isArray = member === undefined && (await describeArray(path)) !== undefined;
  const folder = isArray ? path : join(path, chooseMember(request, await membersOf(path)).name);
  const array = (await describeArray(folder))!;
  const { shape, encoding, version } = array;
  const grid = { name: folder, shape, type: decodedType(encoding), metadata: metadataOf(array) };
  const stored = array.plainChunkFile
    ? plainGrid(grid, folder, array)
    : await decodedGrid(grid, folder, array);
  return {
    grid: rescale(
      stored,
      unpackingOf((name) => attributeOf(array, name), stored.type),
    ),
    format: `Zarr ${version}`,
    numberType: encoding.stored,
    close: async () => {},
  };
};
