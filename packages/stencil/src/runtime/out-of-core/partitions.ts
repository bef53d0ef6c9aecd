import type { Command, DeviceBuffer } from '@halocline/core';
import { cutByCount, partsOf, type Cuts } from '../../plan/cuts.js';
import { domainOf, sourcesOf, type Domain } from '../../plan/halo.js';
import { intersect, isEmpty, slice } from '../../ir/region.js';
import { layoutOf } from '../../plan/layout.js';
import { perAxis, ZERO, type Region } from '../../ir/space.js';
import { Block } from '../memory/block.js';
import type { Operation } from '../../plan/effect.js';
import type { StencilDevice } from '../kernels/device-kernels.js';
import type { Home } from './backing-store.js';
import type { StreamPlan } from '../../plan/plan.js';
import type { Workshop } from '../old/chunks/workshop.js';
import { Conveyor, type Cargo } from './transfers.js';
import { divide } from '../../plan/out-of-core/divide.js';
import { sweepBand, type BandSweep, type Visit } from '../../plan/out-of-core/skew.js';
import { trafficOf } from '../../plan/out-of-core/traffic.js';
import { slideWindow, windowLayout } from '../../plan/out-of-core/window.js';

/** Visits that may be queued at once: one arriving, one being computed and one leaving. */
const VISITS_IN_FLIGHT = 3;

/** A sweep's operations with their buffers, which are the same at every visit. */
interface Bound {
  readonly operations: readonly Operation[];
  readonly launches: readonly ((region: Region) => void)[];
  readonly arriving: Cargo;
  readonly leaving: Cargo;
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

/** Takes operations through a grid that passes the device a chunk at a time. */
export class Sweeper {
  private readonly device: StencilDevice;
  private readonly domain: Domain;
  private readonly bands: readonly Region[];
  private readonly window: Block;
  private readonly conveyor: Conveyor;
  private readonly inFlight: Command<unknown>[] = [];

  constructor(
    workshop: Workshop,
    private readonly plan: StreamPlan,
    private readonly home: Home,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.device = workshop.device;
    const { context, model, queue } = this.device;
    const whole = cutByCount(model.shape, [1, 1, 1]);
    const across = perAxis((axis) => (axis === plan.axis ? whole : plan.cuts)[axis]);
    const nowhere = layoutOf({ low: ZERO, high: ZERO });
    this.domain = domainOf(model, plan.counts);
    this.bands = partsOf(across).map(({ region }) => region);
    this.window = new Block(context, model, nowhere, { length: plan.windowCells, queue });
    this.conveyor = new Conveyor(workshop, home, plan);
  }

  /** Resolves with the last visits still under way, so that the next sweep follows with no gap. */
  async run(operations: readonly Operation[]): Promise<void> {
    const fields = this.device.model.fields.length;
    for (const share of divide(this.plan, this.domain, operations, fields)) await this.sweep(share);
  }

  /** Runs operations that set fields up. These move other slots than steps do, so none stay staged. */
  async runApart(operations: readonly Operation[]): Promise<void> {
    this.conveyor.unload();
    await this.run(operations);
    await this.settle();
    this.conveyor.unload();
  }

  async settle(): Promise<void> {
    await this.device.queue.finish();
    await this.conveyor.finish();
    await this.home.settle();
  }

  async close(): Promise<void> {
    await this.conveyor.close();
    this.window.close();
  }

  private async sweep(operations: readonly Operation[]): Promise<void> {
    const { home, domain } = this;
    const { cuts, axis, size } = this.plan;
    const { uploads, downloads, drops } = trafficOf(operations);
    const replaced = [...downloads, ...drops];
    for (const slot of replaced) if (!uploads.includes(slot)) home.release(slot);

    const bound = this.bind(operations, uploads, downloads);
    const route = { domain, axis, edges: cuts[axis], thickness: size[axis] };
    const bands = this.bands.map((band) => sweepBand(route, band, operations));
    const finished = lastReads(cuts, bands);
    let number = 0;
    for (const { band, held, visits } of bands) {
      this.placeWindow(held);
      for (const visit of visits()) {
        this.signal?.throwIfAborted();
        if (this.inFlight.length >= VISITS_IN_FLIGHT) await this.inFlight.shift();
        this.followVisit(held, visit, bound);
        const chunks = finished.get(number++) ?? [];
        await this.visit(band, visit, bound, () => {
          for (const slot of replaced) for (const chunk of chunks) home.release(slot, chunk);
        });
      }
    }
    await this.conveyor.dispatch();
    home.commit();
  }

  private bind(
    operations: readonly Operation[],
    uploads: readonly number[],
    downloads: readonly number[],
  ): Bound {
    const { window } = this;
    window.slots = [];
    const arriving = new Map(uploads.map((slot) => [slot, window.buffer(slot)]));
    const buffers = new Set(arriving.values());
    const launches = operations.map((operation) => {
      const launch = window.bind(operation);
      for (const slot of operation.writes) buffers.add(window.buffer(slot));
      return launch;
    });
    const leaving = new Map(downloads.map((slot) => [slot, window.buffer(slot)]));
    return { operations, launches, arriving, leaving, buffers };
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
    slideWindow(buffers, axis, before, this.window.layout, this.device.queue);
  }

  private async visit(
    band: Region,
    { upload, regions, download }: Visit,
    { operations, launches, arriving, leaving }: Bound,
    onUploaded: () => void,
  ): Promise<void> {
    const { conveyor, device } = this;
    const { layout } = this.window;
    if (arriving.size > 0 && !isEmpty(upload)) await conveyor.bringIn(arriving, layout, upload);
    onUploaded();
    launches.forEach((launch, index) => {
      const wanted = regions[index]!;
      const region = operations[index]!.observes ? intersect(wanted, band) : wanted;
      if (!isEmpty(region)) launch(region);
    });
    if (leaving.size > 0 && !isEmpty(download)) await conveyor.takeOut(leaving, layout, download);
    this.inFlight.push(device.queue.marker());
  }
}
