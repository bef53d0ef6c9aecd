import { GridInputError, unsupported } from '../model/errors.js';
import type { CreateOptions } from '../model/options.js';
import type { Writer } from './format.js';
import { decodeFrame, vips } from './image/codecs.js';
import { cellWriter, holdsCells, type Plane, saveBytes } from './image/plane.js';
import { jpegHeaderOf, LOSSLESS, requireJpegProcess } from './image/streams.js';
import { pictureWriter } from './picture-writer.js';

const MAX_SIDE = 65500;
/** What libjpeg warns of in files that cameras write, whose pixels are whole. */
const HARMLESS =
  /extraneous bytes before marker 0x(d[9ab]|[ce])|Invalid SOS parameters|JFIF revision/;

export function inspect(path: string, bytes: Buffer): Plane {
  const header = jpegHeaderOf(bytes);
  const { width, height, samples, bits, process } = header;
  requireJpegProcess(path, header);
  if (samples === 2) throw unsupported(path, 'JPEG with two components', 'Save it as PNG or TIFF.');
  const format = { channels: samples, isCmyk: samples === 4 };
  function decode(): Promise<Uint8Array> {
    if (bits !== 8 || process === LOSSLESS) {
      return decodeFrame(path, {
        codec: 'JPEG',
        bytes,
        width,
        height,
        samples,
        bits,
        isYCbCr: process !== LOSSLESS,
      });
    }
    return vips('decodeImage', bytes, { ...format, isStrict: true }).catch((error: unknown) => {
      if (!HARMLESS.test(String(error))) throw error;
      return vips('decodeImage', bytes, format);
    });
  }
  return {
    ...{ width, height, channels: samples, type: bits > 8 ? 'u16' : 'u8', decode },
    exif: header.segment('Exif\0\0'),
    colours: format.isCmyk ? 'CMYK' : undefined,
  };
}

/** Our own pixels need no guard, so libvips takes them as they lie, on a thread of this process. */
async function encode(
  pixels: Uint8Array,
  raw: { readonly width: number; readonly height: number; readonly channels: 1 | 3 },
): Promise<Uint8Array> {
  const { default: sharp } = await import('sharp');
  return sharp(pixels, { raw, limitInputPixels: false })
    .toColourspace(raw.channels === 1 ? 'b-w' : 'srgb')
    .jpeg({ quality: 95, chromaSubsampling: '4:4:4', optimiseCoding: false })
    .toBuffer();
}

const pixelWriter = cellWriter(({ name }, { width, height, channels, type }) => {
  const refusal = (reason: string): Error =>
    new GridInputError(`Cannot write ${name}: JPEG holds ${reason}. Write a .png or .tif file.`);
  if (channels !== 1 && channels !== 3) throw refusal(`1 or 3 channels, and not ${channels}`);
  if (type !== 'u8') throw refusal('8 bits, and these pixels have 16');
  if (Math.max(width, height) > MAX_SIDE) throw refusal(`at most ${MAX_SIDE} pixels along a side`);
  return (cells) => encode(cells as Uint8Array, { width, height, channels });
});

export function writerFor(options: CreateOptions): Writer {
  if (holdsCells(options)) return pixelWriter;
  return pictureWriter(async (request, { width, height, pixels, palette }) => {
    const colours = new Uint8Array(3 * pixels.length);
    pixels.forEach((entry, pixel) => colours.set(palette[entry]!.slice(0, 3), 3 * pixel));
    await saveBytes(request, await encode(colours, { width, height, channels: 3 }));
  });
}
