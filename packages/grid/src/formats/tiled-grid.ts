import { cellCount, type Shape, tilesOf } from '../model/box.js';
import { bytesPerCell } from '../model/element-type.js';
import type { Grid, ReadableGrid } from '../model/grid.js';
import type { Region } from '../model/copy.js';
import { readByPieces, regionWithin } from '../model/region.js';

/** Neighbouring reads share tiles, so this many bytes of them are kept decoded. */
const CACHE_BYTES = 2 ** 26;

/** A grid whose file can only be decoded a whole tile at a time: a chunk, or an image of a stack. */
export function tiledGrid(
  grid: Grid,
  tile: Shape,
  decodeTile: (index: readonly number[]) => Promise<Region>,
): ReadableGrid {
  const tileBytes = cellCount(tile) * bytesPerCell(grid.type);
  const capacity = Math.min(4096, Math.max(1, Math.floor(CACHE_BYTES / tileBytes)));
  // A Map keeps its order of insertion, so the first key is the one used longest ago.
  const recent = new Map<string, Promise<Region>>();

  function tileAt(index: readonly number[]): Promise<Region> {
    const key = index.join();
    const decoded = recent.get(key) ?? decodeTile(index);
    recent.delete(key);
    recent.set(key, decoded);
    if (recent.size > capacity) recent.delete(recent.keys().next().value!);
    return decoded;
  }

  const read = readByPieces(grid, async function* (box) {
    for (const { index, bounds, part } of tilesOf(box, tile)) {
      yield { box: part, ...regionWithin(await tileAt(index), bounds, part) };
    }
  });
  return { ...grid, tile, read };
}
