import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { createGroup, openGrid, readAll } from '@halocline/grid';
import { opencl } from '@halocline/opencl';
import { webgpu } from '@halocline/webgpu';
import { describe, expect, test } from 'vitest';
import { openCheckpoint, saveCheckpoint } from '../../src/job/checkpoint/checkpoint.js';
import { manifestOf } from '../../src/job/checkpoint/manifest.js';
import { runJob, type JobOptions, type StencilDefinition } from '../../src/index.js';
import { loadModel } from '../../src/job/load.js';
import { rigOf } from '../rig/backends.js';
import { save } from '../rig/files.js';
import { temporaryFolder } from '../rig/folder.js';

const at = temporaryFolder();
const here = (name: string) => fileURLToPath(new URL(name, import.meta.url));
const [onOpenCL, onWebGPU] = [rigOf(opencl), rigOf(webgpu)];

async function cellsIn(path: string) {
  await using grid = await openGrid(path);
  return Array.from<number>(await readAll(grid));
}

const manifestIn = (path: string) => JSON.parse(readFileSync(`${path}/.zattrs`, 'utf8')).halocline;

let copies = 0;
function copyOfSample(edit = (manifest: object) => manifest) {
  const path = at(`sample-${copies++}.zarr`);
  cpSync(here('sample.zarr'), path, { recursive: true });
  writeFileSync(`${path}/.zattrs`, JSON.stringify({ halocline: edit(manifestIn(path)) }));
  return path;
}

describe('the sample of format 1', () => {
  test.for([onOpenCL, onWebGPU])('resumes on $backend', async (rig) => {
    const names = ['u', 'count', 'corner'];
    const outputs = names.map((name) => ({ name, path: at(`${rig.backend}-${name}.npy`) }));
    const checkpoint = { path: copyOfSample(), resume: true };
    const options = { context: await rig.context(), steps: 5, checkpoint, outputs, chunk: [3, 2] };
    const warnings: string[] = [];
    const result = await runJob(here('sample.yaml'), {
      ...options,
      onWarning: (text) => warnings.push(text),
    });

    // Five steps have moved each row five cells round, and added 0 + 1 + 2 + 3 + 4.
    const [u, count, corner] = await Promise.all(outputs.map(({ path }) => cellsIn(path)));
    expect(u).toEqual([13, 10, 11, 12, 23, 20, 21, 22, 33, 30, 31, 32]);
    expect(count).toEqual([...Array(12).fill(5), ...Array(12).fill(-10)]);
    expect(corner).toEqual([3, 3, 4, 6, 13]);
    expect(result).toMatchObject({ steps: 5, monitors: { total: 258 }, scalars: { lift: 5 } });
    expect(warnings).toEqual([]);
  });

  test('resumes with any input, since it does not know its own', async () => {
    const inputs = [{ path: await save(at('other.npy'), new Float32Array(12), [4, 3]) }];
    const checkpoint = { path: copyOfSample(), resume: true };
    const options = { context: await onOpenCL.context(), steps: 5, checkpoint, inputs };
    for (const resumedFrom of [3, 5]) {
      const result = await runJob(here('sample.yaml'), options);
      expect(result).toMatchObject({ resumedFrom, monitors: { total: 258 } });
    }
  });

  test('is what a run that overwrites it writes today', async () => {
    const path = copyOfSample(() => ({ step: 99 }));
    const context = await onOpenCL.context();
    await runJob(here('sample.yaml'), { context, steps: 3, checkpoint: { path }, overwrite: true });
    const { stencil, ...sample } = manifestIn(here('sample.zarr'));
    expect(manifestIn(path)).toMatchObject(sample);
    expect(stencil).toContain('sample');
    for (const array of ['u', 'count.1', 'records.corner', 'records.monitors']) {
      expect(await cellsIn(`${path}/${array}`)).toEqual(
        await cellsIn(here(`sample.zarr/${array}`)),
      );
    }
  });
});

