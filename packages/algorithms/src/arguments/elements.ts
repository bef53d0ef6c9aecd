import {
  ArgumentError,
  UnsupportedError,
  type Context,
  type TypedArrayType,
} from '@halocline/core';
import { show } from './checks.js';

/** A type of element, on both sides. */
export interface Element {
  readonly array: TypedArrayType;
  /** In OpenCL C. */
  readonly name: string;
  readonly kind: 'signed' | 'unsigned' | 'float';
  readonly bytes: number;
}

function element(array: TypedArrayType, name: string, kind: Element['kind']): Element {
  return { array, name, kind, bytes: array.BYTES_PER_ELEMENT };
}

export const INT = element(Int32Array, 'int', 'signed');
export const UINT = element(Uint32Array, 'uint', 'unsigned');
export const LONG = element(BigInt64Array, 'long', 'signed');
export const ULONG = element(BigUint64Array, 'ulong', 'unsigned');
export const FLOAT = element(Float32Array, 'float', 'float');
export const DOUBLE = element(Float64Array, 'double', 'float');

const elements = [
  element(Int8Array, 'char', 'signed'),
  element(Uint8Array, 'uchar', 'unsigned'),
  element(Uint8ClampedArray, 'uchar', 'unsigned'),
  element(Int16Array, 'short', 'signed'),
  element(Uint16Array, 'ushort', 'unsigned'),
  ...[INT, UINT, LONG, ULONG, FLOAT, DOUBLE],
];

export function elementOf(type: unknown, what = 'The type'): Element {
  const found = elements.find(
    ({ array }) => typeof type === 'function' && array.name === type.name,
  );
  if (found) return found;
  throw new ArgumentError(
    `${what} must be the class of a typed array, such as Float32Array, not ${show(type)}.`,
  );
}

/** The unsigned integer of the same size, which moves an element without computing with it. */
export function bitsOf({ bytes }: Element): Element {
  return elements.find((other) => other.kind === 'unsigned' && other.bytes === bytes)!;
}

/** The least and the greatest value of an integer type. */
export function rangeOf({ kind, bytes }: Element): [bigint, bigint] {
  const count = 1n << BigInt(8 * bytes);
  return kind === 'signed' ? [-count / 2n, count / 2n - 1n] : [0n, count - 1n];
}

/** The least and the greatest value, in OpenCL C. */
export function limitsOf(type: Element): [string, string] {
  if (type.kind === 'float') return ['-INFINITY', 'INFINITY'];
  const greatest = `${rangeOf(type)[1]}${type.kind === 'signed' ? 'l' : 'ul'}`;
  return [type.kind === 'signed' ? `(-${greatest} - 1)` : '0', greatest];
}

export function requireSupport(context: Context, types: readonly Element[]): void {
  const lacking = context.devices.find(({ capabilities }) => !capabilities.fp64);
  if (!lacking || !types.includes(DOUBLE)) return;
  throw new UnsupportedError(
    `${lacking.name} cannot compute with a Float64Array: it lacks the capability fp64. ` +
      'Use a Float32Array, or an OpenCL device that has it.',
  );
}
