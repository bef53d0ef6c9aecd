import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { createGrid, elementTypes, openGrid } from '../src/index.js';
import { expectRamp, load, ramp, save, seeded, workspace } from './fixtures.js';

const { at, python } = workspace();

const geometry = {
  axes: 'xyzct',
  spacing: [0.2, 0.3, 1.5, null, 40],
  units: ['µm', 'µm', 'µm', null, 'ms'],
  origin: [-3, 6, 0.75],
};

function inImageJ(...names) {
  const program = fileURLToPath(new URL('OpenInImageJ.java', import.meta.url));
  const options = [
    '-Djava.awt.headless=true',
    '-XX:TieredStopAtLevel=1',
    '-cp',
    '/usr/share/java/ij.jar',
  ];
  const output = execFileSync('java', [...options, program, ...names.map(at)], {
    encoding: 'utf8',
  });
  return output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

it('writes hyperstacks that ImageJ opens, with their calibration', async () => {
  // The shapes are x, y, z, c, t, and ImageJ's x, y, c, z, t.
  const files = [
    ...['u8', 'u16', 'i16', 'u32', 'f32'].map((type) => [type, [7, 6, 4, 2, 3], [7, 6, 2, 4, 3]]),
    ['f32', [7, 6, 1, 3, 1], [7, 6, 3, 1, 1]],
    ['u16', [7, 6, 1, 3, 1], [7, 6, 3, 1, 1]],
    ['u16', [7, 6, 5, 3, 1], [7, 6, 3, 5, 1]],
    ['u8', [7, 6, 5, 4, 1], [7, 6, 4, 5, 1]],
    ['u8', [7, 5, 5, 3, 2], [7, 5, 1, 5, 2]],
    ['f32', [7, 6, 1, 1, 5], [7, 6, 1, 1, 5]],
  ];
  for (const [index, [storedType, shape]] of files.entries()) {
    await save(at(`${index}.tif`), { shape, storedType, metadata: geometry });
  }
  const opened = inImageJ(...files.map((_, index) => `${index}.tif`));
  expect(opened.map(({ size, last }) => [size, last])).toEqual(
    files.map(([, shape, size]) => [size, ramp(shape).at(-1)]),
  );
  expect(opened[0]).toMatchObject({
    steps: [0.2, 0.3, 1.5, 40].map((step) => expect.closeTo(step, 12)),
    left: expect.closeTo(-3, 12),
    units: ['microns', 'ms'],
  });
});

it.each(['tif', 'ome.tif'])('writes .%s that tifffile reads alike', async (extension) => {
  const random = seeded(3);
  const files = Array.from({ length: 24 }, (_, index) => ({
    name: `random${index}.${extension}`,
    shape: [2 + random(9), 2 + random(9), 1 + random(3), 1 + random(5), 1 + random(3)],
    storedType: elementTypes[index % elementTypes.length],
  }));
  for (const { name, ...options } of files)
    await save(at(name), { ...options, metadata: geometry });
  const found = python(`
import tifffile
def read(name):
    series = tifffile.TiffFile(name).series[0]
    axes = series.axes.replace('S', 'C')
    array = series.asarray().transpose([axes.index(letter) for letter in 'TCZYX' if letter in axes])
    return [series.kind.lower(), array.dtype.kind + str(8 * array.itemsize), array.shape[::-1], array.ravel()]
show([read(name) for name in ${JSON.stringify(files.map(({ name }) => name))}])`);
  const kind = extension === 'tif' ? 'imagej' : 'ome';
  expect(found).toEqual(
    files.map(({ shape, storedType }) => [
      kind,
      storedType,
      shape.filter((length) => length > 1),
      ramp(shape),
    ]),
  );
});

it('states its geometry in OME-XML', async () => {
  await save(at('film.ome.tif'), { shape: [7, 6, 4, 2, 3], metadata: geometry });
  const pixels = python(`
import tifffile
show(tifffile.xml2dict(tifffile.TiffFile('film.ome.tif').ome_metadata)['OME']['Image']['Pixels'])`);
  expect(pixels).toMatchObject({
    ...{ PhysicalSizeX: 0.2, PhysicalSizeZ: 1.5, PhysicalSizeZUnit: 'µm' },
    ...{ TimeIncrement: 40, TimeIncrementUnit: 'ms', Plane: { PositionX: -3 } },
  });
});

it.each(['tif', 'ome.tif'])('keeps in .%s what is known, and claims no more', async (extension) => {
  async function kept(metadata, shape = [7, 6, 4]) {
    await save(at(`kept.${extension}`), { shape, metadata });
    const { spacing, units, origin, direction } = (await expectRamp(at(`kept.${extension}`), shape))
      .metadata;
    return { spacing, units, origin, direction };
  }
  expect({ ...(await kept(geometry, [7, 6, 4, 2, 3])), axes: geometry.axes }).toEqual(geometry);
  expect(await kept({})).toEqual({});
  for (const spacing of [
    [2.5e-9, 2.5e-9, 2.5e-9],
    [1e-13, 3e12, 1],
    [null, null, 2],
    [1 / 8, 0.7, null],
  ]) {
    expect(await kept({ spacing })).toEqual({ spacing });
  }
  const mirrored = { origin: [1, 2, 3], direction: [-1, 0, 0, 0, 1, 0, 0, 0, 1], frame: 'RAS' };
  expect(await kept({ ...mirrored, spacing: [2, 3, 4] })).toEqual({ spacing: [2, 3, 4] });
});

it('passes units and time to NIfTI, and claims no orientation that a TIFF lost', async () => {
  python(`
import nibabel, tifffile
tifffile.imwrite('cells.tif', ramp(3, 4, 2, 6, 7), imagej=True, resolution=(2, 2), metadata=dict(axes='TZCYX', spacing=3, unit='um', finterval=0.25))
nibabel.save(nibabel.Nifti1Image(ramp(7, 6, 4), np.diag([-2, 3, 4, 1])), 'las.nii')`);
  for (const [from, to] of [
    ['cells.tif', 'cells.nii'],
    ['las.nii', 'las.tif'],
    ['las.tif', 'back.nii'],
  ]) {
    const { values, ...options } = await load(at(from));
    await save(at(to), options, values);
  }
  const found = python(`
import nibabel
cells, back = nibabel.load('cells.nii'), nibabel.load('back.nii').header
assert np.array_equal(cells.get_fdata(), ramp(3, 4, 2, 6, 7).transpose(4, 3, 1, 0, 2))
show([cells.header.get_zooms()[:4], cells.header.get_xyzt_units(), back.get_zooms(), back['sform_code'], back['qform_code']])`);
  expect(found).toEqual([[0.5, 0.5, 3, 0.25], ['micron', 'sec'], [2, 3, 4], 0, 0]);
});

it("puts a map's output where its input was", async () => {
  const source = python(`
import tifffile
keys = (34735, 3, 12, [1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32633])
tags = dict(north=[(33550, 12, 3, [30, 10, 0]), (33922, 12, 6, [0, 0, 0, 1000, 5000, 0])],
            turned=[(34264, 12, 16, [0, 2, 0, 100, 4, 0, 0, 200, 0, 0, 0, 0, 0, 0, 0, 1])])
for name in tags:
    tifffile.imwrite(f'{name}.tif', ramp(6, 9, 2), photometric='minisblack', planarconfig='contig', extratags=[keys, *tags[name], (42113, 2, 0, '-1')])
show([tifffile.TiffFile(f'{name}.tif').geotiff_metadata for name in tags])`);
  for (const name of ['north', 'turned']) {
    const { values, ...options } = await load(at(`${name}.tif`));
    await save(at(`${name}-out.tif`), options, values);
  }
  const written = python(`
import tifffile
files = [tifffile.TiffFile(f'{name}-out.tif') for name in ['north', 'turned']]
assert all(np.array_equal(file.pages[0].asarray(), ramp(6, 9, 2)) and np.isnan(file.pages[0].nodata) for file in files)
show([file.geotiff_metadata for file in files])`);
  expect(written).toEqual(source);
});

it.each(['tif', 'ome.tif'])('writes a .%s of over 4 GiB', async (extension) => {
  // All but one cell is a hole in the file.
  const shape = [1024, 1024, 1100];
  const last = { origin: shape.map((length) => length - 1), size: [1, 1, 1] };
  await using output = await createGrid(at(`vast.${extension}`), { shape, type: 'f32' });
  await output.write(last, Float32Array.of(7));
  await output.commit();
  const found = python(`
import tifffile
array = tifffile.memmap('vast.${extension}')
show([array.shape, float(array[-1, -1, -1]), tifffile.TiffFile('vast.${extension}').is_bigtiff])`);
  expect(found).toEqual([shape.toReversed(), 7, extension !== 'tif']);
  await using grid = await openGrid(at(`vast.${extension}`));
  const cell = new Float32Array(1);
  await grid.read(last, cell);
  expect([grid.shape, cell[0]]).toEqual([shape, 7]);
});
