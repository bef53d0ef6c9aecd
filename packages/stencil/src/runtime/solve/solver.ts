/** One solve on one device. All that share it take the same turns, since they see the same numbers. */
import { dialectOf } from '../../codegen/solve/programs.js';
import { TAKES } from '../../codegen/solve/vectors.js';
import { evaluate } from '../../ir/graph/evaluate.js';
import type { Model } from '../../ir/model.js';
import { fieldAt } from '../../ir/reach.js';
import type { Solve } from '../../ir/solve/system.js';
import { ROUNDOFF } from '../../ir/solve/terms.js';
import { NO_EFFECT } from '../../plan/effect.js';
import { fusionOf } from '../../plan/fusion.js';
import type { Moment } from '../../plan/orders.js';
import { dataOf } from '../../plan/pass.js';
import { operatorOf, variesOf, type Operator } from '../../plan/solve/operator.js';
import type { BuildWatch } from '../kernels/build-watch.js';
import type { DeviceKernels } from '../kernels/device-kernels.js';
import { launchOf } from '../kernels/launch.js';
import type { Block } from '../memory/block.js';
import { Assembler } from './assembler.js';
import { Convergence, type Verdict } from './convergence.js';
import type { Failure, Outcome } from './failure.js';
import { describeLevel, Grid, type Buffers } from './grid.js';
import { SolverKernels, type Descriptor } from './kernels.js';
import { conjugateGradients, stabilisedBiconjugateGradients, type Vectors } from './krylov.js';
import { Matrix } from './matrix.js';
import { Measurer, type Size } from './products.js';
import type { Team } from './team.js';
import { driftOf, floorOf, hiddenGainOf, TRUSTED_ROUNDOFFS } from './trust.js';

export interface Site {
  readonly kernels: DeviceKernels;
  readonly blocks: readonly Block[];
  readonly team: Team;
  readonly builds: BuildWatch;
  readonly interrupt?: AbortSignal | undefined;
}

/** Roundoffs of its terms' sizes by which a right side may be off. */
const RIGHT_SIDE_ROUNDOFFS = 8;

/** The gain of a matrix that is not known to be easy. See {@link Convergence}. */
const DOUBT = 32;

const MOST_RESTARTS = 8;

export class Solver {
  readonly kernels: SolverKernels;
  private readonly model: Model;
  private readonly operator: Operator;
  private readonly grid: Grid;
  private readonly assembler: Assembler;
  private readonly measurer: Measurer;
  /** Of the blocks' layouts. */
  private readonly fields: readonly Descriptor[];
  private readonly varies: boolean;
  private readonly uniforms: readonly number[];
  /** The uniforms for which the matrix was set up. */
  private setUpFor: string | undefined;
  private matrix!: Matrix;
  private vectors!: Vectors;
  private shadow: Buffers | undefined;

  constructor(
    private readonly solve: Solve,
    private readonly site: Site,
  ) {
    const { context, queue, model, plan } = site.kernels;
    const operator = (this.operator = operatorOf(model, solve));
    const { type } = fieldAt(model, solve.field);
    const { cuts } = plan.partitioning;
    const { wraps, margins } = operator;
    const level = {
      shape: model.shape,
      wraps,
      ratio: [1, 1, 1],
      lastWidths: [1, 1, 1],
      cuts,
      margins,
    } as const;
    this.model = model;
    this.kernels = new SolverKernels(
      context,
      queue,
      dialectOf(operator, context.device),
      type,
      site.builds,
    );
    this.grid = new Grid(this.kernels, site.team, level, { reach: operator.reach, isShared: true });
    this.assembler = new Assembler(model, operator, this.grid, site.blocks, site.kernels);
    this.measurer = new Measurer(model, this.grid);
    this.fields = site.blocks.map(({ layout }) => describeLevel(level, layout.held, layout));
    this.uniforms = dataOf(model, operator.planes).uniforms.map(({ index }) => index);
    this.varies = variesOf(model, solve, fusionOf(model).run.writes);
  }

