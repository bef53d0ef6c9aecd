import type { BackendCommand, BackendQueue } from '@halocline/core';
import type { Handle } from '../addon/binding.js';
import { beginWork, endWork } from '../addon/exit.js';
import { translate } from '../addon/failure.js';
import { addon } from '../addon/load.js';
import { Held, nativeOf } from '../held.js';
import type { OpenCLKernel } from '../program/kernel.js';
import { EventTracker, OpenCLEvent } from './events.js';
import type { Watched } from './pending-work.js';
import type { Submitter } from './submitter.js';

type NativeEvent = Handle<'event'>;

/** What a queue needs of its context. */
export interface QueueHost {
  readonly submitter: Submitter;
  /** Whether the driver would block in a transfer from or to this memory. */
  blocksOn(host: ArrayBufferView): boolean;
}

const actions: Record<BackendCommand['kind'], string> = {
  launch: 'launch a kernel',
  write: 'write a buffer',
  read: 'read a buffer',
  copy: 'copy a buffer',
  fill: 'fill a buffer',
  writeImage: 'write an image',
  readImage: 'read an image',
  copyImage: 'copy an image',
  barrier: 'wait for commands',
};

export class OpenCLQueue extends Held<'queue'> implements BackendQueue, Watched {
  readonly #host: QueueHost;
  readonly #events = new EventTracker(
    () => this.#flushNow(),
    (event) => this.#noteEnded(event),
  );
  /** The event of the last command, if it has one. */
  #last: OpenCLEvent | undefined;
  #isBusy = false;

  constructor(
    native: Handle<'queue'>,
    private readonly device: number,
    readonly profiling: boolean,
    host: QueueHost,
  ) {
    super(native, host.submitter);
    this.#host = host;
    this.submitter.pendingWork.queues.add(this);
  }

  enqueue(command: BackendCommand): void {
    if (!this.submitter.isIdle || 'host' in command) return this.#submit(command, undefined);
    // The path of nearly every launch, which allocates nothing.
    try {
      this.#call(command, false);
    } catch (error) {
      throw translate(error, actions[command.kind]);
    }
    this.#last = undefined;
    this.#setBusy(true);
  }

  enqueueWithEvent(command: BackendCommand): OpenCLEvent {
    const event = new OpenCLEvent(this.#events, this.profiling && command.kind !== 'barrier');
    this.#submit(command, event);
    return event;
  }

  flush(): void {
    this.submitter.run(() => this.#flushNow());
  }

  poll(): void {
    this.#events.sweep();
  }

  markEnd(): OpenCLEvent | undefined {
    this.poll();
    if (!this.#isBusy) return undefined;
    try {
      const end = this.#last ?? this.enqueueWithEvent({ kind: 'barrier', events: [] });
      this.flush();
      return end;
    } catch {
      // The device is lost, so nothing is running.
      return undefined;
    }
  }

  override release(): void {
    this.#setBusy(false);
    this.submitter.pendingWork.queues.delete(this);
    this.submitter.pendingWork.runDue();
    super.release();
  }

  #submit(command: BackendCommand, event: OpenCLEvent | undefined): void {
    const canThrow = this.submitter.isIdle;
    const accept = (native: NativeEvent | undefined): void => {
      if (!event) return;
      event.native = native;
      this.#events.add(event);
    };
    const refuse = (error: unknown): void => {
      const failed = event ?? new OpenCLEvent(this.#events, false);
      failed.outcome = { error: translate(error, actions[command.kind]) };
      this.#events.add(failed);
    };
    this.submitter.run(() => {
      try {
        const result = this.#call(command, event !== undefined);
        return result instanceof Promise ? result.then(accept, refuse) : accept(result);
      } catch (error) {
        if (canThrow) throw translate(error, actions[command.kind]);
        return refuse(error);
      }
    });
    this.#last = event;
    this.#setBusy(!event?.outcome);
  }

  #call(
    command: BackendCommand,
    withEvent: boolean,
  ): NativeEvent | Promise<NativeEvent> | undefined {
    const queue = this.native;
    switch (command.kind) {
      case 'launch':
        return (command.kernel as OpenCLKernel).launch(queue, this.device, withEvent, command);
      case 'write':
      case 'read': {
        const { kind, buffer, host, block } = command;
        const blocks = this.#host.blocksOn(host);
        return addon[kind](queue, blocks, nativeOf(buffer), host, block.size, block.from, block.to);
      }
      case 'writeImage':
      case 'readImage': {
        const { kind, image, host, origin, size } = command;
        return addon[kind](queue, this.#host.blocksOn(host), nativeOf(image), host, origin, size);
      }
      case 'copy': {
        const { source, target, block } = command;
        const { size, from, to } = block;
        return addon.copy(queue, withEvent, nativeOf(source), nativeOf(target), size, from, to);
      }
      case 'copyImage': {
        const { source, target, sourceOrigin: from, targetOrigin: to, size } = command;
        return addon.copyImage(
          queue,
          withEvent,
          nativeOf(source),
          nativeOf(target),
          from,
          to,
          size,
        );
      }
      case 'fill': {
        const { buffer, pattern, byteOffset, byteLength } = command;
        return addon.fill(queue, withEvent, nativeOf(buffer), pattern, byteOffset, byteLength);
      }
      case 'barrier': {
        const running = (command.events as OpenCLEvent[]).filter((event) => event.native);
        // A wait for a command that its queue has not handed over would never end.
        for (const event of running) event.tracker.flush();
        const natives = running.map((event) => event.native!);
        return addon.barrier(queue, withEvent, natives);
      }
    }
  }

  #flushNow(): void {
    try {
      addon.flush(this.native);
    } catch {
      // The device is lost, which the next wait finds too, and reports.
    }
  }

  #noteEnded(event: OpenCLEvent): void {
    if (event === this.#last) this.#setBusy(false);
    this.submitter.pendingWork.runDue();
  }

  #setBusy(isBusy: boolean): void {
    if (isBusy === this.#isBusy) return;
    this.#isBusy = isBusy;
    if (isBusy) beginWork();
    else endWork();
  }
}
