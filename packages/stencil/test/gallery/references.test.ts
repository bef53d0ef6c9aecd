import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { openGrid, readAll } from '@halocline/grid';
import { opencl } from '@halocline/opencl';
import { webgpu } from '@halocline/webgpu';
import { beforeAll, describe, expect, it } from 'vitest';
import type { Options } from '../rig/backends.js';
import { largestDifference } from '../rig/cells.js';
import { temporaryFolder } from '../rig/folder.js';
import { galleryFile, plainRunOn } from './gallery.js';

const at = temporaryFolder();

beforeAll(() => {
  const script = fileURLToPath(new URL('reference.py', import.meta.url));
  execFileSync(process.env.HALOCLINE_PYTHON ?? '/usr/bin/python3', [script, at()]);
});

const open = (name: string) => openGrid(at(`${name}.npy`));

const run = plainRunOn(webgpu);
const runOnOpenCl = plainRunOn(opencl);

describe('the gallery', () => {
  async function errorOf(name: string, field: string, input: string, options: Options, on = run) {
    await using start = await open(input);
    await using expected = await open(`${input}-${name}`);
    await using psf = name.endsWith('convolve') ? await open(`${input}-psf`) : undefined;
    const inputs = { [field]: start, ...(psf && { psf }) };
    await using simulation = await on(galleryFile(name.replace('wide-', '')), {
      ...options,
      inputs,
    });
    const marked = (cells) => Array.from(cells, (cell) => (Number.isNaN(cell) ? -1e6 : cell));
    return largestDifference(marked(await simulation.read(field)), marked(await readAll(expected)));
  }

  // The scan's values run from 0 to about 250. A masked scan runs the kernels of a whole one.
  describe.each([
    ['gaussian', {}, 2e-4, 'scan slice masked'],
    ['median', {}, 0, 'scan slice masked'],
    ['median', { params: { radius: '2x1x1' } }, 0, 'labels'],
    ['wide-median', { params: { radius: 3 } }, 0, 'masked'],
    ['wide-median', { params: { radius: '4x3x2' } }, 0, 'labels'],
    ['sobel', {}, 1e-3, 'scan slice masked'],
    ['erosion', {}, 0, 'scan slice'],
    ['dilation', { params: { radius: 2 } }, 0, 'scan slice'],
    ['opening', {}, 0, 'scan masked'],
    ['closing', {}, 0, 'scan'],
    ['convolve', {}, 1e-3, 'scan slice masked'],
    ['deconvolve', { steps: 10 }, 5e-3, 'scan slice masked'],
    ['bilateral', { params: { radius: 1 } }, 1e-3, 'scan slice masked'],
    ['non-local-means', { params: { radius: 2, noise: 3 } }, 1e-3, 'scan slice masked'],
    ['total-variation', { steps: 20 }, 1e-3, 'scan slice'],
    ['perona-malik', {}, 5e-3, 'scan slice masked'],
  ])('%s', (name, options, tolerance, inputs) => {
    it.each(inputs.split(' '))('agrees with its reference on %s', async (input) => {
      expect(await errorOf(name, 'u', input, options)).toBeLessThanOrEqual(tolerance);
    });
  });

  it.each([
    ['gaussian', 2e-4],
    ['median', 0],
  ])('%s leaves missing cells out on OpenCL too', async (name, tolerance) => {
    expect(await errorOf(name, 'u', 'masked', {}, runOnOpenCl)).toBeLessThanOrEqual(tolerance);
  });

  it('total-variation keeps missing cells missing, and the sum of the others', async () => {
    await using start = await open('masked');
    await using simulation = await run(galleryFile('total-variation'), {
      inputs: { u: start },
      steps: 20,
    });
    const [before, after] = [await readAll(start), await simulation.read()].map((cells) => [
      ...cells,
    ]);
    const sumOf = (cells) => cells.reduce((sum, cell) => sum + (cell || 0), 0);
    expect(after.map(Number.isNaN)).toEqual(before.map(Number.isNaN));
    expect(sumOf(after) / sumOf(before)).toBeCloseTo(1, 5);
    expect(after).not.toEqual(before);
  });

  it('gray-scott agrees with a NumPy loop', async () => {
    expect(await errorOf('gray-scott', 'v', 'seeds', { steps: 200 })).toBeLessThan(1e-5);
  });
});
