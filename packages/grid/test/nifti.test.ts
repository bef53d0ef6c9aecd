import { beforeAll, expect, it } from 'vitest';
import { overwrites } from '../src/index.js';
import { expectRamp, load, save, workspace } from './fixtures.js';
import { expectAgreement } from './references.js';

const folder = workspace();
const { at, python } = folder;

beforeAll(() => {
  python(`
import nibabel as nib, struct
turn = nib.eulerangles.euler2mat(0.3, -0.2, 0.1)
affine = nib.affines.from_matvec(turn @ np.diag([-0.5, 2, 3]), [10, -20, 30])
for name, kind in (('one.nii', nib.Nifti1Image), ('one.nii.gz', nib.Nifti1Image), ('two.nii', nib.Nifti2Image), ('pair.img', nib.Nifti1Pair), ('CAPITALS.IMG', nib.Nifti1Pair), ('quaternion.nii', nib.Nifti1Image)):
    image = kind(ramp(5, 2, 3, 4, dtype='i2').T, affine)
    image.set_qform(affine, 1)
    image.set_sform(affine, 0 if name == 'quaternion.nii' else 4)
    image.header.set_xyzt_units('mm', 'sec')
    image.header['pixdim'][4] = 1.5
    image.header.extensions.append(nib.nifti1.Nifti1Extension('comment', b'a note'))
    image.header.set_intent('t test', (7,), 'contrast'); image.header['descrip'] = 'a description'
    nib.save(image, name)
def by_hand(name, data, order='<', **fields):
    header = nib.Nifti1Header(endianness=order)
    header.set_data_dtype('i2'); header.set_data_shape((2,)); header['vox_offset'] = 352
    for key, value in fields.items(): header[key] = value
    open(name, 'wb').write(header.binaryblock + bytes(4) + data)
by_hand('slope0.nii', struct.pack('<2h', 1, 2), scl_slope=0, scl_inter=5)
by_hand('scaled.nii', struct.pack('<2h', 1, 2), scl_slope=0.5, scl_inter=5)
by_hand('offset0.nii', struct.pack('<2h', 1, 2), vox_offset=0)
by_hand('big.nii', bytes([0, 1, 1, 0]), '>')
by_hand('colour.nii', bytes([1, 2, 3, 4, 5, 6]), datatype=128, bitpix=24)
open('misnamed.nii', 'wb').write(open('one.nii.gz', 'rb').read())
`);
});

it.each([
  'one.nii',
  'one.nii.gz',
  'two.nii',
  'pair.img',
  'pair.hdr',
  'CAPITALS.IMG',
  'CAPITALS.HDR',
  'misnamed.nii',
])('reads %s', async (name) => {
  const { metadata, type } = await expectRamp(at(name), [4, 3, 2, 5]);
  expect(type).toBe('i16');
  expect(metadata.spacing).toEqual([0.5, 2, 3, 1.5].map((step) => expect.closeTo(step, 6)));
});

it('gives the values and the affine that nibabel does', () =>
  expectAgreement(
    folder,
    `
import nibabel as nib
for trial in range(60):
    kind, extension = pick((nib.Nifti1Image, '.nii'), (nib.Nifti2Image, '.nii.gz'), (nib.Nifti1Pair, '.img.gz'), (nib.Nifti2Pair, '.hdr'))
    path, data = f'trial{trial}{extension}', noise(sizes(pick(3, 4, 5)), pick('u1', 'i1', 'i2', 'u2', 'i4', 'u4', 'i8', 'f4', 'f8'))
    image = kind(data, None, kind.header_class(endianness=pick('<', '>')), dtype=pick(data.dtype, 'i2'))
    def affine(): return nib.affines.from_matvec(nib.eulerangles.euler2mat(*pick(rng.random(3), (0, 0, 0), (np.pi, 0, 0))) * rng.choice([-2, 0.5, 3], 3), rng.random(3))
    qform, sform = pick((1, 0), (0, 2), (1, 4))
    image.set_qform(affine() if qform else None, qform); image.set_sform(affine() if sform else None, sform)
    if not qform: image.header['pixdim'][1:4] = 1
    unit, symbol = pick(('mm', 'mm'), ('micron', 'µm'), ('meter', 'm')); image.header.set_xyzt_units(unit)
    image._affine = None; nib.save(image, path); image = nib.load(path)
    steps, further = nib.affines.voxel_sizes(image.affine), [None] * (data.ndim - 3)
    case(path, image.get_fdata().T, 1e-6, spacing=[*steps, *further], units=[symbol] * 3 + further,
         origin=image.affine[:3, 3], direction=(image.affine[:3, :3] / steps).ravel(), frame='RAS')
nib.save(nib.Spm2AnalyzeImage(noise((4, 3, 2), 'f4'), np.diag([2, 3, 4, 1]), dtype='i2'), 'analyze.img')
case('analyze.img', nib.load('analyze.img').get_fdata().T, 1e-6, spacing=[2, 3, 4], direction=None)
`,
  ));

