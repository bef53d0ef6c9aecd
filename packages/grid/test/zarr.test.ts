import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { createGroup, openGrid, openGroup, readAll, wholeBox } from '../src/index.js';
import { expectInputError, expectRamp, load, ramp, save, workspace } from './fixtures.js';
import { expectAgreement } from './references.js';

const folder = workspace();
const { at, python } = folder;
const version2 = [
  'plain',
  'blosc',
  'zstd',
  'lz4',
  'gzip',
  'zlib',
  'nested',
  'big',
  'half',
  'long',
  'filtered',
];

// Debian's zarr-python cannot write version 3.
const byTheSpecification = `
def crc32c(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8): crc = crc >> 1 ^ 0x82F63B78 * (crc & 1)
    return (crc ^ 0xFFFFFFFF).to_bytes(4, 'little')
little = dict(name='bytes', configuration=dict(endian='little'))`;

beforeAll(() => {
  python(`
import zarr, numcodecs as codecs, gzip, itertools
a = ramp(5, 6, 7)
for name, data, options in [
    ('plain', a, dict(compressor=None)), ('blosc', a, {}), ('zstd', a, dict(compressor=codecs.Zstd())),
    ('lz4', a, dict(compressor=codecs.LZ4())), ('gzip', a, dict(compressor=codecs.GZip())),
    ('zlib', a, dict(compressor=codecs.Zlib())), ('nested', a, dict(compressor=None, dimension_separator='/')),
    ('big', a.astype('>i2'), {}), ('half', a.astype('f2'), {}), ('long', a.astype('i8'), dict(fill_value=None)),
    ('filtered', a.astype('i4'), dict(filters=[codecs.Delta('i4')])), ('pickled', a, dict(compressor=codecs.Pickle()))]:
    zarr.save_array(name + '.zarr', data, chunks=(2, 4, 3), **options)
for name, options in (('holes', {}), ('plain-holes', dict(compressor=None)), ('half-holes', dict(dtype='f2'))):
    zarr.open(name + '.zarr', 'w', **dict(dict(shape=4, chunks=2, dtype='f4', fill_value=np.nan), **options))[:2] = [1, 2]
zarr.open('vast.zarr', 'w', shape=(10**5,) * 3, chunks=(10, 10, 10), dtype='f4')
group = zarr.open_group('group.zarr', 'w')
group.array('a/u', ramp(2, 3, 4)).attrs.update(_ARRAY_DIMENSIONS=['time', 'lat', 'lon'], odd=np.nan)
group.array('lat', ramp(3))
zarr.array([0, 3, -9999], dtype='i2', fill_value=-9999, store='packed.zarr').attrs.update(_ARRAY_DIMENSIONS=['x'], scale_factor=0.5)

${byTheSpecification}
def version3(name, codecs, encode):
    a = ramp(4, 8)
    os.makedirs(f'{name}/c/0')
    json.dump(dict(zarr_format=3, node_type='array', shape=a.shape, data_type='float32', fill_value='NaN', codecs=codecs,
        chunk_grid=dict(name='regular', configuration=dict(chunk_shape=[4, 4])), chunk_key_encoding=dict(name='default')), open(f'{name}/zarr.json', 'w'))
    for column in (0, 1): open(f'{name}/c/0/{column}', 'wb').write(encode(a[:, 4 * column:4 * column + 4]))
def sharded(name, checked):
    def encode(shard):
        chunks = [gzip.compress(shard[y:y + 2, x:x + 2].tobytes()) for y in (0, 2) for x in (0, 2)]
        sizes = [len(chunk) for chunk in chunks]
        index = np.array([np.cumsum([0] + sizes[:-1]), sizes], '<u8').T.tobytes()
        return b''.join(chunks) + index + (crc32c(index) if checked else b'')
    inner = dict(chunk_shape=[2, 2], codecs=[little, dict(name='gzip', configuration=dict(level=5))], index_codecs=[little] + [dict(name='crc32c')] * checked)
    version3(name, [dict(name='sharding_indexed', configuration=inner)], encode)
version3('plain3.zarr', [little], lambda chunk: chunk.tobytes())
version3('transposed3.zarr', [dict(name='transpose', configuration=dict(order=[1, 0])), little], lambda chunk: chunk.T.tobytes())
version3('summed3.zarr', [little, dict(name='crc32c')], lambda chunk: chunk.tobytes() + crc32c(chunk.tobytes()))
sharded('checked3.zarr', True); sharded('unchecked3.zarr', False); sharded('cut3.zarr', True)
`);
});

