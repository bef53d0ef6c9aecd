import type { Command, DeviceBuffer } from '@halocline/core';
import {
  arrayTypeOf,
  cellCount,
  copyGrid,
  slabsOf,
  type ReadableGrid,
  type WritableGrid,
} from '@halocline/grid';
import { intersect, isEmpty, slice } from '../../ir/region.js';
import { perAxis, sizeOf, ZERO, type Region } from '../../ir/space.js';
import { cutByCount, partsOf, type Cuts } from '../../plan/cuts.js';
import { domainOf, sourcesOf, type Domain } from '../../plan/halo.js';
import { layoutOf } from '../../plan/layout.js';
import { isOnGrid, type Moment, type Order } from '../../plan/orders.js';
import { divide } from '../../plan/out-of-core/divide.js';
import { inPageOrder } from '../../plan/out-of-core/page-order.js';
import { sweepBand, type BandSweep, type Visit } from '../../plan/out-of-core/skew.js';
import { trafficOf } from '../../plan/out-of-core/traffic.js';
import { slideWindow, windowLayout } from '../../plan/out-of-core/window.js';
import type { OutOfCore } from '../../plan/plan.js';
import type { Findings } from '../findings.js';
import type { DeviceKernels } from '../kernels/device-kernels.js';
import { oneByOne, type Launch } from '../kernels/launch.js';
import { Block } from '../memory/block.js';
import type { Partitions, Sources, Targets } from '../partitions.js';
import { BackingStore } from './backing-store.js';
import { DiskMedium, type OpenScratch } from './disk-medium.js';
import { MemoryMedium } from './memory-medium.js';
import { Transfers, type SlotBuffers } from './transfers.js';

export interface OutOfCoreOptions {
  readonly openScratch: OpenScratch;
  /** Stops a sweep between two chunks. The fields are then lost. */
  readonly interrupt?: AbortSignal | undefined;
}

/** Visits that may be queued at once: one arriving, one being computed and one leaving. */
const VISITS_IN_FLIGHT = 3;

/** A sweep's launches with their buffers, which are the same at every visit. */
interface Bound {
  readonly launches: readonly Launch[];
  readonly enqueues: readonly ((region: Region) => void)[];
  readonly arriving: SlotBuffers;
  readonly leaving: SlotBuffers;
  readonly buffers: ReadonlySet<DeviceBuffer>;
}

/** For each visit of a sweep, by its number, the chunks that no later visit reads. */
function lastReads(cuts: Cuts, bands: readonly BandSweep[]): Map<number, number[]> {
  const lastVisit = new Map<number, number>();
  let number = 0;
  for (const band of bands) {
    for (const { upload } of band.visits()) {
      for (const { owner } of sourcesOf(cuts, upload)) lastVisit.set(owner.index, number);
      number++;
    }
  }
  const chunks = new Map<number, number[]>();
  for (const [chunk, visit] of lastVisit) chunks.set(visit, [...(chunks.get(visit) ?? []), chunk]);
  return chunks;
}

const SLAB_CELLS = 2 ** 22;

async function copy(source: ReadableGrid, target: WritableGrid, within?: Region): Promise<void> {
  if (!within) return copyGrid(source, target);
  for (const box of slabsOf({ origin: within.low, size: sizeOf(within) }, SLAB_CELLS)) {
    const cells = new (arrayTypeOf(source.type))(cellCount(box.size));
    await source.read(box, cells);
    await target.write(box, cells);
  }
}

/** Chunks that rest in host memory or on disk, and pass through a window on the device. */
export class OutOfCorePartitions implements Partitions {
  private readonly domain: Domain;
  private readonly bands: readonly Region[];
  private readonly window: Block;
  private readonly pages: BackingStore;
  private readonly transfers: Transfers;
  private readonly inFlight: Command<unknown>[] = [];
  private reserving: Promise<void> | undefined;

  constructor(
    readonly kernels: DeviceKernels,
    private readonly plan: OutOfCore,
    private readonly options: OutOfCoreOptions,
  ) {
    const { context, model, queue, stopwatch } = kernels;
    const whole = cutByCount(model.shape, [1, 1, 1]);
    const across = perAxis((axis) => (axis === plan.axis ? whole : plan.cuts)[axis]);
    const nowhere = layoutOf({ low: ZERO, high: ZERO });
    const frameSize = inPageOrder(plan.size, plan.axis);
    const medium =
      plan.store === 'disk'
        ? new DiskMedium(context, frameSize, stopwatch, options.openScratch)
        : new MemoryMedium(context, frameSize, stopwatch);
    this.domain = domainOf(model, plan.counts);
    this.bands = partsOf(across).map(({ region }) => region);
    this.window = new Block(context, model, nowhere, { length: plan.windowCells, queue });
    this.pages = new BackingStore(model, plan.cuts, plan.axis, medium);
    this.transfers = new Transfers(kernels, this.pages, plan);
  }

