import type { Context, DeviceBuffer, PinnedArray } from '@halocline/core';
import {
  arrayTypeOf,
  batchItem,
  denseLayout,
  type CellArray,
  type GridDescription,
  type MemoryGrid,
  type ScratchGrid,
} from '@halocline/grid';
import { volumeOf } from '../../ir/region.js';
import type { FieldType } from '../../ir/model.js';
import { range, type Vector } from '../../ir/space.js';
import type { Stopwatch } from '../stopwatch.js';
import type { Medium, Queued, Transfer } from './medium.js';

/** Gives a grid in a nameless file. */
export type OpenScratch = (description: GridDescription) => Promise<ScratchGrid>;

/** Pinned host memory between a staging buffer and the disk. */
interface Relay {
  readonly pinned: PinnedArray<Uint8Array>;
  /** Settles when the cells may be overwritten. */
  idle?: PromiseLike<unknown>;
}

/** Chunks in a nameless file. Reading ahead and writing behind both overlap the device's work. */
export class DiskMedium implements Medium {
  private readonly relays = new Map<DeviceBuffer, Relay>();
  private readonly files: { close(): Promise<void> }[] = [];
  /** Writes go one after another, so a frame that is reused ends with the later one's cells. */
  private writing: Promise<void> = Promise.resolve();

  constructor(
    private readonly context: Context,
    private readonly frameSize: Vector,
    private readonly stopwatch: Stopwatch,
    private readonly openScratch: OpenScratch,
  ) {}

  async allocate(type: FieldType, count: number): Promise<MemoryGrid[]> {
    const file = await this.openScratch({ shape: [...this.frameSize, count], type });
    this.files.push(file);
    return range(count).map((frame) => batchItem(file, frame));
  }

  async upload(transfer: Transfer<MemoryGrid>): Promise<Queued> {
    const { buffer, size, pieces, queue, waitFor } = transfer;
    const [relay, cells] = await this.relayFor(transfer);
    for (const piece of pieces) {
      const box = { origin: piece.inFrame, size: piece.size };
      await piece.frame.read(box, cells, denseLayout(size, piece.inBuffer));
    }
    const command = buffer.write(cells, { queue, waitFor });
    this.stopwatch.countTransfer(command);
    relay.idle = command;
    return { last: command };
  }

  async download(transfer: Transfer<MemoryGrid>): Promise<Queued & { landed: Promise<void> }> {
    const { buffer, size, pieces, queue, waitFor } = transfer;
    const [relay, cells] = await this.relayFor(transfer);
    const command = buffer.read({ length: cells.length, into: cells, queue, waitFor });
    this.stopwatch.countTransfer(command);
    const landed = Promise.all([this.writing, command]).then(async () => {
      for (const piece of pieces) {
        const box = { origin: piece.inFrame, size: piece.size };
        await piece.frame.write(box, cells, denseLayout(size, piece.inBuffer));
      }
    });
    // Whoever next waits for a write hears of the failure.
    landed.catch(() => undefined);
    relay.idle = this.writing = landed;
    return { last: command, landed };
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.relays.values()].map((relay) => relay.idle));
    for (const { pinned } of this.relays.values()) pinned.close();
    for (const file of this.files.splice(0)) await file.close();
  }

  /** The relay of a transfer's buffer once it is idle, and the part of it that the transfer fills. */
  private async relayFor(transfer: Transfer<MemoryGrid>): Promise<[Relay, CellArray]> {
    const { buffer, type, size } = transfer;
    const relay: Relay = this.relays.get(buffer) ?? { pinned: this.pin(buffer.byteLength) };
    this.relays.set(buffer, relay);
    await relay.idle;
    const { buffer: memory, byteOffset } = relay.pinned.array;
    return [relay, new (arrayTypeOf(type))(memory, byteOffset, volumeOf(size))];
  }

  /** Takes over the memory of a buffer that has been closed, if there is one of this size. */
  private pin(bytes: number): PinnedArray<Uint8Array> {
    for (const [buffer, { pinned }] of this.relays) {
      if (buffer.closed && pinned.array.length === bytes && this.relays.delete(buffer)) {
        return pinned;
      }
    }
    return this.context.pinned(Uint8Array, bytes);
  }
}
