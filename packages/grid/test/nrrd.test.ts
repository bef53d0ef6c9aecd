import { writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { overwrites } from '../src/index.js';
import { expectInputError, expectRamp, load, ramp, save, workspace } from './fixtures.js';
import { expectAgreement } from './references.js';

const folder = workspace();
const { at, python } = folder;
const teem = `
import subprocess
def unu(*words): return subprocess.run(['teem-unu', *map(str, words)], check=True, capture_output=True).stdout
`;

function saved(name, ...lines) {
  writeFileSync(at(name), lines.join('\n'));
  return at(name);
}

it('gives the values and places of what teem writes, over its options', () =>
  expectAgreement(
    folder,
    `${teem}
names = dict(i1='signed char', u1='uchar', i2='short', u2='ushort', i4='int', u4='uint', i8='longlong', u8='ulonglong', f4='float', f8='double')
vector = lambda parts: '(' + ','.join(map(str, parts)) + ')'
for trial in range(60):
    code, extra = pick(*names), pick(None, None, '3-vector', 'list')
    values = noise({None: (), '3-vector': (3,), 'list': (2,)}[extra] + sizes(3), code)
    stored = np.moveaxis(values, 0, -1) if extra == '3-vector' else values
    def listed(space, other): return ' '.join(map(str, [other] * (extra == '3-vector') + list(space) + [other] * (extra == 'list')))
    steps, origin, unit = rng.choice([0.25, 2, 3.5], 3), rng.integers(-90, 90, 3) / 4, pick('mm', 'm')
    lines = ['NRRD0005', 'type: ' + names[code], f'dimension: {stored.ndim}', 'sizes: ' + ' '.join(map(str, stored.shape[::-1])),
             'kinds: ' + listed(['domain'] * 3, extra), 'encoding: raw', 'endian: little', 'note:=a: b']
    more = [None] * bool(extra)
    known = dict(axes='xyz' + {None: '', '3-vector': 'c', 'list': 't'}[extra], spacing=[*steps, *more], units=[unit] * 3 + more)
    if pick(0, 1):
        space, turn = pick('LPS', 'RAS', 'left-anterior-superior', 'scanner-xyz'), np.linalg.qr(rng.standard_normal((3, 3)))[0]
        signs = np.array({'L': [-1, -1, 1], 'l': [-1, 1, 1]}.get(space[0], [1, 1, 1]))
        lines += ['space: ' + space, 'space directions: ' + listed(map(vector, (turn * steps).T), 'none'),
                  'space origin: ' + vector(origin), 'space units:' + f' "{unit}"' * 3]
        known.update(origin=signs * origin, direction=(signs[:, None] * turn).ravel(), frame=None if space[0] == 's' else 'RAS')
    else:
        centre = pick('cell', 'node')
        lines += ['spacings: ' + listed(steps, 'nan'), 'axis mins: ' + listed(origin, 'nan'),
                  'centers: ' + listed([centre] * 3, '???')]
        known.update(origin=origin + (centre == 'cell') * steps / 2, direction=None, units=None)
    open('plain.nrrd', 'wb').write('\\n'.join(lines + ['', '']).encode() + stored.tobytes())
    path = f'trial{trial}.' + pick('nrrd', 'nhdr')
    encoding = pick('raw', 'ascii', 'hex', 'gzip', 'bzip2')
    unu('save', '-i', 'plain.nrrd', '-f', 'nrrd', '-e', encoding, '-en', 'little' if encoding == 'ascii' else pick('little', 'big'), '-o', path)
    case(path, values, 1e-7, **known)

values = noise((4, 3, 5), 'i2')
for z in range(4): open(f's{z + 1:02}.raw', 'wb').write(b'one line\\nabc' + values[z].tobytes())
for path, files, skips in [('list.nhdr', [f's0{z + 1}.raw' for z in range(4)], ['-ls', 1, '-bs', 3]), ('pattern.nhdr', ['s%02d.raw', 1, 4, 1], ['-bs', -1])]:
    unu('make', '-h', '-i', *files, '-t', 'short', '-s', 5, 3, 4, '-en', 'little', *skips, '-o', path)
    case(path, values, spacing=None, origin=None)
`,
  ));

it('writes what teem reads, with all that is known and no more', async () => {
  const placed = {
    axes: 'xyzt',
    spacing: [0.5, 2, 3, 40],
    units: ['µm', 'µm', 'µm', 'ms'],
    origin: [1, 2, 3],
    direction: [0, -1, 0, 1, 0, 0, 0, 0, 1],
    frame: 'RAS',
  };
  const plain = { axes: 'xy', spacing: [2.5e-9, null], origin: [4, null, null] };
  await save(at('placed.nrrd'), { shape: [4, 3, 2, 2], metadata: placed, storedType: 'i16' });
  await save(at('plain.nrrd'), { shape: [4, 3], metadata: plain });
  await save(at('bare.nrrd'), { shape: [4, 3] });
  const [first, second, third] = python(`${teem}
def facts(name):
    header, cells = unu('save', '-i', name, '-f', 'nrrd', '-e', 'ascii').decode().split('\\n\\n')
    return dict([line.split(': ') for line in header.splitlines()[1:] if line[0] != '#'], cells=list(map(float, cells.split())))
show([facts(name + '.nrrd') for name in ('placed', 'plain', 'bare')])`);
  expect(first).toMatchObject({
    type: 'short',
    sizes: '4 3 2 2',
    space: 'left-posterior-superior',
    'space directions': '(0,-0.5,0) (2,0,0) (0,0,3) none',
    'space origin': '(-1,-2,3)',
    'space units': '"um" "um" "um"',
    spacings: 'nan nan nan 40',
    cells: ramp([48]),
  });
  expect(second).toMatchObject({ 'axis mins': '4 nan', cells: ramp([12]) });
  expect(parseFloat(second.spacings)).toBe(2.5e-9);
  expect(Object.keys(third).sort()).toEqual('cells dimension encoding kinds sizes type'.split(' '));
  expect((await load(at('placed.nrrd'))).metadata).toMatchObject(placed);
  expect((await load(at('plain.nrrd'))).metadata).toMatchObject(plain);
});

it('gives the values and places of the MetaImage files that VTK writes', () =>
  expectAgreement(
    folder,
    `
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkIOImage import vtkMetaImageWriter
from vtkmodules.util.numpy_support import numpy_to_vtk
for trial in range(30):
    path, shape, components = f'trial{trial}.' + pick('mha', 'mhd'), sizes(3), pick(1, 1, 3)
    data, steps, origin = noise((*shape, components), pick('u1', 'i2', 'u2', 'i4', 'u4', 'f4', 'f8')), rng.choice([0.5, 2, 3], 3), rng.integers(-9, 9, 3) / 4
    image = vtkImageData(); image.SetDimensions(shape[::-1]); image.SetSpacing(*steps); image.SetOrigin(*origin)
    image.GetPointData().SetScalars(numpy_to_vtk(data.reshape(-1, components), deep=True))
    writer = vtkMetaImageWriter(); writer.SetFileName(path); writer.SetInputData(image); writer.SetCompression(pick(False, True)); writer.Write()
    case(path, np.moveaxis(data, -1, 0) if components > 1 else data[..., 0], origin=origin, spacing=[*steps, *[None] * (components > 1)], frame=None)
`,
  ));

it("takes a MetaImage of ITK's to be in LPS, with a row of its matrix for each axis", async () => {
  writeFileSync(
    at('cells.raw'),
    Uint8Array.of(9, 9, 9, ...ramp([8]).flatMap((value) => [0, value])),
  );
  const path = saved(
    'itk.mhd',
    'ObjectType = Image\nNDims = 3\nBinaryDataByteOrderMSB = True\nHeaderSize = 3',
    'TransformMatrix = 0 1 0 -1 0 0 0 0 1\nOffset = 1 2 3\nAnatomicalOrientation = ALI',
    'ElementSpacing = 0.5 2 3\nDimSize = 2 2 2\nElementType = MET_SHORT\nElementDataFile = cells.raw',
  );
  expect((await expectRamp(path, [2, 2, 2])).metadata).toMatchObject({
    origin: [-1, -2, 3],
    direction: [0, 1, 0, -1, 0, 0, 0, 0, 1],
    frame: 'RAS',
  });
});

const start = 'NRRD0004\ntype: short\ndimension: 2\nsizes: 2 2';

it('reads a header as an editor on Windows saves it', async () => {
  const text = `\uFEFF${start}\nEncoding: ASCII \n\n0 1\n2 3\n`.replaceAll('\n', '\r\n');
  await expectRamp(saved('edited.nrrd', text), [2, 2]);
});

it.each([
  ['encoding: raw\n\n12345678', 'lacks the field "endian"'],
  ['encoding: zrl\n\n', /:5: encoding is "zrl", which is not supported/],
  ['encoding: text\n\n1 2 3', 'holds 3 numbers, but its header promises 4'],
  ['encoding: text\n\n1 2 3 4.5', 'value 4, "4.5"'],
  ['encoding: text\nspacings: 0,5 1\n\n1 2 3 4', /:6: .*"0,5" is no number/],
  ['encoding: text\nspaceings: 1 1\n\n1 2 3 4', 'no such field'],
  ['encoding: text\nkinds: complex domain\n\n1 2 3 4', 'complex numbers'],
  ['encoding: text\ndata file: lost.txt\n', 'lost.txt'],
])('refuses %j', (rest, message) =>
  expectInputError(load(saved('wrong.nrrd', start, rest)), message),
);

it('counts the file that a header names as the input', async () => {
  writeFileSync(at('named.raw'), Buffer.alloc(2));
  writeFileSync(
    at('named.nhdr'),
    'NRRD0004\ntype: uchar\ndimension: 1\nsizes: 2\nencoding: raw\ndata file: named.raw\n',
  );
  writeFileSync(
    at('named.mhd'),
    'NDims = 1\nDimSize = 2\nElementType = MET_UCHAR\nElementDataFile = named.raw\n',
  );
  for (const header of ['named.nhdr', 'named.mhd']) {
    expect(await overwrites(at('named.raw'), at(header)), header).toBe(true);
  }
});
