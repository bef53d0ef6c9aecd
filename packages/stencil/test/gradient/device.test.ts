// Gradients on real devices: the kernels, every way of cutting the work, and solves.
import { opencl } from '@halocline/opencl';
import { webgpu } from '@halocline/webgpu';
import { expect, test } from 'vitest';
import { errorOf, gradientOf } from '../../../../apps/bench/src/gradients/check.js';
import { explainGradient, fit, gradient } from '../../src/index.js';
import { rigOf } from '../rig/backends.js';
import { largestDifference } from '../rig/cells.js';
import { caseOf, wavy } from './cases.js';

const [native, web] = [rigOf(opencl), rigOf(webgpu)];

const SHAPE = [96, 80];
const shot = caseOf({
  shape: SHAPE,
  steps: 30,
  params: { a: 0.1 },
  fields: { u: { boundary: { x: 'wrap', y: 'odd' } }, before: {}, c: { input: true } },
  tables: { layers: [1, 1.2, 0.9], traces: [...wavy([60])] },
  update: `u += u - before + a * c * layers[y / 30] * (u(1,0) + u(-1,0) + u(0,1) + u(0,-1) - 4 * u);
    before = u(0,0);`,
  sources: [
    { field: 'u', from: [47.5, 39.5], to: [95, 41], count: 2, add: 'traces[2 * t + point]' },
  ],
  probes: { line: { value: 'u', from: [0.5, 38], to: [90, 42.5], count: 7 } },
  of: ['line'],
});
const answerOf = ({ value, gradients, arrays }) => ({ value, gradients, arrays });

test('a gradient has the same bits whatever the memory, the schedule and the cuts', async () => {
  const context = await native.context();
  const settings = { context, schedule: 'plain' };
  expect(await errorOf(shot, 1e-6, settings)).toBeLessThan(1e-7);
  const expected = answerOf(await gradientOf(shot, settings));

  const objective = { of: ['line'], evaluate: () => ({ value: 0, cotangents: {} }) };
  const memory = 23 * 8 * 96 * 80;
  const { recomputed } = await explainGradient(shot.definition, {
    context,
    wrt: shot.wrt,
    inputs: shot.inputs,
    objective,
    memory,
  });
  expect(recomputed).toBeGreaterThan(1);
  const { context: metered, meter } = await native.metered();
  const schedule = { kind: 'tiles', steps: 2, tile: [48, 1] };
  expect(answerOf(await gradientOf(shot, { context: metered, memory, schedule }))).toEqual(
    expected,
  );
  // Besides the fields, there is a page for what probes find, and the points' weights.
  expect(meter.peak).toBeLessThan(memory + 2 ** 20 + 2 ** 12);
  expect(meter.bytes).toBe(0);

  const shared = { ...settings, context: [context, metered], slices: [2, 2], memory };
  expect(answerOf(await gradientOf(shot, shared))).toEqual(expected);
});

test('monitors ride in the last launch of a step, be it taped stage by stage or not', async () => {
  const watched = caseOf({
    shape: [40, 24],
    steps: 12,
    params: { a: 0.1 },
    fields: { u: { boundary: 'wrap' } },
    update: ['u += a * u * (u(1,0) - u);', 'u += a * u * (u(0,1) - u(-1,0));'],
    monitors: { top: { max: 'u' } },
    scalars: { highest: { init: 0, next: 'fmax(highest, top)' } },
  });
  const workItem = { lanes: 1, rows: 1, prefetch: 0, lookahead: 0, unroll: 1 };
  const groups = { group: [16, 1], concurrentGroups: 2, shuffle: false, reload: false };
  const schedule = { kind: 'streaming', steps: 1, ...workItem, ...groups };
  const settings = { context: await native.context(), schedule, memory: 26 * 8 * 40 * 24 };
  expect(await errorOf(watched, 1e-6, settings)).toBeLessThan(1e-7);
});

test('devices that take members of their own each pull back their own cotangents', async () => {
  const contexts = [await native.context(), (await native.metered()).context];
  const evaluate = ({ line }, { index }) => ({
    value: 0,
    cotangents: { line: wavy([line.length], index) },
  });
  const { definition, wrt, inputs } = shot;
  const options = { wrt, inputs, vary: { seed: [1, 2] }, objective: { of: ['line'], evaluate } };
  const on = async (context) =>
    answerOf(await gradient(definition, { ...options, context, schedule: 'plain' }));
  expect(await on(contexts)).toEqual(await on(contexts[0]));
});

test('WebGPU gives the gradient that OpenCL does, within rounding', async () => {
  const fields = Object.entries(shot.definition.fields).map(([name, field]) => [
    name,
    { ...field, type: 'f32' },
  ]);
  const single = {
    ...shot,
    definition: { ...shot.definition, fields: Object.fromEntries(fields) },
  };
  const expected = await gradientOf(shot, { context: await native.context(), schedule: 'plain' });
  const actual = await gradientOf(single, { context: await web.context(), schedule: 'plain' });
  expect(actual.gradients.a / expected.gradients.a).toBeCloseTo(1, 3);
  for (const [name, cells] of Object.entries(expected.arrays)) {
    const largest = cells.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    expect(largestDifference(actual.arrays[name], cells) / largest, name).toBeLessThan(1e-4);
  }
});

test('the gamma functions have the derivatives of their closed forms', async () => {
  const { arrays } = await gradient(
    {
      shape: [3],
      steps: 0,
      fields: { u: { type: 'f64', init: 'x == 0 ? 1 : 1.5 - x' } },
      update: 'u = 0;',
      monitors: { total: { sum: 'lgamma(u) + tgamma(u)' } },
    },
    { context: await native.context(), of: ['total'], wrt: ['u'] },
  );
  const [euler, root] = [0.5772156649015329, Math.sqrt(Math.PI)];
  const half = -euler - 2 * Math.LN2;
  const expected = [-2 * euler, half * (1 + root), (half + 2) * (1 - 2 * root)];
  expect([...arrays.u]).toEqual(expected.map((slope) => expect.closeTo(slope, 13)));
});

const solving = (boundary, solve, tables) =>
  caseOf({
    shape: [9, 8],
    steps: 2,
    params: { a: 0.4 },
    tables,
    fields: { u: { boundary }, k: { input: true, boundary: { x: 'wrap', y: 'reflect' } } },
    update: [{ ...solve, for: 'u', tolerance: 1e-12 }],
  });

const drifting = solving(
  { x: { value: 'a' }, y: 'mirror' },
  {
    solve: 'u + k * layers[y % 2] * (advect(u, 1, a) - laplace(u)) == old(u) * old(u)',
    where: 'x != 3 || y > 4',
  },
  { layers: [1, 1.5] },
);

test.each([
  ['that is not symmetric, and holds some cells', drifting],
  [
    'that is fixed only up to a constant',
    solving({ x: 'wrap', y: 'reflect' }, { solve: 'div_grad(k, u) == a * (k(1,0) - k)' }),
  ],
])('the gradient through a solve %s agrees with central differences', async (_, problem) => {
  expect(await errorOf(problem, 1e-4, { context: await native.context() })).toBeLessThan(1e-6);
});

test("a solve sees each trial's values of a table", async () => {
  const { definition, wrt, inputs } = drifting;
  const options = { context: await native.context(), wrt, fit: { u: wavy([9, 8], 5) } };
  const { value, params, arrays } = await fit(definition, { ...options, inputs, iterations: 1 });
  expect(arrays.layers).not.toEqual(inputs.layers);
  const anew = await gradient(definition, { ...options, params, inputs: arrays });
  expect(value).toBeCloseTo(anew.value, 10);
});
