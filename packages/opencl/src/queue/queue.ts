import type {
  BackendBuffer,
  BackendCommand,
  BackendQueue,
  BufferDescriptor,
  CopyCommand,
  FillCommand,
  TransferCommand,
} from '@halocline/core';
import type { Handle } from '../addon/binding.js';
import { beginWork, endWork } from '../addon/exit.js';
import { translate } from '../addon/failure.js';
import { addon } from '../addon/load.js';
import type { OpenCLDevice } from '../device/device.js';
import type { Quirks } from '../device/quirks.js';
import { Held, nativeOf } from '../held.js';
import type { OpenCLBuffer } from '../memory/buffer.js';
import type { OpenCLKernel } from '../program/kernel.js';
import { EventTracker, OpenCLEvent, waitListOf } from './events.js';
import type { Watched } from './pending-work.js';
import { fillByCopies, seedOf, withWholePitches, type Room } from './split.js';
import type { Submitter } from './submitter.js';

type NativeEvent = Handle<'event'>;
type Enqueued = NativeEvent | Promise<NativeEvent> | undefined;

const NO_EVENTS: readonly NativeEvent[] = [];

/** What a queue needs of its context. */
export interface QueueHost {
  readonly submitter: Submitter;
  readonly devices: readonly OpenCLDevice[];
  readonly quirks: Quirks;
  createBuffer(descriptor: BufferDescriptor): BackendBuffer;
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

function roomOf(command: TransferCommand | CopyCommand): Room {
  const sizeOf = (buffer: BackendBuffer): number => (buffer as OpenCLBuffer).byteLength;
  if (command.kind === 'copy') return { from: sizeOf(command.source), to: sizeOf(command.target) };
  const size = sizeOf(command.buffer);
  return command.kind === 'read' ? { from: size, to: Infinity } : { from: Infinity, to: size };
}

export class OpenCLQueue extends Held<'queue'> implements BackendQueue, Watched {
  readonly #host: QueueHost;
  readonly #events: EventTracker;
  /** The event of the last command, if it has one. */
  #last: OpenCLEvent | undefined;
  #isBusy = false;
  /** What the next command must wait for, of which the driver has not been told yet. */
  #waits: OpenCLEvent[] = [];

  constructor(
    native: Handle<'queue'>,
    private readonly device: number,
    readonly profiling: boolean,
    host: QueueHost,
  ) {
    super(native, host.submitter);
    this.#host = host;
    this.#events = new EventTracker(
      () => this.#flushNow(),
      (event) => this.#noteEnded(event),
      host.devices[device]!.info.type !== 'cpu',
    );
    this.submitter.pendingWork.queues.add(this);
  }

  enqueue(command: BackendCommand): void {
    if (!this.submitter.isIdle || command.kind !== 'launch') return this.#adapt(command, undefined);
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
    this.#adapt(command, event);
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

  /** Submits a command in a form that the driver gets right. */
  #adapt(command: BackendCommand, event: OpenCLEvent | undefined): void {
    const { fillLimit, rectsNeedWholePitches } = this.#host.quirks;
    if (command.kind === 'fill') {
      const end = (command.byteOffset + command.byteLength) / command.pattern.length;
      if (end > fillLimit) return this.#submitAsCopies(command, event);
    }
    if ('block' in command && rectsNeedWholePitches) {
      const blocks = withWholePitches(command.block, roomOf(command));
      return this.#submitParts(
        blocks.map((block) => ({ ...command, block })),
        event,
      );
    }
    this.#submit(command, event);
  }

  #submitAsCopies(fill: FillCommand, event: OpenCLEvent | undefined): void {
    const data = seedOf(fill);
    const flags = { access: 'read', hostAccess: 'none' } as const;
    const seed = this.#host.createBuffer({ byteLength: data.length, data, ...flags });
    try {
      this.#submitParts(fillByCopies(fill, seed), event);
    } finally {
      seed.release();
    }
  }

  /** The event is the last part's, and its time runs from the first. */
  #submitParts(parts: readonly BackendCommand[], event: OpenCLEvent | undefined): void {
    for (const part of parts.slice(0, -1)) {
      const own = event && new OpenCLEvent(this.#events, event.isTimed);
      if (event) event.firstPart ??= own;
      this.#submit(part, own);
    }
    this.#submit(parts.at(-1)!, event);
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

  /**
   * A transfer takes its wait list itself, and only other commands get a barrier. A driver may run
   * a barrier among the kernels, and the transfer would then not overlap them.
   */
  #call(command: BackendCommand, withEvent: boolean): Enqueued {
    if (command.kind === 'barrier') {
      this.#waits.push(...(command.events as OpenCLEvent[]));
      return withEvent ? this.#callBarrier(true) : undefined;
    }
    if (this.#waits.length === 0) return this.#callDriver(command, withEvent, NO_EVENTS);
    const isTransfer = command.kind === 'read' || command.kind === 'write';
    // One in the background may yet be refused, and the commands after it must still wait.
    if (!isTransfer || this.#host.blocksOn(command.host)) {
      this.#callBarrier(false);
      return this.#callDriver(command, withEvent, NO_EVENTS);
    }
    const event = this.#callDriver(command, withEvent, waitListOf(this.#waits));
    this.#waits = [];
    return event;
  }

  #callBarrier(withEvent: boolean): NativeEvent | undefined {
    const after = waitListOf(this.#waits);
    const isNeeded = withEvent || after.length > 0;
    const event = isNeeded ? addon.barrier(this.native, withEvent, after) : undefined;
    this.#waits = [];
    return event;
  }

  #callDriver(
    command: Exclude<BackendCommand, { kind: 'barrier' }>,
    withEvent: boolean,
    after: readonly NativeEvent[],
  ): Enqueued {
    const queue = this.native;
    switch (command.kind) {
      case 'launch':
        return (command.kernel as OpenCLKernel).launch(queue, this.device, withEvent, command);
      case 'write':
      case 'read': {
        const { kind, buffer, host, block } = command;
        const blocks = this.#host.blocksOn(host);
        const { size, from, to } = block;
        return addon[kind](queue, blocks, nativeOf(buffer), host, size, from, to, after);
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
