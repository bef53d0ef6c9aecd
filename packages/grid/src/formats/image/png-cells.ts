/** A PNG of a grid's cells. zlib packs it on another thread, so that a device can be fed meanwhile. */
import { promisify } from 'node:util';
import { constants, crc32, deflate } from 'node:zlib';
import type { PlaneSize } from './plane.js';

export const SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
const COLOUR_TYPES = [0, 4, 2, 6];
const FILTER_UP = 2;
const MOST_CHUNK_BYTES = 2 ** 30;

const words = (...values: number[]): Buffer =>
  Buffer.from(Uint32Array.from(values).buffer).swap32();

export function chunkOf(name: string, content: Uint8Array): Buffer {
  const named = Buffer.from(name);
  return Buffer.concat([
    words(content.length),
    named,
    content,
    words(crc32(content, crc32(named))),
  ]);
}

/** Each row as its difference from the one above. */
function filtered(bytes: Uint8Array, height: number): Uint8Array {
  const length = bytes.length / height;
  const rows = new Uint8Array(bytes.length + height);
  rows.set(bytes.subarray(0, length), 1);
  for (let row = 1, from = length; row < height; row++) {
    rows[from + row] = FILTER_UP;
    for (const end = from + length; from < end; from++) {
      rows[from + row + 1] = bytes[from]! - bytes[from - length]!;
    }
  }
  return rows;
}

/** Eight pixels to a byte, and each row in whole bytes. */
function packedBits(cells: Uint8Array, width: number, height: number): Uint8Array {
  const pitch = Math.ceil(width / 8);
  const bytes = new Uint8Array(pitch * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++)
      bytes[y * pitch + (x >> 3)]! |= cells[y * width + x]! << (~x & 7);
  }
  return bytes;
}

/**
 * @param cells Those of a pixel side by side.
 * @param wasBilevel They come from a mask of one bit, which would look all black in eight.
 */
export async function encodeCells(
  cells: Uint8Array | Uint16Array,
  { width, height, channels }: PlaneSize,
  chunks: readonly Buffer[],
  wasBilevel: boolean,
): Promise<Uint8Array> {
  const isDeep = cells instanceof Uint16Array;
  const isBilevel = wasBilevel && !isDeep && channels === 1 && cells.every((cell) => cell < 2);
  const bytes = isDeep
    ? Buffer.from(cells.slice().buffer).swap16()
    : isBilevel
      ? packedBits(cells, width, height)
      : cells;
  // Differences seldom repeat but in runs, and to look for other matches takes ten times as long.
  const options = { strategy: constants.Z_RLE, chunkSize: 2 ** 20 };
  const packed = await promisify(deflate)(filtered(bytes, height), options);
  const format = Buffer.of(isDeep ? 16 : isBilevel ? 1 : 8, COLOUR_TYPES[channels - 1]!, 0, 0, 0);
  const parts = [
    SIGNATURE,
    chunkOf('IHDR', Buffer.concat([words(width, height), format])),
    ...chunks,
  ];
  for (let start = 0; start < packed.length; start += MOST_CHUNK_BYTES) {
    parts.push(chunkOf('IDAT', packed.subarray(start, start + MOST_CHUNK_BYTES)));
  }
  return Buffer.concat([...parts, chunkOf('IEND', Buffer.alloc(0))]);
}
