/** A dataset's stored numbers. */
import { dirname, resolve } from 'node:path';
import { cellCount, denseLayout, type Shape, slabShape, tilesOf } from '../../model/box.js';
import type { CellArray } from '../../model/element-type.js';
import { decoding, GridInputError, unsupported } from '../../model/errors.js';
import type { ReadableGrid } from '../../model/grid.js';
import { type Piece, readByPieces, regionWithin } from '../../model/region.js';
import type { ByteStore } from '../../storage/bytes.js';
import { decoderProcess } from '../../storage/decoder-process.js';
import {
  decode,
  decodedType,
  type StoredType,
  storedTypeOf,
  unreadableType,
} from '../../storage/encoding.js';
import { flatGrid } from '../../storage/flat-grid.js';
import { meantType } from '../cf/unpacking.js';
import { checkedShape } from '../format.js';
import type * as Decoder from './hdf5.decoder.js';
import { type StoredForm, storedFormOf } from './object-header.js';

type Facts = Decoder.DatasetFacts;

export const library = decoderProcess<typeof Decoder>(new URL('hdf5.decoder', import.meta.url));

/** The library's classes of types, by their numbers. */
const classes = [
  ...['integer', 'float', 'time', 'text', 'bit field', 'opaque', 'record', 'reference'],
  ...['enumeration', 'variable-length list', 'array', 'complex'],
];
/** Deflate, shuffle, Fletcher32, SZIP, N-bit and scale-offset. */
const LAST_BUILT_IN_FILTER = 6;
/** bzip2, LZF, Blosc, LZ4, Bitshuffle, ZFP, Zstandard, JPEG, BitGroom, BitRound and Blosc2. */
const PLUG_INS = [307, 32000, 32001, 32004, 32008, 32013, 32015, 32019, 32022, 32023, 32026];
/** The library copies what it reads through its own heap, which never shrinks. */
const PIECE_CELLS = 2 ** 21;
/** IEEE's and x87's floats, by their bits in all and those of their fractions. */
const floatTypes: Readonly<Record<string, StoredType>> = {
  '16 10': 'f16',
  '32 23': 'f32',
  '64 52': 'f64',
  '80 64': 'f80',
  '128 112': 'f128',
};

function classOf({ metadata }: Facts): string {
  return classes[(metadata.array_type ?? metadata).type] ?? 'unknown';
}

export function holdsNumbers(facts: Facts): boolean {
  return ['integer', 'float', 'bit field', 'enumeration'].includes(classOf(facts));
}

function typeOf(name: string, facts: Facts, { bits }: StoredForm): StoredType {
  const {
    signed,
    size,
    littleEndian,
    compound_type: record,
  } = facts.metadata.array_type ?? facts.metadata;
  const kind = classOf(facts);
  if (!holdsNumbers(facts)) {
    const parts = record?.members.map((member) => member.name[0]?.toLowerCase()).join('');
    throw unreadableType(name, parts === 'ri' ? 'complex' : kind);
  }
  const refusal = (feature: string): Error =>
    unsupported(name, feature, 'Save it as a standard type.');
  if (kind === 'enumeration' && !littleEndian && size > 1)
    throw refusal('a big-endian enumeration');
  if (kind !== 'float') {
    const stored = storedTypeOf(signed && kind !== 'bit field' ? 'i' : 'u', size);
    if (stored && (size < 8 || !bits || bits.precision === 64)) return stored;
    throw refusal(`integers of ${bits?.precision ?? 8 * size} bits in ${size} bytes`);
  }
  const stored = bits
    ? floatTypes[`${bits.precision} ${bits.fraction}`]
    : size <= 8 && storedTypeOf('f', size);
  const fills = stored === 'f80' ? size === 16 : (bits?.precision ?? 8 * size) === 8 * size;
  if (stored && fills) return stored;
  throw refusal(`floats of ${bits?.precision ?? 8 * size} bits that are not IEEE's`);
}

