import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cellCount, originWithin, type Shape, tilesOf } from '../../model/box.js';
import { bytesPerCell, type ElementType } from '../../model/element-type.js';
import type { WritableGrid } from '../../model/grid.js';
import { checkedRegion, regionWithin } from '../../model/region.js';
import { requireSpace, writableBytes } from '../../storage/bytes.js';
import { descriptorOf } from '../../storage/encoding.js';
import { flatGrid } from '../../storage/flat-grid.js';
import { onFile } from '../../storage/system-errors.js';
import { cellBytesOf } from '../flat-writer.js';
import { likeInput, type WriteRequest, type Writer } from '../format.js';
import { isZarrArray, type JsonObject, METADATA_ATTRIBUTE } from './layout.js';

const CHUNK_CELLS = 2 ** 21;
/** Limits on a chunk's first two axes, which leave room for the next. */
const CHUNK_LIMITS = [2048, 256];

/** Chunks of a few megabytes with long rows, which divide the grid as evenly as they can. */
function chunkShape(shape: Shape): Shape {
  let room = CHUNK_CELLS;
  return shape.map((length, axis) => {
    const limit = Math.min(room, axis === shape.length - 1 ? room : (CHUNK_LIMITS[axis] ?? room));
    const taken = Math.ceil(length / Math.ceil(length / limit));
    room = Math.floor(room / taken);
    return taken;
  });
}

export function writeDocument(name: string, path: string, document: JsonObject): Promise<void> {
  return onFile('write', name, () => writeFile(path, `${JSON.stringify(document, null, 2)}\n`));
}

function dataTypeOf(type: ElementType): string {
  return type.replace(/^[fiu]/, (kind) => ({ f: 'float', i: 'int' })[kind] ?? 'uint');
}

function documentsOf({ shape, type, metadata, options }: WriteRequest): Record<string, JsonObject> {
  const common = { shape: shape.toReversed(), fill_value: 0 };
  const chunks = chunkShape(shape).toReversed();
  const dimensions = [...metadata.axes].reverse();
  const attributes = { [METADATA_ATTRIBUTE]: { ...metadata, storedAxes: undefined } };
  if (options.zarrFormat !== 3) {
    const plain = { order: 'C', compressor: null, filters: null };
    return {
      '.zarray': { zarr_format: 2, ...common, chunks, dtype: descriptorOf(type), ...plain },
      '.zattrs': { _ARRAY_DIMENSIONS: dimensions, ...attributes },
    };
  }
  return {
    'zarr.json': {
      zarr_format: 3,
      node_type: 'array',
      ...common,
      data_type: dataTypeOf(type),
      chunk_grid: { name: 'regular', configuration: { chunk_shape: chunks } },
      chunk_key_encoding: { name: 'v2', configuration: { separator: '.' } },
      codecs: [{ name: 'bytes', configuration: { endian: 'little' } }],
      dimension_names: dimensions,
      attributes,
    },
  };
}

/**
 * Chunks are not compressed, so each cell has a fixed place in its chunk's file. Any region can
 * then be written without reading the rest of a chunk, and by several processes at once.
 */
function chunkedGrid({ name, path, shape, type, metadata }: WriteRequest): WritableGrid {
  const grid = { name, shape, type, metadata };
  const chunk = { start: 0, shape: chunkShape(shape), encoding: { stored: type } };
  const chunkBytes = cellCount(chunk.shape) * bytesPerCell(type);
  return {
    ...grid,
    async write(box, cells, layout) {
      const source = checkedRegion(grid, box, cells, layout);
      for (const { index, bounds, part } of tilesOf(box, chunk.shape)) {
        const store = await writableBytes(
          join(path, index.toReversed().join('.')),
          name,
          chunkBytes,
        );
        const inChunk = { origin: originWithin(bounds, part), size: part.size };
        await flatGrid(store, chunk)
          .write(inChunk, cells, regionWithin(source, box, part).layout)
          .finally(store.close);
      }
    },
  };
}

export const writer: Writer = {
  replacesFolder: isZarrArray,
  joinable: true,
  arrange: likeInput,
  async create(request) {
    const { name, path, joining } = request;
    if (!joining) {
      await requireSpace(path, name, cellBytesOf(request));
      for (const [file, document] of Object.entries(documentsOf(request))) {
        await writeDocument(name, join(path, file), document);
      }
    }
    return { grid: chunkedGrid(request), close: async () => {} };
  },
};
