/** Shared terms that pass through device memory, between the launches of a relay. */
import { opencl } from '@halocline/opencl';
import { webgpu } from '@halocline/webgpu';
import { expect, test, vi } from 'vitest';
import { errorOf } from '../../../../apps/bench/src/gradients/check.js';
import { explainStencil, runJob, ScheduleError } from '../../src/index.js';
import { loadModel } from '../../src/job/load.js';
import { fusionOf } from '../../src/plan/fusion.js';
import { makePass } from '../../src/plan/pass.js';
import { relayOf } from '../../src/plan/stored-terms.js';
import { TermBuffers } from '../../src/runtime/memory/term-buffers.js';
import { caseOf } from '../gradient/cases.js';
import { rigOf } from '../rig/backends.js';
import { streamingWith } from '../rig/schedules.js';

const [rig, web] = [rigOf(opencl), rigOf(webgpu)];
const storing = (changes) =>
  streamingWith({ steps: 1, lanes: 1, reload: true, prefetch: 0, storeTerms: 1, ...changes });

const sheet = (boundary) => ({
  shape: [70, 61],
  steps: 3,
  order: 4,
  params: { rate: 0.01 },
  fields: { u: { init: 'random(0)', boundary } },
  update: 'u += rate * laplace(u * u * u - u - laplace(u));',
  monitors: { total: { sum: 'u' } },
});

const volume = {
  shape: [22, 13, 9],
  steps: 3,
  order: 4,
  fields: {
    u: { init: 'random(0)', boundary: { x: 0, 'y-': 'odd', 'y+': 'mirror', z: 'reflect' }, pad: 2 },
    w: { init: 'random(1)', boundary: { x: 'nearest', y: 'reflect', z: { value: '0.1 * t' } } },
    memory: { within: 'x' },
  },
  update: 'memory += u(0,1,0); u += 0.1 * (memory + ddz(w * (ddx(u) + ddy(u) + ddz(u))));',
  sources: [{ field: 'u', at: [9.5, 6, 4], add: 't' }],
  probes: { line: { value: 'u', from: [0, 0, 0], to: [17, 8, 4], count: 4 } },
};

async function expectPlainBits(stencil, options) {
  const context = await rig.context();
  const { plan } = await explainStencil(stencil, { context, ...options });
  expect(plan.join('\n')).toContain('stored terms: ');
  await using plain = await rig.run(stencil, { schedule: 'plain' });
  await using stored = await rig.run(stencil, options);
  expect(await stored.read()).toEqual(await plain.read());
  expect((await stored.run()).monitors).toEqual((await plain.run()).monitors);
  if (stencil.probes) expect(stored.history('line')).toEqual(plain.history('line'));
}

test('stored terms keep the bits through rings, with layers, a source and receivers', async () => {
  const schedule = storing({ lanes: 2, group: [8, 4], staging: 1, stageAll: true });
  await expectPlainBits(volume, { schedule });
});

test.each([
  ['in pieces, and in place', { memory: 1.6 * 4 * 70 * 61 }],
  ['in chunks', { slices: [2, 2] }],
])('stored terms wrap, %s', async (_, limits) => {
  const spy = vi.spyOn(TermBuffers.prototype, 'for');
  await expectPlainBits(sheet('wrap'), { schedule: storing(), ...limits });
  if (limits.memory) expect(spy.mock.results[0].value.bytes).toBeLessThan(4 * 70 * 61);
  spy.mockRestore();
});

test('two devices store their own terms', async () => {
  const context = [await rig.context(), (await rig.metered()).context];
  await expectPlainBits(sheet('wrap'), { schedule: storing(), context });
});

test.each([1, 2])('stored terms count within the limit on memory of %i devices', async (count) => {
  const rigs = await Promise.all(Array.from({ length: count }, () => rig.metered()));
  const [stencil, memory] = [
    { ...sheet('wrap'), shape: [700, 610], steps: 1, monitors: {} },
    3.6e6,
  ];
  const context = rigs.map((each) => each.context);
  await (
    await rig.run(stencil, { context, schedule: storing(), memory, checkFinite: false })
  ).close();
  for (const { meter } of rigs) expect(meter.peak).toBeLessThanOrEqual(memory);
});

