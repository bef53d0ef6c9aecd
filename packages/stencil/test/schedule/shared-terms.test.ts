import { fileURLToPath } from 'node:url';
import { opencl } from '@halocline/opencl';
import { expect, test, vi } from 'vitest';
import { loadModel } from '../../src/job/load.js';
import { fusionOf } from '../../src/plan/fusion.js';
import { hasSharedTerms } from '../../src/plan/shared-terms.js';
import { isWorthAFastBuild } from '../../src/tune/build-cost.js';
import { rigOf } from '../rig/backends.js';
import { streamingWith } from '../rig/schedules.js';

const rig = rigOf(opencl);
const sharing = streamingWith({
  shareTerms: true,
  steps: 1,
  lanes: 2,
  reload: true,
  concurrentGroups: 4,
});

const tiles = { kind: 'tiles', shareTerms: true, steps: 2, tile: [16, 6], rows: 2 };

const fluxes = (boundary) => ({
  shape: [37, 21],
  steps: 4,
  functions: `real flux(real a, real b, real c, real d) {
    real low = b + (c - a) * (b - a) / (1 + (b - a) * (b - a)), high = c - (d - b) * (d - c) / (1 + (d - c) * (d - c));
    return 0.1 * (low * low + high * high) - 0.2 * (high - low);
  }
  #define X(i) flux(u(i - 1, 0), u(i, 0), u(i + 1, 0), u(i + 2, 0))
  #define Y(j) flux(u(0, j - 1), u(0, j), u(0, j + 1), u(0, j + 2))`,
  fields: { u: { init: 'random(0)', boundary } },
  update: 'u -= X(0) - X(-1) + Y(0) - Y(-1);',
});

const nested = {
  shape: [21, 14, 12],
  steps: 2,
  order: 4,
  fields: { u: { init: 'random(0)', boundary: 0 }, k: { init: 'random(1)', boundary: 'nearest' } },
  update:
    'u += 0.1 * (ddx(k * ddx(u) + ddz(u)) + ddy(k * ddy(u) - ddx(u)) + ddz(k * ddz(u) + ddy(u)));',
};

/** The roughness beside a cell is a term within both its faces' terms, in two spellings. */
const weno = (init) => ({
  shape: [37, 21],
  steps: 4,
  functions: `real trust(real bend, real slope) { return 1 / (1e-3 + bend * bend + 0.25 * slope * slope); }
  real face(real a, real b, real c, real d) {
    real behind = trust(a - 2 * b + c, a - 4 * b + 3 * c), centred = trust(b - 2 * c + d, d - b);
    return c + 0.5 * (behind * (c - b) + centred * (d - c)) / (behind + centred);
  }
  #define JUMP(U, i) pown(face(U(i + 3), U(i + 2), U(i + 1), U(i)) - face(U(i - 2), U(i - 1), U(i), U(i + 1)), 3)
  #define X(i) u(i, 0)
  #define Y(j) u(0, j)`,
  fields: { u: { init, boundary: { x: 'reflect', 'y-': 'odd', 'y+': 0.5 } } },
  update: 'u += 0.125 * ((JUMP(X, 0) - JUMP(X, -1)) + (JUMP(Y, 0) - JUMP(Y, -1)));',
  monitors: { total: { sum: 'u' }, most: { max: 'u * x' } },
  every: 2,
});

