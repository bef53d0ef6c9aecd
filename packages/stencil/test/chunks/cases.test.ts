import { readdirSync } from 'node:fs';
import { openGrid, readAll } from '@halocline/grid';
import { expect, test } from 'vitest';
import { differenceOf, outcomeOf } from '../../../../apps/bench/src/agreement/outcome.js';
import { randomStencil } from '../../../../apps/bench/src/agreement/random-stencil.js';
import {
  createSimulation,
  runJob,
  type BoundaryRule,
  type SimulationOptions,
  type StencilDefinition,
} from '../../src/index.js';
import { onEachBackend } from '../rig/backends.js';
import { temporaryFolder } from '../rig/folder.js';

const at = temporaryFolder();
const MiB = 2 ** 20;

/** Whole numbers, so that every backend gives the same. Each step moves them one cell along z. */
const DRIFT: StencilDefinition = {
  shape: [96, 100, 90],
  steps: 7,
  fields: { u: { init: 'x + nx * (y + ny * z)', boundary: 'wrap' } },
  update: 'u = u(0,0,-1);',
};

function expectDrifted(cells: ArrayLike<number>, steps: number) {
  const [plane, all] = [96 * 100, 96 * 100 * 90];
  expect(cells.length).toBe(all);
  const wanted = (index: number) => (index + all - steps * plane) % all;
  expect(Array.from(cells).findIndex((value, index) => value !== wanted(index))).toBe(-1);
}