describe('a resumed run', () => {
  const stencil: StencilDefinition = {
    shape: [20, 18],
    steps: 400,
    fields: {
      u: { init: 'random(0)', pad: 2, boundary: { x: 'wrap', y: 0 } },
      age: { type: 'u8' },
    },
    scalars: { rate: { next: '0.2 / (1 + peak)' } },
    update: [
      { repeat: 3, update: 'u += rate * (u(-1,0) + u(1,0) + u(0,-1) + u(0,1) - 4 * u);' },
      'age += u > 0.3;',
    ],
    sources: [{ field: 'u', at: [4.5, 7.25], add: '0.5 / (1 + t * t)' }],
    probes: { line: { value: 'u', from: [0, 3], to: [19, 11], count: 4, every: 2 } },
    monitors: { peak: { max: 'u' }, change: { sum: 'fabs(u - u(0,0))' } },
    until: 'change < 1.5',
    every: 4,
  };
  const files = { u: 'npy', age: 'npy', line: 'csv', monitors: 'csv' };

  async function run(name: string, options: Partial<JobOptions>) {
    const outputs = Object.entries(files).map(([key, type]) => ({
      name: key,
      path: at(`${name}-${key}.${type}`),
    }));
    const context = await onOpenCL.context();
    const settings = { context, outputs, requireConverged: false, ...options };
    const { steps, stopped, monitors, scalars } = await runJob(stencil, settings);
    return {
      steps,
      stopped,
      monitors,
      scalars,
      files: outputs.map(({ path }) => readFileSync(path)),
    };
  }

  test('has the same bits as an unbroken one, whatever the cuts', async () => {
    const unbroken = await run('unbroken', {});
    expect(unbroken.stopped).toBe('until');
    expect(unbroken.steps).toBeGreaterThan(8);

    const checkpoint = { path: at('parts.zarr'), every: 2, resume: true };
    await run('parts', { checkpoint, steps: 3 });

    const controller = new AbortController();
    const onProgress = () => controller.abort(new Error('enough'));
    const stopped = run('stopped', {
      checkpoint,
      chunk: [24, 5],
      signal: controller.signal,
      onProgress,
    });
    await expect(stopped).rejects.toThrow('enough');
    expect(manifestIn(checkpoint.path).step).toBe(4);
    expect(existsSync(at('stopped-u.npy'))).toBe(false);

    expect(await run('parts', { checkpoint, slices: [2, 2] })).toEqual(unbroken);
    // A job that is queued again after it has ended takes no further step.
    expect(await run('again', { checkpoint })).toEqual(unbroken);
  });

  test('keeps numbers that JSON lacks, and fields whose names differ only in case', async () => {
    const scalars = { a: { next: 'a', init: 0 }, b: { next: 'b', init: 0 } };
    const model = await loadModel({
      shape: [2],
      fields: { e: {}, E: {} },
      scalars,
      update: 'e = E;',
    });
    const monitors = { low: -Infinity, third: 1 / 3 };
    const state = { step: 1, scalars: [-0, NaN], monitors, converged: false, records: {} };
    const subject = { identity: model.identity, members: [{ model, index: 0 }] };
    const manifest = manifestOf(subject, [state], {});
    await saveCheckpoint(at('odd.zarr'), manifest, subject, [state], async (arrays) => {
      const box = { origin: [0], size: [2] };
      for (const array of arrays.values()) await array.write(box, new Float32Array(2));
    });
    const start = await openCheckpoint(at('odd.zarr'), subject);
    await start?.close();
    expect(start?.states).toEqual([state]);
    expect(manifestIn(at('odd.zarr')).fields).toEqual({ e: 'e', E: 'E-2' });
  });
});

describe('a checkpoint is refused, and left as it is,', () => {
  async function refusalOf(
    path: string,
    options: Partial<JobOptions> = {},
    stencil = here('sample.yaml'),
  ) {
    const before = readFileSync(`${path}/.zattrs`, 'utf8');
    const settings = {
      context: await onOpenCL.context(),
      steps: 5,
      checkpoint: { path, resume: true },
    };
    const error = await runJob(stencil, { ...settings, ...options }).catch((thrown) => thrown);
    expect(error.inputError).toBe(true);
    expect(readFileSync(`${path}/.zattrs`, 'utf8')).toBe(before);
    return error.message;
  }

  test.for<[Partial<JobOptions>, string]>([
    [{ params: { rise: 0.5 } }, 'params.rise was `1`, and is now `0.5`'],
    [{ shape: [4, 5] }, 'shape was `4x3`, and is now `4x5`'],
    [{ steps: 2 }, 'at step 3, but the run ends at step 2'],
  ])('with %j', async ([options, message]) => {
    expect(await refusalOf(copyOfSample(), options)).toContain(message);
  });

  test('with no resume', async () => {
    const path = copyOfSample();
    expect(await refusalOf(path, { checkpoint: { path } })).toContain('checkpoint at step 3');
  });

  test('with another stencil', async () => {
    const text = readFileSync(here('sample.yaml'), 'utf8');
    writeFileSync(at('other.yaml'), text.replace('-= 2', '-= 3').replace('every: 2\n', ''));
    const message = await refusalOf(copyOfSample(), {}, at('other.yaml'));
    expect(message).toMatch(/update was `.*-= 2;`, and is now `.*-= 3;`/);
    expect(message).toContain('every is gone');
  });

  test.for<[object, string]>([
    [{ checkpoint: 3 }, 'has format version 3, and this release reads up to version 2'],
    [{ step: 'three' }, 'its attribute "step" is missing or wrong'],
    [{ scalars: {} }, 'it lacks the scalar lift'],
    [{ fields: { u: '../u' } }, 'its attribute "fields" is missing or wrong'],
    [{ fields: { u: 'count.0' } }, 'the field u is 4x3 i16, not 4x3 f32'],
  ])('if it says %j', async ([change, message]) => {
    const path = copyOfSample((manifest) => ({ ...manifest, ...change }));
    expect(await refusalOf(path)).toContain(message);
  });

  test.for([
    ['u', 'the field u is unreadable'],
    ['u/0.0', 'a part of the field u is missing'],
  ])('if it lacks %s', async ([name, message]) => {
    const path = copyOfSample();
    rmSync(`${path}/${name}`, { recursive: true });
    expect(await refusalOf(path)).toContain(message);
  });

  test('if it is other data, even with no resume', async () => {
    const path = at('data.zarr');
    await (await createGroup(path)).commit();
    expect(await refusalOf(path, { checkpoint: { path } })).toContain('not a Halocline checkpoint');

    mkdirSync(at('folder'));
    writeFileSync(at('folder', 'thesis.tex'), '');
    const options = { context: await onOpenCL.context(), checkpoint: { path: at('folder') } };
    await expect(runJob(here('sample.yaml'), options)).rejects.toThrow(/other contents/);
  });
});
