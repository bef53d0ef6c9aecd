import { readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, it } from 'vitest';
import { cellCount, openGrid, statisticsOf } from '../src/index.js';
import { expectInputError, save, seeded, workspace } from './fixtures.js';

const { at, python } = workspace();
const ours = [
  'a.npy',
  'a.npz',
  'a.nii',
  'a.nii.gz',
  'a.vti',
  'a.tif',
  'a.ome.tif',
  'a.png',
  'a.nrrd',
  'a.mrc',
];
const theirs = ['b.npz', 'b.tif', 'b.h5', 'b.nc'];
const trials = Number(process.env.HALOCLINE_TRIALS ?? 36);

beforeAll(async () => {
  for (const name of ours) await save(at(name), { shape: [30, 20], storedType: 'u16' });
  python(`
import h5py, netCDF4, tifffile
np.savez_compressed('b.npz', ramp(20, 30))
tifffile.imwrite('b.tif', ramp(5, 20, 30), compression='zlib')
with h5py.File('b.h5', 'w') as file: file['a'] = ramp(20, 30)
with netCDF4.Dataset('b.nc', 'w', format='NETCDF3_CLASSIC') as file:
    file.createDimension('x', 600); file.createVariable('a', 'f4', 'x')[:] = ramp(600)
`);
});

describe.each([...ours, ...theirs])('%s', (name) => {
  it('is refused by name when opened, wherever it is cut off', async () => {
    const bytes = readFileSync(at(name));
    for (const length of [
      0,
      3,
      9,
      40,
      ...[0.3, 0.6, 0.9].map((share) => Math.floor(share * bytes.length)),
    ]) {
      writeFileSync(at(`cut-${length}-${name}`), bytes.subarray(0, length));
      await expectInputError(openGrid(at(`cut-${length}-${name}`)), `cut-${length}-${name}`);
    }
  });

  it('is read or refused by name, whichever bytes of its headers change', async () => {
    const random = seeded(5);
    let refusals = 0;
    for (let trial = 0; trial < trials; trial++) {
      const bytes = readFileSync(at(name));
      const place = random(Math.min(400, bytes.length));
      bytes[trial % 3 === 0 ? bytes.length - 1 - place : place] = random(256);
      const path = at(`changed-${trial}-${name}`);
      writeFileSync(path, bytes);
      try {
        await using grid = await openGrid(path);
        if (cellCount(grid.shape) < 1e6) await statisticsOf(grid);
      } catch (error) {
        expect(error, error.stack).toMatchObject({
          inputError: true,
          message: expect.stringContaining(path),
        });
        refusals++;
      }
    }
    expect(refusals).toBeGreaterThan(0);
  });
});

it('refuses headers that claim a petabyte', async () => {
  const npy = readFileSync(at('a.npy'), 'latin1').replace(
    '(20, 30), }' + ' '.repeat(14),
    '(33554432, 16777216), }  ',
  );
  writeFileSync(at('vast.npy'), npy, 'latin1');
  await expectInputError(openGrid(at('vast.npy')), /vast\.npy.*1 PiB/);

  const nifti = readFileSync(at('a.nii'));
  [4, 32767, 32767, 32767, 16].forEach((length, axis) => nifti.writeInt16LE(length, 40 + 2 * axis));
  writeFileSync(at('vast.nii.gz'), gzipSync(nifti));
  await expectInputError(openGrid(at('vast.nii.gz')), /vast\.nii\.gz.*claims 1024 TiB/);
});
