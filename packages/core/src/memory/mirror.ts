import { checkChoice, checkOptions, checkRange, type Range } from '../checks.js';
import type { Context } from '../context/context.js';
import { ArgumentError, ClosedError } from '../errors.js';
import type { Command } from '../queue/command.js';
import type { Queue } from '../queue/queue.js';
import { readContents } from './allocate.js';
import type { DeviceBuffer } from './buffer.js';
import { ChangedRanges } from './changed-ranges.js';
import { allocateArray, copyArray, toTransferArray } from './host-array.js';
import { describeImage, type DeviceImage, type ImageOptions, type Pixels } from './image.js';
import type { ChannelType, ImageFormat } from './image-format.js';
import {
  typeOfArray,
  type ElementOf,
  type SameKind,
  type TypedArray,
  type TypedArrayType,
} from './typed-array.js';

/**
 * A host and a device copy that sync lazily. A launch uploads what the host changed, and the host
 * downloads only after a kernel that may write. Uses on different queues are kept in order.
 */
export abstract class Mirror<T extends TypedArray = TypedArray>
  implements Disposable, AsyncDisposable
{
  /** @internal */
  abstract readonly memory: DeviceBuffer<T> | DeviceImage;
  readonly #host: T;
  /** Empty whenever the host is behind. */
  readonly #changed = new ChangedRanges();
  /** Counts the changes made on the device. */
  #deviceVersion = 0;
  #hostVersion = 0;
  #download: { readonly version: number; readonly ended: Promise<void> } | undefined;
  #lastUse: Command<unknown> | undefined;

  /** @internal Both copies start out equal. */
  constructor(host: T) {
    this.#host = host;
  }

  /** @internal */
  protected abstract upload(data: T, offset: number, queue: Queue): Command;

  /** @internal */
  protected abstract download(into: T, queue: Queue): Command<unknown>;

  /** The context that made it. */
  get context(): Context {
    return this.memory.context;
  }

  /** In elements. */
  get length(): number {
    return this.#host.length;
  }

  /** Whether it or its context has been closed. */
  get closed(): boolean {
    return this.memory.closed;
  }

  /** The host's copy, brought up to date. Do not change it: use `write` or `update`. */
  async read(): Promise<T> {
    this.#checkOpen();
    const version = this.#deviceVersion;
    if (this.#hostVersion === version) return this.#host;
    if (this.#download?.version !== version) {
      this.#download = { version, ended: this.#downloadVersion(version) };
    }
    await this.#download.ended;
    return this.#host;
  }

  /** Frees the device's copy at once. Closing twice is harmless. */
  close(): void {
    this.memory.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.close();
  }

  /** @internal Call before a launch on `queue` uses the device's copy. */
  prepareFor(queue: Queue): void {
    this.#checkOpen();
    this.#lastUse?.precede(queue);
    for (const [start, end] of this.#changed.ranges) {
      // A copy, since the host may change again before the upload has run.
      const data = copyArray(this.#host.subarray(start, end) as T);
      this.#lastUse = this.upload(data, start, queue);
    }
    this.#changed.clear();
  }

  /** @internal */
  noteUse(command: Command, mayWrite: boolean): void {
    this.#lastUse = command;
    if (mayWrite) this.#deviceVersion++;
  }

  /** @internal */
  protected writeAt(data: T, offset: number): void {
    this.#checkOpen();
    if (data.length === 0) return;
    if (data.length === this.length && !this.#download) this.#hostVersion = this.#deviceVersion;
    if (this.#hostVersion === this.#deviceVersion) {
      this.#host.set(data as never, offset);
      this.#changed.add(offset, offset + data.length);
    } else {
      // The host's copy is behind, so the change goes where the rest of the data is.
      this.noteUse(this.upload(copyArray(data), offset, this.#nextQueue()), true);
    }
  }

  /** @internal */
  protected async updateAt(change: (part: T) => void, start: number, end: number): Promise<void> {
    this.#checkOpen();
    while (this.#hostVersion !== this.#deviceVersion) await this.read();
    this.#changed.add(start, end);
    const result: unknown = change(this.#host.subarray(start, end) as T);
    if (result instanceof Promise) {
      throw new ArgumentError('update cannot take an async function: make the change at once.');
    }
  }

  async #downloadVersion(version: number): Promise<void> {
    const download = (this.#lastUse = this.download(this.#host, this.#nextQueue()));
    try {
      await download;
      this.#hostVersion = Math.max(this.#hostVersion, version);
    } finally {
      if (this.#download?.version === version) this.#download = undefined;
    }
  }

  #nextQueue(): Queue {
    const queue = this.memory.context.queueFor();
    this.#lastUse?.precede(queue);
    return queue;
  }

  #checkOpen(): void {
    if (this.closed) throw new ClosedError('The mirror');
  }
}

/** A mirror's copy on the device, until `close`. */
export interface MirrorLoan<T extends TypedArray = TypedArray> extends Disposable {
  /** It stays the mirror's: do not close it. */
  readonly buffer: DeviceBuffer<T>;
  close(): void;
}

/** A mirrored array: an argument for any pointer that takes a buffer. */
export class MirroredArray<T extends TypedArray = TypedArray> extends Mirror<T> {
  /** @internal */
  readonly memory: DeviceBuffer<T>;

  private constructor(host: T, memory: DeviceBuffer<T>) {
    super(host);
    this.memory = memory;
  }

  /** @internal */
  static create(context: Context, args: readonly unknown[]): MirroredArray {
    const { type, length, data, options } = readContents(args);
    checkOptions(options, 'mirror', []);
    const memory = data ? context.buffer(data) : context.buffer(type, length);
    return new MirroredArray(data ? copyArray(data) : allocateArray(type, length), memory);
  }

  /** The class of the host's copy. */
  get type(): TypedArrayType<T> {
    return this.memory.type;
  }

  /** Replaces elements. The data is copied at once. */
  write(data: SameKind<T> | readonly ElementOf<T>[], options: Pick<Range, 'offset'> = {}): void {
    checkOptions(options, 'write', ['offset']);
    const array = toTransferArray(data, this.type);
    const range = { offset: options.offset, length: array.length };
    this.writeAt(array, checkRange(range, this.length, 'write').offset);
  }

  /** Brings the host up to date, and lets `change` edit a range of it in place. */
  async update(change: (part: T) => void, range: Range = {}): Promise<void> {
    checkOptions(range, 'update', ['offset', 'length']);
    const { offset, length } = checkRange(range, this.length, 'update');
    await this.updateAt(change, offset, offset + length);
  }

  /**
   * The device's copy, up to date for commands on the current queue, for what only a buffer can do.
   * Leave the mirror alone until the loan is closed.
   */
  lend(access: 'read' | 'read-write'): MirrorLoan<T> {
    const mayWrite = checkChoice(access, 'The access', ['read', 'read-write']) !== 'read';
    const queue = this.context.queueFor();
    this.prepareFor(queue);
    const close = (): void => {
      if (this.closed || queue.closed) return;
      this.prepareFor(queue);
      this.noteUse(queue.submit(undefined, undefined), mayWrite);
    };
    return { buffer: this.memory, close, [Symbol.dispose]: close };
  }

  /** @internal */
  protected upload(data: T, offset: number, queue: Queue): Command {
    return this.memory.write(data as never, { offset, queue });
  }

  /** @internal */
  protected download(into: T, queue: Queue): Command<unknown> {
    return this.memory.read({ into: into as never, queue });
  }

  /** @internal */
  override prepareFor(queue: Queue): void {
    super.prepareFor(queue);
    this.memory.prepareFor(queue);
  }
}

/** A mirrored image: an argument for any image parameter. It changes and syncs as a whole. */
export class MirroredImage<Type extends ChannelType = ChannelType> extends Mirror<Pixels<Type>> {
  /** @internal */
  readonly memory: DeviceImage<Type>;
  readonly #type: TypedArrayType<Pixels<Type>>;

  private constructor(host: Pixels<Type>, memory: DeviceImage<Type>) {
    super(host);
    this.memory = memory;
    this.#type = typeOfArray(host);
  }

  /** @internal */
  static create<Type extends ChannelType>(
    context: Context,
    options: ImageOptions<Type>,
  ): MirroredImage<Type> {
    checkOptions(options, 'mirrorImage', ['size', 'format', 'data']);
    const data = copyArray(describeImage(context, options).data) as Pixels<Type>;
    return new MirroredImage(data, context.image({ ...options, data }));
  }

  /** Width, height and, for a 3-D image, depth. */
  get size(): readonly number[] {
    return this.memory.size;
  }

  /** The layout of its pixels. */
  get format(): ImageFormat<Type> {
    return this.memory.format;
  }

  /** Replaces all pixels. The data is copied at once. */
  write(data: Pixels<Type> | readonly number[]): void {
    const pixels = toTransferArray(data, this.#type);
    if (pixels.length !== this.length) {
      throw new ArgumentError(`The image takes ${this.length} elements, not ${pixels.length}.`);
    }
    this.writeAt(pixels, 0);
  }

  /** Brings the host up to date, and lets `change` edit the pixels in place. */
  update(change: (pixels: Pixels<Type>) => void): Promise<void> {
    return this.updateAt(change, 0, this.length);
  }

  /** @internal */
  protected upload(data: Pixels<Type>, _offset: number, queue: Queue): Command {
    return this.memory.write(data, { queue });
  }

  /** @internal */
  protected download(into: Pixels<Type>, queue: Queue): Command<unknown> {
    return this.memory.read({ into, queue });
  }
}
