/** The Krylov methods. Each starts from `x` and its residual `r`, and waits only for inner products. */
import { Lanczos, type Convergence, type Verdict } from './convergence.js';
import type { Buffers, Grid } from './grid.js';
import type { Matrix } from './matrix.js';
import type { Measurer } from './products.js';

export type Vectors = Readonly<Record<'x' | 'r' | 'z' | 'w' | 'p' | 's', Buffers>>;

export interface Iteration {
  readonly grid: Grid;
  readonly matrix: Matrix;
  readonly measurer: Measurer;
  readonly vectors: Vectors;
  readonly convergence: Convergence;
  readonly interrupt?: AbortSignal | undefined;
}

/** Rounding puts into a residual what no solution accounts for. It is taken out after this many steps. */
const STEPS_PER_PROJECTION = 3;

/** Chronopoulos and Gear's form, whose inner products are taken together: one wait for each step. */
export async function conjugateGradients(iteration: Iteration): Promise<Verdict> {
  const { grid, matrix, measurer, convergence } = iteration;
  const { x, r, z, w, p, s } = iteration.vectors;
  const lanczos = new Lanczos();
  let [lastGamma, alpha] = [Infinity, 1];
  for (;;) {
    await matrix.precondition(r, z, w);
    await matrix.apply(z, w);
    const { ab: gamma, cb: delta, largestOfA, b, d } = await measurer.measure(r, z, w, x);
    const beta = gamma / lastGamma;
    [lastGamma, alpha] = [gamma, gamma / (delta - (beta * gamma) / alpha)];
    const canStep = Number.isFinite(alpha) && alpha !== 0;
    const isLost = alpha < 0 && matrix.isMonotone;
    const verdict = convergence.judge(
      b,
      d,
      canStep && !isLost ? lanczos.gainAfter(alpha, beta) : 1,
    );
    if (isLost) return verdict ?? 'lost';
    if (!canStep) return verdict ?? 'stalled';
    if (verdict && verdict !== 'converged') return verdict;
    convergence.iterations++;
    if (verdict) {
      matrix.combine(x, 1, alpha, z, alpha * beta, beta === 0 ? z : p);
      return verdict;
    }
    grid.run('multigrid', 'conjugate', z, w, p, s, x, r, alpha, beta);
    if (convergence.iterations % STEPS_PER_PROJECTION === 0)
      await matrix.nullSpace.remove(r, largestOfA);
    iteration.interrupt?.throwIfAborted();
  }
}

/** Below this cosine between the residual and its shadow, their product is mostly rounding. */
const BREAKDOWN = 1e-6;

/** A step is about the reciprocal of an eigenvalue, but near a breakdown it is far longer. */
const GAINS = { least: 4, most: 1000 } as const;

/** Van der Vorst's BiCGSTAB, preconditioned on the right. A step takes two cycles. */
export async function stabilisedBiconjugateGradients(
  iteration: Iteration,
  shadow: Buffers,
): Promise<Verdict> {
  const { matrix, measurer, convergence } = iteration;
  const { x, r, z, w, p, s } = iteration.vectors;
  // A singular matrix's range is not known, so it is made that of the vectors whose means are 0.
  const multiply = async (out: Buffers): Promise<void> => {
    await matrix.apply(z, out);
    if (!matrix.nullSpace.isEmpty)
      await matrix.nullSpace.remove(out, (await measurer.sizeOf(out)).largest);
  };
  let [rho, alpha, omega, shadowNorm, gain] = [0, 0, 0, 0, 1];
  const judge = async (): Promise<Verdict | undefined> => {
    const { b, d } = await measurer.measure(z, z, z, x);
    return convergence.judge(b, d, gain);
  };
  matrix.combine(shadow, 0, 1, r);
  for (;;) {
    const { ab: next, b: residual } = await measurer.measure(shadow, r, shadow, x);
    if (alpha * omega !== 0 && Math.abs(next) > BREAKDOWN * shadowNorm * residual.norm) {
      const beta = (next / rho) * (alpha / omega);
      matrix.combine(p, beta, 1, r, -beta * omega, s);
      rho = next;
    } else {
      for (const copy of [p, shadow]) matrix.combine(copy, 0, 1, r);
      [rho, shadowNorm] = [residual.norm ** 2, residual.norm];
    }
    await matrix.precondition(p, z, w);
    const atStart = convergence.iterations === 0 && (await judge());
    if (atStart) return atStart;

    await multiply(s);
    alpha = finite(rho / (await measurer.measure(shadow, s, shadow, x)).ab);
    matrix.combine(x, 1, alpha, z);
    matrix.combine(r, 1, -alpha, s);
    await matrix.precondition(r, z, w);
    convergence.iterations++;
    gain = Math.min(GAINS.most, Math.max(gain, GAINS.least, Math.abs(alpha), Math.abs(omega)));
    const verdict = await judge();
    if (verdict) return verdict;

    await multiply(w);
    const { ab, b } = await measurer.measure(r, w, r, x);
    omega = finite(ab / b.norm / b.norm);
    matrix.combine(x, 1, omega, z);
    matrix.combine(r, 1, -omega, w);
    iteration.interrupt?.throwIfAborted();
  }
}

const finite = (step: number): number => (Number.isFinite(step) ? step : 0);
