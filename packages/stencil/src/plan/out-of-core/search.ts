/** Searches for the cuts and the steps for each visit that stream a grid fastest. */
import { countsOf, cutBySize, finer, quotientOf, type Cuts } from '../cuts.js';
import type { Model } from '../../ir/model.js';
import { AXES, roundDown, roundUp, withComponent, type Axis, type Vector } from '../../ir/space.js';
import type { Budget } from '../budget.js';
import { fusionOf } from '../fusion.js';
import { secondsPerStep, type Rates } from './cost.js';
import type { Demand } from './demand.js';
import type { Grain } from './grain.js';
import type { Chunking, OutOfCore } from '../plan.js';
import { chunkingOf, fitsBudget, footprintOf, type Footprint } from './footprint.js';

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
function visitLengths({ model, demand: { stride, perStep } }: Problem): number[] {
  const unbroken = fusionOf(model).run.synchronisation.rounds;
  const least = 1 / Math.max(1, perStep.launches);
  const most = Math.min(unbroken, Math.max(least, MOST_LAUNCHES / perStep.launches));
  // These share a stretch of the run evenly between a few sweeps.
  const even = ladder(17, 1).map((sweeps) => roundUp(unbroken / sweeps, stride));
  const whole = ladder(most / stride, 1.2).map((launches) => launches * stride);
  const partial = ladder(1 / least, 2).map((launches) => launches * least);
  const longest = most > stride && most < unbroken ? roundDown(most, stride) : most;
  const lengths = [least, ...partial, 1, ...whole, ...even].filter((steps) => steps < longest);
  return [...new Set([...lengths, longest])].sort((a, b) => a - b);
}

/** Of plans that are about as fast, take the one with shorter sweeps and less memory. */
function scoreOf({ model, demand, rates, budget }: Problem, footprint: Footprint): number {
  const thrift =
    0.015 * Math.log2(1 + footprint.steps) + 0.01 * (footprint.deviceBytes / budget.device);
  return secondsPerStep(model, demand, rates, footprint) * (1 + thrift);
}

interface Candidate {
  readonly footprint: Footprint;
  readonly score: number;
}

function better(a: Candidate | undefined, b: Candidate | undefined): Candidate | undefined {
  return a && (!b || a.score <= b.score) ? a : b;
}

class Search {
  private readonly lengths: readonly number[];

  constructor(
    private readonly problem: Problem,
    private readonly store: OutOfCore['store'],
  ) {
    this.lengths = visitLengths(problem);
  }

  withChunking(chunking: Chunking): Candidate | undefined {
    const { model, demand, budget } = this.problem;
    let best: Candidate | undefined;
    for (const steps of this.lengths) {
      const footprint = footprintOf(model, demand, chunking, steps, this.store);
      if (!fitsBudget(model, footprint, budget)) break;
      const score = scoreOf(this.problem, footprint);
      // Recomputation has taken over, and only grows from here.
      if (best && score > 1.5 * best.score) break;
      best = better(best, { footprint, score });
    }
    return best;
  }

  alongAxis(axis: Axis): Candidate | undefined {
    const { shape } = this.problem.model;
    let best: Candidate | undefined;
    for (const band of bandSizes(shape, axis)) {
      const found = thicknesses(shape[axis], this.problem.demand.grain[axis])
        .map((thickness) => withComponent(band, axis, thickness))
        .map((size) => this.withChunking({ size, counts: quotientOf(shape, size), axis }))
        .reduce(better, undefined);
      if (best && better(best, found) === best) break;
      best = found;
    }
    return best;
  }
}

function chunkingsOf(cuts: Cuts): Chunking[] {
  return AXES.filter((axis) => countsOf(cuts)[axis] > 1).map((axis) => chunkingOf(cuts, axis));
}

export function fastestChunks(problem: Problem, store: OutOfCore['store']): OutOfCore | undefined {
  const { model, cuts } = problem;
  const search = new Search(problem, store);
  const candidates = cuts
    ? chunkingsOf(cuts).map((chunking) => search.withChunking(chunking))
    : AXES.map((axis) => search.alongAxis(axis));
  const footprint = candidates.reduce(better)?.footprint;
  return (
    footprint && {
      ...footprint,
      cuts: cuts ?? cutBySize(model.shape, footprint.size),
    }
  );
}

/** The plan that takes the least device memory, to tell a user what will not fit. */
export function leanestChunks(problem: Problem): Footprint {
  const { model, demand, cuts } = problem;
  const [steps = 1] = visitLengths(problem);
  const size: Vector = [1, 1, 1];
  const choices = cuts ? chunkingsOf(cuts) : [{ size, counts: model.shape, axis: 0 as const }];
  return choices
    .map((chunking) => footprintOf(model, demand, chunking, steps, 'disk'))
    .reduce((a, b) => (a.deviceBytes <= b.deviceBytes ? a : b));
}