it('claims only what is known, in the nearest units that NIfTI has', async () => {
  const { metadata: scan } = await load(at('one.nii'));
  const written = {
    unknown: { shape: [4, 3, 2] },
    gap: { shape: [4, 3, 2], metadata: { spacing: [200, 200, null], units: ['nm', 'nm', null] } },
    film: {
      shape: [4, 3, 2, 5],
      metadata: { axes: 'xyct', spacing: [1, 1, null, 2], units: ['cm', 'cm', null, 'min'] },
    },
    finer: { shape: [4, 3, 2, 5], metadata: { ...scan, spacing: [1, 2, 3, 1.5] } },
  };
  for (const [name, options] of Object.entries(written)) await save(at(`${name}.nii`), options);
  const opened = python(`
import nibabel as nib
def facts(name):
    header = nib.Nifti1Header.from_fileobj(open(name + '.nii', 'rb'), check=False)
    return [header.get_data_shape(), np.round(np.array(header.get_zooms(), float), 5), header.get_xyzt_units(), header['sform_code'], header['qform_code']]
show([facts(name) for name in ${JSON.stringify(Object.keys(written))}])`);
  expect(opened).toEqual([
    [[4, 3, 2], [1, 1, 1], ['unknown', 'unknown'], 0, 0],
    [[4, 3, 2], [0.2, 0.2, 0], ['micron', 'unknown'], 0, 0],
    [[4, 3, 1, 5, 2], [10, 10, 1, 120, 1], ['mm', 'sec'], 0, 0],
    [[4, 3, 2, 5], [1, 2, 3, 1.5], ['mm', 'sec'], 4, 0],
  ]);
  expect((await load(at('unknown.nii'))).metadata.spacing).toBeUndefined();
  expect((await load(at('gap.nii'))).metadata.spacing[2]).toBeNull();
  expect((await load(at('film.nii'))).metadata.spacing).toEqual([10, 10, null, 120, null]);
});

it.each(['zyxt', 'xytz'])('writes a volume whose axes were named %s as it was', async (axes) => {
  const { shape, metadata, values } = await load(at('one.nii'), { axes });
  await save(at('named.nii'), { shape, metadata }, values);
  const [before, after] = [await load(at('one.nii')), await load(at('named.nii'))];
  expect([after.shape, after.metadata, after.values]).toEqual([
    before.shape,
    before.metadata,
    before.values,
  ]);
});

it.each([
  ['slope0.nii', [1, 2]],
  ['scaled.nii', [5.5, 6]],
  ['offset0.nii', [1, 2]],
  ['big.nii', [1, 256]],
  ['colour.nii', [1, 4, 2, 5, 3, 6]],
])('reads the values of %s', async (name, values) => {
  expect((await load(at(name))).values).toEqual(values);
});

it('keeps both orientations, the spacing and the units', async () => {
  const names = ['one.nii', 'one.nii.gz', 'two.nii', 'quaternion.nii'];
  for (const name of names) {
    const { shape, metadata } = await load(at(name));
    await save(at(`out-${name}`), { shape, metadata });
  }
  const [inputs, outputs] = python(`
import nibabel as nib
def facts(name):
    image = nib.load(name); header = image.header
    return [type(image).__name__, image.affine, header.get_qform(True), header.get_sform(True), np.array(header.get_zooms()), header.get_xyzt_units(), header.get_intent(), str(header['descrip']), str(header.extensions), image.get_fdata()]
show([[facts(prefix + name) for name in ${JSON.stringify(names)}] for prefix in ('', 'out-')])`);
  expect(outputs).toEqual(inputs);
});

it('carries the orientation through another format', async () => {
  for (const name of ['one.nii', 'quaternion.nii']) {
    const { shape, metadata } = await load(at(name));
    await save(at('through.vti'), { shape, metadata });
    await save(at(`back-${name}`), {
      shape,
      metadata: { ...(await load(at('through.vti'))).metadata, axes: 'xyzt' },
    });
  }
  const agree = `
import nibabel as nib
show([np.allclose(nib.load(name).affine, nib.load('back-' + name).affine, atol=1e-5) for name in ('one.nii', 'quaternion.nii')])`;
  expect(python(agree)).toEqual([true, true]);
});

it('writes version 2 for a long axis, and time as the fourth axis', async () => {
  await save(at('long.nii'), { shape: [40000] });
  await save(at('film.nii'), { shape: [4, 3, 2], metadata: { axes: 'xyt' } });
  const shapes = python(
    `import nibabel as nib; show([nib.load(name).shape for name in ('long.nii', 'film.nii')])`,
  );
  expect(shapes).toEqual([[40000], [4, 3, 1, 2]]);
});

it('counts both files of a pair as the input', async () => {
  expect(await overwrites(at('pair.img'), at('pair.hdr'))).toBe(true);
  expect(await overwrites(at('pair.hdr'), at('pair.img'))).toBe(true);
  expect(await overwrites(at('one.nii'), at('pair.img'))).toBe(false);
});
