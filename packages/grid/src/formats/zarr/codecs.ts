import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as zarrita from 'zarrita';
import { cellCount, type Shape } from '../../model/box.js';
import { bytesOf } from '../../model/element-type.js';
import { cutOff, damaged, GridInputError } from '../../model/errors.js';
import type { Region } from '../../model/copy.js';
import { openBytes, readUpTo } from '../../storage/bytes.js';
import { decode } from '../../storage/encoding.js';
import { checksumCodec } from './checksum.js';
import { requireDecodable, type ZarrArray } from './description.js';
import type { JsonObject } from './layout.js';

const BLOSC_HEADER_BYTES = 16;

zarrita.registry.set('crc32c', async () => ({ fromConfig: () => checksumCodec }));

/** Chunks that pass through codecs or lie in shards. Shapes and indices are fastest axis first. */
export interface ChunkDecoder {
  readonly chunkShape: Shape;
  decodeChunk(index: readonly number[]): Promise<Region>;
}

/** The array's document, with types that JavaScript lacks replaced by integers of their size. */
function documentForLibrary({ document, encoding, fill, version }: ZarrArray): JsonObject {
  const retyped = (dtype: string, dataType: string): JsonObject =>
    version === 2 ? { ...document, dtype } : { ...document, data_type: dataType };
  if (encoding.stored === 'bool') return { ...retyped('|u1', 'uint8'), fill_value: fill };
  if (encoding.stored !== 'f16') {
    return { ...document, fill_value: Number.isFinite(fill) ? fill : String(fill) };
  }
  const halves = decode(
    { stored: 'f16' },
    bytesOf(new Uint16Array(2 ** 16).map((_, bits) => bits)),
  );
  const error = (bits: number): number =>
    Object.is(halves[bits], fill) ? -1 : Math.abs(halves[bits]! - fill);
  const fillBits = [...halves.keys()].reduce((best, bits) =>
    error(bits) < error(best) || error(bits) < 0 ? bits : best,
  );
  return { ...retyped(encoding.bigEndian ? '>u2' : '<u2', 'uint16'), fill_value: fillBits };
}

/** Blosc trusts the size in its header, and would decode whatever lies past a chunk that is cut off. */
function requireWholeBlosc(path: string, bytes: Buffer): void {
  const promised = bytes.length < BLOSC_HEADER_BYTES ? BLOSC_HEADER_BYTES : bytes.readUInt32LE(12);
  if (promised > bytes.length) throw cutOff(path, promised, bytes.length);
}

/** Unlike the library's own store, this one notices a file that is cut off. */
function storeOf(folder: string, array: ZarrArray): zarrita.AsyncReadable {
  const documentKey = array.version === 2 ? '/.zarray' : '/zarr.json';
  const getRange = async (
    key: string,
    range?: zarrita.RangeQuery,
  ): Promise<Uint8Array | undefined> => {
    if (key === documentKey) return Buffer.from(JSON.stringify(documentForLibrary(array)));
    const path = join(folder, key);
    if (!existsSync(path)) return undefined;
    const file = await openBytes(path);
    try {
      const { offset, length } =
        range && 'suffixLength' in range
          ? { offset: Math.max(0, file.size - range.suffixLength), length: range.suffixLength }
          : (range ?? { offset: 0, length: file.size });
      if (offset + length > file.size) throw cutOff(path, offset + length, file.size);
      const bytes = await readUpTo(file, offset, length);
      if (array.lastCodec?.endsWith('blosc')) requireWholeBlosc(path, bytes);
      // A Buffer's slice() does not copy, as the library expects it to.
      return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
    } finally {
      await file.close();
    }
  };
  return { get: (key) => getRange(key), getRange };
}

function failureOf(folder: string, place: string, error: unknown): Error {
  if (error instanceof GridInputError) return error;
  if (error instanceof zarrita.UnknownCodecError) {
    return new GridInputError(
      `${folder} cannot be decoded: ${error.message}. Save it with Blosc, Zstandard, LZ4, gzip or zlib.`,
    );
  }
  // The library wraps a codec's own error in one that only names the codec.
  const reason = (error as Error | undefined)?.cause ?? error;
  return damaged(folder, 'Zarr', `${place}: ${reason instanceof Error ? reason.message : reason}`);
}

export async function openDecoder(folder: string, array: ZarrArray): Promise<ChunkDecoder> {
  const store = storeOf(folder, array);
  const opened = await (
    array.version === 2
      ? zarrita.open.v2(store, { kind: 'array', attrs: false })
      : zarrita.open.v3(store, { kind: 'array' })
  ).catch((error: unknown) => {
    throw failureOf(folder, 'in its metadata', error);
  });
  const isScalar = opened.chunks.length === 0;
  const chunkShape = isScalar ? [1] : opened.chunks.toReversed();
  requireDecodable(folder, chunkShape, array.encoding);

  async function decodeChunk(index: readonly number[]): Promise<Region> {
    try {
      const { data, stride } = await opened.getChunk(isScalar ? [] : index.toReversed());
      const cells = decode({ stored: array.encoding.stored }, bytesOf(data as ArrayBufferView));
      if (cells.length !== cellCount(chunkShape)) throw new Error(`it has ${cells.length} cells`);
      return { cells, layout: { offset: 0, strides: isScalar ? [1] : stride.toReversed() } };
    } catch (error) {
      throw failureOf(folder, `in chunk ${index.toReversed().join('.')}`, error);
    }
  }
  return { chunkShape, decodeChunk };
}
