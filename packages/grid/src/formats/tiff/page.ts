/** What a directory says of its pixels, and the refusal of those that we cannot read. */
import { cellCount, type Shape } from '../../model/box.js';
import { cutOff, unsupported } from '../../model/errors.js';
import {
  encodedSize,
  type StoredType,
  storedTypeOf,
  unreadableType,
} from '../../storage/encoding.js';
import { checkedShape } from '../format.js';
import type { Directory } from './directory.js';
import { type Tags, UNCOMPRESSED, YCBCR } from './tags.js';

export interface Page extends Directory {
  /** Its size along the samples that lie side by side, x, y, depth, and the samples in planes. */
  readonly shape: Shape;
  /** The size of a strip or tile along those. */
  readonly chunk: Shape;
  readonly isTiled: boolean;
  readonly offsets: readonly number[];
  readonly byteCounts: readonly number[];
  readonly bits: number;
  /** The narrowest type that holds a sample. */
  readonly stored: StoredType;
  readonly compression: number;
  readonly isYCbCr: boolean;
  /** Whether each byte starts at its lowest bit. */
  readonly isBitReversed: boolean;
  /** Where its cells start, if they are stored plainly in one piece. */
  readonly flatStart: number | undefined;
}

export const RESAVE = 'Save it again uncompressed or with deflate, from ImageJ, GDAL or the like.';
const EXPORT = 'Export it as grey or RGB values from the program that wrote it.';

/** Their numbers are not the values, or would pass for RGB. */
const foreignColours: Readonly<Record<number, string>> = {
  8: 'CIE L*a*b*',
  9: 'ICC L*a*b*',
  10: 'ITU L*a*b*',
  32844: 'LogL',
  32845: 'LogLuv',
};

export function pageShapeOf({ file, tags }: Directory): Shape {
  const [width, height] = [tags.ImageWidth?.[0], tags.ImageLength?.[0]];
  if (width === undefined || height === undefined) throw new Error('a page has no size');
  const [samples, depth] = [tags.SamplesPerPixel?.[0] ?? 1, tags.ImageDepth?.[0] ?? 1];
  checkedShape(file.name, [width, height, depth, samples]);
  const inPlanes = tags.PlanarConfiguration?.[0] === 2;
  return inPlanes ? [1, width, height, depth, samples] : [samples, width, height, depth, 1];
}

/** `u`, `i`, `f` or, for complex, `c`. SGI's DataType is SampleFormat's forerunner. */
function kindOf({ SampleFormat, DataType }: Tags): string {
  return SampleFormat ? ' uifucc'.charAt(SampleFormat[0]!) : 'uiuf'.charAt(DataType?.[0] ?? 0);
}

/** Pages can be stacked if this is the same. It is worded for messages. */
export function signatureOf(directory: Directory): string {
  const [samples = 1, width, height, depth = 1, planes = 1] = pageShapeOf(directory);
  const { BitsPerSample: [bits] = [1], Orientation: [orientation = 1] = [] } = directory.tags;
  return (
    `${width}x${height}${depth > 1 ? `x${depth}` : ''} ${kindOf(directory.tags)}${bits}` +
    (samples > 1 ? ` with ${samples} samples` : '') +
    (planes > 1 ? ` in ${planes} planes` : '') +
    (orientation > 1 ? ` in orientation ${orientation}` : '')
  );
}

function sampleTypeOf({ file: { name }, tags }: Directory): Pick<Page, 'bits' | 'stored'> {
  const [bits = 1] = tags.BitsPerSample ?? [];
  for (const tag of ['BitsPerSample', 'SampleFormat'] as const) {
    const values = tags[tag]?.slice(0, tags.SamplesPerPixel?.[0] ?? 1);
    if (new Set(values).size > 1) {
      throw unsupported(name, `samples that differ in ${tag} (${values!.join(', ')})`, EXPORT);
    }
  }
  const kind = kindOf(tags);
  if (kind === 'c') throw unreadableType(name, 'complex');
  const stored = storedTypeOf(kind, 2 ** Math.ceil(Math.log2(Math.ceil(bits / 8))));
  if (
    !stored ||
    bits > 64 ||
    ((kind === 'f' || bits > 32) && bits !== 8 * encodedSize({ stored }))
  ) {
    throw unsupported(name, `${kind === 'f' ? 'floats' : 'samples'} of ${bits} bits`, EXPORT);
  }
  return { bits, stored };
}

