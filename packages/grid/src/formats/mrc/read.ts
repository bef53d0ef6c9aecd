/** The maps, tomograms and image stacks of electron microscopy and crystallography. */
import { cellCount, type Shape } from '../../model/box.js';
import { cutOff, damaged, unsupported } from '../../model/errors.js';
import { geometryOfAxes, placement, SPACE, type StatedAxis } from '../../model/geometry.js';
import type { GridMetadata } from '../../model/grid.js';
import { type ByteStore, closingOnFailure, openBytes, readUpTo } from '../../storage/bytes.js';
import { encodedSize, type StoredType, unreadableType } from '../../storage/encoding.js';
import { flatGrid } from '../../storage/flat-grid.js';
import { inflate, isGzip, peekGzip } from '../../storage/inflate.js';
import { recordStore } from '../../storage/records.js';
import { checkedShape, type Reader, type StoredArray } from '../format.js';
import {
  edgesOf,
  HEADER_BYTES,
  modes,
  type MrcHeaders,
  offsets,
  placeAt,
  UNKNOWN_UNIT_LABEL,
  VOLUME_STACK,
} from './header.js';

const FORMAT = 'MRC';
const [RGB_MODE, FOUR_BIT_MODE] = [16, 101];
const IMOD_STAMP = 1146047817;
const imodFlags = { signedBytes: 1, standardOrigin: 4, fourBitBytes: 16 };

type Field = keyof typeof offsets;

class Header {
  readonly bigEndian: boolean;

  constructor(readonly bytes: Buffer) {
    // Old programs leave the machine stamp empty or wrong, but small numbers show the order.
    const isLarge = (offset: number): boolean => bytes.readUInt32LE(offset) >= 2 ** 16;
    const isBlank = bytes.readUInt32LE(offsets.axisOrder) === 0;
    this.bigEndian =
      isLarge(offsets.mode) ||
      isLarge(offsets.axisOrder) ||
      (isBlank && bytes[offsets.machineStamp] === 0x11);
  }

  integers(field: Field, count = 3): number[] {
    const read = this.bigEndian ? 'readInt32BE' : 'readInt32LE';
    return Array.from({ length: count }, (_, index) =>
      this.bytes[read](offsets[field] + 4 * index),
    );
  }

  integer(field: Field): number {
    return this.integers(field, 1)[0]!;
  }

  floats(field: Field): number[] {
    const read = this.bigEndian ? 'readFloatBE' : 'readFloatLE';
    return [0, 4, 8].map((offset) => this.bytes[read](offsets[field] + offset));
  }

  /** Undefined unless IMOD's conventions hold. */
  imodSays(flag: keyof typeof imodFlags): boolean | undefined {
    if (this.integer('imodStamp') !== IMOD_STAMP) return undefined;
    return (this.integer('imodFlags') & imodFlags[flag]) !== 0;
  }
}

/** Without the digits that a single-precision number does not have. */
function rounded(value: number): number {
  return Number(value.toPrecision(7));
}

function typeOf(path: string, header: Header): StoredType {
  const mode = header.integer('mode');
  if (mode === 3 || mode === 4) throw unreadableType(path, 'complex');
  if (mode === RGB_MODE || mode === FOUR_BIT_MODE) return 'u8';
  if (mode === 0) {
    if (header.imodSays('fourBitBytes')) {
      throw unsupported(path, "IMOD's two values to a byte in mode 0", 'Convert it with newstack.');
    }
    // Before 2014, bytes were often unsigned, and then the stated maximum can pass 127.
    const [min, max] = header.floats('statistics');
    return (header.imodSays('signedBytes') ?? !(min! >= 0 && max! > 127)) ? 'i8' : 'u8';
  }
  if (modes[mode]) return modes[mode];
  if (mode < 0 || mode > 255) throw damaged(path, FORMAT, `its mode is ${mode}`);
  throw unsupported(path, `mode ${mode}`, 'Save it in mode 2.');
}

/** For the columns, rows and sections: which of x, y and z each runs along. */
function axisOrderOf(path: string, header: Header): number[] {
  const order = header.integers('axisOrder');
  if (!order.some(Boolean)) return [0, 1, 2];
  if (order.toSorted().join() === '1,2,3') return order.map((axis) => axis - 1);
  throw unsupported(
    path,
    `the axis order ${order.join(', ')}`,
    'Set MAPC, MAPR and MAPS to an order of 1, 2 and 3.',
  );
}

