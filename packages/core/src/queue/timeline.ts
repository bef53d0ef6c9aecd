import type { BackendCommand, BackendEvent, BackendQueue, DeviceTimes } from '../backend/queue.js';
import { DeviceLostError } from '../errors.js';

const marker: BackendCommand = { kind: 'barrier', events: [] };

/** A point on a queue that has an event: it is reached when `position` commands have ended. */
export class Milestone {
  #completion: Promise<DeviceTimes | undefined> | undefined;

  constructor(
    readonly position: number,
    readonly event: BackendEvent,
  ) {}

  completion(): Promise<DeviceTimes | undefined> {
    return (this.#completion ??= this.event.completion());
  }
}

/**
 * Numbers a queue's commands. A command needs no event of its own, since any later event proves
 * that it has ended: that is what makes a launch cheap.
 */
export class Timeline {
  #position = 0;
  #reached = 0;
  #latest: Milestone | undefined;
  #flushIsDue = false;
  #released = false;
  #lossReported = false;
  /** Transfers that nobody waits for and that have not succeeded. */
  readonly #unwatched = new Set<Milestone>();
  /** The arrays of transfers that have not ended. The caller may hold none, and a driver has only the address. */
  readonly #borrowed = new Map<Milestone, ArrayBufferView>();
  /** How far this queue has already been made to follow each other one. */
  readonly #followed = new WeakMap<Timeline, number>();

  constructor(readonly queue: BackendQueue) {}

  /** How many commands have been enqueued. */
  get position(): number {
    return this.#position;
  }

  enqueue(command: BackendCommand): void {
    this.queue.enqueue(command);
    this.#advance();
  }

  enqueueWithEvent(command: BackendCommand): Milestone {
    const event = this.queue.enqueueWithEvent(command);
    this.#advance();
    const milestone = (this.#latest = new Milestone(this.#position, event));
    if ('host' in command) this.#watch(milestone, command.host);
    return milestone;
  }

  /** The earliest milestone at hand that lies at or after a position. */
  milestoneAt(position: number): Milestone {
    if (this.#latest && this.#latest.position >= position) return this.#latest;
    return this.enqueueWithEvent(marker);
  }

  /** Holds later commands back until another queue has reached a position. */
  follow(other: Timeline, position: number, milestone: Milestone | undefined): void {
    if (other === this || position <= other.#reached) return;
    if (position <= (this.#followed.get(other) ?? 0)) return;
    const awaited = milestone ?? other.milestoneAt(position);
    this.enqueue({ kind: 'barrier', events: [awaited.event] });
    this.#followed.set(other, awaited.position);
  }

  /** Rejects with the command's own failure, or with an earlier one that nobody awaited. */
  async wait(position: number, own: Milestone | undefined): Promise<DeviceTimes | undefined> {
    if (!own && position <= this.#reached && this.#unwatched.size === 0) return undefined;
    let milestone: Milestone | undefined;
    try {
      milestone = own ?? this.milestoneAt(position);
      this.#unwatched.delete(milestone);
      const times = await milestone.completion();
      this.#reached = Math.max(this.#reached, milestone.position);
      for (const earlier of this.#unwatched) {
        if (earlier.position > milestone.position) break;
        this.#unwatched.delete(earlier);
        await earlier.completion();
      }
      return times;
    } catch (error) {
      if (error instanceof DeviceLostError) this.#lossReported = true;
      // Any other failure ends with its command, so that it is reported once.
      else this.#reached = Math.max(this.#reached, milestone?.position ?? 0);
      throw error;
    }
  }

  /** Waits for all commands, then releases the queue. A loss is not reported a second time. */
  async drain(): Promise<void> {
    const isKnownLost = this.#lossReported;
    try {
      await this.wait(this.#position, undefined);
    } catch (error) {
      if (!isKnownLost) throw error;
    } finally {
      this.#reached = this.#position;
      this.#released = true;
      this.queue.release();
    }
  }

  #watch(transfer: Milestone, host: ArrayBufferView): void {
    this.#unwatched.add(transfer);
    this.#borrowed.set(transfer, host);
    const leaveForNextWait = (): void => {};
    void transfer
      .completion()
      .then(() => this.#unwatched.delete(transfer), leaveForNextWait)
      .then(() => this.#borrowed.delete(transfer));
  }

  #advance(): void {
    this.#position++;
    if (this.#flushIsDue) return;
    this.#flushIsDue = true;
    queueMicrotask(() => {
      this.#flushIsDue = false;
      if (!this.#released) this.queue.flush();
    });
  }
}
