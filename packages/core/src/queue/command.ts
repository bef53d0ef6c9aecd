import type { DeviceTimes } from '../backend/queue.js';
import { requireCapability } from '../device/device.js';
import { ArgumentError } from '../errors.js';
import type { Queue } from './queue.js';
import type { Milestone } from './timeline.js';

/** Where a command runs, and after what. */
export interface CommandOptions {
  /** By default the context's current queue. */
  readonly queue?: Queue;
  /** Commands of the same context, on any queue, that must end first. */
  readonly waitFor?: readonly Command<unknown>[];
}

export const commandOptionNames = ['queue', 'waitFor'];

/** How long a command ran, by its device's clock. */
export interface Timings extends DeviceTimes {
  /** From `start` to `end`. */
  readonly seconds: number;
}

/**
 * Work that is enqueued. Await it, put it in a wait list, or drop it: it runs all the same, and
 * costs an event and a promise only once someone asks.
 */
export class Command<Result = void> implements Promise<Result> {
  readonly #position: number;
  readonly #milestone: Milestone | undefined;
  readonly #result: Result;
  #ended: Promise<DeviceTimes | undefined> | undefined;

  /** @internal */
  constructor(
    /** The queue that it runs on. */
    readonly queue: Queue,
    milestone: Milestone | undefined,
    result: Result,
  ) {
    this.#position = queue.timeline.position;
    this.#milestone = milestone;
    this.#result = result;
  }

  get [Symbol.toStringTag](): string {
    return 'Command';
  }

  then<Fulfilled = Result, Rejected = never>(
    onFulfilled?: ((result: Result) => Fulfilled | PromiseLike<Fulfilled>) | null,
    onRejected?: ((error: unknown) => Rejected | PromiseLike<Rejected>) | null,
  ): Promise<Fulfilled | Rejected> {
    return this.#end()
      .then(() => this.#result)
      .then(onFulfilled, onRejected);
  }

  catch<Rejected = never>(
    onRejected?: ((error: unknown) => Rejected | PromiseLike<Rejected>) | null,
  ): Promise<Result | Rejected> {
    return this.then(undefined, onRejected);
  }

  finally(onSettled?: (() => void) | null): Promise<Result> {
    return this.then().finally(onSettled);
  }

  /** Waits for the command, which must be on a queue with `profiling`. */
  async timings(): Promise<Timings> {
    requireCapability([this.queue.device], 'timings', 'Timing a command');
    if (!this.queue.profiling) {
      throw new ArgumentError(
        'Timings need a profiling queue: pass { profiling: true } to openContext or createQueue.',
      );
    }
    // A marker, or a command with nothing to do, has no times.
    const { start, end } = (await this.#end()) ?? { start: 0n, end: 0n };
    return { start, end, seconds: Number(end - start) / 1e9 };
  }

  /** @internal Holds a queue's later commands back until this one has ended. */
  precede(queue: Queue): void {
    queue.timeline.follow(this.queue.timeline, this.#position, this.#milestone);
  }

  #end(): Promise<DeviceTimes | undefined> {
    return (this.#ended ??= this.queue.timeline.wait(this.#position, this.#milestone));
  }
}
