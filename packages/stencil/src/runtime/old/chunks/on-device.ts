import { layoutOf } from '../../../plan/layout.js';
import type { Region } from '../../../ir/space.js';
import { Block } from '../../memory/block.js';
import { fillBlock } from '../fill.js';
import type { Sources, Targets, Timings } from '../../executor.js';
import type { Moment } from '../../../plan/orders.js';
import type { Workshop } from './workshop.js';

/** What all executors do alike whose parts of the grid stay on one device, each in a block. */
export abstract class PartsOnDevice {
  readonly streams = false;
  readonly storesInBackground = false;
  protected readonly blocks: readonly Block[];

  /** @param held For each part, its cells and those that it keeps around them. */
  protected constructor(
    protected readonly workshop: Workshop,
    held: readonly Region[],
    avoidedPitch: number | undefined,
  ) {
    const { context, model, queue } = workshop.device;
    this.blocks = held.map(
      (region) => new Block(context, model, layoutOf(region, avoidedPitch), { queue }),
    );
  }

  /** For each block, the cells that it answers for. */
  protected abstract get own(): readonly Region[];

  get timings(): Timings | undefined {
    return this.workshop.stopwatch.timings;
  }

  async load(sources: Sources, moment: Moment): Promise<void> {
    for (const block of this.blocks) await fillBlock(this.workshop.device, block, sources, moment);
  }

  async settle(): Promise<void> {
    await this.workshop.device.queue.finish();
    await this.workshop.stopwatch.settle();
  }

  async store(targets: Targets): Promise<void> {
    for (const [field, target] of targets) {
      for (const [index, region] of this.own.entries()) {
        await this.blocks[index]!.download(field, target, region);
      }
    }
  }

  async close(): Promise<void> {
    for (const block of this.blocks) block.close();
    await this.workshop.close();
  }
}
