import type { DeviceBuffer } from '@halocline/core';
import { countsOf, partsOf } from '../../../plan/cuts.js';
import { domainOf, sourcesOf, withHalo, type Source } from '../../../plan/halo.js';
import { shell } from '../../../ir/region.js';
import { sizeOf, type Region } from '../../../ir/space.js';
import type { Operation, Slot } from '../../../plan/effect.js';
import type { Executor, Sources } from '../../executor.js';
import type { Findings } from '../../findings.js';
import type { Moment, Order } from '../../../plan/orders.js';
import { PartsOnDevice } from './on-device.js';
import { placeIn } from '../../../plan/layout.js';
import type { BlockPlan } from '../../../plan/plan.js';
import type { Workshop } from './workshop.js';

function looksAround({ reach }: Operation): boolean {
  return [...reach.low, ...reach.high].some((distance) => distance > 0);
}

/** Keeps the grid on the device as blocks side by side, which copy their halos from each other. */
export class BlocksExecutor extends PartsOnDevice implements Executor {
  readonly chunks: number;
  readonly stride: number;
  protected readonly own: readonly Region[];
  /** For each block, where each piece of its halo comes from. */
  private readonly halos: readonly (readonly Source[])[];
  /** Those of the first block's buffers whose halos are out of date. All blocks go in step. */
  private readonly stale = new Set<DeviceBuffer>();

  constructor(workshop: Workshop, { cuts, halo, avoidedPitch }: BlockPlan) {
    const domain = domainOf(workshop.device.model, countsOf(cuts));
    const own = partsOf(cuts).map(({ region }) => region);
    const held = own.map((region) => withHalo(domain, region, halo));
    super(workshop, held, avoidedPitch);
    this.own = own;
    this.halos = own.map((region, index) =>
      shell(held[index]!, region).flatMap((side) => [...sourcesOf(cuts, side)]),
    );
    this.chunks = own.length;
    this.stride = workshop.device.stride;
  }

  override async load(sources: Sources, moment: Moment): Promise<void> {
    await super.load(sources, moment);
    this.stale.clear();
  }

  prepare(orders: readonly Order[]): Promise<void> {
    return this.workshop.device.prepare(orders);
  }

  async perform(orders: readonly Order[]): Promise<Findings> {
    const { operations, findings } = await this.workshop.compile(orders);
    const first = this.blocks[0]!;
    for (const operation of operations) {
      for (const slot of looksAround(operation) ? operation.reads : []) {
        if (this.stale.delete(first.buffer(slot))) this.exchange(slot);
      }
      this.blocks.forEach((block, index) => block.bind(operation)(this.own[index]!));
      for (const slot of operation.writes) this.stale.add(first.buffer(slot));
    }
    const found = await findings();
    await this.settle();
    return found;
  }

  private exchange(slot: Slot): void {
    const { device, stopwatch } = this.workshop;
    for (const [index, block] of this.blocks.entries()) {
      for (const { owner, inGrid, inRegion } of this.halos[index]!) {
        const from = this.blocks[owner.index]!;
        const copy = {
          size: sizeOf(inGrid),
          source: placeIn(from.layout, inGrid.low),
          target: placeIn(block.layout, inRegion.low),
          queue: device.queue,
        };
        const command = from.buffer(slot).copyRegionTo(block.buffer(slot), copy);
        stopwatch.count('copy', command);
      }
    }
  }
}
