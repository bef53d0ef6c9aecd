/** Host memory for the cells that travel in one direction, and their way to or from the blocks. */
import type {
  Command,
  Context,
  DeviceBuffer,
  PinnedArray,
  Queue,
  TypedArray,
  TypedArrayType,
} from '@halocline/core';
import { arrayTypeOf } from '@halocline/grid';
import { sideIn, type Copier, type Side } from '../kernels/copier.js';
import type { DeviceKernels } from '../kernels/device-kernels.js';
import { placeIn } from '../../plan/layout.js';
import { bytesOf, type FieldType } from '../../ir/model.js';
import { sizeOf } from '../../ir/space.js';
import type { Item, Packing, Span } from './packing.js';

export interface MessageBuffer {
  readonly bytes: Uint8Array;
  /** Queues the packing. Gives, for each slice, what must end before it is sent. */
  pack(packing: Packing): Command<unknown>[][];
  /** Is told of each slice as it arrives. */
  accept(spans: readonly Span[]): void;
  /** Queues the unpacking, into a buffer for each item. Gives what must end before more arrives. */
  unpack(packing: Packing, targets: readonly DeviceBuffer[]): Command[];
  close(): Promise<void>;
}

export async function createMessageBuffer(
  kernels: DeviceKernels,
  length: number,
): Promise<MessageBuffer> {
  const { context, queue } = kernels;
  if (context.device.unifiedMemory) return new DirectBuffer(queue, length);
  return new StagedBuffer(context, queue, await kernels.copier(), length);
}

/** Where the device shares the host's memory, one copy takes a box between block and message. */
class DirectBuffer implements MessageBuffer {
  readonly bytes: Uint8Array;
  private readonly views: Partial<Record<FieldType, TypedArray>> = {};

  constructor(
    private readonly queue: Queue,
    length: number,
  ) {
    this.bytes = new Uint8Array(length);
  }

  pack({ items, slices }: Packing): Command<unknown>[][] {
    const { queue } = this;
    const reads = items.map(({ block, field, type, region, offset }) => {
      const [size, source] = [sizeOf(region), placeIn(block.layout, region.low)];
      return block
        .buffer(field)
        .readRegion(this.as(type), { size, source, target: { offset }, queue });
    });
    return slices.map(() => reads);
  }

  accept(): void {}

  unpack({ items }: Packing, targets: readonly DeviceBuffer[]): Command[] {
    const { queue } = this;
    return items.map(({ block, type, region, offset }, index) => {
      const [size, target] = [sizeOf(region), placeIn(block.layout, region.low)];
      return targets[index]!.writeRegion(this.as(type), {
        size,
        source: { offset },
        target,
        queue,
      });
    });
  }

  async close(): Promise<void> {}

  private as(type: FieldType): TypedArray {
    const { buffer, length } = this.bytes;
    return (this.views[type] ??= new (arrayTypeOf(type))(buffer, 0, length / bytesOf(type)));
  }
}

/** A device with memory of its own packs there, and copies whole runs of bytes while it computes. */
class StagedBuffer implements MessageBuffer {
  private readonly onHost: PinnedArray<Uint8Array>;
  private readonly onDevice: DeviceBuffer<Uint8Array>;
  private readonly views: Partial<Record<FieldType, DeviceBuffer>> = {};
  private readonly link: Queue;
  private uploads: Command[] = [];
  /** Ends when the bytes on the device have been unpacked, and may be overwritten. */
  private unpacked: Command[] = [];

  constructor(
    context: Context,
    private readonly queue: Queue,
    private readonly copier: Copier,
    length: number,
  ) {
    this.onDevice = context.buffer(Uint8Array, length, { zeroed: false });
    this.onHost = context.pinned(Uint8Array, length);
    this.link = context.createQueue();
  }

  get bytes(): Uint8Array {
    return this.onHost.array;
  }

  pack({ items, slices }: Packing): Command<unknown>[][] {
    for (const item of items) {
      const { block, field, type, region } = item;
      const source = sideIn(block.buffer(field), block.layout, region.low);
      this.copier.copy(type, sizeOf(region), source, this.sideOf(item));
    }
    const packed = { queue: this.link, waitFor: [this.queue.marker()] };
    return slices.map((spans) =>
      joined(spans).map(({ start, end }) =>
        this.onDevice.read({ offset: start, into: this.bytes.subarray(start, end), ...packed }),
      ),
    );
  }

  accept(spans: readonly Span[]): void {
    const free = { queue: this.link, waitFor: this.unpacked };
    for (const { start, end } of joined(spans)) {
      const bytes = this.bytes.subarray(start, end);
      this.uploads.push(this.onDevice.write(bytes, { offset: start, ...free }));
    }
  }

  unpack({ items }: Packing, targets: readonly DeviceBuffer[]): Command[] {
    this.queue.marker({ waitFor: this.uploads.slice(-1) });
    for (const [index, item] of items.entries()) {
      const { block, type, region } = item;
      const target = sideIn(targets[index]!, block.layout, region.low);
      this.copier.copy(type, sizeOf(region), this.sideOf(item), target);
    }
    this.unpacked = [this.queue.marker()];
    return this.uploads.splice(0);
  }

  async close(): Promise<void> {
    await this.link.close();
    this.onDevice.close();
    this.onHost.close();
  }

  private sideOf({ type, region, offset }: Item): Side {
    const [width, height] = sizeOf(region);
    const buffer = (this.views[type] ??= this.onDevice.as(arrayTypeOf(type) as TypedArrayType));
    return { buffer, offset, strides: [width, width * height] };
  }
}

function joined(spans: readonly Span[]): Span[] {
  const runs: Span[] = [];
  for (const span of spans) {
    const start = runs.at(-1)?.end === span.start ? runs.pop()!.start : span.start;
    runs.push({ ...span, start });
  }
  return runs;
}
