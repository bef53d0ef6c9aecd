// The adjoint pass and its checkpoints, on an interpreter of graphs in place of a device.
import { opencl } from '@halocline/opencl';
import { expect, test, vi } from 'vitest';
import { errorOf, gradientOf } from '../../../../apps/bench/src/gradients/check.js';
import { randomProblem } from '../../../../apps/bench/src/gradients/random-problem.js';
import { explainGradient, gradient } from '../../src/index.js';
import { rigOf } from '../rig/backends.js';
import { caseOf, CASES } from './cases.js';
import { log } from './host-executor.js';

vi.mock('../../src/runtime/executor.js', () => import('./host-executor.js'));

const rig = rigOf(opencl);
const settings = async (more = {}) => ({
  context: await rig.context(),
  schedule: 'plain',
  ...more,
});
const COUNT = Number(process.env.HALOCLINE_RANDOM_STENCILS ?? 12);

test.each([
  ['agree with central differences', false, 1e-6, 1e-6],
  ['pass the dot-product test', true, 1, 1e-12],
])('random stencils %s', async (_, linear, step, tolerance) => {
  const errors = new Map();
  for (let seed = 1; seed <= COUNT; seed++) {
    const problem = randomProblem(seed, linear, 20);
    if (problem) errors.set(seed, await errorOf(problem, step, await settings()).catch(String));
  }
  expect([...errors].filter(([, error]) => !(error <= tolerance))).toEqual([]);
  expect(errors.size).toBeGreaterThan(COUNT / 2);
});

test.each(Object.keys(CASES))(
  'the gradient through %s agrees with central differences',
  async (name) => {
    expect(await errorOf(caseOf(CASES[name]), 1e-6, await settings())).toBeLessThan(1e-7);
  },
);

test.each([
  [2, 5],
  [5, 9],
])(
  'a source that lies on the cell %d has the slope %d, towards the next cell that there is',
  async (where, slope) => {
    const stencil = {
      shape: [6],
      params: { where },
      fields: { u: { type: 'f64' } },
      update: 'u = 0;',
      sources: [{ field: 'u', at: ['where'], add: 1 }],
      monitors: { moment: { sum: 'x * x * u' } },
    };
    const result = await gradient(stencil, await settings({ of: ['moment'], wrt: ['where'] }));
    expect(result).toMatchObject({ value: where ** 2, gradients: { where: slope } });
  },
);

test('sinc weights are the same whether or not an unknown moves them', async () => {
  const problem = caseOf(CASES['sources that move, with sinc weights and beside faces']);
  const { value } = await gradientOf({ ...problem, wrt: ['a'] }, await settings());
  expect((await gradientOf(problem, await settings())).value).toBeCloseTo(value, 12);
});

test('the steps that rk45 chose are held fixed, and those that it rejected leave no trace', async () => {
  // The pulse makes it reject steps. With w = 1 / u, the equation is w' = rate.
  const rate = '(a + 40 * exp(-400 * (time - 0.5) * (time - 0.5)))';
  const stencil = {
    shape: [1],
    params: { a: 2 },
    fields: { u: { type: 'f64', init: 1 } },
    time: { end: 1, tolerance: 1e-9 },
    update: [{ evolve: { u: `-${rate} * u * u` } }],
    monitors: { last: { sum: 'u' } },
  };
  const u = 1 / (3 + 2 * Math.sqrt(Math.PI));
  for (const memory of [undefined, 4000]) {
    const { gradients, arrays } = await gradient(
      stencil,
      await settings({ of: ['last'], wrt: ['a', 'u'], memory }),
    );
    expect(gradients.a / -(u * u)).toBeCloseTo(1, 6);
    expect(arrays.u[0] / (u * u)).toBeCloseTo(1, 6);
  }
});

/** The fewest steps forwards that reverse so many, by trying every split. */
function fewestSteps(steps, room, state, known = new Map()) {
  if (steps <= room) return steps;
  if (room <= state) return Infinity;
  const key = `${steps} ${room}`;
  for (let left = 1; left < steps && !known.has(`${key} done`); left++) {
    const cost =
      left +
      fewestSteps(steps - left, room - state, state, known) +
      fewestSteps(left, room, state, known);
    known.set(key, Math.min(cost, known.get(key) ?? Infinity));
  }
  return known.set(`${key} done`).get(key);
}

test('checkpoints keep within the memory, recompute the least, and change no bit', async () => {
  const wave = caseOf({
    shape: [4],
    steps: 60,
    fields: { before: {}, c: { input: true } },
    update: 'u += u - before + 0.1 * c * (u(1) + u(-1) - 2 * u); before = u(0);',
  });
  const whole = await gradientOf(wave, await settings());
  expect(log).toEqual({ sweeps: 60, deepest: 60 });
  const objective = { of: ['u'], evaluate: () => ({ value: 0, cotangents: {} }) };
  const { memory: all } = await explainGradient(
    wave.definition,
    await settings({ wrt: ['c'], inputs: wave.inputs, objective }),
  );
  for (const room of [5, 8, 20]) {
    const memory = all - (60 - room) * 32;
    const limited = await gradientOf(wave, await settings({ memory }));
    expect(limited.arrays).toEqual(whole.arrays);
    expect(log.deepest).toBeLessThanOrEqual(room);
    const { recomputed } = await explainGradient(
      wave.definition,
      await settings({ wrt: ['c'], inputs: wave.inputs, objective, memory }),
    );
    expect(log.sweeps).toBeLessThanOrEqual(60 * (1 + recomputed));
    expect(60 * (1 + recomputed)).toBeLessThan(1.02 * fewestSteps(60, room, 2));
  }

  await gradientOf({ ...wave, wrt: ['u'] }, await settings());
  expect(log).toEqual({ sweeps: 60, deepest: 0 });
});

test.each([
  'monitors and scalars',
  'loops that end on data',
  'sets of sources and probes',
  'a step that follows a monitor',
  'a wide Laplacian, which is kept in place of its field',
])('the least memory changes no bit of the gradient through %s', async (name) => {
  const problem = caseOf(CASES[name]);
  const { gradients, arrays } = await gradientOf(problem, await settings());
  const [{ deepest }, attempt] = [
    { ...log },
    async (memory) => gradientOf(problem, await settings({ memory })),
  ];
  let limited;
  for (let memory = 3000; !limited; memory *= 1.15) {
    limited = await attempt(memory).catch((error) => {
      if (error.name !== 'CapacityError') throw error;
    });
  }
  expect(limited).toMatchObject({ gradients, arrays });
  expect(log.deepest).toBeLessThan(deepest);
});
