/** Runs that must not end as a success: unconverged, flooded by missing cells, or with NaN monitors. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createSimulation, NonFiniteError, NotConvergedError, runJob } from '../../src/index.js';
import { onEachBackend } from '../rig/backends.js';
import { load, save } from '../rig/files.js';
import { temporaryFolder } from '../rig/folder.js';

const folder = temporaryFolder();
const failureOf = (work) => work.then(expect.unreachable, (error) => error);

const counting = {
  shape: [3],
  steps: 10,
  fields: { u: { init: 'x' } },
  update: 'u += 1;',
  monitors: { top: { max: 'u' } },
  until: 'top > 20',
};

/** Three rounds meet `until` while t is below 3. */
const relaxing = {
  shape: [3],
  steps: 5,
  fields: { u: {} },
  update: [
    'u = 0;',
    { repeat: 3, update: 'u += 1;', monitors: { top: { max: 'u' } }, until: 'top > t' },
  ],
};

const MEAN = 'u = (u(-1) + u + u(1)) / 3;';
const smoothing = { shape: [32], steps: 9, fields: { u: { boundary: 'nearest' } }, update: MEAN };
const withHole = (value = NaN) => new Float32Array(32).fill(1).fill(value, 16, 17);
const missingIn = (cells) => [...cells.keys()].filter((index) => Number.isNaN(cells[index]));

