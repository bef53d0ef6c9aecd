import { arrayGrid, readAll, type ReadableGrid } from '@halocline/grid';
import { decodeGrid } from '@halocline/grid/internal-web';
import { decode as decodePng } from 'fast-png';
import type { Input } from '../engine/messages.js';
import { unpacked } from './streams.js';

const MOST_BYTES = 2 ** 30;

/** Where a PNG's header has the bits of a sample, and then the kind of colour. */
const PNG_DEPTH = 24;
const PALETTE = 3;

interface Pixels {
  readonly width: number;
  readonly height: number;
  readonly channels: number;
  readonly data: Uint8Array | Uint8ClampedArray | Uint16Array;
}

async function pixelsOf(file: File): Promise<Pixels> {
  const start = new Uint8Array(await file.slice(0, PNG_DEPTH + 2).arrayBuffer());
  const isPng = start[0] === 0x89 && start[PNG_DEPTH + 1] !== PALETTE;
  const depth = isPng ? start[PNG_DEPTH]! : 8;
  // A canvas would keep only 8 bits, and round what is translucent.
  if (isPng && depth >= 8) return decodePng(await file.arrayBuffer());
  const bitmap = await createImageBitmap(file, { colorSpaceConversion: 'none' });
  const { width, height } = bitmap;
  const pen = new OffscreenCanvas(width, height).getContext('2d')!;
  pen.drawImage(bitmap, 0, 0);
  const { data } = pen.getImageData(0, 0, width, height);
  return { width, height, channels: 4, data: data.map((level) => level >> (8 - depth)) };
}

/** As grey if all its pixels are, and else as three planes of colour. */
async function imageIn(file: File): Promise<ReadableGrid> {
  const { width, height, channels, data } = await pixelsOf(file);
  const isGrey =
    channels < 3 ||
    data.every((level, at) => at % channels > 2 || level === data[at - (at % channels)]);
  const [area, colours] = [width * height, isGrey ? 1 : 3];
  const cells = new (data instanceof Uint16Array ? Uint16Array : Uint8Array)(area * colours);
  for (let at = 0; at < cells.length; at++) {
    cells[at] = data[(at % area) * channels + Math.floor(at / area)]!;
  }
  const shape = isGrey ? [width, height] : [width, height, colours];
  return arrayGrid(cells, shape, { axes: isGrey ? 'xy' : 'xyc', yDown: true });
}

async function gridIn(file: File): Promise<ReadableGrid> {
  const { name } = file;
  if (file.size > MOST_BYTES) throw new RangeError('It is larger than 1 GiB.');
  if (/\.nii\.gz$/i.test(name)) return decodeGrid(name, await unpacked(file, 'gzip', MOST_BYTES));
  if (/\.(npy|nii)$/i.test(name)) return decodeGrid(name, new Uint8Array(await file.arrayBuffer()));
  if (/\.(png|jpe?g|webp|gif|bmp|avif)$/i.test(name)) return imageIn(file);
  throw new TypeError(
    'The page reads pictures, .npy and NIfTI. halocline open --in reads the rest.',
  );
}

export async function decode(file: File): Promise<Omit<Input, 'id'>> {
  const grid = await gridIn(file);
  const { shape, type, metadata } = grid;
  const cells = new Blob([(await readAll(grid)) as BlobPart]);
  return { path: file.name, shape, type, metadata, cells };
}
