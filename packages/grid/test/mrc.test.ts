import { expect, it } from 'vitest';
import { expectInputError, load, ramp, save, workspace } from './fixtures.js';
import { expectAgreement } from './references.js';

const folder = workspace();
const { at, python } = folder;

it('gives the values and places that mrcfile does, over its options', () =>
  expectAgreement(
    folder,
    `
import mrcfile
for trial in range(80):
    kind, packed = pick('image', 'images', 'volume', 'volume', 'volumes'), pick(None, None, 'gzip')
    path = f'trial{trial}.' + pick('mrc', 'map') + ('.gz' if packed else '')
    values = noise(sizes(dict(image=2, volumes=4).get(kind, 3)), pick('<', '>') + pick('i1', 'u1', 'i2', 'u2', 'f2', 'f4'))
    steps, origin, start, order = rng.choice([0.83, 2, 13.5], 3), rng.integers(1, 90, 3) / 4, rng.integers(1, 9, 3), np.arange(3)
    with mrcfile.new(path, compression=packed) as file:
        file.set_data(values); header = file.header
        if kind == 'images': file.set_image_stack()
        if pick(0, 1): file.set_extended_header(noise(24, 'u1'))
        file.voxel_size = tuple(steps)
        if kind == 'volume' and pick(0, 1):
            order = rng.permutation(3); header.mapc, header.mapr, header.maps = order + 1
            header.nxstart, header.nystart, header.nzstart = start
            origin = start[np.argsort(order)] * steps
        else: header.origin = tuple(origin)
    with mrcfile.open(path) as file: values = file.data.transpose(2 - np.argsort(order)[::-1]) if kind == 'volume' else file.data
    axes = dict(image='xy', images='xyt', volume='xyz', volumes='xyzt')[kind]
    case(path, values, axes=axes, origin=origin, spacing=[dict(zip('xyz', steps)).get(axis) for axis in axes], units=[None if axis == 't' else 'Å' for axis in axes])
mrcfile.write('bare.mrc', ramp(2, 3, 4)); case('bare.mrc', ramp(2, 3, 4), spacing=None, origin=None)
`,
  ));

it("reads IMOD's unsigned bytes, and cells of four bits", async () => {
  python(`
import mrcfile
def patched(name, cells, **words):
    mrcfile.write(name, np.zeros((2, 3), 'i1')); header = np.fromfile(name, '<i4', 256)
    for word, value in words.items(): header[int(word[1:]) - 1] = value
    open(name, 'wb').write(header.tobytes() + bytes(cells))
patched('bytes.mrc', [0, 1, 2, 3, 200, 255], w39=1146047817, w40=0)
patched('halves.mrc', [0x21, 0x03, 0x54, 0x0f], w4=101)
mrcfile.write('complex.mrc', np.zeros((2, 3), 'c8'))`);
  expect((await load(at('bytes.mrc'))).values).toEqual([0, 1, 2, 3, 200, 255]);
  expect((await load(at('halves.mrc'))).values).toEqual([1, 2, 3, 4, 5, 15]);
  await expectInputError(load(at('complex.mrc')), 'complex numbers');
});

it('writes files that mrcfile finds valid, in ångströms', async () => {
  const metadata = { spacing: [0.5, 2, 3], units: ['nm', 'nm', 'nm'], origin: [1, 2, -3] };
  await save(at('volume.mrc'), { shape: [4, 3, 2], metadata });
  await save(
    at('images.mrc'),
    { shape: [2, 1, 2], storedType: 'u8', metadata: { axes: 'xyt' } },
    [-1, 1.5, 200, 300],
  );
  await save(at('volumes.mrc'), { shape: [4, 3, 2, 2], storedType: 'i16' });
  const opened = python(`
import io, mrcfile
def facts(name):
    with mrcfile.open(name) as file:
        return [mrcfile.validate(name, io.StringIO()), file.is_image_stack(), file.data.shape, file.voxel_size, file.header.origin, file.data.ravel()]
show([facts(name + '.mrc') for name in ('volume', 'images', 'volumes')])`);
  const none = [0, 0, 0];
  expect(opened).toEqual([
    [true, false, [2, 3, 4], [5, 20, 30], [10, 20, -30], ramp([24])],
    [true, true, [2, 1, 2], none, none, [0, 2, 200, 255]],
    [true, false, [2, 2, 3, 4], none, none, ramp([48])],
  ]);
});

it('claims no unit that was unknown, and refuses what the format cannot hold', async () => {
  await save(at('unitless.mrc'), { shape: [4, 3], metadata: { spacing: [0.5, 2] } });
  const { spacing, units } = (await load(at('unitless.mrc'))).metadata;
  expect([spacing, units]).toEqual([[0.5, 2], undefined]);
  await expectInputError(save(at('wide.mrc'), { shape: [2], type: 'f64' }), 'cannot hold f64');
  await expectInputError(save(at('many.mrc'), { shape: [2, 2, 2, 2, 2] }), 'one axis beside');
});
