import type { Gpu } from '../device/gpu.js';
import { Recorder } from './recorder.js';

/** Records some work. If it returns a promise, later steps wait for it. It must not fail. */
export type Step = () => Promise<void> | void;

/** At most twice this many steps are ahead of the device, which bounds the driver's memory. */
const stepsPerFence = 2048;

/**
 * The one order of all work on a device. WebGPU has a single queue, so all of a context's queues
 * feed this, and a wait between them holds by itself. Steps run as they are added, except behind
 * one that waits for a pipeline, an allocation or a staging buffer.
 */
export class Timeline {
  readonly recorder: Recorder;
  #backlog: Step[] | undefined;
  #stepsSinceFence = 0;
  #lastFence: Promise<void> | undefined;

  constructor(readonly gpu: Gpu) {
    this.recorder = new Recorder(gpu);
  }

  add(step: Step): void {
    if (this.#backlog) {
      this.#backlog.push(step);
      return;
    }
    const wait = this.#run(step);
    if (wait) void this.#drainAfter(wait);
  }

  /** Starts what is recorded. A backlog submits itself. */
  flush(): void {
    if (!this.#backlog) this.recorder.submit();
  }

  #run(step: Step): Promise<void> | void {
    const wait = step();
    if (wait || ++this.#stepsSinceFence < stepsPerFence) return wait;
    const previous = this.#lastFence;
    this.#stepsSinceFence = 0;
    this.#lastFence = this.recorder.fence();
    return previous;
  }

  async #drainAfter(first: Promise<void>): Promise<void> {
    this.#backlog = [];
    this.recorder.submit();
    await first;
    while (this.#backlog.length > 0) {
      // Popping lets go of each step, and of the arrays it borrows, as soon as it has run.
      const steps: Step[] = this.#backlog.reverse();
      this.#backlog = [];
      while (steps.length > 0) {
        const wait = this.#run(steps.pop()!);
        if (!wait) continue;
        this.recorder.submit();
        await wait;
      }
    }
    this.#backlog = undefined;
    this.recorder.submit();
  }
}
