import { beforeAll, expect, it } from 'vitest';
import { openGrid, overwrites, readAll } from '../src/index.js';
import { expectInputError, workspace } from './fixtures.js';
import { casesFrom, expectCases } from './references.js';

const space = workspace();
const { at } = space;
let cases;

beforeAll(() => {
  cases = casesFrom(
    space,
    `
import tifffile, zlib
from PIL import Image
write = tifffile.imwrite
def by_hand(path, width, height, data, tags, order='<'):
    tags = {256: [width], 257: [height], 258: [8], 262: [1], 273: [8], 279: [len(data)], **tags}
    head = (b'II*\\0' if order == '<' else b'MM\\0*') + struct.pack(order + 'I', 8 + len(data))
    entries = [struct.pack(order + 'HHI2H', code, 3, len(values), *(values + [0])[:2]) for code, values in sorted(tags.items())]
    open(path, 'wb').write(head + data + struct.pack(order + 'H', len(tags)) + b''.join(entries) + bytes(4))

for trial in range(70):
    dtype, samples, planar = pick(*'u1 i1 u2 i2 u4 i4 i8 u8 f2 f4 f8'.split()), pick(1, 1, 2, 3, 4), pick(False, True)
    axes = 'zcyx' if planar else 'zyxc'
    lengths = dict(z=pick(1, 3), c=samples, y=rng.integers(2, 40), x=rng.integers(2, 40))
    array = noise([lengths[letter] for letter in axes], dtype)
    options = dict(byteorder=pick('<', '>'), bigtiff=pick(False, True), compression=pick(None, 'zlib', 'lzma'), photometric='rgb' if samples > 2 else 'minisblack')
    options.update(pick(dict(tile=(16, 32)), dict(rowsperstrip=7), {}), metadata=pick({}, None))
    if samples > 1: options['planarconfig'] = 'separate' if planar else 'contig'
    if options['compression'] and dtype[0] != 'f' and dtype[1] != '8': options['predictor'] = pick(False, True)
    write(f'tifffile{trial}.tif', array if samples > 1 else array.squeeze(axes.index('c')), **options)
    image_case(f'tifffile{trial}.tif', array, axes, spacing=None)

for trial in range(55):
    codec = 'lzw lzw:2 lzw:3 zip:3 packbits zstd zstd:2 zip:2 lerc lerc:s1 lzma'.split()[trial % 11]
    dtype, samples = pick('f4', 'f8') if ':3' in codec else pick(*'u1 i2 u2 u4 f4'.split()), pick(1, 3)
    array = noise((2, 21, 35, samples), dtype)
    write('source.tif', array.squeeze(), photometric='rgb' if samples > 1 else 'minisblack')
    # libtiff 4.5 swaps the bytes of floats twice under predictor 3, and LERC has no byte order.
    order = ['-L'] if ':3' in codec or 'lerc' in codec else pick(['-B'], ['-L'], ['-f', 'lsb2msb'])
    run('tiffcp', '-c', codec, *order, *pick(['-r', 4], ['-t', '-w', 16, '-l', 16]), 'source.tif', f'libtiff{trial}.tif')
    image_case(f'libtiff{trial}.tif', array, 'zyxc')

mask = noise((19, 37), bits=1)
Image.fromarray(mask == 1).save('source.tif')
for trial, codec in enumerate('none g3 g3:2d g3:2d:fill g4 lzw packbits'.split() * 2):
    run('tiffcp', '-c', codec, '-f', ['lsb2msb', 'msb2lsb'][trial // 7], '-r', 8, 'source.tif', f'bilevel{trial}.tif')
    image_case(f'bilevel{trial}.tif', mask, 'yx')

for bits in [2, 4, 6, 10, 12, 14, 31]:
    for order, samples, kind in [('<', 1, 'u'), ('>', 3, 'u'), ('>', 1, 'i')]:
        array, path = noise((4, 5, samples), kind + '4', bits), f'packed{bits}{kind}{samples}.tif'
        digits = (array.reshape(4, -1, 1).astype('i8') >> np.arange(bits)[::-1]) & 1
        by_hand(path, 5, 4, np.packbits(digits.reshape(4, -1), axis=1).tobytes(), {258: [bits], 277: [samples], 339: [1 + (kind == 'i')]}, order)
        image_case(path, array, 'yxc')

photo = np.array(Image.fromarray(noise((5, 6, 3))).resize((45, 37), Image.BICUBIC))
write('source.tif', photo)
for trial, options in enumerate([['jpeg', '-r', 16], ['jpeg:r', '-r', 8], ['jpeg', '-t', '-w', 32, '-l', 16], ['webp:p100']]):
    run('tiffcp', '-c', *options, 'source.tif', f'colour{trial}.tif')
    run('tiffcp', '-c', 'none', f'colour{trial}.tif', 'plain.tif')
    image_case(f'colour{trial}.tif', tifffile.imread('plain.tif'), 'yxc')
Image.fromarray(photo).convert('YCbCr').save('ycbcr.tif', compression='tiff_lzw')
by_hand('ycbcr-shared.tif', 7, 5, noise(72).tobytes(), {262: [6], 277: [3], 530: [2, 2]})
for path in ['ycbcr.tif', 'ycbcr-shared.tif']:
    run('tiff2rgba', '-n', '-c', 'none', path, 'plain.tif'); image_case(path, tifffile.imread('plain.tif'), 'yxc', slack=1)
cutout = np.dstack([photo, np.full(photo.shape[:2], 255, 'u1')]) * noise((37, 45, 1), bits=1)
write('source.tif', cutout); run('tiffcp', '-c', 'lerc', 'source.tif', 'colour-lerc.tif'); image_case('colour-lerc.tif', cutout, 'yxc')
grey, volume = noise((6, 9)), noise((16, 20, 24), 'u2')
write('colour-palette.tif', grey, colormap=noise((3, 256), 'u2')); image_case('colour-palette.tif', grey, 'yx')
write('colour-inverted.tif', grey, photometric='miniswhite'); image_case('colour-inverted.tif', grey, 'yx')

strips = noise((600, 3), 'u2')
for codec in [None, 'zlib']:
    write(f'layout-strips-{codec}.tif', strips, byteorder='>', rowsperstrip=1, compression=codec); image_case(f'layout-strips-{codec}.tif', strips, 'yx')
wide = noise((6, 9), 'i8'); write('layout-int64.tif', wide, compression='zlib'); image_case('layout-int64.tif', wide, 'yx')
write('layout-depth.tif', volume, volumetric=True, tile=(8, 16, 16), compression='zlib'); image_case('layout-depth.tif', volume, 'zyx')
write('layout-deep-strips.tif', volume, volumetric=True, rowsperstrip=8, compression='zlib'); image_case('layout-deep-strips.tif', volume, 'zyx')
codes = sum(code << 9 * place for place, code in enumerate([256, *grey.ravel().tolist(), 257]))
by_hand('layout-old-lzw.tif', 9, 6, codes.to_bytes(64, 'little'), {259: [5]}); image_case('layout-old-lzw.tif', grey, 'yx')
for plane in volume: write('layout-appended.tif', plane, append=True)
image_case('layout-appended.tif', volume, 'zyx')
with tifffile.TiffWriter('layout-thumbnail.tif') as file:
    file.write(grey, subfiletype=1, metadata=None); file.write(volume, metadata=None)
image_case('layout-thumbnail.tif', volume, 'zyx')
for axes in ['TYX', 'CYX', 'XYZ']:
    write(f'layout-{axes}.tif', volume, metadata=dict(axes=axes)); image_case(f'layout-{axes}.tif', volume, axes.lower())
write('layout-truncated.tif', volume, truncate=True); image_case('layout-truncated.tif', volume, 'zyx')
for orientation, turn in enumerate([None, 0, 3, 1, 5, 4, 6, 2], 1):
    path, image = f'turned{orientation}.tif', Image.fromarray(photo)
    write(path, photo, extratags=[(274, 3, 1, orientation)])
    image_case(path, np.array(image if turn is None else image.transpose(turn)), 'yxc')

film = noise((2, 3, 2, 6, 7), 'u2')
write('imagej.tif', film, imagej=True, resolution=(2, 0.5), metadata=dict(axes='TZCYX', spacing=3, unit='\\\\u00B5m', finterval=0.25, xorigin=4))
image_case('imagej.tif', film, 'tzcyx', spacing=[0.5, 2, 3, None, 0.25], units=['µm', 'µm', 'µm', None, 's'], origin=[-2, None, None])
write('imagej-bare.tif', volume, imagej=True, metadata=dict(axes='ZYX', spacing=1)); image_case('imagej-bare.tif', volume, 'zyx', spacing=None)
write('imagej-long.tif', volume, imagej=True, truncate=True, byteorder='>', metadata=dict(axes='TYX')); image_case('imagej-long.tif', volume, 'tyx')
write('imagej-signed.tif', volume, imagej=True, metadata=dict(axes='ZYX', cf=0, c0=-32768, c1=1)); image_case('imagej-signed.tif', volume - 32768.0, 'zyx')
Image.fromarray(grey).save('imagej-stale.tif', description='ImageJ=1.53\\nimages=5\\nslices=5\\n', dpi=(72, 72)); image_case('imagej-stale.tif', grey, 'yx', spacing=None)
for name, resolution, unit, spacing in [('dpi', 300, 2, None), ('screen', 28.35, 3, None), ('ratio', 2, 1, None), ('metric', 20000, 3, [5e-5] * 2)]:
    write(f'resolution-{name}.tif', grey, resolution=(resolution,) * 2, resolutionunit=unit); image_case(f'resolution-{name}.tif', grey, 'yx', spacing=spacing)

for axes in ['TZCYX', 'CTZYX', 'ZCTYX']:
    sizes = dict(PhysicalSizeX=200, PhysicalSizeXUnit='nm', PhysicalSizeY=200, PhysicalSizeYUnit='nm', PhysicalSizeZ=0.5)
    write(f'ome-{axes}.ome.tif', film, photometric='minisblack', metadata=dict(axes=axes, **sizes))
    image_case(f'ome-{axes}.ome.tif', film, axes.lower(), spacing=[0.2, 0.2, 0.5, None, None], units=['µm'] * 3 + [None] * 2)
with tifffile.TiffWriter('ome-two.ome.tif') as file:
    for name, array in [('a &amp; b', volume), ('other', volume[:5] // 2)]: file.write(array, metadata=dict(axes='ZYX', Name=name))
image_case('ome-two.ome.tif:a & b', volume, 'zyx', spacing=None); image_case('ome-two.ome.tif:1', volume[:5] // 2, 'zyx')
def ome(parts, count=3):
    data = ''.join(f'<TiffData FirstZ="{z}" IFD="0"><UUID FileName="{name}">urn:uuid:{z}</UUID></TiffData>' for z, name in enumerate(parts))
    return f'<OME><Image><Pixels DimensionOrder="XYZCT" SizeX="24" SizeY="20" SizeZ="{count}" SizeC="1" SizeT="1" PhysicalSizeZ="2" PhysicalSizeZUnit="&#181;m">{data}</Pixels></Image></OME>'
names = ['c.ome.tif', 'a.ome.tif', 'b.ome.tif']
for folder, description in [('ome-files', ome(names)), ('ome-companion', '<OME><BinaryOnly MetadataFile="all.companion.ome"/></OME>')]:
    os.mkdir(folder); open(f'{folder}/all.companion.ome', 'w').write(ome(names))
    for name, plane in zip(names, volume): write(f'{folder}/{name}', plane, description=description, metadata=None, ome=False)
    for path in [folder, f'{folder}/b.ome.tif']: image_case(path, volume[:3], 'zyx', spacing=[None, None, 2], units=[None, None, 'µm'])

channels = noise((3, 2, 6, 9), 'u2')
plain = dict(photometric='minisblack', metadata=None)
for name, text in [('new', dict(software='SI.LINE_FORMAT_VERSION = 1\\nSI.hChannels.channelSave = [1;3]\\nSI.x = 5')), ('old', dict(description='state.acq.numberOfChannelsSave=2'))]:
    write(f'microscope-{name}.tif', channels, **plain, **text); image_case(f'microscope-{name}.tif', channels, 'zcyx')
write('scan-stopped.tif', volume[:5], software='SI.hChannels.channelSave = [1 2]', **plain)
header = np.zeros(1, np.dtype(tifffile.TIFF.MM_HEADER))
for field, values in dict(Name=[b'X', b'Y', b'Z', b'Ch'], Size=[9, 6, 2, 3]).items(): header['Dimensions'][field][0, :4] = values
write('microscope-fluoview.tif', channels, extratags=[(34361, 1, header.nbytes, header.tobytes(), True)], **plain)
image_case('microscope-fluoview.tif', channels, 'czyx')

heights, bands = noise((6, 9), 'i2', 3), noise((6, 9, 2), bits=3)
keys = lambda raster: (34735, 3, 16, [1, 1, 0, 3, 1024, 0, 1, 1, 1025, 0, 1, raster, 3076, 0, 1, 9001])
for raster, origin in [(1, [1015, 4995, None]), (2, [1000, 5000, None])]:
    write(f'geo{raster}.tif', heights, extratags=[keys(raster), (33550, 12, 3, [30, 10, 0]), (33922, 12, 6, [0, 0, 0, 1000, 5000, 0]), (42113, 2, 0, '-4')])
    image_case(f'geo{raster}.tif', np.where(heights == -4, np.nan, heights), 'yx', spacing=[30, 10], units=['m', 'm'], origin=origin, direction=[1, 0, 0, 0, -1, 0, 0, 0, 1])
items = ''.join(f'<Item name="{role.upper()}" sample="{band}" role="{role}">{value}</Item>' for role, band, value in [('scale', 0, 0.5), ('offset', 1, -7)])
write('geo-bands.tif', bands, photometric='minisblack', planarconfig='contig', extratags=[(42112, 2, 0, f'<GDALMetadata>{items}</GDALMetadata>')])
image_case('geo-bands.tif', bands * [0.5, 1] + [0, -7], 'yxc')
with tifffile.TiffWriter('geo-masked.tif') as file:
    file.write(photo[:19, :37], metadata=None); file.write(photo[:10, :19], subfiletype=1, metadata=None)
    file.write(mask == 1, subfiletype=4, photometric='mask', metadata=None)
image_case('geo-masked.tif', np.where(mask[..., None], photo[:19, :37], np.nan), 'yxc')
write('geo-sparse.tif', iter([None, volume[0, :16, :16]]), shape=(16, 32), dtype='u2', tile=(16, 16), extratags=[(42113, 2, 0, '1')])
image_case('geo-sparse.tif', np.hstack([np.full((16, 16), np.nan), volume[0, :16, :16]]), 'yx')

for name, tags in dict(jbig={259: [34661]}, lab={262: [8]}, gel={33445: [2]}, predictor={259: [8], 317: [34892]}, mixed={277: [2], 258: [5, 6]}).items():
    by_hand(f'{name}.tif', 2, 2, bytes(16), tags)
by_hand('garbled.tif', 9, 6, b'\\x80' + b'\\xff' * 63, {259: [5]})
by_hand('short.tif', 9, 6, zlib.compress(bytes(50)), {259: [8]})
write('curve.tif', grey, imagej=True, metadata=dict(cf=4, c0=1, c1=2))
write('outside.tif', volume[0], description=ome(['outside.tif', '../a.tif'], 2), metadata=None)
write('stopped.tif', volume[0], description=ome(['stopped.tif']), metadata=None)
open('cut.tif', 'wb').write(open('imagej-long.tif', 'rb').read()[:5000])
write('large.tif', ramp(2, 1200, 1000), rowsperstrip=7, compression='zlib')`,
  );
});

