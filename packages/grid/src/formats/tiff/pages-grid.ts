/** Pages of one signature as a grid, whose axes are a page's five and then those of the stack. */
import {
  type Box,
  cellCount,
  denseLayout,
  type Shape,
  slabShape,
  type Tile,
  tilesOf,
} from '../../model/box.js';
import { copyRegion, type Region } from '../../model/copy.js';
import { allocateCells } from '../../model/element-type.js';
import { decoding } from '../../model/errors.js';
import type { ReadableGrid } from '../../model/grid.js';
import { regionWithin } from '../../model/region.js';
import { type ByteStore, openBytes, readUpTo } from '../../storage/bytes.js';
import { decodedType, encodedSize } from '../../storage/encoding.js';
import { flatGrid } from '../../storage/flat-grid.js';
import { tiledGrid } from '../tiled-grid.js';
import { codecOf } from './compression.js';
import { noDataOf } from './geotiff.js';
import type { Page } from './page.js';

/** Strips are often a few rows, so about this many bytes of them are decoded together. */
const BLOCK_BYTES = 2 ** 22;

function chunkCounts({ shape, chunk }: Page): Shape {
  return shape.map((length, axis) => Math.ceil(length / chunk[axis]!));
}

/** The cells of a box, which may reach past the page. */
async function decodeBlock(store: ByteStore, page: Page, block: Box): Promise<Region> {
  const { shape, chunk, offsets, byteCounts } = page;
  const cells = allocateCells(decodedType(page), cellCount(block.size));
  const target = { cells, layout: denseLayout(block.size) };
  const size = block.size.map((length, axis) =>
    Math.min(length, shape[axis]! - block.origin[axis]!),
  );
  const ordinalOf = ({ index }: Tile): number => denseLayout(chunkCounts(page), index).offset;
  // Tiles are padded to their full size, but a last strip is not.
  const rowsOf = ({ bounds }: Tile): number =>
    page.isTiled ? chunk[2]! * chunk[3]! : Math.min(chunk[2]!, shape[2]! - bounds.origin[2]!);

  const touched = [...tilesOf({ origin: block.origin, size }, chunk)];
  const present = touched.filter((tile) => offsets[ordinalOf(tile)]! > 0);
  if (present.length < touched.length) cells.fill(noDataOf(page.tags) ?? 0);
  for (const rows of new Set(present.map(rowsOf))) {
    const tiles = present.filter((tile) => rowsOf(tile) === rows);
    const packed = await Promise.all(
      tiles
        .map(ordinalOf)
        .map((ordinal) => readUpTo(store, offsets[ordinal]!, byteCounts[ordinal]!)),
    );
    const decoded = await codecOf(page)(page, packed, rows);
    tiles.forEach(({ bounds, part }, index) => {
      const source = regionWithin(
        { cells: decoded[index]!, layout: denseLayout(chunk) },
        bounds,
        part,
      );
      copyRegion(part.size, source, regionWithin(target, block, part));
    });
  }
  return target;
}

/**
 * @param store The file that was opened. Pages may be in others.
 * @param pages In the order of `further`; or only the first, if the others' cells follow it.
 */
export function pagesGrid(store: ByteStore, pages: readonly Page[], further: Shape): ReadableGrid {
  const first = pages[0]!;
  const { flatStart: start, stored, bigEndian } = first;
  const shape = [...first.shape, ...further];
  const pageBytes = cellCount(first.shape) * encodedSize(first);
  const isFlat = pages.every(
    ({ file, flatStart }, index) => file === store && flatStart === start! + index * pageBytes,
  );
  if (isFlat) return flatGrid(store, { start: start!, shape, encoding: { stored, bigEndian } });

  pages.forEach(codecOf);
  const room = Math.floor(BLOCK_BYTES / (cellCount(first.chunk) * encodedSize(first)));
  const size = slabShape(chunkCounts(first), room).map((count, axis) =>
    Math.min(count * first.chunk[axis]!, shape[axis]!),
  );
  const tile = [...size, ...further.map(() => 1)];
  const grid = { name: store.name, shape, type: decodedType(first), metadata: {} };
  return tiledGrid(grid, tile, async (index) => {
    const page = pages[denseLayout(further, index.slice(size.length)).offset]!;
    const origin = size.map((length, axis) => length * index[axis]!);
    const file = page.file === store ? store : await openBytes(page.file.name);
    try {
      const { cells } = await decoding(file.name, 'TIFF', () =>
        decodeBlock(file, page, { origin, size }),
      );
      return { cells, layout: denseLayout(tile) };
    } finally {
      if (file !== store) await file.close();
    }
  });
}
