import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { openContext } from '@halocline/core';
import { openGrid, readAll } from '@halocline/grid';
import { opencl } from '@halocline/opencl';
import { runJob } from '@halocline/stencil';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { randomStencil } from '../../../apps/bench/src/agreement/random-stencil.js';
import { runOnRanks } from '../../../apps/bench/src/ranks/launch.js';
import { differingFiles, jobOf } from '../../../apps/bench/src/ranks/random-jobs.js';

const SEEDS = Number(process.env.HALOCLINE_SEEDS ?? 3);

const bench = [
  process.execPath,
  fileURLToPath(new URL('../../../apps/bench/dist/main.js', import.meta.url)),
];
// As the command line does. It spares PoCL a third of each build.
process.env.POCL_WORK_GROUP_SPECIALIZATION ??= '0';

const root = mkdtempSync(join(tmpdir(), 'halocline-mpi-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

/** Reads across edges and corners, wraps, and ends by `until`. */
const settling = {
  shape: [13, 10, 9],
  steps: 200,
  every: 5,
  fields: { u: { init: 'random(0)', boundary: { default: 'wrap', y: 'mirror' } } },
  update: 'u = 0.2 * (u + u(-1, -1, -1) + u(1, 1, 1) + u(1, -1, 0) + u(-1, 0, 1));',
  monitors: { change: { max: 'fabs(u - u(0, 0, 0))' }, total: { sum: 'u' } },
  until: 'change < 1e-3',
  probes: { corner: { value: 'u', at: [6.5, 4.5, 4.5], every: 4 } },
};

/** Their checkpoints have fewer axes than the engine's grids. */
const flat = Object.entries({ line: [41], plane: [14, 11] }).map(([name, shape]) => ({
  name,
  stencil: {
    shape,
    steps: 20,
    fields: {
      f: { components: 2, pad: 2, init: '1 + random(component)', boundary: 'wrap' },
      age: { type: 'u8' },
    },
    update: `f[0] = f[1](${shape.map(() => 1)}); f[1] = f[0](${shape.map(() => -1)}); age++;`,
  },
}));

const resumingFrom = (name) => ({ path: join(root, `${name}.zarr`), resume: true });

async function jobsIn(name) {
  const at = (path) => join(root, name, path);
  mkdirSync(at('.'));
  const outputs = [
    ...['u.npy', 'u_{t}.npy', 'u.nii', 'monitors.csv'].map((path) => ({ path: at(path) })),
    { name: 'corner', path: at('corner.csv') },
    { path: join(root, `${name}.zarr`) },
  ];
  const jobs = [{ stencil: settling, options: { outputs, outEvery: 16, tune: 'never' } }];
  for (let seed = 0; seed < SEEDS; seed++) {
    const stencil = randomStencil(seed, {
      f64: true,
      extras: seed % 2 === 0,
      dataLoops: seed % 5 === 0,
      cells: seed % 3 === 0 ? 20 : 500,
    });
    jobs.push(await jobOf(stencil, at(`seed-${seed}`), { schedule: 'plain' }));
  }
  return jobs;
}

async function cellsIn(path) {
  await using grid = await openGrid(join(root, path));
  return await readAll(grid);
}

let alone;
beforeAll(async () => {
  await using context = await openContext({ backends: [opencl] });
  for (const { stencil, options } of await jobsIn('alone')) {
    const result = await runJob(stencil, { ...options, context, onWarning: () => {} });
    alone ??= result;
  }
  expect(alone.stopped).toBe('until');
  expect(alone.steps).toBeGreaterThan(20);
});

test.each([1, 2, 3, 8])('%i ranks write the same bytes as one process', async (ranks) => {
  // Each launch also takes the same run a few steps further, from the last one's checkpoint.
  const resumed = [{ name: 'state', stencil: settling }, ...flat].map(({ name, stencil }) => ({
    stencil,
    options: {
      checkpoint: resumingFrom(name),
      tune: 'never',
      steps: 2 * ranks + 1,
      requireConverged: false,
    },
  }));
  const [first] = await runOnRanks(ranks, [...(await jobsIn(`${ranks}`)), ...resumed], root, bench);

  expect(first.result).toMatchObject({
    steps: alone.steps,
    monitors: alone.monitors,
    chunks: ranks,
  });
  expect(await differingFiles(join(root, 'alone'), join(root, `${ranks}`))).toEqual([]);
  expect(await cellsIn(`${ranks}.zarr`)).toEqual(await cellsIn('alone/u.npy'));
  if (ranks > 1) expect(first.transfers).toBeLessThan(alone.steps);
});

test('a checkpoint that has passed through those launches ends in the same bits', async () => {
  await using context = await openContext({ backends: [opencl] });
  const steps = [];
  await runJob(settling, {
    context,
    tune: 'never',
    checkpoint: resumingFrom('state'),
    outputs: [{ path: join(root, 'resumed.npy') }],
    onProgress: ({ step }) => steps.push(step),
  });
  expect(steps[0]).toBeGreaterThan(17);
  expect(await cellsIn('resumed.npy')).toEqual(await cellsIn('alone/u.npy'));
});

test.each(flat)('so does the checkpoint of a $name', async ({ name, stencil }) => {
  await using context = await openContext({ backends: [opencl] });
  const options = { context, tune: 'never' };
  const [whole, resumed] = [`${name}-whole.npy`, `${name}-resumed.npy`];
  await runJob(stencil, { ...options, outputs: [{ path: join(root, whole) }] });
  await runJob(stencil, {
    ...options,
    checkpoint: resumingFrom(name),
    outputs: [{ path: join(root, resumed) }],
    onWarning: (message) => expect.fail(message),
  });
  expect(await cellsIn(resumed)).toEqual(await cellsIn(whole));
});
