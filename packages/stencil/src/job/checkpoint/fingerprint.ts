/** Tells whether a resumed run has the inputs that it began with, wherever they have been moved. */
import { cellCount, formatShape, slabsOf, wholeBox, type ReadableGrid } from '@halocline/grid';

const SLAB_CELLS = 2 ** 21;

/** A bijection of 32-bit words in which every bit changes about half of the others. */
function scramble(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/**
 * Two sums of a hash of each cell's place and value. Checkpoints store them, so they must not
 * change. Being sums, they depend neither on the file's tiles nor on how ranks share the reading.
 */
export async function partialSums(
  grid: ReadableGrid,
  rank: number,
  ranks: number,
): Promise<number[]> {
  const cells = new Float64Array(Math.min(SLAB_CELLS, cellCount(grid.shape)));
  const words = new Int32Array(cells.buffer);
  let [first, second, turn] = [0, 0, 0];
  for (const box of slabsOf(wholeBox(grid.shape), SLAB_CELLS, grid.tile)) {
    if (turn++ % ranks !== rank) continue;
    await grid.read(box, cells);
    const [width = 1, ...across] = box.size;
    for (let row = 0, cell = 0; row < cellCount(across); row++) {
      let [seed, rest] = [1, row];
      for (const [axis, size] of across.entries()) {
        seed = scramble(seed + box.origin[axis + 1]! + (rest % size));
        rest = Math.floor(rest / size);
      }
      for (let x = box.origin[0]!, end = x + width; x < end; x++, cell++) {
        const isMissing = Number.isNaN(cells[cell]);
        const high = scramble(scramble(seed + x) ^ (isMissing ? -1 : words[2 * cell + 1]!));
        first = (first + high) | 0;
        second = (second + scramble(high ^ (isMissing ? -1 : words[2 * cell]!))) | 0;
      }
    }
  }
  return [first, second];
}

export function fingerprintOf(grid: ReadableGrid, parts: readonly ArrayLike<number>[]): string {
  const sums = [0, 1].map((index) => parts.reduce((sum, part) => (sum + part[index]!) >>> 0, 0));
  return `${formatShape(grid.shape)} ${sums.map((sum) => sum.toString(16).padStart(8, '0')).join('')}`;
}
