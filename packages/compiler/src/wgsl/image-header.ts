import { HEADER_BYTES, HEADER_WORDS } from '../lower/builtins/image-source.js';

/** An image lies in a storage buffer: a header of this size, then its pixels with no padding. */
export const imageHeaderBytes: number = HEADER_BYTES;

/** What a kernel needs to know of an image. */
export interface ImageDescription {
  readonly width: number;
  /** 1 for a 1-D image; the layers of a 1-D array. */
  readonly height: number;
  /** 1 for a 1-D or 2-D image; the layers of a 2-D array. */
  readonly depth: number;
  /** OpenCL's `cl_channel_order`, such as 0x10b5 for `CL_RGBA`. */
  readonly channelOrder: number;
  /** OpenCL's `cl_channel_type`, such as 0x10de for `CL_FLOAT`. */
  readonly channelType: number;
}

/** The bytes that come before an image's pixels. */
export function encodeImageHeader(image: ImageDescription): Uint32Array {
  const header = new Uint32Array(imageHeaderBytes / 4);
  for (const [field, word] of Object.entries(HEADER_WORDS)) {
    header[word] = image[field as keyof typeof HEADER_WORDS];
  }
  return header;
}
