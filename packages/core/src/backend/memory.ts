import type { ImageFormat } from '../memory/image-format.js';
import type { BackendResource } from './backend.js';

/** What kernels may do with a buffer or an image. */
export type Access = 'read' | 'write' | 'read-write';

/** What the host may do with a buffer or an image. */
export type HostAccess = Access | 'none';

/** How a buffer is to be made. */
export interface BufferDescriptor {
  /** At least 1, and not always a multiple of 4. */
  readonly byteLength: number;
  /** A hint: core enforces it. */
  readonly access: Access;
  /** A hint: core enforces it. */
  readonly hostAccess: HostAccess;
  /** The first contents, to be copied before `createBuffer` returns. */
  readonly data?: ArrayBufferView;
  /** With the capability `hostMemory`: the buffer's storage, to be kept alive while in use. */
  readonly storage?: ArrayBufferView;
}

/** Linear device memory. */
export interface BackendBuffer extends BackendResource {
  /**
   * A window on this buffer, at a multiple of `limits.subBufferAlignment`. It serves only as a
   * kernel's argument: core sends its transfers to the parent, and never nests windows.
   */
  createSubBuffer(byteOffset: number, byteLength: number): BackendBuffer;
}

/** How an image is to be made. */
export interface ImageDescriptor {
  readonly dimensions: 2 | 3;
  /** In pixels. A 2-D image has depth 1. */
  readonly size: readonly [number, number, number];
  readonly format: ImageFormat;
  readonly access: Access;
  /** Packed pixels, to be copied before `createImage` returns. Core always supplies them. */
  readonly data: ArrayBufferView;
}

/** A 2-D or 3-D image. */
export type BackendImage = BackendResource;

/** How a kernel reads an image. The names are OpenCL's. */
export interface SamplerDescriptor {
  /** Whether coordinates run from 0 to 1, instead of counting pixels. */
  readonly normalized: boolean;
  /** What lies outside the image. `clamp` gives the border colour, which is zero. */
  readonly addressing: 'none' | 'clamp-to-edge' | 'clamp' | 'repeat' | 'mirrored-repeat';
  readonly filter: 'nearest' | 'linear';
}

/** A sampler. */
export type BackendSampler = BackendResource;
