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
import type { Home } from './backing-store.js';
import { homeStrides } from '../../plan/out-of-core/page-order.js';
import type { StreamPlan } from '../../plan/plan.js';
import type { Workshop } from '../old/chunks/workshop.js';

/** The window's buffers that some slots are in. */
export type Cargo = ReadonlyMap<Slot, DeviceBuffer>;

/** One direction. */
interface Lane {
  readonly queue: Queue;
  readonly buffers: Map<Slot, DeviceBuffer>;
  /** Ends when the staging buffers may be overwritten. */
  free: Command<unknown>[];
}

interface Departure {
  readonly slots: readonly Slot[];
  readonly region: Region;
  readonly ready: Command<unknown>;
}

export class Conveyor {
  private readonly up: Lane;
  private readonly down: Lane;
  /** What is in the staging buffers to leave, with no download queued yet. */
  private staged: Departure | undefined;

  constructor(
    private readonly workshop: Workshop,
    private readonly home: Home,
    private readonly plan: StreamPlan,
  ) {
    this.up = { queue: workshop.stopwatch.createQueue(), buffers: new Map(), free: [] };
    this.down = { queue: workshop.stopwatch.createQueue(), buffers: new Map(), free: [] };
  }

  /** Queues a region's way into the window. */
  async bringIn(cargo: Cargo, layout: Layout, region: Region): Promise<void> {
    const { up, home } = this;
    const { queue } = this.workshop.device;
    const waitFor: Command<unknown>[] = [];
    for (const slot of cargo.keys()) {
      const port = { buffer: this.stagingOf(up, slot), queue: up.queue, waitFor: up.free };
      waitFor.push((await home.upload(slot, region, port)).last);
    }
    await this.dispatch();
    queue.marker({ waitFor });
    await this.copy(up, cargo, layout, region);
    up.free = [queue.marker()];
  }

  /** Queues a region's way out of the window, which the next `dispatch` completes. */
  async takeOut(cargo: Cargo, layout: Layout, region: Region): Promise<void> {
    const { down } = this;
    const { queue } = this.workshop.device;
    await this.dispatch();
    queue.marker({ waitFor: down.free });
    await this.copy(down, cargo, layout, region);
    this.staged = { slots: [...cargo.keys()], region, ready: queue.marker() };
  }

  /** Queues the download of what was last taken out. */
  async dispatch(): Promise<void> {
    const { down, home, staged } = this;
    if (!staged) return;
    const { slots, region, ready } = staged;
    const waitFor = [ready];
    this.staged = undefined;
    down.free = [];
    for (const slot of slots) {
      const port = { buffer: this.stagingOf(down, slot), queue: down.queue, waitFor };
      down.free.push((await home.download(slot, region, port)).last);
    }
  }

  async finish(): Promise<void> {
    await Promise.all([this.up.queue.finish(), this.down.queue.finish()]);
  }

  /** Frees the staging buffers, which come back as they are needed. */
  unload(): void {
    this.staged = undefined;
    for (const { buffers } of [this.up, this.down]) {
      for (const buffer of buffers.values()) buffer.close();
      buffers.clear();
    }
  }

  async close(): Promise<void> {
    this.unload();
    await Promise.all([this.up.queue.close(), this.down.queue.close()]);
  }

  /** Between a lane's staging buffers and the window, in the lane's direction. */
  private async copy(lane: Lane, cargo: Cargo, layout: Layout, region: Region): Promise<void> {
    const { device, stopwatch } = this.workshop;
    const copier = await this.workshop.copier();
    const size = sizeOf(region);
    const strides = homeStrides(size, this.plan.axis);
    for (const [slot, buffer] of cargo) {
      const staged = { buffer: this.stagingOf(lane, slot), offset: 0, strides };
      const held = sideIn(buffer, layout, region.low);
      const [source, target] = lane === this.up ? [staged, held] : [held, staged];
      stopwatch.count('copy', copier.copy(typeOfSlot(device.model, slot), size, source, target));
    }
  }

  private stagingOf({ buffers }: Lane, slot: Slot): DeviceBuffer {
    const { context, model } = this.workshop.device;
    const arrayType = arrayTypeOf(typeOfSlot(model, slot)) as TypedArrayType;
    const buffer =
      buffers.get(slot) ?? context.buffer(arrayType, this.plan.stagingCells, { zeroed: false });
    buffers.set(slot, buffer);
    return buffer;
  }
}
