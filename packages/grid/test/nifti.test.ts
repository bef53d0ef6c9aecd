import { beforeAll, expect, it } from 'vitest';
import { expectRamp, load, save, workspace } from './fixtures.js';

const { at, python } = workspace();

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
    return [type(image).__name__, image.affine, header.get_qform(True), header.get_sform(True), np.array(header.get_zooms()), header.get_xyzt_units(), image.get_fdata()]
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
