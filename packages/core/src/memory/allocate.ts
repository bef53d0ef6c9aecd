import type { BufferDescriptor } from '../backend/memory.js';
import { checkCount, checkOptions, show } from '../checks.js';
import type { Context } from '../context/context.js';
import { requireCapability } from '../device/device.js';
import { ArgumentError, OutOfMemoryError } from '../errors.js';
import { accessOptionNames, checkAccess, type AccessOptions } from './access.js';
import { DeviceBuffer } from './buffer.js';
import { toArray } from './host-array.js';
import {
  isTypedArray,
  isTypedArrayType,
  typeOfArray,
  type TypedArray,
  type TypedArrayType,
} from './typed-array.js';

/** How a buffer is made. */
export interface BufferOptions extends AccessOptions {
  /** `false` saves the zeroing of a buffer that will be overwritten: it starts with any values. */
  readonly zeroed?: boolean;
}

/** What the arguments of `context.buffer` or `context.mirror` ask for. */
export interface Contents {
  readonly type: TypedArrayType;
  readonly length: number;
  /** Absent for zeros. It may be the caller's own array. */
  readonly data?: TypedArray;
  readonly options: BufferOptions;
}

export function readContents([first, second, third]: readonly unknown[]): Contents {
  if (isTypedArray(first)) {
    return { type: typeOfArray(first), length: first.length, data: first, options: second ?? {} };
  }
  if (!isTypedArrayType(first)) {
    throw new ArgumentError(
      `Memory cannot be made of ${show(first)} alone. Give a typed array, or a type with a ` +
        'length or values: (Float32Array, 1024) or (Float32Array, [1, 2, 3]).',
    );
  }
  const options = third ?? {};
  if (typeof second === 'number') {
    return { type: first, length: checkCount(second, 'The length'), options };
  }
  const data = toArray(second, first);
  return { type: first, length: data.length, data, options };
}

export function checkAllocation(context: Context, byteLength: number): void {
  const tooSmall = context.devices.find(({ limits }) => byteLength > limits.maxAllocation);
  if (!tooSmall) return;
  throw new OutOfMemoryError(
    `${byteLength} bytes are past the limit of ${tooSmall.name}, whose largest allocation ` +
      `(limits.maxAllocation) is ${tooSmall.limits.maxAllocation} bytes. Split the data.`,
  );
}

function allocate<T extends TypedArray>(
  context: Context,
  { type, length, options }: { type: TypedArrayType<T>; length: number; options: BufferOptions },
  host: Pick<BufferDescriptor, 'data' | 'storage'>,
): DeviceBuffer<T> {
  checkOptions(options, 'A buffer', [...accessOptionNames, 'zeroed']);
  const flags = checkAccess(options);
  const byteLength = length * type.BYTES_PER_ELEMENT;
  checkAllocation(context, byteLength);
  // No driver makes an empty buffer.
  const held = context.held.createBuffer(
    length > 0 ? { byteLength, ...flags, ...host } : { byteLength: 1, ...flags },
  );
  return new DeviceBuffer(context, held, { type, length, flags });
}

export function createBuffer(context: Context, args: readonly unknown[]): DeviceBuffer {
  const contents = readContents(args);
  const { data, options } = contents;
  const buffer = allocate(context, contents, { data });
  if (!data && options.zeroed !== false && !context.held.zeroesBuffers) {
    try {
      buffer.startZeroing();
    } catch (error) {
      buffer.close();
      throw error;
    }
  }
  return buffer;
}

export function wrapArray<T extends TypedArray>(
  context: Context,
  array: T,
  options: BufferOptions,
): DeviceBuffer<T> {
  requireCapability(context.devices, 'hostMemory', "A buffer over the caller's memory");
  if (!isTypedArray(array)) {
    throw new ArgumentError(`wrap takes a typed array, not ${show(array)}.`);
  }
  const contents = { type: typeOfArray(array), length: array.length, options };
  return allocate(context, contents, { storage: array });
}
