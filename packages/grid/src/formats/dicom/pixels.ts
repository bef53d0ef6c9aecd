/** The values in a frame of a DICOM file. */

import {
  allocateCells,
  bytesPerCell,
  type CellArray,
  type ElementType,
  elementTypeOf,
} from '../../model/element-type.js';
import { type ByteStore, readUpTo } from '../../storage/bytes.js';
import { decode } from '../../storage/encoding.js';
import { aligned, decodeFrame, interleaved } from '../image/codecs.js';
import { convertToRgb } from '../image/colours.js';
import { jpegHeaderOf, LOSSLESS, samplesIn } from '../image/streams.js';
import { frameBitsOf, type LookUpTable, type PixelFormat } from './pixel-format.js';

/** Samples as they are stored, those of a pixel side by side. */
interface Samples {
  readonly cells: CellArray;
  readonly isYCbCr: boolean;
}

/** The channels of a frame's values, and the narrowest type that holds them before any rescaling. */
export function valuesOf({ table, samples, type }: PixelFormat): {
  channels: number;
  type: ElementType;
} {
  return table
    ? { channels: table.channels.length, type: elementTypeOf(table.channels[0]!) }
    : { channels: samples, type };
}

async function plainSamples(
  body: ByteStore,
  format: PixelFormat,
  index: number,
): Promise<CellArray> {
  const { width, height, samples, type, bigEndian, inSwappedPairs } = format;
  const [bits, count] = [frameBitsOf(format), width * height * samples];
  // Frames need not start on a word, or with one bit to a pixel even on a byte.
  const skipped = (index * bits) % 16;
  const length = 2 * Math.ceil((skipped + bits) / 16);
  const words = Buffer.concat(
    [await readUpTo(body, format.start + (index * bits - skipped) / 8, length)],
    length,
  );
  if (inSwappedPairs) words.swap16();
  if (format.bitsAllocated === 1) {
    return new Uint8Array(count).map(
      (_, pixel) => (words[(skipped + pixel) >>> 3]! >> ((skipped + pixel) & 7)) & 1,
    );
  }
  const bytes = aligned(words.subarray(skipped / 8, (skipped + bits) / 8));
  if (format.photometric !== 'YBR_FULL_422') {
    const inOrder =
      format.inPlanes && samples > 1 ? interleaved(bytes, samples, bytesPerCell(type)) : bytes;
    return decode({ stored: type, bigEndian }, inOrder);
  }
  // Two lumas, and then the colour of both.
  const stored = decode({ stored: type, bigEndian }, bytes);
  const placeOf = (pixel: number, sample: number): number =>
    4 * (pixel >> 1) + (sample === 0 ? pixel & 1 : sample + 1);
  return allocateCells(type, count).map((_, at) => stored[placeOf(Math.floor(at / 3), at % 3)]!);
}

async function samplesOf(body: ByteStore, format: PixelFormat, index: number): Promise<Samples> {
  const { width, height, samples, type, packed } = format;
  const isYCbCr = format.photometric.startsWith('YBR_FULL');
  if (!packed) {
    const cells = await plainSamples(body, format, index);
    return { cells: masked(cells, format.bitsStored, format.highBit), isYCbCr };
  }

  const { codec, frames } = packed;
  const bytes = Buffer.concat(
    await Promise.all(
      frames[index]!.map(({ position, length }) => readUpTo(body, position, length)),
    ),
  );
  const jpeg = codec === 'JPEG' ? jpegHeaderOf(bytes) : undefined;
  // libjpeg converts lossy colour itself.
  const isConverted = !!jpeg && jpeg.process !== LOSSLESS && (isYCbCr || jpeg.isMarkedYCbCr);
  const frame = {
    codec,
    bytes,
    width,
    height,
    samples,
    bits: format.bitsAllocated,
    isYCbCr: isConverted,
  };
  const decoded = await decodeFrame(body.name, frame);
  // A stream's samples may be narrower than the attributes say.
  const count = width * height * samples;
  const size = decoded.length / count;
  if (size > bytesPerCell(type)) throw new Error(`its ${codec} data has more bits than a pixel`);
  const stored = decode({ stored: `${type[0]}${8 * size}` as ElementType }, decoded);
  const cells =
    size === bytesPerCell(type) ? stored : allocateCells(type, count).map((_, at) => stored[at]!);
  const stream = samplesIn(body.name, frame);
  // Lossy JPEG 2000 can overshoot the stored bits, and has a sign of its own.
  const isOwn = codec === 'JPEG 2000' && stream.isSigned === type.startsWith('i');
  const bits = isOwn ? stream.bits : Math.min(stream.bits, format.bitsStored);
  return {
    cells: masked(cells, bits, codec === 'RLE' ? format.highBit : bits - 1),
    isYCbCr: isYCbCr && !isConverted,
  };
}

/** Drops the bits around a sample's own, which may hold an overlay, and extends its sign. */
function masked(cells: CellArray, bits: number, highBit: number): CellArray {
  const type = elementTypeOf(cells);
  if (type.startsWith('f') || bits >= 8 * bytesPerCell(type)) return cells;
  const isSigned = type.startsWith('i');
  for (let index = 0; index < cells.length; index++) {
    const raised = cells[index]! << (31 - highBit);
    cells[index] = isSigned ? raised >> (32 - bits) : raised >>> (32 - bits);
  }
  return cells;
}

/** Numbers beyond a table take its nearest end. */
function lookedUp(cells: CellArray, { first, channels }: LookUpTable): CellArray {
  const values = allocateCells(elementTypeOf(channels[0]!), cells.length * channels.length);
  channels.forEach((entries, channel) => {
    for (let pixel = 0; pixel < cells.length; pixel++) {
      const entry = Math.max(0, Math.min(entries.length - 1, cells[pixel]! - first));
      values[pixel * channels.length + channel] = entries[entry]!;
    }
  });
  return values;
}

/** A frame's values before any rescaling, with colour as RGB. */
export async function readFrame(
  body: ByteStore,
  format: PixelFormat,
  index: number,
): Promise<CellArray> {
  const { cells, isYCbCr } = await samplesOf(body, format, index);
  if (isYCbCr) convertToRgb(cells, format.bitsStored);
  return format.table ? lookedUp(cells, format.table) : cells;
}
