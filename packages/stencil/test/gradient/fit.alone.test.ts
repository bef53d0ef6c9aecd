// Objectives, batches and fits, on an interpreter of graphs in place of a device.
import { writeFileSync } from 'node:fs';
import { opencl } from '@halocline/opencl';
import { expect, test, vi } from 'vitest';
import { fit, gradient } from '../../src/index.js';
import { Minimiser } from '../../src/job/gradient/lbfgs.js';
import { rigOf } from '../rig/backends.js';
import { load, save } from '../rig/files.js';
import { temporaryFolder } from '../rig/folder.js';

vi.mock('../../src/runtime/executor.js', () => import('./host-executor.js'));

const rig = rigOf(opencl);
const at = temporaryFolder();
const on = async (options) => ({ context: await rig.context(), schedule: 'plain', ...options });

/** After its two steps, u is its start times (gain × rate)². */
const GROWTH = {
  shape: [3],
  steps: 2,
  params: { rate: 2, gain: 1 },
  fields: { u: { type: 'f64', init: 'x + 1' } },
  update: 'u *= gain * rate;',
  monitors: { total: { sum: 'u' } },
  probes: { middle: { value: 'u', at: [1] } },
};

/** Ranks that meet in one process. */
function exchangesOf(size) {
  const rounds = [];
  return Array.from({ length: size }, (_, rank) => {
    let calls = 0;
    const allGather = (data) => {
      const round = (rounds[calls++] ??= { parts: [], waiting: [] });
      round.parts[rank] = data;
      const all = new Promise((resolve) => round.waiting.push(resolve));
      if (round.waiting.length === size) for (const resolve of round.waiting) resolve(round.parts);
      return all;
    };
    return { rank, size, localRank: rank, allGather, fail() {} };
  });
}

test('the terms add up over a batch, NaN is passed over, and ranks change no bit', async () => {
  const gains = [0.3, 0.7, 1.1];
  const rows = gains.flatMap((gain) => [`${gain},1,1`, `${gain},2,nan`]);
  writeFileSync(at('seen.csv'), ['gain,step,middle', ...rows, ''].join('\n'));
  const options = await on({
    vary: { gain: gains },
    of: ['total'],
    fit: [{ name: 'middle', path: at('seen.csv') }],
    wrt: ['rate', 'u'],
  });
  const result = await gradient(GROWTH, { ...options, outputs: [{ path: at('slope.npy') }] });
  const sumOf = (term) =>
    expect.closeTo(
      gains.reduce((sum, gain) => sum + term(gain), 0),
      12,
    );
  expect(result.value).toEqual(sumOf((gain) => 24 * gain ** 2 + (4 * gain - 1) ** 2 / 2));
  expect(result.gradients).toEqual({
    rate: sumOf((gain) => 24 * gain ** 2 + (4 * gain - 1) * 2 * gain),
  });
  const [edge, middle] = [
    sumOf((gain) => 4 * gain ** 2),
    sumOf((gain) => 4 * gain ** 2 + (4 * gain - 1) * 2 * gain),
  ];
  expect(await load(at('slope.npy'))).toEqual({ shape: [3], cells: [edge, middle, edge] });

  const { value, gradients, arrays } = result;
  for (const shared of await Promise.all(
    exchangesOf(2).map((exchange) => gradient(GROWTH, { ...options, exchange })),
  )) {
    expect(shared).toMatchObject({ value, gradients, arrays, ranks: 2 });
  }
});

test('members that start from values of their own each get a gradient', async () => {
  const path = await save(at('starts.zarr'), Float64Array.of(1, 2, 3, 4, 5, 6), [3, 2], {
    axes: 'xt',
  });
  const options = {
    inputs: [{ path }],
    fit: { u: new Float64Array(3) },
    wrt: ['u'],
    outputs: [{ path: at('each.npy') }],
  };
  await gradient(GROWTH, await on(options));
  expect(await load(at('each.npy'))).toEqual({ shape: [3, 2], cells: [16, 32, 48, 64, 80, 96] });
});

test('a fit finds unknowns of very different sizes, and resumes to the same bits', async () => {
  const stencil = {
    shape: [6],
    params: { height: 3e9, decay: 2e-7 },
    tables: { offsets: [0, 0] },
    fields: { u: { type: 'f64' } },
    update: 'u = height * exp(-1e6 * decay * x) + 1e9 * offsets[x % 2];',
  };
  const seen = Float64Array.from(
    { length: 6 },
    (_, x) => 5e9 * Math.exp(-0.7 * x) + [2e8, -1e8][x % 2],
  );
  const options = await on({ fit: { u: seen }, wrt: ['height', 'decay', 'offsets'] });
  const whole = await fit(stencil, options);
  expect(whole.params.height / 5e9).toBeCloseTo(1, 8);
  expect(whole.params.decay / 7e-7).toBeCloseTo(1, 8);
  expect([...whole.arrays.offsets]).toEqual([expect.closeTo(0.2, 8), expect.closeTo(-0.1, 8)]);
  expect(whole).toMatchObject({ stopped: 'minimum', iterations: whole.history.length - 1 });
  expect(whole.history).toEqual(whole.history.toSorted((a, b) => b - a));

  const checkpoint = { path: at('fit.zarr'), every: 100 };
  const stop = new AbortController();
  const onIteration = ({ iteration }) => iteration === 3 && stop.abort(new Error('Enough.'));
  await expect(
    fit(stencil, { ...options, checkpoint, onIteration, signal: stop.signal }),
  ).rejects.toThrow('Enough.');
  await expect(fit(stencil, { ...options, checkpoint })).rejects.toThrow('holds a fit');
  const resuming = { ...options, checkpoint: { ...checkpoint, resume: true }, iterations: 8 };
  await expect(fit(stencil, { ...resuming, fit: { u: seen.toReversed() } })).rejects.toThrow(
    'the data for u',
  );
  expect(await fit(stencil, resuming)).toMatchObject({
    resumedFrom: 3,
    history: whole.history.slice(0, 9),
  });
});

