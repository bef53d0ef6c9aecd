import { readAll } from '../../memory/transfer.js';
import { cellCount } from '../../model/box.js';
import { damaged, decoding, unsupported } from '../../model/errors.js';
import type { ReadableGrid } from '../../model/grid.js';
import { type ByteStore, closingOnFailure, openBytes, readUpTo } from '../../storage/bytes.js';
import { encodedSize, unreadableType } from '../../storage/encoding.js';
import { flatGrid } from '../../storage/flat-grid.js';
import type { Dimension } from '../cf/axes.js';
import { metadataOf } from '../cf/saved.js';
import { meantType, unpacked } from '../cf/unpacking.js';
import { auxiliaryTest } from '../cf/variable.js';
import {
  checkedShape,
  chooseMember,
  type Reader,
  type ReadRequest,
  type StoredArray,
} from '../format.js';
import {
  type ClassicHeader,
  type ClassicVariable,
  parseClassicHeader,
  ShortHeader,
} from './header.js';

const USUAL_HEADER_BYTES = 2 ** 16;
const MAX_HEADER_BYTES = 2 ** 28;

/** Formats that share these extensions, by their first four bytes. */
const lookalikes: Readonly<Record<string, readonly [format: string, advice: string]>> = {
  '0e031301': ['the format HDF4', 'Convert it with h4toh5.'],
  cdf30001: ["NASA's Common Data Format", 'Convert it to NetCDF.'],
  cdf26002: ["NASA's Common Data Format", 'Convert it to NetCDF.'],
};

/** Classic NetCDF, or else HDF5, which is also what NetCDF-4 is. */
export const read: Reader = async (request) => {
  const store = await openBytes(request.path);
  return closingOnFailure(store, async () => {
    const magic = await readUpTo(store, 0, 4);
    const lookalike = lookalikes[magic.toString('hex')];
    if (lookalike) throw unsupported(request.path, ...lookalike);
    if (!magic.toString('latin1').startsWith('CDF')) {
      return (await import('../hdf5/read.js')).openHdf5(request, store);
    }
    if (![1, 2, 5].includes(magic[3]!))
      throw damaged(store.name, 'NetCDF', 'its version is unknown');
    return decoding(request.path, 'NetCDF', () => openClassic(request, store));
  });
};

/** Nothing says how long the header is. */
async function readHeader(store: ByteStore, length = USUAL_HEADER_BYTES): Promise<ClassicHeader> {
  try {
    return parseClassicHeader(await readUpTo(store, 0, length));
  } catch (error) {
    const limit = Math.min(store.size, MAX_HEADER_BYTES);
    if (error instanceof ShortHeader && error.needed <= limit) {
      return readHeader(store, 4 * error.needed);
    }
    throw error;
  }
}

function bytesInRecord({ lengths, stored = 'u8' }: ClassicVariable): number {
  return cellCount(lengths.slice(1)) * encodedSize({ stored });
}

async function openClassic(request: ReadRequest, store: ByteStore): Promise<StoredArray> {
  const { variables, records } = await readHeader(store);
  const interleaved = variables.filter(({ lengths }) => lengths[0] === 0);
  // With one record variable, records are not padded to whole words.
  const word = interleaved.length > 1 ? 4 : 1;
  const recordBytes = interleaved.reduce(
    (sum, variable) => sum + Math.ceil(bytesInRecord(variable) / word) * word,
    0,
  );
  const recordCount =
    records ?? Math.floor((store.size - (interleaved[0]?.start ?? 0)) / recordBytes);

  function valuesOf(variable: ClassicVariable): Promise<ReadableGrid> {
    const { name, attributes, stored, start, lengths } = variable;
    const named = { ...store, name: `${store.name}:${name}` };
    if (!stored) throw unreadableType(named.name, 'text');
    const inRecords = lengths[0] === 0;
    const grid = flatGrid(named, {
      start,
      shape: checkedShape(
        named.name,
        inRecords ? lengths.with(0, recordCount) : lengths,
      ).toReversed(),
      encoding: { stored: meantType(attributes, stored), bigEndian: true },
      recordBytes: inRecords ? recordBytes : undefined,
    });
    return unpacked({ grid, attributes, stored, prefilled: true });
  }

  async function dimensionCalled(name: string): Promise<Dimension> {
    const found = variables.find(
      (other) => other.name === name && other.dimensions.join() === name,
    );
    if (!found?.stored) return { name };
    return {
      name,
      attributes: found.attributes,
      values: await readAll(await valuesOf(found), 'f64'),
    };
  }

  const isAuxiliary = auxiliaryTest(variables);
  const variable = chooseMember(
    request,
    variables.map((variable) => ({
      ...variable,
      rank: variable.stored ? variable.lengths.length : 0,
      auxiliary: !variable.stored || isAuxiliary(variable),
    })),
  );
  const grid = await valuesOf(variable);
  const dimensions = await Promise.all(variable.dimensions.toReversed().map(dimensionCalled));
  return {
    grid: { ...grid, metadata: metadataOf(variable.attributes, dimensions) },
    format: 'NetCDF',
    numberType: meantType(variable.attributes, variable.stored!),
    close: store.close,
  };
}
