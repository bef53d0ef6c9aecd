import type { Cuts } from '../../../plan/cuts.js';
import { operationsIn, type Operation } from '../../../plan/effect.js';
import type { Compiled, StencilDevice } from '../../kernels/device-kernels.js';
import type { Order } from '../../../plan/orders.js';
import { Copier } from '../../kernels/copier.js';
import { ChunkKernel } from '../../kernels/hand-written.js';
import { handWrittenPhase } from './hand-written/phase.js';
import type { Stopwatch } from '../../stopwatch.js';

/** Compiled orders, launch by launch, since each works on another region. */
export interface Operations extends Pick<Compiled, 'findings'> {
  readonly operations: readonly Operation[];
  /** The same, for each order. */
  readonly byOrder: readonly (readonly Operation[])[];
}

/** Turns orders into timed operations, whether their kernels are generated or written by hand. */
export class Workshop {
  private handWritten: ChunkKernel | undefined;
  private builtCopier: Copier | undefined;

  private constructor(
    readonly device: StencilDevice,
    readonly stopwatch: Stopwatch,
  ) {}

  /** Takes over the device, its queue and the stopwatch. */
  static async open(device: StencilDevice, stopwatch: Stopwatch, cuts: Cuts): Promise<Workshop> {
    const { context, model, queue } = device;
    const workshop = new Workshop(device, stopwatch);
    const phase = handWrittenPhase(model);
    if (!phase) return workshop;
    try {
      const setting = { context, model, queue, cuts, stopwatch, copier: await workshop.copier() };
      workshop.handWritten = await ChunkKernel.build(setting, phase);
      return workshop;
    } catch (error) {
      await workshop.close();
      throw error;
    }
  }

  /** Built on first use, since a grid that stays on the device seldom needs one. */
  async copier(): Promise<Copier> {
    const { context, model, queue } = this.device;
    return (this.builtCopier ??= await Copier.build(context, model, queue));
  }

  async compile(orders: readonly Order[]): Promise<Operations> {
    const { device, handWritten } = this;
    const compiled = await device.compile(orders, handWritten?.operationsOf.bind(handWritten));
    const byOrder = compiled.byOrder.map(operationsIn);
    const operations = byOrder.flat().map((each) => (handWritten ? each : this.timed(each)));
    return { operations, byOrder, findings: compiled.findings };
  }

  async close(): Promise<void> {
    this.handWritten?.close();
    this.builtCopier?.close();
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