test('a trial that blows up is a step too long', async () => {
  const stencil = { ...GROWTH, steps: 1, update: 'u = sqrt(rate - 1.9);' };
  const evaluate = vi.fn(() => ({ value: 0, cotangents: {} }));
  const question = {
    fit: { u: Float64Array.of(0.01, 0.01, 0.01) },
    objective: { of: [], evaluate },
  };
  const { params, evaluations } = await fit(stencil, await on({ ...question, wrt: ['rate'] }));
  expect(params.rate).toBeCloseTo(1.9001, 9);
  expect(evaluate.mock.calls.length).toBeLessThan(evaluations);
});

test.each([
  [Infinity, [1, 1]],
  [0.5, [0.5, 0.25]],
])("L-BFGS finds the least of Rosenbrock's function with x at most %d", async (high, expected) => {
  let calls = 0;
  const objective = async ([x, y]) => {
    calls++;
    const gap = y - x * x;
    return {
      value: 100 * gap ** 2 + (1 - x) ** 2,
      gradient: Float64Array.of(-400 * x * gap - 2 * (1 - x), 200 * gap),
    };
  };
  const blocks = [0, 1].map((start) => ({
    start,
    length: 1,
    low: -Infinity,
    high: start ? Infinity : high,
  }));
  const minimiser = new Minimiser(objective, blocks, 2 ** -53);
  const start = Float64Array.of(-1.2, 1);
  let search = minimiser.begin({ at: start, ...(await objective(start)) });
  for (let next = search; next; next = await minimiser.next(search)) search = next;
  expect([...search.point.at]).toEqual(expected.map((value) => expect.closeTo(value, 7)));
  expect(calls).toBeLessThan(80);
});

const MASKED = {
  fields: { ...GROWTH.fields, mask: { type: 'u8' } },
  update: ['mask = rate * u;', 'u = mask;'],
};

test.each([
  [{}, { wrt: ['rat'] }, 'no param, table or field rat. Did you mean rate?'],
  [{}, { wrt: [] }, 'needs an unknown'],
  [{}, { of: [] }, 'needs an objective'],
  [{}, { of: ['u'] }, 'give it to `fit`'],
  [{}, { vary: { rate: [1, 2] } }, 'it is varied'],
  [{}, { fit: { u: new Float64Array(4) } }, 'u is 3, but the data for it is 4'],
  [
    {},
    { fit: { middle: new Float64Array(3) } },
    'takes middle 2 times, but the data for middle has 3 rows',
  ],
  [
    {},
    { outputs: [{ name: 'middle', path: at('no.npy') }] },
    'holds a field or a table that is an unknown',
  ],
  [{}, { memory: 40 }, 'Allow more memory'],
  [{ params: { rate: { type: 'i32', value: 2 }, gain: 1 } }, {}, 'only a real param'],
  [MASKED, { wrt: ['mask'] }, 'mask holds integers'],
  [MASKED, {}, 'only through mask, which holds integers'],
  [{ probes: { middle: { value: 'u', at: ['rate / 3'] } } }, {}, 'built into the program'],
  [{ update: 'u = as_double(as_long(u * rate) | 1L);' }, {}, 'bits of another'],
])('what has no gradient is an error: %#', async (changes, options, message) => {
  const call = gradient(
    { ...GROWTH, ...changes },
    await on({ wrt: ['rate'], of: ['total'], ...options }),
  );
  await expect(call).rejects.toMatchObject({
    inputError: true,
    message: expect.stringContaining(message),
  });
});

test('a hand-written kernel has no gradient, and an unknown that does not matter gets a warning', async () => {
  writeFileSync(at('own.cl'), '');
  const kernel = { shape: [4, 4, 4], fields: { u: {} }, kernel: { file: at('own.cl'), halo: 0 } };
  const question = { wrt: ['u'], fit: { u: new Float32Array(64) } };
  await expect(gradient(kernel, await on(question))).rejects.toThrow('hand-written kernel');
  const onWarning = vi.fn();
  const { gradients } = await gradient(
    { ...GROWTH, update: 'u *= floor(rate);' },
    await on({ wrt: ['rate'], of: ['total'], onWarning }),
  );
  expect(gradients).toEqual({ rate: 0 });
  expect(onWarning).toHaveBeenCalledWith(
    expect.stringContaining('does not change smoothly with rate'),
  );
});
