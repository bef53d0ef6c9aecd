import { beforeAll, expect, it } from 'vitest';
import { openGrid } from '../src/index.js';
import { expectInputError, expectRamp, load, workspace } from './fixtures.js';

const { at, python } = workspace();
const netcdfKinds = ['NETCDF3_CLASSIC', 'NETCDF3_64BIT_OFFSET', 'NETCDF4'];
const numberTypes = ['u1', '>i2', 'i8', 'f2', '>f4', 'f8'];

beforeAll(() => {
  python(`
import h5py, netCDF4
with h5py.File('types.h5', 'w') as file:
    for code in ${JSON.stringify(numberTypes)}: file['group/' + code] = ramp(3, 4, dtype=code)
    file['mask'] = np.array([True, False]); file['scalar'] = 7.0; file['note'] = 'text'
    file.create_dataset('lzf', data=ramp(30, 40), compression='lzf')
with h5py.File('scan.h5', 'w') as file:
    file.create_dataset('scan', data=ramp(2, 3, 4), compression='gzip', shuffle=True).attrs['element_size_um'] = [3, 2, 0.5]
for kind in ${JSON.stringify(netcdfKinds)} + ['NETCDF3_64BIT_DATA']:
    with netCDF4.Dataset(kind + '.nc', 'w', format=kind) as file:
        for name, values in (('time', [0, 6]), ('lat', [10, 9.5, 9]), ('lon', [0, 2, 4])):
            file.createDimension(name, None if name == 'time' else len(values))
            file.createVariable(name, 'f8', name)[:] = values
        sst = file.createVariable('sst', 'i2', ('time', 'lat', 'lon'), fill_value=-999)
        sst.scale_factor = 0.5; sst.add_offset = 10.0
        sst[:] = np.ma.masked_equal(ramp(2, 3, 3), 17)
        counts = file.createVariable('counts', 'i2', 'lon', fill_value=-1)
        counts._Unsigned = 'true'; counts.set_auto_maskandscale(False)
        counts[:] = np.array([1, 40000, 65535], 'u2').view('i2')
with netCDF4.Dataset('lone.nc', 'w', format='NETCDF3_CLASSIC') as file:
    file.createDimension('y', None); file.createDimension('x', 3)
    file.createVariable('a', 'i1', ('y', 'x'))[:] = ramp(2, 3)
`);
});

it.each(numberTypes)('reads a dataset of %s', (code) =>
  expectRamp(at(`types.h5:/group/${code}`), [4, 3]),
);

it('reads booleans and lone numbers', async () => {
  expect((await load(at('types.h5:mask'))).values).toEqual([1, 0]);
  expect((await load(at('types.h5:scalar'))).values).toEqual([7]);
});

it('takes the only dataset, with its spacing', async () => {
  expect((await expectRamp(at('scan.h5'), [4, 3, 2])).metadata.spacing).toEqual([0.5, 2, 3]);
});

it.each(netcdfKinds)('unpacks %s, with time as a batch', async (kind) => {
  expect(await load(at(`${kind}.nc`))).toMatchObject({
    shape: [3, 3, 2],
    values: [...Array(17).keys(), NaN],
    metadata: { axes: 'xyt', spacing: [2, 0.5, 6] },
  });
});

it.each(netcdfKinds)('reads integers of %s that are marked as unsigned', async (kind) => {
  expect((await load(at(`${kind}.nc:counts`))).values).toEqual([1, 40000, NaN]);
});

it('reads a lone record variable, whose records are not padded', () =>
  expectRamp(at('lone.nc'), [3, 2]));

it.each([
  ['types.h5', 'holds several arrays'],
  ['types.h5:lzf', 'plug-in "lzf"'],
  ['NETCDF3_64BIT_DATA.nc', 'nccopy'],
])('refuses %s', (name, message) => expectInputError(openGrid(at(name)), message));
