import { denseLayout } from '../../model/box.js';
import { copyRegion } from '../../model/copy.js';
import { formatBytes, GridInputError } from '../../model/errors.js';
import { decoderProcess } from '../../storage/decoder-process.js';
import type { PackedFrame } from './frames.decoder.js';
import { jpegHeaderOf, samplesIn } from './streams.js';

/** A little under the most that passes between processes in one message. */
const MAX_PIECE_BYTES = 2 ** 31 - 2 ** 20;

export const vips = decoderProcess<typeof import('./vips.decoder.js')>(
  new URL('vips.decoder', import.meta.url),
  180,
);

const frames = decoderProcess<typeof import('./frames.decoder.js')>(
  new URL('frames.decoder', import.meta.url),
);

/** Refuses an image, strip or frame that is too large to decode at once. */
export function requireDecodableSize(name: string, bytes: number): void {
  if (bytes <= MAX_PIECE_BYTES) return;
  throw new GridInputError(
    `${name} claims ${formatBytes(bytes)} of pixels in one piece, and the limit is ` +
      `${formatBytes(MAX_PIECE_BYTES)}. If that is its size, save it as a tiled TIFF.`,
  );
}

/** Bytes that start their own memory, so that they can be viewed as wider numbers. */
export function aligned(bytes: Uint8Array): Uint8Array {
  return bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
}

/** Puts the samples of each pixel side by side, given a plane of each. */
export function interleaved(planes: Uint8Array, samples: number, sampleBytes: number): Uint8Array {
  const size = [sampleBytes, samples, planes.length / samples / sampleBytes];
  const source = {
    cells: planes,
    layout: { offset: 0, strides: [1, planes.length / samples, sampleBytes] },
  };
  const cells = new Uint8Array(planes.length);
  copyRegion(size, source, { cells, layout: denseLayout(size) });
  return cells;
}

/** A frame's samples: little-endian, in as many whole bytes as its stream's precision needs. */
export async function decodeFrame(name: string, frame: PackedFrame): Promise<Uint8Array> {
  const { codec, bytes, width, height, samples } = frame;
  const found = samplesIn(name, frame);
  const sampleBytes = Math.ceil(found.bits / 8);
  const size = width * height * samples * sampleBytes;
  const decoded = (await frames('decodeFrame', { ...frame, ...found })).subarray(0, size);
  if (decoded.length < size) throw new Error(`its ${codec} data does not fill a frame`);
  // CharLS alone leaves planes as they are stored.
  const inPlanes = codec === 'JPEG-LS' && jpegHeaderOf(bytes).inPlanes;
  return inPlanes ? interleaved(decoded, samples, sampleBytes) : aligned(decoded);
}
