/**
 * released-identities.json is what the first release put in its checkpoints of each shipped stencil.
 * Never write it anew. Where a stencil's text changes, add the passage to `respellings.ts`.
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

test.each(Object.entries(released))('a released checkpoint fits %s', async (name, identity) => {
  const model = await loadModel(galleryFile(name), {
    shape: identity.shape.split('x').map(Number),
  });
  const check = (more) => () =>
    checkResumable(name, { step: 0, identity: { ...identity, ...more } }, model);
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
  const { halocline } = JSON.parse(readFileSync(at('state/.zattrs'), 'utf8'));
  const manifest = { ...halocline, identity: released.dilation, inputs: undefined };
  writeFileSync(at('state/.zattrs'), JSON.stringify({ halocline: manifest }));

  const result = await run(new Int16Array(48), { steps: 2, outputs: [{ path: at('out.npy') }] });
  expect(result).toMatchObject({ resumedFrom: 1, steps: 2 });
  const square = Array.from({ length: 48 }, (_, cell) => (cell % 8 < 3 && cell < 24 ? 7 : 0));
  expect((await load(at('out.npy'))).cells).toEqual(square);
});
