import { encodeImageHeader, imageHeaderBytes } from '@halocline/compiler';
import {
  pixelLayoutOf,
  UnsupportedError,
  type ImageDescriptor,
  type Placement,
  type Triple,
} from '@halocline/core';
import type { Timeline } from '../queue/timeline.js';
import { Allocation, WebGpuBuffer } from './buffer.js';

/** An image is a buffer with a header. Kernels sample it themselves, so every format works. */
export class WebGpuImage extends WebGpuBuffer {
  readonly #pixelBytes: number;
  readonly #size: Triple;

  constructor(timeline: Timeline, { size, format, data }: ImageDescriptor) {
    const [width, height, depth] = size;
    const { byteLength: pixelBytes, ...codes } = pixelLayoutOf(format);
    const byteLength = imageHeaderBytes + width * height * depth * pixelBytes;
    const { name, limits } = timeline.gpu.info;
    if (byteLength > limits.maxBinding) {
      throw new UnsupportedError(
        `The image takes ${byteLength} bytes, but limits.maxBinding on ${name} is ` +
          `${limits.maxBinding}. Split it into smaller images.`,
      );
    }
    const header = encodeImageHeader({ width, height, depth, ...codes });
    super(new Allocation(timeline, byteLength, [header, data]), 0, byteLength);
    this.#pixelBytes = pixelBytes;
    this.#size = size;
  }

  /** Where the box of pixels that starts at `origin` lies in the buffer. */
  placementAt([x, y, z]: Triple): Placement {
    const rowPitch = this.#size[0] * this.#pixelBytes;
    const slicePitch = rowPitch * this.#size[1];
    const offset = imageHeaderBytes + x * this.#pixelBytes + y * rowPitch + z * slicePitch;
    return { offset, rowPitch, slicePitch };
  }

  /** The size of a box of pixels, with its width in bytes. */
  blockSize([width, height, depth]: Triple): Triple {
    return [width * this.#pixelBytes, height, depth];
  }
}