it.each(version2)('reads version 2: %s', (name) => expectRamp(at(`${name}.zarr`), [7, 6, 5]));

it.each(['plain3', 'transposed3', 'summed3', 'checked3', 'unchecked3'])(
  'reads version 3: %s',
  (name) => expectRamp(at(`${name}.zarr`), [8, 4]),
);

it('gives the values that zarr-python does, over types, filters and compressors', () =>
  expectAgreement(
    folder,
    `
import zarr, numcodecs as codecs
for trial in range(150):
    path, shape = f'two{trial}.zarr', sizes(pick(1, 2, 3))
    dtype = np.dtype(pick('<', '>') + pick('?', 'i1', 'u1', 'i2', 'u2', 'i4', 'u4', 'i8', 'u8', 'f2', 'f4', 'f8'))
    filters = [[], [codecs.Shuffle(pick(*(size for size in (1, 2, 4, 8) if size <= dtype.itemsize)))], [codecs.CRC32()], [codecs.Adler32()]]
    if dtype.kind == 'b': filters += [[codecs.PackBits()]] * 3
    else: filters += [[codecs.Delta(dtype)], [codecs.Delta(dtype), codecs.Shuffle(dtype.itemsize)], [codecs.AsType('<f8', dtype)]]
    if dtype.kind == 'i': filters += [[codecs.Delta(dtype, '<i8')]]
    if dtype.kind == 'f': filters += [[codecs.Quantize(1, dtype, '<f4')], [codecs.FixedScaleOffset(3, 10, dtype, '<i2'), codecs.Delta('<i2')]]
    compressor = pick(None, codecs.Blosc(pick('lz4', 'zstd', 'zlib', 'blosclz'), shuffle=pick(0, 1, 2)), codecs.Zstd(), codecs.LZ4(), codecs.GZip(), codecs.Zlib(), codecs.BZ2(), codecs.LZMA())
    array = zarr.open(path, 'w', shape=shape, chunks=sizes(len(shape)), dtype=dtype, order=pick('C', 'F'), filters=pick(*filters), compressor=compressor,
                      fill_value=pick(0, 1, 0.1 if dtype.kind == 'f' else 1), dimension_separator=pick('.', '/'))
    written = pick(1, shape[0]); array[:written] = noise(shape, dtype)[:written]
    case(path, zarr.open(path, 'r')[:], 1e-6 * (dtype.kind == 'f'), spacing=None)
`,
  ));

