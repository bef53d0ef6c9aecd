import type { BackendBuffer, BufferDescriptor, HostAccess } from '@halocline/core';
import type { Handle } from '../addon/binding.js';
import { CL } from '../addon/constants.js';
import { attempt } from '../addon/failure.js';
import { addon } from '../addon/load.js';
import { Held } from '../held.js';
import { accessFlags, type MemoryHost } from './host.js';

const hostAccessFlags: Record<HostAccess, number> = {
  read: CL.MEM_HOST_READ_ONLY,
  write: CL.MEM_HOST_WRITE_ONLY,
  none: CL.MEM_HOST_NO_ACCESS,
  'read-write': 0,
};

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
    if (byteOffset === 0 && this.host.devices[0]!.quirks.subBuffersAreDear) {
      return new LeadingPart(this.native, byteLength, this.host);
    }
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

/** A kernel sees only where a buffer starts, so the parent's own object can stand for this. */
class LeadingPart extends OpenCLBuffer {
  override release(): void {}
}

/** A smaller buffer holds too few whole huge pages to gain by them. */
const LEAST_BYTES_IN_HUGE_PAGES = 8 << 20;

function suitsHugePages(
  { devices }: MemoryHost,
  { byteLength, storage }: BufferDescriptor,
): boolean {
  if (storage || byteLength < LEAST_BYTES_IN_HUGE_PAGES) return false;
  return devices.every(({ info, quirks }) => info.type === 'cpu' && quirks.computesInHostMemory);
}

export function createBuffer(host: MemoryHost, descriptor: BufferDescriptor): BackendBuffer {
  const { byteLength, access, hostAccess, data, storage } = descriptor;
  const hostFlags = (data ? CL.MEM_COPY_HOST_PTR : 0) | (storage ? CL.MEM_USE_HOST_PTR : 0);
  const flags = accessFlags[access] | hostAccessFlags[hostAccess] | hostFlags;
  const native = attempt(`allocate ${byteLength} bytes`, () =>
    addon.createBuffer(
      host.native,
      flags,
      byteLength,
      data ?? storage,
      suitsHugePages(host, descriptor),
    ),
  );
  return new OpenCLBuffer(native, byteLength, host, storage);
}
