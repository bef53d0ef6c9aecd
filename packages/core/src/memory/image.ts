import type { Access, BackendImage, HostAccess, ImageDescriptor } from '../backend/memory.js';
import type { Triple } from '../backend/queue.js';
import { checkChoice, checkOptions, checkTriple, show } from '../checks.js';
import type { Context } from '../context/context.js';
import { Resource } from '../context/resource.js';
import { requireCapability } from '../device/device.js';
import { ArgumentError, UnsupportedError } from '../errors.js';
import { commandOptionNames, type Command, type CommandOptions } from '../queue/command.js';
import type { Queue } from '../queue/queue.js';
import { accessOptionNames, checkAccess, requireHostAccess, type AccessOptions } from './access.js';
import { checkAllocation } from './allocate.js';
import { allocateArray, checkArray, toTransferArray } from './host-array.js';
import {
  channelOrders,
  channelTypes,
  pixelLayoutOf,
  type ChannelOrder,
  type ChannelType,
  type ImageFormat,
  type PixelArrays,
} from './image-format.js';
import type { TypedArray } from './typed-array.js';

/** The array that holds an image's pixels on the host: packed, with x varying fastest. */
export type Pixels<Type extends ChannelType> = PixelArrays[Type];

/** How an image is made. */
export interface ImageOptions<Type extends ChannelType = ChannelType> extends AccessOptions {
  /** Width and height; with a depth, it is a 3-D image. */
  readonly size: readonly number[];
  readonly format: ImageFormat<Type>;
  /** Its first pixels, which are copied. By default zeros. */
  readonly data?: Pixels<Type> | readonly number[];
}

/** A box of pixels. */
export interface ImageRegion {
  /** By default the image's first pixel. */
  readonly origin?: readonly number[];
  /** By default all from `origin` on. */
  readonly size?: readonly number[];
}

const regionOptions = ['origin', 'size', ...commandOptionNames];

function checkFormat(format: ImageFormat): ImageFormat {
  checkOptions(format, "An image's format", ['channels', 'type']);
  const orders = Object.keys(channelOrders) as ChannelOrder[];
  const types = Object.keys(channelTypes) as ChannelType[];
  return {
    channels: checkChoice(format.channels, 'format.channels', orders),
    type: checkChoice(format.type, 'format.type', types),
  };
}

function channelsIn(size: Triple, format: ImageFormat): number {
  return size[0] * size[1] * size[2] * channelOrders[format.channels].count;
}

function checkPixels<T extends TypedArray>(pixels: T, size: Triple, format: ImageFormat): T {
  const expected = channelsIn(size, format);
  if (pixels.length === expected) return pixels;
  throw new ArgumentError(
    `${size.join('x')} pixels of ${format.channels} take ${expected} elements, ` +
      `but the array has ${pixels.length}.`,
  );
}

/** Checks an image's options. The descriptor's data may be the caller's own array. */
export function describeImage(
  context: Context,
  options: ImageOptions,
): ImageDescriptor & { readonly data: TypedArray } {
  requireCapability(context.devices, 'images', 'An image');
  checkOptions(options, 'An image', ['size', 'format', 'data', ...accessOptionNames]);
  const dimensions = options.size?.length;
  if (dimensions !== 2 && dimensions !== 3) {
    throw new ArgumentError(`An image's size is two or three numbers, not ${show(options.size)}.`);
  }
  const size = checkTriple(options.size, "An image's size", 1, 1);
  for (const { name, limits } of context.devices) {
    const largest = dimensions === 2 ? limits.maxImage2d : limits.maxImage3d;
    if (largest.every((limit, axis) => size[axis]! <= limit)) continue;
    throw new UnsupportedError(
      `An image of ${options.size.join('x')} is past the limit of ${name}, ${largest.join('x')}.`,
    );
  }
  const format = checkFormat(options.format);
  checkAllocation(context, size[0] * size[1] * size[2] * pixelLayoutOf(format).byteLength);
  const type = channelTypes[format.type].array;
  const data = options.data
    ? checkPixels(toTransferArray<TypedArray>(options.data, type), size, format)
    : allocateArray<TypedArray>(type, channelsIn(size, format));
  return { dimensions, size, format, data, access: checkAccess(options).access };
}

