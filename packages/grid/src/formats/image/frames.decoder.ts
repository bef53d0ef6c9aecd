/** libjpeg for 8, 12 and 16 bits, CharLS, OpenJPEG and DICOM's RLE, in WebAssembly. */
import codecs from 'dcmjs-codecs';

const { Context, NativeCodecs } = codecs;

const decoders = {
  RLE: 'decodeRle',
  JPEG: 'decodeJpeg',
  'JPEG-LS': 'decodeJpegLs',
  'JPEG 2000': 'decodeJpeg2000',
} as const;

export type FrameCodec = keyof typeof decoders;

/** One compressed picture, and what its container says of it. */
export interface PackedFrame {
  readonly codec: FrameCodec;
  readonly bytes: Uint8Array;
  readonly width: number;
  readonly height: number;
  readonly samples: number;
  readonly bits: number;
  readonly isSigned?: boolean;
  /** For JPEG: whether to turn YCbCr into RGB. */
  readonly isYCbCr?: boolean;
}

/** A frame's samples in whole bytes, little-endian, those of a pixel side by side. */
export async function decodeFrame(frame: PackedFrame): Promise<Uint8Array> {
  if (!NativeCodecs.isInitialized()) await NativeCodecs.initializeAsync();
  const context = new Context({
    width: frame.width,
    height: frame.height,
    samplesPerPixel: frame.samples,
    bitsAllocated: 8 * Math.ceil(frame.bits / 8),
    bitsStored: frame.bits,
    pixelRepresentation: frame.isSigned ? 1 : 0,
    planarConfiguration: 0,
    photometricInterpretation: frame.samples === 1 ? 'MONOCHROME2' : 'RGB',
    encodedBuffer: frame.bytes,
  });
  try {
    const options = { convertColorspaceToRgb: frame.isYCbCr ?? false };
    return NativeCodecs[decoders[frame.codec]](context, options).getDecodedBuffer()!;
  } catch (error) {
    // An error leaves the library without unwinding its stack or freeing its memory.
    NativeCodecs.release();
    throw new Error((error as Error).message.replace(/^(\w+::)+/, ''), { cause: error });
  }
}
