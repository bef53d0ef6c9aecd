import { writeFile } from 'node:fs/promises';
import { decode, type DecodedPng, encode, type ImageData } from 'fast-png';
import { arrayGrid } from '../memory/memory-grid.js';
import { cellCount } from '../model/box.js';
import { allocateCells, type CellArray } from '../model/element-type.js';
import { damaged, decoding, GridInputError } from '../model/errors.js';
import type { CreateOptions } from '../model/options.js';
import { axesOf } from '../model/views.js';
import { openBytes, readUpTo } from '../storage/bytes.js';
import { requirePlausible } from '../storage/inflate.js';
import { onFile } from '../storage/system-errors.js';
import { checkedShape, type Reader, type WriteRequest, type Writer } from './format.js';
import { pictureWriter } from './picture-writer.js';

const SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'latin1');
const HEADER_BYTES = 33;

/** One number for each sample, also where several share a byte. */
function samplesOf({ data, depth, width, height }: DecodedPng): CellArray {
  if (depth >= 8) return data as CellArray;
  const rowBytes = Math.ceil((width * depth) / 8);
  return new Uint8Array(width * height).map((_, pixel) => {
    const bit = (pixel % width) * depth;
    const byte = data[Math.floor(pixel / width) * rowBytes + (bit >> 3)]!;
    return (byte >> (8 - depth - (bit & 7))) & (2 ** depth - 1);
  });
}

function pixelsOf(image: DecodedPng): { cells: CellArray; channels: number } {
  const [samples, { palette }] = [samplesOf(image), image];
  if (!palette || image.channels > 1) return { cells: samples, channels: image.channels };
  const channels = palette.every(([red, green, blue]) => red === green && red === blue) ? 1 : 3;
  const cells = new Uint8Array(samples.length * channels).map(
    (_, index) => palette[samples[Math.floor(index / channels)]!]?.[index % channels] ?? 0,
  );
  return { cells, channels };
}

export const read: Reader = async ({ path }) => {
  const store = await openBytes(path);
  const bytes = await readUpTo(store, 0, store.size).finally(store.close);
  if (bytes.length < HEADER_BYTES || !bytes.subarray(0, SIGNATURE.length).equals(SIGNATURE)) {
    throw damaged(path, 'PNG', 'it does not start like one');
  }
  const size = checkedShape(path, [bytes.readUInt32BE(16), bytes.readUInt32BE(20)]);
  requirePlausible(path, (cellCount(size) * bytes[24]!) / 8, bytes.length);
  return decoding(path, 'PNG', () => {
    const { cells, channels } = pixelsOf(decode(bytes, { checkCrc: true }));
    const [shape, axes] = channels > 1 ? [[channels, ...size], 'cxy'] : [size, 'xy'];
    const grid = { ...arrayGrid(cells, shape, { axes, yDown: true }), name: path };
    return { grid, format: 'PNG', numberType: grid.type, close: async () => {} };
  });
};

function save({ name, path }: WriteRequest, image: ImageData): Promise<void> {
  return onFile('write', name, () => writeFile(path, encode(image)));
}

/** The cells themselves, as the pixels of a grey or colour image. */
const cellWriter: Writer = {
  joinable: false,
  arrange: (axes) => `cxy${axes.replace(/[cxy]/g, '')}`,
  async create(request) {
    const { name, shape, options } = request;
    const [channels = 1, width = 1, height = 1, ...further] = shape;
    if (cellCount(further) > 1 || channels > 4) {
      throw new GridInputError(
        `${name} can hold one image of up to four channels, and this grid has more. ` +
          'Write a .tif, or put {z} in the name for one file a slice.',
      );
    }
    const type = request.type === 'u16' ? 'u16' : 'u8';
    if (options.storedType && options.storedType !== type) {
      throw new GridInputError(
        `${name} can hold u8 or u16, but not ${options.storedType}. Write a .tif for that.`,
      );
    }
    const grid = arrayGrid(
      allocateCells(type, cellCount(shape)) as Uint8Array | Uint16Array,
      shape,
    );
    const image = {
      width,
      height,
      channels,
      data: grid.data,
      depth: type === 'u16' ? 16 : 8,
    } as const;
    return { grid, finish: () => save(request, image), close: async () => {} };
  },
};

/** A PNG shows a picture of a grid, unless a stored type or a colour axis asks for its cells. */
export function writerFor(options: CreateOptions): Writer {
  const isColourImage = axesOf(options) === 'xyc' && options.shape[2]! <= 4;
  if (options.storedType || isColourImage) return cellWriter;
  return pictureWriter((request, { width, height, pixels, palette }) =>
    save(request, { width, height, palette, data: pixels, depth: 8, channels: 1 }),
  );
}
