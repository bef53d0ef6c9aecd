/**
 * released-identities.json is what checkpoints hold of each shipped stencil, as it was first released.
 * Never write it anew. Where a stencil's text changes, add the passage or its digest to `respellings.ts`.
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { opencl } from '@halocline/opencl';
import { expect, test } from 'vitest';
import { runJob } from '../../src/index.js';
import { checkResumable } from '../../src/job/checkpoint/compare.js';
import { loadModel } from '../../src/job/load.js';
import { galleryFile } from '../gallery/gallery.js';
import { rigOf } from '../rig/backends.js';
import { load, save } from '../rig/files.js';
import { temporaryFolder } from '../rig/folder.js';
import released from './released-identities.json';

const at = temporaryFolder();
const rig = rigOf(opencl);

function asReleased(path, changes) {
  const { halocline } = JSON.parse(readFileSync(`${path}/.zattrs`, 'utf8'));
  const manifest = { ...halocline, inputs: undefined, animations: undefined, ...changes };
  writeFileSync(`${path}/.zattrs`, JSON.stringify({ halocline: manifest }));
}

test.each(Object.entries(released))('a released checkpoint fits %s', async (name, identity) => {
  const model = await loadModel(galleryFile(name), {
    shape: identity.shape.split('x').map(Number),
  });
  const check = (more) => () =>
    checkResumable(
      name,
      { stacks: [], identity: { ...identity, ...more } },
      { identity: model.identity, members: [{ model }] },
    );
  expect(check({})).not.toThrow();
  const key = Object.keys(identity).findLast((each) => each.startsWith('update'));
  expect(check({ [key]: `${identity[key]} u *= 2;` })).toThrow('is of another run');
});

test('a released checkpoint of a filter resumes in f32, whatever the type of its input', async () => {
  const run = async (cells, options) =>
    runJob(galleryFile('dilation'), {
      context: await rig.context(),
      inputs: [{ path: await save(at('in.npy'), cells.fill(7, 0, 1), [8, 6]) }],
      checkpoint: { path: at('state'), resume: true },
      ...options,
    });
  await run(new Float32Array(48), { steps: 1 });
  asReleased(at('state'), { identity: released.dilation, fields: { u: 'u' } });

  const result = await run(new Int16Array(48), { steps: 2, outputs: [{ path: at('out.npy') }] });
  expect(result).toMatchObject({ resumedFrom: 1, steps: 2 });
  const square = Array.from({ length: 48 }, (_, cell) => (cell % 8 < 3 && cell < 24 ? 7 : 0));
  expect((await load(at('out.npy'))).cells).toEqual(square);
});

test('a released checkpoint that a residual on two grids called converged goes on', async () => {
  const stencil = {
    shape: [1],
    steps: 99,
    fields: { u: { init: 64, boundary: 'nearest' } },
    update: 'u *= 0.5;',
    monitors: { residual: { max: 'u(1)' } },
    until: 'residual <= 1',
  };
  const options = { context: await rig.context(), checkpoint: { path: at('early'), resume: true } };
  await runJob(stencil, { ...options, steps: 1, requireConverged: false });
  asReleased(at('early'), { converged: true });
  expect(await runJob(stencil, options)).toMatchObject({ resumedFrom: 1, steps: 6 });
  expect(await runJob(stencil, options)).toMatchObject({ resumedFrom: 6, steps: 6 });
});
