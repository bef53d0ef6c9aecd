import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkStencil, explainStencil, runJob } from '../../src/index.js';
import { onEachBackend } from '../rig/backends.js';
import { load, save } from '../rig/files.js';
import { temporaryFolder } from '../rig/folder.js';

const root = temporaryFolder();
let folders = 0;

function freshFolder() {
  const folder = root(`${folders++}`);
  mkdirSync(folder);
  return (name = '') => `${folder}/${name}`;
}

const mean = { fields: { u: { boundary: 'nearest' } }, update: 'u = (u(-1) + u + u(1)) / 3;' };
const counting = {
  shape: [3],
  steps: 10,
  every: 4,
  fields: { u: { init: 'x' }, speed: { init: 1 } },
  update: 'u += speed;',
  monitors: { total: { sum: 'u' } },
  probes: { line: { value: 'u', from: [0], to: [1.5], count: 2, every: 5 } },
};

onEachBackend('a job', (rig) => {
  const run = async (stencil, options) =>
    runJob(stencil, { context: await rig.context(), schedule: 'plain', ...options });

  test('widens an int16 file, and replaces every cell of an output that exists', async () => {
    const at = freshFolder();
    const inputs = [{ path: await save(at('in.npy'), Int16Array.of(1, 2, 2), [3]) }];
    const outputs = [{ path: await save(at('out.npy'), Float32Array.of(9, 9, 9, 9, 9), [5]) }];
    expect(await run(mean, { inputs, outputs })).toMatchObject({
      backend: rig.backend,
      shape: [3],
      steps: 1,
    });
    const { cells } = await load(at('out.npy'));
    expect(cells).toEqual([4 / 3, 5 / 3, 2].map((value) => expect.closeTo(value, 6)));
  });

  test('writes snapshots, monitors and probes', async () => {
    const at = freshFolder();
    const outputs = [
      { path: at('u_{t}.npy') },
      { path: at('last.npy') },
      { path: at('monitors.csv') },
      { name: 'line', path: at('line.csv') },
      { name: 'line', path: at('line.npy') },
    ];
    await run(counting, { outputs, outEvery: 3 });
    const steps = [0, 3, 6, 9, 10];
    expect(readdirSync(at()).filter((name) => name.startsWith('u_'))).toHaveLength(steps.length);
    for (const step of steps)
      expect((await load(at(`u_${step}.npy`))).cells).toEqual([step, step + 1, step + 2]);
    expect((await load(at('last.npy'))).cells).toEqual([10, 11, 12]);
    expect(readFileSync(at('monitors.csv'), 'utf8')).toBe('step,total\n4,15\n8,27\n10,33\n');
    expect(readFileSync(at('line.csv'), 'utf8')).toBe('step,line_0,line_1\n5,5,6.5\n10,10,11.5\n');
    expect(await load(at('line.npy'))).toEqual({ shape: [2, 2], cells: [5, 6.5, 10, 11.5] });
  });

  test('runs further axes as a batch, with an input that all members share', async () => {
    const at = freshFolder();
    const inputs = [
      { name: 'speed', path: await save(at('speed.nii'), Float32Array.of(1, 2, 3), [3, 1, 1]) },
      { path: await save(at('in.nii'), Float32Array.of(0, 0, 0, 5, 5, 5), [3, 1, 1, 2]) },
    ];
    const outputs = [{ path: at('out.nii') }, { path: at('monitors.csv') }];
    const stencil = { ...counting, probes: {} };
    expect(await run(stencil, { inputs, outputs, steps: 2 })).toMatchObject({
      batch: 2,
      shape: [3, 1, 1],
    });
    expect(await load(at('out.nii'))).toEqual({ shape: [3, 1, 1, 2], cells: [2, 4, 6, 7, 9, 11] });
    expect(readFileSync(at('monitors.csv'), 'utf8')).toBe('member,step,total\n0,2,12\n1,2,27\n');
  });

  test('reads and writes components, together or one by one, through padding', async () => {
    const at = freshFolder();
    const stencil = {
      fields: { f: { components: 2, boundary: 0, pad: 1 } },
      update: 'f[0] = f[1](1, 0); f[1] = f[0](0, -1);',
    };
    const inputs = [
      { path: await save(at('in.npy'), Float32Array.of(1, 2, 3, 4, 5, 6, 7, 8), [2, 2, 2]) },
    ];
    await run(stencil, {
      inputs,
      outputs: [{ path: at('all.npy') }, { name: 'f[1]', path: at('one.npy') }],
    });
    expect(await load(at('all.npy'))).toEqual({
      shape: [2, 2, 2],
      cells: [6, 6, 8, 8, 1, 2, 1, 2],
    });
    expect(await load(at('one.npy'))).toEqual({ shape: [2, 2], cells: [1, 2, 1, 2] });
  });

  test('writes one monitor alone', async () => {
    const at = freshFolder();
    const stencil = { ...counting, monitors: { least: { min: 'u' }, ...counting.monitors } };
    const outputs = ['total.csv', 'total.npy'].map((file) => ({ name: 'total', path: at(file) }));
    await run(stencil, { outputs });
    expect(readFileSync(at('total.csv'), 'utf8')).toBe('step,total\n4,15\n8,27\n10,33\n');
    expect((await load(at('total.npy'))).cells).toEqual([15, 27, 33]);
  });

  test('keeps its records across a resume, as if it had never stopped', async () => {
    const at = freshFolder();
    const checkpoint = { path: at('state.zarr'), resume: true };
    await run(counting, { checkpoint, steps: 6 });
    await run(counting, {
      checkpoint,
      outputs: [{ path: at('monitors.csv') }, { name: 'line', path: at('line.npy') }],
    });
    expect(readFileSync(at('monitors.csv'), 'utf8')).toBe('step,total\n4,15\n8,27\n10,33\n');
    expect((await load(at('line.npy'))).cells).toEqual([5, 6.5, 10, 11.5]);
    await expect(run(counting, { checkpoint, steps: 7 })).rejects.toThrow(
      /at step 10, but the run ends at step 7/,
    );
  });

  test('writes monitors as a table with tabs too, and a probe that is named after a field', async () => {
    const at = freshFolder();
    const stencil = { fields: { u: { init: 'x' } }, update: 'u += 1;', shape: [3] };
    await run(
      { ...stencil, monitors: { top: { max: 'u' } } },
      { outputs: [{ name: 'monitors', path: at('m.tsv') }] },
    );
    await run(
      { ...stencil, probes: { u: { value: 'u', at: [1] } } },
      { outputs: [{ path: at('p.csv') }] },
    );
    expect(readFileSync(at('m.tsv'), 'utf8')).toBe('step\ttop\n1\t3\n');
    expect(readFileSync(at('p.csv'), 'utf8')).toBe('step,u\n1,2\n');
  });

  test('finds each mistake before the first step, and leaves no file', async () => {
    const at = freshFolder();
    const [three, four] = [
      await save(at('three.npy'), new Float32Array(3), [3]),
      await save(at('four.npy'), new Float32Array(4), [4]),
    ];
    const required = { ...counting, fields: { u: {}, speed: { input: 'required' } } };
    const mistakes = [
      [
        counting,
        { inputs: [{ path: three }, { name: 'speed', path: four }] },
        /three.npy \(u\) is 3 and .*four.npy \(speed\) is 4/,
      ],
      [
        counting,
        { inputs: [{ path: three }], shape: [4] },
        /given as 4, but .*three.npy \(u\) is 3/,
      ],
      [counting, { inputs: [{ path: three }, { path: three }] }, /u has two inputs/],
      [counting, { inputs: [{ name: 'sped', path: three }] }, /Did you mean speed\?/],
      [required, {}, /needs an input for the field speed/],
      [counting, { outputs: [{ path: at('good.npy') }, { path: at('none/u.npy') }] }, /none/],
      [counting, { outputs: [{ name: 'lien', path: at('l.csv') }] }, /Did you mean line\?/],
      [
        counting,
        { outputs: [{ path: at('u.npy') }], outEvery: 2 },
        /needs an output that takes snapshots/,
      ],
      [counting, { outputs: [{ path: at('u_{t}.npy') }], outEvery: 0 }, /--out-every must be/],
      [
        counting,
        { outputs: [{ name: 'line', path: at('l.npy') }], steps: 4 },
        /line is taken every 5 steps/,
      ],
      [mean, { shape: [3], outputs: [{ path: at('m.csv') }] }, /has none/],
      [counting, { outputs: [{ name: 'monitors', path: at('m.png') }] }, /--out total=/],
      [
        counting,
        { outputs: [{ path: at('c.zarr') }], checkpoint: { path: at('c.zarr/') } },
        /two outputs/,
      ],
      [
        counting,
        { outputs: [{ path: at('c/u.npy') }], checkpoint: { path: at('c') } },
        /lies inside/,
      ],
      ['kernel.cl', {}, /--halo 1/],
    ];
    const onProgress = () => expect.unreachable();
    for (const [stencil, options, message] of mistakes) {
      const error = await run(stencil, { ...options, onProgress }).catch((thrown) => thrown);
      expect(error).toMatchObject({ inputError: true, message: expect.stringMatching(message) });
    }
    expect(readdirSync(at()).sort()).toEqual(['four.npy', 'three.npy']);
    expect(existsSync(at('none'))).toBe(false);
  });

  test('is explained without running', async () => {
    const options = { context: await rig.context(), schedule: 'plain', shape: [64] };
    const { sweeps, memory } = await explainStencil(mean, options);
    expect(memory).toBe(2 * 64 * 4);
    expect(sweeps).toEqual([
      {
        schedule: { kind: 'plain' },
        kernels: [{ name: 'plain_stage', source: expect.stringContaining('u_out[cell] =') }],
      },
    ]);
  });
});

test('a stencil is checked with no shape and no device', async () => {
  const stencil = {
    fields: { u: { boundary: 0 }, c: {} },
    update: ['u = c * u(-2, 0);', 'u = u(-1, 1);'],
  };
  const summary = await checkStencil(stencil);
  expect(summary).toMatchObject({ stages: 2, reach: { low: [3, 0], high: [0, 1] } });
  expect(summary.fields.map(({ written }) => written)).toEqual([true, false]);
  expect(summary.shape).toBeUndefined();
});
