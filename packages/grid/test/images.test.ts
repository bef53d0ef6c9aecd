import { mkdirSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { inSliceOrder } from '../src/files/slice-order.js';
import { openGrid, readAll } from '../src/index.js';
import { expectInputError, load, ramp, save, workspace } from './fixtures.js';
import { casesFrom, expectCases } from './references.js';

const space = workspace();
const { at, python } = space;
let cases;

beforeAll(() => {
  cases = casesFrom(
    space,
    `
import png, tifffile
from PIL import Image, ImageCms, ImageOps
def with_chunk(path, name, content):
    chunks = list(png.Reader(path).chunks())
    with open(path, 'wb') as file: png.write_chunks(file, [chunks[0], (name, content), *chunks[1:]])
for interlace in [False, True]:
    for channels, bits in [(1, 1), (1, 2), (1, 4), *[(channels, bits) for channels in [1, 2, 3, 4] for bits in [8, 16]]]:
        array, path = noise((11, 13, channels), 'u2', bits), f'png{channels}-{bits}-{interlace}.png'
        options = dict(transparent=(1,) * channels) if channels % 2 and interlace else dict(gamma=0.7)
        writer = png.Writer(13, 11, greyscale=channels < 3, alpha=channels % 2 == 0, bitdepth=bits, interlace=interlace, **options)
        with open(path, 'wb') as file: writer.write(file, array.reshape(11, -1).tolist())
        image_case(path, array, 'yxc', spacing=None)
    for bits in [1, 2, 4, 8]:
        indices, levels, path = noise((11, 13), bits=bits), noise((2 ** bits, 1 if bits == 4 else 3)), f'png-palette{bits}-{interlace}.png'
        palette = [(*np.resize(level, 3).tolist(), 9) for level in levels]
        with open(path, 'wb') as file: png.Writer(13, 11, palette=palette, bitdepth=bits, interlace=interlace).write(file, indices.tolist())
        image_case(path, levels[indices], 'yxc')
photo = Image.fromarray(noise((5, 6, 3))).resize((29, 21), Image.BICUBIC)
photo.save('png-dpi.png', dpi=(300, 300)); image_case('png-dpi.png', np.array(photo), 'yxc', spacing=None)
photo.save('png-scale.png'); with_chunk('png-scale.png', b'sCAL', b'\\x010.002\\x000.5')
image_case('png-scale.png', np.array(photo), 'yxc', spacing=[0.002, 0.5, None], units=['m', 'm', None])

profile = ImageCms.ImageCmsProfile(ImageCms.createProfile('sRGB')).tobytes()
for trial in range(18):
    path = f'jpeg{trial}.' + pick('jpg', 'JPEG')
    photo.convert(['L', 'RGB', 'CMYK'][trial % 3]).save(path, quality=pick(40, 95), subsampling=pick(0, 1, 2), progressive=pick(False, True), dpi=(72, 72), icc_profile=pick(b'', profile))
    image_case(path, np.atleast_3d(Image.open(path)), 'yxc', spacing=None)
for path, kind in [('jpeg-misnamed.png', 'JPEG'), ('png-misnamed.jpg', 'PNG')]:
    photo.save(path, kind); image_case(path, np.array(Image.open(path)), 'yxc')
for orientation in range(1, 9):
    for path in [f'turned{orientation}.jpg', f'turned{orientation}.png']:
        exif = Image.Exif(); exif[274] = orientation
        photo.save(path, exif=exif); image_case(path, np.array(ImageOps.exif_transpose(Image.open(path))), 'yxc')

volume = noise((11, 3, 5))
def folder(name, *files):
    os.mkdir(name)
    for file, plane in zip(files, volume): Image.fromarray(plane).save(f'{name}/{file}')
    return np.array([np.array(Image.open(f'{name}/{file}')) for file in files])
folder('stack', *[f's{z}.png' for z in range(11)])
for path in ['stack', 'stack/*.png', 'stack/s{z}.png']: image_case(path, volume, 'zyx')
image_case('stack-mixed', folder('stack-mixed', 's0.png', 's1.jpg', 's2.TIF'), 'zyx')
for name, steps in [('stack-spaced', [2, 2]), ('rescaled', [2, 4])]:
    os.mkdir(name)
    for z, step in enumerate(steps): tifffile.imwrite(f'{name}/{z}.tif', volume[z], imagej=True, resolution=(1 / step,) * 2, metadata=dict(unit='nm'))
image_case('stack-spaced', volume[:2], 'zyx', spacing=[2, 2, None], units=['nm', 'nm', None])

folder('twins', 's0.png', 's0.jpg'); folder('unread', 's0.png', 's1.bmp', 's2.png')
folder('uneven', 'a.png'); Image.fromarray(volume[0].T).save('uneven/b.png')
photo.save('sizes.tif', save_all=True, append_images=[photo, Image.fromarray(volume[0])])
photo.save('film.png', save_all=True, append_images=[photo.rotate(90)])
photo.save('calibrated.png'); with_chunk('calibrated.png', b'pCAL', bytes(20))
photo.resize((200, 200)).save('hollow.jpg')
whole = open('hollow.jpg', 'rb').read()
open('hollow.jpg', 'wb').write(whole[:len(whole) // 2] + whole[-2:])`,
  );
});

it.each([
  ['PNG of every colour type and depth, interlaced or not', 'png'],
  ['JPEG as Pillow does', 'jpeg'],
  ['each EXIF orientation upright', 'turned'],
  ['folders and patterns as stacks', 'stack'],
])('reads %s', (_, prefix) => expectCases(space, cases, prefix));

it.each([
  'z-1.5 z-0.5 z0.25 z0.5',
  'slice-1 slice-2 slice-10',
  'z_-10 z_-2 z_-1',
  'scan1.1 scan1.2 scan1.10',
  'scan1.9 scan1.10 scan1.11',
  'z0.0 z0.25 z0.5 z1.0 z10.0',
  'z-0.50 z0.05 z0.10',
  '2024-01-09 2024-01-10 2024-02-01',
  'a a2 a10 b1',
  't1e-05 t0.001 t0.01',
])('orders the slices %s', (stems) => {
  const names = stems.split(' ').map((stem) => `${stem}.png`);
  expect(inSliceOrder(names.toReversed())).toEqual(names);
});

it.each([
  ['uneven', /a\.png is 5x3 u8, but .*b\.png is 3x5 u8/],
  ['rescaled', 'differ in their spacing'],
  ['twins', 's0.jpg and s0.png are one slice'],
  ['unread', 's1.bmp is one of its slices'],
  ['stack/*.tif', 'no file matches'],
  ['stack:2', 'no array named 2'],
  ['sizes.tif', '0 (2 × 29x21 u8 with 3 samples), 1 (1 × 5x3 u8)'],
  ['film.png', 'uses animation'],
  ['calibrated.png', 'uses a pCAL calibration'],
  ['hollow.jpg', 'hollow.jpg cannot be read as JPEG'],
])('refuses %s', (name, message) => expectInputError(openGrid(at(name)).then(readAll), message));

it('writes images that Pillow opens', async () => {
  mkdirSync(at('out'));
  const colour = { shape: [5, 2, 3], metadata: { axes: 'xyc' } };
  const scaled = { spacing: [2, 500], units: ['mm', 'mm'] };
  await save(at('out/deep.png'), { shape: [5, 3], storedType: 'u16', metadata: scaled });
  await save(at('out/s{z:02}.png'), { shape: [5, 3, 2], storedType: 'u8' });
  await save(at('out/grey.jpg'), { shape: [5, 3], storedType: 'u8' });
  await save(at('out/colour.tif'), { ...colour, storedType: 'u8' });
  for (const name of ['colour.png', 'colour.jpg']) await save(at(`out/${name}`), colour);
  const [errors, scale] = python(`
import png
from PIL import Image
error = lambda name, array: float(np.abs(np.array(Image.open(f'out/{name}')) - array).max())
colour = np.moveaxis(ramp(3, 2, 5), 0, -1)
show([[error('deep.png', ramp(3, 5)), error('s01.png', ramp(2, 3, 5)[1]), error('colour.png', colour), error('colour.tif', colour),
       error('grey.jpg', ramp(3, 5)), error('colour.jpg', colour)], dict(png.Reader('out/deep.png').chunks())[b'sCAL'].decode()])`);
  expect(errors.slice(0, 4)).toEqual([0, 0, 0, 0]);
  expect(Math.max(...errors)).toBeLessThan(4);
  expect(scale).toBe('\x010.002\x000.5');
});

it.each([
  ['alpha.jpg', { shape: [2, 2, 4], metadata: { axes: 'xyc' } }, '1 or 3 channels'],
  ['deep.jpg', { shape: [2, 2], storedType: 'u16' }, '8 bits'],
  [
    'ink.png',
    { shape: [2, 2, 4], metadata: { axes: 'xyc', headers: { colours: 'CMYK' } } },
    'CMYK',
  ],
])('does not write %s', (name, options, message) =>
  expectInputError(save(at(name), options), message),
);

it('writes a mask of one bit in one bit, for as long as its values fit', async () => {
  python(`from PIL import Image; Image.fromarray(ramp(3, 11) % 3 == 0).save('mask.png')`);
  const { shape, metadata, values } = await load(at('mask.png'));
  const options = { shape, metadata, storedType: 'u8' };
  await save(at('same-mask.png'), options, values);
  await save(
    at('no-mask.png'),
    options,
    values.map((value) => 2 * value),
  );
  expect(
    python(`from PIL import Image
show([[image.mode, np.asarray(image).astype(int).ravel()] for image in map(Image.open, ['same-mask.png', 'no-mask.png'])])`),
  ).toEqual([
    ['1', values],
    ['L', values.map((value) => 2 * value)],
  ]);
});

it('keeps all 16 bits of a colour image that was computed in floats', async () => {
  const values = ramp([12]).map((value) => value * 5000);
  await save(
    at('deep-colour.png'),
    { shape: [2, 2, 3], storedType: 'u16', metadata: { axes: 'xyc' } },
    values,
  );
  const { shape, metadata } = await load(at('deep-colour.png'));
  await save(at('again.png'), { shape, metadata }, values);
  expect((await load(at('again.png'))).values).toEqual(values);
});

it('draws a picture of cells that an image cannot hold', async () => {
  await save(at('volume.png'), { shape: [2, 2, 2], storedType: 'u8' });
  for (const name of ['double.png', 'double.jpg'])
    await save(at(name), { shape: [2, 2], storedType: 'f64' });
  for (const name of ['volume.png', 'double.png', 'double.jpg']) {
    expect((await load(at(name))).shape[0]).toBeGreaterThan(500);
  }
});
