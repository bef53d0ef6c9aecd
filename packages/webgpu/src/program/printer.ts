import { formatPrintfBuffer, type PrintfTable } from '@halocline/compiler';
import { print } from '@halocline/core/internal';
import { generalUsage } from '../device/flags.js';
import { wordBytes } from '../memory/alignment.js';
import type { Timeline } from '../queue/timeline.js';
import type { Transfers } from '../transfer/transfers.js';

/** What one launch can print: OpenCL's own minimum. */
const capacity = 2 ** 20;

/** Carries what kernels `printf` to standard output. */
export class Printer {
  #buffer: GPUBuffer | undefined;

  constructor(
    private readonly timeline: Timeline,
    private readonly transfers: Transfers,
  ) {}

  get buffer(): GPUBuffer {
    const { gpu } = this.timeline;
    return (this.#buffer ??= gpu.require(gpu.allocate({ size: capacity, usage: generalUsage })));
  }

  /** Prints what the launch that was just recorded leaves in the buffer, and empties it. */
  async flush(table: PrintfTable): Promise<void> {
    try {
      await this.transfers.inspect(this.buffer, (bytes) => {
        print(formatPrintfBuffer(table, new Uint32Array(bytes)));
      });
    } finally {
      this.timeline.recorder.encoder().clearBuffer(this.buffer, 0, wordBytes);
    }
  }

  destroy(): void {
    this.#buffer?.destroy();
  }
}
