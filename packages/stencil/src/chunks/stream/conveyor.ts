/**
 * Carries chunks to the device and back on queues of their own. While one chunk is computed, the
 * next arrives in a staging buffer and the last leaves from another, so no buffer is ever used by
 * two queues at once.
 */
import type { Command, Context, DeviceBuffer, Queue, TypedArrayType } from '@halocline/core';
import { arrayTypeOf } from '@halocline/grid';
import type { Layout } from '../../kernel/layout.js';
import type { Model } from '../../model/model.js';
import { sizeOf, type Region } from '../../model/space.js';
import { typeOfSlot, type Slot } from '../../run/device/operation.js';
import { placeIn } from '../place.js';
import type { Home } from '../home/home.js';
import type { Stopwatch } from '../stopwatch.js';

/** The window's buffers that some slots are in. */
export type Cargo = ReadonlyMap<Slot, DeviceBuffer>;

/** One direction. */
interface Lane {
  readonly queue: Queue;
  readonly buffers: Map<Slot, DeviceBuffer>;
  /** Ends when the staging buffers may be overwritten. */
  free: Command<unknown>[];
}

export class Conveyor {
  private readonly up: Lane;
  private readonly down: Lane;

  constructor(
    private readonly device: { context: Context; model: Model; queue: Queue },
    private readonly home: Home,
    private readonly stagingCells: number,
    private readonly stopwatch: Stopwatch,
  ) {
    this.up = { queue: stopwatch.createQueue(), buffers: new Map(), free: [] };
    this.down = { queue: stopwatch.createQueue(), buffers: new Map(), free: [] };
  }

  /** Queues a region's way into the window. */
  async bringIn(cargo: Cargo, layout: Layout, region: Region): Promise<void> {
    const { up, home } = this;
    const { queue } = this.device;
    for (const slot of cargo.keys()) {
      const buffer = this.stagingOf(up, slot);
      await home.upload(slot, region, { buffer, queue: up.queue, waitFor: up.free });
    }
    const waitFor = [up.queue.marker()];
    const copy = { size: sizeOf(region), target: placeIn(layout, region.low), queue, waitFor };
    for (const [slot, window] of cargo) {
      const command = this.stagingOf(up, slot).copyRegionTo(window, copy);
      this.stopwatch.count('copy', command);
    }
    up.free = [queue.marker()];
  }

  /** Queues a region's way out of the window. */
  async takeOut(cargo: Cargo, layout: Layout, region: Region): Promise<void> {
    const { down, home } = this;
    const { queue } = this.device;
    const copy = { size: sizeOf(region), source: placeIn(layout, region.low), queue };
    for (const [slot, window] of cargo) {
      const command = window.copyRegionTo(this.stagingOf(down, slot), {
        ...copy,
        waitFor: down.free,
      });
      this.stopwatch.count('copy', command);
    }
    const waitFor = [queue.marker()];
    for (const slot of cargo.keys()) {
      const buffer = this.stagingOf(down, slot);
      await home.download(slot, region, { buffer, queue: down.queue, waitFor });
    }
    down.free = [down.queue.marker()];
  }

  async finish(): Promise<void> {
    await Promise.all([this.up.queue.finish(), this.down.queue.finish()]);
  }

  /** Frees the staging buffers, which come back as they are needed. */
  unload(): void {
    for (const { buffers } of [this.up, this.down]) {
      for (const buffer of buffers.values()) buffer.close();
      buffers.clear();
    }
  }

  async close(): Promise<void> {
    this.unload();
    await Promise.all([this.up.queue.close(), this.down.queue.close()]);
  }

  private stagingOf({ buffers }: Lane, slot: Slot): DeviceBuffer {
    const { context, model } = this.device;
    const arrayType = arrayTypeOf(typeOfSlot(model, slot)) as TypedArrayType;
    const buffer =
      buffers.get(slot) ?? context.buffer(arrayType, this.stagingCells, { zeroed: false });
    buffers.set(slot, buffer);
    return buffer;
  }
}
