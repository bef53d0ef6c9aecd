/** Cases that the random comparison with the plain schedule seldom draws. */
import { expect, test } from 'vitest';
import { createSimulation } from '../../src/index.js';
import { withKeepsFused } from '../../src/run/device/keeping.js';
import { onEachBackend } from '../rig/backends.js';

const SCHEDULES = {
  streaming: {
    kind: 'streaming',
    steps: 3,
    lanes: 4,
    rows: 1,
    group: [16, 1],
    shuffle: false,
    reload: false,
    prefetch: 1,
    lookahead: 0,
    unroll: 1,
    concurrentGroups: 2,
  },
  patches: { kind: 'patches', steps: 3, group: [16, 8, 1], cells: 2 },
  tiles: { kind: 'tiles', steps: 3, tile: [24, 8] },
};

onEachBackend('a fast schedule', ({ backend, context }) => {
  const kinds = backend === 'opencl' ? Object.keys(SCHEDULES) : ['streaming'];

  async function outcomeOf(stencil, schedule) {
    const options = { context: await context(), schedule, checkFinite: false };
    await using simulation = await createSimulation(stencil, options);
    const { monitors } = await simulation.run();
    return { monitors, cells: await simulation.read() };
  }

  test.each(kinds)('%s keeps the grid before the step for a monitor', async (kind) => {
    const stencil = {
      shape: [37, 21],
      steps: 12,
      every: 6,
      fields: {
        u: { type: 'i32', init: 'x * y % 7', boundary: 'mirror' },
        before: { type: 'i32' },
        weight: { type: 'i32', init: 'x + y' },
      },
      update: ['u = (u(-1,0) + u(0,1) - before + t) % 97; before = u(0,0);', 'u += 1;'],
      monitors: { change: { sum: 'weight(0,0) * (u - u(1,0)) + before(0,0)' } },
    };
    expect(await outcomeOf(stencil, SCHEDULES[kind])).toEqual(await outcomeOf(stencil, 'plain'));
  });

  if (backend !== 'opencl') return;
  test.each(kinds)('%s leaves functions of a constant boundary to the device', async (kind) => {
    const outside = 'u(0,1)';
    const stencil = {
      shape: [9, 5],
      fields: { u: { type: 'f64', init: 'random(0)', boundary: 0.3 } },
      update: `u = x == 0 ? fma(${outside}, 10, -3) : x == 1 ? exp(${outside} * 7.1)
        : x == 2 ? sinpi(${outside} / 0.3) : pow(${outside}, 2.7) + u;`,
    };
    expect(await outcomeOf(stencil, SCHEDULES[kind])).toEqual(await outcomeOf(stencil, 'plain'));
  });
});

test('the round after a keep joins the launch before it', () => {
  const [sweep, gauge, scalars] = [{ countsSteps: true }, {}, []];
  const rounds = (step, rounds) => ({ kind: 'sweep', sweep, step, rounds, scalars });
  const keep = { kind: 'keep', gauge };
  expect(withKeepsFused([rounds(100, 99), keep, rounds(199, 1)], () => 5)).toEqual([
    rounds(100, 95),
    keep,
    { ...rounds(195, 5), keeps: gauge },
  ]);
});
