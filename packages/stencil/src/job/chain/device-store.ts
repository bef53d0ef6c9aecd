/** Grids of one shape, one after another in a buffer on a device. */
import type { Context, DeviceBuffer, RegionPlace, TypedArrayType } from '@halocline/core';
import {
  arrayGrid,
  arrayTypeOf,
  cellCount,
  wholeBox,
  type Box,
  type CellArray,
  type ElementType,
  type Grid,
  type ReadableGrid,
  type WritableGrid,
} from '@halocline/grid';
import { STORAGE_TYPES } from '../../codegen/storage.js';
import { bytesOf } from '../../ir/model.js';
import type { OnDevice } from '../../runtime/memory/staging.js';

const GROUP = 64;
/** Work-items along one axis of a launch, within every device's limit. */
const ROW = 2 ** 20;

/** Whether `to` holds every value of `from`. */
function widens(from: ElementType, to: ElementType): boolean {
  if (bytesOf(to) <= bytesOf(from)) return false;
  return to[0] === 'f' || from[0] === 'u' || from[0] === to[0];
}

export class DeviceStore {
  private readonly cells: DeviceBuffer;
  private widened: { readonly type: ElementType; readonly buffer: DeviceBuffer } | undefined;

  /** @param grid Describes each of them. */
  constructor(
    private readonly context: Context,
    private readonly grid: Grid,
    count: number,
  ) {
    this.cells = this.allocate(grid.type, cellCount(grid.shape) * count);
  }

  /** One of the grids. A field of `type` can take it with no trip to the host, if this says where it is. */
  at(index: number, type: ElementType): ReadableGrid & WritableGrid & OnDevice {
    const { grid, cells, widened } = this;
    const offset = index * cellCount(grid.shape);
    const placeOf = ({ origin }: Box): RegionPlace => ({ offset, origin, shape: grid.shape });
    const roomFor = ({ size }: Box): CellArray => new (arrayTypeOf(grid.type))(cellCount(size));
    const buffer = type === grid.type ? cells : type === widened?.type && widened.buffer;
    return {
      ...grid,
      ...(buffer && { onDevice: { buffer, offset } }),
      async read(box, target, layout) {
        const own = roomFor(box);
        await cells.readRegion(own, { size: box.size, source: placeOf(box) });
        await arrayGrid(own, box.size).read(wholeBox(box.size), target, layout);
      },
      async write(box, source, layout) {
        const own = roomFor(box);
        await arrayGrid(own, box.size).write(wholeBox(box.size), source, layout);
        await cells.writeRegion(own, { size: box.size, target: placeOf(box) });
      },
    };
  }

  /** Once all are written. A type that might not hold a value is left to the host, which checks each. */
  async convertTo(type: ElementType): Promise<void> {
    const { context, cells, grid } = this;
    if (!widens(grid.type, type)) return;
    const buffer = this.allocate(type, cells.length);
    this.widened = { type, buffer };
    const text = `${type === 'f64' ? '#pragma OPENCL EXTENSION cl_khr_fp64 : enable' : ''}
      kernel void widen(global const ${STORAGE_TYPES[grid.type]} *from, global ${STORAGE_TYPES[type]} *to, uint count) {
        uint cell = get_global_id(0) + ${ROW}u * get_global_id(1);
        if (cell < count) to[cell] = from[cell];
      }`;
    using program = await context.build({ name: 'widen.cl', text });
    const kernel = program.kernel('widen');
    [cells, buffer, cells.length].forEach((value, index) => kernel.set(index, value));
    const width = Math.min(ROW, GROUP * Math.ceil(cells.length / GROUP));
    const local = [Math.min(GROUP, context.device.limits.maxWorkGroupSize), 1];
    await kernel.launch({ global: [width, Math.ceil(cells.length / ROW)], local });
  }

  close(): void {
    this.cells.close();
    this.widened?.buffer.close();
  }

  private allocate(type: ElementType, length: number): DeviceBuffer {
    return this.context.buffer(arrayTypeOf(type) as TypedArrayType, length);
  }
}
