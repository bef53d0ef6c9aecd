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
import { cellsOf, intersect, isEmpty } from '../../ir/region.js';
import { placeIn, type Layout, type Place } from '../../plan/layout.js';
import { bytesOf, type FieldType, type Packing } from '../../ir/model.js';
import { perAxis, sizeOf, type Region, type Vector } from '../../ir/space.js';
import { writeZeros } from './stored.js';

const SLAB_BYTES = 2 ** 24;

/** Below this, locking memory costs more than it saves. */
const PINNING_BYTES = 2 ** 21;

/** One field of a block. */
export interface FieldBuffer {
  readonly buffer: DeviceBuffer;
  readonly type: FieldType;
  readonly layout: Layout;
  readonly packing?: Packing | undefined;
}

/** A grid may say where its cells lie on the block's own device: densely, and in the field's type. */
export interface OnDevice {
  readonly onDevice?: { readonly buffer: DeviceBuffer; readonly offset: number };
}

/** Some cells of one member. */
export interface Transfer<End extends Grid> {
  /** It has three axes. */
  readonly grid: End & OnDevice;
  /** Of the block. It may overhang the grid along a wrapped axis. */
  readonly region: Region;
  /** Of the grid: cells outside it are passed over. */
  readonly within?: Region | undefined;
  readonly member: number;
}

interface Slab<End> {
  readonly grid: End;
  readonly box: Box;
  readonly size: Vector;
  readonly side: Place;
  /** Host memory to pass through, or the cells' own place on the device. */
  readonly cells: CellArray | { readonly other: DeviceBuffer; readonly place: Place };
}

function partsOf<End extends Grid>(
  { layout, packing }: FieldBuffer,
  transfer: Transfer<End>,
): (Transfer<End> & { layout: Layout })[] {
  if (!packing) return [{ ...transfer, layout }];
  return packing.parts.map(({ region, offset }) => {
    const [[x, y, z], [width, height]] = [region.low, sizeOf(region)];
    const own = {
      origin: [x - offset, y, z] as const,
      held: region,
      rowPitch: width,
      planePitch: width * height,
      length: packing.length,
    };
    return { ...transfer, region: intersect(region, transfer.region), layout: own };
  });
}

/** Two slabs take turns, so that the device works on one while the grid works on the other. */
export class Staging {
  private readonly pinned: { readonly array: Uint8Array; close(): void }[] = [];

  constructor(private readonly context: Context) {}

  async upload(
    field: FieldBuffer,
    transfers: readonly Transfer<ReadableGrid>[],
    queue: Queue,
  ): Promise<void> {
    let writing: PromiseLike<void> | undefined;
    for (const { grid, box, cells, size, side } of this.slabs(field, transfers)) {
      if ('other' in cells) {
        await cells.other.copyRegionTo(field.buffer, {
          size,
          source: cells.place,
          target: side,
          queue,
        });
        continue;
      }
      await both(grid.read(box, cells), writing);
      writing = field.buffer.writeRegion(cells, { size, target: side, queue });
    }
    await writing;
  }

  async download(
    field: FieldBuffer,
    transfers: readonly Transfer<WritableGrid>[],
    queue: Queue,
  ): Promise<void> {
    for (const { grid, region, within = region } of field.packing ? transfers : []) {
      await writeZeros(grid, intersect(field.packing!.core, intersect(region, within)));
    }
    let writing: Promise<void> | undefined;
    for (const { grid, box, cells, size, side } of this.slabs(field, transfers)) {
      if ('other' in cells) {
        await field.buffer.copyRegionTo(cells.other, {
          size,
          source: side,
          target: cells.place,
          queue,
        });
        continue;
      }
      await both(field.buffer.readRegion(cells, { size, source: side, queue }), writing);
      writing = grid.write(box, cells);
    }
    await writing;
  }

  close(): void {
    for (const memory of this.pinned.splice(0)) memory.close();
  }

  private *slabs<End extends Grid>(
    field: FieldBuffer,
    transfers: readonly Transfer<End>[],
  ): Generator<Slab<End>> {
    const { type } = field;
    const ArrayType = arrayTypeOf(type);
    let turn = 0;
    const pinned = (length: number): CellArray => {
      const { array } = (this.pinned[turn] ??= this.context.pinned(Uint8Array, SLAB_BYTES));
      turn = 1 - turn;
      return new ArrayType(array.buffer, array.byteOffset, length);
    };

    for (const { grid, region, within, member, layout } of transfers.flatMap((each) =>
      partsOf(field, each),
    )) {
      const { name, shape, tile, onDevice } = grid;
      const [width, height] = shape as Vector;
      if (shape.length !== 3) throw new RangeError(`${name} must be viewed with three axes.`);
      const isSmall = cellsOf(within ?? region) * bytesOf(type) < PINNING_BYTES;
      for (const { inGrid, inRegion } of unwrap(shape as Vector, region)) {
        const wanted = intersect(inGrid, within ?? inGrid);
        if (isEmpty(wanted)) continue;
        const whole = { origin: wanted.low, size: sizeOf(wanted) };
        for (const box of onDevice ? [whole] : slabsOf(whole, SLAB_BYTES / bytesOf(type), tile)) {
          const low = perAxis((axis) => box.origin[axis]! - inGrid.low[axis] + inRegion.low[axis]);
          const length = cellCount(box.size);
          const [x, y, z] = box.origin as Vector;
          const cells: Slab<End>['cells'] = onDevice
            ? {
                other: onDevice.buffer,
                place: {
                  offset: onDevice.offset + x + width * (y + height * z),
                  shape: [width, height],
                },
              }
            : isSmall
              ? new ArrayType(length)
              : pinned(length);
          yield { grid, box, cells, size: box.size as Vector, side: placeIn(layout, low, member) };
        }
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
