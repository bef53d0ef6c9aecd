/** A solve's matrix on one device, with all that follows from it alone. */
import {
  AXIS_WORDS,
  EXPONENT_BIAS,
  FOUND,
  SURVEY_RECORDS,
  SURVEY_WORDS,
} from '../../codegen/solve/coarsen.js';
import { RELAX } from '../../codegen/solve/smoothers.js';
import { TOTAL_WORDS } from '../../codegen/solve/source.js';
import { AXES, perAxis, type Vector } from '../../ir/space.js';
import { coarseLevelsOf } from '../../plan/solve/levels.js';
import { isWide, LEADING_PLANES, type Operator } from '../../plan/solve/operator.js';
import type { Buffers, Grid } from './grid.js';
import { Multigrid } from './multigrid.js';
import { NullSpace } from './null-space.js';
import { Totals } from './totals.js';

export class Matrix {
  readonly planes: Buffers;
  readonly nullSpace: NullSpace;
  /** About how many times the strongest link along an axis outweighs the weakest. */
  contrast = 1;
  private found = 0;
  private multigrid: Multigrid | undefined;
  /** Where multigrid cannot take the matrix itself: a star that is like it, before and after averaging. */
  private stars: readonly [Buffers, Buffers] | undefined;
  /** That which has kernels for all its offsets. */
  private readonly program: 'wide' | 'multigrid';

  constructor(
    private readonly grid: Grid,
    private readonly operator: Operator,
  ) {
    this.planes = grid.newMatrix(operator.planes.length);
    this.nullSpace = new NullSpace(grid);
    this.program = isWide(operator) ? 'wide' : 'multigrid';
  }

  has(finding: keyof typeof FOUND): boolean {
    return (this.found & FOUND[finding]) !== 0;
  }

  /** Whether it is symmetric with nothing negative, and so has no eigenvalue below 0. */
  get isMonotone(): boolean {
    return !this.has('asymmetry') && !this.has('negativeWeight') && !this.has('negativeSum');
  }

  /** Whether multigrid is known to invert it closely, as it does Poisson's. */
  get isEasy(): boolean {
    return this.isMonotone && this.operator.isUniform && this.program === 'multigrid';
  }

  /** Call it whenever the planes have changed. */
  async setUp(): Promise<void> {
    const { grid, planes } = this;
    await grid.kernels.need(this.program);
    await grid.exchangeMatrix(planes, this.operator.planes.length);
    const levels = coarseLevelsOf(grid.level, await this.survey());
    if (this.has('notFinite')) return;
    await this.nullSpace.find(planes, this.found);
    const ratiosOf = (each: typeof levels | Multigrid['levels'] = []): string =>
      String(each.map(({ ratio }) => ratio));
    if (ratiosOf(levels) !== ratiosOf(this.multigrid?.levels)) {
      this.multigrid?.close();
      this.multigrid = await grid.kernels.building(async () => {
        const multigrid = new Multigrid(grid, levels);
        await grid.kernels.queue.finish();
        return multigrid;
      });
    }
    const isStar = this.program === 'multigrid' && !this.has('negativeWeight');
    await this.multigrid!.setUp(isStar ? planes : await this.compact(), !this.has('asymmetry'));
  }

  /** Sets `out` to the matrix times `v`, or to `b` less that. */
  async apply(v: Buffers, out: Buffers, b?: Buffers): Promise<void> {
    await this.grid.exchange(v);
    this.grid.run(
      this.program,
      'relax',
      this.planes,
      v,
      b ?? v,
      out,
      b ? RELAX.residual : RELAX.product,
      0,
    );
  }

  precondition(r: Buffers, z: Buffers, spare: Buffers): Promise<void> {
    return this.multigrid!.cycle(r, z, spare);
  }

  /** `out = a * out + b * u + c * v`, and 0 in the cells that are held. */
  combine(out: Buffers, a: number, b = 0, u = out, c = 0, v = u): void {
    this.grid.run('multigrid', 'combine', this.planes, out, u, v, a, b, c);
  }

  close(): void {
    this.multigrid?.close();
    this.nullSpace.close();
  }

  /** Returns each axis's share of the coupling. */
  private async survey(): Promise<Vector> {
    const { grid } = this;
    const totals = new Totals(AXES.length);
    const extremes = AXES.map(() => [0, 0]);
    let found = 0;
    const room = grid.kernels.readback.reserve(SURVEY_RECORDS * SURVEY_WORDS, (words) => {
      for (let first = 0; first < words.length; first += SURVEY_WORDS) {
        found |= words[first]!;
        for (const axis of AXES) {
          const at = first + 1 + axis * AXIS_WORDS;
          totals.add(axis, words, at);
          extremes[axis] = extremes[axis]!.map((most, end) =>
            Math.max(most, words[at + TOTAL_WORDS + end]!),
          );
        }
      }
    });
    grid.run(this.program, 'survey', this.planes, ...room);
    await grid.kernels.readback.flush();
    const all = await grid.team.gather({ found, extremes, words: totals.words });
    this.found = all.reduce((bits, each) => bits | each.found, 0);
    const spans = AXES.map((axis) => {
      const most = (end: number): number =>
        Math.max(...all.map((each) => each.extremes[axis]![end]!));
      return most(0) + most(1) - 2 * EXPONENT_BIAS;
    });
    this.contrast = 2 ** Math.max(0, ...spans);
    const shares = Totals.valuesOf(all.map(({ words }) => words));
    return perAxis((axis) => shares[axis]! / Math.max(1, ...shares));
  }

  private async compact(): Promise<Buffers> {
    const { grid } = this;
    const count = LEADING_PLANES + 2 * this.operator.rank;
    await grid.kernels.need('wide');
    const [rows, averaged] = (this.stars ??= [grid.newMatrix(count), grid.newMatrix(count)]);
    grid.run('wide', 'compact', this.planes, rows);
    await grid.exchangeMatrix(rows, count);
    const descriptors = grid.parts.map(({ descriptor }) => descriptor);
    grid.run(
      'multigrid',
      'coarsen',
      descriptors,
      rows,
      averaged,
      Number(!this.has('asymmetry')),
      ...grid.level.lastWidths,
    );
    await grid.exchangeMatrix(averaged, count);
    return averaged;
  }
}
