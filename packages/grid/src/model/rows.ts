/** The inner loops of a copy that needs no rounding to whole numbers. */
import type { CellArray } from './element-type.js';

/** A stretch of cells that is evenly spaced in both of two layouts. */
export interface Axis {
  length: number;
  readonly fromStride: number;
  readonly toStride: number;
}

type Loop = (from: CellArray, read: number, to: CellArray, write: number, row: Axis) => void;
type RowCopier = (read: number, write: number) => void;

/** Below this many cells, a loop beats making a subarray. */
const SHORT_RUN = 32;
/** Few enough cells to stay in a core's cache. */
const PIECE = 2 ** 12;

const anyLoop: Loop = (from, read, to, write, { length, fromStride, toStride }) => {
  for (; length > 0; length--, read += fromStride, write += toStride) to[write] = from[read]!;
};

/**
 * Pictures are mostly bytes. An engine compiles a function for all the classes of array that it has
 * met, so bytes are several times as fast in a function of their own.
 */
const byteLoop: Loop = (from, read, to, write, { length, fromStride, toStride }) => {
  for (; length >= 4; length -= 4, read += 4 * fromStride, write += 4 * toStride) {
    to[write] = from[read]!;
    to[write + toStride] = from[read + fromStride]!;
    to[write + 2 * toStride] = from[read + 2 * fromStride]!;
    to[write + 3 * toStride] = from[read + 3 * fromStride]!;
  }
  if (length > 0) anyLoop(from, read, to, write, { length, fromStride, toStride });
};

/** Gathers bytes a piece at a time, which `set` then converts in native code. */
function byteGatherer(from: CellArray, to: CellArray, row: Axis): RowCopier {
  const piece = new Uint8Array(Math.min(PIECE, row.length));
  return (read, write) => {
    for (let done = 0; done < row.length; done += PIECE) {
      const length = Math.min(PIECE, row.length - done);
      byteLoop(from, read + done * row.fromStride, piece, 0, { ...row, length });
      to.set(length === piece.length ? piece : piece.subarray(0, length), write + done);
    }
  };
}

/** Copies a row that starts at an index of each array. */
export function rowCopier(from: CellArray, to: CellArray, row: Axis): RowCopier {
  const isPacked = row.toStride === 1 && row.length >= SHORT_RUN;
  if (isPacked && row.fromStride === 1) {
    return (read, write) => to.set(from.subarray(read, read + row.length), write);
  }
  const [fromBytes, toBytes] = [from instanceof Uint8Array, to instanceof Uint8Array];
  if (fromBytes && !toBytes && isPacked) return byteGatherer(from, to, row);
  const loop = fromBytes && toBytes ? byteLoop : anyLoop;
  return (read, write) => loop(from, read, to, write, row);
}
