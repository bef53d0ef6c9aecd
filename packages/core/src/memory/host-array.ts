/** Turns what callers pass as contents into typed arrays, without changing a value in silence. */
import { scalarProblem } from '../arguments/scalar.js';
import { show, withArticle } from '../checks.js';
import { ArgumentError, OutOfMemoryError, UnsupportedError } from '../errors.js';
import { maxArrayLength } from '../host/host.js';
import {
  isTypedArray,
  isTypedArrayType,
  scalarOf,
  typeOfArray,
  type TypedArray,
  type TypedArrayType,
} from './typed-array.js';

export function checkArrayType<T extends TypedArrayType>(type: T): T {
  if (isTypedArrayType(type)) return type;
  throw new ArgumentError(
    `Expected a typed array's class, such as Float32Array, not ${show(type)}.`,
  );
}

export function allocateArray<T extends TypedArray>(type: TypedArrayType<T>, length: number): T {
  if (length > maxArrayLength) {
    throw new UnsupportedError(
      `A typed array holds at most ${maxArrayLength} elements, not ${length}. Work in parts.`,
    );
  }
  try {
    return new type(length);
  } catch (cause) {
    const bytes = length * type.BYTES_PER_ELEMENT;
    throw new OutOfMemoryError(`The host cannot allocate an array of ${bytes} bytes.`, { cause });
  }
}

/** A copy that is one even of a Node `Buffer`, whose `slice` shares its memory. */
export function copyArray<T extends TypedArray>(array: T): T {
  const copy = allocateArray(typeOfArray(array), array.length);
  copy.set(array as never);
  return copy;
}

function holds(array: unknown, type: TypedArrayType): boolean {
  return isTypedArray(array) && scalarOf(typeOfArray(array)) === scalarOf(type);
}

export function checkArray<T extends TypedArray>(
  array: unknown,
  type: TypedArrayType<T>,
  what: string,
): T {
  if (holds(array, type)) return array as T;
  throw new ArgumentError(`${what} must be ${withArticle(type.name)}, not ${show(array)}.`);
}

/** `values` itself if it is an array of `type`, and else a new array of its values. */
export function toArray<T extends TypedArray>(values: unknown, type: TypedArrayType<T>): T {
  if (holds(values, type)) return values as T;
  if (typeof values !== 'object' || values === null || !(Symbol.iterator in values)) {
    throw new ArgumentError(`Expected a length or an iterable of values, not ${show(values)}.`);
  }
  const list = Array.isArray(values) || isTypedArray(values) ? values : [...(values as [])];
  const scalar = scalarOf(type);
  const convert = scalar === 'long' || scalar === 'ulong' ? BigInt : Number;
  const array = allocateArray(type, list.length);
  for (let index = 0; index < list.length; index++) {
    const problem = scalarProblem(scalar, list[index]);
    if (problem) {
      throw new ArgumentError(`Element ${index} of ${withArticle(type.name)} ${problem}.`);
    }
    (array as TypedArray)[index] = convert(list[index]);
  }
  return array;
}

/** Like `toArray`, but a typed array of another kind is taken for the mistake that it is. */
export function toTransferArray<T extends TypedArray>(data: unknown, type: TypedArrayType<T>): T {
  return Array.isArray(data) ? toArray(data, type) : checkArray(data, type, 'The data');
}
