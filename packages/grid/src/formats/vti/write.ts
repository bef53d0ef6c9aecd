import { cellCount } from '../../model/box.js';
import { furtherAxes } from '../../model/views.js';
import { cellBytesOf, createFlat, type Frame } from '../flat-writer.js';
import type { WriteRequest, Writer } from '../format.js';
import { placingAttributes } from './geometry.js';
import { vtkTypes } from './types.js';

function escaped(text: string): string {
  return text.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function frameOf(request: WriteRequest): Frame {
  const { shape, type, metadata, options } = request;
  const placing = Object.entries(placingAttributes(metadata))
    .map(([key, value]) => ` ${key}="${escaped(value)}"`)
    .join('');
  const extent = shape
    .slice(-3)
    .map((length) => `0 ${length - 1}`)
    .join(' ');
  const name = escaped(options.arrayName ?? 'values');
  const vtkType = Object.keys(vtkTypes).find((key) => vtkTypes[key] === type);
  const text = `<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
  <ImageData WholeExtent="${extent}"${placing}>
    <Piece Extent="${extent}">
      <PointData Scalars="${name}">
        <DataArray type="${vtkType}" Name="${name}" NumberOfComponents="${cellCount(shape.slice(0, -3))}" format="appended" offset="0"/>
      </PointData>
    </Piece>
  </ImageData>
  <AppendedData encoding="raw">
   _`;
  const size = Buffer.alloc(8);
  size.writeBigUInt64LE(BigInt(cellBytesOf(request)));
  return {
    header: Buffer.concat([Buffer.from(text), size]),
    trailer: Buffer.from('\n  </AppendedData>\n</VTKFile>\n'),
  };
}

/** VTK image data has three axes. Any further ones become the components of each point. */
export const writer: Writer = {
  joinable: true,
  arrange: (axes) => `${furtherAxes(axes)}xyz`,
  create: (request) => createFlat(request, frameOf(request)),
};
