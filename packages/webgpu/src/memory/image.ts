import { encodeImageHeader, imageHeaderBytes } from '@halocline/compiler';
import {
  bytesPerPixel,
  UnsupportedError,
  type BackendSampler,
  type ChannelOrder,
  type ChannelType,
  type ImageDescriptor,
  type Placement,
  type SamplerDescriptor,
  type Triple,
} from '@halocline/core';
import type { Timeline } from '../queue/timeline.js';
import { Allocation, WebGpuBuffer } from './buffer.js';

// OpenCL's own codes, which kernels can ask an image for.
const channelOrders: Record<ChannelOrder, number> = {
  r: 0x10b0,
  a: 0x10b1,
  rg: 0x10b2,
  ra: 0x10b3,
  rgba: 0x10b5,
  bgra: 0x10b6,
  argb: 0x10b7,
  intensity: 0x10b8,
  luminance: 0x10b9,
};

const channelTypes: Record<ChannelType, number> = {
  snorm8: 0x10d0,
  snorm16: 0x10d1,
  unorm8: 0x10d2,
  unorm16: 0x10d3,
  sint8: 0x10d7,
  sint16: 0x10d8,
  sint32: 0x10d9,
  uint8: 0x10da,
  uint16: 0x10db,
  uint32: 0x10dc,
  float16: 0x10dd,
  float32: 0x10de,
};

/** An image is a buffer with a header. Kernels sample it themselves, so every format works. */
export class WebGpuImage extends WebGpuBuffer {
  readonly #pixelBytes: number;
  readonly #size: Triple;

  constructor(timeline: Timeline, { size, format, data }: ImageDescriptor) {
    const [width, height, depth] = size;
    const byteLength = imageHeaderBytes + width * height * depth * bytesPerPixel(format);
    const { name, limits } = timeline.gpu.info;
    if (byteLength > limits.maxBinding) {
      throw new UnsupportedError(
        `The image takes ${byteLength} bytes, but limits.maxBinding on ${name} is ` +
          `${limits.maxBinding}. Split it into smaller images.`,
      );
    }
    const channelOrder = channelOrders[format.channels];
    const channelType = channelTypes[format.type];
    const header = encodeImageHeader({ width, height, depth, channelOrder, channelType });
    super(new Allocation(timeline, byteLength, [header, data]), 0, byteLength);
    this.#pixelBytes = bytesPerPixel(format);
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

const addressingFlags: Record<SamplerDescriptor['addressing'], number> = {
  none: 0,
  'clamp-to-edge': 2,
  clamp: 4,
  repeat: 6,
  'mirrored-repeat': 8,
};

const filterFlags: Record<SamplerDescriptor['filter'], number> = { nearest: 0x10, linear: 0x20 };

/** A sampler is one word of OpenCL's `CLK_` flags. */
export class WebGpuSampler implements BackendSampler {
  readonly flags: number;

  constructor({ normalized, addressing, filter }: SamplerDescriptor) {
    this.flags = Number(normalized) | addressingFlags[addressing] | filterFlags[filter];
  }

  release(): void {}
}