onEachBackend('chunks', (rig) => {
  async function run(stencil: StencilDefinition, options: Partial<SimulationOptions>) {
    const context = await rig.context();
    await using simulation = await createSimulation(stencil, { context, ...options });
    return { ...(await simulation.run()), u: Array.from<number>(await simulation.read()) };
  }

  function line(
    values: number[],
    update: string,
    boundary: BoundaryRule,
    chunk: number,
    steps = 1,
  ) {
    const stencil = { shape: [values.length], steps, fields: { u: { boundary } }, update };
    return run(stencil, { inputs: { u: Float32Array.from(values) }, chunk: [chunk] });
  }

  test('of 2 with a reach of 0 give the input', async () => {
    const { u, chunks } = await line([1, 2, 3, 4, 5], 'u = u(0);', 'nearest', 2);
    expect([u, chunks]).toEqual([[1, 2, 3, 4, 5], 3]);
  });

  test('with a reach on one side, wider than a chunk that does not divide the grid', async () => {
    const { u } = await line([1, 2, 3, 4, 5, 6, 7, 8, 9], 'u = u(-3);', -1, 2, 2);
    expect(u).toEqual([-1, -1, -1, -1, -1, -1, 1, 2, 3]);
  });

  test.for<[BoundaryRule, number[]]>([
    ['mirror', [243, 252, 342]],
    ['wrap', [333, 333, 333]],
  ])('of one cell with a reach past the grid: %s', async ([boundary, expected]) => {
    const sum = 'u = 0; for (int i = -4; i <= 4; i++) u += u(i);';
    expect((await line([1, 10, 100], sum, boundary, 1)).u).toEqual(expected);
  });

  test('stop where until holds, with an inner loop that has its own', async () => {
    // The inner loop halves the peak until it is below 1, which takes 4 rounds from 8 to 15.
    const stencil: StencilDefinition = {
      shape: [9, 8],
      steps: 100,
      fields: { u: { init: 'y == 0 ? x : 0', boundary: 'wrap' }, rounds: {} },
      update: [
        {
          repeat: 50,
          update: 'u = 0.5 * u(0,-1); rounds += 1;',
          monitors: { peak: { max: 'u' } },
          until: 'peak < 1',
        },
        'u *= 16;',
      ],
      monitors: { total: { max: 'rounds' }, gained: { sum: 'rounds - rounds(0,0)' } },
      until: 'total >= 12',
    };
    const { u, steps, stopped, monitors } = await run(stencil, { chunk: [4, 3] });
    expect({ steps, stopped, monitors }).toEqual({
      steps: 3,
      stopped: 'until',
      monitors: { total: 12, gained: 4 * 72 },
    });
    expect(u).toEqual(u.map((_, index) => (Math.floor(index / 9) === 12 % 8 ? index % 9 : 0)));
  });

  test('give the same snapshots of a padded grid', async () => {
    const stencil: StencilDefinition = {
      shape: [6, 5],
      steps: 4,
      fields: { u: { init: 'x + 10 * y', pad: 2, boundary: 0 } },
      update: 'u = u(1,0);',
    };
    const outputs = [{ path: at(`${rig.backend}_{t}.npy`) }];
    await runJob(stencil, { context: await rig.context(), outputs, outEvery: 2, slices: [3, 2] });
    const names = readdirSync(at()).filter((name) => name.startsWith(`${rig.backend}_`));
    const rows = [];
    for (const name of names.sort()) {
      await using snapshot = await openGrid(at(name));
      rows.push(Array.from<number>(await readAll(snapshot)).slice(6, 12));
    }
    expect(rows).toEqual([
      [10, 11, 12, 13, 14, 15],
      [12, 13, 14, 15, 16, 17],
      [14, 15, 16, 17, 0, 0],
    ]);
  });

  test('name the cell where a run turns non-finite', async () => {
    const update = 'u = x == 5 && y == 6 && t == 2 ? 1 / (u(0,-1) - 1) : u(0,1);';
    const stencil = { shape: [8, 9], steps: 6, fields: { u: { init: 1, boundary: 1 } }, update };
    await expect(run(stencil, { chunk: [8, 2] })).rejects.toThrow(/u .*\(5, 6\)/);
  });

  test('keep to the limit on device memory, and give it all back', async () => {
    const { context, meter } = await rig.metered();
    const { u, chunks } = await run(DRIFT, { context, memory: 3 * MiB, checkFinite: false });
    expectDrifted(u, 7);
    expect(chunks).toBeGreaterThan(1);
    expect(meter.peak).toBeLessThanOrEqual(3 * MiB);
    await context.finish();
    expect(meter.bytes).toBe(0);
  });

  test('go from disk to disk, and leave no scratch file', async () => {
    const [input, output] = [at(`in-${rig.backend}.zarr`), at(`out-${rig.backend}.npy`)];
    const options = { context: await rig.context(), hostMemory: 2 * MiB, scratch: at() };
    await runJob(DRIFT, { ...options, outputs: [{ path: input }] });
    await runJob(DRIFT, { ...options, inputs: [{ path: input }], outputs: [{ path: output }] });
    await using result = await openGrid(output);
    expectDrifted(await readAll(result), 14);
    expect(readdirSync(at()).filter((name) => name.startsWith('.'))).toEqual([]);
  });

  test('are blocks on the device where only the limit for a buffer is in the way', async () => {
    const { context, meter } = await rig.metered({ maxBinding: 1.25 * MiB });
    const { u, chunks } = await run(DRIFT, { context, checkFinite: false });
    expectDrifted(u, 7);
    expect(chunks).toBe(3);
    expect(meter.largest).toBeLessThanOrEqual(1.25 * MiB);
    expect(meter.peak).toBeGreaterThan(2 * 4 * u.length);

    const stencil = randomStencil(11, { extras: true, shape: [96, 100, 90], steps: 3 });
    const whole = await outcomeOf(stencil, { context: await rig.context(), schedule: 'plain' });
    const inBlocks = await outcomeOf(stencil, { context, schedule: 'plain' });
    expect(differenceOf(inBlocks, whole, rig.tolerance)).toBeUndefined();
  });

  test('stop when the signal is aborted', async () => {
    const controller = new AbortController();
    const options = { context: await rig.context(), steps: 1e6, slices: [1, 5, 1] };
    const onProgress = () => setTimeout(() => controller.abort(new Error('enough')));
    const { signal } = controller;
    const job = runJob(DRIFT, { ...options, schedule: 'plain', signal, onProgress });
    await expect(job).rejects.toThrow('enough');
  });
});