it.each([
  ["tifffile's types, layouts and compressions", 'tifffile'],
  ["libtiff's compressions, predictors and fill orders", 'libtiff'],
  ['one bit to a pixel, and fax', 'bilevel'],
  ['samples that do not fill their bytes', 'packed'],
  ['JPEG and WebP as RGB, and a palette as indices', 'colour'],
  ['depth, series and thumbnails', 'layout'],
  ['each orientation upright', 'turned'],
  ["ImageJ's hyperstacks and calibration", 'imagej'],
  ['a resolution as a spacing only if it is one', 'resolution'],
  ['OME in one file or several', 'ome'],
  ["ScanImage's channels and FluoView's axes", 'microscope'],
  ["GeoTIFF's and GDAL's tags", 'geo'],
])('reads %s', (_, prefix) => expectCases(space, cases, prefix));

it('reads YCbCr as RGB, to rounding', () => expectCases(space, cases, 'ycbcr'));

it('counts every file of an OME image as the input', async () => {
  expect(await overwrites(at('ome-files/a.ome.tif'), at('ome-files/b.ome.tif'))).toBe(true);
  expect(await overwrites(at('imagej.tif'), at('ome-files/b.ome.tif'))).toBe(false);
});

it('reads a region across the blocks of a large page', async () => {
  await using grid = await openGrid(at('large.tif'));
  const cells = new Float32Array(1100);
  await grid.read({ origin: [7, 100, 1], size: [1, 1100, 1] }, cells);
  expect(grid.tile[1]).toBeLessThan(1200);
  expect(cells).toEqual(cells.map((_, row) => (7 + 1000 * (1300 + row)) % 101));
});

it.each([
  ['jbig.tif', 'uses JBIG compression, which is not supported'],
  ['lab.tif', 'uses CIE L*a*b* colour'],
  ['gel.tif', "uses MD Gel's square-root coding"],
  ['predictor.tif', 'uses predictor 34892'],
  ['mixed.tif', 'differ in BitsPerSample (5, 6)'],
  ['curve.tif', 'calibration that is not a straight line'],
  ['ome-two.ome.tif', 'several arrays: a & b (24x20x16x1x1), other'],
  ['ome-files/a*', 'is part of an image in 3 files'],
  ['outside.tif', 'outside its folder'],
  ['stopped.tif', 'plane 1 is in no page'],
  ['scan-stopped.tif', 'has 5 pages, but its ScanImage header calls for 2 × 3'],
  ['cut.tif', 'is cut off'],
  ['garbled.tif', 'garbled.tif cannot be read as TIFF'],
  ['short.tif', 'holds too few pixels'],
])('refuses %s', (name, message) =>
  expectInputError(
    (async () => {
      await using grid = await openGrid(at(name));
      await readAll(grid);
    })(),
    message,
  ),
);
