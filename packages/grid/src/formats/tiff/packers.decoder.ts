/** The TIFF compressions that libvips is built without, in WebAssembly. */
import { crc32 } from 'node:zlib';
import * as lerc from 'lerc';
import { decompressors } from '../../storage/decompress.js';
import { accumulate } from './samples.js';

/** Where an xz stream's first block starts. */
const XZ_BLOCK = 12;
/** A block's flags for two filters, and the first of them: delta, with one byte of options. */
const DELTA_FIRST = Buffer.of(1, 3, 1);

export const unzstd = decompressors.zstd;

/** libtiff takes differences before LZMA. The decoder lacks that filter, so we undo it ourselves. */
export async function unxz(stream: Uint8Array): Promise<Uint8Array> {
  const bytes = Buffer.from(stream);
  const header = bytes.subarray(XZ_BLOCK, XZ_BLOCK + 4 * bytes[XZ_BLOCK]!);
  if (!header.subarray(1, 4).equals(DELTA_FIRST)) return decompressors.xz(bytes);
  const distance = header[4]! + 1;
  header
    .copyWithin(2, 5)
    .fill(0, 1, 2)
    .fill(0, header.length - 3);
  bytes.writeUInt32LE(crc32(header), XZ_BLOCK + header.length);
  const differences = await decompressors.xz(bytes);
  accumulate(differences, differences.length, distance);
  return differences;
}

/**
 * Little-endian samples. As in libtiff, LERC's mask is the alpha channel if a pixel's other samples
 * lack one, and else marks NaN.
 */
export async function unlerc(bytes: Uint8Array, samples: number): Promise<Uint8Array> {
  await lerc.load();
  const { pixels, mask, depthCount } = lerc.decode(bytes, { returnInterleaved: true });
  const cells = pixels[0]!;
  mask?.forEach((isValid, pixel) => {
    if (!isValid) cells.fill(NaN, pixel * depthCount, (pixel + 1) * depthCount);
  });
  if (depthCount === samples)
    return new Uint8Array(cells.buffer, cells.byteOffset, cells.byteLength);
  if (depthCount !== samples - 1 || cells.BYTES_PER_ELEMENT > 1) {
    throw new Error(`its LERC data has ${depthCount} samples, and not ${samples}`);
  }
  return new Uint8Array((cells.length / depthCount) * samples).map((_, at) => {
    const pixel = Math.floor(at / samples);
    return at % samples < depthCount ? cells[at - pixel]! : 255 * (mask?.[pixel] ?? 1);
  });
}