onEachBackend('a failing run', (rig) => {
  const at = (name) => folder(`${rig.backend}-${name}`);
  const run = async (stencil, options) =>
    runJob(stencil, { context: await rig.context(), schedule: 'plain', ...options });
  const open = async (stencil, options) =>
    createSimulation(stencil, { context: await rig.context(), schedule: 'plain', ...options });
  const finish = async (stencil, options) => {
    await using simulation = await open(stencil, options);
    await simulation.run();
    return await simulation.read();
  };

  test('with until unmet writes its outputs, and then fails', async () => {
    const error = await failureOf(run(counting, { outputs: [{ path: at('short.npy') }] }));
    expect(error).toBeInstanceOf(NotConvergedError);
    expect(error.message).toContain('unmet after 10 steps (top = 12');
    expect(error.result).toMatchObject({ steps: 10, converged: false });
    expect((await load(at('short.npy'))).cells).toEqual([10, 11, 12]);
    expect(await run(counting, { requireConverged: false })).toMatchObject({ converged: false });
    expect(await run(counting, { steps: 19 })).toMatchObject({ converged: true });
  });

  test('of a batch names the member that fell short, though the last converged', async () => {
    const path = await save(at('batch.nii'), Float32Array.of(0, 0, 0, 15, 15, 15), [3, 1, 1, 2]);
    const outputs = [{ path: at('ends.nii') }];
    const error = await failureOf(run(counting, { inputs: [{ path }], outputs }));
    expect(error).toMatchObject({
      message: expect.stringContaining('member 0'),
      result: { converged: false },
    });
    expect((await load(at('ends.nii'))).cells).toEqual([10, 10, 10, 21, 21, 21]);
  });

  test('stops at the step whose inner loop fails, and again when it is resumed', async () => {
    expect(await run(relaxing, { steps: 3 })).toMatchObject({ converged: true });
    const checkpoint = { path: at('inner.zarr'), resume: true };
    for (const slices of [undefined, [2]]) {
      const error = await failureOf(run(relaxing, { checkpoint, slices }));
      expect(error.message).toContain('inner loop ended with its until unmet at t = 3');
      expect(error.result).toMatchObject({ steps: 4, converged: false });
    }
    const accepted = await run(relaxing, { checkpoint, requireConverged: false });
    expect(accepted).toMatchObject({ steps: 5, converged: false });

    await using simulation = await open(relaxing);
    await expect(simulation.step(5)).rejects.toThrow(NotConvergedError);
    expect(simulation.steps).toBe(4);
  });

  test.each([
    ['whole', () => ({})],
    ['in chunks', () => ({ slices: [3] })],
    ['on two devices', (context) => ({ context: [context, context], slices: [2] })],
  ])('lets missing cells spread for one step only, %s', async (_, how) => {
    const options = { inputs: { u: withHole() }, ...how(await rig.context()) };
    expect(missingIn(await finish(smoothing, { ...options, steps: 1 }))).toEqual([15, 16, 17]);
    const error = await failureOf(finish(smoothing, options));
    expect(error).toBeInstanceOf(NonFiniteError);
    expect(error).toMatchObject({ field: 'u', step: 2, cell: [14] });
    expect(error.message).toMatch(/input for u .* from 3 to 5/);
  });

  test('counts each round of an inner loop as a step, and NaN that an infinity leaves', async () => {
    const looping = (repeat) => ({ ...smoothing, steps: 1, update: [{ repeat, update: MEAN }] });
    const inputs = { u: withHole() };
    expect(missingIn(await finish(looping(1), { inputs }))).toHaveLength(3);
    await expect(finish(looping(4), { inputs })).rejects.toThrow('from 3 to 9 in step 1');
    await expect(
      finish(smoothing, { inputs: { u: new Float32Array(32).fill(NaN) }, steps: 1 }),
    ).rejects.toThrow('no finite cell of u is left');
    const heat = { ...smoothing, update: 'u += 0.2 * (u(-1) - 2 * u + u(1));' };
    await expect(finish(heat, { inputs: { u: withHole(Infinity) } })).rejects.toThrow(
      'input for u',
    );
  });

  test('keeps a mask that stays put, through copies of the field and a resume', async () => {
    const stencil = {
      steps: 6,
      fields: { u: {}, before: { init: 'u' }, earlier: {} },
      update: 'earlier = before; before = u; u += 1;',
      monitors: { total: { sum: 'u' } },
    };
    const inputs = [{ path: await save(at('masked.npy'), withHole(), [32]) }];
    const checkpoint = { path: at('masked.zarr'), resume: true };
    await run(stencil, { inputs, checkpoint, steps: 1 });
    await run(stencil, { inputs, checkpoint, outputs: [{ path: at('kept.npy') }] });
    expect((await load(at('kept.npy'))).cells.slice(15, 18)).toEqual([7, NaN, 7]);
  });

  test.each([NaN, Infinity])('is not excused by an unused input that holds %s', async (value) => {
    const stencil = {
      ...smoothing,
      fields: { u: { init: 'x - 3' }, unused: {} },
      update: 'u = sqrt(u + 5 - 2 * t) * 0 + u;',
    };
    const error = await failureOf(finish(stencil, { inputs: { unused: withHole(value) } }));
    expect(error).toMatchObject({ name: 'NonFiniteError', field: 'u', step: 3, cell: [0] });
  });

  test('has a monitor that is NaN at one look only, whatever the fields that it does not read', async () => {
    const monitors = { root: { sum: 'sqrt(fabs(u - 4) - 0.5)' } };
    const stencil = {
      shape: [3],
      steps: 10,
      every: 2,
      fields: { u: {}, unused: { init: 'NAN' } },
      update: 'u += 1;',
      monitors,
    };
    await expect(run(stencil)).rejects.toThrow('The monitor root is NaN in step 4');
    await run(stencil, { checkFinite: false });
  });

  test('that is stopped within a long inner loop saves the last whole step', async () => {
    const loop = { repeat: 2e9, every: 100, update: 'v += 1;', monitors: { top: { max: 'u' } } };
    const stencil = {
      shape: [3],
      steps: 9,
      fields: { u: {}, v: {} },
      update: ['u += 1;', { ...loop, until: 'top < 3' }],
    };
    const controller = new AbortController();
    const onProgress = () => setTimeout(() => controller.abort(new Error('enough')), 300);
    const checkpoint = { path: at('long.zarr') };
    const { signal } = controller;
    await expect(run(stencil, { checkpoint, signal, onProgress })).rejects.toThrow('enough');
    expect(JSON.parse(readFileSync(at('long.zarr/.zattrs'), 'utf8')).halocline.step).toBe(2);
    expect((await load(at('long.zarr/u'))).cells).toEqual([2, 2, 2]);
    expect((await load(at('long.zarr/v'))).cells).toEqual([200, 200, 200]);
  });
});

onEachBackend('a table that holds NaN', ({ context }) => {
  test('is named when the run fails', async () => {
    const stencil = {
      ...counting,
      tables: { rain: await save(folder('rain.npy'), Float32Array.of(1, NaN), [2]) },
      update: 'u += rain[t % 2];',
    };
    const error = await failureOf(runJob(stencil, { context: await context() }));
    expect(error.message).toMatch(/in step 2.*\n.*The table rain holds a value that is not finite/);
  });
});
