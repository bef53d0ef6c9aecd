import type { Block, Placement, Triple } from '@halocline/core';
import { roundDown, wordBytes } from '../memory/alignment.js';

const maxViewBytes = 2 ** 30;

/** Up to this length, a loop is faster than making a view of the row. */
const shortRowBytes = 48;

/** The placement of a block that has no gaps. */
export function packed([width, rows]: Triple, offset = 0): Placement {
  return { offset, rowPitch: width, slicePitch: width * rows };
}

export function volumeOf([width, rows, slices]: Triple): number {
  return width * rows * slices;
}

/** The distance from a block's first byte to just past its last. */
export function spanOf([width, rows, slices]: Triple, place: Placement): number {
  return (slices - 1) * place.slicePitch + (rows - 1) * place.rowPitch + width;
}

/** The same bytes in as few rows as possible. */
export function coalesce(block: Block): Block {
  const { from, to } = block;
  const [width, rows, slices] = block.size;
  if (rows > 1 && from.rowPitch === width && to.rowPitch === width) {
    return coalesce({ size: [width * rows, 1, slices], from, to });
  }
  if (rows > 1 || slices === 1) return block;
  const slicesAsRows = (place: Placement): Placement => ({ ...place, rowPitch: place.slicePitch });
  return coalesce({ size: [width, slices, 1], from: slicesAsRows(from), to: slicesAsRows(to) });
}

/** Cuts a block along its slowest axes until `measure` of each part is at most `limit`. */
export function* splitBlock(
  block: Block,
  limit: number,
  measure: (part: Block) => number,
): Generator<Block> {
  const excess = measure(block) / limit;
  if (excess <= 1) {
    yield block;
    return;
  }
  const axis = block.size.findLastIndex((extent) => extent > 1);
  const extent = block.size[axis]!;
  const stride =
    axis === 0 ? roundDown(limit, wordBytes) : Math.max(1, Math.floor(extent / excess));
  for (let start = 0; start < extent; start += stride) {
    const part = partOf(block, axis, start, Math.min(stride, extent - start));
    yield* splitBlock(part, limit, measure);
  }
}

function partOf(block: Block, axis: number, start: number, length: number): Block {
  const advance = (place: Placement): Placement => {
    const pitch = [1, place.rowPitch, place.slicePitch][axis]!;
    return { ...place, offset: place.offset + start * pitch };
  };
  const size: [number, number, number] = [...block.size];
  size[axis] = length;
  return { size, from: advance(block.from), to: advance(block.to) };
}

/** Calls `visit` with the two offsets of each row. */
export function forEachRow(block: Block, visit: (from: number, to: number) => void): void {
  const { size, from, to } = block;
  for (let slice = 0; slice < size[2]; slice++) {
    for (let row = 0; row < size[1]; row++) {
      visit(
        from.offset + slice * from.slicePitch + row * from.rowPitch,
        to.offset + slice * to.slicePitch + row * to.rowPitch,
      );
    }
  }
}

/** The larger of a block's two spans. */
export function longerSpan({ size, from, to }: Block): number {
  return Math.max(spanOf(size, from), spanOf(size, to));
}

/** Moves a block between two arrays, which may be larger than a `Uint8Array` can be. */
export function copyOnHost(source: ArrayBufferView, target: ArrayBufferView, block: Block): void {
  for (const part of splitBlock(coalesce(block), maxViewBytes, longerSpan)) {
    const { size, from, to } = part;
    const input = new Uint8Array(
      source.buffer,
      source.byteOffset + from.offset,
      spanOf(size, from),
    );
    const output = new Uint8Array(target.buffer, target.byteOffset + to.offset, spanOf(size, to));
    const [width] = size;
    const relative = { size, from: { ...from, offset: 0 }, to: { ...to, offset: 0 } };
    forEachRow(relative, (read, write) => {
      if (width > shortRowBytes) output.set(input.subarray(read, read + width), write);
      else for (let byte = 0; byte < width; byte++) output[write + byte] = input[read + byte]!;
    });
  }
}
