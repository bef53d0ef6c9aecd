/** The preconditioner: a V-cycle, with the same sweeps of weighted Jacobi on the way down and up. */
import type { DeviceBuffer } from '@halocline/core';
import { SWEEPS } from '../../codegen/solve/cycle.js';
import { RELAX } from '../../codegen/solve/smoothers.js';
import { LEVEL_MEMBERS } from '../../codegen/solve/source.js';
import { range, type Vector } from '../../ir/space.js';
import { partCount } from '../../plan/cuts.js';
import { isBottom, type Level } from '../../plan/solve/levels.js';
import { LEADING_PLANES } from '../../plan/solve/operator.js';
import { Descent } from './descent.js';
import { Grid, type Buffers } from './grid.js';
import type { Call } from './kernels.js';

/** The reciprocals of Chebyshev's points among the rough waves' eigenvalues, which reach up to 2. */
function chebyshevWeights(count: number): number[] {
  const least = count === 2 ? 0.4 : 0.15;
  const [middle, radius] = [(2 + least) / 2, (2 - least) / 2];
  return range(count).map(
    (point) => 1 / (middle + radius * Math.cos((Math.PI * (point + 0.5)) / count)),
  );
}

/** Flow gives complex eigenvalues, which those weights would amplify. */
const WEIGHT_WITH_FLOW = 0.8;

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
  /** The index of the first level that the bottom kernel does, if there is one. */
  private readonly firstBottom: number;
  private readonly bottom: Call | undefined;
  /** The bottom levels' descriptors, matrices and vectors. */
  private readonly shared: readonly DeviceBuffer[] = [];
  private matrix: Buffers = [];
  private weights: readonly number[] = [];

  constructor(
    private readonly finest: Grid,
    readonly levels: readonly Level[],
  ) {
    const { kernels, team } = finest;
    const planes = (this.planes = LEADING_PLANES + 2 * kernels.dialect.rank);
    this.firstBottom = kernels.dialect.hasBottom ? levels.findIndex(isBottom) : Infinity;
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
    if (kernels.dialect.hasBottom) {
      const descriptors = grids.slice(this.firstBottom).map(({ parts }) => parts[0]!.descriptor);
      const members = descriptors.flatMap((descriptor) =>
        LEVEL_MEMBERS.map((name) => descriptor[name]!),
      );
      const lengths = [ends.matrix, ends.vector, ends.vector, ends.vector];
      const arenas = lengths.map((length) => kernels.allocate(length));
      this.shared = [kernels.context.buffer(Int32Array.from(members)), ...arenas];
      this.bottom = kernels.callOf('multigrid', 'bottom', descriptors[0]!);
    }
    for (const [index, grid] of grids.entries()) {
      const [matrix, b, v, spare] = (
        index >= this.firstBottom
          ? this.shared.slice(1).map((arena) => [arena])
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
    const sweeps = SWEEPS[this.finest.kernels.dialect.real];
    this.weights = isSymmetric
      ? chebyshevWeights(sweeps)
      : range(sweeps).map(() => WEIGHT_WITH_FLOW);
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
    const { weights } = this;
    const below = this.coarse[index];
    // The last level is one cell, which one sweep solves.
    if (!below) return grid.run('multigrid', 'start', matrix, b, v, 1, 0);
    const relax = async (
      from: Buffers,
      to: Buffers,
      gives: number,
      omega: number,
    ): Promise<void> => {
      await grid.exchange(from);
      grid.run('multigrid', 'relax', matrix, from, b, to, gives, omega);
    };
    const smooth = async (omegas: readonly number[]): Promise<void> => {
      for (let sweep = 0; sweep < omegas.length; sweep += 2) {
        await relax(v, spare, RELAX.smoothed, omegas[sweep]!);
        await relax(spare, v, RELAX.smoothed, omegas[sweep + 1]!);
      }
    };
    await grid.exchange(b);
    grid.run('multigrid', 'start', matrix, b, v, weights[0]!, weights[1]!);
    await smooth(weights.slice(2));
    await relax(v, spare, RELAX.residual, 0);
    await below.descent.restrict(spare, below.b);
    if (index < this.firstBottom) await this.cycleAbove(index + 1, below);
    else this.bottom!.launch([...this.shared, this.coarse.length - index, ...weights]);
    await below.descent.prolong(matrix, below.v, v);
    await smooth(weights.toReversed());
  }
}
