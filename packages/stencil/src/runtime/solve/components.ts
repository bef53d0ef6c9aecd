/** The connected regions of a matrix, by union-find: within each part, and then across their faces. */
import { IS_ANCHORED, IS_SOLVED, LINKED_OFFSETS } from '../../codegen/solve/regions.js';
import { shell } from '../../ir/region.js';
import { modulo, perAxis, type Region, type Vector } from '../../ir/space.js';
import type { Layout } from '../../plan/layout.js';

/** What one part tells the others. Cells go by their index in the whole grid. */
export interface Pieces {
  /** For each piece of a region: one of its cells, how many the part owns, and 1 if any is anchored. */
  readonly pieces: Float64Array;
  /** Pairs of cells that are in one region, of which the first lies near a cut. */
  readonly ties: Float64Array;
}

function eachRow(
  { low, high }: Region,
  layout: Layout,
  visit: (start: number, y: number, z: number) => void,
): void {
  const { origin, rowPitch, planePitch } = layout;
  for (let z = low[2]; z < high[2]; z++) {
    for (let y = low[1]; y < high[1]; y++)
      visit((y - origin[1]) * rowPitch + (z - origin[2]) * planePitch - origin[0], y, z);
  }
}

/** The pieces of regions that one part has. */
export class PartComponents {
  readonly summary: Pieces;
  /** By element: another of the same piece that comes no later. */
  private readonly parents: Int32Array;
  /** By a piece's first element, its place in the summary. */
  private readonly numbers = new Map<number, number>();

  constructor(
    private readonly links: Int32Array,
    private readonly layout: Layout,
    private readonly own: Region,
    private readonly shape: Vector,
    offsets: readonly Vector[],
  ) {
    const parents = (this.parents = new Int32Array(links.length));
    for (let cell = 0; cell < parents.length; cell++) parents[cell] = cell;
    this.join(offsets.slice(0, LINKED_OFFSETS));
    this.summary = { pieces: this.count(), ties: this.tie() };
  }

  /** Overwrites the links with each cell's label, given that of each piece. */
  labelled(labels: readonly number[]): Int32Array {
    const { links } = this;
    this.eachOwn((cell, piece) => (links[cell] = piece < 0 ? -1 : labels[piece]!));
    return links;
  }

  private rootOf(start: number): number {
    const { parents } = this;
    let cell = start;
    while (parents[cell] !== cell) cell = parents[cell] = parents[parents[cell]!]!;
    return cell;
  }

  private join(offsets: readonly Vector[]): void {
    const { links, parents, layout, own, shape } = this;
    const isWhole = perAxis((axis) => layout.held.low[axis] === own.low[axis]);
    const along = (axis: 0 | 1 | 2, place: number, cells: number): number =>
      isWhole[axis] ? modulo(place + cells, shape[axis]) - place : cells;
    const [width, alongX] = [isWhole[0] ? shape[0] : 0, Int32Array.from(offsets, ([x]) => x)];
    const shifts = new Int32Array(offsets.length);
    eachRow(own, layout, (start, y, z) => {
      offsets.forEach((offset, index) => {
        shifts[index] =
          along(1, y, offset[1]) * layout.rowPitch + along(2, z, offset[2]) * layout.planePitch;
      });
      for (let x = own.low[0]; x < own.high[0]; x++) {
        let root = this.rootOf(start + x);
        for (let bits = links[start + x]! & (IS_SOLVED - 1); bits !== 0; bits &= bits - 1) {
          const index = 31 - Math.clz32(bits & -bits);
          const to = x + alongX[index]!;
          const other = this.rootOf(
            start + shifts[index]! + (to < 0 ? to + width : to >= width ? to - width : to),
          );
          if (other < root) root = parents[root] = other;
          else parents[other] = root;
        }
      }
    });
  }

