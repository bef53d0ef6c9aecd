import { fileURLToPath } from 'node:url';
import { findDevices, openContext } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import { webgpu } from '@halocline/webgpu';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { differenceOf, outcomeOf } from '../../../../apps/bench/src/agreement/outcome.js';
import { randomStencil } from '../../../../apps/bench/src/agreement/random-stencil.js';
import { referenceRun } from '../../../../apps/bench/src/agreement/reference.js';
import { CapacityError, createSimulation, explainStencil } from '../../src/index.js';
import { Trial } from '../../src/runtime/trial/trial.js';
import { posingAsGpu } from '../run/posing-as-gpu.js';

const SEEDS = Number(process.env.HALOCLINE_SEEDS ?? 3);
const seeds = Array.from({ length: SEEDS }, (_, index) => index + 1);
const stencilOf = (seed, f64) =>
  randomStencil(seed, { f64, extras: seed % 2 === 0, cells: seed % 3 === 0 ? 20 : 500 });

// PoCL reads this when it is first asked for devices.
process.env.POCL_DEVICES = 'pthread pthread';

let pair;
let other;
beforeAll(async () => {
  const devices = await findDevices({ backends: [opencl], device: { platform: 'Portable' } });
  expect(devices).toHaveLength(2);
  pair = await Promise.all(devices.map((device) => openContext({ device })));
  other = await openContext({ backends: [webgpu] });
});
afterAll(() => Promise.all([...pair, other].map((context) => context.close())));

test.each(seeds)('two devices give the bits of one on random stencil %i', async (seed) => {
  const stencil = stencilOf(seed, true);
  const alone = await outcomeOf(stencil, { context: pair[0], schedule: 'plain' });
  const slices = stencil.sketch.shape.map(() => 3);
  expect(
    differenceOf(await outcomeOf(stencil, { context: pair, schedule: 'plain' }), alone),
  ).toBeUndefined();
  expect(
    differenceOf(await outcomeOf(stencil, { context: pair, schedule: 'plain', slices }), alone),
  ).toBeUndefined();
});

test.each(seeds.slice(0, Math.ceil(SEEDS / 2)))(
  'OpenCL and WebGPU share random stencil %i',
  async (seed) => {
    const stencil = stencilOf(seed, false);
    const outcome = await outcomeOf(stencil, { context: [pair[0], other], tune: 'never' });
    expect(differenceOf(outcome, referenceRun(stencil), 2e-5)).toBeUndefined();
  },
);

test.each(seeds)(
  'GPUs compute their interiors ahead of the halos on random stencil %i',
  async (seed) => {
    await using first = await openContext({ backends: [posingAsGpu] });
    await using second = await openContext({ backends: [posingAsGpu] });
    // Large enough that several steps have an interior that needs no halo.
    const stencil = randomStencil(seed, {
      shape: [70, 150],
      steps: 19,
      extras: seed % 2 === 0,
      reach: 1 + (seed % 2),
    });
    const alone = await outcomeOf(stencil, { context: first, schedule: 'plain' });
    const shared = await outcomeOf(stencil, {
      context: [first, second],
      schedule: 'plain',
      slices: [2, 2],
    });
    expect(differenceOf(shared, alone)).toBeUndefined();
  },
);

test.each(seeds.slice(0, Math.ceil(SEEDS / 2)))(
  'fused steps cross devices on random stencil %i',
  async (seed) => {
    await using first = await openContext({ backends: [posingAsGpu] });
    await using second = await openContext({ backends: [posingAsGpu] });
    const stencil = randomStencil(seed, { shape: [50, 140], steps: 12, reach: 1 });
    const alone = await outcomeOf(stencil, { context: first, schedule: 'plain' });
    const schedule = { kind: 'tiles', steps: 2, tile: [32, 16] };
    const shared = await outcomeOf(stencil, { context: [first, second], schedule, slices: [2, 2] });
    expect(differenceOf(shared, alone)).toBeUndefined();
  },
);

test('a halo of many megabytes arrives whole', async () => {
  await using first = await openContext({ backends: [posingAsGpu] });
  await using second = await openContext({ backends: [posingAsGpu] });
  const [width, height] = [1_200_001, 10];
  await using simulation = await createSimulation(
    {
      shape: [width, height],
      steps: 4,
      fields: { u: { type: 'i32', init: 'x + nx * y', boundary: 'wrap' } },
      update: 'u = u(0, -1);',
    },
    { context: [first, second], schedule: 'plain', slices: [1, 2] },
  );
  await simulation.step(1);
  await simulation.run();
  const cells = await simulation.read();
  expect(cells.findIndex((value, index) => value !== (index + 6 * width) % cells.length)).toBe(-1);
});

test('a hand-written kernel carries its inflow from one device to the next', async () => {
  const kernel = fileURLToPath(new URL('../../../../kernels/EvalKernel.cl', import.meta.url));
  await using simulation = await createSimulation(kernel, {
    context: pair,
    halo: 1,
    shape: [8, 1, 2],
    steps: 6,
  });
  expect(await simulation.run()).toMatchObject({ chunks: 2 });
  expect([...(await simulation.read())].slice(8)).toEqual([0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0, 0]);
});

test('an overflow on the second device is placed in the whole grid', async () => {
  const stencil = {
    shape: [40],
    steps: 9,
    fields: { u: { init: 1, boundary: 'wrap' } },
    update: 'u = (u(-1) + u(1)) * (t == 3 && x == 38 ? 3e38 : 0.5);',
  };
  await using simulation = await createSimulation(stencil, {
    context: pair,
    schedule: 'plain',
    slices: [2],
  });
  await expect(simulation.run()).rejects.toMatchObject({ field: 'u', step: 4, cell: [38] });
});

test('a share that does not fit is refused, with the sizes', async () => {
  const stencil = { shape: [1024, 1024], fields: { u: {} }, update: 'u += 1;' };
  const error = await createSimulation(stencil, { context: pair, memory: 2 ** 20 }).catch(
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(CapacityError);
  expect(error.message).toMatch(/1024x1024 grid needs 4 MiB .* room for 1 MiB/);
});

test('explain tells how the devices share a grid, and refuses what a run would', async () => {
  const stencil = { shape: [1024, 1024], fields: { u: { boundary: 0 } }, update: 'u = u(1, 1);' };
  const { plan } = await explainStencil(stencil, { context: pair });
  expect(plan[0]).toMatch(/^chunks: 2 \(1x2\) of up to 1024x512, which stay on 2 devices/);
  expect(plan[1]).toMatch(/4(\.\d+)? MiB on each device/);
  await expect(explainStencil(stencil, { context: pair, memory: 2 ** 20 })).rejects.toThrow(
    CapacityError,
  );
});

test('devices share equally where the faster one has no room for more', async () => {
  const time = vi.spyOn(Trial.prototype, 'time').mockResolvedValueOnce(1).mockResolvedValue(9);
  const stencil = { shape: [64, 4096], steps: 2, fields: { u: { init: 'y' } }, update: 'u += 1;' };
  const options = { context: pair, schedule: 'plain', memory: 0.6 * 2 * 4 * 64 * 4096 };
  await using simulation = await createSimulation(stencil, options);
  expect(time).toHaveBeenCalledTimes(2);
  time.mockRestore();
  await simulation.run();
  expect((await simulation.read()).at(-1)).toBe(4097);
});
