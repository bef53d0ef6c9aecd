import { StencilError } from '../../language/file/site.js';
import { suggest } from '../../language/file/wording.js';
import { isMultiple } from '../../runtime/drive/pace.js';
import { checkCount } from '../execution.js';
import { checkOptions } from '../known-options.js';
import type { StencilSource } from '../load.js';
import { FitCheckpoint, type FitState } from './fit-checkpoint.js';
import { FIT } from './known-options.js';
import { Minimiser, type Block } from './lbfgs.js';
import type { FitOptions, FitResult } from './options.js';
import type { Problem } from './problem.js';
import { paramsIn, withSession, type Session } from './session.js';
import { sliceOf } from './unknowns.js';

const DEFAULT_ITERATIONS = 100;

const ROUNDOFF = { f32: 2 ** -24, f64: 2 ** -53 } as const;

/**
 * Finds the unknowns that make an objective least, by L-BFGS within their bounds. It starts from the
 * values that the stencil, its params and its inputs give them.
 *
 * @throws As `gradient` does, if the run fails at the start. A later trial that fails is a step too long.
 */
export async function fit(stencil: StencilSource, options: FitOptions): Promise<FitResult> {
  checkOptions(options, 'fit', FIT);
  checkCount('--iterations', options.iterations, 0);
  checkCount('--checkpoint-every', options.checkpoint?.every, 1);
  return withSession(stencil, options, true, (session) => minimise(session, options));
}

function blocksOf({ unknowns }: Problem, { bounds = {} }: FitOptions): Block[] {
  const names = unknowns.map(({ name }) => name);
  const stray = Object.keys(bounds).find((name) => !names.includes(name));
  if (stray !== undefined) {
    throw new StencilError(
      `${stray} has bounds, but is no unknown. ${suggest(stray, names, 'unknowns')}`,
    );
  }
  return unknowns.map(({ name, start, length }) => {
    const [low, high] = Object.hasOwn(bounds, name) ? bounds[name]! : [-Infinity, Infinity];
    return { start, length, low, high };
  });
}

async function minimise(session: Session, options: FitOptions): Promise<FitResult> {
  const { problem, evaluator, ranks, finish } = session;
  const { iterations = DEFAULT_ITERATIONS, onIteration } = options;
  const blocks = blocksOf(problem, options);
  const minimiser = new Minimiser(
    (at) => evaluator.attempt(at),
    blocks,
    ROUNDOFF[problem.batch.model.real],
  );
  const start = await evaluator.start();
  const missing = problem.unknowns.find(
    (unknown) => !sliceOf(start, unknown).every(Number.isFinite),
  );
  if (missing) {
    throw new StencilError(
      `${missing.name} has values that are not finite, so no fit can start from it. Fill them in first.`,
    );
  }
  minimiser.project(start);

  const checkpoint =
    options.checkpoint && (await FitCheckpoint.open(session, options, blocks, start));
  const resumed = await checkpoint?.resume();
  let state: FitState;
  if (resumed) {
    state = resumed;
  } else {
    const { value, gradient } = await evaluator.evaluate(start);
    state = { search: minimiser.begin({ at: start, value, gradient }), history: [value] };
  }

  let isMinimum = false;
  try {
    for (;;) {
      const [{ at, value }, iteration] = [state.search.point, state.history.length - 1];
      if (isMultiple(iteration, options.checkpoint?.every ?? 1)) await checkpoint?.save(state);
      if (ranks.isLeader)
        onIteration?.({ iteration, iterations, value, params: paramsIn(problem, at) });
      if (iteration >= iterations) break;
      const search = await minimiser.next(state.search);
      isMinimum = !search;
      if (!search) break;
      state = { search, history: [...state.history, search.point.value] };
    }
  } finally {
    await checkpoint?.save(state);
  }

  const { at, value } = state.search.point;
  return {
    ...(await finish(value, at)),
    params: paramsIn(problem, at),
    iterations: state.history.length - 1,
    history: state.history,
    stopped: isMinimum ? 'minimum' : 'iterations',
    evaluations: evaluator.count,
    ...(resumed && { resumedFrom: resumed.history.length - 1 }),
  };
}
