import { constants, createGzip } from 'node:zlib';
import { cellCount } from '../../model/box.js';
import { bytesPerCell } from '../../model/element-type.js';
import { damaged } from '../../model/errors.js';
import { axesOf, furtherAxes } from '../../model/views.js';
import { type ByteStore, closingOnFailure, openBytes, readUpTo } from '../../storage/bytes.js';
import { encodedSize, type StoredType, unreadableType } from '../../storage/encoding.js';
import { type FlatArray, flatGrid } from '../../storage/flat-grid.js';
import { inflate, isGzip, peekGzip } from '../../storage/inflate.js';
import { createFlat, createPacked } from '../flat-writer.js';
import { checkedShape, likeInput, type Reader, type WriteRequest, type Writer } from '../format.js';
import { rescale, type Scaling } from '../rescale.js';
import { geometryOf, placingFields } from './geometry.js';
import {
  EXTENSION_FLAG_BYTES,
  formatHeader,
  headerSizes,
  type NiftiHeader,
  parseHeader,
} from './header.js';

const typesByCode: Readonly<Record<number, StoredType>> = {
  2: 'u8',
  4: 'i16',
  8: 'i32',
  16: 'f32',
  64: 'f64',
  256: 'i8',
  512: 'u16',
  768: 'u32',
  1024: 'i64',
  1280: 'u64',
};
const channelsByCode: Readonly<Record<number, number>> = { 128: 3, 2304: 4 };
const COMPLEX_CODES = [32, 1792, 2048];
const LONGEST_VERSION_1_AXIS = 32767;

async function readHeader(path: string): Promise<NiftiHeader> {
  const store = await openBytes(path);
  try {
    const packed = await isGzip(store);
    return parseHeader(path, await (packed ? peekGzip(store) : readUpTo(store, 0, headerSizes[2])));
  } finally {
    await store.close();
  }
}

function arrayOf(path: string, header: NiftiHeader): FlatArray & { readonly inColour: boolean } {
  const { fields, bigEndian, detached, version } = header;
  const [rank = 0, ...lengths] = fields.dim!;
  if (rank < 1 || rank > lengths.length) throw damaged(path, 'NIfTI', `it claims ${rank} axes`);
  const shape = checkedShape(path, lengths.slice(0, rank));
  const code = fields.datatype![0]!;
  const channels = channelsByCode[code];
  const stored = channels ? 'u8' : typesByCode[code];
  if (!stored) {
    throw unreadableType(path, COMPLEX_CODES.includes(code) ? 'complex' : `NIfTI ${code}`);
  }
  const offset = fields.vox_offset![0]!;
  if (!(offset >= 0 && Number.isFinite(offset))) {
    throw damaged(path, 'NIfTI', `its cells are said to start at byte ${offset}`);
  }
  // Some writers leave the offset at 0, which the standard reads as "right after the header".
  const earliest = detached ? 0 : headerSizes[version] + EXTENSION_FLAG_BYTES;
  return {
    start: Math.max(earliest, Math.floor(offset)),
    shape: channels ? checkedShape(path, [channels, ...shape]) : shape,
    encoding: { stored, bigEndian },
    inColour: channels !== undefined,
  };
}

function scalingOf({ fields }: NiftiHeader): Scaling {
  const [slope, intercept] = [fields.scl_slope![0]!, fields.scl_inter![0]!];
  if (slope === 0 || !Number.isFinite(slope)) return { slope: 1, intercept: 0 };
  return { slope, intercept: Number.isFinite(intercept) ? intercept : 0 };
}

async function openCells(path: string, { start, shape, encoding }: FlatArray): Promise<ByteStore> {
  const store = await openBytes(path);
  // A bare .img starts with cells, which could look like anything.
  if (/\.img$/i.test(path) || !(await isGzip(store))) return store;
  const size = start + cellCount(shape) * encodedSize(encoding);
  return closingOnFailure(store, () => inflate(store, 'gzip', size));
}

/** The `.hdr` or the `.img` of the pair that a path belongs to, in that path's letter case. */
function fileOfPair(path: string, extension: 'hdr' | 'img'): string {
  return path.replace(/(?<=\.)(hdr|img)(?=(\.gz)?$)/i, (given) =>
    given === given.toUpperCase() ? extension.toUpperCase() : extension,
  );
}

export const read: Reader = async ({ path }) => {
  const headerPath = fileOfPair(path, 'hdr');
  const header = await readHeader(headerPath);
  const array = arrayOf(path, header);
  const cellPath = header.detached ? fileOfPair(path, 'img') : path;
  const store = await openCells(cellPath, array);
  const stored = await closingOnFailure(store, () => flatGrid(store, array));

  const volumeShape = array.shape.slice(array.inColour ? 1 : 0);
  const geometry = geometryOf(header.fields, volumeShape.length);
  const colour = { axes: `c${axesOf({ shape: volumeShape })}`, spacing: [1, ...geometry.spacing!] };
  return {
    grid: array.inColour
      ? { ...stored, metadata: { ...geometry, ...colour } }
      : rescale({ ...stored, metadata: geometry }, scalingOf(header)),
    format: `NIfTI-${header.version}`,
    numberType: array.encoding.stored,
    listsFastestFirst: true,
    close: store.close,
  };
};

function headerFor({ shape, type, metadata }: WriteRequest): Buffer {
  const needsVersion2 =
    placingFields(metadata).sizeof_hdr?.[0] === headerSizes[2] ||
    shape.some((length) => length > LONGEST_VERSION_1_AXIS);
  const code = Object.keys(typesByCode).find((key) => typesByCode[Number(key)] === type);
  return formatHeader(needsVersion2 ? 2 : 1, {
    ...placingFields(metadata),
    dim: [shape.length, ...shape, ...Array<number>(7).fill(1)],
    datatype: [Number(code)],
    bitpix: [8 * bytesPerCell(type)],
    scl_slope: [1],
    scl_inter: [0],
  });
}

export const writer: Writer = {
  joinable: true,
  arrange(axes, metadata) {
    // The header that is carried over describes the axes as the input stored them.
    if (metadata.headers?.nifti && !axes.includes('c')) return likeInput(axes, metadata);
    return furtherAxes(axes) ? `xyz${furtherAxes(axes)}` : axes;
  },
  create: (request) => createFlat(request, { header: headerFor(request) }),
};

export const gzipWriter: Writer = {
  ...writer,
  joinable: false,
  create: (request) =>
    createPacked(request, { header: headerFor(request) }, (bytes) =>
      bytes.compose(createGzip({ level: constants.Z_BEST_SPEED, chunkSize: 2 ** 20 })),
    ),
};
