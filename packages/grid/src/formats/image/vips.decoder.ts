/** libpng, libjpeg, libtiff and libwebp, as libvips holds them. */
import sharp from 'sharp';

sharp.cache(false);

/** What an image's header says that its pixels are. */
export interface PixelFormat {
  readonly channels: number;
  readonly isDeep?: boolean;
  readonly isCmyk?: boolean;
  /** Whether a warning is a failure. libjpeg only warns of damage that it paints over. */
  readonly isStrict?: boolean;
}

/** An image's samples, those of a pixel side by side, with no colour profile applied. */
export async function decodeImage(file: Uint8Array, format: PixelFormat): Promise<Uint8Array> {
  const { channels, isDeep, isCmyk, isStrict } = format;
  const failOn = isStrict ? 'warning' : 'error';
  const image = sharp(file, { failOn, ignoreIcc: true, limitInputPixels: false, unlimited: true });
  const [grey, colour] = isDeep ? ['grey16', 'rgb16'] : ['b-w', 'srgb'];
  const space = isCmyk ? 'cmyk' : channels === 1 ? grey! : colour!;
  // WebP leaves out an alpha channel that is all opaque.
  if (!isCmyk && channels % 2 === 0) image.ensureAlpha();
  if (channels === 3) image.removeAlpha();
  const samples = await image
    .pipelineColourspace(space)
    .toColourspace(space)
    .raw({ depth: isDeep ? 'ushort' : 'uchar' })
    .toBuffer();
  if (channels !== 2) return samples;
  // Grey keeps its alpha only as RGBA, whose last half is then the two that we want.
  const half = isDeep ? 4 : 2;
  return new Uint8Array(samples.length / 2).map(
    (_, index) => samples[2 * index - (index % half) + half]!,
  );
}
