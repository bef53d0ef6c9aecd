/** Cases that the random comparison with the plain schedule seldom draws. */
import { describe, expect, test } from 'vitest';
import { createSimulation } from '../../src/index.js';
import { loadModel } from '../../src/job/load.js';
import { withMonitorsFused } from '../../src/plan/fuse-monitors.js';
import { generateMeasuring } from '../../src/codegen/monitors/measuring-pass.js';
import { fusionOf } from '../../src/plan/fusion.js';
import { onEachBackend } from '../rig/backends.js';
import { streamingWith } from '../rig/schedules.js';

const SCHEDULES = {
  streaming: streamingWith({ steps: 3 }),
  patches: { kind: 'patches', steps: 3, group: [16, 8, 1], cells: 2 },
  tiles: { kind: 'tiles', steps: 3, tile: [24, 8] },
};

onEachBackend('a fast schedule', ({ backend, context, metered }) => {
  async function outcomeOf(stencil, schedule, more = {}) {
    const options = { context: await context(), schedule, checkFinite: false, ...more };
    await using simulation = await createSimulation(stencil, options);
    const { monitors } = await simulation.run();
    return { monitors, cells: await simulation.read() };
  }

  test('takes monitors within its last launch', async () => {
    const stencil = {
      shape: [77, 45],
      steps: 12,
      every: 6,
      fields: {
        u: { type: 'i32', init: 'x * y % 7', boundary: 'mirror' },
        before: { type: 'i32' },
        weight: { type: 'i32', init: 'x + y' },
      },
      update: ['u = (u(-1,0) + u(0,1) - before + t) % 97; before = u(0,0);', 'u += 1;'],
      monitors: {
        change: { sum: 'old(weight) * (u - old(u(1,-1))) + old(before) + t' },
        slope: { sum: 'u(1,-1) - old(u(-1,0)) + u(0,1)' },
        large: { sum: '8e6 + x' },
        heaviest: { max: 'weight' },
      },
    };
    expect(await outcomeOf(stencil, { ...SCHEDULES.streaming, lanes: 2 })).toEqual(
      await outcomeOf(stencil, 'plain'),
    );
  });

  test('adds sources in fused steps, wherever they lie along the march', async () => {
    const stencil = {
      shape: [20, 90],
      steps: 4,
      fields: { u: { type: 'u32', init: 'x * y', boundary: { x: 0, y: 'wrap' } } },
      update: 'u = u(0,-1) + 3 * u(1,2);',
      sources: [0, 30.5, 33, 89].map((y) => ({ field: 'u', at: [7, y], add: '8 * (t + 1)' })),
    };
    expect(
      await outcomeOf(stencil, { ...SCHEDULES.streaming, steps: 2, lanes: 1, unroll: 2 }),
    ).toEqual(await outcomeOf(stencil, 'plain'));
  });

  test('sums floats of any size over several turns, with rounds left over', async () => {
    const stencil = {
      shape: [70, 61],
      steps: 14,
      every: 7,
      fields: { u: { init: 'ldexp(random(0), y < 30 ? 0 : x - y)', boundary: 'wrap' } },
      update: 'u = x % 5 == 0 ? u(0,1) : -u(1,0);',
      monitors: { total: { sum: 'u' }, least: { min: 'u' } },
    };
    expect(await outcomeOf(stencil, { ...SCHEDULES.streaming, unroll: 3 })).toEqual(
      await outcomeOf(stencil, 'plain'),
    );
  });

  test('repeats launches while several fields pass their buffers on', async () => {
    const stencil = {
      shape: [16, 8],
      steps: 301,
      fields: {
        u: { type: 'i32', init: 'x * y', boundary: 'wrap' },
        before: { type: 'i32' },
        earlier: { type: 'i32', init: 'x' },
      },
      update:
        'u = (u(1,0) + 2 * before + 3 * earlier + t) % 1009; earlier = before(0,0); before = u(0,0);',
    };
    let [u, before, earlier] = [(i) => (i % 16) * (i >> 4), () => 0, (i) => i % 16].map((cell) =>
      Int32Array.from({ length: 128 }, (_, index) => cell(index)),
    );
    for (let step = 0; step < stencil.steps; step++) {
      const next = u.map(
        (_, i) => (u[(i & ~15) | ((i + 1) & 15)] + 2 * before[i] + 3 * earlier[i] + step) % 1009,
      );
      [u, before, earlier] = [next, u, before];
    }
    for (const schedule of ['plain', { ...SCHEDULES.patches, steps: 2 }]) {
      expect((await outcomeOf(stencil, schedule)).cells).toEqual(u);
    }
  });

  test('joins a condition on the place along the march with one on the cell', async () => {
    const stencil = {
      shape: [20, 20],
      steps: 2,
      every: 1,
      fields: { u: { type: 'i32', init: 'x * (y + 3) % 7', boundary: 'wrap' } },
      update: 'u = y < 2 && u > u(1,0) ? 9 : u(0,3);',
      monitors: { count: { sum: 'y == 0 && u > 3' } },
    };
    expect(await outcomeOf(stencil, SCHEDULES.streaming)).toEqual(
      await outcomeOf(stencil, 'plain'),
    );
  });

  if (backend !== 'opencl') return;
  test.each(['mirror', 'odd'])(
    'sees far enough where one-sided reads meet the rule %s',
    async (boundary) => {
      const stencil = {
        shape: [37, 3],
        steps: 3,
        fields: { u: { type: 'i32', init: 'x * x + y', boundary } },
        update: 'u = (u(3,0) + 2 * u(0,1) + u) % 1009;',
      };
      // The last chunk is one cell wide, so its reads fold back into its tile's margin.
      const cut = await outcomeOf(
        stencil,
        { ...SCHEDULES.streaming, lanes: 2 },
        { chunk: [36, 3] },
      );
      expect(cut).toEqual(await outcomeOf(stencil, 'plain'));
    },
  );

  test('has the buffers of fused steps before the first, also for a field that is a copy', async () => {
    const { context, meter } = await metered();
    const stencil = {
      shape: [16, 8],
      steps: 6,
      fields: { u: { init: 'x', boundary: 'wrap' }, before: {} },
      update: 'u = u(1,0) - before; before = u(0,0);',
    };
    const options = { context, schedule: SCHEDULES.tiles, checkFinite: false };
    await using simulation = await createSimulation(stencil, options);
    const atFirst = meter.bytes;
    await simulation.run();
    expect(meter.bytes).toBe(atFirst);
  });

  test.each([
    [2, true],
    [40, false],
  ])('a monitor that looks %i rows ahead joins a launch: %s', async (distance, joins) => {
    const model = await loadModel({
      shape: [64, 64],
      fields: { u: { boundary: 'wrap' } },
      update: 'u = u(0,-2);',
      monitors: { correlation: { sum: `u * old(u(0,${distance}))` } },
    });
    const [sweep] = fusionOf(model).sweeps;
    const { device } = await context();
    const kernel = generateMeasuring(model, sweep, model.run.monitors, SCHEDULES.streaming, device);
    expect(kernel !== undefined).toBe(joins);
  });

  test.each(Object.keys(SCHEDULES))(
    '%s leaves functions of a constant boundary to the device',
    async (kind) => {
      const outside = 'u(0,1)';
      const stencil = {
        shape: [9, 5],
        fields: { u: { type: 'f64', init: 'random(0)', boundary: 0.3 } },
        update: `u = x == 0 ? fma(${outside}, 10, -3) : x == 1 ? exp(${outside} * 7.1)
        : x == 2 ? sinpi(${outside} / 0.3) : pow(${outside}, 2.7) + u;`,
      };
      expect(await outcomeOf(stencil, SCHEDULES[kind])).toEqual(await outcomeOf(stencil, 'plain'));
    },
  );
});

describe('a measure that reads the grid before the round', () => {
  const [sweep, group, uniforms] = [
    { countsSteps: true, stages: [] },
    { kept: [0], recurs: true },
    [],
  ];
  const rounds = (step, rounds) => ({ kind: 'sweep', sweep, step, rounds, uniforms });
  const [keep, measure] = ['keep', 'measure'].map((kind) => ({ kind, group }));
  const fused = (orders, measuring) =>
    withMonitorsFused(orders, { measuringRounds: () => measuring });

  test('joins the last launch, if that has room', () => {
    const orders = [rounds(100, 19), keep, rounds(119, 1), measure];
    const last = { ...rounds(113, 7), measures: measure };
    expect(fused(orders, 7)).toEqual([rounds(100, 13), last]);
    expect(fused(orders, 20)).toEqual([{ ...rounds(100, 20), measures: measure }]);
    expect(fused(orders, undefined)).toEqual(orders);
  });

  test('stays apart where that round is a whole inner loop', () => {
    const orders = [keep, rounds(7, 20), measure];
    expect(fused(orders, 4)).toEqual(orders);
  });
});
