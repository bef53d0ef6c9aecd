/** Moves regions between grids and device buffers, a slab at a time, in bounded host memory. */
import type { Context, DeviceBuffer, Queue } from '@halocline/core';
import {
  arrayTypeOf,
  cellCount,
  slabsOf,
  type Box,
  type CellArray,
  type Grid,
  type ReadableGrid,
  type WritableGrid,
} from '@halocline/grid';
import { unwrap } from '../../plan/halo.js';
import { cellsOf } from '../../ir/region.js';
import { placeIn, type Layout, type Place } from '../../plan/layout.js';
import { bytesOf, type FieldType } from '../../ir/model.js';
import { perAxis, sizeOf, type Region, type Vector } from '../../ir/space.js';

const SLAB_BYTES = 2 ** 24;

/** Below this, locking memory costs more than it saves. */
const PINNING_BYTES = 2 ** 21;

/** One field of a block. */
export interface FieldBuffer {
  readonly buffer: DeviceBuffer;
  readonly type: FieldType;
  readonly layout: Layout;
}

interface Slab {
  readonly box: Box;
  readonly cells: CellArray;
  readonly size: Vector;
  readonly side: Place;
}

/** Two slabs take turns, so that the device works on one while the grid works on the other. */
export class Staging {
  private readonly pinned: { readonly array: Uint8Array; close(): void }[] = [];

  constructor(private readonly context: Context) {}

  async upload(
    field: FieldBuffer,
    grid: ReadableGrid,
    region: Region,
    queue: Queue,
  ): Promise<void> {
    let writing: PromiseLike<void> | undefined;
    for (const { box, cells, size, side } of this.slabs(field, grid, region)) {
      await both(grid.read(box, cells), writing);
      writing = field.buffer.writeRegion(cells, { size, target: side, queue });
    }
    await writing;
  }

  async download(
    field: FieldBuffer,
    grid: WritableGrid,
    region: Region,
    queue: Queue,
  ): Promise<void> {
    let writing: Promise<void> | undefined;
    for (const { box, cells, size, side } of this.slabs(field, grid, region)) {
      await both(field.buffer.readRegion(cells, { size, source: side, queue }), writing);
      writing = grid.write(box, cells);
    }
    await writing;
  }

  close(): void {
    for (const memory of this.pinned.splice(0)) memory.close();
  }

  private *slabs(
    { type, layout }: FieldBuffer,
    { name, shape, tile }: Grid,
    region: Region,
  ): Generator<Slab> {
    if (shape.length !== 3) throw new RangeError(`${name} must be viewed with three axes.`);
    const isSmall = cellsOf(region) * bytesOf(type) < PINNING_BYTES;
    const ArrayType = arrayTypeOf(type);
    let turn = 0;
    const cellsFor = (length: number): CellArray => {
      if (isSmall) return new ArrayType(length);
      const { array } = (this.pinned[turn] ??= this.context.pinned(Uint8Array, SLAB_BYTES));
      turn = 1 - turn;
      return new ArrayType(array.buffer, array.byteOffset, length);
    };

    for (const { inGrid, inRegion } of unwrap(shape as Vector, region)) {
      const whole = { origin: inGrid.low, size: sizeOf(inGrid) };
      for (const box of slabsOf(whole, SLAB_BYTES / bytesOf(type), tile)) {
        const low = perAxis((axis) => box.origin[axis]! - inGrid.low[axis] + inRegion.low[axis]);
        const cells = cellsFor(cellCount(box.size));
        yield { box, cells, size: box.size as Vector, side: placeIn(layout, low) };
      }
    }
  }
}

/** Waits for both even if one fails, since each borrows a slab. */
async function both(first: PromiseLike<unknown>, second?: PromiseLike<unknown>): Promise<void> {
  for (const outcome of await Promise.allSettled([first, second])) {
    if (outcome.status === 'rejected') throw outcome.reason;
  }
}
