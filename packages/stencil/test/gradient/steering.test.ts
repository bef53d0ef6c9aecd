// Gradients through scalars that follow monitors, on a device that does not wait for the host.
import { opencl } from '@halocline/opencl';
import { webgpu } from '@halocline/webgpu';
import { expect, test, vi } from 'vitest';
import { errorOf, gradientOf } from '../../../../apps/bench/src/gradients/check.js';
import { explainGradient, fit, gradient } from '../../src/index.js';
import { Executor } from '../../src/runtime/executor.js';
import { BufferStack } from '../../src/runtime/memory/buffer-stack.js';
import { rigOf } from '../rig/backends.js';
import { caseOf } from './cases.js';

const [native, web] = [rigOf(opencl), rigOf(webgpu)];

const SHAPE = [12, 10];
const BUFFER_BYTES = 8 * 12 * 10;

const thermostat = (type) =>
  caseOf({
    shape: SHAPE,
    steps: 400,
    params: { a: 0.05 },
    fields: { u: { type, boundary: 'wrap' } },
    update: 'u = gain * u + a * u * (u(1,0) + u(0,-1) - 2 * u);',
    sources: [{ field: 'u', from: [0, 0], to: [11, 9], count: 5, add: '0.01 * a * u' }],
    monitors: { mass: { sum: 'u * old(u)' }, peak: { max: 'u' } },
    scalars: {
      gain: { init: '1 + a', next: '0.5 * gain + 0.5 / sqrt(sqrt(peak * mass / 150))' },
      spent: { init: 0, next: 'spent + peak' },
    },
    until: 'spent > 250',
    of: ['u', 'spent', 'peak'],
  });

// The sudden push makes rk45 reject some steps.
const pushed = caseOf({
  shape: SHAPE,
  params: { a: 0.3 },
  fields: { u: { boundary: 'wrap' } },
  time: { end: 3, method: 'rk45', tolerance: 1e-11 },
  update: [
    { evolve: { u: 'a * laplace(u) - 0.1 * u * u + exp(-400 * (time - 1.2) * (time - 1.2))' } },
  ],
});

/** With how often the host has waited, and how often the device has halted. */
async function watched(problem, settings) {
  const spies = ['perform', 'haltAt'].map((name) => vi.spyOn(Executor.prototype, name));
  const { value, gradients, arrays } = await gradientOf(problem, settings);
  const [waits, halts] = spies.map((spy) => spy.mock.calls.length);
  for (const spy of spies) spy.mockRestore();
  return { answer: { value, gradients, arrays }, waits, halts };
}

test.each([
  ['a scalar that follows monitors', thermostat('f64'), 1e-6, 30, 1],
  ['rk45', pushed, 1e-4, 70, 3],
])('%s has the gradient of a run that waits', async (_, problem, step, buffers, leastHalts) => {
  const context = await native.context();
  const settings = { context, schedule: 'plain' };
  const { definition, wrt, inputs } = problem;
  const objective = { of: ['u'], evaluate: () => ({ value: 0, cotangents: {} }) };
  expect((await explainGradient(definition, { context, wrt, inputs, objective })).plan).toContain(
    'scalars: advanced on the device, which does not wait for the host',
  );
  expect(await errorOf(problem, step, settings)).toBeLessThan(1e-5);

  const both = [context, (await native.metered()).context];
  const waiting = await watched(problem, { ...settings, context: both, slices: [1, 2] });
  const steered = await watched(problem, settings);
  expect(steered.answer).toEqual(waiting.answer);
  expect(steered.halts).toBeGreaterThanOrEqual(leastHalts);
  expect(steered.waits).toBeLessThan(waiting.waits / 2);
  const cramped = await watched(problem, { ...settings, memory: buffers * BUFFER_BYTES });
  expect(cramped.answer).toEqual(waiting.answer);
});

test('a fit moves the table whose entries a monitor picks', async () => {
  const problem = caseOf({
    steps: 64,
    tables: { gains: [1.02, 1.01, 0.99, 0.97] },
    update: 'u *= gain;',
    monitors: { peak: { max: 'u' } },
    scalars: { gain: { init: 1, next: 'pow(gains[min((int)peak, 3)], tanh(peak))' } },
  });
  const { definition, inputs } = problem;
  const [context, wrt] = [await native.context(), ['gains']];
  const options = { context, wrt, inputs, fit: { u: inputs.u }, schedule: 'plain' };
  expect((await explainGradient(definition, options)).plan.join()).toContain('on the device');
  expect(await errorOf({ ...problem, wrt }, 1e-7, { context, schedule: 'plain' })).toBeLessThan(
    1e-6,
  );

  const { value, arrays } = await fit(definition, { ...options, iterations: 1 });
  expect(arrays.gains).not.toEqual(inputs.gains);
  const anew = await gradient(definition, { ...options, inputs: { ...inputs, ...arrays } });
  expect(value).toBe(anew.value);
});

test('WebGPU takes the chain rule on the device too', async () => {
  const expected = await gradientOf(thermostat('f64'), { context: await native.context() });
  const actual = await gradientOf(thermostat('f32'), { context: await web.context() });
  expect(actual.gradients.a / expected.gradients.a).toBeCloseTo(1, 2);
});

test('a tape that was given up after the device had halted is taken back', () => {
  const free = new Set(['a', 'b', 'c', 'd']);
  const stack = new BufferStack({
    withdraw: (_, buffer) => free.delete(buffer),
    restore: (_, buffer) => free.add(buffer),
  });
  for (const buffer of ['a', 'b', 'b', 'c']) stack.push(buffer);
  const goBack = stack.mark();
  stack.discard(3);
  for (const buffer of ['d', 'c']) stack.push(buffer);
  goBack();
  expect([...free]).toEqual(['d']);
  expect(Array.from({ length: 4 }, () => stack.pop())).toEqual(['c', 'b', 'b', 'a']);
});
