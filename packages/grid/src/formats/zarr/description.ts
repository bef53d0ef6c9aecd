import type { Shape } from '../../model/box.js';
import { damaged, decoding, unsupported } from '../../model/errors.js';
import {
  decode,
  type Encoding,
  parseDescriptor,
  storedTypeOf,
  unreadableType,
} from '../../storage/encoding.js';
import { checkedShape } from '../format.js';
import { type JsonObject, readAttributes, readDocument } from './layout.js';

/** A codec as an array's document states it. */
export interface Codec {
  /** Without the prefix `numcodecs.`. */
  readonly name: string;
  readonly configuration: JsonObject;
}

/** A Zarr array of either version. Shapes are fastest axis first. */
export interface ZarrArray {
  readonly version: 2 | 3;
  readonly attributes: JsonObject;
  readonly shape: Shape;
  /** The cells in one file: a chunk, or a shard of chunks. */
  readonly fileShape: Shape;
  readonly encoding: Encoding;
  /** In the order in which they were applied. */
  readonly codecs: readonly Codec[];
  /** Undefined where the document has none. */
  readonly fill: number | undefined;
  /** The names of the dimensions, slowest first. */
  readonly dimensions: readonly string[];
  /** The file of the chunk or shard at an index. */
  fileAt(index: readonly number[]): string;
}

type Particulars = Pick<ZarrArray, 'version' | 'fileShape' | 'encoding' | 'codecs' | 'fileAt'>;

const VERSION_3_KEYS = [
  ...['zarr_format', 'node_type', 'shape', 'data_type', 'chunk_grid', 'chunk_key_encoding'],
  ...['fill_value', 'codecs', 'attributes', 'storage_transformers', 'dimension_names'],
];
const ADVICE = 'Save it with the defaults of zarr-python.';

export async function arrayDocument(folder: string): Promise<JsonObject | undefined> {
  const document =
    (await readDocument(folder, 'zarr.json')) ?? (await readDocument(folder, '.zarray'));
  return document?.node_type === 'group' ? undefined : document;
}

export function dimensionsIn(document: JsonObject, attributes: JsonObject): string[] {
  const names = document.dimension_names ?? attributes._ARRAY_DIMENSIONS;
  const lengths = Array.isArray(document.shape) ? document.shape : [];
  const areGiven = Array.isArray(names) && names.length === lengths.length;
  return lengths.map((_, axis) => String((areGiven && names[axis]) || ''));
}

/** The array in a folder, or undefined if the folder is not one. */
export async function describeArray(folder: string): Promise<ZarrArray | undefined> {
  const document = await arrayDocument(folder);
  if (!document) return undefined;
  const attributes = await readAttributes(folder);
  return decoding(folder, 'Zarr', () => {
    const { zarr_format: version, fill_value: fill } = document;
    if (Number(version) > 3) throw unsupported(folder, `version ${version} of Zarr`, ADVICE);
    const particulars =
      'node_type' in document ? ofVersion3(folder, document) : ofVersion2(folder, document);
    const shape = shapeOf(folder, document.shape);
    if (shape.length !== particulars.fileShape.length) {
      throw damaged(folder, 'Zarr', 'its chunks and its shape differ in their number of axes');
    }
    return {
      ...particulars,
      attributes,
      shape,
      dimensions: dimensionsIn(document, attributes),
      fill: fill === null || fill === undefined ? undefined : fillOf(fill),
    };
  });
}

function shapeOf(folder: string, listed: unknown): Shape {
  if (!Array.isArray(listed)) throw damaged(folder, 'Zarr', 'it states no shape or no chunks');
  return checkedShape(folder, listed).toReversed();
}

/** Version 3's codecs and other extensions, each a name alone or with a configuration. */
export function codecsIn(listed: unknown): Codec[] {
  return (listed as (string | Partial<Codec>)[]).map((entry) => {
    const { name, configuration = {} } = typeof entry === 'string' ? { name: entry } : entry;
    return { name: name!.replace(/^numcodecs\./, '').replace(/^endian$/, 'bytes'), configuration };
  });
}

function ofVersion2(folder: string, document: JsonObject): Particulars {
  const { dtype, compressor, filters, order, dimension_separator: separator } = document;
  const stated = [
    ...((filters ?? []) as JsonObject[]),
    ...(compressor ? [compressor as JsonObject] : []),
  ];
  return {
    version: 2,
    fileShape: shapeOf(folder, document.chunks),
    encoding: parseDescriptor(folder, typeof dtype === 'string' ? dtype : 'record'),
    codecs: [
      ...(order === 'F' ? [{ name: 'transpose', configuration: { order } }] : []),
      ...stated.map(({ id, ...configuration }) => ({ name: String(id), configuration })),
    ],
    fileAt: (index) => index.toReversed().join(separator === '/' ? '/' : '.'),
  };
}

/** The type that version 3 spells like `float32`. */
export function encodingCalled(folder: string, dataType: unknown): Encoding {
  const type = codecsIn([dataType])[0]!.name;
  const [, kind = '', bits] = /^(float|int|uint)(\d+)$/.exec(type) ?? [];
  const stored = type === 'bool' ? type : storedTypeOf(kind.charAt(0), Number(bits) / 8);
  if (!stored) throw unreadableType(folder, type);
  return { stored };
}

function ofVersion3(folder: string, document: JsonObject): Particulars {
  const [grid, keys] = codecsIn([document.chunk_grid, document.chunk_key_encoding]) as [
    Codec,
    Codec,
  ];
  const [transformer] = codecsIn(document.storage_transformers ?? []);
  const extension = Object.keys(document).find(
    (key) =>
      !VERSION_3_KEYS.includes(key) &&
      (document[key] as JsonObject | null)?.must_understand !== false,
  );
  const unknown =
    (grid.name !== 'regular' && `the chunk grid ${grid.name}`) ||
    (!['default', 'v2'].includes(keys.name) && `the chunk key encoding ${keys.name}`) ||
    (transformer && `the storage transformer ${transformer.name}`) ||
    (extension && `the extension ${extension}`);
  if (unknown) throw unsupported(folder, unknown, ADVICE);

  const [prefix, usualSeparator] = keys.name === 'v2' ? [[], '.'] : [['c'], '/'];
  const separator = (keys.configuration.separator ?? usualSeparator) === '/' ? '/' : '.';
  const isScalar = (document.shape as unknown[]).length === 0;
  return {
    version: 3,
    fileShape: shapeOf(folder, grid.configuration.chunk_shape),
    encoding: encodingCalled(folder, document.data_type),
    codecs: codecsIn(document.codecs),
    fileAt: (index) =>
      isScalar ? (prefix[0] ?? '0') : [...prefix, ...index.toReversed()].join(separator),
  };
}

/** A number in a document is one, a word such as `"NaN"`, or the bits of a float in hexadecimal. */
export function fillOf(value: unknown): number {
  if (typeof value !== 'string' || !value.startsWith('0x')) return Number(value);
  const bits = Buffer.from(value.slice(2), 'hex');
  if (bits.length === 2)
    return decode({ stored: 'f16', bigEndian: true }, Uint8Array.from(bits))[0]!;
  return bits.length === 8 ? bits.readDoubleBE() : bits.readFloatBE();
}
