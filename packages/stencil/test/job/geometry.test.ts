import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { openGrid, readAll } from '@halocline/grid';
import { beforeAll, expect, test } from 'vitest';
import { createSimulation, runJob } from '../../src/index.js';
import { onEachBackend } from '../rig/backends.js';
import { temporaryFolder } from '../rig/folder.js';

const at = temporaryFolder();

beforeAll(() => {
  const code = `
import netCDF4, nibabel as nib, numpy as np
latitude = 60 - 2.5 * np.arange(4)
u = np.outer(3 * latitude, [1, 1, 1]).astype('f4')
for name in ('north', 'bare'):
    with netCDF4.Dataset(name + '.nc', 'w', format='NETCDF3_CLASSIC') as file:
        file.createDimension('lat', 4); file.createDimension('lon', 3)
        if name == 'north': file.createVariable('lat', 'f8', 'lat')[:] = latitude
        file.createVariable('u', 'f4', ('lat', 'lon'))[:] = u
np.save('plain.npy', u); np.save('two.npy', [u, 2 * u])
for name, steps in dict(ras=[2, 3, 4], las=[-2, 3, 4], finer=[1, 3, 4]).items():
    image = nib.Nifti1Image(u.T, nib.affines.from_matvec(np.diag(steps), [5, 6, 7]))
    image.header.set_xyzt_units('mm'); nib.save(image, name + '.nii')
nib.save(nib.Nifti1Image(u, np.eye(4)), 'turned.nii')`;
  execFileSync(process.env.HALOCLINE_PYTHON ?? '/usr/bin/python3', ['-c', code], { cwd: at('') });
});

async function load(name) {
  await using file = await openGrid(at(name));
  return { ...file.metadata, cells: [...(await readAll(file))] };
}

const rows = (...values) => values.flatMap((value) => [value, value, value]);
const slope = {
  spacing: [0.01, 0.5],
  fields: { u: { boundary: 'nearest' }, v: {} },
  update: 'u = (u(0, 1) - u) / dy;',
};

onEachBackend('geometry through a run', (rig) => {
  const run = async ([u, v], outputs, options = {}) =>
    runJob(slope, {
      context: await rig.context(),
      schedule: 'plain',
      inputs: Object.entries({ u, v }).flatMap(([name, path]) =>
        path ? { name, path: at(path) } : [],
      ),
      outputs: Object.entries(outputs).map(([name, path]) => ({ name, path: at(path) })),
      onWarning: () => {},
      ...options,
    });

  test("takes the stencil's spacing where the input has none, and writes the one used", async () => {
    await run(['bare.nc'], { u: 'stated.nii' });
    expect(await load('stated.nii')).toMatchObject({
      spacing: [Math.fround(0.01), 0.5],
      cells: rows(-15, -15, -15, 0),
    });
    await run(['ras.nii'], { u: 'set.nii' }, { params: { dy: 0.5 } });
    expect(await load('set.nii')).toMatchObject({
      spacing: [2, 0.5],
      units: ['mm', 'mm'],
      origin: [5, 6, 7],
    });
    await expect(run(['ras.nii'], {}, { params: { dy: -1 } })).rejects.toThrow('must be positive');
  });

  test('reverses a descending axis of every input, and restores it', async () => {
    await run(['north.nc', 'plain.npy'], { u: 'slope.nc', v: 'same.npy' });
    expect(await load('slope.nc')).toMatchObject({
      spacing: [0.01, 2.5],
      coordinates: { y: { name: 'lat', values: [60, 57.5, 55, 52.5] } },
      cells: rows(0, 3, 3, 3),
    });
    expect((await load('same.npy')).cells).toEqual(rows(180, 172.5, 165, 157.5));

    await using u = await openGrid(at('north.nc'));
    await using simulation = await createSimulation(slope, {
      context: await rig.context(),
      inputs: { u },
      schedule: 'plain',
      onWarning: () => {},
    });
    await simulation.step();
    expect([...(await simulation.read('u'))]).toEqual(rows(0, 3, 3, 3));
  });

  test('resumes a checkpoint with its axes as they were, reversed or not', async () => {
    const path = at(`${rig.backend}.zarr`);
    const resume = () =>
      run(['north.nc'], { u: 'resumed.npy' }, { checkpoint: { path, resume: true } });
    await run(['north.nc'], {}, { checkpoint: { path } });
    await resume();
    expect((await load('resumed.npy')).cells).toEqual(rows(0, 3, 3, 3));

    // As the first release saved it.
    const attributes = JSON.parse(readFileSync(`${path}/.zattrs`, 'utf8'));
    delete attributes.halocline.identity.reversed;
    writeFileSync(`${path}/.zattrs`, JSON.stringify(attributes));
    await resume();
    expect((await load('resumed.npy')).cells).toEqual(rows(3, 3, 3, 0));
  });

  test('refuses inputs that disagree, and takes geometry from the one that has any', async () => {
    await expect(run(['ras.nii', 'las.nii'], {})).rejects.toThrow(
      /orientation is RAS in .* but LAS/,
    );
    await expect(run(['ras.nii', 'finer.nii'], {})).rejects.toThrow(
      /along x is 2 mm in .* but 1 mm/,
    );
    await run(['plain.npy', 'las.nii'], { u: 'second.nii' });
    expect(await load('second.nii')).toEqual({
      ...(await load('las.nii')),
      cells: rows(-2.5, -2.5, -2.5, 0),
    });
  });

  test("gives a probe's outputs its times and places, and each member its own traces", async () => {
    const probed = {
      ...slope,
      spacing: [10, 10],
      params: { dt: 0.002 },
      update: 'u += 500 * dt;',
      probes: { line: { value: 'u', from: [0, 1], to: [2, 1], count: 3, every: 2 } },
      steps: 4,
    };
    const probe = async (input, output, axes) =>
      runJob(probed, {
        context: await rig.context(),
        schedule: 'plain',
        axes,
        inputs: [{ path: at(input) }],
        outputs: [{ name: 'line', path: at(output) }],
        onWarning: () => {},
      });
    await probe('plain.npy', 'one.sgy');
    expect(await load('one.sgy')).toMatchObject({
      spacing: [10, 0.004],
      origin: [0, 0.004, null],
      cells: rows(174.5, 176.5),
    });
    await probe('two.npy', 'two.sgy', 'tyx');
    expect((await load('two.sgy')).cells).toEqual(rows(174.5, 347, 176.5, 349));
  });

  test('gives the outputs the geometry of another file', async () => {
    await run(['ras.nii'], { u: 'like.nii' }, { like: at('las.nii') });
    expect(await load('like.nii')).toEqual({
      ...(await load('las.nii')),
      cells: rows(-2.5, -2.5, -2.5, 0),
    });
    await expect(run(['ras.nii'], {}, { like: at('plain.npy') })).rejects.toThrow(
      'states no spacing',
    );
    await expect(run(['ras.nii'], {}, { like: at('turned.nii') })).rejects.toThrow('it is 4x3');
  });
});
