import { beforeAll, expect, it } from 'vitest';
import { openGrid } from '../src/index.js';
import { expectInputError, load, workspace } from './fixtures.js';
import { expectAgreement } from './references.js';

const folder = workspace();
const { at, python } = folder;
const imports = `
import h5py, numcodecs
from h5py import h5d, h5s, h5t
def typed(file, name, kind, values):
    h5d.create(file.id, name.encode(), kind, h5s.create_simple(values.shape)).write(h5s.ALL, h5s.ALL, values, kind if kind.get_class() == h5t.BITFIELD else None)
def virtual(file, name, source):
    layout = h5py.VirtualLayout((3, 4), 'f4'); layout[:] = h5py.VirtualSource(source, 'a', (3, 4)); file.create_virtual_dataset(name, layout)
`;

beforeAll(() => {
  python(`${imports}
with h5py.File('odd.h5', 'w') as file:
    file['scalar'] = 7.0; file['note'] = 'text'; file['waves'] = np.ones(2, 'c8'); file['table'] = np.ones(2, 'i2,f4')
    file['a'] = file['b'] = ramp(2, 2)
    file.create_dataset('private', (4,), 'f4', compression=40000, allow_unknown_filter=True)
    brain = h5t.IEEE_F32LE.copy(); brain.set_fields(15, 7, 8, 0, 7); brain.set_size(2); typed(file, 'bfloat16', brain, ramp(4))
    virtual(file, 'orphan', 'gone.h5')`);
});

it('gives the values that h5py does, over types, layouts and filters', () =>
  expectAgreement(
    folder,
    `${imports}
for trial in range(50):
    path, shape = f'values{trial}.h5', sizes(pick(1, 2, 3))
    data = noise(shape, pick('<', '>') + pick('?', 'i1', 'u1', 'i2', 'u2', 'i4', 'u4', 'i8', 'u8', 'f2', 'f4', 'f8'))
    chunks = tuple(int(rng.integers(1, length + 1)) for length in shape)
    options = pick({}, {}, dict(chunks=chunks), dict(chunks=chunks, compression=pick('gzip', 'lzf'), shuffle=pick(True, False), fletcher32=pick(True, False)))
    if data.dtype.kind in 'iu' and pick(0, 0, 1): options = dict(scaleoffset=0)
    with h5py.File(path, 'w', libver=pick('earliest', 'latest'), userblock_size=pick(0, 1024)) as file:
        dataset = file.create_dataset('group/u', shape, data.dtype, fillvalue=pick(None, 1), track_order=pick(True, False), track_times=pick(True, False), **options)
        written = pick(0, 1, shape[0], shape[0]); dataset[:written] = data[:written]
    with h5py.File(path) as file: case(path, file['group/u'][:], spacing=None)

with h5py.File('source.h5', 'w') as file: file['pad'] = ramp(9); file['a'] = ramp(3, 4)
with h5py.File('kinds.h5', 'w') as file:
    typed(file, 'bits', h5t.STD_B16BE, noise(5, '>u2'))
    narrow = h5t.STD_I16LE.copy(); narrow.set_precision(12); narrow.set_offset(2); typed(file, 'narrow', narrow, np.array([-2048, -1, 5, 2047]))
    file['long'] = noise(5, np.longdouble)
    file.create_dataset('vectors', (4, 2), '(3,)i2')[...] = noise((4, 2, 3), 'i2')
    file.create_dataset('packed-vectors', (4, 2), '(3,)i2', chunks=(3, 1))[...] = noise((4, 2, 3), 'i2')
    file.create_dataset('names', data=[1, -2], dtype=h5py.enum_dtype(dict(a=1, b=-2), 'i2'))
    file.create_dataset('szip', data=ramp(30, 40), compression='szip'); file.create_dataset('lzf', data=ramp(30, 40), compression='lzf')
    for code, codec in {307: numcodecs.BZ2(), 32001: numcodecs.Blosc(), 32015: numcodecs.Zstd()}.items():
        with h5py.File(f'filter{code}.h5', 'w') as other:
            dataset = other.create_dataset('a', (30, 40), 'f4', chunks=(30, 40), compression=code, allow_unknown_filter=True)
            dataset.id.write_direct_chunk((0, 0), bytes(codec.encode(ramp(30, 40))))
        case(f'filter{code}.h5', ramp(30, 40))
    file['soft'] = h5py.SoftLink('/long'); file['linked'] = h5py.ExternalLink('source.h5', 'a'); file['far'] = h5py.ExternalLink('source.h5', '/')
    virtual(file, 'virtual', 'source.h5')
with h5py.File('kinds.h5') as file:
    for name in [*(name for name in file if name != 'far'), 'far/a']: case('kinds.h5:/' + name, file[name][:], 1e-15)
`,
  ));

it('finds axes and geometry in the attributes that tools use', () =>
  expectAgreement(
    folder,
    `${imports}
data = ramp(2, 3, 4)
with h5py.File('axes.h5', 'w') as file:
    def add(name, **attributes): file[name] = data; file[name].attrs.update(attributes); return file[name]
    add('fiji', element_size_um=[3, 2, 0.5])
    add('picture', CLASS=np.bytes_('IMAGE'), INTERLACE_MODE=np.bytes_('INTERLACE_PIXEL'))
    add('ilastik', axistags=json.dumps(dict(axes=[dict(key=key) for key in 'txy'])))
    scaled = add('scaled'); scaled.dims[0].label = 'time'
    file['across'] = [5, 7, 9, 11]; file['across'].make_scale(); file['across'].attrs['units'] = 'mm'; scaled.dims[2].attach_scale(file['across'])
    file['half'] = data.astype('f2'); file['half'].attrs['_FillValue'] = np.float16(5)
case('axes.h5:fiji', data, spacing=[0.5, 2, 3], units=['µm'] * 3)
case('axes.h5:picture', data.transpose(2, 0, 1), axes='xyc')
case('axes.h5:ilastik', data.transpose(0, 2, 1), axes='xyt')
case('axes.h5:scaled', data, axes='xyt', spacing=[2, None, None], units=['mm', None, None], origin=[5, None, None])
case('axes.h5:half', np.ma.masked_equal(data, 5))
`,
  ));

it('reads a lone number', async () => {
  expect((await load(at('odd.h5:scalar'))).values).toEqual([7]);
});

it.each([
  ['odd.h5', 'holds several arrays'],
  ['odd.h5:note', 'type text'],
  ['odd.h5:waves', 'complex numbers'],
  ['odd.h5:table', 'type record'],
  ['odd.h5:private', /the filter .*40000.*not supported/],
  ['odd.h5:bfloat16', "floats of 16 bits that are not IEEE's"],
  ['odd.h5:orphan', 'gone.h5:a is missing'],
])('refuses %s', (name, message) => expectInputError(openGrid(at(name)), message));
