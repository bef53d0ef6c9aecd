/** Zarr's codecs from bytes to bytes, and the filters of numcodecs, by their names. */
import { createRequire } from 'node:module';
import { crc32 } from 'node:zlib';
import { arrayTypeOf, type ElementType } from '../../model/element-type.js';
import { unsupported } from '../../model/errors.js';
import { decompressors } from '../../storage/decompress.js';
import {
  encodedSize,
  type Encoding,
  parseDescriptor,
  reverseEach,
} from '../../storage/encoding.js';
import { halfArrayType } from '../../storage/host.js';
import { type Codec, encodingCalled, fillOf } from './description.js';
import type { JsonObject } from './layout.js';

/** Undoes one codec. It may change the bytes that it is given. */
export type Step = (bytes: Uint8Array, limit: number) => Uint8Array | Promise<Uint8Array>;

const require = createRequire(import.meta.url);
const CHECKSUM_BYTES = 4;
const XZ_FORMAT = 1;

/** Bytes at which a typed array of any type can start. */
export function aligned(bytes: Uint8Array): Uint8Array {
  return bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
}

function checksum(sumOf: (bytes: Uint8Array) => number, location: unknown): Step {
  return (bytes) => {
    const cut = location === 'start' ? CHECKSUM_BYTES : bytes.length - CHECKSUM_BYTES;
    const parts = [bytes.subarray(0, cut), bytes.subarray(cut)];
    const [data, stated] = location === 'start' ? parts.reverse() : parts;
    if (cut >= 0 && Buffer.from(stated!).readUInt32LE() === sumOf(data!) >>> 0) return data!;
    throw new Error('its checksum does not match');
  };
}

/** HDF5's variant, over big-endian pairs of bytes. */
function fletcher32(bytes: Uint8Array): number {
  const folded = (sum: number): number => (sum & 0xffff) + (sum >>> 16);
  let [low, high] = [0, 0];
  for (let index = 0; index < bytes.length; index += 2) {
    low = folded(low + ((bytes[index]! << 8) | (bytes[index + 1] ?? 0)));
    high = folded(high + low);
  }
  return (high << 16) | low;
}

function unshuffle(bytes: Uint8Array, size: number): Uint8Array {
  if (size <= 1) return bytes;
  const [count, result] = [Math.floor(bytes.length / size), new Uint8Array(bytes)];
  for (let byte = 0; byte < size; byte++) {
    for (let index = 0; index < count; index++)
      result[index * size + byte] = bytes[byte * count + index]!;
  }
  return result;
}

/** The first byte counts the bits of padding. */
function unpackBits(bytes: Uint8Array): Uint8Array {
  const bits = new Uint8Array(8 * (bytes.length - 1) - bytes[0]!);
  return bits.map((_, index) => (bytes[1 + (index >> 3)]! >> (7 - (index & 7))) & 1);
}

const byteCodecs: Readonly<Record<string, (configuration: JsonObject) => Step | undefined>> = {
  blosc: () => decompressors.blosc,
  bz2: () => decompressors.bz2,
  gzip: () => decompressors.gzip,
  lz4: () => decompressors.lz4,
  lzma: ({ format = XZ_FORMAT, filters }) =>
    format === XZ_FORMAT && !filters ? decompressors.xz : undefined,
  zlib: () => decompressors.zlib,
  zstd: () => decompressors.zstd,
  adler32: ({ location }) => checksum(require('adler-32').buf, location ?? 'start'),
  crc32: ({ location }) => checksum(crc32, location ?? 'start'),
  crc32c: ({ location }) => checksum(require('crc-32/crc32c').buf, location ?? 'end'),
  fletcher32: () => checksum(fletcher32, 'end'),
  shuffle:
    ({ elementsize }) =>
    (bytes) =>
      unshuffle(bytes, Number(elementsize ?? 4)),
};

export function unknownCodec(folder: string, name: string): Error {
  return unsupported(
    folder,
    `the codec ${name}`,
    'Save it with Blosc, Zstandard, LZ4, gzip or zlib.',
  );
}

export function byteStep(folder: string, { name, configuration }: Codec): Step {
  const isKnown = Object.hasOwn(byteCodecs, name);
  const step = isKnown && byteCodecs[name]!(configuration);
  if (step) return step;
  throw unknownCodec(folder, isKnown ? `${name} with ${JSON.stringify(configuration)}` : name);
}