test.each([
  ['fluxes that wrap', fluxes('wrap'), { lanes: 1, steps: 2, group: [32, 1] }, {}],
  [
    'fluxes between walls',
    fluxes({ 'x-': 'reflect', 'x+': { value: 'y * 0.1' }, 'y-': 'odd', 'y+': 'mirror' }),
    { reload: false },
    { slices: [2, 2] },
  ],
  ['terms within terms', weno('random(0)'), { lanes: 1, group: [32, 1] }, {}],
  ['nested derivatives', nested, { group: [8, 8] }, {}],
])(
  '%s are computed once, with the bits of the plain schedule',
  async (_, stencil, settings, cuts) => {
    const model = await loadModel(stencil);
    expect(hasSharedTerms(model, fusionOf(model).stages)).toBe(true);
    await using plain = await rig.run(stencil, { schedule: 'plain' });
    for (const schedule of [{ ...sharing, ...settings }, tiles]) {
      await using shared = await rig.run(stencil, {
        schedule: stencil.monitors ? { ...schedule, steps: 1, rows: 1 } : schedule,
        ...cuts,
      });
      expect(await shared.read()).toEqual(await plain.read());
      expect((await shared.run()).monitors).toEqual((await plain.run()).monitors);
    }
  },
);

test('sums that are spelled anew keep their values, and a symmetry', async () => {
  const stencil = {
    shape: [33],
    steps: 1,
    functions:
      'real rough(real a, real b, real c) { return 3 * (a - 2 * b + c) * (a - 2 * b + c) + fabs(a - 4 * b + 3 * c); }',
    fields: { u: { init: 'sin(0.7 * (x - 16) * (x - 16))', boundary: 'wrap' }, v: {}, w: {} },
    update:
      'v = (rough(u(-2), u(-1), u) + rough(u(2), u(1), u)) + (u(-1) * 3 - 4 * u + u(1)) * (u(1) * 3 - 4 * u + u(-1));' +
      'real s = -u(-1) - u(1); w = -s * s + fabs(u(1) + u(-1));',
  };
  await using simulation = await rig.run(stencil);
  const [u, v] = [await simulation.read('u'), await simulation.read('v')];
  const w = await simulation.read('w');
  const rough = (a, b, c) => 3 * (a - 2 * b + c) ** 2 + Math.abs(a - 4 * b + 3 * c);
  for (let x = 2; x < 31; x++) {
    const [a, b, c, d, e] = u.subarray(x - 2);
    const product = (3 * b - 4 * c + d) * (3 * d - 4 * c + b);
    expect(v[x]).toBeCloseTo(rough(a, b, c) + rough(e, d, c) + product, 4);
    expect(w[x]).toBeCloseTo(Math.abs(b + d) - (b + d) ** 2, 5);
  }
  expect(v.toReversed()).toEqual(v);
});

test('monitors join the last launch of a schedule that splits its stages', async () => {
  const stencil = {
    shape: [37, 21],
    steps: 3,
    every: 1,
    fields: { u: { init: 'x + y', boundary: 'wrap' } },
    update: ['u = u(1, 0) + 1;', 'u = 2 * u(0, -1);'],
    monitors: { total: { sum: 'u' }, least: { min: 'u' } },
  };
  const [cells, first] = [37 * 21, 37 * 21 * (18 + 10)];
  for (const schedule of [streamingWith(), tiles]) {
    const context = await rig.context();
    const build = vi.spyOn(context, 'build');
    await using simulation = await rig.run(stencil, {
      schedule: { ...schedule, steps: 1, splitStages: true },
      checkFinite: false,
    });
    expect([...simulation.history().values]).toEqual(
      [1, 2, 3].flatMap((step) => {
        const gain = 2 ** (step + 1) - 2;
        return [step, 2 ** step * first + gain * cells, gain];
      }),
    );
    expect(build.mock.calls.map(([{ name }]) => name)).not.toContain('monitors.cl');
    build.mockRestore();
  }
});

test('a GPU is not left to the plain schedule for the size of a stencil', async () => {
  const { device: real } = await rig.context();
  const model = await loadModel(
    fileURLToPath(new URL('../../../../kernels/euler.yaml', import.meta.url)),
  );
  const task = { model, sweep: fusionOf(model).sweeps[0], device: { ...real, type: 'gpu' } };
  expect([0.01, 0.2].map((seconds) => isWorthAFastBuild(task, seconds))).toEqual([false, true]);
});
