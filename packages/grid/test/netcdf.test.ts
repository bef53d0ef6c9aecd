import { expect, it } from 'vitest';
import { openGrid } from '../src/index.js';
import { expectInputError, load, ramp, save, workspace } from './fixtures.js';
import { expectAgreement } from './references.js';

const folder = workspace();
const { at, python } = folder;
const imports = `
import netCDF4
kinds = ['NETCDF3_CLASSIC', 'NETCDF3_64BIT_OFFSET', 'NETCDF3_64BIT_DATA', 'NETCDF4_CLASSIC', 'NETCDF4']
def coordinate(file, name, values, dtype='f8', **attributes):
    file.createDimension(name, len(values))
    variable = file.createVariable(name, dtype, (name,)); variable.setncatts(attributes); variable[:] = values
`;

it('gives the values that netCDF4 does, however they are packed or marked as missing', () =>
  expectAgreement(
    folder,
    `${imports}
for trial in range(60):
    kind, path, shape = pick(*kinds), f'values{trial}.nc', sizes(pick(1, 2, 3))
    dtype = pick('i1', 'i2', 'i4', 'f4', 'f8', *(['u1', 'u2', 'u4', 'i8', 'u8'] if kind in kinds[2::2] else []))
    data, names = noise(shape, dtype), 'ijk'[:len(shape)]
    # netCDF4 masks a byte's default fill too, against the advice of the NetCDF guide.
    if dtype == 'i1': data[data == -127] = 0
    some = np.sort(rng.choice(data.ravel(), 2))
    options = dict(fill_value=pick(None, some[0]))
    if kind in kinds[3:]: options.update(zlib=pick(True, False), fletcher32=pick(True, False))
    with netCDF4.Dataset(path, 'w', format=kind) as file:
        for name, length in zip(names, shape): file.createDimension(name, pick(None, length) if name == 'i' else length)
        u = file.createVariable('u', dtype, tuple(names), **options); u.set_auto_maskandscale(False)
        if pick(0, 1): file.createVariable('other', pick('i1', 'i2', 'f8'), ('i',))[:shape[0]] = 1
        u.setncatts(pick({}, {}, dict(missing_value=some[1]), dict(missing_value=some), dict(valid_range=some), dict(valid_min=some[0]), dict(valid_max=some[1])))
        u.setncatts(pick({}, dict(scale_factor=0.25), dict(scale_factor=np.float32(-0.1), add_offset=np.float32(3))))
        written = shape[0] - (pick(0, 1) if data.itemsize > 1 else 0)
        u[:written] = data[:written]
    with netCDF4.Dataset(path) as file: case(path + ':u', file['u'][:], 1e-5)
`,
  ));