it('undoes any chain of transposes, shards and compressors of version 3', () =>
  expectAgreement(
    folder,
    `${byTheSpecification}
import itertools, numcodecs
def named(name, **configuration): return dict(name=name, configuration=configuration)
def blocks(data, size):
    for index in np.ndindex(*np.array(data.shape) // size):
        yield index, data[tuple(slice(i * n, (i + 1) * n) for i, n in zip(index, size))]
def chain(shape, depth):
    orders = [rng.permutation(len(shape)).tolist() for _ in range(pick(0, 1, 2))]
    for order in orders: shape = [shape[axis] for axis in order]
    if depth and pick(0, 1):
        size, location = [pick(*(n for n in (1, 2, 3, 4, 6) if length % n == 0)) for length in shape], pick('start', 'end')
        middle = named('sharding_indexed', chunk_shape=size, codecs=chain(size, depth - 1), index_codecs=[little, 'crc32c'], index_location=location)
    else: middle = named('bytes', endian=pick('little', 'big'))
    return [named('transpose', order=order) for order in orders] + [middle] + pick([], [], [named('gzip', level=1)], [named('zstd', level=0), named('crc32c')])
def encode(data, codecs):
    for codec in codecs:
        name, settings = codec['name'], codec['configuration']
        if name == 'transpose': data = data.transpose(settings['order'])
        elif name == 'bytes': data = data.astype(data.dtype.newbyteorder(settings['endian'])).tobytes()
        elif name == 'crc32c': data += crc32c(data)
        elif name != 'sharding_indexed': data = bytes(numcodecs.get_codec(dict(id=name)).encode(data))
        else:
            chunks = [b'' if (block == 7).all() else encode(block, settings['codecs']) for _, block in blocks(data, settings['chunk_shape'])]
            first = (16 * len(chunks) + 4) * (settings['index_location'] == 'start')
            starts = itertools.accumulate(map(len, chunks), initial=first)
            index = np.array([(start, len(chunk)) if chunk else (2**64 - 1,) * 2 for start, chunk in zip(starts, chunks)], '<u8').tobytes()
            parts = [b''.join(chunks), index + crc32c(index)]
            data = b''.join(parts[::-1] if first else parts)
    return data
for trial in range(40):
    path, size = f'three{trial}.zarr', [pick(2, 4, 6) for _ in range(pick(1, 2, 3))]
    data = noise([n * pick(1, 2) for n in size], pick('u1', 'i2', 'i8', 'f2', 'f4', 'f8')); data[:2] = 7
    codecs, shape = chain(size, 2), [length - pick(0, 1) for length in data.shape]
    os.makedirs(path)
    json.dump(dict(zarr_format=3, node_type='array', shape=shape, data_type=data.dtype.name, fill_value=7, codecs=codecs,
        chunk_grid=named('regular', chunk_shape=size), chunk_key_encoding=named('default', separator='.')), open(f'{path}/zarr.json', 'w'))
    for index, block in blocks(data, size): open(f'{path}/c.' + '.'.join(map(str, index)), 'wb').write(encode(block, codecs))
    case(path, data[tuple(map(slice, shape))])
`,
  ));

it('reads OME-Zarr at its full size, with its axes, scale and translation', () =>
  expectAgreement(
    folder,
    `
import zarr
data = ramp(2, 4, 6)
def image(path, data, **multiscale):
    group = zarr.open_group(path, 'w')
    for level in ('0', '1', 'labels/cells/0'): group.array(level, data).attrs['_ARRAY_DIMENSIONS'] = list('tczyx'[-data.ndim:])
    group.attrs['multiscales'] = [multiscale]
def level(path, *scale, **more):
    return dict(path=path, coordinateTransformations=[dict(type=kind, **{kind: value}) for kind, value in dict(scale=scale, **more).items()])
axes = [dict(name='c', type='channel'), dict(name='y', type='space', unit='micrometer'), dict(name='x', type='space', unit='nanometer')]
image('cells.ome.zarr', data, axes=axes, datasets=[level('0', 1, 0.5, 100, translation=[0, 4, 500]), level('1', 1, 1, 200)], coordinateTransformations=[dict(type='scale', scale=[1, 1, 2])])
image('unmeasured.zarr', data, axes=list('tyx'), datasets=[level('0', 1, 1, 1), level('1', 1, 2, 2)])
image('early.zarr', ramp(2, 3, 2, 4, 6), datasets=[dict(path='0'), dict(path='1')])
case('cells.ome.zarr', data, axes='xyc', spacing=[0.2, 0.5, None], units=['µm', 'µm', None], origin=[1, 4, None])
case('cells.ome.zarr/1', data, axes='xyc', spacing=[0.4, 1, None])
case('unmeasured.zarr', data, axes='xyt', spacing=None)
case('early.zarr', ramp(2, 3, 2, 4, 6), axes='xyzct')
`,
  ));

