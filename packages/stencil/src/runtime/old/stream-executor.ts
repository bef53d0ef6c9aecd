import { copyGrid } from '@halocline/grid';
import { partCount } from '../../plan/cuts.js';
import type { Executor, Sources, Targets, Timings } from '../executor.js';
import type { Findings } from '../findings.js';
import type { Moment, Order } from '../../plan/orders.js';
import { DiskMedium } from '../out-of-core/disk-medium.js';
import { Home } from '../out-of-core/backing-store.js';
import { MemoryMedium } from '../out-of-core/memory-medium.js';
import { inHomeOrder } from '../../plan/out-of-core/page-order.js';
import type { StreamPlan } from '../../plan/plan.js';
import type { Workshop } from './chunks/workshop.js';
import { Sweeper } from '../out-of-core/partitions.js';

/** Keeps the grid in host memory or on disk, and passes it through the device in chunks. */
export class StreamExecutor implements Executor {
  readonly streams = true;
  readonly storesInBackground = false;
  readonly chunks: number;
  readonly stride: number;
  private readonly home: Home;
  private readonly sweeper: Sweeper;
  private reserving: Promise<void> | undefined;

  constructor(
    private readonly workshop: Workshop,
    private readonly plan: StreamPlan,
    signal: AbortSignal | undefined,
  ) {
    const { device, stopwatch } = workshop;
    const { context, model } = device;
    const roomSize = inHomeOrder(plan.size, plan.axis);
    const medium =
      plan.home === 'disk'
        ? new DiskMedium(context, roomSize, stopwatch, plan.folder)
        : new MemoryMedium(context, roomSize, stopwatch);
    this.chunks = partCount(plan.cuts);
    this.stride = Math.max(1, Math.floor(plan.steps));
    this.home = new Home(model, plan.cuts, plan.axis, medium);
    this.sweeper = new Sweeper(workshop, plan, this.home, signal);
  }

  get timings(): Timings | undefined {
    return this.workshop.stopwatch.timings;
  }

  async load(sources: Sources, moment: Moment): Promise<void> {
    const { home, workshop } = this;
    await (this.reserving ??= home.reserve(this.plan.spareChunks));
    await this.settle();
    await workshop.copier();
    home.clear();
    for (const [field, source] of sources) await copyGrid(source, home.field(field));
    await this.sweeper.runApart(await workshop.device.initialiser([...sources.keys()], moment));
    await workshop.stopwatch.settle();
    workshop.stopwatch.reset();
  }

  prepare(orders: readonly Order[]): Promise<void> {
    return this.workshop.device.prepare(orders);
  }

  async perform(orders: readonly Order[]): Promise<Findings> {
    const { operations, findings } = await this.workshop.compile(orders);
    await this.sweeper.run(operations);
    return findings();
  }

  async settle(): Promise<void> {
    await this.sweeper.settle();
    await this.workshop.stopwatch.settle();
  }

  async store(targets: Targets): Promise<void> {
    await this.settle();
    for (const [field, target] of targets) await copyGrid(this.home.field(field), target);
  }

  async close(): Promise<void> {
    // Transfers borrow the home's memory until they end, even after a failure.
    await this.settle().catch(() => undefined);
    await this.sweeper.close();
    await this.home.close();
    await this.workshop.close();
  }
}