it('finds axes by their names and attributes, and geometry in their coordinates', () =>
  expectAgreement(
    folder,
    `${imports}
for trial in range(40):
    path, letters = f'axes{trial}.nc', list(pick('xy', 'xyz', 'xyt', 'xyzt'))
    stored = list(rng.permutation(letters))
    data = noise(sizes(len(letters)), 'f4')
    steps = {letter: pick(0.5, 2, -2.5) if letter != 't' else 6 for letter in letters}
    starts = {letter: pick(0, 60, -7.5) for letter in letters}
    with netCDF4.Dataset(path, 'w', format=pick(*kinds)) as file:
        names = []
        for letter, length in zip(stored, data.shape):
            word = dict(x='longitude', y='latitude', z='depth', t='time')[letter]
            name, attributes = pick((letter, {}), (word, {}), ('d' + letter, dict(axis=letter.upper())), ('e' + letter, dict(standard_name=word)))
            packing = pick({}, dict(dtype='f4'), dict(dtype='i2', scale_factor=0.5, add_offset=10.0))
            units = 'hours since 2000-01-01' if letter == 't' else 'metres'
            coordinate(file, name, starts[letter] + steps[letter] * np.arange(length), units=units, **attributes, **packing)
            names.append(name)
        file.createVariable('u', 'f4', names)[:] = data
    case(path, data.transpose([stored.index(letter) for letter in letters[::-1]]), axes=''.join(letters),
         spacing=[abs(steps[letter]) for letter in letters], units=['h' if letter == 't' else 'm' for letter in letters],
         origin=[starts.get(letter) for letter in 'xyz'], descending=''.join(letter for letter in letters if steps[letter] < 0) or None)

for kind in kinds[::4]:
    with netCDF4.Dataset(kind + '.nc', 'w', format=kind) as file:
        coordinate(file, 'level', [1000, 850, 500], units='hPa'); coordinate(file, 'lat', [1, 2], bounds='edges')
        for name, length in (('number', 2), ('i', 4), ('ends', 2)): file.createDimension(name, length)
        file.createVariable('edges', 'f4', ('lat', 'ends'))
        file.createVariable('bare', 'f4', ('ends', 'i'))[:] = ramp(2, 4)
        file.createVariable('section', 'f4', ('number', 'level', 'lat'))[:] = ramp(2, 3, 2)
        for name, dtype, values, attributes in [
                ('counts', 'i2', [1, -25536, -1, 0], dict(_Unsigned='true', missing_value=np.int16(-1))),
                ('bytes', 'i1', [1, -56, -1, -127], dict(valid_range=np.array([0, 254], 'i2'))),
                ('kelvin', 'i2', [0, 100, 2000, -2000], dict(scale_factor=0.1, add_offset=273.0, valid_range=[150.0, 400.0])),
                ('rows', 'i2', [0] * 4, dict(scale_factor=[1.0, 2.0]))]:
            variable = file.createVariable(name, dtype, ('i',)); variable[:] = values; variable.setncatts(attributes)
    case(kind + '.nc:bare', ramp(2, 4), spacing=None, origin=None, direction=None)
    case(kind + '.nc', ramp(2, 3, 2), axes='xyu', spacing=[1, None, None], descending='y')
    case(kind + '.nc:counts', [1, 40000, np.nan, 0])
    case(kind + '.nc:bytes', [1, 200, np.nan, 129])
    case(kind + '.nc:kelvin', [273, 283, np.nan, np.nan], 1e-9)
`,
  ));

it('keeps integers as integers unless one is missing, and names what it cannot read', async () => {
  python(`${imports}
with netCDF4.Dataset('labels.nc', 'w', format=kinds[0]) as file:
    file.createDimension('x', 2); file.history = 'long' * 50000
    file.createVariable('whole', 'i4', 'x')[:] = [1, 2]; file.createVariable('holed', 'i4', 'x')[0] = 1
    file.createVariable('text', 'S1', 'x'); file.createVariable('rows', 'i2', 'x').scale_factor = [1.0, 2.0]
open('old.hdf', 'wb').write(bytes([14, 3, 19, 1]) + bytes(100))`);
  expect(await load(at('labels.nc:whole'))).toMatchObject({ type: 'i32', values: [1, 2] });
  expect(await load(at('labels.nc:holed'))).toMatchObject({ type: 'f64', values: [1, NaN] });
  await expectInputError(openGrid(at('labels.nc:text')), 'type text');
  await expectInputError(openGrid(at('labels.nc:rows')), 'scale_factor');
  await expectInputError(openGrid(at('old.hdf')), 'HDF4, which is not supported');
});

it("reads xarray's encodings in NetCDF and Zarr as it does", () =>
  expectAgreement(
    folder,
    `
import xarray as xr
for trial in range(12):
    data = noise(sizes(3), 'f4'); data[data > 100] = np.nan; data[0, 0, 0] = 0
    days, rows, columns = data.shape
    coordinates = dict(time=np.datetime64('2020-01-01') + np.arange(days) * np.timedelta64(2, 'D'), lat=60 - 2.5 * np.arange(rows), lon=np.arange(columns))
    encoding = dict(u=pick({}, dict(_FillValue=-9999), dict(_FillValue=None), dict(dtype='i2', scale_factor=0.1, _FillValue=-9999), dict(dtype='i2', add_offset=1000, _FillValue=0), dict(dtype='i4', _FillValue=-1)))
    dataset, path = xr.Dataset(dict(u=(('time', 'lat', 'lon'), data)), coordinates), f'xarray{trial}' + pick('.nc', '.zarr')
    if path.endswith('.nc'): dataset.to_netcdf(path, engine=pick('scipy', 'netcdf4'), encoding=encoding)
    else: dataset.to_zarr(path, encoding=encoding)
    opened = xr.open_dataset(path, engine='netcdf4' if path.endswith('.nc') else 'zarr')
    case(path, opened.u.values, 1e-5, axes='xyt', spacing=[1, 2.5, 2], units=[None, None, 'd'], origin=[0, 60, None], descending='y')
`,
  ));