  /** For when something outside the run may have changed the fields. */
  forget(): void {
    this.setUpFor = undefined;
  }

  /** Leaves the field as it was if it fails. */
  async run(moment: Moment): Promise<Outcome> {
    const row = moment.uniforms[0]!;
    if (!this.vectors) await this.start();
    const key = String(this.uniforms.map((index) => row[index]));
    if (this.varies || key !== this.setUpFor) {
      await this.assembler.assemble('planes', this.matrix.planes, moment);
      await this.matrix.setUp();
      this.setUpFor = key;
    }
    this.measurer.reset();
    const tolerance = evaluate(this.solve.tolerance, (leaf) =>
      leaf.kind === 'uniform' ? row[leaf.index] : undefined,
    );
    const outcome = await this.refine(moment, Number(tolerance));
    if (!outcome.failure) this.deliver(moment);
    return { ...outcome, isSingular: !this.matrix.nullSpace.isEmpty };
  }

  close(): void {
    for (const part of [this.matrix, this.assembler, this.measurer, this.grid, this.kernels])
      part?.close();
  }

  private async start(): Promise<void> {
    const { grid, kernels, measurer } = this;
    await kernels.need('multigrid');
    await kernels.building(async () => {
      await measurer.build();
      for (const block of this.site.blocks) block.reserveSpares([this.solve.field]);
      this.matrix = new Matrix(grid, this.operator);
      this.vectors = Object.fromEntries(
        [...'xrzwps'].map((name) => [name, grid.newVector()]),
      ) as Vectors;
      await measurer.sizeOf(this.vectors.x);
    });
  }

  /** Iterates, and where that may have lost track of its residual, goes on from the true one. */
  private async refine(moment: Moment, tolerance: number): Promise<Outcome> {
    const { matrix, measurer, model } = this;
    const { real } = model;
    const isSymmetric = !matrix.has('asymmetry');
    let iterations = 0;
    const failed = (reason: Failure['reason'], error: number): Outcome => {
      const traits = (['negativeSum', 'negativeWeight', 'asymmetry'] as const).filter((each) =>
        matrix.has(each),
      );
      return { iterations, failure: { reason, error, tolerance, real, traits } };
    };
    if (matrix.has('notFinite')) return failed('not finite', NaN);

    for (let round = 0, gain = 1, lastDrift = Infinity; ; round++) {
      const right = await this.loadRightSide(moment);
      if (!Number.isFinite(right.size.norm)) return failed('not finite', NaN);
      const isInsoluble = async ({ norm }: Size): Promise<boolean> =>
        norm > tolerance * right.size.norm && norm > (await this.roundingOfRightSide(moment));
      if (round === 0 && (await isInsoluble(right.removed))) {
        return failed('no solution', right.removed.norm / right.size.norm);
      }
      if (round === 0 && right.isZero && (await this.triesZero())) return { iterations };
      await this.findResidual(round === 0 ? TAKES.field : TAKES.solution);
      const { x, r } = this.vectors;
      // From a good start, the residual is mostly rounding, which has a mean of its own.
      const unmet =
        !matrix.nullSpace.isEmpty &&
        (await matrix.nullSpace.remove(r, (await measurer.sizeOf(r)).largest));

      const convergence = new Convergence(
        tolerance,
        round > 0 || matrix.isEasy ? 1 : DOUBT,
        Math.max(gain, hiddenGainOf(matrix, model)),
      );
      const verdict = await this.iterate(convergence, isSymmetric);
      const { first, solution } = convergence;
      iterations += convergence.iterations;
      if (verdict === 'lost' && round < MOST_RESTARTS) {
        lastDrift = Infinity;
        continue;
      }
      if (verdict !== 'converged')
        return failed(verdict === 'lost' ? 'stalled' : verdict, convergence.error);
      gain = Math.max(gain, convergence.gain);
      const floor = floorOf(matrix, model, gain);
      if (floor > tolerance) return failed('rounding', floor);

      const bound = Math.max(solution.largest, first!.correction.largest);
      const mean = (await matrix.nullSpace.remove(x, bound)).largest;
      // Beside a large mean, the error was measured against the wrong size.
      const drift = mean > solution.largest / 2 ? bound : driftOf(matrix, model, convergence);
      if (drift <= tolerance * solution.largest) {
        const hasNone = !isSymmetric && unmet && (await isInsoluble(unmet));
        return hasNone ? failed('no solution', unmet.norm / right.size.norm) : { iterations };
      }
      if (round > 1 && !(drift < lastDrift / 2)) {
        const error = drift / solution.largest;
        return failed(error < TRUSTED_ROUNDOFFS * ROUNDOFF[real] ? 'rounding' : 'stalled', error);
      }
      lastDrift = drift;
    }
  }

