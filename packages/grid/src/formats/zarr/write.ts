import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cellCount, originWithin, type Shape, tilesOf, wholeBox } from '../../model/box.js';
import { bytesPerCell, type ElementType } from '../../model/element-type.js';
import type { WritableGrid } from '../../model/grid.js';
import { checkedRegion, regionWithin } from '../../model/region.js';
import { type ByteStore, requireSpace, writableBytes } from '../../storage/bytes.js';
import { descriptorOf } from '../../storage/encoding.js';
import { flatGrid } from '../../storage/flat-grid.js';
import { onFile } from '../../storage/system-errors.js';
import { METADATA_ATTRIBUTE, savedForm } from '../cf/saved.js';
import { cellBytesOf } from '../flat-writer.js';
import { type ArraySink, likeInput, type WriteRequest, type Writer } from '../format.js';
import { isZarrArray, type JsonObject } from './layout.js';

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
  // In version 2, xarray takes a fill value for the mark of a missing cell.
  const common = { shape: shape.toReversed(), fill_value: options.zarrFormat === 3 ? 0 : null };
  const chunks = chunkShape(shape).toReversed();
  const dimensions = [...metadata.axes].reverse();
  const attributes = { [METADATA_ATTRIBUTE]: savedForm(metadata) };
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
function chunkedSink({ name, path, shape, type, metadata, joining }: WriteRequest): ArraySink {
  const grid = { name, shape, type, metadata };
  const chunk = { start: 0, shape: chunkShape(shape), encoding: { stored: type } };
  const fileAt = (index: readonly number[]): string => join(path, index.toReversed().join('.'));
  const open = (file: string): Promise<ByteStore> =>
    writableBytes(file, name, cellCount(chunk.shape) * bytesPerCell(type));

  const write: WritableGrid['write'] = async (box, cells, layout) => {
    const source = checkedRegion(grid, box, cells, layout);
    for (const { index, bounds, part } of tilesOf(box, chunk.shape)) {
      const store = await open(fileAt(index));
      const inChunk = { origin: originWithin(bounds, part), size: part.size };
      await flatGrid(store, chunk)
        .write(inChunk, cells, regionWithin(source, box, part).layout)
        .finally(store.close);
    }
  };
  /** With no fill value, a chunk that is left out would hold anything. */
  const finish = async (): Promise<void> => {
    for (const { index } of joining ? [] : tilesOf(wholeBox(shape), chunk.shape)) {
      if (!existsSync(fileAt(index))) await (await open(fileAt(index))).close();
    }
  };
  return { grid: { ...grid, write }, finish, close: async () => {} };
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
    return chunkedSink(request);
  },
};
