/** Searches for the cuts and the steps for each visit that stream a grid fastest. */
import { countsOf, cutBySize, finer, quotientOf, type Cuts } from '../cuts.js';
import type { Model } from '../../ir/model.js';
import {
  AXES,
  roundDown,
  roundUp,
  withComponent,
  type Axis,
  type Vector,
} from '../../ir/space.js';
import type { Budget } from '../budget.js';
import { secondsPerStep, type Rates } from './cost.js';
import type { Demand } from './demand.js';
import type { Grain } from './grain.js';
import type { Cutting, StreamPlan } from '../plan.js';
import { cuttingOf, fitsBudget, sketchStream, type Sketch } from './sketch.js';

export interface Problem {
  readonly model: Model;
  readonly demand: Demand;
  readonly budget: Budget;
  readonly rates: Rates;
  /** The user's own cuts. */
  readonly cuts: Cuts | undefined;
}

/** A sweep cannot be interrupted, and its operations are all held at once. */
const MOST_LAUNCHES = 2048;

/** Rising whole numbers from 1, each about `ratio` times the one before, that stay below `limit`. */
function ladder(limit: number, ratio: number): number[] {
  const rungs: number[] = [];
  for (let rung = 1; rung < limit; rung = Math.max(rung + 1, Math.floor(rung * ratio))) {
    rungs.push(rung);
  }
  return rungs;
}

/** Thicknesses that fill whole tiles of the kernel, and those thinner than one. */
function thicknesses(length: number, { tile, slack }: Grain): number[] {
  const whole = ladder(length / tile, 1.4).map((tiles) => tiles * tile - slack);
  return [...ladder(Math.min(tile, length), 2), ...whole].filter((size) => size > 0);
}

/** Ever narrower bands for a sweep along an axis, from the whole grid down to a line of cells. */
function* bandSizes(shape: Vector, axis: Axis): Generator<Vector> {
  for (let counts: Vector | undefined = [1, 1, 1]; counts;) {
    const size = quotientOf(shape, counts);
    yield size;
    counts = finer(counts, withComponent(size, axis, 1), 1.5);
  }
}

/** Rising numbers of steps for a visit. The first is a single operation. */
function visitLengths({ unbroken, stride, perStep }: Demand): number[] {
  const least = 1 / Math.max(1, perStep.launches);
  const most = Math.min(unbroken.steps, Math.max(least, MOST_LAUNCHES / perStep.launches));
  // These share a stretch of the run evenly between a few sweeps.
  const even = ladder(17, 1).map((sweeps) => roundUp(unbroken.steps / sweeps, stride));
  const whole = ladder(most / stride, 1.2).map((launches) => launches * stride);
  const partial = ladder(1 / least, 2).map((launches) => launches * least);
  const longest = most > stride && most < unbroken.steps ? roundDown(most, stride) : most;
  const lengths = [least, ...partial, 1, ...whole, ...even].filter((steps) => steps < longest);
  return [...new Set([...lengths, longest])].sort((a, b) => a - b);
}

/** Of plans that are about as fast, take the one with shorter sweeps and less memory. */
function scoreOf({ model, demand, rates, budget }: Problem, sketch: Sketch): number {
  const thrift = 0.015 * Math.log2(1 + sketch.steps) + 0.01 * (sketch.deviceBytes / budget.device);
  return secondsPerStep(model, demand, rates, sketch) * (1 + thrift);
}

interface Candidate {
  readonly sketch: Sketch;
  readonly score: number;
}

function better(a: Candidate | undefined, b: Candidate | undefined): Candidate | undefined {
  return a && (!b || a.score <= b.score) ? a : b;
}

class Search {
  private readonly lengths: readonly number[];

  constructor(
    private readonly problem: Problem,
    private readonly home: StreamPlan['home'],
  ) {
    this.lengths = visitLengths(problem.demand);
  }

  withCutting(cutting: Cutting): Candidate | undefined {
    const { model, demand, budget } = this.problem;
    let best: Candidate | undefined;
    for (const steps of this.lengths) {
      const sketch = sketchStream(model, demand, cutting, steps, this.home);
      if (!fitsBudget(sketch, demand, budget)) break;
      const score = scoreOf(this.problem, sketch);
      // Recomputation has taken over, and only grows from here.
      if (best && score > 1.5 * best.score) break;
      best = better(best, { sketch, score });
    }
    return best;
  }

  alongAxis(axis: Axis): Candidate | undefined {
    const { shape } = this.problem.model;
    let best: Candidate | undefined;
    for (const band of bandSizes(shape, axis)) {
      const found = thicknesses(shape[axis], this.problem.demand.grain[axis])
        .map((thickness) => withComponent(band, axis, thickness))
        .map((size) => this.withCutting({ size, counts: quotientOf(shape, size), axis }))
        .reduce(better, undefined);
      if (best && better(best, found) === best) break;
      best = found;
    }
    return best;
  }
}

function cuttingsOf(cuts: Cuts): Cutting[] {
  return AXES.filter((axis) => countsOf(cuts)[axis] > 1).map((axis) => cuttingOf(cuts, axis));
}

export function fitStream(problem: Problem, home: StreamPlan['home']): StreamPlan | undefined {
  const { model, cuts } = problem;
  const search = new Search(problem, home);
  const candidates = cuts
    ? cuttingsOf(cuts).map((cutting) => search.withCutting(cutting))
    : AXES.map((axis) => search.alongAxis(axis));
  const sketch = candidates.reduce(better)?.sketch;
  return (
    sketch && {
      ...sketch,
      folder: problem.budget.scratch,
      cuts: cuts ?? cutBySize(model.shape, sketch.size),
    }
  );
}

/** The plan that takes the least device memory, to tell a user what will not fit. */
export function leanestStream(problem: Problem): Sketch {
  const { model, demand, cuts } = problem;
  const [steps = 1] = visitLengths(demand);
  const size: Vector = [1, 1, 1];
  const choices = cuts ? cuttingsOf(cuts) : [{ size, counts: model.shape, axis: 0 as const }];
  return choices
    .map((cutting) => sketchStream(model, demand, cutting, steps, 'disk'))
    .reduce((a, b) => (a.deviceBytes <= b.deviceBytes ? a : b));
}