test('terms leave a grid that just fits where it would be without them', async () => {
  const stencil = { ...sheet('wrap'), shape: [4096, 4096] };
  const placeWith = async (schedule, memory) =>
    (await explainStencil(stencil, { context: await rig.context(), schedule, memory })).plan[0];
  for (const [grids, place] of [
    [2.03, /^(?!.*in place)/],
    [1.2, /in place/],
  ]) {
    for (const schedule of ['plain', storing()])
      expect(await placeWith(schedule, grids * 4 * 4096 ** 2)).toMatch(place);
  }
});

test('terms within stored terms follow a scalar that the device works out', async () => {
  const stencil = {
    ...sheet({ x: 'reflect', y: 'mirror' }),
    shape: [19, 11],
    steps: 70,
    update: 'u += rate * laplace(u * u + laplace(gain * u * u + laplace(u)));',
    params: { rate: 1e-3 },
    scalars: { gain: { init: 1, next: '100 / total' } },
  };
  await expectPlainBits(stencil, { schedule: storing({ storeTerms: 2 }) });
});

test('each member of a batch has its own terms', async () => {
  const options = { context: await rig.context(), vary: { rate: [0.01, 0.02, 0.005] } };
  const totalsWith = async (schedule) =>
    (await runJob(sheet('odd'), { ...options, schedule })).members.map(({ monitors }) => monitors);
  expect(await totalsWith(storing())).toEqual(await totalsWith('plain'));
});

test('a gradient passes through stored terms', async () => {
  const problem = caseOf({
    shape: [18, 9],
    order: 4,
    params: { a: 0.01 },
    fields: { u: { boundary: 'wrap' } },
    update: 'u += a * ddx(u * laplace(u));',
  });
  const spy = vi.spyOn(TermBuffers.prototype, 'for');
  const settings = { context: await rig.context(), schedule: storing() };
  expect(await errorOf(problem, 1e-6, settings)).toBeLessThan(1e-6);
  expect(spy).toHaveBeenCalled();
  spy.mockRestore();
});

test('WebGPU stores terms too', async () => {
  const stencil = sheet({ x: 'wrap', y: 'odd' });
  await using plain = await rig.run(stencil, { schedule: 'plain' });
  await using stored = await web.run(stencil, { schedule: storing(), memory: 1.9 * 4 * 70 * 61 });
  const [expected, actual] = [await plain.read(), await stored.read()];
  const errors = actual.map((value, cell) => Math.abs(value - expected[cell]));
  expect(Math.max(...errors)).toBeLessThan(web.tolerance);
});

test.each([
  ['one term for all that scale it', 'ddx(a * D) + ddy(b * D) + ddz(c * D)', 1],
  ['one term for each Laplacian within another', 'laplace(laplace(laplace(u)))', 2],
])('a relay stores %s', async (_, change, count) => {
  const wrapped = { boundary: 'wrap' };
  const model = await loadModel({
    shape: [32, 32, 32],
    order: 4,
    functions: '#define D (ddx(u) + ddy(u) + ddz(u))',
    fields: { u: wrapped, a: wrapped, b: wrapped, c: wrapped },
    update: `u += ${change};`,
  });
  const pass = makePass(model, fusionOf(model).sweeps[0], 1);
  expect(relayOf(model, pass, { storeTerms: 2 }).terms).toHaveLength(count);
});

test.each([{ steps: 2 }, { reload: false }, { storeTerms: 0.5 }])(
  'a schedule that stores terms refuses %o',
  async (changes) => {
    const running = rig.run(sheet(0), { schedule: storing(changes) });
    await expect(running).rejects.toThrow(ScheduleError);
    await expect(running).rejects.toThrow('storeTerms');
  },
);
