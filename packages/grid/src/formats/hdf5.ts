import { resolve } from 'node:path';
import * as h5 from 'h5wasm/node';
import { type Box, cellCount, denseLayout, type Shape, slabShape, tilesOf } from '../model/box.js';
import { bytesOf } from '../model/element-type.js';
import { decoding, GridInputError } from '../model/errors.js';
import type { GridMetadata } from '../model/grid.js';
import { type Piece, readByPieces } from '../model/region.js';
import { closingOnFailure } from '../storage/bytes.js';
import { decode, decodedType, type StoredType, storedTypeOf } from '../storage/encoding.js';
import {
  type Attributes,
  axesNamed,
  evenStep,
  meantType,
  numbersIn,
  unpackingOf,
} from './conventions.js';
import {
  checkedShape,
  chooseMember,
  type Reader,
  type ReadRequest,
  type StoredArray,
} from './format.js';
import { rescale } from './rescale.js';

const [INTEGER_CLASS, FLOAT_CLASS, ENUM_CLASS] = [0, 1, 8];
/** Deflate, shuffle, Fletcher32, SZIP, N-bit and scale-offset. Later ones are plug-ins. */
const LAST_BUILT_IN_FILTER = 6;
/** The library copies what it reads through its own heap, which never shrinks. */
const PIECE_CELLS = 2 ** 21;

function typeOf({ metadata }: h5.Dataset): StoredType | undefined {
  const { type, signed, size } = metadata;
  if (![INTEGER_CLASS, FLOAT_CLASS, ENUM_CLASS].includes(type)) return undefined;
  if (size > 8) return undefined;
  return storedTypeOf(type === FLOAT_CLASS ? 'f' : signed ? 'i' : 'u', size);
}

function metadataOf(file: h5.File, dataset: h5.Dataset, shape: Shape): GridMetadata {
  const labels = dataset.get_dimension_labels();
  const scales = labels.map((_, axis) => dataset.get_attached_scales(axis)[0]);
  const names = labels.map((label, axis) => label || scales[axis]?.split('/').at(-1) || '');
  const axes = axesNamed(names.reverse());
  // The attribute in which microscopy tools, such as Fiji and ilastik, keep the spacing.
  const stated = numbersIn(dataset.attrs.element_size_um?.value);
  if (stated.length === shape.length) return { axes, spacing: stated.reverse() };
  const steps = scales.map((path) => {
    const scale = path === undefined ? undefined : file.get(path);
    return scale instanceof h5.Dataset ? evenStep(numbersIn(scale.value)) : undefined;
  });
  return steps.some(Boolean)
    ? { axes, spacing: steps.map((step) => step ?? 1).reverse() }
    : { axes };
}

/** Pieces of whole chunks, so that no chunk is unpacked twice for one read. */
function pieceShape({ metadata }: h5.Dataset, shape: Shape): Shape {
  const chunk = metadata.chunks?.toReversed();
  if (!chunk) return slabShape(shape, PIECE_CELLS);
  const counts = shape.map((length, axis) => Math.ceil(length / chunk[axis]!));
  const room = Math.floor(PIECE_CELLS / cellCount(chunk));
  return slabShape(counts, room).map((count, axis) => count * chunk[axis]!);
}

/** The library's own reading refuses half floats, so this asks its C side for the bytes. */
function readBytes(dataset: h5.Dataset, box: Box): Uint8Array {
  const { Module: library } = h5;
  const listed = (values: readonly number[]): bigint[] | null =>
    dataset.shape?.length ? values.toReversed().map(BigInt) : null;
  const size = cellCount(box.size) * dataset.metadata.size;
  const pointer = library._malloc(size);
  if (!pointer) throw new Error('one of its chunks is too large to unpack');
  try {
    const [count, offset, step] = [box.size, box.origin, box.size.map(() => 1)].map(listed);
    library.get_dataset_data(
      dataset.file_id,
      dataset.path,
      count!,
      offset!,
      step!,
      BigInt(pointer),
    );
    return bytesOf(library.HEAPU8.slice(pointer, pointer + size));
  } finally {
    library._free(pointer);
  }
}

function openDataset(request: ReadRequest, file: h5.File): Omit<StoredArray, 'close'> {
  const members = file.paths().flatMap((name) => {
    const dataset = file.get(name);
    if (!(dataset instanceof h5.Dataset) || !dataset.shape) return [];
    const stored = typeOf(dataset);
    return stored ? [{ name, dataset, stored, rank: dataset.shape.length }] : [];
  });
  const { name: member, dataset, stored } = chooseMember(request, members);
  const attribute: Attributes = (name) => dataset.attrs[name]?.value;
  // The library has put the bytes in this machine's order.
  const encoding = { stored: meantType(attribute, stored) };
  const name = `${request.path}:${member}`;
  const plugIn = dataset.filters.find(({ id }) => id > LAST_BUILT_IN_FILTER);
  if (plugIn) {
    throw new GridInputError(
      `${name} is compressed with the plug-in "${plugIn.name}", which cannot be read. ` +
        'Save it with gzip, for example with h5repack -f GZIP=1.',
    );
  }
  const shape = checkedShape(name, dataset.shape!).toReversed();
  const grid = {
    name,
    shape,
    type: decodedType(encoding),
    metadata: metadataOf(file, dataset, shape),
  };
  const piece = pieceShape(dataset, shape);
  const read = readByPieces(grid, async function* (whole): AsyncGenerator<Piece> {
    for (const { part: box } of tilesOf(whole, piece)) {
      const bytes = await inLibrary(name, () => readBytes(dataset, box));
      yield { box, cells: decode(encoding, bytes), layout: denseLayout(box.size) };
    }
  });
  const scaling = unpackingOf(attribute, grid.type);
  return { grid: rescale({ ...grid, read }, scaling), format: 'HDF5', numberType: encoding.stored };
}

/** HDF5 reports a whole stack of errors, whose last entry is the cause. */
function inLibrary<Result>(name: string, call: () => Result): Promise<Result> {
  return decoding(name, 'HDF5', () => {
    try {
      return call();
    } catch (error) {
      const entries = [...String((error as Error).message).matchAll(/#\d+: .*? in \S+: (.*)/g)];
      throw entries.length > 0 ? new Error(entries.at(-1)![1]) : error;
    }
  });
}

export const read: Reader = async (request) => {
  (await h5.ready).activate_throwing_error_handler();
  const file = await inLibrary(request.path, () => new h5.File(resolve(request.path), 'r'));
  let isOpen = true;
  const close = async (): Promise<void> => {
    if (isOpen) file.close();
    isOpen = false;
  };
  return closingOnFailure({ close }, async () => ({
    ...(await inLibrary(request.path, () => openDataset(request, file))),
    close,
  }));
};