/** A 2-D or 3-D image in device memory: the argument of an `image2d_t` or `image3d_t`. */
export class DeviceImage<Type extends ChannelType = ChannelType> extends Resource<BackendImage> {
  /** Width, height and, for a 3-D image, depth. */
  readonly size: readonly number[];
  readonly format: ImageFormat<Type>;
  /** What kernels may do with it. */
  readonly access: Access;
  /** What `read` and `write` may do with it. */
  readonly hostAccess: HostAccess;

  /** @internal */
  constructor(context: Context, options: ImageOptions<Type>) {
    const descriptor = describeImage(context, options);
    super(context, 'image', context.held.createImage!(descriptor));
    this.size = descriptor.size.slice(0, descriptor.dimensions);
    this.format = descriptor.format as ImageFormat<Type>;
    this.access = descriptor.access;
    this.hostAccess = checkAccess(options).hostAccess;
  }

  /** Copies a box of pixels to the host. The result is a new array, or `into`. */
  read(
    options: ImageRegion & CommandOptions & { readonly into?: Pixels<Type> } = {},
  ): Command<Pixels<Type>> {
    checkOptions(options, 'read', [...regionOptions, 'into']);
    requireHostAccess(this, 'read');
    const box = this.#box(options);
    const type = channelTypes[this.format.type].array;
    const host = options.into
      ? checkPixels(checkArray<TypedArray>(options.into, type, 'into'), box.size, this.format)
      : allocateArray<TypedArray>(type, channelsIn(box.size, this.format));
    const command = { kind: 'readImage', image: this.held, host, ...box } as const;
    return this.#begin(options).submit(host.length > 0 ? command : undefined, host as Pixels<Type>);
  }

  /** Copies pixels into a box. The array is borrowed: leave it alone until the write ends. */
  write(
    data: Pixels<Type> | readonly number[],
    options: ImageRegion & CommandOptions = {},
  ): Command {
    checkOptions(options, 'write', regionOptions);
    requireHostAccess(this, 'write');
    const box = this.#box(options);
    const pixels = toTransferArray<TypedArray>(data, channelTypes[this.format.type].array);
    const host = checkPixels(pixels, box.size, this.format);
    const command = { kind: 'writeImage', image: this.held, host, ...box } as const;
    return this.#begin(options).submit(host.length > 0 ? command : undefined, undefined);
  }

  /** Copies a box of pixels to another image of the same format. */
  copyTo(
    target: DeviceImage<Type>,
    options: ImageRegion & CommandOptions & { readonly targetOrigin?: readonly number[] } = {},
  ): Command {
    checkOptions(options, 'copyTo', [...regionOptions, 'targetOrigin']);
    const { channels, type } = this.format;
    const isAlike =
      target instanceof DeviceImage &&
      target.format.channels === channels &&
      target.format.type === type;
    if (!isAlike || target === this) {
      throw new ArgumentError(`The target must be another image of ${channels} and ${type}.`);
    }
    const { origin: sourceOrigin, size } = this.#box(options);
    const targetOrigin = target.#box({ origin: options.targetOrigin, size }).origin;
    const images = { source: this.held, target: target.heldFor(this.context) };
    const command = { kind: 'copyImage', ...images, sourceOrigin, targetOrigin, size } as const;
    return this.#begin(options).submit(size.includes(0) ? undefined : command, undefined);
  }

  #begin(options: CommandOptions): Queue {
    const queue = this.context.queueFor(options.queue);
    queue.follow(options.waitFor);
    return queue;
  }

  #box(region: ImageRegion): { origin: Triple; size: Triple } {
    const whole = checkTriple(this.size, 'size', 1);
    const origin = checkTriple(region.origin ?? 0, 'origin', 0);
    const rest = whole.map((extent, axis) => Math.max(extent - origin[axis]!, 0));
    const size = checkTriple(region.size ?? rest, 'size', 1);
    if (whole.every((extent, axis) => origin[axis]! + size[axis]! <= extent)) {
      return { origin, size };
    }
    throw new ArgumentError(
      `A box of ${size.join('x')} at (${origin.join(', ')}) does not fit in an image of ` +
        `${this.size.join('x')}.`,
    );
  }
}
