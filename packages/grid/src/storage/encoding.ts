import {
  arrayTypeOf,
  bytesPerCell,
  type CellArray,
  type ElementType,
  elementTypes,
} from '../model/element-type.js';
import { GridInputError } from '../model/errors.js';
import { halfArrayType, hasExtendedFloats, swapNatively } from './host.js';

/** Number types that files hold and grids do not, with the type that each is read as. */
const widenedTypes = {
  bool: { size: 1, type: 'u8', widen: (bytes) => bytes.map((byte) => Math.min(byte, 1)) },
  f16: { size: 2, type: 'f32', widen: widenHalves },
  i64: { size: 8, type: 'f64', widen: (bytes) => widenEach(bytes, 8, Float64Array, signedAt) },
  u64: { size: 8, type: 'f64', widen: (bytes) => widenEach(bytes, 8, Float64Array, unsignedAt) },
  f80: { size: 16, type: 'f64', widen: (bytes) => widenEach(bytes, 16, Float64Array, extendedAt) },
  f128: { size: 16, type: 'f64', widen: (bytes) => widenEach(bytes, 16, Float64Array, quadAt) },
} as const satisfies Record<string, Widening>;

interface Widening {
  readonly size: number;
  readonly type: ElementType;
  widen(bytes: Uint8Array): CellArray;
}

export type StoredType = ElementType | keyof typeof widenedTypes;

/** How a file spells one number. */
export interface Encoding {
  readonly stored: StoredType;
  readonly bigEndian?: boolean;
}

function wideningOf({ stored }: Encoding): Widening | undefined {
  return (widenedTypes as Partial<Record<StoredType, Widening>>)[stored];
}

export function encodedSize(encoding: Encoding): number {
  return wideningOf(encoding)?.size ?? bytesPerCell(encoding.stored as ElementType);
}

export function decodedType(encoding: Encoding): ElementType {
  return wideningOf(encoding)?.type ?? (encoding.stored as ElementType);
}

/** The numbers in `bytes`, which must be aligned. They may be changed, and shared with the result. */
export function decode(encoding: Encoding, bytes: Uint8Array): CellArray {
  const size = encodedSize(encoding);
  if (encoding.bigEndian) reverseEach(bytes, size);
  const widening = wideningOf(encoding);
  if (widening) return widening.widen(bytes);
  const Cells = arrayTypeOf(decodedType(encoding));
  return new Cells(bytes.buffer, bytes.byteOffset, bytes.length / size);
}

/** Swaps the byte order of numbers, in place. */
export function reverseEach(bytes: Uint8Array, size: number): Uint8Array {
  if (!swapNatively(bytes, size)) {
    for (let start = 0; start < bytes.length; start += size) {
      bytes.subarray(start, start + size).reverse();
    }
  }
  return bytes;
}

function widenEach(
  bytes: Uint8Array,
  size: number,
  Cells: new (length: number) => CellArray,
  numberAt: (view: DataView, offset: number) => number,
): CellArray {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const cells = new Cells(bytes.length / size);
  for (let index = 0; index < cells.length; index++) cells[index] = numberAt(view, index * size);
  return cells;
}

function signedAt(view: DataView, offset: number): number {
  return view.getInt32(offset + 4, true) * 2 ** 32 + view.getUint32(offset, true);
}

function unsignedAt(view: DataView, offset: number): number {
  return view.getUint32(offset + 4, true) * 2 ** 32 + view.getUint32(offset, true);
}

/** An IEEE 754 number from its sign and exponent bits, and its fraction in [0, 1). */
function ieee(head: number, exponentBits: number, fraction: number): number {
  const top = 2 ** exponentBits - 1;
  const [sign, exponent, bias] = [head > top ? -1 : 1, head & top, top >> 1];
  if (exponent === top) return fraction === 0 ? sign * Infinity : NaN;
  if (exponent === 0) return sign * fraction * 2 ** (1 - bias);
  return sign * (1 + fraction) * 2 ** (exponent - bias);
}

let halves: Float32Array | undefined;

function widenHalves({ buffer, byteOffset, length }: Uint8Array): Float32Array {
  if (!halves) {
    const everyHalf = new Uint16Array(2 ** 16).map((_, bits) => bits);
    halves = Float32Array.from(new (halfArrayType())(everyHalf.buffer));
  }
  const bits = new Uint16Array(buffer, byteOffset, length / 2);
  const cells = new Float32Array(bits.length);
  for (let index = 0; index < bits.length; index++) cells[index] = halves[bits[index]!]!;
  return cells;
}

/** The x87 format, which spells out the leading 1. */
function extendedAt(view: DataView, offset: number): number {
  const fraction = Number(BigInt.asUintN(63, view.getBigUint64(offset, true))) / 2 ** 63;
  return ieee(view.getUint16(offset + 8, true), 15, fraction);
}

function quadAt(view: DataView, offset: number): number {
  return ieee(view.getUint16(offset + 14, true), 15, unsignedAt(view, offset + 6) / 2 ** 64);
}

/** The type of a kind (`f`, `i` or `u`) and a size in bytes, if there is one. */
export function storedTypeOf(kind: string, size: number): StoredType | undefined {
  const name = `${kind}${size * 8}`;
  return [...elementTypes, ...Object.keys(widenedTypes)].includes(name)
    ? (name as StoredType)
    : undefined;
}

/** The encoding that NumPy and Zarr 2 spell like `<f4`. */
export function parseDescriptor(name: string, descriptor: string): Encoding {
  const [, order, kind = '', size] = /^([<>|=]?)([a-zA-Z])(\d*)/.exec(descriptor) ?? [];
  const stored = kind === 'b' ? 'bool' : storedTypeOf(kind, Number(size));
  if (!stored) throw unreadableType(name, kind === 'c' ? 'complex' : descriptor);
  // The file does not say which long double it holds: take this machine's.
  const isExtended = stored === 'f128' && hasExtendedFloats;
  return { stored: isExtended ? 'f80' : stored, bigEndian: order === '>' };
}

export function descriptorOf(type: ElementType): string {
  const size = bytesPerCell(type);
  return `${size === 1 ? '|' : '<'}${type[0]}${size}`;
}

export function unreadableType(name: string, type: string): GridInputError {
  return new GridInputError(
    type.startsWith('complex')
      ? `${name} holds complex numbers. Save the real part, the imaginary part or the magnitude.`
      : `${name} holds values of type ${type}, not plain numbers. Save an array of integers or floats.`,
  );
}
