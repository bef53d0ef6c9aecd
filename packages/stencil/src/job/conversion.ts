/** Outputs in another number type than their cells': rescaling, and telling what the type lost. */
import {
  arrayGrid,
  arrayTypeOf,
  bytesPerCell,
  cellCount,
  denseLayout,
  originWithin,
  shiftLayout,
  slabsOf,
  wholeBox,
  type CellArray,
  type ElementType,
  type WritableGrid,
} from '@halocline/grid';
import type { Communicator } from './communicator.js';

const SLAB_CELLS = 2 ** 18;
/** Values that lie no further apart than this lose their picture as whole numbers. */
const FLAT_SPAN = 2;
/** Doubles of this size are whole, so adding it rounds to nearest even. */
const TO_EVEN = 1.5 * 2 ** 52;
const MOST_SINGLE = 3.4028234663852886e38;

const isInteger = (type: ElementType): boolean => !type.startsWith('f');

function rangeOf(type: ElementType): [least: number, most: number] {
  if (!isInteger(type)) return type === 'f32' ? [-MOST_SINGLE, MOST_SINGLE] : [-Infinity, Infinity];
  const count = 2 ** (8 * bytesPerCell(type));
  return type.startsWith('u') ? [0, count - 1] : [-count / 2, count / 2 - 1];
}

const emptyTally = (): Tally => ({
  cells: 0,
  clipped: 0,
  missing: 0,
  rounded: 0,
  least: Infinity,
  most: -Infinity,
});

interface Tally {
  cells: number;
  clipped: number;
  missing: number;
  rounded: number;
  /** Of the finite values, before any rescaling. */
  least: number;
  most: number;
}

/** All that is written to one output, snapshots included. */
export class Conversion {
  private readonly tally = emptyTally();
  private to: ElementType | undefined;

  /** @param rescale The values that become the ends of an integer type's range. */
  constructor(
    private readonly path: string,
    private readonly from: ElementType,
    private readonly rescale: readonly [number, number] | undefined,
  ) {}

  /** @param to The type in the file. */
  into(grid: WritableGrid, to: ElementType): WritableGrid {
    if (!this.rescale && (to === this.from || to === 'f64')) return grid;
    this.to = to;
    const write: WritableGrid['write'] = async (box, source, layout = denseLayout(box.size)) => {
      const narrow = new (arrayTypeOf(to))(Math.min(SLAB_CELLS, cellCount(box.size)));
      for (const slab of slabsOf(box, SLAB_CELLS)) {
        const from = shiftLayout(layout, originWithin(box, slab));
        const count = cellCount(slab.size);
        const { strides } = denseLayout(slab.size);
        const isDense = slab.size.every(
          (size, axis) => size === 1 || from.strides[axis] === strides[axis],
        );
        const own = isDense ? source.subarray(from.offset, from.offset + count) : undefined;
        if (!own || !this.roundPlainly(own, narrow, to)) {
          const cells = new Float64Array(count);
          await arrayGrid(cells, slab.size).write(wholeBox(slab.size), source, from);
          this.convert(cells, to);
          narrow.set(cells);
        }
        await grid.write(slab, narrow);
      }
    };
    return { ...grid, write };
  }

  /** What the file does not hold, over all ranks. Rounding that leaves the picture is no loss. */
  async loss(ranks: Communicator): Promise<string | undefined> {
    const { path, from, to, rescale } = this;
    const tallies = await ranks.gather(this.tally);
    if (!to) return undefined;
    const sum = (key: keyof Tally): number => tallies.reduce((total, each) => total + each[key], 0);
    const least = Math.min(...tallies.map((each) => each.least));
    const most = Math.max(...tallies.map((each) => each.most));
    const isFlattened = isInteger(to) ? most - least <= FLAT_SPAN : isInteger(from);
    const losses = Object.entries({
      [`clipped to the range of ${to}`]: rescale ? 0 : sum('clipped'),
      [`rounded to ${isInteger(to) ? 'whole numbers' : to}`]:
        isFlattened && !rescale ? sum('rounded') : 0,
      'NaN, and became 0': isInteger(to) ? sum('missing') : 0,
    })
      .filter(([, count]) => count > 0)
      .map(([fate, count]) => `${count} of ${sum('cells')} cells were ${fate}`);
    if (losses.length === 0) return undefined;
    const span = [least, most].map((value) => Number(value.toPrecision(7))).join(' to ');
    const offer =
      isInteger(to) && !rescale ? ', or fit them to it with `rescale: [LOW, HIGH]`' : '';
    return `In ${path}, ${losses.join('; ')}. The values are ${span}: choose another \`outType\`${offer}.`;
  }

  /** The usual case, in one pass: a picture whose values all fit. Says whether it was that case. */
  private roundPlainly(cells: CellArray, narrow: CellArray, to: ElementType): boolean {
    const { tally } = this;
    if (this.rescale || !isInteger(to)) return false;
    const [lowest, highest] = rangeOf(to);
    let { least, most } = tally;
    for (let at = 0; (at = roundWithin(cells, narrow, at, least, most)) < cells.length;) {
      for (const end = Math.min(cells.length, at + 4); at < end; at++) {
        const value = cells[at]!;
        if (!(value > lowest - 0.5 && value < highest + 0.5)) return false;
        least = Math.min(least, value);
        most = Math.max(most, value);
        narrow[at] = value + TO_EVEN - TO_EVEN;
      }
    }
    const isPlain = least > lowest - 0.5 && most < highest + 0.5 && most - least > FLAT_SPAN;
    if (isPlain) Object.assign(tally, { cells: tally.cells + cells.length, least, most });
    return isPlain;
  }

  /** Leaves in each cell what the type will hold of it. */
  private convert(cells: Float64Array, to: ElementType): void {
    const { tally, rescale } = this;
    const [lowest, highest] = rangeOf(to);
    tally.cells += cells.length;
    const [low, high] = rescale ?? [0, 1];
    const isWhole = isInteger(to);
    for (let index = 0; index < cells.length; index++) {
      const value = cells[index]!;
      if (Number.isNaN(value)) tally.missing++;
      if (Number.isNaN(value) || !(isWhole || Number.isFinite(value))) continue;
      if (Number.isFinite(value)) {
        tally.least = Math.min(tally.least, value);
        tally.most = Math.max(tally.most, value);
      }
      const scaled = rescale ? lowest + ((value - low) / (high - low)) * (highest - lowest) : value;
      const kept = isWhole ? scaled + TO_EVEN - TO_EVEN : Math.fround(scaled);
      if (kept < lowest || kept > highest) tally.clipped++;
      else if (kept !== value) tally.rounded++;
      cells[index] = isWhole ? Math.min(highest, Math.max(lowest, kept)) : kept;
    }
  }
}

/** Rounds four cells at a time, while all four lie within a span. Gives where it stopped. */
function roundWithin(
  from: CellArray,
  to: CellArray,
  at: number,
  low: number,
  high: number,
): number {
  // The signs let the engine keep these as doubles.
  const least = +low,
    most = +high,
    toEven = +TO_EVEN;
  for (const end = from.length - 3; at < end; at += 4) {
    const a = from[at]!,
      b = from[at + 1]!,
      c = from[at + 2]!,
      d = from[at + 3]!;
    if (!(a >= least && b >= least && c >= least && d >= least)) break;
    if (a > most || b > most || c > most || d > most) break;
    to[at] = a + toEven - toEven;
    to[at + 1] = b + toEven - toEven;
    to[at + 2] = c + toEven - toEven;
    to[at + 3] = d + toEven - toEven;
  }
  return at;
}
