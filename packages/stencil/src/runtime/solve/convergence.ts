/** Tells how far an iteration is from the solution, and whether it is still getting there. */
import type { Size } from './products.js';

/** An iteration stalls if it takes this many steps to halve its error. */
const PATIENCE = 400;

/** It diverges if its error grows so many times. */
const BLOW_UP = 1e10;

/** An iteration is `lost` once rounding has made its directions useless. It may start again. */
export type Verdict = 'converged' | 'lost' | 'stalled' | 'diverged' | 'not finite';

/**
 * Multigrid nearly inverts the matrix, so what it makes of the residual is nearly the error. It falls
 * short by at most a gain, the reciprocal of the least eigenvalue of the two together.
 */
export class Convergence {
  iterations = 0;
  /** The last estimate, relative to the solution: in the largest cell or in the norm, whichever is worse. */
  error = Infinity;
  /** At the first look, and at the last. */
  first: { readonly correction: Size; readonly solution: Size } | undefined;
  solution: Size = { norm: 0, largest: 0 };
  /** The largest cell of any correction. */
  peak = 0;
  /** The most that the iteration has shown the gain to be. */
  gain = 1;
  private best = { norm: Infinity, iterations: 0 };

  /**
   * @param doubt What the gain is taken to be at first, until iterations have told more.
   * @param leastGain What it may be without their ever telling.
   */
  constructor(
    private readonly tolerance: number,
    private readonly doubt: number,
    private readonly leastGain: number,
  ) {}

  /** Undefined while the iteration should go on. */
  judge(correction: Size, solution: Size, gain: number): Verdict | undefined {
    const isFinite = Number.isFinite(correction.norm + solution.norm);
    if (!isFinite) return this.first ? 'diverged' : 'not finite';
    this.first ??= { correction, solution };
    this.solution = solution;
    const ratio = Math.max(correction.norm / solution.norm, correction.largest / solution.largest);
    const factor = Math.max(gain, LEAST_GAIN, this.leastGain, this.doubt / 2 ** this.iterations);
    this.error = correction.largest === 0 ? 0 : factor * ratio;
    this.peak = Math.max(this.peak, correction.largest);
    this.gain = Math.max(this.gain, gain);
    if (this.error <= this.tolerance) return 'converged';
    if (correction.norm > BLOW_UP * this.first.correction.norm) return 'diverged';
    if (correction.norm < this.best.norm / 2)
      this.best = { norm: correction.norm, iterations: this.iterations };
    return this.iterations > this.best.iterations + PATIENCE ? 'stalled' : undefined;
  }
}

/** An eigenvalue's estimate comes down from above, so it is never trusted in full. */
export const LEAST_GAIN = 1.5;

/** The tridiagonal matrix that conjugate gradients build on their way, as Lanczos's method would. */
export class Lanczos {
  private readonly diagonal: number[] = [];
  /** The squares of the entries beside the diagonal. */
  private readonly beside: number[] = [];
  private lastAlpha = Infinity;
  private longestStep = 0;
  private least = Infinity;

  /** Takes an iteration's coefficients, and returns the gain so far. */
  gainAfter(alpha: number, beta: number): number {
    this.diagonal.push(1 / alpha + beta / this.lastAlpha);
    this.beside.push(beta / this.lastAlpha ** 2);
    this.lastAlpha = alpha;
    this.longestStep = Math.max(this.longestStep, Math.abs(alpha));
    if (this.diagonal.length === 1) this.least = Math.abs(1 / alpha);
    // Of an indefinite matrix, the eigenvalue nearest to 0 counts.
    const hasAnyWithin = (bound: number): boolean =>
      this.countBelow(bound) > this.countBelow(-bound);
    for (let tries = 0; tries < 200 && hasAnyWithin(this.least); tries++) this.least *= 0.9;
    return Math.max(1 / this.least, this.longestStep);
  }

  /** Sturm's count of the eigenvalues. */
  private countBelow(bound: number): number {
    let [count, pivot] = [0, 1];
    for (const [row, entry] of this.diagonal.entries()) {
      pivot = entry - bound - this.beside[row]! / pivot;
      if (pivot < 0) count++;
    }
    return count;
  }
}
