/**
 * An out-of-core grid between its visits to the device, as one page for each chunk of each slot.
 *
 * A sweep reads the old pages and writes new ones, so a halo always sees the grid as it was. An old
 * page is reused as soon as the sweep has read it for the last time, so few are ever spare.
 */
import {
  denseLayout,
  type Box,
  type CellArray,
  type Layout,
  type MemoryGrid,
} from '@halocline/grid';
import { partCount, type Cuts } from '../../plan/cuts.js';
import { sourcesOf } from '../../plan/halo.js';
import { cellTypeOf, type FieldType, type Model } from '../../ir/model.js';
import { perAxis, sizeOf, type Axis, type Region, type Vector } from '../../ir/space.js';
import { typeOfSlot, type Slot } from '../../plan/effect.js';
import { fusionOf } from '../../plan/fusion.js';
import type { Medium, Piece, Queued, Transfer } from './medium.js';
import { inPageOrder } from '../../plan/out-of-core/page-order.js';

interface Page {
  readonly frame: MemoryGrid;
  /** The last download into it. */
  landed?: PromiseLike<unknown>;
}

/** By slot, and then by chunk. */
type Pages = Map<Slot, (Page | undefined)[]>;

/** The device's end of a transfer. */
export type Port = Pick<Transfer<MemoryGrid>, 'buffer' | 'queue' | 'waitFor'>;

/** Where frames run out, this share of a field is added at a time. */
const GROWTH = 1 / 16;

export class BackingStore {
  private readonly current: Pages = new Map();
  private readonly next: Pages = new Map();
  private readonly spare = new Map<FieldType, Page[]>();
  private lastLanding: PromiseLike<unknown> | undefined;

  constructor(
    private readonly model: Model,
    private readonly cuts: Cuts,
    private readonly axis: Axis,
    private readonly medium: Medium,
  ) {}

  /** Takes the memory for every field at once, so that a sweep never waits for it. */
  async reserve(spareChunks: number): Promise<void> {
    const written = fusionOf(this.model).run.writes;
    for (const [field, type] of this.model.fields.map(cellTypeOf).entries()) {
      await this.grow(type, partCount(this.cuts) + (written.includes(field) ? spareChunks : 0));
    }
  }

  async upload(slot: Slot, region: Region, port: Port): Promise<Queued> {
    const { pages, pieces } = await this.piecesOf(this.current, slot, region);
    for (const page of pages) await page.landed;
    return this.medium.upload(this.transferOf(slot, region, pieces, port));
  }

  /** The cells count only once the sweep is committed. */
  async download(slot: Slot, region: Region, port: Port): Promise<Queued> {
    const { pages, pieces } = await this.piecesOf(this.next, slot, region);
    const { last, landed } = await this.medium.download(
      this.transferOf(slot, region, pieces, port),
    );
    for (const page of pages) page.landed = landed;
    this.lastLanding = landed;
    return { last };
  }

  /** Gives up a slot's old cells in one chunk, or in all. */
  release(slot: Slot, chunk?: number): void {
    const pages = this.current.get(slot) ?? [];
    for (const index of chunk === undefined ? pages.keys() : [chunk]) {
      const page = pages[index];
      if (page) this.sparesOf(typeOfSlot(this.model, slot)).push(page);
      pages[index] = undefined;
    }
  }

  /** Makes what was downloaded the present grid. */
  commit(): void {
    for (const [slot, pages] of this.next) {
      this.release(slot);
      this.current.set(slot, pages);
    }
    this.next.clear();
  }

  /** Gives up every cell, those of a sweep that was cut short included. */
  clear(): void {
    this.commit();
    for (const slot of this.current.keys()) this.release(slot);
  }

  /** Waits until every download has landed. */
  async settle(): Promise<void> {
    await this.lastLanding;
  }

  /** A field as a grid with three axes, to use while the store is settled. */
  field(slot: Slot): MemoryGrid {
    const access =
      (method: 'read' | 'write') =>
      async (box: Box, cells: CellArray, layout: Layout = denseLayout(box.size)): Promise<void> => {
        const low = perAxis((axis) => box.origin[axis]!);
        const high = perAxis((axis) => low[axis] + box.size[axis]!);
        const { pieces } = await this.piecesOf(this.current, slot, { low, high });
        const strides = inPageOrder(layout.strides as Vector, this.axis);
        for (const { frame, size, inFrame, inBuffer } of pieces) {
          const offset = inBuffer.reduce(
            (sum, place, axis) => sum + place * strides[axis]!,
            layout.offset,
          );
          await frame[method]({ origin: inFrame, size }, cells, { offset, strides });
        }
      };
    const { name, shape } = this.model;
    const type = typeOfSlot(this.model, slot);
    return { name, shape, type, metadata: {}, read: access('read'), write: access('write') };
  }

  close(): Promise<void> {
    return this.medium.close();
  }

  private transferOf(
    slot: Slot,
    region: Region,
    pieces: readonly Piece<MemoryGrid>[],
    port: Port,
  ): Transfer<MemoryGrid> {
    const size = inPageOrder(sizeOf(region), this.axis);
    return { ...port, type: typeOfSlot(this.model, slot), size, pieces };
  }

  /** A chunk that has no page yet gets one. */
  private async piecesOf(
    generation: Pages,
    slot: Slot,
    region: Region,
  ): Promise<{ pages: Page[]; pieces: Piece<MemoryGrid>[] }> {
    const ofSlot = generation.get(slot) ?? [];
    generation.set(slot, ofSlot);
    const within = (outer: Region, inner: Region): Vector =>
      inPageOrder(
        perAxis((axis) => inner.low[axis] - outer.low[axis]),
        this.axis,
      );
    const pages: Page[] = [];
    const pieces: Piece<MemoryGrid>[] = [];
    for (const { owner, inGrid, inRegion } of sourcesOf(this.cuts, region)) {
      const page = (ofSlot[owner.index] ??= await this.take(typeOfSlot(this.model, slot)));
      pages.push(page);
      pieces.push({
        frame: page.frame,
        size: inPageOrder(sizeOf(inGrid), this.axis),
        inFrame: within(owner.region, inGrid),
        inBuffer: within(region, inRegion),
      });
    }
    return { pages, pieces };
  }

  private sparesOf(type: FieldType): Page[] {
    const pages = this.spare.get(type) ?? [];
    this.spare.set(type, pages);
    return pages;
  }

  private async take(type: FieldType): Promise<Page> {
    const pages = this.sparesOf(type);
    if (pages.length === 0) await this.grow(type, Math.ceil(partCount(this.cuts) * GROWTH));
    return pages.pop()!;
  }

  private async grow(type: FieldType, count: number): Promise<void> {
    const pages = this.sparesOf(type);
    for (const frame of await this.medium.allocate(type, count)) pages.push({ frame });
  }
}
