import type { DeviceTimes } from '@halocline/core';
import { BufferUsage } from '../device/flags.js';
import type { Transfers } from '../transfer/transfers.js';
import type { Step, Timeline } from './timeline.js';

/** Times commands on the device's clock. One query set serves all, as they run in order. */
export class Stopwatch {
  readonly #queries: GPUQuerySet;
  readonly #results: GPUBuffer;

  constructor(
    private readonly timeline: Timeline,
    private readonly transfers: Transfers,
  ) {
    const { gpu } = timeline;
    const usage = BufferUsage.queryResolve | BufferUsage.copySource;
    this.#queries = gpu.device.createQuerySet({ type: 'timestamp', count: 2 });
    this.#results = gpu.require(gpu.allocate({ size: 16, usage }));
  }

  /** Runs `work`, and calls `report` when its times have reached the host. */
  async time(work: Step, isLaunch: boolean, report: (times: DeviceTimes) => void): Promise<void> {
    const { recorder } = this.timeline;
    recorder.timePasses(this.#queries);
    try {
      // Only passes can be timed, so a copy gets an empty one on either side.
      if (!isLaunch) recorder.pass();
      await work();
      if (!isLaunch) recorder.pass();
    } finally {
      recorder.timePasses(undefined);
    }
    recorder.encoder().resolveQuerySet(this.#queries, 0, 2, this.#results, 0);
    await this.transfers.inspect(this.#results, (bytes) => {
      const [start = 0n, end = 0n] = new BigUint64Array(bytes, 0, 2);
      report({ start, end: end > start ? end : start });
    });
  }

  destroy(): void {
    this.#queries.destroy();
    this.#results.destroy();
  }
}
