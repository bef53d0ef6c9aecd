import { resolve } from 'node:path';
import { readAll } from '../../memory/transfer.js';
import { formatShape, type Shape } from '../../model/box.js';
import { decoding } from '../../model/errors.js';
import { geometryOfAxes } from '../../model/geometry.js';
import type { GridMetadata, ReadableGrid } from '../../model/grid.js';
import { checkedRegion, deliverRegion } from '../../model/region.js';
import { axesOf } from '../../model/views.js';
import type { ByteStore } from '../../storage/bytes.js';
import type { Dimension } from '../cf/axes.js';
import { METADATA_ATTRIBUTE, metadataOf } from '../cf/saved.js';
import { defaultFills, meantType, unpacked } from '../cf/unpacking.js';
import { auxiliaryTest, numbersIn, textIn } from '../cf/variable.js';
import { chooseMember, type ReadRequest, type StoredArray } from '../format.js';
import { cellsOf, holdsNumbers, library } from './cells.js';
import type { DatasetFacts } from './hdf5.decoder.js';
import { BARE_DIMENSION } from './library.js';

/** NetCDF's prefix for a variable that has a dimension's name, but is not its coordinate. */
const NOT_COORDINATE = '_nc4_non_coord_';

function isScale({ attributes }: DatasetFacts): boolean {
  return attributes.CLASS === 'DIMENSION_SCALE';
}

function isBareDimension({ attributes }: DatasetFacts): boolean {
  return textIn(attributes.NAME).startsWith(BARE_DIMENSION);
}

/** The path of each axis's dimension scale, slowest first. A scale is its own. */
function scalesOf(facts: DatasetFacts): readonly string[] {
  return isScale(facts) && facts.scales.length > 0
    ? facts.scales.with(0, facts.name)
    : facts.scales;
}

/** The names of a dataset's axes in HDF5's image convention, or as ilastik and VIGRA tag them. */
function taggedAxes({ attributes, labels }: DatasetFacts): readonly string[] {
  const interlace = attributes.CLASS === 'IMAGE' && textIn(attributes.INTERLACE_MODE);
  const keys = interlace
    ? [...(interlace === 'INTERLACE_PLANE' ? 'cyx' : 'yxc')]
    : [...textIn(attributes.axistags).matchAll(/"key"\s*:\s*"(\w)"/g)].map(([, key]) => key!);
  return keys.length === labels.length ? keys : [];
}

/** Slowest first. */
function dimensionNames(facts: DatasetFacts): string[] {
  const tags = taggedAxes(facts);
  return scalesOf(facts).map(
    (scale, axis) => facts.labels[axis] || tags[axis] || scale.split('/').at(-1)!,
  );
}

/** An unlimited dimension is as long as its longest variable, and the others end in fill. */
function netcdfShape(facts: DatasetFacts, datasets: readonly DatasetFacts[]): Shape {
  const lengthAlong = (scale: string): number[] =>
    datasets.map((other) => other.metadata.shape![scalesOf(other).indexOf(scale)] ?? 0);
  return scalesOf(facts).map((scale, axis) =>
    (scale ? lengthAlong(scale) : []).reduce(
      (a, b) => Math.max(a, b),
      facts.metadata.shape![axis]!,
    ),
  );
}

function extended(grid: ReadableGrid, shape: Shape, fill: number): ReadableGrid {
  if (formatShape(shape) === formatShape(grid.shape)) return grid;
  const everywhere = { offset: 0, strides: shape.map(() => 0) };
  const read: ReadableGrid['read'] = async (box, cells, layout) => {
    const target = checkedRegion({ name: grid.name, shape }, box, cells, layout);
    deliverRegion(grid.name, box, { cells: Float64Array.of(fill), layout: everywhere }, target);
    const size = box.size.map((length, axis) =>
      Math.min(length, grid.shape[axis]! - box.origin[axis]!),
    );
    if (size.every((length) => length > 0)) await grid.read({ ...box, size }, cells, target.layout);
  };
  return { ...grid, shape, read };
}

