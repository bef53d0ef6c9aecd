/** The HDF5 library, which a damaged file can crash or hang, and so runs in a process of its own. */
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as h5 from 'h5wasm/node';
import { cellCount } from '../../model/box.js';
import { decode } from '../../storage/encoding.js';
import type { Attributes } from '../cf/variable.js';
import { withCause } from './library.js';

/** A dataset, as plain data. Its lists are slowest axis first. */
export interface DatasetFacts {
  readonly name: string;
  readonly metadata: h5.Dataset['metadata'];
  readonly filters: h5.Dataset['filters'];
  readonly attributes: Attributes;
  /** For each axis, its label and the path of its first dimension scale, or else ''. */
  readonly labels: readonly string[];
  readonly scales: readonly string[];
  /** Where its object header is, unless that is in another file. */
  readonly address: number | undefined;
}

const [INTEGER_CLASS, FLOAT_CLASS, STRING_CLASS, ENUM_CLASS] = [0, 1, 3, 8];

const library = await h5.ready;
library.activate_throwing_error_handler();
library.insert_plugin_search_path(
  // The build copies the plug-ins: as a dependency, npm would hold them to an older h5wasm.
  import.meta.url.endsWith('.ts')
    ? join(dirname(createRequire(import.meta.url).resolve('h5wasm-plugins')), 'plugins')
    : fileURLToPath(new URL('hdf5-plugins', import.meta.url)),
  0,
);

/** No file stays open between calls, so a crash costs other files nothing. */
function inFile<Result>(path: string, use: (file: h5.File) => Result): Result {
  return withCause(() => {
    const file = new h5.File(path, 'r');
    try {
      return use(file);
    } finally {
      file.close();
    }
  });
}

function attributesOf(owner: h5.Dataset | h5.Group): Attributes {
  const entries = Object.entries(owner.attrs).flatMap(([key, attribute]) => {
    const { type, size } = attribute.metadata;
    const isNumber =
      [INTEGER_CLASS, FLOAT_CLASS, ENUM_CLASS].includes(type) && [1, 2, 4, 8].includes(size);
    if (!isNumber && type !== STRING_CLASS) return [];
    if (type === FLOAT_CLASS && size === 2) return [[key, halvesIn(owner, key, attribute)]];
    const { value } = attribute;
    return [
      [key, type === FLOAT_CLASS && typeof value === 'number' ? Float64Array.of(value) : value],
    ];
  });
  return Object.fromEntries(entries);
}

/** Has the library fill bytes of its own heap. */
function fetched(size: number, fill: (pointer: bigint) => void): Uint8Array {
  const pointer = library._malloc(size) >>> 0;
  if (!pointer) throw new Error('one of its chunks is too large to unpack');
  try {
    fill(BigInt(pointer));
    return library.HEAPU8.slice(pointer, pointer + size);
  } finally {
    library._free(pointer);
  }
}

/** The library's own reading refuses half floats. */
function halvesIn(owner: h5.Dataset | h5.Group, key: string, { metadata }: h5.Attribute): unknown {
  const bytes = fetched(2 * metadata.total_size, (pointer) =>
    library.get_attribute_data(owner.file_id, owner.path, key, pointer),
  );
  return decode({ stored: 'f16' }, bytes);
}

function factsOf(file: h5.File, name: string): DatasetFacts[] {
  const dataset = file.get(name);
  if (!(dataset instanceof h5.Dataset) || !dataset.shape) return [];
  const attributes = attributesOf(dataset);
  const has = (key: string): boolean => key in dataset.attrs;
  const labels = has('DIMENSION_LABELS') ? dataset.get_dimension_labels() : [];
  const scaleAlong = (axis: number): string | undefined =>
    has('DIMENSION_LIST') ? dataset.get_attached_scales(axis)[0]?.replace(/^\//, '') : undefined;
  return [
    {
      name,
      metadata: dataset.metadata,
      filters: dataset.filters,
      attributes,
      labels: dataset.shape.map((_, axis) => labels[axis] ?? ''),
      scales: dataset.shape.map((_, axis) => scaleAlong(axis) ?? ''),
      address: addressOf(file, dataset),
    },
  ];
}

/** Whether a path passes through a link to another file. */
function leavesFile(file: h5.File, path: string): boolean {
  if (path === '/') return false;
  const [parent, target] = [posix.dirname(path), file.get_link(path)];
  if (leavesFile(file, parent) || file.get_external_link(path).filename) return true;
  return Boolean(target) && leavesFile(file, posix.resolve(parent, target));
}

function addressOf(file: h5.File, dataset: h5.Dataset): number | undefined {
  if (leavesFile(file, dataset.path)) return undefined;
  return Number(Buffer.from(dataset.create_reference().ref_data).readBigUInt64LE());
}

/**
 * A file's datasets, and whether NetCDF marked it as its own.
 *
 * @param wanted A path, which may lead through links that a listing does not follow.
 */
export function describe(
  path: string,
  wanted?: string,
): { datasets: DatasetFacts[]; isNetcdf: boolean } {
  return inFile(path, (file) => {
    const own = wanted && leadsAnywhere(file, wanted) ? factsOf(file, wanted) : [];
    // A file may hold a great many, which matter only if they share dimensions.
    const standsAlone = own[0] && !own[0].scales.some(Boolean) && !own[0].attributes.CLASS;
    const others = standsAlone ? [] : file.paths().filter((name) => name !== own[0]?.name);
    const datasets = [...own, ...others.flatMap((name) => factsOf(file, name))];
    return { datasets, isNetcdf: '_NCProperties' in file.attrs || '_nc3_strict' in file.attrs };
  });
}

function leadsAnywhere(file: h5.File, name: string): boolean {
  try {
    return file.get(name) instanceof h5.Dataset;
  } catch {
    return false;
  }
}

/** Whether a file is there, and holds a dataset. */
export function holds(path: string, name: string): boolean {
  return existsSync(path) && inFile(path, (file) => leadsAnywhere(file, name));
}

/** The little-endian bytes of a box of a dataset. Its lists are slowest axis first. */
export function readBox(
  path: string,
  name: string,
  origin: readonly number[],
  size: readonly number[],
): Uint8Array {
  return inFile(path, (file) => {
    const { file_id: id, metadata } = file.get(name) as h5.Dataset;
    const [count, offset, step] = [size, origin, size.map(() => 1)].map((values) =>
      metadata.shape?.length ? values.map(BigInt) : null,
    );
    return fetched(cellCount(size) * metadata.size, (pointer) =>
      library.get_dataset_data(id, name, count!, offset!, step!, pointer),
    );
  });
}
