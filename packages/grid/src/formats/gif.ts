import { writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import type { Raster } from '../picture/raster.js';
import { onFile } from '../storage/system-errors.js';
import { pictureWriter } from './picture-writer.js';

interface Encoder {
  writeHeader(): void;
  writeFrame(pixels: Uint8Array, width: number, height: number, options: object): void;
  finish(): void;
  bytes(): Uint8Array;
}

// The package has no types, and Node cannot see its exports from an ES module.
const { GIFEncoder } = createRequire(import.meta.url)('gifenc') as {
  GIFEncoder(options: { auto: boolean }): Encoder;
};

const FRAME_MILLISECONDS = 80;
const LAST_FRAME_MILLISECONDS = 1000;

/** The bytes that one frame adds to a GIF of `count` frames, which share a palette. */
export function encodeFrame(picture: Raster, frame: number, count: number): Uint8Array {
  const [first, last] = [frame === 0, frame === count - 1];
  const encoder = GIFEncoder({ auto: false });
  if (first) encoder.writeHeader();
  encoder.writeFrame(picture.pixels, picture.width, picture.height, {
    first,
    palette: first ? picture.palette : undefined,
    delay: last ? LAST_FRAME_MILLISECONDS : FRAME_MILLISECONDS,
  });
  if (last) encoder.finish();
  return encoder.bytes();
}

export const writer = pictureWriter(({ name, path }, picture) =>
  onFile('write', name, () => writeFile(path, encodeFrame(picture, 0, 1))),
);
