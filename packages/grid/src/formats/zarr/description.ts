import { cellCount, type Shape } from '../../model/box.js';
import { damaged, decoding, formatBytes, GridInputError } from '../../model/errors.js';
import type { GridMetadata } from '../../model/grid.js';
import {
  encodedSize,
  type Encoding,
  parseDescriptor,
  storedTypeOf,
  unreadableType,
} from '../../storage/encoding.js';
import { axesNamed } from '../conventions.js';
import { checkedShape } from '../format.js';
import { type JsonObject, METADATA_ATTRIBUTE, readAttributes, readDocument } from './layout.js';

/** A Zarr array of either version. Shapes are fastest axis first. */
export interface ZarrArray {
  readonly version: 2 | 3;
  readonly document: JsonObject;
  readonly attributes: JsonObject;
  readonly shape: Shape;
  /** The cells in one file: a chunk, or a shard of chunks. */
  readonly fileShape: Shape;
  readonly encoding: Encoding;
  readonly fill: number;
  readonly dimensions?: unknown;
  /** The codec that made each file's bytes. */
  readonly lastCodec?: string | undefined;
  /** For chunks that are just their cells in order: the file of the chunk at an index. */
  readonly plainChunkFile?: ((index: readonly number[]) => string) | undefined;
}

interface Named {
  readonly name: string;
  readonly configuration?: JsonObject;
}

type Particulars = Omit<ZarrArray, 'document' | 'attributes' | 'shape' | 'fill'>;

/** The library decodes a chunk into one array. */
const MAX_CHUNK_BYTES = 2 ** 31;

/** The array in a folder, or undefined if the folder is not one. */
export async function describeArray(folder: string): Promise<ZarrArray | undefined> {
  const version3 = await readDocument(folder, 'zarr.json');
  const document = version3 ?? (await readDocument(folder, '.zarray'));
  if (!document || document.node_type === 'group') return undefined;
  const attributes = await readAttributes(folder);
  return decoding(folder, 'Zarr', () => {
    const particulars = version3 ? ofVersion3(folder, document) : ofVersion2(folder, document);
    const shape = shapeOf(folder, document.shape);
    if (shape.length !== particulars.fileShape.length) {
      throw damaged(folder, 'Zarr', 'its chunks and its shape differ in their number of axes');
    }
    const dimensions = particulars.dimensions ?? attributes._ARRAY_DIMENSIONS;
    return {
      ...particulars,
      document,
      attributes,
      shape,
      dimensions,
      fill: fillOf(document.fill_value),
    };
  });
}

function shapeOf(folder: string, listed: unknown): Shape {
  if (!Array.isArray(listed)) throw damaged(folder, 'Zarr', 'it states no shape or no chunks');
  return checkedShape(folder, listed).toReversed();
}

function ofVersion2(folder: string, document: JsonObject): Particulars {
  const { dtype, compressor, filters, order, dimension_separator: separator = '.' } = document;
  const isPlain = !compressor && !(filters as unknown[] | null)?.length && order === 'C';
  return {
    version: 2,
    lastCodec: (compressor as { id?: string } | null)?.id,
    fileShape: shapeOf(folder, document.chunks),
    encoding: parseDescriptor(folder, typeof dtype === 'string' ? dtype : 'record'),
    plainChunkFile: isPlain ? chunkFileNamer([], separator) : undefined,
  };
}

function ofVersion3(folder: string, document: JsonObject): Particulars {
  const type = typeof document.data_type === 'string' ? document.data_type : 'record';
  const [, kind = '', bits] = /^(float|int|uint)(\d+)$/.exec(type) ?? [];
  const stored = type === 'bool' ? type : storedTypeOf(kind.charAt(0), Number(bits) / 8);
  if (!stored) throw unreadableType(folder, type);
  const [codec, ...furtherCodecs] = document.codecs as Named[];
  const keys = document.chunk_key_encoding as Named;
  const [prefix, defaultSeparator] = keys.name === 'v2' ? [[], '.'] : [['c'], '/'];
  const isPlain =
    codec?.name === 'bytes' &&
    furtherCodecs.length === 0 &&
    (document.shape as unknown[]).length > 0;
  return {
    version: 3,
    lastCodec: (furtherCodecs.at(-1) ?? codec)?.name,
    fileShape: shapeOf(folder, (document.chunk_grid as Named).configuration?.chunk_shape),
    encoding: { stored, bigEndian: codec?.configuration?.endian === 'big' },
    dimensions: document.dimension_names,
    plainChunkFile: isPlain
      ? chunkFileNamer(prefix, keys.configuration?.separator ?? defaultSeparator)
      : undefined,
  };
}

function chunkFileNamer(prefix: string[], separator: unknown): ZarrArray['plainChunkFile'] {
  return (index) => [...prefix, ...index.toReversed()].join(separator === '/' ? '/' : '.');
}

/** A fill value is a number, a word such as `"NaN"`, or the bits of a float in hexadecimal. */
function fillOf(value: unknown): number {
  if (typeof value !== 'string' || !value.startsWith('0x')) return Number(value ?? 0);
  const bits = Buffer.from(value.slice(2), 'hex');
  return bits.length === 8 ? bits.readDoubleBE() : bits.readFloatBE();
}

/** In version 2, xarray keeps the `_FillValue` of packed numbers as the array's fill value. */
export function attributeOf({ attributes, version, fill }: ZarrArray, name: string): unknown {
  const isPacked =
    version === 2 && '_ARRAY_DIMENSIONS' in attributes && 'scale_factor' in attributes;
  return attributes[name] ?? (name === '_FillValue' && isPacked && fill !== 0 ? fill : undefined);
}

export function requireDecodable(folder: string, chunk: Shape, encoding: Encoding): void {
  const bytes = cellCount(chunk) * encodedSize(encoding);
  if (bytes > MAX_CHUNK_BYTES) {
    throw new GridInputError(
      `${folder} has compressed chunks of ${formatBytes(bytes)}; the limit is ` +
        `${formatBytes(MAX_CHUNK_BYTES)}. Save it with smaller chunks.`,
    );
  }
}

/** What we wrote about the array, as far as it still fits; or else what its dimensions are called. */
export function metadataOf({ attributes, dimensions, shape }: ZarrArray): GridMetadata {
  const saved = (attributes[METADATA_ATTRIBUTE] ?? {}) as GridMetadata;
  if (typeof saved.axes === 'string' && saved.axes.length === shape.length) return saved;
  const named = Array.isArray(dimensions) && dimensions.length === shape.length;
  return named ? { axes: axesNamed(dimensions.map(String).reverse()) } : {};
}
