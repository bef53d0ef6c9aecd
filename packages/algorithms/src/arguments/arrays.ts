import {
  ArgumentError,
  ClosedError,
  type Context,
  type DeviceBuffer,
  type MirroredArray,
  type TypedArray,
} from '@halocline/core';
import { show, withArticle } from './checks.js';

/** A buffer, a view of one, or a mirror. */
export type DeviceArray<T extends TypedArray = TypedArray> = DeviceBuffer<T> | MirroredArray<T>;

export function isDeviceArray(value: unknown): value is DeviceArray {
  return typeof value === 'object' && value !== null && ('subBuffer' in value || 'lend' in value);
}

/** How to mend the usual mistakes, as a sentence to append. */
export function hintFor(value: unknown): string {
  if (value instanceof Promise) return ' Await it first.';
  if (ArrayBuffer.isView(value)) return ' Make a buffer with context.buffer(array).';
  return Array.isArray(value) ? ' Make a buffer with context.buffer(Float32Array, values).' : '';
}

export function checkArray(value: unknown, what: string, context?: Context): void {
  if (!isDeviceArray(value)) {
    throw new ArgumentError(
      `${what} must be a buffer or a mirror, not ${show(value)}.${hintFor(value)}`,
    );
  }
  if (value.closed) throw new ClosedError(what);
  if (context && value.context !== context) {
    throw new ArgumentError(`${what} belongs to another context than the other arguments.`);
  }
}

export function checkLength(array: DeviceArray, what: string, length: number, other: string): void {
  if (array.length === length) return;
  throw new ArgumentError(
    `${what} has ${array.length} elements, but ${other} has ${length}. They must be equally long.`,
  );
}

export function overlap(a: DeviceArray, b: DeviceArray): boolean {
  return a === b || (!('lend' in a || 'lend' in b) && a.overlaps(b));
}

/** Work-items would read what others have written. */
export function checkApart(
  target: DeviceArray,
  what: string,
  input: DeviceArray,
  name: string,
): void {
  if ('lend' in target || 'lend' in input || target === input || !overlap(target, input)) return;
  // Views of all the same memory, in elements of one size, are as good as one array.
  const isSame = (a: DeviceBuffer, b: DeviceBuffer): boolean => {
    using first = a.subBuffer({ length: 1 });
    return a.byteLength === b.byteLength && a.length === b.length && first.overlaps(b);
  };
  if (isSame(target, input) && isSame(input, target)) return;
  throw new ArgumentError(`${what} overlaps ${name} in part. Give arrays that lie apart.`);
}

/** An array that takes a result. */
export function checkTarget(
  into: DeviceArray,
  call: string,
  result: { context: Context; type: { name: string }; length: number },
): void {
  const what = `The into of ${call}`;
  checkArray(into, what, result.context);
  checkLength(into, what, result.length, 'the result');
  if (into.type.name === result.type.name) return;
  throw new ArgumentError(
    `${what} must hold ${withArticle(result.type.name)}, not ${withArticle(into.type.name)}.`,
  );
}
