/** The CPU schedule's paths that only large or round grids take. */
import { openContext } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import { describe, expect, test } from 'vitest';
import { createSimulation, explainStencil } from '../../src/index.js';
import { loadModel } from '../../src/job/load.js';
import { clashingPitchOf, layoutOf } from '../../src/plan/layout.js';
import { fusionOf } from '../../src/plan/fusion.js';
import { estimateAll } from '../../src/tune/estimate.js';
import { rigOf } from '../rig/backends.js';

const rig = rigOf(opencl);
const ONE_STEP = { kind: 'tiles', steps: 1, tile: [512, 16] };
const ARMS = [-3, -2, -1, 1, 2, 3].flatMap((far) => [
  [far, 0, 0],
  [0, far, 0],
  [0, 0, far],
]);

/** One step of a wide star, in which each arm has a weight of its own. */
const star = (shape, type = 'u32') => ({
  shape,
  steps: 1,
  fields: { u: { type, init: '(x * 7 + y * 31 + z * 57) % 101', boundary: 'nearest' } },
  update: `u = ${ARMS.map((offset, arm) => `${arm + 1} * u(${offset})`).join(' + ')};`,
});

function expectStar(cells, shape) {
  const start = (place) => {
    const [x, y, z] = place.map((at, axis) => Math.max(0, Math.min(shape[axis] - 1, at)));
    return (x * 7 + y * 31 + z * 57) % 101;
  };
  const wrong = cells.findIndex((value, index) => {
    const row = Math.floor(index / shape[0]);
    const place = [index % shape[0], row % shape[1], Math.floor(row / shape[1])];
    const terms = ARMS.map((offset) => start(place.map((at, axis) => at + offset[axis])));
    return value !== terms.reduce((sum, term, arm) => sum + (arm + 1) * term, 0);
  });
  expect([cells.length, wrong]).toEqual([shape[0] * shape[1] * shape[2], -1]);
}

async function stepped(stencil, options) {
  await using simulation = await createSimulation(stencil, { schedule: ONE_STEP, ...options });
  await simulation.run();
  return await simulation.read();
}

describe('padding for the caches', () => {
  const shape = [512, 32, 9];
  const [tightBytes, paddedBytes] = [512 * 32 * 9 * 4, 544 * 33 * 9 * 4];

  test.each([
    ['cpu', 'f32', [384, 384, 384], [384, 384 * 385]],
    ['cpu', 'f32', [1024, 1024, 1], [1056, 1056 * 1024]],
    ['cpu', 'f64', [256, 33, 5], [288, 288 * 33]],
    ['cpu', 'f32', [256, 33, 5], [256, 256 * 33]],
    ['cpu', 'f32', [256, 2, 500], [256, 512]],
    ['cpu', 'f32', [4096, 1, 1], [4096, 4096]],
    ['gpu', 'f32', [512, 512, 512], [512, 512 * 512]],
  ])('on a %s, %s cells in %j have the pitches %j', (type, real, high, pitches) => {
    const layout = layoutOf({ low: [0, 0, 0], high }, clashingPitchOf({ real }, { type }));
    expect([layout.rowPitch, layout.planePitch]).toEqual(pitches);
  });

  test.each([
    ['is added where there is room', {}, {}, paddedBytes],
    ['gives way to the limit on memory', {}, { memory: 2 * paddedBytes - 1 }, tightBytes],
    ['gives way to the limit for a buffer', { maxBinding: paddedBytes - 1 }, {}, tightBytes],
  ])('%s', async (_, limits, options, bytes) => {
    const { context, meter } = await rig.metered(limits);
    expectStar(await stepped(star(shape), { context, ...options }), shape);
    expect(meter.largest).toBe(bytes);
  });

  test('is added to each block, and to the parts of each device', async () => {
    const tall = [512, 32, 24];
    const { context, meter } = await rig.metered({ maxBinding: 2 * paddedBytes });
    expectStar(await stepped(star(tall), { context }), tall);
    expect(meter.largest).toBe(544 * 33 * (12 + 3) * 4);

    const [first, second] = [await rig.metered(), await rig.metered()];
    const shared = { context: [first.context, second.context], slices: [1, 1, 2] };
    expectStar(await stepped(star(tall), shared), tall);
    expect(first.meter.largest % (544 * 33 * 4)).toBe(0);
  });
});

