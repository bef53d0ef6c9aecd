import type { BackendContext } from '../backend/backend.js';
import type { SamplerDescriptor } from '../backend/memory.js';
import { checkOptions, show } from '../checks.js';
import { isDevice, sameDevice, type Device } from '../device/device.js';
import type { Version } from '../device/info.js';
import { ArgumentError, ClosedError } from '../errors.js';
import { createBuffer, wrapArray, type BufferOptions } from '../memory/allocate.js';
import type { DeviceBuffer } from '../memory/buffer.js';
import { DeviceImage, type ImageOptions } from '../memory/image.js';
import type { ChannelType } from '../memory/image-format.js';
import { MirroredArray, MirroredImage } from '../memory/mirror.js';
import { PinnedArray } from '../memory/pinned.js';
import { Sampler } from '../memory/sampler.js';
import type { ElementOf, TypedArray, TypedArrayType } from '../memory/typed-array.js';
import { buildProgram, loadProgram } from '../program/build.js';
import { PendingBuilds } from '../program/pending.js';
import type { AnyKernels, KernelTypes, Program } from '../program/program.js';
import type { BuildOptions, ProgramSource } from '../program/request.js';
import { Queue, type QueueOptions } from '../queue/queue.js';
import { ResourceSet } from './resource.js';

function lowest(versions: readonly Version[]): Version {
  return versions.toSorted((a, b) => a.major - b.major || a.minor - b.minor)[0]!;
}

/** Devices that share memory and programs. `openContext` makes one. */
export class Context implements AsyncDisposable {
  /** @internal */
  readonly resources = new ResourceSet();
  /** @internal */
  readonly builds = new PendingBuilds();
  readonly #held: BackendContext;
  readonly #queues: Queue[];
  #current: Queue;
  #closing: Promise<void> | undefined;

  /** @internal */
  constructor(
    /** All of one platform. */
    readonly devices: readonly [Device, ...Device[]],
    held: BackendContext,
  ) {
    this.#held = held;
    this.#queues = held.queues.map((queue, index) => new Queue(this, index, queue));
    this.#current = this.#queues[0]!;
  }

  /** The device of the current queue: the only one, in most contexts. */
  get device(): Device {
    return this.#current.device;
  }

  /** The lowest OpenCL version among the devices. */
  get version(): Version {
    return lowest(this.devices.map((device) => device.version));
  }

  /** The lowest OpenCL C version among the devices. */
  get languageVersion(): Version {
    return lowest(this.devices.map((device) => device.languageVersion));
  }

  /** The driver's own handle, with the capability `nativeHandles`. It is valid until `close`. */
  get handle(): bigint | undefined {
    return this.held.handle;
  }

  /** Whether `close` has been called. */
  get closed(): boolean {
    return this.#closing !== undefined;
  }

  /** @internal */
  get held(): BackendContext {
    if (this.closed) throw new ClosedError('The context');
    return this.#held;
  }

  /** The current queue, which takes every command that names no other. It can be assigned. */
  get queue(): Queue {
    return this.#current;
  }

  set queue(queue: Queue) {
    this.#current = this.queueFor(queue);
  }

  /** The open queues: at first one for each device, then those from `createQueue`. */
  get queues(): readonly Queue[] {
    return this.#queues.filter((queue) => !queue.closed);
  }

