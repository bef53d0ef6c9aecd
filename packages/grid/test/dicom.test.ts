import { readdirSync, readFileSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { openGrid } from '../src/index.js';
import { expectInputError, load, save, workspace } from './fixtures.js';
import { casesFrom, expectCases } from './references.js';

const space = workspace();
const { at, python } = space;
let cases;

beforeAll(() => {
  cases = casesFrom(
    space,
    `
import pydicom, shutil
from pydicom.dataset import Dataset, FileMetaDataset
from pydicom.encaps import encapsulate, generate_pixel_data_frame
from pydicom.pixel_data_handlers.util import apply_color_lut, apply_modality_lut, convert_color_space, pack_bits
def item(**attributes):
    data = Dataset()
    for name, value in attributes.items(): setattr(data, name, value)
    return data
def write(path, array, syntax='.1', bare=False, **attributes):
    frames, rows, columns, samples = array.shape
    bits = 8 * array.itemsize
    data = item(**{**dict(
        SOPClassUID='1.2.840.10008.5.1.4.1.1.7', SOPInstanceUID=f'1.2.{rng.integers(10 ** 9)}', SeriesInstanceUID='1.2.3', SeriesNumber=3,
        PatientName='Secret^Name', PatientID='Secret-1', Modality='CT', NumberOfFrames=frames, Rows=rows, Columns=columns, SamplesPerPixel=samples,
        PhotometricInterpretation='RGB' if samples > 1 else 'MONOCHROME2', BitsAllocated=bits, BitsStored=bits, HighBit=bits - 1,
        PixelRepresentation=int(array.dtype.kind == 'i'), PixelData=array.astype(array.dtype.newbyteorder('>' if syntax == '.2' else '<')).tobytes(),
        **dict(PlanarConfiguration=0) if samples > 1 else {}), **attributes})
    data['PixelData'].VR = 'OW' if bits > 8 else 'OB'
    data.is_little_endian, data.is_implicit_VR = syntax != '.2', syntax == ''
    if not bare: data.file_meta = FileMetaDataset(item(TransferSyntaxUID='1.2.840.10008.1.2' + syntax))
    os.makedirs(os.path.dirname(path) or '.', exist_ok=True)
    data.save_as(path, write_like_original=bare)
    return data

for trial in range(40):
    dtype, stored = pick(('u1', 8), ('u1', 6), ('i1', 8), ('u2', 12), ('i2', 12), ('i2', 16), ('u2', 16), ('i4', 32))
    array = noise((pick(1, 3), rng.integers(2, 20), rng.integers(2, 20), pick(1, 3) if dtype[0] == 'u' else 1), dtype, stored)
    slope, intercept = pick((1, 0), (0.5, -1024)) if array.shape[3] == 1 else (1, 0)
    # The bits that are not stored hold noise.
    unsigned, spare = array.view('u' + dtype[1]), 8 * array.itemsize - stored
    shift = pick(0, spare)
    words = ((unsigned & 2 ** stored - 1) << shift | (noise(array.shape, unsigned.dtype, spare) << (0 if shift else stored) if spare else 0)).astype(unsigned.dtype).view(dtype)
    planar = array.shape[3] > 1 and pick(0, 1)
    syntax, path = pick('', '.1', '.2', '.1.99'), f'plain{trial}' + pick('.dcm', '', '.IMA', '.17')
    write(path, np.moveaxis(words, 3, 1).reshape(array.shape) if planar else words, syntax, syntax != '.1.99' and pick(False, False, True),
          BitsStored=stored, HighBit=stored + shift - 1, RescaleSlope=slope, RescaleIntercept=intercept, PlanarConfiguration=int(planar))
    image_case(path, array.astype('f8') * slope + intercept, 'zyxc', spacing=None, origin=None)

codecs = [['dcmcrle'], ['dcmcjpeg', '+e1'], ['dcmcjpeg', '+el', '+sv', 5], ['dcmcjpls', '+in'], ['dcmcjpls', '+is'], ['gdcmconv', '--j2k']]
for trial in range(24):
    dtype, stored, samples = [('u1', 8, 3), ('i2', 12, 1), ('u2', 12, 1), ('i2', 16, 1)][trial // 6]
    array, path = noise((pick(1, 3), 33, 35, samples), dtype, stored), f'packed{trial}.dcm'
    # GDCM cannot pack signed numbers that do not fill their words.
    if trial == 11: continue
    write('source.dcm', array, BitsStored=stored, HighBit=stored - 1)
    run(*codecs[trial % 6], 'source.dcm', path)
    if trial % 6 and trial % 2:
        data = pydicom.dcmread(path)
        data.PixelData = encapsulate(list(generate_pixel_data_frame(data.PixelData, len(array))), 2, pick(False, True))
        data.save_as(path)
    image_case(path, array, 'zyxc')
for trial, (array, options) in enumerate([(noise((2, 16, 24, 3)), ['+eb']), (noise((1, 16, 24, 3)), ['+eb', '+cr']), (noise((1, 9, 7, 1), 'u2', 12), ['+ee'])]):
    write('source.dcm', array, BitsStored=min(12, 8 * array.itemsize), HighBit=min(11, 8 * array.itemsize - 1))
    run('dcmcjpeg', *options, 'source.dcm', f'packed-lossy{trial}.dcm'); run('dcmdjpeg', f'packed-lossy{trial}.dcm', 'source.dcm')
    data = pydicom.dcmread('source.dcm')
    image_case(f'packed-lossy{trial}.dcm', apply_modality_lut(data.pixel_array, data).reshape(array.shape), 'zyxc')

grey, mask, colour = noise((1, 5, 6, 1), bits=4), noise((3, 5, 7, 1), bits=1), noise((1, 4, 6, 3))
write('meaning-bits.dcm', mask, BitsAllocated=1, BitsStored=1, HighBit=0, PixelData=pack_bits(mask.ravel())); image_case('meaning-bits.dcm', mask, 'zyxc')
data = write('meaning-ybr.dcm', colour, PhotometricInterpretation='YBR_FULL'); image_case('meaning-ybr.dcm', convert_color_space(colour, 'YBR_FULL', 'RGB'), 'zyxc')
data = write('meaning-422.dcm', colour, PhotometricInterpretation='YBR_FULL_422', PixelData=colour.tobytes()[:48])
image_case('meaning-422.dcm', convert_color_space(data.pixel_array, 'YBR_FULL', 'RGB'), 'yxc')
tables = {f'{name}PaletteColorLookupTable{part}': value for name in ['Red', 'Green', 'Blue'] for part, value in [('Descriptor', [10, 2, 16]), ('Data', noise(10, 'u2').tobytes())]}
data = write('meaning-palette.dcm', grey, PhotometricInterpretation='PALETTE COLOR', **tables); image_case('meaning-palette.dcm', apply_color_lut(grey[0, ..., 0], data), 'yxc')
table = noise(16, 'u2')
write('meaning-table.dcm', grey, ModalityLUTSequence=[item(LUTDescriptor=[16, 0, 16], LUTData=table.tobytes())]); image_case('meaning-table.dcm', table[grey], 'zyxc')
write('meaning-film.dcm', mask, FrameTime=40); image_case('meaning-film.dcm', mask, 'tyxc', spacing=[None, None, 40], units=[None, None, 'ms'])

volume = noise((6, 4, 5, 1), 'i2', 12)
axial, start = [1, 0, 0, 0, 1, 0], np.array([-20.0, 30, 5])
def series(folder, array, step=(0, 0, 2.5), orientation=axial, places=None, name='', first=0, **attributes):
    for file, z in enumerate(rng.permutation(len(array))):
        position = np.round(start + np.multiply(step, places[z] if places else z), 4).tolist()
        write(f'{folder}/{name}{file}', array[z:z + 1], ImagePositionPatient=position, ImageOrientationPatient=orientation, PixelSpacing=[0.5, 0.75],
              SliceThickness=9, InstanceNumber=first + file, **{**dict(RescaleSlope=z + 1, RescaleIntercept=-z), **attributes})
def scaled(array): return array * np.arange(1, len(array) + 1).reshape(-1, 1, 1, 1) - np.arange(len(array)).reshape(-1, 1, 1, 1)
def geometry(step=(0, 0, 2.5), orientation=axial):
    columns = np.array([orientation[:3], orientation[3:], step / np.linalg.norm(step)]).T
    return dict(spacing=[0.75, 0.5, np.linalg.norm(step)], units=['mm'] * 3, origin=start * [-1, -1, 1], direction=(columns * [[-1], [-1], [1]]).ravel(), frame='RAS')
for name, step, orientation in [('axial', (0, 0, 2.5), axial), ('sagittal', (-2, 0, 0), [0, 1, 0, 0, 0, -1]), ('tilted', (0, 0, 2), [1, 0, 0, 0, 0.96, -0.28])]:
    series(f'series-{name}', volume, step, orientation); image_case(f'series-{name}', scaled(volume), 'zyxc', **geometry(step, orientation))
open('series-axial/notes', 'w').write('not DICOM'); shutil.copy(pydicom.data.get_testdata_file('test-SR.dcm'), 'series-axial')
image_case('series-tilted/*', scaled(volume), 'zyxc')
series('series-disc/A/B', volume); shutil.copy(pydicom.data.get_testdata_file('DICOMDIR'), 'series-disc'); image_case('series-disc', scaled(volume), 'zyxc')
series('series-two', volume, name='a'); series('series-two', volume[:3], name='b', SeriesInstanceUID='1.2.4', SeriesNumber=7)
series('series-two', volume[:1], orientation=[0, 1, 0, 0, 0, -1], name='scout')
image_case('series-two:3.1', scaled(volume), 'zyxc'); image_case('series-two:7', scaled(volume[:3]), 'zyxc')
series('series-time', volume[:3], name='b'); series('series-time', volume[3:], name='a', first=3)
image_case('series-time', np.array([scaled(volume[:3]), scaled(volume[3:])]), 'tzyxc', spacing=[0.75, 0.5, 2.5, None])
for z in range(6): write(f'series-unplaced/{5 - z}.dcm', volume[z:z + 1], InstanceNumber=z, SliceThickness=9)
image_case('series-unplaced', volume, 'zyxc', spacing=None, direction=None)
order = rng.permutation(6)
write('series-enhanced.dcm', volume[order], '',
      SharedFunctionalGroupsSequence=[item(PixelMeasuresSequence=[item(PixelSpacing=[0.5, 0.75])], PlaneOrientationSequence=[item(ImageOrientationPatient=axial)])],
      PerFrameFunctionalGroupsSequence=[item(PlanePositionSequence=[item(ImagePositionPatient=(start + [0, 0, 2.5 * z]).tolist())],
          PixelValueTransformationSequence=[item(RescaleSlope=z + 1, RescaleIntercept=-z)]) for z in order])
image_case('series-enhanced.dcm', scaled(volume), 'zyxc', **geometry())
write('series-dose.dcm', volume, ImagePositionPatient=start.tolist(), ImageOrientationPatient=axial, PixelSpacing=[0.5, 0.75], GridFrameOffsetVector=[2.5 * z for z in range(6)], DoseGridScaling=0.25)
image_case('series-dose.dcm', volume / 4, 'zyxc', **geometry())

from nibabel.nicom import dicomwrappers
samples = os.path.join(os.path.dirname(dicomwrappers.__file__), 'tests/data')
os.mkdir('mosaics')
for time in range(2):
    data = pydicom.dcmread(f'{samples}/0.dcm')
    data.Rows, data.Columns, data.InstanceNumber = 7 * 4, 7 * 5, time
    data.PixelData = noise((28, 35), 'u2', 12).tobytes(); data.save_as(f'mosaics/{time}.dcm')
scans = [dicomwrappers.wrapper_from_file(f'mosaics/{time}.dcm') for time in range(2)]
steps = (scans[0].affine[:3] * [[-1], [-1], [1]])[:, [1, 0, 2, 3]]
image_case('mosaics', np.array([scan.get_data() for scan in scans]), 'tyxz', origin=steps[:, 3],
           spacing=[*np.linalg.norm(steps[:, :3], axis=0), None], direction=(steps[:, :3] / np.linalg.norm(steps[:, :3], axis=0)).ravel())

data = write('header.dcm', grey); del data.PixelData; data.save_as('header.dcm')
series('gap', volume, places=[0, 1, 2, 4, 5, 6]); series('copy', volume, places=[0, 1, 2, 2, 3, 4])
series('cut', volume); open('cut/2', 'r+b').truncate(os.path.getsize('cut/2') - 9)
write('mosaic.dcm', grey, ImageType=['ORIGINAL', 'PRIMARY', 'MOSAIC']); write('video.dcm', grey, '.4.102', PixelData=encapsulate([bytes(4)]))`,
  );
});

it.each([
  ['each type, byte order and mask of bits', 'plain'],
  ['RLE, JPEG, JPEG-LS and JPEG 2000', 'packed'],
  ['bits, colours and look-up tables', 'meaning'],
  ['series in order of position, with their geometry', 'series'],
  ["Siemens' mosaics as nibabel does", 'mosaics'],
])('reads %s', (_, prefix) => expectCases(space, cases, prefix));

it.each([
  ['gap', /not evenly spaced.* are 5 mm apart, and the nearest 2.5 mm/],
  ['copy', '2 images lie where'],
  ['cut', /cut.2 is cut off/],
  ['series-two', 'several arrays: 3.1 (CT 5x4x6), 3.2 (CT 5x4x1), 7 (CT 5x4x3)'],
  ['series-axial/test-SR.dcm', 'holds no image'],
  ['header.dcm', 'holds no pixels'],
  ['mosaic.dcm', 'uses a Siemens mosaic whose private header is missing'],
  ['video.dcm', 'uses video, in the transfer syntax 1.2.840.10008.1.2.4.102'],
])('refuses %s', (name, message) => expectInputError(openGrid(at(name)), message));

it('passes on where a scan lies, and nothing of its patient', async () => {
  const { values, ...options } = await load(at('series-sagittal'));
  for (const name of ['out.nii', 'out.tif', 'out.zarr']) await save(at(name), options, values);
  const files = [
    'out.nii',
    'out.tif',
    ...readdirSync(at('out.zarr')).map((name) => `out.zarr/${name}`),
  ];
  const written = files.map((name) => readFileSync(at(name), 'latin1'));
  expect(JSON.stringify([options, written])).not.toContain('Secret');
  const affine = python(`import nibabel\nshow(nibabel.load('out.nii').affine[:3] + 0)`);
  expect(affine).toEqual([
    [0, 0, 2, 20],
    [-0.75, 0, 0, -30],
    [0, -0.5, 0, 5],
  ]);
});