  private iterate(convergence: Convergence, isSymmetric: boolean): Promise<Verdict> {
    const { grid, matrix, measurer, vectors } = this;
    const iteration = {
      grid,
      matrix,
      measurer,
      vectors,
      convergence,
      interrupt: this.site.interrupt,
    };
    if (isSymmetric) return conjugateGradients(iteration);
    return stabilisedBiconjugateGradients(iteration, (this.shadow ??= grid.newVector()));
  }

  /** Into `w`. Of a symmetric matrix, the part that has no solution is known, and is removed. */
  private async loadRightSide(
    moment: Moment,
  ): Promise<{ size: Size; removed: Size; isZero: boolean }> {
    const { matrix, measurer } = this;
    const { w } = this.vectors;
    await this.assembler.assemble('rightSide', w, moment);
    if (matrix.has('held')) matrix.combine(w, 1);
    const size = await measurer.sizeOf(w);
    const removed = await matrix.nullSpace.remove(w, matrix.has('asymmetry') ? 0 : size.largest);
    if (removed.norm <= size.norm / 2) return { size, removed, isZero: size.largest === 0 };
    // What is left may be no more than the rounding of the means.
    await matrix.nullSpace.remove(w, (await measurer.sizeOf(w)).largest);
    return { size, removed, isZero: (await measurer.sizeOf(w)).largest === 0 };
  }

  private async roundingOfRightSide(moment: Moment): Promise<number> {
    const { p } = this.vectors;
    await this.assembler.assemble('magnitude', p, moment);
    this.matrix.combine(p, 1);
    const isNarrow = this.model.fields.some(({ type }) => type === 'f32');
    return (
      RIGHT_SIDE_ROUNDOFFS *
      ROUNDOFF[isNarrow ? 'f32' : 'f64'] *
      (await this.measurer.sizeOf(p)).norm
    );
  }

  /** With no right side, the solution is 0 unless the cells that are held say otherwise. */
  private async triesZero(): Promise<boolean> {
    if (this.matrix.has('held')) {
      await this.findResidual(TAKES.zero);
      return (await this.measurer.sizeOf(this.vectors.r)).largest === 0;
    }
    this.matrix.combine(this.vectors.x, 0, 1, this.vectors.w);
    return true;
  }

  /** Sets `x` and `r`. The cells that are held then count as 0, so that `x` has the solution's size. */
  private async findResidual(takes: number): Promise<void> {
    const { matrix } = this;
    const { x, r, w } = this.vectors;
    const fields = this.site.blocks.map((block) => block.buffer(this.solve.field));
    this.grid.run('multigrid', 'fetch', this.fields, matrix.planes, fields, x, takes);
    await matrix.apply(x, r, w);
    if (matrix.has('held')) matrix.combine(x, 1);
  }

  private deliver(moment: Moment): void {
    const slots = [this.solve.field];
    const launch = launchOf({ effect: { ...NO_EFFECT, reads: slots, writes: slots } }, moment);
    const { blocks } = this.site;
    const buffersOf = (): Buffers => blocks.map((block) => block.buffer(this.solve.field));
    const before = buffersOf();
    for (const block of blocks) block.bind(launch);
    this.grid.run(
      'multigrid',
      'deliver',
      this.fields,
      this.matrix.planes,
      before,
      this.vectors.x,
      buffersOf(),
    );
  }
}
