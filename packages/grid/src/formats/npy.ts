import { cutOff, damaged, unsupported } from '../model/errors.js';
import { axisView } from '../model/views.js';
import { type ByteStore, closingOnFailure, openBytes, readUpTo } from '../storage/bytes.js';
import { descriptorOf, parseDescriptor, unreadableType } from '../storage/encoding.js';
import { type FlatArray, flatGrid } from '../storage/flat-grid.js';
import { createFlat } from './flat-writer.js';
import {
  checkedShape,
  likeInput,
  type Reader,
  type StoredArray,
  type WriteRequest,
  type Writer,
} from './format.js';

const MAGIC = Buffer.from('\x93NUMPY', 'latin1');
const ALIGNMENT = 64;
/** No header of an array of numbers comes near this. */
export const MAX_HEADER_BYTES = 2 ** 16;

interface NpyHeader extends FlatArray {
  readonly fortranOrder: boolean;
}

export function parseNpyHeader(name: string, bytes: Buffer): NpyHeader {
  const invalid = (reason: string): Error => damaged(name, '.npy', reason);
  if (bytes.length < 12 || !bytes.subarray(0, MAGIC.length).equals(MAGIC)) {
    throw invalid('it does not start like one');
  }
  const version = bytes[6]!;
  if (version < 1 || version > 3) {
    throw unsupported(name, `version ${version} of .npy`, 'Save it with version 1, 2 or 3.');
  }
  const lengthBytes = version === 1 ? 2 : 4;
  const start = 8 + lengthBytes + bytes.readUIntLE(8, lengthBytes);
  if (start > MAX_HEADER_BYTES) throw invalid(`its header claims to be ${start} bytes long`);
  if (start > bytes.length) throw cutOff(name, start, bytes.length);

  // The header is a Python dictionary, whose keys may come in any order.
  const text = bytes.toString('utf8', 8 + lengthBytes, start);
  const valueOf = (key: string, pattern: string): string => {
    const value = new RegExp(`['"]${key}['"]\\s*:\\s*${pattern}`).exec(text)?.[1];
    if (value === undefined) throw invalid(`its header has no ${key}`);
    return value;
  };
  if (valueOf('descr', '(.)') === '[') throw unreadableType(name, 'record');
  const encoding = parseDescriptor(name, valueOf('descr', `['"]([^'"]*)`));
  const fortranOrder = valueOf('fortran_order', '(True|False)') === 'True';
  const lengths = valueOf('shape', '\\(([^)]*)\\)').split(',');
  const listed = checkedShape(
    name,
    lengths.filter((length) => length.trim()).map((length) => Number(length.replace(/L\s*$/, ''))),
  );
  return { start, encoding, fortranOrder, shape: fortranOrder ? listed : listed.toReversed() };
}

/** The array in a store, which it takes over. */
export function npyIn(store: ByteStore): Promise<StoredArray> {
  return closingOnFailure(store, async () => {
    const header = parseNpyHeader(store.name, await readUpTo(store, 0, MAX_HEADER_BYTES));
    const stored = flatGrid(store, header);
    // x is NumPy's last axis, whatever the order in memory.
    const grid = header.fortranOrder
      ? axisView(stored, [...header.shape.keys()].reverse())
      : stored;
    return { grid, format: 'NumPy', numberType: header.encoding.stored, close: store.close };
  });
}

export const read: Reader = async ({ path }) => npyIn(await openBytes(path));

export function npyHeader({ shape, type }: WriteRequest): Buffer {
  const tuple = shape.toReversed().join(', ') + (shape.length === 1 ? ',' : '');
  const text = `{'descr': '${descriptorOf(type)}', 'fortran_order': False, 'shape': (${tuple}), }`;
  const header = Buffer.alloc(Math.ceil((11 + text.length) / ALIGNMENT) * ALIGNMENT, ' ');
  header.set([...MAGIC, 1, 0]);
  header.writeUInt16LE(header.length - 10, 8);
  header.write(text, 10);
  header.write('\n', header.length - 1);
  return header;
}

export const writer: Writer = {
  joinable: true,
  arrange: likeInput,
  create: (request) => createFlat(request, { header: npyHeader(request) }),
};
