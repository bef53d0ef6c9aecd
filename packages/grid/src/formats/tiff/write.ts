/**
 * Pages are uncompressed and follow one another, so that any region can be written at any time.
 * The first directory comes before them, and the others after.
 */
import { cellCount } from '../../model/box.js';
import { bytesPerCell } from '../../model/element-type.js';
import { type Geometry, IDENTITY } from '../../model/geometry.js';
import type { CreateOptions } from '../../model/options.js';
import { axesOf } from '../../model/views.js';
import { cellBytesOf, createFlat, type Frame } from '../flat-writer.js';
import type { WriteRequest, Writer } from '../format.js';
import { coloursOf } from '../image/colours.js';
import { geoEntries } from './geotiff.js';
import { imageJEntries } from './imagej.js';
import { omeEntries } from './ome.js';
import { directoryBytes, type Entries, HEADER_BYTES, headerBytes } from './serialize.js';
import { CMYK, GREY, RGB, UNCOMPRESSED, WHITE_IS_ZERO } from './tags.js';

type Flavour = 'ImageJ' | 'OME';

/** More than any directory but the first takes. */
const DIRECTORY_ALLOWANCE = 512;
const [UNSPECIFIED, ALPHA] = [0, 2];

function lengthAlong(
  { shape, metadata }: Pick<CreateOptions, 'shape' | 'metadata'>,
  axis: string,
): number {
  return shape[axesOf({ shape, metadata }).indexOf(axis)] ?? 1;
}

/** Whether channels lie side by side, as colours and a map's bands do, or each in its own page. */
function isInterleaved(options: CreateOptions, flavour: Flavour): boolean {
  const { shape, metadata = {}, type, storedType = type } = options;
  const [channels, colours] = [lengthAlong(options, 'c'), coloursOf(metadata)];
  if (flavour === 'ImageJ' && (geoEntries(metadata, false) || colours === 'CMYK')) return true;
  if (colours === 'channels' || colours === 'CMYK') return false;
  // ImageJ opens no other kinds of colour page whole.
  const isPlane =
    cellCount(shape) === channels * lengthAlong(options, 'x') * lengthAlong(options, 'y');
  if (storedType === 'u8') return channels === 3 || (channels === 4 && isPlane);
  return storedType === 'u16' && channels === 3 && isPlane;
}

/** What ImageJ and OME can say: they have no rotation, and no axis beyond time. */
function plainGeometry({ metadata }: WriteRequest): Geometry {
  const { axes, direction = IDENTITY, frame, spacing, origin } = metadata;
  const isTurned = frame !== undefined || direction.some((part, index) => part !== IDENTITY[index]);
  const isFolded = /[^cxyzt]/.test(axes);
  return {
    ...metadata,
    origin: isTurned ? undefined : origin,
    spacing: spacing?.map((step, index) => (isFolded && axes[index] === 't' ? null : step)),
  };
}

function frameOf(request: WriteRequest, flavour: Flavour): Frame {
  const { shape, type, metadata } = request;
  const [width, height, channels, z] = [...'xycz'].map((axis) => lengthAlong(request, axis)) as [
    number,
    number,
    number,
    number,
  ];
  const samples = metadata.axes.startsWith('c') ? channels : 1;
  const pages = cellCount(shape) / (samples * width * height);
  const pageBytes = cellBytesOf(request) / pages;
  const counts = { c: channels / samples, z, t: (pages * samples) / (channels * z) };
  const geo = flavour === 'ImageJ' ? geoEntries(metadata, type.startsWith('f')) : undefined;
  const description =
    flavour === 'OME'
      ? omeEntries(counts, plainGeometry(request), { width, height, samples, type })
      : { ...imageJEntries(counts, geo ? {} : plainGeometry(request)), ...geo };

  const colours = coloursOf(metadata);
  const isRgb = (samples === 3 || samples === 4) && (!geo || type === 'u8');
  const [photometric, colourCount] =
    colours === 'CMYK' && samples >= 4
      ? [CMYK, 4]
      : isRgb
        ? [RGB, 3]
        : [colours === 'inverted grey' ? WHITE_IS_ZERO : GREY, 1];
  const repeated = (value: number, count = samples): number[] => Array<number>(count).fill(value);

  const allowance =
    (pages + 2) * (DIRECTORY_ALLOWANCE + 8 * samples) + directoryBytes(description, 0).length;
  const isLarge = cellBytesOf(request) + allowance >= 2 ** 32;
  // ImageJ opens no BigTIFF. Its own large stacks have only their first directory.
  const isLone = isLarge && flavour === 'ImageJ' && !geo && pageBytes < 2 ** 31;
  const isBig = isLarge && !isLone;
  const entriesAt = (start: number): Entries => ({
    ImageWidth: ['long', [width]],
    ImageLength: ['long', [height]],
    BitsPerSample: ['short', repeated(8 * bytesPerCell(type))],
    Compression: ['short', [UNCOMPRESSED]],
    PhotometricInterpretation: ['short', [photometric]],
    StripOffsets: [isBig ? 'long8' : 'long', [start]],
    SamplesPerPixel: ['short', [samples]],
    RowsPerStrip: ['long', [height]],
    StripByteCounts: [isBig ? 'long8' : 'long', [pageBytes]],
    ExtraSamples: [
      'short',
      repeated(photometric === RGB && !geo ? ALPHA : UNSPECIFIED, samples - colourCount),
    ],
    SampleFormat: ['short', repeated('uif'.indexOf(type.charAt(0)) + 1)],
  });
  const firstDirectory = (start: number, next: number): Buffer =>
    directoryBytes({ ...entriesAt(start), ...description }, HEADER_BYTES, isBig, () => next);

  const start = 16 * Math.ceil((HEADER_BYTES + firstDirectory(0, 0).length) / 16);
  const end = start + cellBytesOf(request);
  const listed = isLone ? 1 : pages;
  // Directories start on even bytes.
  const others: Buffer[] = listed > 1 ? [Buffer.alloc(end % 2)] : [];
  for (let page = 1, position = end + (end % 2); page < listed; page++) {
    const next = (own: number): number => (page < listed - 1 ? own : 0);
    others.push(directoryBytes(entriesAt(start + page * pageBytes), position, isBig, next));
    position += others.at(-1)!.length;
  }
  const first = firstDirectory(start, listed > 1 ? end + (end % 2) : 0);
  return {
    header: Buffer.concat([headerBytes(HEADER_BYTES, isBig), first], start),
    trailer: Buffer.concat(others),
  };
}

export function writerFor(options: CreateOptions, flavour: Flavour): Writer {
  const first = isInterleaved(options, flavour) ? 'cxyz' : 'xycz';
  return {
    joinable: true,
    arrange: (axes) => first + axes.replace(/[cxyz]/g, ''),
    create: (request) => createFlat(request, frameOf(request, flavour)),
  };
}