it('writes NetCDF-4 and HDF5 that xarray, netCDF4 and h5py open, with their geometry', async () => {
  python(`
import xarray as xr
coordinates = dict(time=np.array(['2020-01-01', '2020-03-01', '2020-03-02'], 'M8[ns]'), lon=np.arange(4, dtype='f4') * 0.1, lat=('lat', [60, 57.5], dict(units='degrees_north')))
xr.Dataset(dict(u=(('time', 'lon', 'lat'), ramp(3, 4, 2))), coordinates).to_netcdf('weather.nc')`);
  const weather = await load(at('weather.nc'));
  const scan = {
    axes: 'xyzc',
    spacing: [0.5, 2, 3, null],
    units: ['µm', 'µm', 'µm', null],
    origin: [1, 2, 3],
    direction: [0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1],
    frame: 'RAS',
  };
  for (const extension of ['nc', 'h5']) {
    const { shape, metadata, values } = weather;
    await save(at(`again.${extension}`), { shape, metadata, arrayName: 'u' }, values);
    await save(at(`scan.${extension}`), { shape: [4, 3, 2, 2], metadata: scan, arrayName: 'x' });
    await save(at(`plain.${extension}`), { shape: [700, 400], storedType: 'u16' });
    expect((await load(at(`again.${extension}`))).metadata).toEqual(metadata);
    expect((await load(at(`scan.${extension}`))).metadata).toMatchObject(scan);
    const plain = await load(at(`plain.${extension}`));
    expect([plain.type, plain.metadata.spacing]).toEqual(['u16', undefined]);
    expect(plain.values.join()).toBe(ramp([700, 400]).join());
  }
  const opened = python(`
import h5py, netCDF4, xarray as xr
def facts(extension):
    again, scan, plain = (xr.open_dataset(name + extension, engine='netcdf4') for name in ('again', 'scan', 'plain'))
    return [again.u.equals(xr.open_dataset('weather.nc').u), again.lat.units, scan.x.dims, scan.z.values, scan.z.units,
            list(plain.variables), np.array_equal(plain['values'], ramp(400, 700))]
with netCDF4.Dataset('plain.nc', 'a') as file: file.note = 'It can be added to.'; model = file.data_model
show([facts('.nc'), facts('.h5'), model, h5py.File('scan.h5')['x'].attrs['element_size_um']])`);
  const facts = [
    true,
    'degrees_north',
    ['channel', 'z', 'y', 'x_'],
    [3, 6],
    'micrometer',
    ['values'],
    true,
  ];
  expect(opened).toEqual([facts, facts, 'NETCDF4', [3, 2, 0.5]]);
});

it('believes the coordinates once another program has cut our output', async () => {
  await save(at('whole.nc'), { shape: [6, 4], metadata: { spacing: [0.5, 2], origin: [1, 0, 0] } });
  python(
    `import xarray as xr; xr.open_dataset('whole.nc').isel(x=slice(1, None, 2)).to_netcdf('cut.nc')`,
  );
  expect((await load(at('cut.nc'))).metadata).toMatchObject({
    spacing: [1, 2],
    origin: [1.5, 0, null],
  });
});

it.each(['nc', 'h5', 'zarr'])("takes no integer in our .%s for NetCDF's fill", async (ending) => {
  await save(at(`full.${ending}`), { shape: [2], type: 'u16' }, [0, 65535]);
  expect((await load(at(`full.${ending}`))).values).toEqual([0, 65535]);
});
