import type {
  BackendBuffer,
  BackendContext,
  BackendImage,
  BackendProgram,
  BackendSampler,
  BufferDescriptor,
  BuildRequest,
  ImageDescriptor,
  QueueDescriptor,
  SamplerDescriptor,
  SavedProgram,
} from '@halocline/core';
import type { Handle } from './addon/binding.js';
import { attempt } from './addon/failure.js';
import { addon } from './addon/load.js';
import type { OpenCLDevice } from './device/device.js';
import type { Quirks } from './device/quirks.js';
import { Held } from './held.js';
import { createBuffer } from './memory/buffer.js';
import { createImage } from './memory/image.js';
import { Samplers } from './memory/sampler.js';
import { buildProgram, loadProgram } from './program/build.js';
import { OpenCLQueue } from './queue/queue.js';
import { Submitter } from './queue/submitter.js';

/** A queue that other code made. */
export interface ForeignQueue {
  readonly native: Handle<'queue'>;
  readonly device: bigint;
  readonly profiling: boolean;
}

export class OpenCLContext extends Held<'context'> implements BackendContext {
  readonly zeroesBuffers = false;
  readonly queues: readonly OpenCLQueue[];
  readonly #samplers = new Samplers(this);
  /** Each entry keeps its memory for as long as the ArrayBuffer over it lives. */
  readonly #pinned = new WeakMap<ArrayBufferLike, Handle<'pinned'>>();
  /** Runs nothing else, so that mapping pinned memory never waits for a kernel. */
  #mappingQueue: Handle<'queue'> | undefined;

  constructor(
    native: Handle<'context'>,
    readonly devices: readonly OpenCLDevice[],
    descriptor: QueueDescriptor,
    foreign?: ForeignQueue,
  ) {
    super(native, new Submitter());
    this.queues = devices.map(({ handle }, index) =>
      handle === foreign?.device
        ? new OpenCLQueue(foreign.native, index, foreign.profiling, this)
        : this.createQueue(index, descriptor),
    );
  }

  /** A context's devices are of one platform, so they share these. */
  get quirks(): Quirks {
    return this.devices[0]!.quirks;
  }

  createQueue(device: number, { profiling }: QueueDescriptor): OpenCLQueue {
    return new OpenCLQueue(this.#createNativeQueue(device, profiling), device, profiling, this);
  }

  createBuffer(descriptor: BufferDescriptor): BackendBuffer {
    return createBuffer(this, descriptor);
  }

  createImage(descriptor: ImageDescriptor): BackendImage {
    return createImage(this, descriptor);
  }

  createSampler(descriptor: SamplerDescriptor): BackendSampler {
    return this.#samplers.get(descriptor);
  }

  build(request: BuildRequest): Promise<BackendProgram> {
    return buildProgram(this, request);
  }

  load(saved: SavedProgram): Promise<BackendProgram> {
    return loadProgram(this, saved);
  }

  allocatePinned(byteLength: number): ArrayBuffer {
    const queue = (this.#mappingQueue ??= this.#createNativeQueue(0, false));
    const { memory, handle } = attempt(`pin ${byteLength} bytes`, () =>
      addon.allocatePinned(this.native, queue, byteLength),
    );
    this.#pinned.set(memory, handle);
    return memory;
  }

  releasePinned(memory: ArrayBuffer): void {
    const handle = this.#pinned.get(memory)!;
    this.submitter.run(() => addon.detach(memory));
    this.submitter.pendingWork.after(() => addon.release(handle));
  }

  override release(): void {
    if (this.#mappingQueue) addon.release(this.#mappingQueue);
    this.#samplers.releaseAll();
    super.release();
  }

  blocksOn(host: ArrayBufferView): boolean {
    return this.quirks.pageableTransfersBlock && !this.#pinned.has(host.buffer);
  }

  #createNativeQueue(device: number, profiling: boolean): Handle<'queue'> {
    const { handle } = this.devices[device]!;
    return attempt('create a queue', () => addon.createQueue(this.native, handle, profiling));
  }
}