/** Microscopy tools, such as Fiji and ilastik, keep the spacing of z, y and x in an attribute. */
function withElementSize(
  metadata: GridMetadata,
  { attributes }: DatasetFacts,
  shape: Shape,
): GridMetadata {
  const sizes = numbersIn(attributes.element_size_um).reverse();
  if (sizes.length === 0 || METADATA_ATTRIBUTE in attributes) return metadata;
  const axes = [...axesOf({ shape, metadata })];
  // Some list every axis, and some only those of space.
  const sizeAlong = (axis: string, index: number): number | undefined =>
    sizes[sizes.length === axes.length ? index : 'xyz'.indexOf(axis)];
  const stated = axes.map((axis, index) =>
    'xyz'.includes(axis) ? { axis, spacing: sizeAlong(axis, index), unit: 'µm' } : { axis },
  );
  return { ...metadata, ...geometryOfAxes(stated) };
}

async function openDataset(request: ReadRequest, store: ByteStore): Promise<StoredArray> {
  const file = await library(
    'describe',
    resolve(request.path),
    request.member?.replace(/^\/+/, ''),
  );
  const { datasets } = file;
  const isNetcdf =
    file.isNetcdf ||
    /\.(nc4?|cdf)$/i.test(request.path) ||
    datasets.some((facts) => isBareDimension(facts) || '_Netcdf4Dimid' in facts.attributes);

  async function valuesOf(facts: DatasetFacts): Promise<Pick<StoredArray, 'grid' | 'numberType'>> {
    const { attributes } = facts;
    const { grid: cells, stored } = await cellsOf(store, facts);
    const fill = numbersIn(attributes._FillValue)[0] ?? defaultFills[stored] ?? 0;
    const isExtensible = isNetcdf && facts.scales.length === cells.shape.length;
    const grid = isExtensible
      ? extended(cells, netcdfShape(facts, datasets).toReversed(), fill)
      : cells;
    // Every cell of our own outputs was written.
    const prefilled = isNetcdf && !(METADATA_ATTRIBUTE in attributes);
    return {
      grid: await unpacked({ grid, attributes, stored, prefilled }),
      numberType: meantType(attributes, stored),
    };
  }

  async function dimensionOf(name: string, path: string, length: number): Promise<Dimension> {
    const scale = datasets.find((facts) => facts.name === path);
    const lengths = scale?.metadata.shape ?? [];
    if (!scale || isBareDimension(scale) || !holdsNumbers(scale) || lengths.length !== 1)
      return { name };
    const values =
      lengths[0] === length ? await readAll((await valuesOf(scale)).grid, 'f64') : undefined;
    return { name, attributes: scale.attributes, values };
  }

  const variables = datasets
    .filter((facts) => !isBareDimension(facts))
    .map((facts) => ({
      facts,
      name: facts.name.replace(NOT_COORDINATE, ''),
      attributes: facts.attributes,
      dimensions: facts.scales.map((scale) => scale.split('/').at(-1)!),
    }));
  const isAuxiliary = auxiliaryTest(variables);
  const { facts } = chooseMember(
    request,
    variables.map((variable) => ({
      ...variable,
      rank: holdsNumbers(variable.facts) ? variable.dimensions.length : 0,
      auxiliary: !holdsNumbers(variable.facts) || isScale(variable.facts) || isAuxiliary(variable),
    })),
  );
  const { grid, numberType } = await valuesOf(facts);
  const [names, scales] = [dimensionNames(facts), scalesOf(facts)];
  const dimensions = await Promise.all(
    grid.shape
      .toReversed()
      .map((length, axis) => dimensionOf(names[axis] ?? '', scales[axis] ?? '', length)),
  );
  const metadata = withElementSize(
    metadataOf(facts.attributes, dimensions.reverse()),
    facts,
    grid.shape,
  );
  return { grid: { ...grid, metadata }, format: 'HDF5', numberType, close: store.close };
}

/** The dataset that is asked for in a store, which it takes over. */
export function openHdf5(request: ReadRequest, store: ByteStore): Promise<StoredArray> {
  return decoding(request.path, 'HDF5', () => openDataset(request, store));
}