  /** A further queue. Queues run side by side, except where a wait list orders them. */
  createQueue(options: QueueOptions = {}): Queue {
    checkOptions(options, 'createQueue', ['device', 'profiling']);
    const index = this.indexOf(options.device ?? this.device);
    const profiling = options.profiling ?? false;
    const queue = new Queue(this, index, this.held.createQueue(index, { profiling }));
    this.#queues.push(queue);
    if (this.#current.closed) this.#current = queue;
    return queue;
  }

  /** A buffer that holds a copy of an array. */
  buffer<T extends TypedArray>(data: T, options?: BufferOptions): DeviceBuffer<T>;
  /** A buffer of so many zeros, or of the given values. */
  buffer<T extends TypedArray>(
    type: TypedArrayType<T>,
    contents: number | Iterable<ElementOf<T>>,
    options?: BufferOptions,
  ): DeviceBuffer<T>;
  buffer(...args: unknown[]): DeviceBuffer {
    return createBuffer(this, args);
  }

  /**
   * A buffer over the caller's own array, which needs the capability `hostMemory`. A device may
   * work on a copy, so go through `write` and `read`: given the array itself, they cost nothing
   * where it does not.
   */
  wrap<T extends TypedArray>(array: T, options: BufferOptions = {}): DeviceBuffer<T> {
    return wrapArray(this, array, options);
  }

  /** A host array of zeros that transfers fastest, and can do so while kernels run. */
  pinned<T extends TypedArray>(type: TypedArrayType<T>, length: number): PinnedArray<T> {
    return new PinnedArray(this, type, length);
  }

  /** A 2-D or 3-D image, of zeros or of `data`. */
  image<Type extends ChannelType>(options: ImageOptions<Type>): DeviceImage<Type> {
    return new DeviceImage(this, options);
  }

  /** By default it counts pixels, takes the nearest, and clamps to the edge. */
  sampler(options: Partial<SamplerDescriptor> = {}): Sampler {
    return new Sampler(this, options);
  }

  /** A host and a device copy of an array, which sync when one of them is needed. */
  mirror<T extends TypedArray>(data: T): MirroredArray<T>;
  /** A host and a device copy of so many zeros, or of the given values. */
  mirror<T extends TypedArray>(
    type: TypedArrayType<T>,
    contents: number | Iterable<ElementOf<T>>,
  ): MirroredArray<T>;
  mirror(...args: unknown[]): MirroredArray {
    return MirroredArray.create(this, args);
  }

  /** A host and a device copy of an image, which sync when one of them is needed. */
  mirrorImage<Type extends ChannelType>(
    options: Pick<ImageOptions<Type>, 'size' | 'format' | 'data'>,
  ): MirroredImage<Type> {
    return MirroredImage.create(this, options);
  }

  /**
   * Builds OpenCL C for every device, off the event loop. Closing the context gives the build up.
   *
   * @typeParam Kernels The interface that `declareKernels` writes, to have arguments type-checked.
   * @throws BuildError with each device's log.
   */
  build<Kernels extends KernelTypes<Kernels> = AnyKernels>(
    source: ProgramSource,
    options: BuildOptions = {},
  ): Promise<Program<Kernels>> {
    const signal = options?.signal instanceof AbortSignal ? options.signal : undefined;
    const build = (): Promise<Program<Kernels>> => buildProgram(this, source, options);
    return this.builds.track(build, signal, (program) => program.close());
  }

  /** A program from `program.save()`, or from one driver binary for each device. */
  load<Kernels extends KernelTypes<Kernels> = AnyKernels>(
    saved: Uint8Array | readonly Uint8Array[],
  ): Promise<Program<Kernels>> {
    return this.builds.track(() => loadProgram(this, saved));
  }

  /** Waits for all that is enqueued on every queue. */
  async finish(): Promise<void> {
    if (this.closed) throw new ClosedError('The context');
    await Promise.all(this.queues.map((queue) => queue.finish()));
  }

  /**
   * Waits for what is enqueued, then frees all that the context made. It rejects with a failure
   * that no wait has reported, but frees all the same.
   */
  close(): Promise<void> {
    return (this.#closing ??= this.#close());
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #close(): Promise<void> {
    this.builds.abandonAll();
    const outcomes = await Promise.allSettled(this.#queues.map((queue) => queue.drain()));
    this.resources.releaseAll();
    this.#held.release();
    const failure = outcomes.find((outcome) => outcome.status === 'rejected');
    if (failure) throw failure.reason;
  }

  /** @internal The queue that a command's `queue` option stands for. */
  queueFor(queue: Queue = this.#current): Queue {
    if (this.closed) throw new ClosedError('The context');
    if (!(queue instanceof Queue)) throw new ArgumentError(`${show(queue)} is not a queue.`);
    if (queue.context !== this) throw new ArgumentError('The queue belongs to another context.');
    if (queue.closed) throw new ClosedError('The queue');
    return queue;
  }

  /** @internal */
  forgetQueue(queue: Queue): void {
    this.#queues.splice(this.#queues.indexOf(queue), 1);
    if (this.#current === queue) this.#current = this.queues[0] ?? queue;
  }

  /** @internal */
  indexOf(device: Device): number {
    const index = isDevice(device) ? this.devices.findIndex((own) => sameDevice(own, device)) : -1;
    if (index < 0) throw new ArgumentError("The device is not one of this context's devices.");
    return index;
  }
}
