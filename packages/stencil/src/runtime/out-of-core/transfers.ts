/**
 * Carries chunks to the device and back on queues of their own. While one chunk is computed, the
 * next arrives in a staging buffer and the last leaves from another, so no buffer is ever used by
 * two queues at once.
 *
 * The transfer queues get no markers: a driver may run those among the kernels, and hold them up.
 * A chunk's download is queued only after the next one's upload. It cannot start until the chunk is
 * computed, and where both directions share an engine, all that is behind it would wait as long.
 */
import type { Command, DeviceBuffer, Queue, TypedArrayType } from '@halocline/core';
import { arrayTypeOf } from '@halocline/grid';
import type { Layout } from '../../plan/layout.js';
import { sizeOf, type Region } from '../../ir/space.js';
import { typeOfSlot, type Slot } from '../../plan/effect.js';
import { sideIn } from '../kernels/copier.js';
import type { BackingStore } from './backing-store.js';
import { pageStrides } from '../../plan/out-of-core/page-order.js';
import type { OutOfCore } from '../../plan/plan.js';
import type { DeviceKernels } from '../kernels/device-kernels.js';

/** The window's buffers that some slots are in. */
export type SlotBuffers = ReadonlyMap<Slot, DeviceBuffer>;

/** One direction. */
interface Lane {
  readonly queue: Queue;
  readonly buffers: Map<Slot, DeviceBuffer>;
  /** Ends when the staging buffers may be overwritten. */
  free: Command<unknown>[];
}

interface StagedRegion {
  readonly slots: readonly Slot[];
  readonly region: Region;
  readonly ready: Command<unknown>;
}

export class Transfers {
  private readonly up: Lane;
  private readonly down: Lane;
  /** What is in the staging buffers to leave, with no download queued yet. */
  private staged: StagedRegion | undefined;

  constructor(
    private readonly kernels: DeviceKernels,
    private readonly store: BackingStore,
    private readonly plan: OutOfCore,
  ) {
    this.up = { queue: kernels.stopwatch.createQueue(), buffers: new Map(), free: [] };
    this.down = { queue: kernels.stopwatch.createQueue(), buffers: new Map(), free: [] };
  }

  /** Queues a region's way into the window. */
  async upload(buffers: SlotBuffers, layout: Layout, region: Region): Promise<void> {
    const { up, store } = this;
    const { queue } = this.kernels;
    const waitFor: Command<unknown>[] = [];
    for (const slot of buffers.keys()) {
      const port = { buffer: this.stagingOf(up, slot), queue: up.queue, waitFor: up.free };
      waitFor.push((await store.upload(slot, region, port)).last);
    }
    await this.download();
    queue.marker({ waitFor });
    await this.copy(up, buffers, layout, region);
    up.free = [queue.marker()];
  }

  /** Queues a region's way out of the window, which the next `download` completes. */
  async stageDownload(buffers: SlotBuffers, layout: Layout, region: Region): Promise<void> {
    const { down } = this;
    const { queue } = this.kernels;
    await this.download();
    queue.marker({ waitFor: down.free });
    await this.copy(down, buffers, layout, region);
    this.staged = { slots: [...buffers.keys()], region, ready: queue.marker() };
  }

  /** Queues the download of what was last taken out. */
  async download(): Promise<void> {
    const { down, store, staged } = this;
    if (!staged) return;
    const { slots, region, ready } = staged;
    const waitFor = [ready];
    this.staged = undefined;
    down.free = [];
    for (const slot of slots) {
      const port = { buffer: this.stagingOf(down, slot), queue: down.queue, waitFor };
      down.free.push((await store.download(slot, region, port)).last);
    }
  }

  async finish(): Promise<void> {
    await Promise.all([this.up.queue.finish(), this.down.queue.finish()]);
  }

  /** Frees the staging buffers, which come back as they are needed. */
  freeStaging(): void {
    this.staged = undefined;
    for (const { buffers } of [this.up, this.down]) {
      for (const buffer of buffers.values()) buffer.close();
      buffers.clear();
    }
  }

  async close(): Promise<void> {
    this.freeStaging();
    await Promise.all([this.up.queue.close(), this.down.queue.close()]);
  }

  /** Between a lane's staging buffers and the window, in the lane's direction. */
  private async copy(
    lane: Lane,
    buffers: SlotBuffers,
    layout: Layout,
    region: Region,
  ): Promise<void> {
    const { model, stopwatch } = this.kernels;
    const copier = await this.kernels.copier();
    const size = sizeOf(region);
    const strides = pageStrides(size, this.plan.axis);
    for (const [slot, buffer] of buffers) {
      const staged = { buffer: this.stagingOf(lane, slot), offset: 0, strides };
      const held = sideIn(buffer, layout, region.low);
      const [source, target] = lane === this.up ? [staged, held] : [held, staged];
      stopwatch.countTransfer(copier.copy(typeOfSlot(model, slot), size, source, target));
    }
  }

  private stagingOf({ buffers }: Lane, slot: Slot): DeviceBuffer {
    const { context, model } = this.kernels;
    const arrayType = arrayTypeOf(typeOfSlot(model, slot)) as TypedArrayType;
    const buffer =
      buffers.get(slot) ?? context.buffer(arrayType, this.plan.stagingCells, { zeroed: false });
    buffers.set(slot, buffer);
    return buffer;
  }
}
