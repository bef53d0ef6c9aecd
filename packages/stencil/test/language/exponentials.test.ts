import { expect, test } from 'vitest';
import { createSimulation, explainStencil } from '../../src/index.js';
import { onEachBackend } from '../rig/backends.js';

const ULP = 2 ** -23;
const inputs = Float32Array.from({ length: 1000 }, (_, index) => (index - 500) / 61);

/** Each argument, and the ulp that are allowed for each unit of its size besides OpenCL's 3. */
const CASES = {
  exact: ['-8 * u', (u) => -8 * u, 0],
  gaussian: ['-u * u / 0.875', (u) => (-u * u) / 0.875, 2],
  scaled: ['u * 10', (u) => u * 10, 2],
  arrhenius: ['-3 / (u + 8.25)', (u) => -3 / Math.fround(u + 8.25), 2],
};

onEachBackend('exp', ({ context }) => {
  test('loses no more than the rounding of its argument does', async () => {
    const names = Object.keys(CASES);
    await using simulation = await createSimulation(
      {
        fields: Object.fromEntries(['u', ...names].map((name) => [name, {}])),
        update: names.map((name) => `${name} = exp(${CASES[name][0]});`).join(' '),
      },
      { context: await context(), shape: [inputs.length], inputs: { u: inputs } },
    );
    await simulation.run();
    for (const [name, [, argumentOf, slack]] of Object.entries(CASES)) {
      const errors = Array.from(await simulation.read(name), (value, index) => {
        const argument = argumentOf(inputs[index]);
        return Math.abs(value / Math.exp(argument) - 1) / ULP / (3 + slack * Math.abs(argument));
      });
      expect(Math.max(...errors), name).toBeLessThanOrEqual(1);
    }
  });

  test("of a face's constant is left to the device, at no cost to other stencils", async () => {
    const sourceOf = async (change, boundary) => {
      const update = ['next = u(1);', `u += ${change};`];
      const stencil = { shape: [8], fields: { u: { boundary }, next: {} }, update };
      return JSON.stringify((await explainStencil(stencil, { context: await context() })).sweeps);
    };
    expect(await sourceOf('exp(-3 / u(1))', 300)).toContain('unknown_one');
    expect(await sourceOf('exp(-3 / next)', 300)).toContain('unknown_one');
    expect(await sourceOf('exp(-3 / u(1))', 'reflect')).not.toContain('unknown_one');
    expect(await sourceOf('exp(u(1) - u)', 300)).not.toContain('unknown_one');
  });

  test('may stand in `until` and in scalars, which the host computes', async () => {
    await using simulation = await createSimulation(
      {
        shape: [4],
        steps: 20,
        fields: { u: {} },
        update: 'u += 1;',
        monitors: { most: { max: 'u' } },
        scalars: { decay: { init: 1, next: 'exp(-0.1 * most)' } },
        until: 'exp(-most / 3) < 0.2',
      },
      { context: await context(), schedule: 'plain' },
    );
    const { steps, scalars } = await simulation.run();
    expect(steps).toBe(5);
    expect(scalars.decay).toBeCloseTo(Math.exp(-0.5), 6);
  });
});