/** A typed array of a file's own type, in which sums wrap and round as NumPy's do. */
type Numbers = { [index: number]: number | bigint; readonly length: number } & ArrayBufferView;

function arrayTypeFor({
  stored,
}: Encoding): new (buffer: ArrayBufferLike, offset: number, length: number) => Numbers {
  if (stored === 'f16') return halfArrayType() as never;
  const others = { i64: BigInt64Array, u64: BigUint64Array, bool: Uint8Array };
  return (others[stored as keyof typeof others] ?? arrayTypeOf(stored as ElementType)) as never;
}

function numbersIn(encoding: Encoding, given: Uint8Array): Numbers {
  const [bytes, size] = [aligned(given), encodedSize(encoding)];
  if (encoding.bigEndian) reverseEach(bytes, size);
  return new (arrayTypeFor(encoding))(
    bytes.buffer,
    bytes.byteOffset,
    Math.floor(bytes.length / size),
  );
}

type Rule = (value: number | bigint, before: number | bigint | undefined) => number | bigint;

/** A step that makes each number of `to` from one of `from`, and from the result before it. */
function converting(from: Encoding, to: Encoding, rule: Rule = (value) => value): Step {
  const isLong = to.stored === 'i64' || to.stored === 'u64';
  return (bytes) => {
    const source = numbersIn(from, bytes);
    const result = new Uint8Array(source.length * encodedSize(to));
    const target = numbersIn({ stored: to.stored }, result);
    for (let index = 0; index < source.length; index++) {
      const value = rule(source[index]!, target[index - 1]);
      target[index] = !isLong
        ? Number(value)
        : typeof value === 'bigint'
          ? value
          : BigInt(Math.trunc(value));
    }
    if (to.bigEndian) reverseEach(result, encodedSize(to));
    return result;
  };
}

const runningSum: Rule = (value, before) => {
  if (before === undefined) return value;
  return typeof before === 'bigint' ? before + BigInt(value) : before + Number(value);
};

/** A filter, which changes numbers. */
export interface Filter {
  readonly step: Step;
  /** The type that it stores them as. */
  readonly encoded: Encoding;
  /** Whether each number depends on those before it. */
  readonly isOrdered?: boolean;
}

function castOf(folder: string, configuration: JsonObject, given: Encoding): Filter {
  const encoded = encodingCalled(folder, configuration.data_type);
  if (encoded.stored.startsWith('f') && !given.stored.startsWith('f')) {
    throw unknownCodec(folder, 'cast_value from integers to floats');
  }
  const { decode: pairs = [] } = (configuration.scalar_map ?? {}) as { decode?: unknown[][] };
  const mapped = new Map(pairs.map(([from, to]) => [fillOf(from), fillOf(to)]));
  return {
    step: converting(encoded, given, (value) => mapped.get(Number(value)) ?? value),
    encoded,
  };
}

/** @param given The type of the numbers that the filter was given. */
export function filterOf(
  folder: string,
  { name, configuration }: Codec,
  given: Encoding,
): Filter | undefined {
  const typed = (descriptor: unknown, otherwise: Encoding): Encoding =>
    typeof descriptor === 'string' ? parseDescriptor(folder, descriptor) : otherwise;
  const decoded = typed(configuration.dtype ?? configuration.decode_dtype, given);
  const encoded = typed(configuration.astype ?? configuration.encode_dtype, decoded);
  const [scale, offset] = [fillOf(configuration.scale ?? 1), fillOf(configuration.offset ?? 0)];
  switch (name) {
    case 'bitround':
      return { step: (bytes) => bytes, encoded: given };
    case 'astype':
    case 'quantize':
      return { step: converting(encoded, decoded), encoded };
    case 'cast_value':
      return castOf(folder, configuration, given);
    case 'fixedscaleoffset':
    case 'scale_offset':
      return {
        step: converting(encoded, decoded, (value) => Number(value) / scale + offset),
        encoded,
      };
    case 'delta':
      return { step: converting(encoded, decoded, runningSum), encoded, isOrdered: true };
    case 'packbits':
      return { step: unpackBits, encoded: { stored: 'u8' }, isOrdered: true };
    default:
      return undefined;
  }
}
