import { encodeValue } from '../arguments/value.js';
import type { Access, BackendBuffer, HostAccess } from '../backend/memory.js';
import type { Block, FillCommand } from '../backend/queue.js';
import { checkOptions, checkRange, show, type Range } from '../checks.js';
import type { Context } from '../context/context.js';
import { Resource } from '../context/resource.js';
import { ArgumentError } from '../errors.js';
import { commandOptionNames, type Command, type CommandOptions } from '../queue/command.js';
import type { Queue } from '../queue/queue.js';
import { requireHostAccess, type AccessFlags } from './access.js';
import { allocateArray, checkArray, checkArrayType, toTransferArray } from './host-array.js';
import {
  blockOf,
  needsStaging,
  regionOptionNames,
  runOf,
  throughPacked,
  type Region,
} from './region.js';
import {
  scalarOf,
  type ElementOf,
  type SameKind,
  type TypedArray,
  type TypedArrayType,
} from './typed-array.js';

/** What `read` takes. */
export interface ReadOptions<T extends TypedArray> extends Range, CommandOptions {
  /** An array to fill from its start, in place of a new one. By default, as much as fits. */
  readonly into?: SameKind<T>;
}

/** What `write` takes. */
export interface WriteOptions extends Pick<Range, 'offset'>, CommandOptions {}

/** What `copyTo` takes. The range is the source's. */
export interface CopyOptions extends Range, CommandOptions {
  /** By default 0. */
  readonly targetOffset?: number;
}

interface Layout<T extends TypedArray> {
  readonly type: TypedArrayType<T>;
  readonly length: number;
  readonly flags: AccessFlags;
  /** For a sub-buffer: what it was cut from, and where it starts in their common root. */
  readonly window?: { readonly parent: DeviceBuffer; readonly byteOffset: number };
}

const rangeOptions = ['offset', 'length', ...commandOptionNames];
const readOptions = [...rangeOptions, 'into'];
const writeOptions = ['offset', ...commandOptionNames];
const copyOptions = [...rangeOptions, 'targetOffset'];
const regionOptions = [...regionOptionNames, ...commandOptionNames];

/** An array in device memory. Offsets and lengths count elements. */
export class DeviceBuffer<T extends TypedArray = TypedArray> extends Resource<BackendBuffer> {
  /** The class of the arrays that it is written from and read into. */
  readonly type: TypedArrayType<T>;
  readonly length: number;
  /** What kernels may do with it. */
  readonly access: Access;
  /** What `read` and `write` may do with it. */
  readonly hostAccess: HostAccess;
  /** @internal Where it starts in its root. */
  readonly byteOffset: number;
  readonly #root: DeviceBuffer;
  #zeroing: Command | undefined;

  /** @internal */
  constructor(context: Context, held: BackendBuffer, { type, length, flags, window }: Layout<T>) {
    super(context, 'buffer', held, window?.parent);
    this.type = type;
    this.length = length;
    this.access = flags.access;
    this.hostAccess = flags.hostAccess;
    this.byteOffset = window?.byteOffset ?? 0;
    this.#root = window ? window.parent.#root : this;
  }

  /** Its size in bytes. */
  get byteLength(): number {
    return this.length * this.type.BYTES_PER_ELEMENT;
  }

