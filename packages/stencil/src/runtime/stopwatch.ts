import { channel } from 'node:diagnostics_channel';
import type { Command, Context, DeviceBuffer, Queue } from '@halocline/core';
import type { Timings } from './executor.js';

/** A copy stays on the device: to or from a staging buffer, or into a halo. */
type Activity = 'kernel' | 'upload' | 'download' | 'copy';

/** Hears of each activity's `seconds`, for whoever wants more than the two totals. */
const activities = channel('halocline:activity');

/** Adds up the device's own times for kernels and for transfers. */
export class Stopwatch {
  private readonly totals = { kernelSeconds: 0, transferSeconds: 0 };
  private counting: Promise<unknown> = Promise.resolve();
  private word: DeviceBuffer<Uint32Array> | undefined;

  /** @param isRunning False makes it do nothing, so that queues need not be profiled. */
  constructor(
    private readonly context: Context,
    private readonly isRunning: boolean,
  ) {}

  get timings(): Timings | undefined {
    return this.isRunning ? { ...this.totals } : undefined;
  }

  createQueue(): Queue {
    return this.context.createQueue({ profiling: this.isRunning });
  }

  /** Counts the time that a command takes. */
  count(activity: Activity, command: Command<unknown>): void {
    if (!this.isRunning) return;
    this.add(activity, async () => (await command.timings()).seconds);
  }

  /** Counts the time that a queue spends on whatever `enqueue` gives it. */
  countAll(activity: Activity, queue: Queue, enqueue: () => void): void {
    if (!this.isRunning) return enqueue();
    // A marker has no times, so the smallest real command stands in for one.
    const word = (this.word ??= this.context.buffer(Uint32Array, 1));
    const before = word.fill(0, { queue });
    enqueue();
    const after = word.fill(0, { queue });
    this.add(activity, async () => {
      const [{ end }, { start }] = await Promise.all([before.timings(), after.timings()]);
      return Math.max(0, Number(start - end) / 1e9);
    });
  }

  /** Waits until all that has been queued is counted. */
  async settle(): Promise<void> {
    await this.counting;
  }

  reset(): void {
    this.totals.kernelSeconds = this.totals.transferSeconds = 0;
  }

  close(): void {
    this.word?.close();
  }

  private add(activity: Activity, measure: () => Promise<number>): void {
    // A command's failure is reported by its queue.
    const counted = measure().then(
      (seconds) => {
        this.totals[activity === 'kernel' ? 'kernelSeconds' : 'transferSeconds'] += seconds;
        activities.publish({ activity, seconds });
      },
      () => undefined,
    );
    this.counting = this.counting.then(() => counted);
  }
}
