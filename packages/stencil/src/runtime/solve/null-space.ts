/** The constants that a singular matrix cannot see: one for each connected region that nothing anchors. */
import type { DeviceBuffer } from '@halocline/core';
import { FOUND } from '../../codegen/solve/coarsen.js';
import { TERM_BITS } from '../../codegen/solve/regions.js';
import { TOTAL_WORDS } from '../../codegen/solve/source.js';
import { volumeOf } from '../../ir/region.js';
import { floatingRegionsOf, PartComponents } from './components.js';
import type { Buffers, Grid } from './grid.js';
import type { Size } from './products.js';
import { Totals } from './totals.js';

/** Work-items spread over about this many totals, so that few wait for the same one. */
const SPREAD = 64;

/** A vector may have grown by so many bits since its bound was measured. */
const HEADROOM_BITS = 10;

export class NullSpace {
  /** In each region. */
  private cells: readonly number[] = [];
  private isLabelled = false;
  /** The links as they were last labelled, the labels, and the cells in each of those regions. */
  private labelling:
    { readonly links: Buffers; readonly labels: Buffers; cells: readonly number[] } | undefined;
  private means: DeviceBuffer | undefined;
  /** For a kernel that takes labels, where there are none. */
  private noLabels: DeviceBuffer | undefined;

  constructor(private readonly grid: Grid) {}

  get isEmpty(): boolean {
    return this.cells.length === 0;
  }

  /** @param found What a survey of the matrix has. */
  async find(matrix: Buffers, found: number): Promise<void> {
    const { kernels, level } = this.grid;
    // With no gap, every region is the whole grid, or else borders on a cell that is held.
    const mayFloat =
      found & FOUND.unanchored && (found & FOUND.gap || !(found & (FOUND.anchored | FOUND.held)));
    this.isLabelled = (found & FOUND.gap) !== 0;
    this.cells = [];
    if (!mayFloat) return;
    await kernels.need('regions');
    this.cells = this.isLabelled ? await this.label(matrix) : [volumeOf(level.shape)];
    this.noLabels ??= kernels.allocate(1, Int32Array);
    if (this.cells.length <= (this.means?.length ?? 0)) return;
    this.means?.close();
    this.means = kernels.allocate(this.cells.length);
  }

  /**
   * Gives a vector a mean of 0 in each region, and returns the size of what that has removed.
   *
   * @param bound About its largest magnitude.
   */
  async remove(v: Buffers, bound: number): Promise<Size> {
    const { grid, cells, isLabelled } = this;
    if (this.isEmpty || !(bound > 0 && bound < Infinity)) return { norm: 0, largest: 0 };
    const { readback, queue, Reals } = grid.kernels;
    const labels = isLabelled ? this.labelling!.labels : this.noLabels!;
    const copies = Math.ceil(SPREAD / cells.length);
    // In two factors, since one might not fit a float.
    const exponent = TERM_BITS - HEADROOM_BITS - Math.ceil(Math.log2(bound));
    const [scale, further] = [2 ** Math.floor(exponent / 2), 2 ** Math.ceil(exponent / 2)];
    const totals = new Totals(cells.length);
    const room = readback.reserve(cells.length * copies * TOTAL_WORDS, (words) => {
      for (let piece = 0; piece < cells.length * copies; piece++) {
        totals.add(Math.floor(piece / copies), words, piece * TOTAL_WORDS);
      }
    });
    grid.run('regions', 'total', v, labels, ...room, Number(isLabelled), copies, scale, further);
    await readback.flush();

    const sums = Totals.valuesOf(await grid.team.gather(totals.words));
    const means = sums.map((sum, region) => sum / scale / further / cells[region]!);
    this.means!.write(Reals.from(means), { queue });
    grid.run('regions', 'centre', v, labels, this.means!, Number(isLabelled));
    return {
      norm:
        bound *
        Math.sqrt(
          means.reduce((sum, mean, region) => sum + cells[region]! * (mean / bound) ** 2, 0),
        ),
      largest: means.reduce((most, mean) => Math.max(most, Math.abs(mean)), 0),
    };
  }

  close(): void {
    this.means?.close();
    this.noLabels?.close();
  }

  /** The host does it, but only when the links have changed. */
  private async label(matrix: Buffers): Promise<readonly number[]> {
    const { grid } = this;
    const { readback, queue, dialect } = grid.kernels;
    this.labelling ??= {
      links: grid.newVector(Int32Array),
      labels: grid.newVector(Int32Array),
      cells: [],
    };
    const { labelling } = this;
    let hasChanged = false;
    const room = readback.reserve(1, ([word]) => (hasChanged = word !== 0));
    grid.run('regions', 'link', matrix, labelling.links, ...room);
    await readback.flush();
    if (!(await grid.team.gather(hasChanged)).some(Boolean)) return labelling.cells;

    const parts: PartComponents[] = [];
    for (const [index, { layout, own }] of grid.parts.entries()) {
      const links = (await labelling.links[index]!.read({ queue })) as Int32Array;
      parts.push(new PartComponents(links, layout, own, grid.level.shape, dialect.offsets));
    }
    const floating = floatingRegionsOf(
      (await grid.team.gather(parts.map(({ summary }) => summary))).flat(),
    );
    for (const [index, part] of floating.cells.length > 0 ? parts.entries() : []) {
      await labelling.labels[index]!.write(part.labelled(floating.labelsOf(part.summary)), {
        queue,
      });
    }
    return (labelling.cells = floating.cells);
  }
}