function requirePlainValues({ file: { name }, tags }: Directory): void {
  const colours = foreignColours[tags.PhotometricInterpretation?.[0] ?? 1];
  if (colours) throw unsupported(name, `${colours} colour`, EXPORT);
  if (tags.MDFileTag?.[0] === 2) throw unsupported(name, "MD Gel's square-root coding", EXPORT);
  if (tags.LinearizationTable) throw unsupported(name, "DNG's LinearizationTable", EXPORT);
}

/** The bytes in one row of a strip or tile. */
export function rowBytesOf({ chunk, bits }: Pick<Page, 'chunk' | 'bits'>): number {
  return Math.ceil((chunk[0]! * chunk[1]! * bits) / 8);
}

/** A page whose data lies inside its file. */
export function pageOf(directory: Directory): Page {
  requirePlainValues(directory);
  const { file, tags } = directory;
  const [shape, { bits, stored }] = [pageShapeOf(directory), sampleTypeOf(directory)];
  const [samples = 1, width = 1, height = 1] = shape;
  const isTiled = tags.TileWidth !== undefined;
  const extent = isTiled
    ? [tags.TileWidth![0], tags.TileLength?.[0], tags.TileDepth?.[0] ?? 1]
    : [width, Math.min(tags.RowsPerStrip?.[0] || height, height), 1];
  const chunk = [samples, ...checkedShape(file.name, extent), 1];
  const count = cellCount(shape.map((length, axis) => Math.ceil(length / chunk[axis]!)));

  const compression = tags.Compression?.[0] ?? UNCOMPRESSED;
  const isYCbCr = tags.PhotometricInterpretation?.[0] === YCBCR && samples * shape[4]! > 1;
  const isPlain = compression === UNCOMPRESSED && !isYCbCr;
  const offsets = (tags.TileOffsets ?? tags.StripOffsets ?? []).slice(0, count);
  const stated = tags.TileByteCounts ?? tags.StripByteCounts;
  const rowsAt = (index: number): number =>
    isTiled
      ? chunk[2]! * chunk[3]!
      : Math.min(chunk[2]!, height - (index % Math.ceil(height / chunk[2]!)) * chunk[2]!);
  // Writers get the counts of uncompressed data wrong, or leave them out. GDAL's sparse files
  // have neither an offset nor a count for a chunk that holds no data.
  const byteCounts = isPlain
    ? offsets.map((offset, index) => offset && rowsAt(index) * rowBytesOf({ chunk, bits }))
    : (stated ?? []);
  if (Math.min(offsets.length, byteCounts.length) < count) {
    throw new Error(`a page does not say where its ${count} ${isTiled ? 'tiles' : 'strips'} are`);
  }
  offsets.forEach((offset, index) => {
    const [size, claimed = 0] = [byteCounts[index]!, stated?.[index]];
    if (offset + size > file.size) throw cutOff(file.name, offset + size, file.size);
    if (claimed > 0 && (claimed < size || offset === 0)) throw new Error('a page lacks data');
    if (offset > 0 && size === 0) throw new Error('a page lacks data');
  });

  const isBitReversed = tags.FillOrder?.[0] === 2;
  const isFlat =
    isPlain &&
    !isTiled &&
    !isBitReversed &&
    bits === 8 * encodedSize({ stored }) &&
    offsets.every((offset, index) =>
      index === 0 ? offset > 0 : offset === offsets[index - 1]! + byteCounts[index - 1]!,
    );
  return {
    ...directory,
    ...{ shape, chunk, isTiled, offsets, byteCounts, bits, stored },
    ...{ compression, isYCbCr, isBitReversed, flatStart: isFlat ? offsets[0] : undefined },
  };
}
