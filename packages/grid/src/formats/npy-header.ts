import { cutOff, damaged, unsupported } from '../model/errors.js';
import type { GridDescription } from '../model/grid.js';
import { axisView } from '../model/views.js';
import type { ByteStore } from '../storage/bytes.js';
import { descriptorOf, parseDescriptor, unreadableType } from '../storage/encoding.js';
import { type FlatArray, flatGrid } from '../storage/flat-grid.js';
import { checkedShape, type StoredArray } from './format.js';

const MAGIC = [...'\x93NUMPY'].map((letter) => letter.charCodeAt(0));
const ALIGNMENT = 64;
/** No header of an array of numbers comes near this. */
export const MAX_HEADER_BYTES = 2 ** 16;

interface NpyHeader extends FlatArray {
  readonly fortranOrder: boolean;
}

export function parseNpyHeader(name: string, bytes: Uint8Array): NpyHeader {
  const invalid = (reason: string): Error => damaged(name, '.npy', reason);
  if (bytes.length < 12 || MAGIC.some((byte, index) => bytes[index] !== byte)) {
    throw invalid('it does not start like one');
  }
  const version = bytes[6]!;
  if (version < 1 || version > 3) {
    throw unsupported(name, `version ${version} of .npy`, 'Save it with version 1, 2 or 3.');
  }
  const lengthBytes = version === 1 ? 2 : 4;
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const start = 8 + lengthBytes + view[version === 1 ? 'getUint16' : 'getUint32'](8, true);
  if (start > MAX_HEADER_BYTES) throw invalid(`its header claims to be ${start} bytes long`);
  if (start > bytes.length) throw cutOff(name, start, bytes.length);

  // The header is a Python dictionary, whose keys may come in any order.
  const text = new TextDecoder().decode(bytes.subarray(8 + lengthBytes, start));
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

/** The array that a header describes. */
export function npyArray(store: ByteStore, header: NpyHeader): StoredArray {
  const stored = flatGrid(store, header);
  // x is NumPy's last axis, whatever the order in memory.
  const grid = header.fortranOrder ? axisView(stored, [...header.shape.keys()].reverse()) : stored;
  return { grid, format: 'NumPy', numberType: header.encoding.stored, close: store.close };
}

export function npyHeader({ shape, type }: GridDescription): Uint8Array {
  const tuple = shape.toReversed().join(', ') + (shape.length === 1 ? ',' : '');
  const text = `{'descr': '${descriptorOf(type)}', 'fortran_order': False, 'shape': (${tuple}), }`;
  const length = Math.ceil((11 + text.length) / ALIGNMENT) * ALIGNMENT - 10;
  const padded = new TextEncoder().encode(`${text.padEnd(length - 1)}\n`);
  return Uint8Array.of(...MAGIC, 1, 0, length & 0xff, length >> 8, ...padded);
}
