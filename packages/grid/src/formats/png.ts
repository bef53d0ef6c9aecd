import { crc32 } from 'node:zlib';
import { cutOff, unsupported } from '../model/errors.js';
import { axisOf, type Geometry, type StatedAxis } from '../model/geometry.js';
import type { CreateOptions } from '../model/options.js';
import { convertUnit } from '../model/units.js';
import { requirePlausible } from '../storage/inflate.js';
import type { Writer } from './format.js';
import { vips } from './image/codecs.js';
import { cellWriter, holdsCells, type Plane, saveBytes } from './image/plane.js';
import { chunkOf, encodeCells, SIGNATURE } from './image/png-cells.js';
import { pictureWriter } from './picture-writer.js';

interface Chunk {
  readonly name: string;
  readonly content: Buffer;
  /** With its length, name and checksum. */
  readonly whole: Buffer;
}

/** These alone reach the decoder, which would apply transparency and colour spaces. */
const PIXEL_CHUNKS = ['IHDR', 'PLTE', 'IDAT', 'IEND'];
const PALETTE = 3;
const channelsByColourType: Readonly<Record<number, number>> = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };
const METRES = 1;

function chunksOf(path: string, bytes: Buffer): Chunk[] {
  if (!bytes.subarray(0, SIGNATURE.length).equals(SIGNATURE))
    throw new Error('it does not start like one');
  const chunks: Chunk[] = [];
  for (let start = SIGNATURE.length; chunks.at(-1)?.name !== 'IEND';) {
    const end = start + 12 + (start + 4 <= bytes.length ? bytes.readUInt32BE(start) : 0);
    if (end > bytes.length) throw cutOff(path, end, bytes.length);
    const whole = bytes.subarray(start, end);
    if (crc32(whole.subarray(4, -4)) !== bytes.readUInt32BE(end - 4)) {
      throw new Error(`the checksum of the chunk at byte ${start} does not match`);
    }
    chunks.push({ name: whole.toString('latin1', 4, 8), content: whole.subarray(8, -4), whole });
    start = end;
  }
  return chunks;
}

function requirePlainPixels(path: string, chunks: readonly Chunk[]): void {
  for (const { name, content } of chunks) {
    if (name === 'acTL' && content.readUInt32BE() > 1) {
      throw unsupported(path, 'animation (APNG)', 'Save its frames as a folder of PNG files.');
    }
    if (name === 'pCAL') {
      throw unsupported(
        path,
        'a pCAL calibration',
        'Save the calibrated values as a TIFF of floats.',
      );
    }
    // A capital says that the image cannot be read without the chunk, as with Apple's CgBI.
    if (/^[A-Z][a-zA-Z]{3}$/.test(name) && !PIXEL_CHUNKS.includes(name)) {
      throw unsupported(path, `the chunk ${name}`, 'Save it as a standard PNG.');
    }
  }
}

/** sCAL is the size of the subject. pHYs is only that of a print, and so is no spacing. */
function statedBy(scale: Buffer | undefined): StatedAxis[] {
  if (!scale) return [];
  const steps = scale.toString('latin1', 1).split('\0');
  const unit = scale[0] === METRES ? 'm' : 'radian';
  return [...'xy'].map((axis, index) => ({ axis, spacing: Number(steps[index]), unit }));
}

export function inspect(path: string, bytes: Buffer): Plane {
  const chunks = chunksOf(path, bytes);
  requirePlainPixels(path, chunks);
  const contentOf = (wanted: string): Buffer | undefined =>
    chunks.find(({ name }) => name === wanted)?.content;
  const header = contentOf('IHDR');
  const samples = channelsByColourType[header?.[9] ?? -1];
  if (!header || !samples || !contentOf('IDAT')) throw new Error('it has no header, or no pixels');
  const [width, height, depth] = [header.readUInt32BE(0), header.readUInt32BE(4), header[8]!];
  requirePlausible(path, (width * height * depth) / 8, bytes.length);

  const palette = header[9] === PALETTE ? contentOf('PLTE') : undefined;
  const isGrey = palette?.every((level, index) => level === palette[index - (index % 3)]);
  const channels = palette && !isGrey ? 3 : samples;
  async function decode(): Promise<Uint8Array> {
    const kept = chunks.filter(({ name }) => PIXEL_CHUNKS.includes(name)).map(({ whole }) => whole);
    const format = { channels, isDeep: depth > 8 };
    const pixels = await vips('decodeImage', Buffer.concat([SIGNATURE, ...kept]), format);
    // The decoder stretches fewer bits to 8.
    return depth < 8 && !palette ? pixels.map((pixel) => pixel >> (8 - depth)) : pixels;
  }
  const type = depth > 8 ? 'u16' : 'u8';
  return {
    width,
    height,
    channels,
    type,
    exif: contentOf('eXIf'),
    stated: statedBy(contentOf('sCAL')),
    isBilevel: depth === 1 && !palette,
    decode,
  };
}

function scaleChunksOf(geometry: Geometry): Buffer[] {
  const [x, y] = [...'xy']
    .map((axis) => axisOf(geometry, axis))
    .map(({ spacing, unit }) => spacing && convertUnit(spacing, unit, 'm'));
  return x && y ? [chunkOf('sCAL', Buffer.from(`${String.fromCharCode(METRES)}${x}\0${y}`))] : [];
}

export function writerFor(options: CreateOptions): Writer {
  if (holdsCells(options)) {
    return cellWriter(({ metadata }, size) => {
      const { isBilevel = false } = Object(metadata.headers?.png) as { isBilevel?: boolean };
      return (cells) => encodeCells(cells, size, scaleChunksOf(metadata), isBilevel);
    });
  }
  return pictureWriter(async (request, { width, height, pixels, palette }) => {
    const { encode } = await import('fast-png');
    await saveBytes(
      request,
      encode({ width, height, palette, data: pixels, depth: 8, channels: 1 }),
    );
  });
}
