import type { BackendEvent, DeviceTimes } from '@halocline/core';
import type { Handle } from '../addon/binding.js';
import { executionError, translate } from '../addon/failure.js';
import { addon } from '../addon/load.js';

type Outcome = { readonly times?: DeviceTimes } | { readonly error: unknown };

/** After this many events, those that have ended are freed even though nobody waits. */
const SWEEP_INTERVAL = 64;

/** A wait polls for this long first, since waking two threads takes as long as a short kernel. */
const POLL_MILLISECONDS = 2;

export class OpenCLEvent implements BackendEvent {
  /** Held from when the driver has the command until the command ends. */
  native: Handle<'event'> | undefined;
  outcome: Outcome | undefined;
  onEnd: (() => void) | undefined;
  /** Of a command that was submitted in parts. */
  firstPart: OpenCLEvent | undefined;

  constructor(
    readonly tracker: EventTracker,
    readonly isTimed: boolean,
  ) {}

  async completion(): Promise<DeviceTimes | undefined> {
    const times = await this.tracker.completionOf(this);
    const first = times && (await this.firstPart?.completion());
    return first ? { start: first.start, end: times.end } : times;
  }
}

/**
 * Follows one queue's events to their ends, oldest first. The driver's event is released as soon
 * as it has ended, so that none depends on the garbage collector.
 */
export class EventTracker {
  readonly #pending = new Set<OpenCLEvent>();
  #added = 0;
  #awaited = 0;
  #isWaiting = false;
  #unreported: { readonly error: unknown } | undefined;

  constructor(
    /** Hands the queue's commands to the device now. */
    readonly flush: () => void,
    private readonly onEnded: (event: OpenCLEvent) => void,
    /** Not for a CPU device, which needs the core. */
    private readonly polls: boolean,
  ) {}

  /** Takes an event that has either its native handle or, if it was refused, its outcome. */
  add(event: OpenCLEvent): void {
    this.#pending.add(event);
    if (this.#awaited > 0) void this.#wait();
    if (++this.#added % SWEEP_INTERVAL === 0) this.sweep();
  }

  async completionOf(event: OpenCLEvent): Promise<DeviceTimes | undefined> {
    if (!event.outcome || this.#pending.has(event)) {
      await new Promise<void>((resolve) => {
        event.onEnd = resolve;
        this.#awaited++;
        void this.#wait();
      });
    }
    const outcome = event.outcome!;
    if (!('error' in outcome)) return outcome.times;
    if (this.#unreported === outcome) this.#unreported = undefined;
    throw outcome.error;
  }

  /** One thread waits at a time, and always for the oldest, so that none is reported late. */
  async #wait(): Promise<void> {
    if (this.#isWaiting) return;
    this.#isWaiting = true;
    const pollUntil = this.polls ? performance.now() + POLL_MILLISECONDS : 0;
    for (this.sweep(); this.#awaited > 0; this.sweep()) {
      const [oldest] = this.#pending;
      if (!oldest) break;
      this.flush();
      if (performance.now() < pollUntil) {
        await new Promise((resolve) => setImmediate(resolve));
        continue;
      }
      const failure = await addon.waitForEvent(oldest.native!).catch((error: unknown) => error);
      if (failure && this.#pending.has(oldest)) {
        // The event's own status says more, but a lost device may never set it.
        const outcome = this.#poll(oldest);
        const error = executionError((failure as { status: number }).status);
        this.#end(oldest, outcome && 'error' in outcome ? outcome : { error });
      }
    }
    this.#isWaiting = false;
  }

  /** Ends the events whose commands have ended. */
  sweep(): void {
    for (const event of this.#pending) {
      const outcome = event.outcome ?? this.#poll(event);
      if (!outcome) return;
      this.#end(event, outcome);
    }
  }

  #poll({ native, isTimed }: OpenCLEvent): Outcome | undefined {
    try {
      const status = addon.eventStatus(native!);
      if (status > 0) return undefined;
      if (status < 0) return { error: executionError(status) };
      return isTimed ? { times: addon.eventTimes(native!) } : {};
    } catch (error) {
      return { error: translate(error, "read a command's state") };
    }
  }

  #end(event: OpenCLEvent, outcome: Outcome): void {
    this.#pending.delete(event);
    if (event.native) addon.release(event.native);
    event.native = undefined;
    event.outcome = outcome;
    if (event.onEnd) {
      event.outcome = this.#unreported ?? outcome;
      this.#unreported = undefined;
      this.#awaited--;
      event.onEnd();
    } else if ('error' in outcome) {
      this.#unreported ??= outcome;
    }
    this.onEnded(event);
  }
}

/** The driver's events for those that have not ended. */
export function waitListOf(events: readonly OpenCLEvent[]): Handle<'event'>[] {
  const running = events.filter((event) => event.native);
  // A wait for a command that its queue has not handed over would never end.
  for (const event of running) event.tracker.flush();
  return running.map((event) => event.native!);
}
