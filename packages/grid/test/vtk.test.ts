import { expect, it } from 'vitest';
import { expectRamp, ramp, save, workspace } from './fixtures.js';

const { at, python } = workspace();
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

it('reads every way in which VTK stores the cells', async () => {
  const names = python(`${imports}
import itertools
image = vtkImageData(); image.SetDimensions(40, 30, 10); image.SetSpacing(0.5, 2, 3)
for name in 'uv':
    cells = numpy_to_vtk(ramp(12000), deep=True); cells.SetName(name); image.GetPointData().AddArray(cells)
names = []
for mode, encoded, compressor, word in itertools.product(('Ascii', 'Binary', 'Appended'), (0, 1), ('None', 'ZLib'), ('32', '64')):
    names.append(f'{mode}-{encoded}-{compressor}-{word}.vti')
    writer = vtkXMLImageDataWriter(); writer.SetFileName(names[-1]); writer.SetInputData(image); writer.SetEncodeAppendedData(encoded)
    for setter in ('DataModeTo' + mode, 'CompressorTypeTo' + compressor, 'HeaderTypeToUInt' + word): getattr(writer, 'Set' + setter)()
    writer.Write()
show(names)`);
  expect(names).toHaveLength(24);
  for (const name of names) {
    expect((await expectRamp(at(`${name}:v`), [40, 30, 10])).metadata.spacing).toEqual([0.5, 2, 3]);
  }
});
