import type { OpenCLEvent } from './events.js';

/** How often to look whether work has ended that nobody waits for. */
const POLL_MILLISECONDS = 10;

/** What is needed of a queue. */
export interface Watched {
  /** Notes which commands have ended, without waiting. */
  poll(): void;
  /** An event that ends with all that is now enqueued, unless that has ended already. */
  markEnd(): OpenCLEvent | undefined;
}

/** Puts actions off until what a context's queues now hold has ended, well or not. */
export class PendingWork {
  readonly queues = new Set<Watched>();
  readonly #deferred = new Set<{ readonly ends: OpenCLEvent[]; readonly action: () => void }>();
  #timer: NodeJS.Timeout | undefined;

  after(action: () => void): void {
    const ends = [...this.queues].flatMap((queue) => queue.markEnd() ?? []);
    this.#deferred.add({ ends, action });
    this.runDue();
    // It polls, since a wait would keep the process alive for a kernel that nobody needs.
    if (this.#deferred.size > 0) {
      this.#timer ??= setInterval(() => this.#poll(), POLL_MILLISECONDS).unref();
    }
  }

  #poll(): void {
    for (const queue of this.queues) queue.poll();
    this.runDue();
  }

  /** In the order that they were put off. A queue is removed only once it has ended. */
  runDue(): void {
    for (const entry of this.#deferred) {
      if (this.queues.size > 0 && entry.ends.some((end) => !end.outcome)) return;
      this.#deferred.delete(entry);
      entry.action();
    }
    clearInterval(this.#timer);
    this.#timer = undefined;
  }
}
