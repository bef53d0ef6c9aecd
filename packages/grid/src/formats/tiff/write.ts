import { cellCount } from '../../model/box.js';
import { bytesPerCell } from '../../model/element-type.js';
import { cellBytesOf, createFlat, type Frame } from '../flat-writer.js';
import type { WriteRequest, Writer } from '../format.js';

// Pages are uncompressed and follow one another, so that any region can be written at any time.
// Their directories come after the last page.

const fieldTypes = {
  text: [2, 1],
  short: [3, 2],
  long: [4, 4],
  ratio: [5, 4],
  long8: [16, 8],
} as const;
type Entry = readonly [tag: number, type: keyof typeof fieldTypes, values: readonly number[]];

const HEADER_BYTES = 16;
/** More than any directory takes. */
const DIRECTORY_ALLOWANCE = 1024;
const [GREY, RGB] = [1, 2];

function lengthAlong({ shape, metadata }: WriteRequest, axis: string): number {
  return shape[metadata.axes.indexOf(axis)] ?? 1;
}

function descriptionOf(request: WriteRequest, pages: number): string {
  const { axes, spacing } = request.metadata;
  const slices = lengthAlong(request, 'z');
  const entries = {
    ImageJ: '1.11a',
    images: pages,
    slices,
    frames: pages / slices,
    spacing: spacing?.[axes.indexOf('z')] ?? 1,
  };
  return Object.entries(entries)
    .map(([key, value]) => `${key}=${value}\n`)
    .join('');
}

/** Pixels per unit, as the fraction of two 32-bit numbers that TIFF wants. */
function resolutionAlong({ metadata }: WriteRequest, axis: string): number[] {
  const step = metadata.spacing?.[metadata.axes.indexOf(axis)] ?? 1;
  return [1, step].map((part) => Math.max(1, Math.round((part / Math.max(1, step)) * 1e9)));
}

function entriesOf(request: WriteRequest, page: number, pages: number, isBig: boolean): Entry[] {
  const samples = lengthAlong(request, 'c');
  const perSample = (value: number, count = samples): number[] => Array<number>(count).fill(value);
  const colours = samples === 3 || samples === 4 ? 3 : 1;
  const pageBytes = cellBytesOf(request) / pages;
  const position = isBig ? 'long8' : 'long';
  const entries: Entry[] = [
    [256, 'long', [lengthAlong(request, 'x')]], // ImageWidth
    [257, 'long', [lengthAlong(request, 'y')]], // ImageLength
    [258, 'short', perSample(8 * bytesPerCell(request.type))], // BitsPerSample
    [259, 'short', [1]], // Compression: none
    [262, 'short', [colours === 3 ? RGB : GREY]], // PhotometricInterpretation
    [270, 'text', page === 0 ? [...Buffer.from(descriptionOf(request, pages)), 0] : []], // ImageDescription
    [273, position, [HEADER_BYTES + page * pageBytes]], // StripOffsets
    [277, 'short', [samples]], // SamplesPerPixel
    [278, 'long', [lengthAlong(request, 'y')]], // RowsPerStrip
    [279, position, [pageBytes]], // StripByteCounts
    [282, 'ratio', resolutionAlong(request, 'x')], // XResolution
    [283, 'ratio', resolutionAlong(request, 'y')], // YResolution
    [296, 'short', [1]], // ResolutionUnit: none
    [338, 'short', perSample(0, samples - colours)], // ExtraSamples
    [339, 'short', perSample('uif'.indexOf(request.type.charAt(0)) + 1)], // SampleFormat
  ];
  return entries.filter(([, , values]) => values.length > 0);
}

function littleEndian(size: number, ...values: number[]): Buffer {
  const bytes = Buffer.alloc(size * values.length);
  values.forEach((value, index) => bytes.writeUIntLE(value, index * size, Math.min(size, 6)));
  return bytes;
}

/** A directory that starts at `position`, followed by its longer values. */
function directoryOf(entries: Entry[], position: number, isLast: boolean, isBig: boolean): Buffer {
  const word = isBig ? 8 : 4;
  const parts = [littleEndian(isBig ? 8 : 2, entries.length)];
  const longValues: Buffer[] = [];
  let end = position + parts[0]!.length + entries.length * (4 + 2 * word) + word;
  for (const [tag, type, values] of entries) {
    const [code, size] = fieldTypes[type];
    const bytes = littleEndian(size, ...values);
    const padded = Buffer.concat([bytes], Math.ceil(bytes.length / word) * word);
    parts.push(
      littleEndian(2, tag, code),
      littleEndian(word, type === 'ratio' ? 1 : values.length),
    );
    parts.push(padded.length > word ? littleEndian(word, end) : padded);
    if (padded.length > word) {
      longValues.push(padded);
      end += padded.length;
    }
  }
  return Buffer.concat([...parts, littleEndian(word, isLast ? 0 : end), ...longValues]);
}

function frameOf(request: WriteRequest): Frame {
  const pages = cellCount(request.shape.slice(request.metadata.axes.indexOf('y') + 1));
  const cellsEnd = HEADER_BYTES + cellBytesOf(request);
  const isBig = cellsEnd + pages * DIRECTORY_ALLOWANCE >= 2 ** 32;
  // Directories start on even bytes.
  const parts: Buffer[] = [Buffer.alloc(cellsEnd % 2)];
  const first = cellsEnd + (cellsEnd % 2);
  for (let page = 0, position = first; page < pages; page++) {
    parts.push(
      directoryOf(entriesOf(request, page, pages, isBig), position, page === pages - 1, isBig),
    );
    position += parts.at(-1)!.length;
  }
  const start = isBig
    ? [littleEndian(2, 43, 8, 0), littleEndian(8, first)]
    : [littleEndian(2, 42), littleEndian(4, first)];
  return {
    header: Buffer.concat([Buffer.from('II'), ...start], HEADER_BYTES),
    trailer: Buffer.concat(parts),
  };
}

export const writer: Writer = {
  joinable: true,
  arrange: (axes) => `${axes.includes('c') ? 'c' : ''}xy${axes.replace(/[cxy]/g, '')}`,
  create: (request) => createFlat(request, frameOf(request)),
};