function layoutOf(path: string, header: Header): { shape: Shape; metadata: GridMetadata } {
  const size = checkedShape(path, header.integers('size'));
  const order = axisOrderOf(path, header);
  const [sampling, group] = [header.integers('sampling'), header.integer('spaceGroup')];
  const spacing = header
    .floats('cellLengths')
    .map((length, axis) => rounded(length / sampling[axis]!));
  const unit = header.bytes.includes(UNKNOWN_UNIT_LABEL) ? null : 'Å';
  const axes = order.map((axis): StatedAxis => {
    const isKnown = spacing[axis]! > 0 && spacing[axis]! < Infinity;
    return { axis: SPACE[axis]!, ...(isKnown && { spacing: spacing[axis], unit }) };
  });
  const shape = [...size];
  const depth = sampling[order[2]!]!;
  if (group >= VOLUME_STACK && group <= 630) {
    if (!Number.isInteger(size[2]! / depth) || depth < 1) {
      throw damaged(path, FORMAT, `its ${size[2]} sections are no stack of volumes of ${depth}`);
    }
    shape.splice(2, 1, depth, size[2]! / depth);
    axes.push({ axis: 't' });
  } else if (order[2] === 2 && size[2] === 1) {
    shape.pop();
    axes.pop();
  } else if (
    order[2] === 2 &&
    ((group === 0 && depth === 1) || /\.(mrcs|st)(\.gz)?$/i.test(path))
  ) {
    // Tomograms of IMOD have space group 0 too, but count their sections in MZ.
    axes[2] = { axis: 't' };
  }
  if (header.integer('mode') === RGB_MODE) {
    shape.unshift(3);
    axes.unshift({ axis: 'c' });
  }

  const angles = header.floats('cellAngles').map((angle) => angle || 90);
  const edges = edgesOf(angles);
  const start = [0, 1, 2].map((axis) => header.integers('start')[order.indexOf(axis)]!);
  // Files from before 2000 have no signature, and other things where the origin is now.
  const isSigned = header.bytes.subarray(offsets.signature).indexOf('MAP') === 0;
  const sign = header.imodSays('standardOrigin') === false ? -1 : 1;
  const stated = isSigned ? header.floats('origin').map((place) => rounded(sign * place) + 0) : [];
  const origin = stated.some(Boolean)
    ? stated
    : start.some(Boolean)
      ? placeAt(start, edges, spacing)
      : undefined;
  const mrc: MrcHeaders = { start, sampling };
  const metadata = {
    ...geometryOfAxes(axes),
    ...placement({
      origin: spacing[0] ? origin : undefined,
      vectors: angles.some((angle) => angle !== 90) ? edges : undefined,
    }),
    headers: { mrc },
  };
  return { shape, metadata };
}

/** The low half of a byte comes first. */
function splitBytes(stored: Buffer, cells: Buffer, skipped: number): void {
  for (let cell = 0; cell < cells.length; cell++) {
    cells[cell] = (stored[(cell + skipped) >> 1]! >> (4 * ((cell + skipped) & 1))) & 15;
  }
}

async function openMap(path: string, file: ByteStore): Promise<StoredArray> {
  const isPacked = (await isGzip(file)) && (await readUpTo(file, 2, 1))[0] === 8;
  const bytes = isPacked ? await peekGzip(file) : await readUpTo(file, 0, HEADER_BYTES);
  if (bytes.length < HEADER_BYTES) throw cutOff(path, HEADER_BYTES, bytes.length);
  const header = new Header(bytes.subarray(0, HEADER_BYTES));
  const encoding = { stored: typeOf(path, header), bigEndian: header.bigEndian };
  // Only CCP4 maps have a skew; MRC2014 has its version amid that matrix.
  if (
    header.integer('skewFlag') === 1 &&
    header.imodSays('signedBytes') === undefined &&
    Math.floor(header.integer('version') / 10) !== 2014
  ) {
    throw unsupported(path, 'a skew transformation (LSKFLG)', 'Resample the map without one.');
  }
  const { shape, metadata } = layoutOf(path, header);
  const start = HEADER_BYTES + header.integer('extendedBytes');
  if (start < HEADER_BYTES) throw damaged(path, FORMAT, 'its extended header has a negative size');

  const isFourBit = header.integer('mode') === FOUR_BIT_MODE;
  const [cells, count] = [shape[0]!, cellCount(shape.slice(1))];
  const stride = isFourBit ? Math.ceil(cells / 2) : cells * encodedSize(encoding);
  const store = isPacked ? await inflate(file, 'gzip', start + count * stride) : file;
  const grid = isFourBit
    ? flatGrid(
        recordStore(
          store,
          { start, count, stride, cells, bitsPerCell: 4 },
          { cellBytes: 1, read: splitBytes },
        ),
        { start: 0, shape, encoding },
      )
    : flatGrid(store, { start, shape, encoding });
  const numberType = isFourBit ? 'u4' : encoding.stored;
  return { grid: { ...grid, metadata }, format: FORMAT, numberType, close: store.close };
}

export const read: Reader = async ({ path }) => {
  const file = await openBytes(path);
  return closingOnFailure(file, () => openMap(path, file));
};
