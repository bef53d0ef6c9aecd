import { NetCDFReader, type Variable } from 'netcdfjs';
import { readAll } from '../memory/transfer.js';
import { cellCount } from '../model/box.js';
import { decoding, GridInputError } from '../model/errors.js';
import type { ReadableGrid } from '../model/grid.js';
import { type ByteStore, closingOnFailure, openBytes, readUpTo } from '../storage/bytes.js';
import { encodedSize, type StoredType } from '../storage/encoding.js';
import { flatGrid } from '../storage/flat-grid.js';
import { type Attributes, axesNamed, evenStep, meantType, unpackingOf } from './conventions.js';
import {
  checkedShape,
  chooseMember,
  type Reader,
  type ReadRequest,
  type StoredArray,
} from './format.js';
import { rescale } from './rescale.js';

const storedTypes: Readonly<Record<string, StoredType>> = {
  byte: 'i8',
  short: 'i16',
  int: 'i32',
  float: 'f32',
  double: 'f64',
};
const MAX_HEADER_BYTES = 2 ** 24;

/** Classic NetCDF, or else HDF5, which is also what NetCDF-4 is. */
export const read: Reader = async (request) => {
  const store = await openBytes(request.path);
  const magic = (await readUpTo(store, 0, 4)).toString('latin1');
  if (magic.startsWith('CDF') && magic !== 'CDF\x05') {
    return closingOnFailure(store, () =>
      decoding(request.path, 'NetCDF', () => openClassic(request, store)),
    );
  }
  await store.close();
  if (magic === 'CDF\x05') {
    throw new GridInputError(
      `${request.path} is NetCDF of the CDF-5 kind, which cannot be read. Convert it with nccopy -k netCDF-4.`,
    );
  }
  return (await import('./hdf5.js')).read(request);
};

function attributesOf(variable: Variable): Attributes {
  const attributes = variable.attributes as { name: string; type: string; value: unknown }[];
  return (name) => {
    const { type, value } = attributes.find((attribute) => attribute.name === name) ?? {};
    // The library gives bytes without their sign.
    return type === 'byte' ? Int8Array.from(value as number[]) : value;
  };
}

function typeOf(variable: Variable): StoredType {
  return meantType(attributesOf(variable), storedTypes[variable.type]!);
}

/** The library reads the header. The cells are flat arrays, which we can read by region. */
async function openClassic(request: ReadRequest, store: ByteStore): Promise<StoredArray> {
  const header = new NetCDFReader(await readUpTo(store, 0, MAX_HEADER_BYTES));
  const { dimensions, recordDimension, variables = [] } = header;
  const numeric = variables.filter(({ type }) => type in storedTypes);
  // With one record variable, records are not padded to whole words.
  const recordBytes =
    variables.filter(({ record }) => record).length > 1 ? recordDimension.recordStep : undefined;

  function gridOf(variable: Variable): ReadableGrid {
    const lengths = variable.dimensions.map((id) => dimensions[id]!.size || recordDimension.length);
    const shape = checkedShape(store.name, lengths).toReversed();
    const encoding = { stored: typeOf(variable), bigEndian: true };
    const stored = flatGrid(store, {
      start: variable.offset,
      shape,
      encoding,
      recordBytes: variable.record
        ? (recordBytes ?? cellCount(shape.slice(0, -1)) * encodedSize(encoding))
        : undefined,
    });
    return rescale(stored, unpackingOf(attributesOf(variable), stored.type));
  }

  async function stepAlong(dimension: string): Promise<number | undefined> {
    const coordinates = numeric.find(({ name }) => name === dimension);
    return coordinates && evenStep(await readAll(gridOf(coordinates), 'f64'));
  }

  const members = numeric.map((variable) => ({ ...variable, rank: variable.dimensions.length }));
  const variable = chooseMember(request, members);
  const grid = gridOf(variable);
  const names = variable.dimensions.map((id) => dimensions[id]!.name).reverse();
  const spacing = await Promise.all(names.map(async (name) => (await stepAlong(name)) ?? 1));
  return {
    grid: { ...grid, metadata: { axes: axesNamed(names), spacing } },
    format: 'NetCDF',
    numberType: typeOf(variable),
    close: store.close,
  };
}
