import { scalarArrays, type ScalarName, type TypedArray } from '@halocline/core';
import { Float16Array } from '@petamoriken/float16';

/** Bits after the point, and the exponent of the smallest normal number. */
export const floatFormats: Partial<Record<ScalarName, { precision: number; minExponent: number }>> =
  {
    half: { precision: 10, minExponent: -14 },
    float: { precision: 23, minExponent: -126 },
    double: { precision: 52, minExponent: -1022 },
  };

/** The same bytes as another type. */
export function reinterpret(array: TypedArray, scalar: ScalarName): TypedArray {
  const Type = scalarArrays[scalar];
  const result = new Type(Math.ceil(array.byteLength / Type.BYTES_PER_ELEMENT));
  new Uint8Array(result.buffer).set(
    new Uint8Array(array.buffer, array.byteOffset, array.byteLength),
  );
  return result;
}

/** A number as C would read it, in the form that `scalarArrays[scalar]` stores. */
export function parseNumber(text: string, scalar: ScalarName): number | bigint {
  if (scalar === 'half') return halfToBits(parseFloating(text));
  if (floatFormats[scalar]) return parseFloating(text);
  const magnitude = BigInt(text.replace(/^[-+]/, ''));
  const value = text.startsWith('-') ? -magnitude : magnitude;
  return scalar.endsWith('long') ? value : Number(BigInt.asUintN(32, value));
}

function parseFloating(text: string): number {
  const sign = text.startsWith('-') ? -1 : 1;
  const unsigned = text.replace(/^[-+]/, '').toLowerCase();
  if (unsigned.startsWith('inf')) return sign * Infinity;
  if (unsigned === 'nan') return NaN;
  const hexadecimal = /^0x([\da-f]*)\.?([\da-f]*)(?:p(.+))?$/.exec(unsigned);
  if (!hexadecimal) return sign * Number(unsigned);
  const [, whole = '', fraction = '', exponent = '0'] = hexadecimal;
  const significand = Number(`0x${whole}${fraction}`) / 16 ** fraction.length;
  return sign * significand * 2 ** Number(exponent);
}

function halfToBits(value: number): number {
  return new Uint16Array(Float16Array.of(value).buffer)[0]!;
}

export function halfFromBits(bits: number): number {
  return new Float16Array(Uint16Array.of(bits).buffer)[0]!;
}