  async load([sources = new Map()]: readonly Sources[], moment: Moment): Promise<void> {
    const { kernels, pages, transfers } = this;
    await (this.reserving ??= pages.reserve(this.plan.spareChunks));
    await this.settle();
    await kernels.copier();
    pages.clear();
    for (const [field, source] of sources) await copyGrid(source, pages.field(field));
    // Setting fields up moves other slots than steps do, so none stay staged.
    transfers.freeStaging();
    await this.run(await kernels.initialiser([...sources.keys()], moment));
    await this.settle();
    transfers.freeStaging();
  }

  async prepare(orders: readonly Order[]): Promise<(findings: Findings) => Promise<void>> {
    const launches = await this.kernels.prepare(orders.filter(isOnGrid));
    return (findings) => this.run(oneByOne(launches(findings)));
  }

  async settle(): Promise<void> {
    await this.kernels.queue.finish();
    await this.transfers.finish();
    await this.pages.settle();
    await this.kernels.settle();
  }

  async store([targets = new Map()]: readonly Targets[], within?: Region): Promise<void> {
    await this.settle();
    for (const [field, target] of targets) await copy(this.pages.field(field), target, within);
  }

  async write(sources: Sources, within: Region): Promise<void> {
    await this.settle();
    for (const [field, source] of sources) await copy(source, this.pages.field(field), within);
  }

  async close(): Promise<void> {
    // Transfers borrow the store's memory until they end, even after a failure.
    await this.settle().catch(() => undefined);
    await this.transfers.close();
    this.window.close();
    await this.pages.close();
    await this.kernels.close();
  }

  /** Resolves with the last visits still under way, so that the next sweep follows with no gap. */
  private async run(launches: readonly Launch[]): Promise<void> {
    const effects = launches.map(({ effect }) => effect);
    let first = 0;
    for (const { length } of divide(
      this.plan,
      this.domain,
      effects,
      this.kernels.model.fields.length,
    )) {
      await this.sweep(launches.slice(first, (first += length)));
    }
  }

  private async sweep(launches: readonly Launch[]): Promise<void> {
    const { pages, domain } = this;
    const { cuts, axis, size } = this.plan;
    const effects = launches.map(({ effect }) => effect);
    const { uploads, downloads, drops } = trafficOf(effects);
    const replaced = [...downloads, ...drops];
    for (const slot of replaced) if (!uploads.includes(slot)) pages.release(slot);

    const bound = this.bind(launches, uploads, downloads);
    const route = { domain, axis, edges: cuts[axis], thickness: size[axis] };
    const bands = this.bands.map((band) => sweepBand(route, band, effects));
    const finished = lastReads(cuts, bands);
    let number = 0;
    for (const { band, held, visits } of bands) {
      this.placeWindow(held);
      for (const visit of visits()) {
        this.options.interrupt?.throwIfAborted();
        if (this.inFlight.length >= VISITS_IN_FLIGHT) await this.inFlight.shift();
        this.followVisit(held, visit, bound);
        const chunks = finished.get(number++) ?? [];
        await this.visit(band, visit, bound, () => {
          for (const slot of replaced) for (const chunk of chunks) pages.release(slot, chunk);
        });
      }
    }
    await this.transfers.download();
    pages.commit();
  }

  private bind(
    launches: readonly Launch[],
    uploads: readonly number[],
    downloads: readonly number[],
  ): Bound {
    const { window } = this;
    window.slots = [];
    const arriving = new Map(uploads.map((slot) => [slot, window.buffer(slot)]));
    const buffers = new Set(arriving.values());
    const enqueues = launches.map((launch) => {
      const enqueue = window.bind(launch);
      for (const slot of launch.effect.writes) buffers.add(window.buffer(slot));
      return enqueue;
    });
    const leaving = new Map(downloads.map((slot) => [slot, window.buffer(slot)]));
    return { launches, enqueues, arriving, leaving, buffers };
  }

  private placeWindow(held: Region): void {
    const { axis, size, trail } = this.plan;
    this.window.layout = windowLayout(this.domain.shape, held, axis, size[axis] + trail);
  }

  /** Moves the window on, if it does not hold all that a visit uses. */
  private followVisit(held: Region, { live }: Visit, { buffers }: Bound): void {
    const { axis } = this.plan;
    const before = this.window.layout;
    if (live.high <= before.held.high[axis]) return;
    this.placeWindow(slice(held, axis, live.low, Infinity));
    slideWindow(buffers, axis, before, this.window.layout, this.kernels.queue);
  }

  private async visit(
    band: Region,
    { upload, regions, download }: Visit,
    { launches, enqueues, arriving, leaving }: Bound,
    onUploaded: () => void,
  ): Promise<void> {
    const { transfers, kernels } = this;
    const { layout } = this.window;
    if (arriving.size > 0 && !isEmpty(upload)) await transfers.upload(arriving, layout, upload);
    onUploaded();
    enqueues.forEach((enqueue, index) => {
      const wanted = regions[index]!;
      const region = launches[index]!.read ? intersect(wanted, band) : wanted;
      if (!isEmpty(region)) enqueue(region);
    });
    if (leaving.size > 0 && !isEmpty(download))
      await transfers.stageDownload(leaving, layout, download);
    this.inFlight.push(kernels.queue.marker());
  }
}
