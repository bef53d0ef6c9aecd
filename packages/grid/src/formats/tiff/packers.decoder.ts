/** The TIFF compressions that libvips is built without, in WebAssembly. */
import * as lerc from 'lerc';
import { decompressors } from '../../storage/decompress.js';

export const { zstd: unzstd, xz: unxz } = decompressors;

/** Little-endian samples. Those that LERC's mask leaves out are NaN, as libtiff has them. */
export async function unlerc(bytes: Uint8Array): Promise<Uint8Array> {
  await lerc.load();
  const { pixels, mask, depthCount } = lerc.decode(bytes, { returnInterleaved: true });
  const cells = pixels[0]!;
  mask?.forEach((isValid, pixel) => {
    if (!isValid) cells.fill(NaN, pixel * depthCount, (pixel + 1) * depthCount);
  });
  return new Uint8Array(cells.buffer, cells.byteOffset, cells.byteLength);
}
