/** What a job must not lose: its inputs, checkpoints, frames, file modes and exact values. */
import * as fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { opencl } from '@halocline/opencl';
import { describe, expect, test, vi } from 'vitest';
import * as api from '../../src/index.js';
import { onEachBackend, rigOf } from '../rig/backends.js';
import { load, save } from '../rig/files.js';
import { temporaryFolder } from '../rig/folder.js';

const root = temporaryFolder();
let folders = 0;

function freshFolder() {
  const folder = root(`${folders++}`);
  fs.mkdirSync(folder);
  return (name = '') => `${folder}/${name}`;
}

const shipped = (name) =>
  fileURLToPath(new URL(`../../../../kernels/${name}.yaml`, import.meta.url));
const counting = { shape: [3], steps: 12, fields: { u: { init: 'x' } }, update: 'u += 1;' };
const runOn = (rig) => async (stencil, options) =>
  api.runJob(stencil, { context: await rig.context(), schedule: 'plain', ...options });
const refusal = (pattern) => ({ inputError: true, message: expect.stringMatching(pattern) });

onEachBackend('labels', (rig) => {
  const run = runOn(rig);
  const [A, B] = [484682470, 16777217];
  const labels = [A, A, B, B, B, 0, 0];

  test.each([
    ['dilation', [A, A, A, B, B, B, 0]],
    ['erosion', [A, B, B, B, 0, 0, 0]],
    ['median', labels],
  ])('come through %s exactly', async (name, row) => {
    const at = freshFolder();
    const path = await save(at('in.npy'), Int32Array.from([...labels, ...labels]), [7, 2]);
    await run(shipped(name), { inputs: [{ path }], outputs: [{ path: at('out.npy') }] });
    expect((await load(at('out.npy'))).cells).toEqual([...row, ...row]);
    expect(fs.readFileSync(at('out.npy'), 'latin1')).toContain("'<i4'");
  });

  test("of NumPy's default types are taken by every device, and a missing cell stays missing", async () => {
    const at = freshFolder();
    const outputs = [{ path: at('out.npy') }];
    const doubles = await save(at('f64.npy'), Float64Array.of(0.5, NaN, 2, 1), [4]);
    await run(shipped('dilation'), { inputs: [{ path: doubles }], outputs });
    expect((await load(at('out.npy'))).cells).toEqual([0.5, NaN, 2, 2]);

    const header = fs
      .readFileSync(doubles)
      .subarray(0, -32)
      .toString('latin1')
      .replace('<f8', '<i8');
    const cells = Buffer.from(BigInt64Array.of(0n, 0n, 0n, BigInt(B)).buffer);
    fs.writeFileSync(at('i64.npy'), Buffer.concat([Buffer.from(header, 'latin1'), cells]));
    const inputs = [{ path: at('i64.npy') }];
    await run(shipped('dilation'), { inputs, outputs });
    expect((await load(at('out.npy'))).cells).toEqual([0, 0, B, B]);
    await expect(run(counting, { inputs })).rejects.toMatchObject(refusal(/holds 16777217/));
  });

  test('are refused by an f32 field only if it cannot hold them', async () => {
    const context = await rig.context();
    const open = (...u) =>
      api.createSimulation(counting, { context, inputs: { u: Int32Array.from(u) } });
    await expect(open(1, B, 2)).rejects.toMatchObject(refusal(/would round to 16777216/));
    await using exact = await open(1, 2 ** 30, -5);
    expect([...(await exact.read())]).toEqual([1, 2 ** 30, -5]);
  });
});

