import { mkdirSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { openGrid } from '../src/index.js';
import { expectInputError, expectRamp, load, ramp, save, workspace } from './fixtures.js';

const { at, python } = workspace();

beforeAll(() => {
  python(`
import tifffile
from PIL import Image
grey = ramp(3, 5, dtype='u1')
Image.fromarray(grey).save('grey.png')
Image.fromarray(grey.astype('u2') * 600).save('deep.png')
Image.fromarray(grey % 2 == 1).save('bits.png')
colour = np.moveaxis(ramp(3, 2, 5, dtype='u1'), 0, -1)
Image.fromarray(colour).save('colour.png')
Image.fromarray(colour).quantize(16).save('palette.png')
os.mkdir('slices'); os.mkdir('mixed')
for z, plane in enumerate(ramp(11, 3, 5, dtype='u1')): Image.fromarray(plane).save(f'slices/s{z}.png')
Image.fromarray(grey).save('mixed/a.png'); Image.fromarray(grey.T).save('mixed/b.png')

volume = ramp(6, 20, 33)
tifffile.imwrite('plain.tif', volume)
tifffile.imwrite('bigtiff.tif', volume.astype('f8'), bigtiff=True)
tifffile.imwrite('tiled.tif', volume.astype('i2'), tile=(16, 16), compression='zlib')
tifffile.imwrite('swapped.tif', volume.astype('u2'), byteorder='>', compression='zlib')
tifffile.imwrite('predicted.tif', volume.astype('u2'), compression='zlib', predictor=True)
tifffile.imwrite('swapped-predicted.tif', volume.astype('u2') * 600, byteorder='>', compression='zlib', predictor=True, tile=(16, 16))
tifffile.imwrite('half.tif', volume.astype('f2'), compression='zlib')
tifffile.imwrite('truncated.tif', volume, imagej=True, truncate=True, metadata=dict(axes='ZYX'))
pages = [Image.fromarray(plane) for plane in volume.astype('u1')]
pages[0].save('lzw.tif', save_all=True, append_images=pages[1:], compression='tiff_lzw')
pages[0].save('mixed.tif', save_all=True, append_images=[Image.fromarray(grey)])
Image.fromarray(grey % 2 == 1).save('bits.tif')
tifffile.imwrite('colour.tif', colour)
tifffile.imwrite('planar.tif', ramp(3, 2, 5, dtype='u1'), photometric='rgb', planarconfig='separate')
film = ramp(2, 5, 6, 7)
tifffile.imwrite('imagej.tif', film, imagej=True, resolution=(2, 0.5), metadata=dict(axes='TZYX', spacing=3))
tifffile.imwrite('film.ome.tif', film, metadata=dict(axes='TZYX', PhysicalSizeX=0.5, PhysicalSizeY=2, PhysicalSizeZ=3))
tifffile.imwrite('shaped.tif', film)
`);
});

it('reads PNG of every depth', async () => {
  await expectRamp(at('grey.png'), [5, 3]);
  expect((await load(at('deep.png'))).values).toEqual(ramp([15]).map((value) => value * 600));
});

it.each(['bits.png', 'bits.tif'])('reads one bit a pixel in %s', async (name) => {
  expect((await load(at(name))).values).toEqual(ramp([15]).map((value) => value % 2));
});

it.each(['colour.png', 'palette.png', 'colour.tif', 'planar.tif'])(
  'takes colour as a batch in %s',
  async (name) => {
    expect((await expectRamp(at(name), [5, 2, 3])).metadata.axes).toBe('xyc');
  },
);

it.each(['slices', 'slices/*.png', 'slices/s{z}.png'])('stacks %s in natural order', (name) =>
  expectRamp(at(name), [5, 3, 11]),
);

it.each(['plain', 'bigtiff', 'tiled', 'swapped', 'predicted', 'half', 'truncated', 'lzw'])(
  'reads a %s TIFF stack',
  (name) => expectRamp(at(`${name}.tif`), [33, 20, 6]),
);

it('undoes a predictor in big-endian TIFF', async () => {
  expect((await load(at('swapped-predicted.tif'))).values).toEqual(
    ramp([33, 20, 6]).map((value) => value * 600),
  );
});

it('reads the axes and spacing of hyperstacks', async () => {
  await expectRamp(at('shaped.tif'), [7, 6, 5, 2]);
  for (const name of ['imagej.tif', 'film.ome.tif']) {
    const { metadata } = await expectRamp(at(name), [7, 6, 5, 2]);
    expect(metadata).toMatchObject({ axes: 'xyzt', spacing: [0.5, 2, 3, 1] });
  }
});

it.each([
  ['mixed', /a\.png is 5x3 u8, but .*b\.png is 3x5 u8/],
  ['mixed.tif', 'page 2 is 5x3'],
  ['slices/*.tif', 'no file matches'],
])('refuses %s', (name, message) => expectInputError(openGrid(at(name)), message));

it('writes images that Pillow and tifffile open', async () => {
  mkdirSync(at('out'));
  await save(at('out/deep.png'), { shape: [5, 3], storedType: 'u16' });
  await save(at('out/colour.png'), { shape: [5, 2, 3], metadata: { axes: 'xyc' } });
  await save(at('out/s{z:02}.png'), { shape: [5, 3, 2], storedType: 'u8' });
  await save(at('out/colour.tif'), {
    shape: [5, 3, 3],
    storedType: 'u8',
    metadata: { axes: 'xyc' },
  });
  await save(at('out/film.tif'), { shape: [7, 6, 5, 2], metadata: { spacing: [0.5, 2, 3, 1] } });
  const agree = python(`
import tifffile
from PIL import Image
png = lambda name: np.array(Image.open(f'out/{name}.png'))
film = tifffile.TiffFile('out/film.tif')
show([np.array_equal(*pair) for pair in [
    (png('deep'), ramp(3, 5)), (png('colour'), np.moveaxis(ramp(3, 2, 5), 0, -1)), ([png('s00'), png('s01')], ramp(2, 3, 5)),
    (np.array(Image.open('out/colour.tif')), np.moveaxis(ramp(3, 3, 5), 0, -1)), (film.asarray(), ramp(2, 5, 6, 7)),
    ([*film.pages[0].get_resolution(), film.imagej_metadata['spacing']], [2, 0.5, 3])]])`);
  expect(agree).toEqual(Array(6).fill(true));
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

it('draws a picture of cells that a PNG cannot hold', async () => {
  await save(at('volume.png'), { shape: [2, 2, 2], storedType: 'u8' });
  await save(at('double.png'), { shape: [2, 2], storedType: 'f64' });
  for (const name of ['volume.png', 'double.png']) {
    expect((await load(at(name))).shape[0]).toBeGreaterThan(768);
  }
});
