import type { Context, Queue } from '@halocline/core';
import { wholeRegion } from '../../ir/region.js';
import { layoutOf } from '../../plan/layout.js';
import type { Model } from '../../ir/model.js';
import { bytesOfFields } from '../../ir/reach.js';
import type { Region } from '../../ir/space.js';
import { Block } from '../memory/block.js';
import { fillBlock } from './fill.js';
import { bytesPerBlockCell } from './footprint.js';
import type { ScheduleOptions } from './schedules.js';
import { StencilDevice } from '../kernels/device-kernels.js';
import type { Executor, Sources, Targets } from '../executor.js';
import { withMeasuresFused } from '../../plan/fuse-monitors.js';
import type { Findings } from '../findings.js';
import type { Moment, Order } from '../../plan/orders.js';
import { writtenFields } from '../../plan/fusion.js';

export interface ResidentOptions extends Omit<ScheduleOptions, 'size'> {
  /** Limits in bytes. The caller has checked that the grid itself fits. */
  readonly memory?: number | undefined;
  readonly hostMemory?: number | undefined;
  /** For the block's layout. */
  readonly avoidedPitch?: number | undefined;
}

/** Holds the whole grid in one block. */
export async function openResident(
  context: Context,
  model: Model,
  options: ResidentOptions = {},
): Promise<Executor> {
  const device = await StencilDevice.open(context, model, { ...options, size: model.shape });
  return new ResidentExecutor(device, options);
}

/** Beyond this share of the device's memory, none is spent on making snapshots faster. */
const COMFORTABLE_SHARE = 0.75;

class ResidentExecutor implements Executor {
  readonly chunks = 1;
  readonly streams = false;
  readonly stride: number;
  readonly storesInBackground: boolean;
  private readonly region: Region;
  private readonly block: Block;
  private storeQueue: Queue | undefined;

  constructor(
    private readonly device: StencilDevice,
    { memory = Infinity, hostMemory = Infinity, avoidedPitch }: ResidentOptions,
  ) {
    const { context, model } = device;
    this.stride = device.stride;
    this.region = wholeRegion(model.shape);
    this.block = new Block(context, model, layoutOf(this.region, avoidedPitch));

    const bytesWhileStoring =
      bytesPerBlockCell(model) + bytesOfFields(model, writtenFields(model.run));
    const room = Math.min(
      COMFORTABLE_SHARE * context.device.memory,
      memory,
      context.device.unifiedMemory ? hostMemory : Infinity,
    );
    this.storesInBackground = bytesWhileStoring * this.block.layout.length <= room;
  }

  load(sources: Sources, moment: Moment): Promise<void> {
    return fillBlock(this.device, this.block, sources, moment);
  }

  prepare(orders: readonly Order[]): Promise<void> {
    return this.device.prepare(withMeasuresFused(orders, this.device));
  }

  async perform(orders: readonly Order[]): Promise<Findings> {
    const fused = withMeasuresFused(orders, this.device);
    const { byOrder, findings } = await this.device.compile(fused);
    const series = byOrder.flat();
    for (const each of series) this.block.launch(each, this.region);
    const found = await findings();
    if (!series.at(-1)?.at(0).observes) await this.settle();
    return found;
  }

  async settle(): Promise<void> {
    await this.device.queue.finish();
  }

  /** The queue is idle between calls, so another queue may read at once what it left. */
  async store(targets: Targets): Promise<void> {
    const queue = (this.storeQueue ??= this.device.context.createQueue());
    const held = [...targets].map(([field, target]) => ({ field: this.block.hold(field), target }));
    try {
      for (const { field, target } of held) {
        await this.block.download(field, target, this.region, queue);
      }
    } finally {
      for (const { field } of held) field.release();
    }
  }

  async close(): Promise<void> {
    this.block.close();
    this.device.close();
    await this.storeQueue?.close();
  }
}
