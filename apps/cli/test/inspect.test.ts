import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { workspace } from './fixtures.js';

const { at, halocline, json, python } = workspace({
  'square.yaml':
    'fields: { u: { boundary: wrap } }\nfunctions: "#warning untested"\nupdate: u = u(-2, 0);\n',
});

it('lists every shipped stencil with a summary', async () => {
  const { stencils } = await json('list');
  const files = readdirSync(new URL('../../../kernels', import.meta.url)).filter((file) =>
    /\.(yaml|cl)$/.test(file),
  );
  expect(stencils.map(({ name }) => name).sort()).toEqual(
    files.map((file) => file.split('.')[0]).sort(),
  );
  expect(stencils.filter(({ summary }) => summary.length < 10)).toEqual([]);
});

it("copies a stencil, never over the user's file, and then prefers the copy", async () => {
  expect(await json('init life')).toEqual({ name: 'life', path: 'life.yaml' });
  const edited = readFileSync(at('life.yaml'), 'utf8').replace(
    /^shape:.*$/m,
    'shape: { x: 5, y: 6 }',
  );
  writeFileSync(at('life.yaml'), edited);
  expect(await halocline('init life')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('exists already'),
  });
  expect((await json('check life')).shape).toEqual([5, 6]);
});

it('checks a stencil with no shape, and reports its warnings', async () => {
  const { stdout, stderr } = await halocline('check square.yaml --json');
  expect(stderr).toMatch(/^warning: square.yaml:2:\d+: untested/);
  const { reach, warnings } = JSON.parse(stdout);
  expect([reach, warnings]).toEqual([
    { low: [2, 0], high: [0, 0] },
    [expect.stringContaining('square.yaml:2:')],
  ]);
});

it('explains the plan and shows the kernels', async () => {
  const { code, stdout } = await halocline('explain heat3d --shape 64x64x64 --slices 1x1x4');
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/^plan +chunks: 4[^]*^schedule [^]*kernel /m),
  ]);
});

it('gives an output the geometry of another file, and prints it', async () => {
  python(`
import nibabel as nib
scan = nib.Nifti1Image(np.zeros((4, 3, 2), 'i2'), nib.affines.from_matvec(np.diag([-2, 3, 4]), [5, 6, 7]))
scan.header.set_xyzt_units('mm'); nib.save(scan, 'scan.nii'); np.save('mask.npy', np.ones((2, 3, 4), 'u1'))`);
  await json('run dilation --in mask.npy --like scan.nii --out mask.nrrd');
  const { stdout } = await halocline('view mask.nrrd --out mask.svg');
  expect(stdout).toMatch(/x 2 mm, y 3 mm, z 4 mm\norigin +\(5, 6, 7\) mm\norientation +LAS\n/);
  expect(readFileSync(at('mask.svg'), 'utf8')).toContain('>z (mm)<');
});

it("loads a format's libraries only for a file that needs them", async () => {
  python(`np.save('few.npy', np.ones(3)); np.savetxt('few.csv', np.ones(3))`);
  const { dependencies } = JSON.parse(
    readFileSync(new URL('../../../packages/grid/package.json', import.meta.url), 'utf8'),
  );
  async function librariesFor(name) {
    // V8's coverage lists every script that ran.
    const folder = at(`scripts-of-${name}`);
    await json(`view ${name} --no-picture`, { NODE_V8_COVERAGE: folder });
    const scripts = readdirSync(folder)
      .flatMap((file) => JSON.parse(readFileSync(`${folder}/${file}`, 'utf8')).result)
      .map(({ url }) => url)
      .join();
    return Object.keys(dependencies).filter((library) =>
      scripts.includes(`node_modules/${library}/`),
    );
  }
  expect(await librariesFor('few.npy')).toEqual([]);
  expect(await librariesFor('few.csv')).toEqual(['@exodus/bytes', 'csv-parse']);
});

it('views a volume', async () => {
  python(
    `a = np.arange(24.).reshape(2, 3, 4); a[0, 0, 0] = np.nan; np.save('volume.npy', a.astype('f2'))`,
  );
  expect(await json('view volume.npy')).toMatchObject({
    shape: [4, 3, 2],
    type: 'f16',
    min: 1,
    max: 23,
    mean: 12,
    nonFinite: 1,
    picture: 'volume.slices.png',
  });
  const [width, height] = python(
    `from PIL import Image; show(Image.open('volume.slices.png').size)`,
  );
  expect(width).toBeGreaterThan(3 * height);
  expect((await halocline('view volume.slices.png --out volume.slices.png')).code).toBe(2);
});
