import type { DeviceInfo } from '../device/info.js';
import type {
  BackendBuffer,
  BackendImage,
  BackendSampler,
  BufferDescriptor,
  ImageDescriptor,
  SamplerDescriptor,
} from './memory.js';
import type { BackendProgram, BuildRequest, SavedProgram } from './program.js';
import type { BackendQueue } from './queue.js';

/**
 * A way to run kernels. Core checks every argument, range, limit and capability before it calls a
 * backend, never hands it an empty buffer, transfer or launch, and never uses a released object.
 * Sizes and offsets are in bytes. A device is named by its index in the context.
 */
export interface Backend {
  /** A short lower-case name, such as `opencl`. */
  readonly name: string;
  /** Finds the devices. A missing driver is a `problem` in the result, not a rejection. */
  discover(): Promise<Discovery>;
  /** Opens a context on discovered devices of one platform. */
  open(devices: readonly BackendDevice[], options: QueueDescriptor): Promise<BackendContext>;
}

/** What a backend found on this machine. */
export interface Discovery {
  readonly devices: readonly BackendDevice[];
  /** With no devices: why, and what to install. */
  readonly problem?: string;
}

/** A device, as its backend knows it. */
export interface BackendDevice {
  readonly info: DeviceInfo;
  /** The driver's own handle, with the capability `nativeHandles`. */
  readonly handle?: bigint;
}

/** Something that a backend holds for core. */
export interface BackendResource {
  /** The driver's own handle, with the capability `nativeHandles`. */
  readonly handle?: bigint;
  /** Called once. Commands that are already enqueued and use the resource must still run. */
  release(): void;
}

/** How a queue is to be made. */
export interface QueueDescriptor {
  /** Whether the queue's events report timings. */
  readonly profiling: boolean;
}

/** Devices that share memory and programs. Core releases it last, after all that it made. */
export interface BackendContext extends BackendResource {
  /** The queues that opened with the context, one for each device. */
  readonly queues: readonly BackendQueue[];
  /** Whether new buffers hold zeros. If not, core fills them. */
  readonly zeroesBuffers: boolean;

  /** A further queue. Core releases it once it has ended. */
  createQueue(device: number, descriptor: QueueDescriptor): BackendQueue;
  /** If memory runs out, it throws an `OutOfMemoryError`, or the commands that use it fail so. */
  createBuffer(descriptor: BufferDescriptor): BackendBuffer;
  /** Rejects with a `BuildError` if the source is at fault. It should not keep the process alive. */
  build(request: BuildRequest): Promise<BackendProgram>;

  /** With the capability `images`. Throws an `UnsupportedError` for a format that it lacks. */
  createImage?(descriptor: ImageDescriptor): BackendImage;
  /** With the capability `images`. */
  createSampler?(descriptor: SamplerDescriptor): BackendSampler;
  /** With the capability `binaries`. */
  load?(saved: SavedProgram): Promise<BackendProgram>;
  /** With the capability `pinnedMemory`. The memory is freed when the result is collected. */
  allocatePinned?(byteLength: number): ArrayBuffer;
  /** Detaches pinned memory at once, and frees it when no transfer uses it. */
  releasePinned?(memory: ArrayBuffer): void;
}
