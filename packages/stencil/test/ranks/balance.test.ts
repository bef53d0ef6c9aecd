import { openContext } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { differenceOf, outcomeOf } from '../../../../apps/bench/src/agreement/outcome.js';
import { randomStencil } from '../../../../apps/bench/src/agreement/random-stencil.js';
import { cutByCount } from '../../src/plan/cuts.js';
import { createSimulation } from '../../src/index.js';
import { Balance, playOf } from '../../src/runtime/old/ranks/balance.js';
import { sharesOf } from '../../src/plan/in-core/decomposition.js';
import { Pace } from '../../src/runtime/drive/pace.js';

// Equal shares at the start, whatever else the machine does.
vi.mock('../../src/runtime/old/ranks/speed.js', () => ({ measureSpeed: async () => 1 }));

const SEEDS = Number(process.env.HALOCLINE_SEEDS ?? 3);

function cutsAfter(counts, ...timings) {
  const cuts = cutByCount([100, 100, 120], counts);
  const balance = new Balance(sharesOf(cuts, timings[0].length), playOf(cuts));
  for (const busySeconds of timings) balance.learn(busySeconds);
  return balance.betterThan(cuts);
}

test('a rank that takes 1.4 times as long is left 1 / 2.4 of the cells', () => {
  expect(cutsAfter([1, 1, 2], [1.4, 1])[2]).toEqual([0, 50, 120]);
});

test('a slab goes by its slowest rank, and the other cuts stay', () => {
  expect(cutsAfter([1, 2, 2], [1, 0.5, 0.5, 1.4])).toEqual([
    [0, 100],
    [0, 50, 100],
    [0, 70, 120],
  ]);
});

test('a cut strays by at most a quarter of a part, and across x by whole vectors', () => {
  expect(cutsAfter([1, 1, 3], [1, 9, 1])[2]).toEqual([0, 50, 70, 120]);
  expect(cutsAfter([2, 1, 1], [1, 1.3])[0]).toEqual([0, 58, 100]);
});

test('nothing moves for a small gain, or until enough has been timed', () => {
  expect(cutsAfter([1, 1, 2], [1.03, 1])).toBeUndefined();
  expect(cutsAfter([1, 1, 2], [0.014, 0.01])).toBeUndefined();
  expect(cutsAfter([1, 1, 2], [0.014, 0.01], [0.014, 0.01])[2]).toEqual([0, 50, 120]);
});

let contexts;
beforeAll(async () => {
  contexts = await Promise.all([0, 1, 2, 3].map(() => openContext({ backends: [opencl] })));
});
afterAll(() => Promise.all(contexts.map((context) => context.close())));
afterEach(() => vi.restoreAllMocks());

/** Makes batches short, and before each swings every cut to the other end of its play. */
function swingCuts() {
  vi.spyOn(Pace.prototype, 'learn').mockImplementation(function () {
    this.steps = 3;
  });
  return vi.spyOn(Balance.prototype, 'betterThan').mockImplementation(function (cuts) {
    const { axis, cells } = this.play;
    const edges = this.first.cuts[axis].map((edge, index, { length }) => {
      if (index === 0 || index === length - 1) return edge;
      const now = cuts[axis][index];
      return now > edge || (now === edge && index % 2 === 0) ? edge - cells : edge + cells;
    });
    return cuts.with(axis, edges);
  });
}

const SHAPES = [[130], [24, 50], [9, 26, 28]];

test.each(Array.from({ length: SEEDS }, (_, index) => index + 1))(
  'cuts that move change no bit of random stencil %i',
  async (seed) => {
    const shape = SHAPES[seed % 3];
    const stencil = randomStencil(seed, { shape, steps: 14, f64: true, extras: seed % 2 === 1 });
    const alone = await outcomeOf(stencil, { context: contexts[0], schedule: 'plain' });
    for (const count of [2, 3, 4]) {
      const moves = swingCuts();
      moves.mockClear();
      const options = { context: contexts.slice(0, count), schedule: 'plain' };
      expect(differenceOf(await outcomeOf(stencil, options), alone)).toBeUndefined();
      expect(moves.mock.calls.length).toBeGreaterThan(2 * count);
    }
  },
);

test('fused steps carry a pattern round a wrapped axis while the cuts move', async () => {
  const moves = swingCuts();
  const [width, height, steps] = [16, 60, 20];
  await using simulation = await createSimulation(
    {
      shape: [width, height],
      steps,
      fields: { u: { init: 'y', boundary: 'wrap' }, rise: { init: 'x' } },
      update: 'u = u(0, -1) + rise + 0 * u(9, 0);',
    },
    { context: contexts.slice(0, 3), schedule: { kind: 'tiles', steps: 2, tile: [16, 1] } },
  );
  await simulation.run();
  const expected = Array.from({ length: width * height }, (_, index) => {
    const [x, y] = [index % width, Math.floor(index / width)];
    return ((y + height - steps) % height) + steps * x;
  });
  expect([...(await simulation.read())]).toEqual(expected);
  expect(moves).toHaveBeenCalled();
});
