import { OutOfMemoryError, type Command, type Context } from '@halocline/core';
import { arrayGrid, arrayTypeOf, type ArrayGrid } from '@halocline/grid';
import { volumeOf } from '../../ir/region.js';
import { bytesOf, type FieldType } from '../../ir/model.js';
import { range, type Vector } from '../../ir/space.js';
import type { Stopwatch } from '../stopwatch.js';
import type { Medium, Piece, Queued, Transfer } from './medium.js';

/** Small chunks share an allocation of about this size, since each one is a call to the driver. */
const SLAB_BYTES = 2 ** 28;

interface Side {
  readonly origin: Vector;
  readonly shape: [number, number];
}

/** Chunks in pinned host memory. The device reads and writes them where they are, with no copy. */
export class MemoryMedium implements Medium<ArrayGrid> {
  private readonly slabs: { close(): void }[] = [];

  constructor(
    private readonly context: Context,
    private readonly frameSize: Vector,
    private readonly stopwatch: Stopwatch,
  ) {}

  async allocate(type: FieldType, count: number): Promise<ArrayGrid[]> {
    const ArrayType = arrayTypeOf(type);
    const cells = volumeOf(this.frameSize);
    const bytes = cells * bytesOf(type);
    const slabBytes = Math.min(SLAB_BYTES, this.context.device.limits.maxAllocation);
    const perSlab = Math.max(1, Math.floor(slabBytes / bytes));
    return range(Math.ceil(count / perSlab)).flatMap((slab) => {
      const frames = Math.min(perSlab, count - slab * perSlab);
      const { buffer, byteOffset } = this.takeSlab(frames * bytes);
      return range(frames).map((frame) =>
        arrayGrid(new ArrayType(buffer, byteOffset + frame * bytes, cells), this.frameSize),
      );
    });
  }

  async upload({ buffer, size, pieces, queue, waitFor }: Transfer<ArrayGrid>): Promise<Queued> {
    const commands = pieces.map((piece) => {
      const [source, target] = this.sidesOf(piece, size);
      const region = { size: piece.size, source, target, queue, waitFor };
      return buffer.writeRegion(piece.frame.data, region);
    });
    for (const command of commands) this.stopwatch.countTransfer(command);
    return { last: commands.at(-1)! };
  }

  async download(transfer: Transfer<ArrayGrid>): Promise<Queued & { landed: Command<unknown> }> {
    const { buffer, size, pieces, queue, waitFor } = transfer;
    const commands = pieces.map((piece) => {
      const [target, source] = this.sidesOf(piece, size);
      const region = { size: piece.size, source, target, queue, waitFor };
      return buffer.readRegion(piece.frame.data, region);
    });
    for (const command of commands) this.stopwatch.countTransfer(command);
    const last = commands.at(-1)!;
    return { last, landed: last };
  }

  async close(): Promise<void> {
    for (const slab of this.slabs.splice(0)) slab.close();
  }

  private sidesOf(piece: Piece<ArrayGrid>, [width, height]: Vector): [frame: Side, buffer: Side] {
    return [
      { origin: piece.inFrame, shape: [this.frameSize[0], this.frameSize[1]] },
      { origin: piece.inBuffer, shape: [width, height] },
    ];
  }

  private takeSlab(bytes: number): Uint8Array {
    try {
      const slab = this.context.pinned(Uint8Array, bytes);
      this.slabs.push(slab);
      return slab.array;
    } catch (error) {
      if (!(error instanceof OutOfMemoryError)) throw error;
      // A system may lock less memory than it has. The rest is slower, but works.
      return new Uint8Array(bytes);
    }
  }
}
