import { expect, test } from 'vitest';
import { differenceOf, outcomeOf } from '../../../../apps/bench/src/agreement/outcome.js';
import { randomStencil } from '../../../../apps/bench/src/agreement/random-stencil.js';
import { referenceRun } from '../../../../apps/bench/src/agreement/reference.js';
import { Random } from '../../../../apps/bench/src/random-programs/random.js';
import { CapacityError, explainStencil, type ExecutionOptions } from '../../src/index.js';
import { ScheduleError } from '../../src/plan/schedule-error.js';
import { onEachBackend } from '../rig/backends.js';

const FIRST = Number(process.env.HALOCLINE_FIRST_SEED ?? 1);
const COUNTS: Record<string, number> = { opencl: 4, webgpu: 2 };

type Limits = Omit<ExecutionOptions, 'context'>;

/** Each schedule takes regions in its own way, so the seeds go round them. */
const SCHEDULES: Limits['schedule'][] = [
  'plain',
  { kind: 'tiles', steps: 3, tile: [32, 8], rows: 2, planes: 2 },
  'plain',
  {
    kind: 'streaming',
    steps: 2,
    lanes: 4,
    rows: 2,
    group: [16, 8],
    shuffle: false,
    reload: false,
    prefetch: 1,
    lookahead: 0,
    unroll: 1,
    concurrentGroups: 4,
  },
];

/** Ways to cut a grid that takes `bytes` of device memory when it is whole. */
function randomLimits(random: Random, shape: readonly number[], bytes: number): Limits[] {
  const only = random.below(shape.length);
  const someSize = (size: number, most: number) =>
    Math.ceil(size / most) + random.below(Math.ceil(size / 2));
  return [
    { chunk: shape.map((size, axis) => (axis === only ? someSize(size, 30) : size)) },
    { chunk: shape.map((size) => someSize(size, 4)) },
    { slices: shape.map(() => 1 + random.below(3)) },
    { memory: bytes * 0.9 },
    { hostMemory: bytes * 0.45 },
  ];
}

onEachBackend('random stencils in chunks', (rig) => {
  const count = Number(process.env.HALOCLINE_SEEDS ?? COUNTS[rig.backend]);
  test.for(Array.from({ length: count }, (_, index) => FIRST + index))('seed %i', async (seed) => {
    const context = await rig.context();
    const { fp64 } = context.device.capabilities;
    const stencil = randomStencil(seed, { extras: seed % 3 > 0, f64: fp64, cells: 20_000 });
    const { definition, sketch } = stencil;
    const whole = await outcomeOf(stencil, { context, schedule: 'plain' });
    expect(differenceOf(whole, referenceRun(stencil), 2e-5)).toBeUndefined();

    const quiet = { context, onWarning: () => {} };
    const isPlain = rig.backend === 'webgpu' && seed % 4 === 1;
    const wanted = isPlain ? 'plain' : SCHEDULES[seed % SCHEDULES.length];
    // A fixed tile is too narrow for some reaches.
    const schedule = await explainStencil(definition, { ...quiet, schedule: wanted }).then(
      () => wanted,
      (error) => (error instanceof ScheduleError ? ('plain' as const) : Promise.reject(error)),
    );
    const { memory } = await explainStencil(definition, { ...quiet, schedule });
    for (const limits of randomLimits(new Random(seed), sketch.shape, memory)) {
      const outcome = await outcomeOf(stencil, { context, schedule, ...limits }).catch((error) => {
        // A small grid with a long reach may have no chunk that is smaller than itself.
        if (error instanceof CapacityError && !limits.chunk && !limits.slices) return undefined;
        throw error;
      });
      const difference = outcome && differenceOf(outcome, whole, rig.tolerance);
      expect(difference, JSON.stringify(limits)).toBeUndefined();
    }
  });
});
