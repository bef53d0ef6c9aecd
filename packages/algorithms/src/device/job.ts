import type {
  Arguments,
  Context,
  DeviceBuffer,
  Program,
  Queue,
  TypedArray,
  TypedArrayType,
} from '@halocline/core';
import type { DeviceArray } from '../arguments/arrays.js';
import { PINNED_BYTES, Pool } from './pool.js';
import { kernelOf, programFor, type Blueprint } from './programs.js';
import { tuningFor, type Tuning } from './tuning.js';

/** The part of an array that one launch sees. Its indices fit an `int`, and its bytes a binding. */
export interface Window {
  readonly offset: number;
  readonly length: number;
}

const LONGEST_WINDOW = 2 ** 30;

/** One call's work on a device, and what it holds meanwhile. */
export class Job {
  readonly tuning: Tuning;
  /** The current queue at the call. */
  readonly queue: Queue;
  readonly #pool: Pool;
  readonly #held: { close(): void }[] = [];
  readonly #scratch: DeviceBuffer[] = [];
  readonly #results: DeviceBuffer[] = [];

  private constructor(readonly context: Context) {
    this.queue = context.queue;
    this.tuning = tuningFor(this.queue.device);
    this.#pool = Pool.of(this.queue);
  }

  /** `work` borrows its arrays at once, and ends by waiting for the device. */
  static async run<Result>(context: Context, work: (job: Job) => Promise<Result>): Promise<Result> {
    const job = new Job(context);
    try {
      const result = await work(job);
      for (const block of job.#scratch) job.#pool.give(block);
      return result;
    } catch (error) {
      // The cause may be that memory ran out.
      for (const block of [...job.#scratch, ...job.#results]) block.close();
      job.#pool.trim();
      throw error;
    } finally {
      for (const held of job.#held) held.close();
    }
  }

  /** Closes something when the job ends. */
  hold<Held extends { close(): void }>(held: Held): Held {
    this.#held.push(held);
    return held;
  }

  borrow<T extends TypedArray>(
    array: DeviceArray<T>,
    access: 'read' | 'read-write',
  ): DeviceBuffer<T> {
    return 'lend' in array ? this.hold(array.lend(access)).buffer : array;
  }

  /** A buffer of `length` elements or more, with any values, until the job ends. */
  room<T extends TypedArray>(type: TypedArrayType<T>, length: number): DeviceBuffer<T> {
    const block = this.#pool.take(type, length);
    this.#scratch.push(block);
    return block;
  }

  /** The same, of just that length. */
  scratch<T extends TypedArray>(type: TypedArrayType<T>, length: number): DeviceBuffer<T> {
    return this.slice(this.room(type, length), { offset: 0, length });
  }

  /** A buffer with any values, for the user to keep. */
  result<T extends TypedArray>(type: TypedArrayType<T>, length: number): DeviceBuffer<T> {
    const block = this.#pool.take(type, length);
    this.#results.push(block);
    return this.#pool.lease(block, length);
  }

  /** Windows over arrays whose widest element has so many bytes. Each starts at a whole tile. */
  windows(length: number, bytes: number): Window[] {
    const size = Math.min(
      LONGEST_WINDOW,
      2 ** Math.floor(Math.log2(this.tuning.bindingBytes / bytes)),
    );
    const windows = [];
    for (let offset = 0; offset < length; offset += size) {
      windows.push({ offset, length: Math.min(size, length - offset) });
    }
    return windows;
  }

  slice<T extends TypedArray>(buffer: DeviceBuffer<T>, window: Window): DeviceBuffer<T> {
    return window.length === buffer.length ? buffer : this.hold(buffer.subBuffer(window));
  }

  /** The elements in a tile of so many rows. */
  tile(rows: number): number {
    return 4 * this.tuning.group * rows;
  }

  build(key: readonly unknown[], describe: () => Blueprint): Promise<Program> {
    return programFor(this.queue, key, describe);
  }

  launch(program: Program, name: string, groups: number, args: Record<string, unknown>): void {
    const [group] = program.kernels[0]!.requiredWorkGroupSize!;
    const kernel = kernelOf(program, name);
    try {
      kernel.launch({ global: groups * group, args: args as Arguments, queue: this.queue });
    } finally {
      // It would keep the arrays from the garbage collector.
      kernel.reset();
    }
  }

  /** Waits for the device, and gives a few elements. */
  async peek<T extends TypedArray>(
    buffer: DeviceBuffer<T>,
    offset: number,
    length = 1,
  ): Promise<T> {
    const pinned = this.#pool.pinned.pop() ?? this.context.pinned(Uint8Array, PINNED_BYTES);
    const View = buffer.type as unknown as new (
      memory: unknown,
      start: number,
      length: number,
    ) => T;
    const into = new View(pinned.array.buffer, pinned.array.byteOffset, length);
    await buffer.read({ offset, length, into: into as never, queue: this.queue });
    const values = into.slice() as T;
    this.#pool.pinned.push(pinned);
    return values;
  }

  finish(): Promise<void> {
    return this.queue.finish();
  }
}
