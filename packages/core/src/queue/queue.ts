import type { BackendCommand, BackendQueue } from '../backend/queue.js';
import { checkOptions, show } from '../checks.js';
import type { Context } from '../context/context.js';
import type { Device } from '../device/device.js';
import { ArgumentError } from '../errors.js';
import { Command, type CommandOptions } from './command.js';
import { Timeline } from './timeline.js';

/** How a queue is made. */
export interface QueueOptions {
  /** One of the context's devices. By default that of the current queue. */
  readonly device?: Device;
  /** Whether its commands report timings, which makes each a little dearer. */
  readonly profiling?: boolean;
}

/** Runs commands on one device, in order. */
export class Queue implements AsyncDisposable {
  readonly device: Device;
  /** Whether its commands report timings. */
  readonly profiling: boolean;
  /** @internal */
  readonly deviceIndex: number;
  /** @internal */
  readonly timeline: Timeline;
  #drained: Promise<void> | undefined;
  #closing: Promise<void> | undefined;

  /** @internal */
  constructor(
    /** The context that made it. */
    readonly context: Context,
    deviceIndex: number,
    held: BackendQueue,
  ) {
    this.device = context.devices[deviceIndex]!;
    this.profiling = held.profiling;
    this.deviceIndex = deviceIndex;
    this.timeline = new Timeline(held);
  }

  /** Whether it or its context has been closed. */
  get closed(): boolean {
    return this.#drained !== undefined;
  }

  /** The driver's own handle, with the capability `nativeHandles`. It is valid until `close`. */
  get handle(): bigint | undefined {
    return this.context.queueFor(this).timeline.queue.handle;
  }

  /**
   * A command that ends exactly when all before it, and its wait list, have. A launch, copy or
   * fill that is first waited for after more were enqueued may wait for those as well.
   */
  marker(options: Pick<CommandOptions, 'waitFor'> = {}): Command {
    checkOptions(options, 'marker', ['waitFor']);
    this.context.queueFor(this).follow(options.waitFor);
    return this.submitWithEvent({ kind: 'barrier', events: [] }, undefined);
  }

  /** Waits for all that is enqueued. It rejects with a failure that nobody awaited. */
  async finish(): Promise<void> {
    await this.marker();
  }

  /** Waits for what is enqueued, then frees the queue. */
  close(): Promise<void> {
    return (this.#closing ??= this.drain().finally(() => this.context.forgetQueue(this)));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** @internal */
  drain(): Promise<void> {
    return (this.#drained ??= this.timeline.drain());
  }

  /** @internal Holds later commands back until those of a wait list have ended. */
  follow(waitFor: CommandOptions['waitFor']): void {
    if (waitFor === undefined) return;
    if (!Array.isArray(waitFor)) {
      throw new ArgumentError(`waitFor must be an array of commands, not ${show(waitFor)}.`);
    }
    for (const command of waitFor) {
      if (!(command instanceof Command)) {
        throw new ArgumentError(
          `waitFor holds ${show(command)}. Give it what a command returns, without awaiting it.`,
        );
      }
      if (command.queue.context !== this.context) {
        throw new ArgumentError('waitFor holds a command of another context. Await it instead.');
      }
      command.precede(this);
    }
  }

  /** @internal Without a command, the result stands for the queue's present end. */
  submit<Result>(command: BackendCommand | undefined, result: Result): Command<Result> {
    if (command && (this.profiling || 'host' in command)) {
      return this.submitWithEvent(command, result);
    }
    if (command) this.timeline.enqueue(command);
    return new Command(this, undefined, result);
  }

  /** @internal */
  submitWithEvent<Result>(command: BackendCommand, result: Result): Command<Result> {
    return new Command(this, this.timeline.enqueueWithEvent(command), result);
  }
}