describe('a job', () => {
  const rig = rigOf(opencl);
  const run = runOn(rig);

  test('writes over none of its inputs, under any name, unless it is told to', async () => {
    const at = freshFolder();
    fs.mkdirSync(at('sl'));
    for (const name of ['d.npz', 'a.csv', 'u_10.npy', 'z.zarr', 'w.npy']) {
      await save(at(name), Float32Array.of(1, 2, 3), [3]);
    }
    await save(at('sl/s_{z}.tif'), new Float32Array(8), [2, 2, 2]);
    fs.symlinkSync(at('a.csv'), at('link.csv'));
    const before = fs.readFileSync(at('d.npz'));
    const stencil = { ...counting, tables: { w: at('w.npy') } };
    for (const [input, output] of [
      ['d.npz:u', 'd.npz'],
      ['link.csv', 'sl/../a.csv'],
      ['u_10.npy', 'u_{t}.npy'],
      ['z.zarr', 'z.zarr/'],
      ['sl', 'sl/s_{z}.tif'],
      ['sl/*.tif', 'sl/s_1.tif'],
      ['a.csv', 'w.npy'],
    ]) {
      const options = { inputs: [{ path: at(input) }], outputs: [{ name: 'u', path: at(output) }] };
      await expect(run(stencil, options)).rejects.toMatchObject(refusal(/would destroy the input/));
    }
    expect(fs.readFileSync(at('d.npz'))).toEqual(before);

    const both = [{ path: at('w.npy') }];
    const checkpoint = { path: at('c.zarr'), resume: true };
    const inPlace = () =>
      run(counting, { inputs: both, outputs: both, checkpoint, overwrite: true });
    await inPlace();
    await inPlace();
    expect((await load(at('w.npy'))).cells).toEqual([13, 14, 15]);
  });

  test('resumes only with the inputs that it began with, wherever they now are', async () => {
    const at = freshFolder();
    const from = async (name, ...cells) => [
      { path: await save(at(name), Float32Array.from(cells), [3]) },
    ];
    const checkpoint = { path: at('c.zarr'), resume: true };
    const first = await run(counting, {
      checkpoint,
      steps: 4,
      inputs: await from('a.npy', 1, 2, 3),
    });
    expect(first).not.toHaveProperty('resumedFrom');
    await expect(
      run(counting, { checkpoint, inputs: await from('a.npy', 1, 3, 2) }),
    ).rejects.toMatchObject(refusal(/its u began with other values/));
    expect(await run(counting, { checkpoint, steps: 6 })).toMatchObject({ resumedFrom: 4 });
    await expect(run(counting, { checkpoint, inputs: [{ path: at('a.npy') }] })).rejects.toThrow();
    const inputs = await from('moved.zarr', 1, 2, 3);
    expect(await run(counting, { checkpoint, inputs })).toMatchObject({
      resumedFrom: 6,
      steps: 12,
    });

    const plain = { path: at('plain.zarr'), resume: true };
    await run(counting, { checkpoint: plain });
    await expect(run(counting, { checkpoint: plain, inputs })).rejects.toThrow('with no input');
  });

  test('that is stopped while it tunes tries no further schedule, and keeps its checkpoint', async () => {
    const { context } = await rig.metered();
    const stencil = { shape: [256, 256], fields: { u: { boundary: 0 } }, update: 'u = u(1, 1);' };
    const checkpoint = { path: freshFolder()('c.zarr'), resume: true };
    await run(stencil, { checkpoint, steps: 0 });
    const controller = new AbortController();
    const build = context.build.bind(context);
    const builds = vi.spyOn(context, 'build').mockImplementation((...args) => {
      controller.abort(new Error('enough'));
      return build(...args);
    });
    const { signal } = controller;
    await expect(api.runJob(stencil, { context, checkpoint, signal, steps: 2e9 })).rejects.toThrow(
      'enough',
    );
    expect(builds.mock.calls.length).toBeLessThanOrEqual(4);
    expect(await run(stencil, { checkpoint, steps: 0 })).toMatchObject({ resumedFrom: 0 });
  });

  test('keeps every frame of an animation across resumes', async () => {
    const at = freshFolder();
    const film = async (name, options) => {
      await run(counting, { outputs: [{ path: at(name) }], outEvery: 2, ...options });
      return fs.readFileSync(at(name));
    };
    const unbroken = await film('whole.gif');
    const checkpoint = { path: at('c.zarr'), resume: true };
    expect((await film('parts.gif', { checkpoint, steps: 4 })).length).toBeLessThan(
      unbroken.length,
    );
    expect((await film('parts.gif', { checkpoint })).equals(unbroken)).toBe(true);
    expect((await film('parts.gif', { checkpoint })).equals(unbroken)).toBe(true);

    const bare = { path: at('bare.zarr'), resume: true };
    await run(counting, { checkpoint: bare });
    expect((await film('whole.gif', { checkpoint: bare })).equals(unbroken)).toBe(true);
    await expect(film('whole.gif', { checkpoint: bare, steps: 14 })).rejects.toThrow(
      'would be lost',
    );
  });

  test('never mixes its slices or snapshots with earlier ones', async () => {
    const at = freshFolder();
    const listed = () => fs.readdirSync(at()).sort();
    const slices = { outputs: [{ path: at('s_{z}.tif') }], steps: 0 };
    await run(counting, { ...slices, shape: [2, 2, 3] });
    await run(counting, { ...slices, shape: [2, 2, 3] });
    const fewer = { ...slices, shape: [2, 2, 2] };
    await expect(run(counting, fewer)).rejects.toMatchObject(refusal(/mix with .*s_2.tif/));
    expect(listed()).toHaveLength(3);
    await run(counting, { ...fewer, overwrite: true });
    expect(listed()).toEqual(['s_0.tif', 's_1.tif']);

    const snapshots = { outputs: [{ path: at('u_{t}.npy') }], outEvery: 4 };
    await run(counting, snapshots);
    await expect(run(counting, { ...snapshots, steps: 5 })).rejects.toMatchObject(refusal(/mix/));
    await run(counting, { ...snapshots, steps: 5, overwrite: true });
    expect(listed().slice(2)).toEqual(['u_0.npy', 'u_4.npy', 'u_5.npy']);
    await run({ ...counting, until: 't >= 2' }, snapshots);
    expect(listed().slice(2)).toEqual(['u_0.npy', 'u_3.npy']);
  });

  test('keeps the mode of what it replaces', async () => {
    const at = freshFolder();
    const outputs = ['u.npy', 'u.nii.gz', 'u.png', 'u.zarr', 'u_{t}.npy'].map((name) => ({
      path: at(name),
    }));
    const options = { outputs, outEvery: 12, checkpoint: { path: at('c.zarr') }, overwrite: true };
    await run(counting, options);
    const modes = fs.readdirSync(at()).map((name) => [name, name.endsWith('zarr') ? 0o700 : 0o600]);
    for (const [name, mode] of modes) fs.chmodSync(at(name), mode);
    await run(counting, options);
    expect(modes.map(([name]) => [name, fs.statSync(at(name)).mode & 0o777])).toEqual(modes);
  });

  test('says what an output type loses, and rescales on request', async () => {
    const at = freshFolder();
    const convert = async (cells, options) => {
      const warnings = [];
      await run(counting, {
        steps: 0,
        inputs: [{ path: await save(at('in.npy'), Float32Array.from(cells), [4]) }],
        outputs: [{ path: at('out.npy') }],
        outType: 'u8',
        onWarning: (text) => warnings.push(text),
        ...options,
      });
      return [(await load(at('out.npy'))).cells, warnings.join()];
    };
    const saying = (pattern) => expect.stringMatching(pattern);
    expect(await convert([-0.2, 9.4, 200, 255.3])).toEqual([[0, 9, 200, 255], '']);
    expect(await convert([-3, 9, 300, NaN], { slices: [2] })).toEqual([
      [0, 9, 255, 0],
      saying(/2 of 4 cells were clipped.*1 of 4 cells were NaN.*-3 to 300.*rescale/),
    ]);
    const faint = [0, 0.02, 0.04, 0.1];
    expect(await convert(faint)).toEqual([
      [0, 0, 0, 0],
      saying(/3 of 4 cells were rounded.*rescale/),
    ]);
    expect(await convert(faint, { rescale: [0, 0.1] })).toEqual([[0, 51, 102, 255], '']);
    await expect(convert(faint, { rescale: [0, 1], outType: 'f64' })).rejects.toThrow('integer');
  });

  test("tells a user's columns from the table's own", async () => {
    const at = freshFolder();
    const stencil = {
      ...counting,
      monitors: { step: { max: 'u' } },
      probes: { member: { value: 'u', at: [0], every: 12 } },
    };
    const outputs = ['monitors', 'step', 'member'].map((name) => ({
      name,
      path: at(`${name}.csv`),
    }));
    await run(stencil, { outputs });
    expect(outputs.map(({ path }) => fs.readFileSync(path, 'utf8'))).toEqual([
      'step,monitors.step\n12,14\n',
      'step,monitors.step\n12,14\n',
      'step,probes.member\n12,12\n',
    ]);
  });

  test('refuses at once a record that no memory holds', async () => {
    const probes = { line: { value: 'u', from: [0], to: [2], count: 5000 } };
    const stencil = { ...counting, steps: 1e9, probes };
    const tooLarge = refusal(/rows of 5000 values for the probe line/);
    await expect(run(stencil, { outputs: [{ path: root('line.csv') }] })).rejects.toMatchObject(
      tooLarge,
    );
    await using simulation = await api.createSimulation(stencil, {
      context: await rig.context(),
      schedule: 'plain',
    });
    await expect(simulation.run()).rejects.toMatchObject(tooLarge);
  });

  test('and every other function refuse an option that they would ignore', async () => {
    const context = await rig.context();
    await using simulation = await api.createSimulation(counting, { context, schedule: 'plain' });
    for (const [call, message] of [
      [() => run(counting, { step: 3 }), /runJob has no option step. Did you mean steps\?/],
      [() => run(counting, { input: [] }), /Did you mean inputs\?/],
      [() => run(counting, { checkpoint: { path: 'c', resum: true } }), /Did you mean resume\?/],
      [() => run(counting, { outputs: [{ path: 'u.npy', type: 'u8' }] }), /no option type/],
      [() => run(counting, { outputs: ['u.npy'] }), /takes an object/],
      [() => run(counting, { picture: { colourmap: 'gray' } }), /Did you mean colormap\?/],
      [() => run(counting, { tune: false }), /must be 'auto' or 'never'/],
      [() => api.createSimulation(counting, { context, outputs: [] }), /no option outputs/],
      [() => api.checkStencil(counting, { param: {} }), /Did you mean params\?/],
      [() => api.explainStencil(counting, { context, slice: [2] }), /Did you mean slices\?/],
      [() => api.tuneStencil(counting, { context, second: 1 }), /Did you mean seconds\?/],
      [async () => api.defineStencil(counting, { nmae: 'a' }), /Did you mean name\?/],
      [() => api.loadStencil(shipped('life'), { params: {} }), /no option params/],
      [() => simulation.restart({}, { params: {} }), /restart has no option params/],
      [() => simulation.run({ steps: 3 }), /run has no option steps/],
      [() => simulation.step(1, { progress() {} }), /onProgress/],
    ]) {
      await expect(call()).rejects.toMatchObject(refusal(message));
    }
  });
});