  /** @param visit Gets a piece's number, or −1 for a cell that is held. */
  private eachOwn(visit: (cell: number, piece: number) => void): void {
    const { links, own, numbers } = this;
    let [lastRoot, piece] = [-1, -1];
    eachRow(own, this.layout, (start) => {
      for (let cell = start + own.low[0]; cell < start + own.high[0]; cell++) {
        if (!(links[cell]! & IS_SOLVED)) {
          visit(cell, -1);
          continue;
        }
        const root = this.rootOf(cell);
        if (root !== lastRoot) {
          if (!numbers.has(root)) numbers.set(root, numbers.size);
          [lastRoot, piece] = [root, numbers.get(root)!];
        }
        visit(cell, piece);
      }
    });
  }

  private count(): Float64Array {
    const pieces: number[] = [];
    this.eachOwn((cell, piece) => {
      if (piece < 0) return;
      if (3 * piece === pieces.length) pieces.push(this.indexOf(this.rootOf(cell)), 0, 0);
      pieces[3 * piece + 1]!++;
      if (this.links[cell]! & IS_ANCHORED) pieces[3 * piece + 2] = 1;
    });
    return Float64Array.from(pieces);
  }

  private tie(): Float64Array {
    const { own, layout } = this;
    const { held } = layout;
    const low = perAxis((axis) => Math.min(2 * own.low[axis] - held.low[axis], own.high[axis]));
    const high = perAxis((axis) => Math.max(2 * own.high[axis] - held.high[axis], low[axis]));
    const ties: number[] = [];
    for (const side of shell(held, { low, high })) {
      eachRow(side, layout, (start) => {
        for (let cell = start + side.low[0]; cell < start + side.high[0]; cell++) {
          const root = this.rootOf(cell);
          if (root !== cell) ties.push(this.indexOf(cell), this.indexOf(root));
        }
      });
    }
    return Float64Array.from(ties);
  }

  private indexOf(cell: number): number {
    const { origin, held, rowPitch, planePitch } = this.layout;
    const [width, height, depth] = this.shape;
    const rest = cell - (held.low[0] - origin[0]);
    const x = modulo(held.low[0] + (rest % rowPitch), width);
    const y = modulo(held.low[1] + Math.floor((rest % planePitch) / rowPitch), height);
    return x + width * (y + height * modulo(held.low[2] + Math.floor(rest / planePitch), depth));
  }
}

/** The regions that nothing anchors. */
export interface Floating {
  /** In each. */
  readonly cells: readonly number[];
  /** For each of a part's pieces, the number of its region, or −1 if that is anchored. */
  labelsOf(part: Pieces): number[];
}

/** @param parts All that the grid has, in an order that every device shares. */
export function floatingRegionsOf(parts: readonly Pieces[]): Floating {
  const parents = new Map<number, number>();
  const rootOf = (start: number): number => {
    let root = start;
    while (parents.has(root)) root = parents.get(root)!;
    for (let cell = start; cell !== root;) {
      const next = parents.get(cell)!;
      parents.set(cell, root);
      cell = next;
    }
    return root;
  };
  for (const { ties } of parts) {
    for (let at = 0; at < ties.length; at += 2) {
      const [a, b] = [rootOf(ties[at]!), rootOf(ties[at + 1]!)];
      if (a !== b) parents.set(Math.max(a, b), Math.min(a, b));
    }
  }
  const [counts, anchored] = [new Map<number, number>(), new Set<number>()];
  for (const { pieces } of parts) {
    for (let at = 0; at < pieces.length; at += 3) {
      const root = rootOf(pieces[at]!);
      counts.set(root, (counts.get(root) ?? 0) + pieces[at + 1]!);
      if (pieces[at + 2]) anchored.add(root);
    }
  }
  const floating = [...counts].filter(([root]) => !anchored.has(root));
  const labels = new Map(floating.map(([root], label) => [root, label]));
  return {
    cells: floating.map(([, cells]) => cells),
    labelsOf: ({ pieces }) =>
      Array.from(
        { length: pieces.length / 3 },
        (_, piece) => labels.get(rootOf(pieces[3 * piece]!)) ?? -1,
      ),
  };
}
