import { writeFile } from 'node:fs/promises';
import { decode, type DecodedPng, encode, type ImageData } from 'fast-png';
import { arrayGrid } from '../memory/memory-grid.js';
import { cellCount } from '../model/box.js';
import {
  allocateCells,
  type CellArray,
  type ElementType,
  elementTypeOf,
} from '../model/element-type.js';
import { damaged, decoding } from '../model/errors.js';
import type { CreateOptions } from '../model/options.js';
import { axesOf } from '../model/views.js';
import { openBytes, readUpTo } from '../storage/bytes.js';
import { requirePlausible } from '../storage/inflate.js';
import { onFile } from '../storage/system-errors.js';
import { checkedShape, type Reader, type WriteRequest, type Writer } from './format.js';
import { pictureWriter } from './picture-writer.js';

const SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'latin1');
const HEADER_BYTES = 33;
const MAX_CHANNELS = 4;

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
    const grid = {
      ...arrayGrid(cells, shape, { axes, yDown: true, pixelType: elementTypeOf(cells) }),
      name: path,
    };
    return { grid, format: 'PNG', numberType: grid.type, close: async () => {} };
  });
};

function save({ name, path }: WriteRequest, image: ImageData): Promise<void> {
  return onFile('write', name, () => writeFile(path, encode(image)));
}

function pixelTypeOf(type: ElementType | undefined): 'u8' | 'u16' | undefined {
  return type === 'u8' || type === 'u16' ? type : undefined;
}

/** The cells themselves, as the pixels of a grey or colour image. */
const cellWriter: Writer = {
  joinable: false,
  arrange: () => 'cxy',
  async create(request) {
    const { shape, metadata, options } = request;
    const [channels = 1, width = 1, height = 1] = shape;
    const type =
      pixelTypeOf(options.storedType) ??
      pixelTypeOf(metadata.pixelType) ??
      pixelTypeOf(options.type) ??
      'u8';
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

/** A PNG holds the cells of a colour image, or of a plane whose stored type it has. Else, a picture. */
export function writerFor(options: CreateOptions): Writer {
  const axes = [...axesOf(options)];
  const longAxes = axes.filter((_, axis) => options.shape[axis]! > 1).join('');
  const channels = options.shape[axes.indexOf('c')] ?? 1;
  const isImage = /^x?y?c?$/.test(longAxes) && channels <= MAX_CHANNELS;
  if (isImage && (channels > 1 || pixelTypeOf(options.storedType))) return cellWriter;
  return pictureWriter((request, { width, height, pixels, palette }) =>
    save(request, { width, height, palette, data: pixels, depth: 8, channels: 1 }),
  );
}
