import type { ScalarName, TypedArray, TypedArrayType } from '@halocline/core';

/** A `half` is held as its bits. */
export const arrayTypes = {
  char: Int8Array,
  uchar: Uint8Array,
  short: Int16Array,
  ushort: Uint16Array,
  int: Int32Array,
  uint: Uint32Array,
  long: BigInt64Array,
  ulong: BigUint64Array,
  half: Uint16Array,
  float: Float32Array,
  double: Float64Array,
} as const satisfies Record<ScalarName, TypedArrayType>;

/** Bits after the point, and the exponent of the smallest normal number. */
export const floatFormats: Partial<Record<ScalarName, { precision: number; minExponent: number }>> =
  {
    half: { precision: 10, minExponent: -14 },
    float: { precision: 23, minExponent: -126 },
    double: { precision: 52, minExponent: -1022 },
  };

/** The same bytes as another type. */
export function reinterpret(array: TypedArray, scalar: ScalarName): TypedArray {
  const Type = arrayTypes[scalar];
  const result = new Type(Math.ceil(array.byteLength / Type.BYTES_PER_ELEMENT));
  new Uint8Array(result.buffer).set(
    new Uint8Array(array.buffer, array.byteOffset, array.byteLength),
  );
  return result;
}

/** A number as C would read it, in the form that `arrayTypes[scalar]` stores. */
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
  if (Number.isNaN(value)) return 0x7e00;
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  const magnitude = Math.min(Math.abs(value), 2 ** 16);
  const exponent = Math.max(-14, Math.floor(Math.log2(magnitude)));
  const steps = magnitude / 2 ** (exponent - 10);
  const nearestEven = steps % 1 === 0.5 ? 2 * Math.round(steps / 2) : Math.round(steps);
  return sign | (((exponent + 14) << 10) + nearestEven);
}

export function halfFromBits(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24);
}
