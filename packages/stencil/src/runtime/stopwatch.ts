import type { Command, Context, Queue } from '@halocline/core';

/** Time that the device's own clock tells apart. */
export interface Timings {
  readonly kernelSeconds: number;
  /** Uploads, downloads, and copies on the device: to or from a staging buffer, or into a halo. */
  readonly transferSeconds: number;
}

export class Stopwatch {
  /** If not, it does nothing, and queues need not be profiled. */
  readonly isRunning: boolean;
  private readonly totals = { kernelSeconds: 0, transferSeconds: 0 };
  private counting: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly context: Context,
    isWanted: boolean,
  ) {
    this.isRunning = isWanted && context.device.capabilities.timings;
  }

  get timings(): Timings | undefined {
    return this.isRunning ? { ...this.totals } : undefined;
  }

  createQueue(): Queue {
    return this.context.createQueue({ profiling: this.isRunning });
  }

  readonly countKernel = (command: Command<unknown>): void => this.count('kernelSeconds', command);
  readonly countTransfer = (command: Command<unknown>): void =>
    this.count('transferSeconds', command);

  /** Waits until all that has been queued is counted. */
  async settle(): Promise<void> {
    await this.counting;
  }

  /** Forgets what has been queued so far. */
  async reset(): Promise<void> {
    await this.counting;
    this.totals.kernelSeconds = this.totals.transferSeconds = 0;
  }

  private count(total: keyof Timings, command: Command<unknown>): void {
    if (!this.isRunning) return;
    // A command's failure is reported by its queue.
    const counted = command.timings().then(
      ({ seconds }) => (this.totals[total] += seconds),
      () => {},
    );
    this.counting = this.counting.then(() => counted);
  }
}