it.each([
  [{ chunk_grid: { name: 'rectilinear' } }, 'the chunk grid rectilinear'],
  [{ storage_transformers: [{ name: 'offset' }] }, 'the storage transformer offset'],
  [{ warp: { must_understand: true } }, 'the extension warp'],
  [{ codecs: [{ name: 'numcodecs.zfpy' }] }, 'the codec zfpy'],
])('refuses %j by name', async (change, feature) => {
  cpSync(at('plain3.zarr'), at('extended.zarr'), { recursive: true });
  const document = JSON.parse(readFileSync(at('plain3.zarr/zarr.json'), 'utf8'));
  writeFileSync(at('extended.zarr/zarr.json'), JSON.stringify({ ...document, ...change }));
  await expectInputError(openGrid(at('extended.zarr')), `${feature}, which is not supported`);
});

it("reads the _FillValue of xarray's version 3, which is in base64", async () => {
  cpSync(at('plain3.zarr'), at('marked.zarr'), { recursive: true });
  const document = JSON.parse(readFileSync(at('plain3.zarr/zarr.json'), 'utf8'));
  const attributes = { _FillValue: 'AAAAAAAA8D8=' };
  writeFileSync(at('marked.zarr/zarr.json'), JSON.stringify({ ...document, attributes }));
  expect((await load(at('marked.zarr'))).values).toEqual(ramp([32]).with(1, NaN));
});

it("keeps the zeros and the NIfTI header of the first release's outputs", async () => {
  const nifti = { sform_code: [4] };
  const saved = { axes: 'xy', spacing: [2, 3], direction: [1, 0, 0, 0, 1, 0, 0, 0, 1] };
  python(`
import zarr
array = zarr.open_group('released.zarr', 'w').array('u', ramp(2, 3), compressor=None, fill_value=0)
array.attrs.update(_ARRAY_DIMENSIONS=['y', 'x'], halocline=${JSON.stringify({ ...saved, nifti })})`);
  const { metadata } = await expectRamp(at('released.zarr/u'), [3, 2]);
  expect(metadata).toEqual({ ...saved, frame: 'RAS', headers: { nifti } });
});

it('writes zeros that xarray takes for zeros, also where nothing was written', async () => {
  await using group = await createGroup(at('zeros.zarr'));
  const array = await group.createArray('u', { shape: [2], type: 'f32' });
  await array.write(wholeBox([2]), Float32Array.of(0, 1));
  await group.createArray('blank', { shape: [2], type: 'i16' });
  await group.commit();
  const opened = python(`
import xarray as xr
dataset = xr.open_zarr('zeros.zarr', consolidated=False, chunks=None)
show([dataset.u.values, dataset.blank.values, os.path.exists('zeros.zarr/blank/0')])`);
  expect(opened).toEqual([[0, 1], [0, 0], true]);
});

it.each(['holes', 'plain-holes', 'half-holes'])(
  'fills a chunk that is left out: %s',
  async (name) => {
    expect((await load(at(`${name}.zarr`))).values).toEqual([1, 2, NaN, NaN]);
  },
);

it.each(['group.zarr', 'group.zarr:a/u', 'group.zarr/a/u'])(
  'finds the array in %s',
  async (name) => {
    expect((await expectRamp(at(name), [4, 3, 2])).metadata.axes).toBe('xyt');
  },
);

it.each(['plain', 'blosc', 'zstd', 'lz4', 'gzip', 'zlib'])(
  'names a %s chunk that is cut off',
  async (name) => {
    cpSync(at(`${name}.zarr`), at(`cut-${name}.zarr`), { recursive: true });
    const chunk = at(`cut-${name}.zarr/1.0.1`);
    truncateSync(chunk, statSync(chunk).size - 10);
    await expectInputError(load(at(`cut-${name}.zarr`)), /cut-.*\.zarr.*1\.0\.1/);
  },
);

it.each(['summed3', 'checked3'])('finds a flipped bit in %s by its checksum', async (name) => {
  cpSync(at(`${name}.zarr`), at(`flipped-${name}.zarr`), { recursive: true });
  const path = at(`flipped-${name}.zarr/c/0/1`);
  const bytes = readFileSync(path);
  bytes[bytes.length - 12] ^= 1;
  writeFileSync(path, bytes);
  await expectInputError(load(at(`flipped-${name}.zarr`)), /flipped-.*c.0.1 .*: its checksum/);
});

