import { expect, it } from 'vitest';
import { workspace } from './fixtures.js';

const { at, halocline, json } = workspace({
  'blur.yaml': `
shape: { x: 256, y: 256 }
steps: 40
fields: { u: { boundary: nearest } }
update: u = 0.25 * (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1));
`,
});

it('finds a schedule that later runs take', async () => {
  const cache = { HALOCLINE_CACHE_DIR: at('cache') };
  const scheduleInUse = async () =>
    (await json('explain blur.yaml --no-source', cache)).sweeps[0].schedule;
  // So brief a run does not pay for a fast schedule, unless one is known.
  expect(await scheduleInUse()).toEqual({ kind: 'plain' });

  const [sweep, ...others] = (await json('tune blur.yaml --seconds 0.5', cache)).sweeps;
  expect([sweep.wrong, others]).toEqual([[], []]);
  expect(sweep.tried).toBeGreaterThan(1);
  expect(sweep.cellsPerSecond).toBeGreaterThanOrEqual(sweep.untunedCellsPerSecond);
  expect(await scheduleInUse()).toEqual(sweep.schedule);
});

it('says so when there is nothing to tune', async () => {
  const result = await halocline('tune EvalKernel.cl --halo 1 --shape 8x8x8');
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('nothing to tune') });
});
