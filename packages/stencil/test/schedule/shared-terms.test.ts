import { fileURLToPath } from 'node:url';
import { opencl } from '@halocline/opencl';
import { expect, test } from 'vitest';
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

test.each([
  ['fluxes that wrap', fluxes('wrap'), { lanes: 1, steps: 2, group: [32, 1] }, {}],
  [
    'fluxes between walls',
    fluxes({ 'x-': 'reflect', 'x+': { value: 'y * 0.1' }, 'y-': 'odd', 'y+': 'mirror' }),
    { reload: false },
    { slices: [2, 2] },
  ],
  ['nested derivatives', nested, { group: [8, 8] }, {}],
])(
  '%s are computed once, with the bits of the plain schedule',
  async (_, stencil, settings, cuts) => {
    const model = await loadModel(stencil);
    expect(hasSharedTerms(model, fusionOf(model).stages)).toBe(true);
    await using plain = await rig.run(stencil, { schedule: 'plain' });
    for (const schedule of [{ ...sharing, ...settings }, tiles]) {
      await using shared = await rig.run(stencil, { schedule, ...cuts });
      expect(await shared.read()).toEqual(await plain.read());
    }
  },
);

test('a GPU is not left to the plain schedule for the size of a stencil', async () => {
  const { device: real } = await rig.context();
  const model = await loadModel(
    fileURLToPath(new URL('../../../../kernels/euler.yaml', import.meta.url)),
  );
  const task = { model, sweep: fusionOf(model).sweeps[0], device: { ...real, type: 'gpu' } };
  expect([0.01, 0.2].map((seconds) => isWorthAFastBuild(task, seconds))).toEqual([false, true]);
});
