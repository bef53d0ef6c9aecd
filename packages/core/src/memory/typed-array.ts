import type { ScalarName } from '../program/signature.js';

/** Any of JavaScript's typed arrays. */
export type TypedArray =
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | BigInt64Array
  | BigUint64Array
  | Float32Array
  | Float64Array;

/** The class of a typed array, such as `Float32Array`. */
export interface TypedArrayType<T extends TypedArray = TypedArray> {
  new (length: number): T;
  readonly BYTES_PER_ELEMENT: number;
  readonly name: string;
}

/** What an array holds: `bigint` for 64-bit integers, else `number`. */
export type ElementOf<T extends TypedArray> = T[number];

/** Any array of the same kind as `T`, over whichever sort of memory. */
export type SameKind<T extends TypedArray> = {
  [Kind in TypedArray as Kind[typeof Symbol.toStringTag]]: Kind;
}[T[typeof Symbol.toStringTag]];

/** The class of the array that holds each scalar of OpenCL C. A `half` is held as its bits. */
export const scalarArrays: Readonly<Record<ScalarName, TypedArrayType>> = {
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
};

const arrayTypes = new Map<string, TypedArrayType>(
  [...Object.values(scalarArrays), Uint8ClampedArray].map((type) => [type.name, type]),
);

export function isTypedArray(value: unknown): value is TypedArray {
  return ArrayBuffer.isView(value) && arrayTypes.has((value as TypedArray)[Symbol.toStringTag]);
}

export function isTypedArrayType(value: unknown): value is TypedArrayType {
  return typeof value === 'function' && arrayTypes.has(value.name);
}

/** The built-in class of an array, also of a Node `Buffer` or one from another realm. */
export function typeOfArray<T extends TypedArray>(array: T): TypedArrayType<T> {
  return arrayTypes.get(array[Symbol.toStringTag]) as TypedArrayType<T>;
}

const scalarsByArray = new Map(
  Object.entries(scalarArrays)
    .filter(([scalar]) => scalar !== 'half')
    .map(([scalar, type]) => [type.name, scalar as ScalarName]),
);

/** The scalar that an array's elements are on the device. */
export function scalarOf(type: TypedArrayType): ScalarName {
  return scalarsByArray.get(type.name) ?? 'uchar';
}

/** An array of `type` over memory that exists already. */
export function viewOf<T extends TypedArray>(type: TypedArrayType<T>, memory: ArrayBuffer): T {
  return new (type as unknown as new (memory: ArrayBuffer) => T)(memory);
}

export function bytesOf(view: ArrayBufferView): Uint8Array {
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}
