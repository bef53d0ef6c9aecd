/**
 * L-BFGS within bounds (Nocedal and Wright, Numerical Optimization, chapters 7 and 16). Variables that
 * press on a bound are held, the rest take the quasi-Newton step, and a line search follows its
 * projection.
 */

export interface Point {
  readonly at: Float64Array;
  readonly value: number;
  readonly gradient: Float64Array;
}

/** Variables that have one scale and one pair of bounds. */
export interface Block {
  readonly start: number;
  readonly length: number;
  readonly low: number;
  readonly high: number;
}

/** A step and the change of the gradient along it, both scaled. */
export interface Pair {
  readonly step: Float32Array;
  readonly change: Float32Array;
}

/** All that decides the iterations to come. */
export interface Search {
  readonly point: Point;
  /** For each block, the length of a step that changes it as much as it is large. */
  readonly scales: readonly number[];
  /** Of the objective. */
  readonly unit: number;
  readonly pairs: readonly Pair[];
}

/** Gives nothing where the objective blows up. */
export type Objective = (at: Float64Array) => Promise<Omit<Point, 'at'> | undefined>;

/** Wolfe's conditions: the share of the promised gain that a step must make, and of the slope that may be left. */
const [ENOUGH_GAIN, SLOPE_LEFT] = [1e-4, 0.9];

/** With no curvature known, a step changes the unknowns by no more than this share. */
const FIRST_STEP = 0.1;
const MOST_TRIALS = 20;

const pairsKept = (length: number): number => (length > 2 ** 22 ? 6 : 20);

function dot(a: ArrayLike<number>, b: ArrayLike<number>, mask?: Uint8Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) if (!mask?.[index]) sum += a[index]! * b[index]!;
  return sum;
}

export class Minimiser {
  /** @param roundoff Of the objective, relative to it. */
  constructor(
    private readonly objective: Objective,
    private readonly blocks: readonly Block[],
    private readonly roundoff: number,
  ) {}

  project(at: Float64Array): Float64Array {
    for (const { start, length, low, high } of this.blocks) {
      for (let index = start; index < start + length; index++)
        at[index] = Math.max(low, Math.min(at[index]!, high));
    }
    return at;
  }

  /** A block that starts from zeros takes its scale from the step that would make the objective 0. */
  begin(point: Point): Search {
    const unit = Math.abs(point.value) || 1;
    const scales = this.blocks.map(({ start, length, low, high }) => {
      const norm = (vector: Float64Array): number => {
        const own = vector.subarray(start, start + length);
        return Math.sqrt(dot(own, own));
      };
      const guesses = [
        norm(point.at),
        Math.min((high - low) * Math.sqrt(length), unit / norm(point.gradient) / FIRST_STEP),
      ];
      return guesses.find((guess) => guess > 0 && guess < Infinity) ?? Math.sqrt(length);
    });
    return { point, scales, unit, pairs: [] };
  }

  /** One iteration, or undefined if no step lowers the value. */
  async next(search: Search): Promise<Search | undefined> {
    const found = await this.alongLine(search.point, this.directionOf(search));
    if (!found) return search.pairs.length > 0 ? this.next({ ...search, pairs: [] }) : undefined;
    const { point, scales, unit } = search;
    const [step, change] = [new Float32Array(point.at.length), new Float32Array(point.at.length)];
    this.forEach((index, block) => {
      step[index] = (found.at[index]! - point.at[index]!) / scales[block]!;
      change[index] = ((found.gradient[index]! - point.gradient[index]!) * scales[block]!) / unit;
    });
    const pairs = dot(step, change) > 0 ? [...search.pairs, { step, change }] : search.pairs;
    return { ...search, point: found, pairs: pairs.slice(-pairsKept(step.length)) };
  }

  private forEach(visit: (index: number, block: number) => void): void {
    this.blocks.forEach(({ start, length }, block) => {
      for (let index = start; index < start + length; index++) visit(index, block);
    });
  }

  /** The two-loop recursion, on the variables that are free. */
  private directionOf({
    point: { at, value, gradient },
    scales,
    unit,
    pairs,
  }: Search): Float64Array {
    const [isHeld, direction] = [new Uint8Array(at.length), new Float64Array(at.length)];
    this.forEach((index, block) => {
      const { low, high } = this.blocks[block]!;
      isHeld[index] = Number(at[index] === (gradient[index]! > 0 ? low : high));
      if (!isHeld[index]) direction[index] = (-gradient[index]! * scales[block]!) / unit;
    });
    const addTimes = (factor: number, vector: ArrayLike<number>): void => {
      for (let index = 0; index < at.length; index++)
        if (!isHeld[index]) direction[index]! += factor * vector[index]!;
    };
    const curved = pairs
      .map((pair) => ({ ...pair, curvature: dot(pair.step, pair.change, isHeld), share: 0 }))
      .filter(({ curvature }) => curvature > 0);
    const [newest, slope] = [curved.at(-1), dot(direction, direction)];
    const length = newest
      ? newest.curvature / dot(newest.change, newest.change, isHeld)
      : Math.min(Math.abs(value) / unit / slope || Infinity, FIRST_STEP / Math.sqrt(slope));
    for (const pair of curved.toReversed()) {
      pair.share = dot(pair.step, direction) / pair.curvature;
      addTimes(-pair.share, pair.change);
    }
    for (let index = 0; slope > 0 && index < at.length; index++) direction[index]! *= length;
    for (const { step, change, curvature, share } of curved)
      addTimes(share - dot(change, direction) / curvature, step);
    this.forEach((index, block) => (direction[index]! *= scales[block]!));
    return direction;
  }

  private async alongLine(from: Point, direction: Float64Array): Promise<Point | undefined> {
    let best: Point | undefined;
    let mayGrow = true;
    for (let trial = 0, length = 1; trial < MOST_TRIALS; trial++) {
      const at = this.project(from.at.map((value, index) => value + length * direction[index]!));
      const step = at.map((value, index) => value - from.at[index]!);
      const promised = dot(from.gradient, step);
      const isSame = (other: Float64Array): boolean =>
        at.every(
          (value, index) => Math.abs(value - other[index]!) <= this.roundoff * Math.abs(value),
        );
      if (Math.abs(promised) <= this.roundoff * Math.abs(from.value) || isSame((best ?? from).at))
        break;
      // Bounds can turn a long step uphill.
      const there = promised < 0 ? await this.objective(at) : undefined;
      const gain = there ? there.value - from.value : Infinity;
      if (there && gain <= ENOUGH_GAIN * promised && there.value < (best ?? from).value) {
        best = { value: there.value, gradient: there.gradient, at };
        if (!mayGrow || dot(there.gradient, step) >= SLOPE_LEFT * promised) break;
        length *= 4;
      } else if (best) {
        break;
      } else {
        mayGrow = false;
        // The least of a parabola through what is known.
        length *= there ? Math.max(0.1, Math.min(promised / (2 * (promised - gain)), 0.5)) : 0.25;
      }
    }
    return best;
  }
}
