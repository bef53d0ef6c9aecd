import {
  type Box,
  cellCount,
  denseLayout,
  isDense,
  type Layout,
  partsOf,
  type Shape,
  slabShape,
  slabsOf,
} from '../model/box.js';
import { elementTypeOf } from '../model/element-type.js';
import { cutOff } from '../model/errors.js';
import type { ReadableGrid, WritableGrid } from '../model/grid.js';
import { copyRegion, forEachRun, type Region } from '../model/copy.js';
import { checkedRegion, deliverRegion, regionWithin } from '../model/region.js';
import type { ByteStore, Span } from './bytes.js';
import { decode, decodedType, encodedSize, type Encoding } from './encoding.js';

/** Cells that lie in a store one after another, x fastest. */
export interface FlatArray {
  readonly start: number;
  readonly shape: Shape;
  readonly encoding: Encoding;
  /** The bytes from one index of the last axis to the next, where other data lies between. */
  readonly recordBytes?: number | undefined;
}

/** Cells converted at a time: the working set stays in the cache. */
const CONVERTED_CELLS = 2 ** 19;
/** Cells moved at a time when they go straight between the file and the caller's array. */
const DIRECT_CELLS = 2 ** 25;
/** Bounds how long small system calls hold up the event loop. */
const ROWS_AT_A_TIME = 2 ** 13;
/** Skipping fewer bytes than this with a system call is slower than reading them. */
const SMALL_GAP_BYTES = 4096;
/** A transposed copy takes this many cells along the caller's rows, to use whole cache lines. */
const TRANSPOSED_CELLS = 64;

let spareBytes: ArrayBuffer | undefined;

/** A streamed run converts thousands of boxes, and a new buffer for each would pile up as garbage. */
function borrowBytes(length: number): { readonly bytes: Uint8Array } & Disposable {
  const memory =
    spareBytes && spareBytes.byteLength >= length ? spareBytes : new ArrayBuffer(length);
  spareBytes = undefined;
  return {
    bytes: new Uint8Array(memory, 0, length),
    [Symbol.dispose]: () => (spareBytes = memory),
  };
}

/** A grid over a flat array. Only one with a plain little-endian encoding can be written. */
export function flatGrid(store: ByteStore, array: FlatArray): ReadableGrid & WritableGrid {
  const { start, shape, encoding, recordBytes } = array;
  const cellBytes = encodedSize(encoding);
  const grid = { name: store.name, shape, type: decodedType(encoding), metadata: {} };
  const byteStrides = denseLayout(shape).strides.map((stride) => stride * cellBytes);
  if (recordBytes !== undefined) byteStrides[shape.length - 1] = recordBytes;
  const positionAt = (cell: readonly number[]): number =>
    cell.reduce((position, place, axis) => position + place * byteStrides[axis]!, start);

  const end = positionAt(shape.map((length) => length - 1)) + cellBytes;
  if (end > store.size) throw cutOff(store.name, end, store.size);

  /** Where a box's cells lie in the store, and with `layout` in `memory`. */
  function spansOf(box: Box, memory: ArrayBufferView, layout: Layout): Span[] {
    const spans: Span[] = [];
    const first = positionAt(box.origin);
    const stored = { offset: 0, strides: byteStrides.map((stride) => stride / cellBytes) };
    forEachRun(box.size, stored, layout, (from, to, length) => {
      const offset = memory.byteOffset + to * cellBytes;
      const bytes = new Uint8Array(memory.buffer, offset, length * cellBytes);
      spans.push({ position: first + from * cellBytes, bytes });
    });
    return spans;
  }

  /** Whether a box can move in long runs, with no buffer in between. */
  function isDirect(box: Box, { cells, layout }: Region): boolean {
    const unchanged = elementTypeOf(cells) === encoding.stored && !encoding.bigEndian;
    const longRows = box.size[0]! * cellBytes > SMALL_GAP_BYTES * 4 && layout.strides[0] === 1;
    return unchanged && (longRows || (box.size[0] === shape[0] && isDense(box.size, layout)));
  }

  async function moveDirectly(move: ByteStore['read'], box: Box, region: Region): Promise<void> {
    for (const part of slabsOf(box, DIRECT_CELLS)) {
      await move(spansOf(part, region.cells, regionWithin(region, box, part).layout));
    }
  }

  /** The box with whole rows, if the rest of each row is not worth skipping. */
  function widened(box: Box): Box {
    if ((shape[0]! - box.size[0]!) * cellBytes > SMALL_GAP_BYTES) return box;
    return { origin: box.origin.with(0, 0), size: box.size.with(0, shape[0]!) };
  }

  return {
    ...grid,
    async read(box, cells, layout) {
      const target = checkedRegion(grid, box, cells, layout);
      if (isDirect(box, target)) return moveDirectly(store.read, box, target);
      const size = partShape(widened(box).size, target.layout);
      using buffer = borrowBytes(cellCount(size) * cellBytes);
      for (const part of partsOf(box, size)) {
        const fetched = shape[0] === size[0] ? widened(part) : part;
        const bytes = buffer.bytes.subarray(0, cellCount(fetched.size) * cellBytes);
        const dense = denseLayout(fetched.size);
        await store.read(spansOf(fetched, bytes, dense));
        const source = regionWithin(
          { cells: decode(encoding, bytes), layout: dense },
          fetched,
          part,
        );
        deliverRegion(grid.name, part, source, regionWithin(target, box, part));
      }
    },
    async write(box, cells, layout) {
      const source = checkedRegion(grid, box, cells, layout);
      if (isDirect(box, source)) return moveDirectly(store.write, box, source);
      const size = partShape(box.size, source.layout);
      using buffer = borrowBytes(cellCount(size) * cellBytes);
      const converted = decode(encoding, buffer.bytes);
      for (const part of partsOf(box, size)) {
        const dense = denseLayout(part.size);
        copyRegion(part.size, regionWithin(source, box, part), { cells: converted, layout: dense });
        await store.write(spansOf(part, buffer.bytes, dense));
      }
    },
  };
}

/** How much of a box to convert at a time. */
function partShape(size: Shape, { strides }: Layout): Shape {
  const room = Math.min(CONVERTED_CELLS, size[0]! * ROWS_AT_A_TIME);
  const callersRows = strides.findIndex((stride, axis) => stride === 1 && size[axis]! > 1);
  if (callersRows <= 0) return slabShape(size, room);
  const across = Math.min(size[callersRows]!, TRANSPOSED_CELLS);
  return slabShape(size.with(callersRows, 1), Math.floor(room / across)).with(callersRows, across);
}
