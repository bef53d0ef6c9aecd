/** Outputs in another number type than their cells': rescaling, and telling what the type lost. */
import {
  arrayGrid,
  bytesPerCell,
  cellCount,
  denseLayout,
  originWithin,
  shiftLayout,
  slabsOf,
  wholeBox,
  type ElementType,
  type WritableGrid,
} from '@halocline/grid';
import type { Communicator } from './communicator.js';

const SLAB_CELLS = 2 ** 18;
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
      for (const slab of slabsOf(box, SLAB_CELLS)) {
        const cells = new Float64Array(cellCount(slab.size));
        const from = shiftLayout(layout, originWithin(box, slab));
        await arrayGrid(cells, slab.size).write(wholeBox(slab.size), source, from);
        this.convert(cells, to);
        await grid.write(slab, cells);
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
    const isFlattened = isInteger(to) ? most - least <= 2 : isInteger(from);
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

  private convert(cells: Float64Array, to: ElementType): void {
    const { tally, rescale } = this;
    const [lowest, highest] = rangeOf(to);
    const [low, high] = rescale ?? [0, 1];
    const nearest = isInteger(to) ? Math.round : Math.fround;
    const holdsInfinity = !isInteger(to);
    tally.cells += cells.length;
    for (let index = 0; index < cells.length; index++) {
      const value = cells[index]!;
      if (Number.isNaN(value)) {
        tally.missing++;
        continue;
      }
      if (rescale) cells[index] = lowest + ((value - low) / (high - low)) * (highest - lowest);
      if (Number.isFinite(value)) {
        tally.least = Math.min(tally.least, value);
        tally.most = Math.max(tally.most, value);
      } else if (holdsInfinity) continue;
      const kept = nearest(value);
      if (kept < lowest || kept > highest) tally.clipped++;
      else if (kept !== value) tally.rounded++;
    }
  }
}