describe('stores that bypass the cache', () => {
  const withTinyCache = {
    name: 'opencl',
    async discover() {
      const [real] = (await opencl.discover()).devices;
      return { devices: [{ info: { ...real.info, cacheSize: 1024 }, real }] };
    },
    open: ([{ real }], options) => opencl.open([real], options),
  };

  async function bypasses(context, stencil, schedule) {
    const { sweeps } = await explainStencil(stencil, { context, schedule });
    return sweeps[0].kernels[0].source.includes('STORE_BYPASSING');
  }

  // Rows of 43 cells are 44 apart, so every other one starts in the middle of a vector.
  test.each(['f32', 'f64'])('reach each cell of %s, in rows of any alignment', async (type) => {
    await using context = await openContext({ backends: [withTinyCache] });
    const shape = [43, 11, 10];
    expect(await bypasses(context, star(shape, type), ONE_STEP)).toBe(true);
    expectStar(await stepped(star(shape, type), { context }), shape);
    expectStar(await stepped(star(shape, type), { context, chunk: [25, 7, 6] }), shape);
  });

  test('are not for a grid that fits it, narrow cells, fused steps or several rows', async () => {
    await using context = await openContext({ backends: [withTinyCache] });
    const shape = [43, 11, 10];
    expect([
      await bypasses(context, star([8, 4, 4]), ONE_STEP),
      await bypasses(context, star(shape, 'u8'), ONE_STEP),
      await bypasses(context, star(shape), { kind: 'tiles', steps: 2, tile: [48, 8] }),
      await bypasses(context, star(shape), { ...ONE_STEP, planes: 2 }),
    ]).toEqual([false, false, false, false]);
  });
});

test("a wide stencil's tiles are as tall as a core's share of the cache allows", async () => {
  const { device: real } = await rig.context();
  const model = await loadModel({ ...star([384, 384, 384], 'f32'), steps: 1000 });
  const task = {
    model,
    sweep: fusionOf(model).sweeps[0],
    size: model.shape,
    rounds: 1000,
    unbroken: 1,
  };
  const [large, small] = [32, 4].map((mebibytes) => {
    const limits = { ...real.limits, localMemory: 2 ** 19 };
    const device = { ...real, limits, computeUnits: 2, cacheSize: mebibytes * 2 ** 20 };
    return estimateAll({ ...task, device })[0].schedule.tile;
  });
  expect([large, small]).toEqual([
    [384, 192],
    [384, 96],
  ]);
});

test('a source that depends on time alone is computed once for each row', async () => {
  const stencil = { ...star([64, 8, 8], 'f32'), update: 'u += x == 40 ? sin(0.1 * t) : 0;' };
  const options = { context: await rig.context(), schedule: ONE_STEP };
  const { source } = (await explainStencil(stencil, options)).sweeps[0].kernels[0];
  const innerLoops = source.match(/for \(; x < inner_high;[^}]*/g);
  expect(innerLoops.filter((loop) => loop.includes('sin('))).toEqual([]);
  expect(source).toMatch(/= sin\(t\d+\);/);
});

test('a damping layer is kept as a row, and only the planes of a source compute it', async () => {
  const stencil = {
    ...star([70, 14, 13], 'f32'),
    steps: 4,
    update: `
      real depth = max(max(max(5 - y, y - 9), max(20 - x, x - 50)), max(max(4 - z, z - 8), 0));
      u = (u(-1,0,0) + u(0,1,0) + u(0,0,-1)) * exp(-1 - 0.01 * depth * depth) + sin(0.1 * (x + z * t));`,
    sources: [{ field: 'u', at: [33.5, 6, 6.25], add: '100 * cosh(0.1 * t)' }],
  };
  const schedule = { kind: 'tiles', steps: 2, tile: [48, 8], planes: 2 };
  const [tiled, plain] = [
    await rig.run(stencil, { schedule }),
    await rig.run(stencil, { schedule: 'plain' }),
  ];
  expect(await tiled.read()).toEqual(await plain.read());

  const options = { context: await rig.context(), schedule };
  const { source } = (await explainStencil(stencil, options)).sweeps[0].kernels[0];
  const [inBand, inRow] = source.match(/for \(; x < inner_high;[^}]*/g);
  expect(inBand).toContain('profile0[');
  expect(inBand).not.toMatch(/max\(|uint8/);
  expect(inRow).toMatch(/uint8/);
});
