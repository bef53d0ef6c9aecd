/** Holds a fast schedule against the plain one, on a random stencil, shape and boundary. */
import type { Context } from '@halocline/core';
import {
  CapacityError,
  checkStencil,
  explainStencil,
  ScheduleError,
  type ExecutionOptions,
} from '@halocline/stencil';
import { Random } from '../random-programs/random.js';
import { differenceOf, outcomeOf } from './outcome.js';
import { randomSchedule, withRandomTerms, type FastKind } from './random-schedule.js';
import { randomStencil, type RandomStencil } from './random-stencil.js';

/** Schedules are drawn until one has tiles wide enough for the stencil's reach. */
const MOST_DRAWS = 200;
const ROUNDING = 1e-4;

async function randomLimits(
  random: Random,
  { definition, sketch }: RandomStencil,
  context: Context,
): Promise<Omit<ExecutionOptions, 'context'>> {
  if (random.chance(0.5))
    return { slices: sketch.shape.map((size) => Math.min(size, 1 + random.below(3))) };
  const { memory } = await explainStencil(definition, {
    context,
    schedule: 'plain',
    onWarning: () => {},
  });
  return { memory: memory * random.pick([0.75, 0.85, 0.95]) };
}

export interface Comparison {
  /** The fast schedule gets the grid in chunks, or too little memory for spares. */
  readonly cuts?: boolean | undefined;
  /** The stencil has terms that neighbouring cells have in common. */
  readonly nested?: boolean | undefined;
}

/** Gives the difference, with all that it takes to see it again, or undefined if there is none. */
export async function compareSchedules(
  context: Context,
  kind: FastKind,
  seed: number,
  { cuts = false, nested = false }: Comparison = {},
): Promise<string | undefined> {
  const { device } = context;
  const random = new Random(seed);
  const cells =
    device.type === 'cpu' ? random.pick([60, 12_000, 12_000]) : random.pick([60, 1e5, 2e6]);
  const extras = seed % 3 === 0;
  const stencil = randomStencil(seed, {
    f64: device.capabilities.fp64,
    cells,
    steps: 6,
    extras,
    nested,
  });
  const rank = (await checkStencil(stencil.definition, { onWarning: () => {} })).reach.low.length;
  const expected = await outcomeOf(stencil, { context, schedule: 'plain' });
  const limits = cuts ? await randomLimits(random, stencil, context) : {};
  for (let draw = 0; draw < MOST_DRAWS; draw++) {
    const drawn = randomSchedule(random, kind, rank, device);
    const schedule = nested ? withRandomTerms(random, drawn) : drawn;
    try {
      const actual = await outcomeOf(stencil, { context, schedule, ...limits });
      const difference = differenceOf(actual, expected, device.backend === 'opencl' ? 0 : ROUNDING);
      return (
        difference && `Seed ${seed}, ${JSON.stringify({ schedule, ...limits })}: ${difference}`
      );
    } catch (error) {
      // A small grid with a long reach may have no chunk that is smaller than itself.
      if (error instanceof CapacityError && cuts)
        return compareSchedules(context, kind, seed, { nested });
      if (!(error instanceof ScheduleError)) throw error;
    }
  }
  return `Seed ${seed}: no ${kind} schedule that was drawn can run it.`;
}
