import type { Cuts } from '../decompose/cuts.js';
import type { Operation } from '../run/device/operation.js';
import type { Compiled, StencilDevice } from '../run/device/stencil-device.js';
import type { Order } from '../run/orders.js';
import { ChunkKernel } from './hand-written/chunk-kernel.js';
import { handWrittenPhase } from './hand-written/phase.js';
import type { Stopwatch } from './stopwatch.js';

/** Turns orders into timed operations, whether their kernels are generated or written by hand. */
export class Workshop {
  private constructor(
    readonly device: StencilDevice,
    readonly stopwatch: Stopwatch,
    private readonly handWritten: ChunkKernel | undefined,
  ) {}

  /** Takes over the device, its queue and the stopwatch. */
  static async open(device: StencilDevice, stopwatch: Stopwatch, cuts: Cuts): Promise<Workshop> {
    const { context, model, queue } = device;
    const phase = handWrittenPhase(model);
    const setting = { context, model, queue, cuts, stopwatch };
    return new Workshop(device, stopwatch, phase && (await ChunkKernel.build(setting, phase)));
  }

  async compile(orders: readonly Order[]): Promise<Compiled> {
    const { device, handWritten } = this;
    if (handWritten) return device.compile(orders, (order) => handWritten.operationsOf(order));
    const compiled = await device.compile(orders);
    return { ...compiled, operations: compiled.operations.map((each) => this.timed(each)) };
  }

  async close(): Promise<void> {
    this.handWritten?.close();
    this.stopwatch.close();
    this.device.close();
    await this.device.queue.close();
  }

  private timed(operation: Operation): Operation {
    const { stopwatch, device } = this;
    const launch: Operation['launch'] = (...where) =>
      stopwatch.countAll('kernel', device.queue, () => operation.launch(...where));
    return { ...operation, launch };
  }
}
