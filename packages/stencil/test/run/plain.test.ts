import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { differenceOf, outcomeOf } from '../../../../apps/bench/src/agreement/outcome.js';
import { randomStencil } from '../../../../apps/bench/src/agreement/random-stencil.js';
import { referenceRun } from '../../../../apps/bench/src/agreement/reference.js';
import { createSimulation } from '../../src/index.js';
import { onEachBackend } from '../rig/backends.js';

const SEEDS = Number(process.env.HALOCLINE_SEEDS ?? 8);

/** Our spelling of each rule, by SciPy's. */
const RULES = {
  reflect: 'reflect',
  mirror: 'mirror',
  wrap: 'wrap',
  nearest: 'nearest',
  constant: 0,
};

/** One field for each rule, so that one kernel checks them all. */
async function underEachRule(context, shape, cells, expression) {
  const names = Object.keys(RULES).map((mode) => `in_${mode}`);
  await using simulation = await createSimulation(
    {
      shape,
      fields: Object.fromEntries(
        Object.values(RULES).map((boundary, index) => [names[index], { boundary }]),
      ),
      update: names.map((name) => `${name} = ${expression(name)};`).join('\n'),
    },
    { context, schedule: 'plain', inputs: Object.fromEntries(names.map((name) => [name, cells])) },
  );
  await simulation.run();
  const results = {};
  for (const mode of Object.keys(RULES)) results[mode] = [...(await simulation.read(`in_${mode}`))];
  return results;
}

const taps = (reach) => (name) =>
  Array.from({ length: 2 * reach + 1 }, (_, index) => `${name}(${index - reach})`).join(' + ');

onEachBackend('the plain schedule', (rig) => {
  test('folds a reach that exceeds the grid', async () => {
    expect(
      await underEachRule(await rig.context(), [3], Float32Array.of(1, 10, 100), taps(4)),
    ).toEqual({
      reflect: [432, 333, 234],
      mirror: [243, 252, 342],
      wrap: [333, 333, 333],
      nearest: [315, 414, 513],
      constant: [111, 111, 111],
    });
  });

  test('mirrors an axis of one cell', async () => {
    const results = await underEachRule(await rig.context(), [1], Float32Array.of(7), taps(1));
    expect(results).toEqual({
      reflect: [21],
      mirror: [21],
      wrap: [21],
      nearest: [21],
      constant: [7],
    });
  });

  test('spreads a NaN from the input only as far as it reaches, and does not fail', async () => {
    const cells = Float32Array.of(1, 1, NaN, 1, 1, 1, 1);
    const { nearest } = await underEachRule(
      await rig.context(),
      [7],
      cells,
      (name) => `(${taps(1)(name)}) / 3`,
    );
    expect(nearest).toEqual([1, NaN, NaN, NaN, 1, 1, 1]);
  });

  test('agrees with scipy.ndimage in three dimensions, corners and wide reaches included', async () => {
    const weights = [
      [1, -3, -1, 2],
      [2, 0, 0, 0],
      [3, 6, 4, -2],
      [5, 1, -4, 1],
      [7, -1, 1, -1],
      [11, 0, 2, 0],
    ];
    const cells = Float32Array.from({ length: 5 * 3 * 2 }, (_, index) => (index * 37) % 101);
    const program = `
import json, sys, numpy as np, scipy.ndimage
cells, weights, modes = json.load(sys.stdin)
kernel = np.zeros((5, 9, 13))
for weight, x, y, z in weights: kernel[z + 2, y + 4, x + 6] = weight
grid = np.reshape(cells, (2, 3, 5)).astype(float)
print(json.dumps({mode: scipy.ndimage.correlate(grid, kernel, mode=mode).ravel().tolist() for mode in modes}))`;
    const expected = execFileSync(
      process.env.HALOCLINE_PYTHON ?? '/usr/bin/python3',
      ['-c', program],
      {
        input: JSON.stringify([[...cells], weights, Object.keys(RULES)]),
        encoding: 'utf8',
      },
    );
    const sum = (name) =>
      weights.map(([weight, ...offset]) => `${weight} * ${name}(${offset})`).join(' + ');
    expect(await underEachRule(await rig.context(), [5, 3, 2], cells, sum)).toEqual(
      JSON.parse(expected),
    );
  });

  test('runs nested and sibling loops that cannot be unrolled', async () => {
    const update = `
      int total = 0;
      for (int start = 1; start <= u; start++)
        for (int n = start; n != 1; n = n % 2 ? 3 * n + 1 : n / 2) total++;
      int a = 0, b = 1;
      for (int round = 0; round < total % 10; round++) { int c = a + b; a = b; b = c; }
      u = 100 * total + a;`;
    await using simulation = await createSimulation(
      { shape: [7], fields: { u: { type: 'i32', init: 'x' } }, update },
      { context: await rig.context() },
    );
    await simulation.run();
    // Collatz steps of 1 to 6 are 0, 1, 7, 2, 5 and 8; the Fibonacci numbers are 0, 1, 1, 2, 3, 5, 8, 13, 21.
    expect([...(await simulation.read())]).toEqual([0, 0, 101, 821, 1000, 1505, 2302]);
  });

  test('takes more fields than a kernel may have buffers', async () => {
    const count = 20;
    await using simulation = await createSimulation(
      {
        shape: [5],
        steps: 3,
        fields: { f: { components: count, init: '10 * component + x', boundary: 'wrap' } },
        update: `for (int i = 0; i < ${count}; i++) f[i] = f[(i + 1) % ${count}](1) + 1;`,
      },
      { context: await rig.context(), schedule: 'plain' },
    );
    await simulation.run();
    const expected = (index) => 10 * ((Math.floor(index / 5) + 3) % count) + ((index + 3) % 5) + 3;
    expect([...(await simulation.read())]).toEqual(
      Array.from({ length: 5 * count }, (_, index) => expected(index)),
    );
  });

  test.each(Array.from({ length: SEEDS }, (_, seed) => seed))(
    'agrees with a plain loop on random stencil %i',
    async (seed) => {
      const stencil = randomStencil(seed, {
        f64: rig.backend === 'opencl',
        extras: seed % 2 === 0,
        dataLoops: seed % 5 === 0,
        cells: seed % 3 === 0 ? 20 : 500,
      });
      const outcome = await outcomeOf(stencil, { context: await rig.context(), schedule: 'plain' });
      expect(differenceOf(outcome, referenceRun(stencil), 2e-5)).toBeUndefined();
    },
  );
});
