import { PendingWork } from './pending-work.js';

/** A call into the driver. A promise means that it goes on in the background. */
type Step = () => Promise<unknown> | void;

/**
 * Keeps a context's calls in order. They go straight to the driver, except while one that blocks
 * runs in the background: those after it then wait here, as they would on a C program's thread.
 */
export class Submitter {
  readonly pendingWork = new PendingWork();
  #backlog: Step[] | undefined;

  /** Whether a step would run at once. */
  get isIdle(): boolean {
    return this.#backlog === undefined;
  }

  /** A step that has to wait must not throw, and no step's promise may reject. */
  run(step: Step): void {
    if (this.#backlog) {
      this.#backlog.push(step);
      return;
    }
    const blocking = step();
    if (blocking) void this.#resumeAfter(blocking);
  }

  async #resumeAfter(blocking: Promise<unknown>): Promise<void> {
    this.#backlog = [];
    await blocking;
    while (this.#backlog.length > 0) {
      for (const step of this.#backlog.splice(0)) {
        const next = step();
        if (next) await next;
      }
    }
    this.#backlog = undefined;
  }
}
