import {
  UnsupportedError,
  type Access,
  type BackendBuffer,
  type BackendImage,
  type BackendSampler,
  type BufferDescriptor,
  type ChannelOrder,
  type ChannelType,
  type HostAccess,
  type ImageDescriptor,
  type SamplerDescriptor,
} from '@halocline/core';
import type { Handle } from './addon/binding.js';
import { CL } from './addon/constants.js';
import { attempt, codeOf, translate } from './addon/failure.js';
import { addon } from './addon/load.js';
import { Held } from './held.js';
import type { Submitter } from './queue/submitter.js';

/** What memory needs of its context. */
export interface MemoryHost {
  readonly native: Handle<'context'>;
  readonly submitter: Submitter;
}

const accessFlags: Record<Access, number> = {
  read: CL.MEM_READ_ONLY,
  write: CL.MEM_WRITE_ONLY,
  'read-write': CL.MEM_READ_WRITE,
};

const hostAccessFlags: Record<HostAccess, number> = {
  read: CL.MEM_HOST_READ_ONLY,
  write: CL.MEM_HOST_WRITE_ONLY,
  none: CL.MEM_HOST_NO_ACCESS,
  'read-write': 0,
};

const channelOrders: Record<ChannelOrder, number> = {
  r: CL.R,
  a: CL.A,
  intensity: CL.INTENSITY,
  luminance: CL.LUMINANCE,
  rg: CL.RG,
  ra: CL.RA,
  rgba: CL.RGBA,
  bgra: CL.BGRA,
  argb: CL.ARGB,
};

const channelTypes: Record<ChannelType, number> = {
  unorm8: CL.UNORM_INT8,
  snorm8: CL.SNORM_INT8,
  unorm16: CL.UNORM_INT16,
  snorm16: CL.SNORM_INT16,
  uint8: CL.UNSIGNED_INT8,
  sint8: CL.SIGNED_INT8,
  uint16: CL.UNSIGNED_INT16,
  sint16: CL.SIGNED_INT16,
  uint32: CL.UNSIGNED_INT32,
  sint32: CL.SIGNED_INT32,
  float16: CL.HALF_FLOAT,
  float32: CL.FLOAT,
};

const addressingModes: Record<SamplerDescriptor['addressing'], number> = {
  none: CL.ADDRESS_NONE,
  'clamp-to-edge': CL.ADDRESS_CLAMP_TO_EDGE,
  clamp: CL.ADDRESS_CLAMP,
  repeat: CL.ADDRESS_REPEAT,
  'mirrored-repeat': CL.ADDRESS_MIRRORED_REPEAT,
};

const filterModes = { nearest: CL.FILTER_NEAREST, linear: CL.FILTER_LINEAR };

export class OpenCLBuffer extends Held<'memory'> implements BackendBuffer {
  constructor(
    native: Handle<'memory'>,
    readonly byteLength: number,
    private readonly host: MemoryHost,
    /** The caller's array, which must outlive every command that uses the buffer. */
    private storage?: ArrayBufferView,
  ) {
    super(native, host.submitter);
  }

  createSubBuffer(byteOffset: number, byteLength: number): BackendBuffer {
    const native = attempt('create a sub-buffer', () =>
      addon.createSubBuffer(this.native, byteOffset, byteLength),
    );
    return new OpenCLBuffer(native, byteLength, this.host);
  }

  override release(): void {
    super.release();
    if (this.storage) this.submitter.pendingWork.after(() => (this.storage = undefined));
  }
}

export function createBuffer(host: MemoryHost, descriptor: BufferDescriptor): BackendBuffer {
  const { byteLength, access, hostAccess, data, storage } = descriptor;
  const hostFlags = (data ? CL.MEM_COPY_HOST_PTR : 0) | (storage ? CL.MEM_USE_HOST_PTR : 0);
  const flags = accessFlags[access] | hostAccessFlags[hostAccess] | hostFlags;
  const native = attempt(`allocate ${byteLength} bytes`, () =>
    addon.createBuffer(host.native, flags, byteLength, data ?? storage),
  );
  return new OpenCLBuffer(native, byteLength, host, storage);
}

export function createImage(host: MemoryHost, descriptor: ImageDescriptor): BackendImage {
  const { dimensions, size, format, access, data } = descriptor;
  const layout = [channelOrders[format.channels], channelTypes[format.type], dimensions] as const;
  try {
    const native = addon.createImage(host.native, accessFlags[access], ...layout, size, data);
    return new Held(native, host.submitter);
  } catch (error) {
    if (!codeOf(error)?.includes('IMAGE_FORMAT')) throw translate(error, 'create an image');
    throw new UnsupportedError(
      `The device has no ${dimensions}-D images of ${format.channels} and ${format.type}. ` +
        'Every device has rgba of each integer and float type.',
    );
  }
}

/** A sampler that its context releases: PoCL keeps no reference for the launches that use one. */
class SharedSampler extends Held<'sampler'> {
  override release(): void {}
}

/** A context's samplers, one of each kind. */
export class Samplers {
  readonly #known = new Map<string, SharedSampler>();

  constructor(private readonly host: MemoryHost) {}

  get({ normalized, addressing, filter }: SamplerDescriptor): BackendSampler {
    const key = [normalized, addressing, filter].join();
    const native =
      this.#known.get(key)?.native ??
      attempt('create a sampler', () =>
        addon.createSampler(
          this.host.native,
          normalized,
          addressingModes[addressing],
          filterModes[filter],
        ),
      );
    const sampler = new SharedSampler(native, this.host.submitter);
    this.#known.set(key, sampler);
    return sampler;
  }

  releaseAll(): void {
    for (const { native } of this.#known.values()) addon.release(native);
  }
}
