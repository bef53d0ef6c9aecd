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

const { at, python } = workspace();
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

beforeAll(() => {
  python(`
import zarr, numcodecs as codecs, gzip, itertools
a = ramp(5, 6, 7)
for name, data, options in [
    ('plain', a, dict(compressor=None)), ('blosc', a, {}), ('zstd', a, dict(compressor=codecs.Zstd())),
    ('lz4', a, dict(compressor=codecs.LZ4())), ('gzip', a, dict(compressor=codecs.GZip())),
    ('zlib', a, dict(compressor=codecs.Zlib())), ('nested', a, dict(compressor=None, dimension_separator='/')),
    ('big', a.astype('>i2'), {}), ('half', a.astype('f2'), {}), ('long', a.astype('i8'), dict(fill_value=None)),
    ('filtered', a.astype('i4'), dict(filters=[codecs.Delta('i4')])), ('lzma', a, dict(compressor=codecs.LZMA()))]:
    zarr.save_array(name + '.zarr', data, chunks=(2, 4, 3), **options)
for name, options in (('holes', {}), ('plain-holes', dict(compressor=None)), ('half-holes', dict(dtype='f2'))):
    zarr.open(name + '.zarr', 'w', **dict(dict(shape=4, chunks=2, dtype='f4', fill_value=np.nan), **options))[:2] = [1, 2]
zarr.open('vast.zarr', 'w', shape=(10**5,) * 3, chunks=(10, 10, 10), dtype='f4')
group = zarr.open_group('group.zarr', 'w')
group.array('a/u', ramp(2, 3, 4)).attrs.update(_ARRAY_DIMENSIONS=['time', 'lat', 'lon'], odd=np.nan)
group.array('lat', ramp(3))
zarr.array([0, 3, -9999], dtype='i2', fill_value=-9999, store='packed.zarr').attrs.update(_ARRAY_DIMENSIONS=['x'], scale_factor=0.5)

# Version 3, from its specification: Debian's zarr-python is older.
def crc32c(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8): crc = crc >> 1 ^ 0x82F63B78 * (crc & 1)
    return (crc ^ 0xFFFFFFFF).to_bytes(4, 'little')
little = dict(name='bytes', configuration=dict(endian='little'))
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
  await expectInputError(load(at(`flipped-${name}.zarr`)), /flipped-.*chunk 0\.\d: its checksum/);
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
  await expectInputError(load(at('lzma.zarr')), 'lzma');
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