/** The library hands integers over with their padding. */
function dropPadding(
  cells: CellArray,
  { offset, precision }: NonNullable<StoredForm['bits']>,
  signed: boolean,
): void {
  const [up, down] = [32 - offset - precision, 32 - precision];
  for (let index = 0; index < cells.length; index++) {
    cells[index] = signed ? (cells[index]! << up) >> down : (cells[index]! << up) >>> down;
  }
}

async function requireReadable(
  path: string,
  name: string,
  { filters, metadata }: Facts,
): Promise<void> {
  const filter = filters.find(({ id }) => id > LAST_BUILT_IN_FILTER && !PLUG_INS.includes(id));
  if (filter) {
    const called = `the filter ${filter.name.split(/[:;]/)[0]} (${filter.id})`;
    throw unsupported(name, called, 'Save it with gzip, for example with h5repack -f GZIP=1.');
  }
  // The library would give the fill value for a source that is gone.
  for (const { file_name: file, dset_name: dataset } of metadata.virtual_sources ?? []) {
    const places = file === '.' ? [path] : [resolve(dirname(path), file), resolve(file)];
    const found = await Promise.all(places.map((place) => library('holds', place, dataset)));
    if (found.includes(true) || `${file}${dataset}`.includes('%b')) continue;
    throw new GridInputError(
      `${name} is a virtual dataset, and its source ${file}:${dataset} is missing. Put that file beside it.`,
    );
  }
}

/** Pieces of whole chunks, so that no chunk is unpacked twice for one read. */
function pieceShape(shape: Shape, chunk: Shape): Shape {
  const counts = shape.map((length, axis) => Math.ceil(length / chunk[axis]!));
  const room = Math.floor(PIECE_CELLS / cellCount(chunk));
  return slabShape(counts, room).map((count, axis) => count * chunk[axis]!);
}

/** A dataset's numbers, and the type that the file declares. */
export async function cellsOf(
  store: ByteStore,
  facts: Facts,
): Promise<{ grid: ReadableGrid; stored: StoredType }> {
  const { metadata, attributes } = facts;
  const [path, name] = [resolve(store.name), `${store.name}:${facts.name}`];
  const form = await storedFormOf(store, facts.address);
  const stored = typeOf(name, facts, form);
  await requireReadable(path, name, facts);

  // A dataset of small arrays has their axes after its own.
  const inner = (metadata.array_type?.shape ?? []).toReversed();
  const shape = checkedShape(name, [...metadata.shape!, ...inner.toReversed()]).toReversed();
  const encoding = { stored: meantType(attributes, stored) };
  const { bits, start } = form;
  const isPadded = bits && !stored.startsWith('f') && bits.precision < 8 * metadata.size;
  if (bits && start !== undefined && !isPadded) {
    const array = { start, shape, encoding: { ...encoding, bigEndian: !metadata.littleEndian } };
    return { grid: flatGrid({ ...store, name }, array), stored };
  }

  const chunk = metadata.chunks && [...inner, ...metadata.chunks.toReversed()];
  const grid = {
    name,
    shape,
    type: decodedType(encoding),
    metadata: {},
    ...(chunk && { tile: chunk }),
  };
  const piece = pieceShape(shape, chunk ?? shape.map((_, axis) => inner[axis] ?? 1));
  const read = readByPieces(grid, async function* (whole): AsyncGenerator<Piece> {
    for (const { part } of tilesOf(whole, piece)) {
      const [origin, size] = [part.origin.slice(inner.length), part.size.slice(inner.length)];
      const bytes = await decoding(name, 'HDF5', () =>
        library('readBox', path, facts.name, origin.toReversed(), size.toReversed()),
      );
      const cells = decode(encoding, bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes));
      if (isPadded) dropPadding(cells, bits, stored.startsWith('i'));
      const fetched = { origin: [...inner.map(() => 0), ...origin], size: [...inner, ...size] };
      yield {
        box: part,
        ...regionWithin({ cells, layout: denseLayout(fetched.size) }, fetched, part),
      };
    }
  });
  return { grid: { ...grid, read }, stored };
}
