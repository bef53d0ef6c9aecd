import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { openGrid, readAll } from '@halocline/grid';
import { beforeAll, describe, expect, it } from 'vitest';
import { onEachBackend, type Options } from '../rig/backends.js';
import { largestDifference } from '../rig/cells.js';
import { temporaryFolder } from '../rig/folder.js';
import { galleryFile } from './gallery.js';

const at = temporaryFolder();

beforeAll(() => {
  const script = fileURLToPath(new URL('reference.py', import.meta.url));
  execFileSync(process.env.HALOCLINE_PYTHON ?? '/usr/bin/python3', [script, at()]);
});

const open = (name: string) => openGrid(at(`${name}.npy`));

onEachBackend('the gallery', ({ run }) => {
  async function errorOf(name: string, field: string, input: string, options: Options) {
    await using start = await open(input);
    await using expected = await open(`${input}-${name}`);
    const simulation = await run(galleryFile(name), { ...options, inputs: { [field]: start } });
    const marked = (cells) => cells.map((cell) => (Number.isNaN(cell) ? -1e6 : cell));
    return largestDifference(marked(await simulation.read(field)), marked(await readAll(expected)));
  }

  // The scan's values run from 0 to about 250.
  describe.each([
    ['gaussian', {}, 2e-4],
    ['median', {}, 0],
    ['sobel', {}, 1e-3],
    ['erosion', {}, 0],
    ['dilation', { radius: 2 }, 0],
    ['perona-malik', {}, 5e-3],
  ])('%s', (name, params, tolerance) => {
    it.each(['scan', 'slice'])('agrees with SciPy or NumPy on a %s of a head', async (input) => {
      expect(await errorOf(name, 'u', input, { params })).toBeLessThanOrEqual(tolerance);
    });
  });

  it.each([
    ['perona-malik', 5e-3],
    ['median', 0],
  ])('%s agrees with NumPy on a masked scan, missing cells too', async (name, tolerance) => {
    expect(await errorOf(name, 'u', 'masked', {})).toBeLessThanOrEqual(tolerance);
  });

  it('gray-scott agrees with a NumPy loop', async () => {
    expect(await errorOf('gray-scott', 'v', 'seeds', { steps: 200 })).toBeLessThan(1e-5);
  });
});
