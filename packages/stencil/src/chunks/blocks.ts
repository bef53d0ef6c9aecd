import type { DeviceBuffer } from '@halocline/core';
import { countsOf, partsOf } from '../decompose/cuts.js';
import { domainOf, sourcesOf, withHalo, type Source } from '../decompose/halo.js';
import { shell } from '../decompose/region.js';
import { layoutOf } from '../kernel/layout.js';
import { sizeOf, type Region } from '../model/space.js';
import { Block } from '../run/device/block.js';
import { fillBlock } from '../run/device/fill.js';
import type { Operation, Slot } from '../run/device/operation.js';
import type { Executor, Sources, Targets, Timings } from '../run/executor.js';
import type { Findings } from '../run/observe/findings.js';
import type { Moment, Order } from '../run/orders.js';
import { placeIn } from './place.js';
import type { BlockPlan } from './plan/plan.js';
import type { Workshop } from './workshop.js';

interface Member {
  readonly block: Block;
  readonly own: Region;
  /** Where each piece of its halo comes from. */
  readonly halo: readonly Source[];
}

function looksAround({ reach }: Operation): boolean {
  return [...reach.low, ...reach.high].some((distance) => distance > 0);
}

/** Keeps the grid on the device as blocks side by side, which copy their halos from each other. */
export class BlocksExecutor implements Executor {
  readonly streams = false;
  readonly storesInBackground = false;
  readonly chunks: number;
  readonly stride: number;
  private readonly members: readonly Member[];
  /** Those of the first block's buffers whose halos are out of date. All blocks go in step. */
  private readonly stale = new Set<DeviceBuffer>();

  constructor(
    private readonly workshop: Workshop,
    { cuts, halo }: BlockPlan,
  ) {
    const { context, model, queue, stride } = workshop.device;
    const domain = domainOf(model, countsOf(cuts));
    this.members = partsOf(cuts).map(({ region }) => {
      const held = withHalo(domain, region, halo);
      return {
        block: new Block(context, model, layoutOf(held), { queue }),
        own: region,
        halo: shell(held, region).flatMap((side) => [...sourcesOf(cuts, side)]),
      };
    });
    this.chunks = this.members.length;
    this.stride = stride;
  }

  get timings(): Timings | undefined {
    return this.workshop.stopwatch.timings;
  }

  async load(sources: Sources, moment: Moment): Promise<void> {
    for (const { block } of this.members) {
      await fillBlock(this.workshop.device, block, sources, moment);
    }
    this.stale.clear();
  }

  prepare(orders: readonly Order[]): Promise<void> {
    return this.workshop.device.prepare(orders);
  }

  async perform(orders: readonly Order[]): Promise<Findings> {
    const { operations, findings } = await this.workshop.compile(orders);
    const first = this.members[0]!.block;
    for (const operation of operations) {
      for (const slot of looksAround(operation) ? operation.reads : []) {
        if (this.stale.delete(first.buffer(slot))) this.exchange(slot);
      }
      for (const { block, own } of this.members) block.bind(operation)(own);
      for (const slot of operation.writes) this.stale.add(first.buffer(slot));
    }
    const found = await findings();
    await this.settle();
    return found;
  }

  async settle(): Promise<void> {
    await this.workshop.device.queue.finish();
    await this.workshop.stopwatch.settle();
  }

  async store(targets: Targets): Promise<void> {
    for (const [field, target] of targets) {
      for (const { block, own } of this.members) await block.download(field, target, own);
    }
  }

  async close(): Promise<void> {
    for (const { block } of this.members) block.close();
    await this.workshop.close();
  }

  private exchange(slot: Slot): void {
    const { device, stopwatch } = this.workshop;
    for (const { block, halo } of this.members) {
      for (const { owner, inGrid, inRegion } of halo) {
        const from = this.members[owner.index]!.block;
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
