/** The preconditioner: a V-cycle, with two sweeps of weighted Jacobi on the way down and two on the way up. */
import type { DeviceBuffer } from '@halocline/core';
import { RELAX } from '../../codegen/solve/smoothers.js';
import { LEVEL_MEMBERS } from '../../codegen/solve/source.js';
import type { Vector } from '../../ir/space.js';
import { partCount } from '../../plan/cuts.js';
import { isBottom, type Level } from '../../plan/solve/levels.js';
import { LEADING_PLANES } from '../../plan/solve/operator.js';
import { Descent } from './descent.js';
import { Grid, type Buffers } from './grid.js';
import type { Call } from './kernels.js';

/** The reciprocals of Chebyshev's two points between 0.4 and 2, where the rough waves' eigenvalues lie. */
const SYMMETRIC_WEIGHTS = [1, -1].map((side) => 1 / (1.2 + (side * 0.8) / Math.SQRT2));

/** Flow gives complex eigenvalues, which those weights would amplify. */
const OTHER_WEIGHTS = [0.8, 0.8];

const STAR_REACH: Vector = [1, 1, 1];

interface Coarse {
  readonly grid: Grid;
  /** From the level above. */
  readonly descent: Descent;
  readonly matrix: Buffers;
  readonly b: Buffers;
  readonly v: Buffers;
  readonly spare: Buffers;
}

export class Multigrid {
  private readonly coarse: Coarse[] = [];
  private readonly planes: number;
  /** The index of the first level that the bottom kernel does. */
  private readonly firstBottom: number;
  private readonly bottom: Call;
  /** The bottom levels' descriptors, matrices and vectors. */
  private readonly shared: readonly DeviceBuffer[];
  private matrix: Buffers = [];
  private weights = SYMMETRIC_WEIGHTS;

  constructor(
    private readonly finest: Grid,
    readonly levels: readonly Level[],
  ) {
    const { kernels, team } = finest;
    const planes = (this.planes = LEADING_PLANES + 2 * kernels.dialect.rank);
    this.firstBottom = levels.findIndex(isBottom);
    const ends = { vector: 0, matrix: 0 };
    const grids = levels.map((level, index) => {
      const offsets = index >= this.firstBottom ? { ...ends } : undefined;
      const grid = new Grid(kernels, team, level, {
        reach: STAR_REACH,
        isShared: partCount(level.cuts) > 1,
        offsets,
      });
      if (offsets) {
        ends.vector += grid.parts[0]!.layout.length;
        ends.matrix += planes * grid.parts[0]!.matrix.length;
      }
      return grid;
    });
    const descriptors = grids.slice(this.firstBottom).map(({ parts }) => parts[0]!.descriptor);
    const members = descriptors.flatMap((descriptor) =>
      LEVEL_MEMBERS.map((name) => descriptor[name]!),
    );
    const lengths = [ends.matrix, ends.vector, ends.vector, ends.vector];
    const arenas = lengths.map((length) => kernels.allocate(length));
    this.shared = [kernels.context.buffer(Int32Array.from(members)), ...arenas];
    this.bottom = kernels.callOf('multigrid', 'bottom', descriptors[0]!);
    for (const [index, grid] of grids.entries()) {
      const [matrix, b, v, spare] = (
        index >= this.firstBottom
          ? arenas.map((arena) => [arena])
          : [grid.newMatrix(planes), grid.newVector(), grid.newVector(), grid.newVector()]
      ) as [Buffers, Buffers, Buffers, Buffers];
      this.coarse.push({
        grid,
        descent: new Descent(grids[index - 1] ?? finest, grid),
        matrix,
        b,
        v,
        spare,
      });
    }
  }

  /** @param matrix A star with no negative weight, and with its halos filled. */
  async setUp(matrix: Buffers, isSymmetric: boolean): Promise<void> {
    this.matrix = matrix;
    this.weights = isSymmetric ? SYMMETRIC_WEIGHTS : OTHER_WEIGHTS;
    let fine = matrix;
    for (const { descent, matrix: result } of this.coarse) {
      await descent.coarsen(fine, result, this.planes, isSymmetric);
      fine = result;
    }
  }

  /** Sets `v` to about the solution for `b`. */
  cycle(b: Buffers, v: Buffers, spare: Buffers): Promise<void> {
    return this.cycleAbove(0, { grid: this.finest, matrix: this.matrix, b, v, spare });
  }

  close(): void {
    for (const { grid } of this.coarse) grid.close();
    for (const buffer of this.shared) buffer.close();
  }

  private async cycleAbove(
    index: number,
    { grid, matrix, b, v, spare }: Omit<Coarse, 'descent'>,
  ): Promise<void> {
    const [first, second] = this.weights as [number, number];
    const below = this.coarse[index]!;
    const relax = async (
      from: Buffers,
      to: Buffers,
      gives: number,
      omega: number,
    ): Promise<void> => {
      await grid.exchange(from);
      grid.run('multigrid', 'relax', matrix, from, b, to, gives, omega);
    };
    await grid.exchange(b);
    grid.run('multigrid', 'start', matrix, b, v, first, second);
    await relax(v, spare, RELAX.residual, 0);
    await below.descent.restrict(spare, below.b);
    if (index < this.firstBottom) await this.cycleAbove(index + 1, below);
    else this.bottom.launch([...this.shared, this.coarse.length - index, first, second]);
    await below.descent.prolong(matrix, below.v, v);
    await relax(v, spare, RELAX.smoothed, second);
    await relax(spare, v, RELAX.smoothed, first);
  }
}
