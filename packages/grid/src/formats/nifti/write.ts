import { Readable } from 'node:stream';
import { bytesPerCell } from '../../model/element-type.js';
import { DEFAULT_AXES, renameAxes } from '../../model/geometry.js';
import type { GridMetadata } from '../../model/grid.js';
import { furtherAxes } from '../../model/views.js';
import { gzip } from '../../storage/gzip.js';
import { createFlat, createPacked } from '../flat-writer.js';
import { likeInput, type WriteRequest, type Writer } from '../format.js';
import { placingFields, states } from './geometry.js';
import { formatHeader, headerSizes, type NiftiHeaders, typesByCode } from './header.js';

const LONGEST_VERSION_1_AXIS = 32767;

function headerFor({ shape, type, metadata }: WriteRequest): Buffer {
  const { nifti: earlier = {}, niftiExtensions = [] } = (metadata.headers ?? {}) as NiftiHeaders;
  const needsVersion2 =
    earlier.sizeof_hdr?.[0] === headerSizes[2] ||
    shape.some((length) => length > LONGEST_VERSION_1_AXIS);
  const code = Object.keys(typesByCode).find((key) => typesByCode[Number(key)] === type);
  const geometry = renameAxes(metadata, DEFAULT_AXES.slice(0, shape.length));
  const dim = [shape.length, ...shape, ...Array<number>(7).fill(1)];
  const fields = {
    ...earlier,
    ...(!(earlier.pixdim && states({ ...earlier, dim }, geometry)) &&
      placingFields(geometry, shape, earlier)),
    dim,
    datatype: [Number(code)],
    bitpix: [8 * bytesPerCell(type)],
    scl_slope: [1],
    scl_inter: [0],
  };
  return formatHeader(needsVersion2 ? 2 : 1, fields, niftiExtensions);
}

/** Space, then time, then colours or components. An input whose axes the user named keeps its order. */
function arrange(axes: string, metadata: GridMetadata): string {
  const { niftiNamedAxes } = (metadata.headers ?? {}) as NiftiHeaders;
  if (niftiNamedAxes === axes.length) return likeInput(axes, metadata);
  const further = furtherAxes(axes);
  if (!further) return axes;
  const fourth = further.includes('t') || further[0] === 'c' ? 't' : '';
  return `xyz${fourth}${further.replace('t', '')}`;
}

export const writer: Writer = {
  joinable: true,
  arrange,
  create: (request) => createFlat(request, { header: headerFor(request) }),
};

export const gzipWriter: Writer = {
  ...writer,
  joinable: false,
  create: (request) =>
    createPacked(request, { header: headerFor(request) }, (bytes) => Readable.from(gzip(bytes))),
};
