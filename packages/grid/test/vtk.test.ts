import { writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { expectInputError, load, ramp, save, workspace } from './fixtures.js';
import { expectAgreement } from './references.js';

const folder = workspace();
const { at, python } = folder;
const imports = `
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkIOXML import vtkXMLImageDataReader, vtkXMLImageDataWriter
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
`;

it('writes image data that VTK opens, with its place in space', async () => {
  const metadata = {
    spacing: [0.5, 2, 3],
    origin: [1, 2, 3],
    direction: [0, -1, 0, 1, 0, 0, 0, 0, 1],
  };
  await save(at('volume.vti'), { shape: [4, 3, 2], metadata, arrayName: 'a<"b">' });
  await save(at('colour.vti'), { shape: [2, 2, 3], storedType: 'u8', metadata: { axes: 'xyc' } });
  const opened = python(`${imports}
def facts(name):
    reader = vtkXMLImageDataReader(); reader.SetFileName(name); reader.Update()
    image = reader.GetOutput(); cells = image.GetPointData().GetScalars(); place = [0, 0, 0]
    image.TransformIndexToPhysicalPoint(1, 1, 0, place)
    return [image.GetDimensions(), place, cells.GetName(), vtk_to_numpy(cells).T.ravel()]
show([facts('volume.vti'), facts('colour.vti')])`);
  expect(opened).toEqual([
    [[4, 3, 2], [-1, 2.5, 3], 'a<"b">', ramp([24])],
    [[2, 2, 1], [1, 1, 0], 'values', ramp([12])],
  ]);
});

it('gives the values and places that VTK does, however it stores them', () =>
  expectAgreement(
    folder,
    `${imports}
from vtkmodules.vtkImagingCore import vtkImageClip
for trial in range(80):
    path, lengths, onCells, components = f'trial{trial}.vti', np.array(sizes(3)) + 2, pick(0, 1), pick(1, 1, 3)
    image = vtkImageData(); image.SetExtent(*(int(end) for low, length in zip(rng.integers(-5, 6, 3), lengths) for end in (low, low + length - 1)))
    image.SetOrigin(*rng.integers(-9, 9, 3) / 4); image.SetSpacing(*rng.choice([0.5, 2, -3], 3)); image.SetDirectionMatrix(*pick(np.eye(3).ravel(), (0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1)))
    data = noise((*(lengths - onCells)[::-1], components), pick('u1', 'i2', 'u4', 'i8', 'f4', 'f8'))
    for name in 'uv':
        array = numpy_to_vtk(data.reshape(-1, components), deep=True); array.SetName(name)
        (image.GetCellData() if onCells else image.GetPointData()).AddArray(array)
    clip = vtkImageClip(); clip.SetInputData(image); clip.ClipDataOn()
    writer = vtkXMLImageDataWriter(); writer.SetFileName(path); writer.SetInputData(image); writer.SetEncodeAppendedData(pick(0, 1)); writer.SetBlockSize(pick(64, 32768))
    if not onCells and pick(0, 1): writer.SetInputConnection(clip.GetOutputPort()); writer.SetNumberOfPieces(3)
    for setter in ('DataModeTo' + pick('Ascii', 'Binary', 'Appended'), 'CompressorTypeTo' + pick('None', 'ZLib', 'LZ4', 'LZMA'), 'HeaderTypeToUInt' + pick('32', '64'), 'ByteOrderTo' + pick('Big', 'Little') + 'Endian'):
        getattr(writer, 'Set' + setter)()
    writer.Write()
    reader = vtkXMLImageDataReader(); reader.SetFileName(path); reader.Update(); image = reader.GetOutput()
    def place(*index):
        point = [0, 0, 0]; image.TransformContinuousIndexToPhysicalPoint(np.array(image.GetExtent()[::2]) + index + onCells / 2, point); return np.array(point)
    columns = np.array([place(*step) - place(0, 0, 0) for step in np.eye(3)]).T; steps = np.linalg.norm(columns, axis=0)
    case(path + ':v', data.transpose(3, 0, 1, 2) if components > 1 else data[..., 0], 1e-7,
         origin=place(0, 0, 0), spacing=[*steps, *[None] * (components > 1)], direction=(columns / steps).ravel())
`,
  ));

it.each([
  {},
  { spacing: [0.5, null, 3], units: ['µm', null, 'µm'], origin: [1, 2, 3] },
  { spacing: [1, 1, 1], origin: [0, 0, 0], direction: [-1, 0, 0, 0, 1, 0, 0, 0, 1], frame: 'RAS' },
])('gives back just what was known: %j', async (metadata) => {
  await save(at('known.vti'), { shape: [4, 3, 2], metadata });
  expect((await load(at('known.vti'))).metadata).toEqual({ axes: 'xyz', ...metadata });
});

it.each([
  ['Float32', '1 1 1', '1 2,5', '"2,5" is not a number'],
  ['Float32', '0,5 1 1', '1 2', '"0,5" is not a number'],
  ['UInt8', '1 1 1', '1 300', 'an array of UInt8 holds 300'],
])('refuses %s as text with the spacing %s and the values %s', (type, spacing, values, message) => {
  writeFileSync(
    at('typed.vti'),
    `<VTKFile type="ImageData"><ImageData Spacing="${spacing}"><Piece Extent="0 1 0 0 0 0"><PointData>
    <DataArray type="${type}" format="ascii">${values}</DataArray></PointData></Piece></ImageData></VTKFile>`,
  );
  return expectInputError(load(at('typed.vti')), message);
});
