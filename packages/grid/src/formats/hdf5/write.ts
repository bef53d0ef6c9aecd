/** HDF5 with dimension scales, which is also what NetCDF-4 is. */
import { dirname, resolve } from 'node:path';
import * as h5 from 'h5wasm/node';
import { cellCount, denseLayout, type Shape, slabShape, slabsOf } from '../../model/box.js';
import { copyRegion } from '../../model/copy.js';
import { allocateCells, type CellArray } from '../../model/element-type.js';
import { GridStorageError } from '../../model/errors.js';
import { axisOf, SPACE } from '../../model/geometry.js';
import type { WritableGrid } from '../../model/grid.js';
import { checkedRegion, regionWithin } from '../../model/region.js';
import { convertUnit } from '../../model/units.js';
import { closingOnFailure, requireSpace } from '../../storage/bytes.js';
import type { Dimension } from '../cf/axes.js';
import { dimensionFor } from '../cf/coordinates.js';
import { METADATA_ATTRIBUTE, savedForm } from '../cf/saved.js';
import { cellBytesOf } from '../flat-writer.js';
import { type ArraySink, likeInput, type WriteRequest, type Writer } from '../format.js';
import { BARE_DIMENSION, withCause } from './library.js';

/** A chunk of floats fits in the cache that HDF5's readers have by default. */
const CHUNK_CELLS = 2 ** 18;
/** The library copies what it writes through its own heap, which never shrinks. */
const PIECE_CELLS = 2 ** 22;

type Flavour = 'HDF5' | 'NetCDF';

/** The library writes all of a dataset as it creates it, so this starts empty and then grows. */
function createEmpty(file: h5.File, name: string, data: CellArray, shape: Shape): h5.Dataset {
  const evenChunk = slabShape(shape, CHUNK_CELLS).map((size, axis) =>
    Math.ceil(shape[axis]! / Math.ceil(shape[axis]! / size)),
  );
  const [chunks, maxshape] = [evenChunk.reverse(), shape.toReversed()];
  const empty = { shape: shape.map(() => 0), track_order: true };
  const dataset = file.create_dataset({ name, data, chunks, maxshape, ...empty });
  dataset.resize(maxshape);
  return dataset;
}

/** NetCDF's own text has a fixed length, and h5py gives only the other kind as a `str`. */
function setText(dataset: h5.Dataset, key: string, text: string, flavour: Flavour): void {
  const type = flavour === 'NetCDF' ? `S${Buffer.byteLength(text)}` : undefined;
  dataset.create_attribute(key, text, [], type);
}

function createScale(file: h5.File, dimension: Dimension, length: number, flavour: Flavour): void {
  const { name, values, attributes = {} } = dimension;
  const scale = values
    ? file.create_dataset({ name, data: Float64Array.from(values), track_order: true })
    : createEmpty(file, name, new Float32Array(), [length]);
  scale.make_scale(values ? name : BARE_DIMENSION + String(length).padStart(10));
  for (const [key, text] of Object.entries(attributes)) setText(scale, key, String(text), flavour);
}

/** The spacing in the attribute that Fiji and ilastik read, if it is known in a unit of length. */
function elementSize({ metadata }: WriteRequest): Float64Array | undefined {
  const sizes = [...metadata.axes]
    .filter((letter) => SPACE.includes(letter))
    .map((letter) => axisOf(metadata, letter))
    .map(({ spacing, unit }) => convertUnit(spacing ?? NaN, unit, 'µm') ?? NaN);
  return sizes.every(Number.isFinite) ? Float64Array.from(sizes.reverse()) : undefined;
}

function layOut(file: h5.File, request: WriteRequest, flavour: Flavour): h5.Dataset {
  const { shape, type, metadata, options } = request;
  const arrayName = (options.arrayName ?? 'values').replaceAll('/', '_');
  const taken = new Set([arrayName]);
  const dimensions = [...metadata.axes].map((letter, axis) => {
    const dimension = dimensionFor(metadata, letter, shape[axis]!);
    let name = dimension.name.replaceAll('/', '_');
    while (taken.has(name)) name += '_';
    taken.add(name);
    return { ...dimension, name };
  });

  const dataset = createEmpty(file, arrayName, allocateCells(type, 0), shape);
  const hasScales = flavour === 'NetCDF' || dimensions.some(({ values }) => values);
  dimensions.toReversed().forEach((dimension, index) => {
    if (flavour === 'HDF5') dataset.set_dimension_label(index, dimension.name);
    if (!hasScales) return;
    createScale(file, dimension, shape.at(-1 - index)!, flavour);
    dataset.attach_scale(index, `/${dimension.name}`);
  });
  const size = flavour === 'HDF5' && elementSize(request);
  if (size) dataset.create_attribute('element_size_um', size);
  if (flavour === 'NetCDF' && type.startsWith('f')) {
    dataset.create_attribute('_FillValue', allocateCells(type, 1).fill(NaN));
  }
  const names = dimensions.map(({ name }) => name);
  const saved = savedForm({ ...metadata, coordinates: undefined }, names);
  // A text of fixed length is read as ASCII.
  const text = JSON.stringify(saved).replace(
    /[^ -~]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  setText(dataset, METADATA_ATTRIBUTE, text, flavour);
  return dataset;
}

async function create(request: WriteRequest, flavour: Flavour): Promise<ArraySink> {
  const { name, path, shape, type, metadata } = request;
  await requireSpace(dirname(path), name, cellBytesOf(request));
  (await h5.ready).activate_throwing_error_handler();
  function storing<Result>(call: () => Result): Result {
    try {
      return withCause(call);
    } catch (cause) {
      throw new GridStorageError(`Cannot write ${name}: ${(cause as Error).message}`, { cause });
    }
  }

  const file = storing(() => new h5.File(resolve(path), 'w', { track_order: true }));
  let isOpen = true;
  const close = async (): Promise<void> => {
    const wasOpen = isOpen;
    isOpen = false;
    if (wasOpen) storing(() => file.close());
  };
  const dataset = await closingOnFailure({ close }, () =>
    storing(() => layOut(file, request, flavour)),
  );

  const write: WritableGrid['write'] = async (box, cells, layout) => {
    const source = checkedRegion({ name, shape }, box, cells, layout);
    const room = allocateCells(type, Math.min(PIECE_CELLS, cellCount(box.size)));
    for (const part of slabsOf(box, PIECE_CELLS)) {
      const piece = {
        cells: room.subarray(0, cellCount(part.size)),
        layout: denseLayout(part.size),
      };
      copyRegion(part.size, regionWithin(source, box, part), piece);
      const ranges = part.origin.map((start, axis): [number, number] => [
        start,
        start + part.size[axis]!,
      ]);
      storing(() => dataset.write_slice(ranges.reverse(), piece.cells));
    }
  };
  return { grid: { name, shape, type, metadata, write }, close };
}

export function writerOf(flavour: Flavour): Writer {
  return { joinable: false, arrange: likeInput, create: (request) => create(request, flavour) };
}