  /** Copies elements to the host. The result is a new array, or `into`. */
  read(options: ReadOptions<T> = {}): Command<T> {
    checkOptions(options, 'read', readOptions);
    const into =
      options.into === undefined ? undefined : checkArray(options.into, this.type, 'into');
    const { offset, length: available } = checkRange(options, this.length, 'read');
    const length = options.length ?? Math.min(available, into?.length ?? Infinity);
    if (into && into.length < length) {
      throw new ArgumentError(`Cannot read ${length} elements into an array of ${into.length}.`);
    }
    const host = into ?? allocateArray(this.type, length);
    const block = runOf(this.#bytes(length), this.#byteAt(offset), 0);
    return this.#transfer('read', host, block, options, host);
  }

  /** Copies an array to the device. The array is borrowed: leave it alone until the write ends. */
  write(data: SameKind<T> | readonly ElementOf<T>[], options: WriteOptions = {}): Command {
    checkOptions(options, 'write', writeOptions);
    const host = toTransferArray(data, this.type);
    const range = { offset: options.offset, length: host.length };
    const { offset } = checkRange(range, this.length, 'write');
    const block = runOf(host.byteLength, 0, this.#byteAt(offset));
    return this.#transfer('write', host, block, options, undefined);
  }

  /** Sets elements to one value. */
  fill(value: ElementOf<T>, options: Range & CommandOptions = {}): Command {
    checkOptions(options, 'fill', rangeOptions);
    const { offset, length } = checkRange(options, this.length, 'fill');
    const type = { kind: 'scalar', scalar: scalarOf(this.type) } as const;
    const pattern = encodeValue(type, value, `The fill value for ${this.type.name}`);
    const queue = this.#begin(options);
    const command = length > 0 ? this.#fillCommand(pattern, offset, length) : undefined;
    return queue.submit(command, undefined);
  }

  /** Copies elements on the device. Source and target may overlap. */
  copyTo(target: DeviceBuffer<SameKind<T>>, options: CopyOptions = {}): Command {
    checkOptions(options, 'copyTo', copyOptions);
    const other = this.#checkTarget(target);
    const { offset, length } = checkRange(options, this.length, 'copy');
    const place = checkRange({ offset: options.targetOffset, length }, other.length, 'put');
    const block = runOf(this.#bytes(length), this.#byteAt(offset), other.#byteAt(place.offset));
    return this.#copy(other, block, options);
  }

  /** Copies a 2-D or 3-D box of this buffer into a box of an array. */
  readRegion(into: SameKind<T>, options: Region & CommandOptions): Command<T> {
    checkOptions(options, 'readRegion', regionOptions);
    const host = checkArray(into, this.type, 'The array');
    const block = blockOf(options, this.#bytes(1), this, { length: host.length, byteOffset: 0 });
    return this.#transfer('read', host, block, options, host);
  }

  /** Copies a 2-D or 3-D box of an array, which is borrowed, into a box of this buffer. */
  writeRegion(data: SameKind<T>, options: Region & CommandOptions): Command {
    checkOptions(options, 'writeRegion', regionOptions);
    const host = toTransferArray(data, this.type);
    const block = blockOf(options, this.#bytes(1), { length: host.length, byteOffset: 0 }, this);
    return this.#transfer('write', host, block, options, undefined);
  }

  /** Copies a 2-D or 3-D box on the device. Source and target may overlap. */
  copyRegionTo(target: DeviceBuffer<SameKind<T>>, options: Region & CommandOptions): Command {
    checkOptions(options, 'copyRegionTo', regionOptions);
    const other = this.#checkTarget(target);
    return this.#copy(other, blockOf(options, this.#bytes(1), this, other), options);
  }

  /**
   * A buffer over a part of this one's memory, which closes with it. The part starts at a multiple
   * of `limits.subBufferAlignment` bytes.
   */
  subBuffer(range: Range): DeviceBuffer<T> {
    checkOptions(range, 'subBuffer', ['offset', 'length']);
    const { offset, length } = checkRange(range, this.length, 'take');
    const alignment = Math.max(...this.context.devices.map((it) => it.limits.subBufferAlignment));
    if (length > 0 && this.#byteAt(offset) % alignment !== 0) {
      throw new ArgumentError(
        `A sub-buffer cannot start at element ${offset}: on this device it must start at a ` +
          `multiple of ${alignment} bytes, which is ${alignment / this.#bytes(1)} elements.`,
      );
    }
    return this.#window(this.type, length > 0 ? this.#byteAt(offset) : 0, length);
  }

  /** A buffer over the same bytes, seen as another type. It closes with this one. */
  as<Other extends TypedArray>(type: TypedArrayType<Other>): DeviceBuffer<Other> {
    const length = this.byteLength / checkArrayType(type).BYTES_PER_ELEMENT;
    if (Number.isInteger(length)) return this.#window(type, this.byteOffset, length);
    throw new ArgumentError(
      `${this.byteLength} bytes are no whole number of ${type.name} elements.`,
    );
  }

  /** Whether the two share any memory, as views of one buffer may. */
  overlaps(other: DeviceBuffer): boolean {
    const end = Math.min(this.#byteAt(this.length), other.#byteAt(other.length));
    return this.#root === other.#root && Math.max(this.byteOffset, other.byteOffset) < end;
  }

  /** @internal Has its own event, so that another queue need wait for no more than the zeroing. */
  startZeroing(): void {
    if (this.length === 0) return;
    // Drivers fill faster with a wider pattern.
    const pattern = new Uint8Array(this.byteLength % 4 === 0 ? 4 : 1);
    const command = this.#fillCommand(pattern, 0, this.length);
    this.#zeroing = this.context.queueFor().submitWithEvent(command, undefined);
  }

  /** @internal Call before a command on `queue` uses the buffer. */
  prepareFor(queue: Queue): void {
    this.heldFor(queue.context);
    this.#root.#zeroing?.precede(queue);
  }

  #bytes(elements: number): number {
    return elements * this.type.BYTES_PER_ELEMENT;
  }

  #byteAt(element: number): number {
    return this.byteOffset + this.#bytes(element);
  }

  #begin(options: CommandOptions): Queue {
    const queue = this.context.queueFor(options.queue);
    this.prepareFor(queue);
    queue.follow(options.waitFor);
    return queue;
  }

  #transfer<Result>(
    kind: 'read' | 'write',
    host: T,
    block: Block | undefined,
    options: CommandOptions,
    result: Result,
  ): Command<Result> {
    requireHostAccess(this, kind);
    const queue = this.#begin(options);
    return queue.submit(block && { kind, buffer: this.#root.held, host, block }, result);
  }

  #fillCommand(pattern: Uint8Array, offset: number, length: number): FillCommand {
    const range = { byteOffset: this.#byteAt(offset), byteLength: this.#bytes(length) };
    return { kind: 'fill', buffer: this.#root.held, pattern, ...range };
  }

  #checkTarget(target: unknown): DeviceBuffer {
    if (!(target instanceof DeviceBuffer)) {
      throw new ArgumentError(`The target must be a buffer, not ${show(target)}.`);
    }
    if (scalarOf(target.type) === scalarOf(this.type)) return target;
    throw new ArgumentError(
      `Cannot copy ${this.type.name} elements to a buffer of ${target.type.name}. ` +
        `To copy the bits, use target.as(${this.type.name}).`,
    );
  }

  #copy(other: DeviceBuffer, block: Block | undefined, options: CommandOptions): Command {
    const queue = this.#begin(options);
    other.prepareFor(queue);
    const source = this.#root.held;
    const target = other.#root.held;
    if (!block || source !== target || !needsStaging(block)) {
      return queue.submit(block && { kind: 'copy', source, target, block }, undefined);
    }
    const [out, back] = throughPacked(block);
    const byteLength = block.size[0] * block.size[1] * block.size[2];
    using staging = this.context.buffer(Uint8Array, byteLength, { zeroed: false });
    queue.submit({ kind: 'copy', source, target: staging.held, block: out }, undefined);
    return queue.submit({ kind: 'copy', source: staging.held, target, block: back }, undefined);
  }

  #window<Other extends TypedArray>(
    type: TypedArrayType<Other>,
    byteOffset: number,
    length: number,
  ): DeviceBuffer<Other> {
    this.heldFor(this.context);
    const byteLength = Math.max(length * type.BYTES_PER_ELEMENT, 1);
    const held = this.#root.held.createSubBuffer(byteOffset, byteLength);
    const window = { parent: this, byteOffset };
    return new DeviceBuffer(this.context, held, { type, length, flags: this, window });
  }
}