it('reads as NaN what xarray has packed as the fill value', async () => {
  expect((await load(at('packed.zarr'))).values).toEqual([0, 1.5, NaN]);
});

it.each([2, 3])('replaces an array of version %i, but never a group', async (zarrFormat) => {
  const path = at(`again${zarrFormat}.zarr`);
  await save(path, { shape: [2], zarrFormat });
  await save(path, { shape: [3], zarrFormat });
  await expectRamp(path, [3]);
  await expectInputError(save(at('group.zarr'), { shape: [3], zarrFormat }), 'would be lost');
  await expectRamp(at('group.zarr:lat'), [3]);
});

it('names a shard that is cut off, an unknown codec and an absurd size', async () => {
  truncateSync(at('cut3.zarr/c/0/1'), 100);

  await expectInputError(load(at('cut3.zarr')), /cut3\.zarr/);
  await expectInputError(load(at('pickled.zarr')), 'the codec pickle, which is not supported');
  await expectInputError(openGrid(at('vast.zarr')), '3.55 PiB');
});

it('writes arrays of several chunks that zarr-python opens', async () => {
  const metadata = { spacing: [0.5, 2, 3] };
  await save(at('out.zarr'), { shape: [2101, 259, 2], storedType: 'u16', metadata });
  const opened = python(`
import zarr
array = zarr.open('out.zarr', 'r')
show([str(array.dtype), array.nchunks, np.array_equal(array[:], ramp(2, 259, 2101))])`);
  expect(opened).toEqual(['uint16', 4, true]);
  await using file = await openGrid(at('out.zarr'));
  expect(file.metadata).toMatchObject(metadata);
});

it('writes version 3 so that another reader agrees', async () => {
  await save(at('out3.zarr'), { shape: [4, 3], zarrFormat: 3 });
  const zarrita = await import('zarrita');
  const { readFile } = await import('node:fs/promises');
  const store = {
    get: (key) => readFile(at(`out3.zarr${key}`)).then((bytes) => new Uint8Array(bytes)),
  };
  const { shape, data } = await zarrita.get(await zarrita.open.v3(store, { kind: 'array' }));
  expect([shape, [...data]]).toEqual([[3, 4], ramp([12])]);
});

describe('a group', () => {
  async function saveGroup(path, step) {
    await using group = await createGroup(path);
    const array = await group.createArray('fields/u', { shape: [2], type: 'f32' });
    await array.write(wholeBox([2]), Float32Array.of(step, 1));
    group.setAttributes({ step });
    await group.commit();
  }

  it('replaces the one before, and opens in zarr-python', async () => {
    mkdirSync(at('run'));
    expect(await openGroup(at('run/state'))).toBeUndefined();
    await saveGroup(at('run/state'), 1);
    await saveGroup(at('run/state'), 2);
    expect(readdirSync(at('run'))).toEqual(['state']);
    const opened = python(
      `import zarr; group = zarr.open('run/state', 'r'); show([group.attrs['step'], group['fields']['u'][:]])`,
    );
    expect(opened).toEqual([2, [2, 1]]);
  });

  it('comes back if its replacement stopped between the two renames', async () => {
    await saveGroup(at('moved'), 3);
    renameSync(at('moved'), at('.moved.previous'));
    const group = await openGroup(at('moved'));
    await using array = await group.openArray('fields/u');
    expect([group.attributes, [...(await readAll(array))]]).toEqual([{ step: 3 }, [3, 1]]);
  });

  it('never replaces a folder of other things', async () => {
    mkdirSync(at('thesis/chapters'), { recursive: true });
    await expectInputError(createGroup(at('thesis')), 'other contents');
    await expectInputError(openGroup(at('thesis')), 'not a Zarr group');
    expect(existsSync(at('thesis/chapters'))).toBe(true);
  });
});
