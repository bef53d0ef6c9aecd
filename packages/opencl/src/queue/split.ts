/** Commands that a driver gets wrong, rewritten as several that it gets right. */
import type {
  BackendBuffer,
  Block,
  CopyCommand,
  FillCommand,
  Placement,
  Triple,
} from '@halocline/core';

/** Small enough to make quickly, and large enough that few doublings follow. */
const SEED_BYTES = 1 << 20;

/** The bytes of the buffer on each side of a block; `Infinity` for host memory. */
export interface Room {
  readonly from: number;
  readonly to: number;
}

/** A part of a block, so many rows and slices into it. A single slice gets the least pitch. */
function partOf(block: Block, row: number, slice: number, size: Triple): Block {
  const move = ({ offset, rowPitch, slicePitch }: Placement): Placement => ({
    offset: offset + row * rowPitch + slice * slicePitch,
    rowPitch,
    slicePitch: size[2] > 1 ? slicePitch : size[1] * rowPitch,
  });
  return { size, from: move(block.from), to: move(block.to) };
}

/**
 * At most a few blocks, each a single run or with room for all its slices at their full pitch. It
 * takes off the last slice and the last row, where those end with the buffer.
 */
export function withWholePitches(whole: Block, room: Room): Block[] {
  const [rowBytes, rows, slices] = whole.size;
  const block = partOf(whole, 0, 0, whole.size);
  const fits = (side: 'from' | 'to'): boolean =>
    block[side].offset + slices * block[side].slicePitch <= room[side];
  if (rows * slices === 1 || (fits('from') && fits('to'))) return [block];
  const parts =
    slices > 1
      ? [
          partOf(block, 0, 0, [rowBytes, rows, slices - 1]),
          partOf(block, 0, slices - 1, [rowBytes, rows, 1]),
        ]
      : [
          partOf(block, 0, 0, [rowBytes, rows - 1, 1]),
          partOf(block, rows - 1, 0, [rowBytes, 1, 1]),
        ];
  return parts.flatMap((part) => withWholePitches(part, room));
}

/** The first bytes of a fill, for `fillByCopies` to spread. */
export function seedOf({ pattern, byteLength }: FillCommand): Uint8Array {
  return Buffer.alloc(Math.min(byteLength, SEED_BYTES), pattern);
}

/** A fill as copies: first from a buffer that holds its seed, then doubling what is done. */
export function fillByCopies(fill: FillCommand, seed: BackendBuffer): CopyCommand[] {
  const { buffer, byteOffset, byteLength } = fill;
  const copy = (source: BackendBuffer, from: number, to: number, length: number): CopyCommand => {
    const at = (offset: number): Placement => ({ offset, rowPitch: length, slicePitch: length });
    const block: Block = { size: [length, 1, 1], from: at(from), to: at(to) };
    return { kind: 'copy', source, target: buffer, block };
  };
  const copies = [copy(seed, 0, byteOffset, Math.min(byteLength, SEED_BYTES))];
  for (let done = SEED_BYTES; done < byteLength; done *= 2) {
    copies.push(copy(buffer, byteOffset, byteOffset + done, Math.min(done, byteLength - done)));
  }
  return copies;
}
