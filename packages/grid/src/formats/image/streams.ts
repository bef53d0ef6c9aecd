/** The headers of JPEG, JPEG-LS and JPEG 2000 streams, which their decoders take on trust. */
import { unsupported } from '../../model/errors.js';
import type { PackedFrame } from './frames.decoder.js';

type StreamSize = Pick<PackedFrame, 'width' | 'height' | 'samples' | 'bits'>;

export interface JpegHeader extends StreamSize {
  /** The number of its start-of-frame marker: 0 is baseline, 2 progressive and 3 lossless. */
  readonly process: number;
  /** Whether its first scan holds only some of its samples. */
  readonly inPlanes: boolean;
  /** Whether a JFIF or Adobe segment says that its colour is YCbCr, whatever its container does. */
  readonly isMarkedYCbCr: boolean;
  /** The content of the first application segment that starts with a name, after that name. */
  segment(name: string): Buffer | undefined;
}

export const LOSSLESS = 3;
const [START_OF_SCAN, FIRST_APPLICATION, JPEG_LS_FRAME] = [0xda, 0xe0, 0xf7];
const END_OF_IMAGE = Buffer.of(0xff, 0xd9);
const J2K_START = Uint8Array.of(0xff, 0x4f, 0xff, 0x51);

function bufferOf(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

function isFrameMarker(marker: number): boolean {
  return (marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker)) || marker === JPEG_LS_FRAME;
}

/** The header of a JPEG or JPEG-LS stream that is not cut off. */
export function jpegHeaderOf(stream: Uint8Array): JpegHeader {
  const bytes = bufferOf(stream);
  if (bytes[0] !== 0xff || bytes[1] !== 0xd8) throw new Error('a JPEG stream has no start');
  const applications: Buffer[] = [];
  let [position, process, frame] = [2, 0, Buffer.alloc(0) as Buffer];
  for (;;) {
    position = bytes.indexOf(0xff, position);
    if (position < 0 || position + 4 > bytes.length) throw new Error('a JPEG stream ends early');
    const marker = bytes[++position]!;
    if (marker === START_OF_SCAN) break;
    if (marker === 0xff || marker === 0) continue;
    const end = position + 1 + bytes.readUInt16BE(position + 1);
    const content = bytes.subarray(position + 3, end);
    if (isFrameMarker(marker)) [process, frame] = [marker - 0xc0, content];
    else if (marker >= FIRST_APPLICATION) applications.push(content);
    position = end;
  }
  if (frame.length < 6) throw new Error('a JPEG stream has no frame header');
  if (!bytes.includes(END_OF_IMAGE, position)) throw new Error('a JPEG stream ends early');
  const segment = (name: string): Buffer | undefined =>
    applications
      .find((content) => content.toString('latin1', 0, name.length) === name)
      ?.subarray(name.length);
  return {
    process,
    bits: frame[0]!,
    height: frame.readUInt16BE(1),
    width: frame.readUInt16BE(3),
    samples: frame[5]!,
    inPlanes: bytes[position + 3]! < frame[5]!,
    isMarkedYCbCr: segment('JFIF\0') !== undefined || segment('Adobe')?.[6] === 1,
    segment,
  };
}

/** Refuses the kinds of JPEG that libjpeg is built without. */
export function requireJpegProcess(name: string, { process, height }: JpegHeader): void {
  const advice = 'Save it again as an ordinary JPEG, or without compression.';
  if (process === JPEG_LS_FRAME - 0xc0) throw unsupported(name, 'JPEG-LS in place of JPEG', advice);
  if (process > 8) throw unsupported(name, 'JPEG with arithmetic coding', advice);
  if (process > LOSSLESS) throw unsupported(name, 'hierarchical JPEG', advice);
  if (height === 0) throw unsupported(name, 'JPEG whose height follows its pixels (DNL)', advice);
}

function jpeg2000SizeOf(stream: Uint8Array): StreamSize & { isSigned: boolean } {
  const start = bufferOf(stream).indexOf(J2K_START);
  const header = bufferOf(stream).subarray(start + 8);
  if (start < 0 || header.length < 35) throw new Error('a JPEG 2000 stream has no header');
  return {
    width: header.readUInt32BE(0) - header.readUInt32BE(8),
    height: header.readUInt32BE(4) - header.readUInt32BE(12),
    samples: header.readUInt16BE(32),
    bits: (header[34]! & 0x7f) + 1,
    isSigned: header[34]! > 0x7f,
  };
}

/** What a frame's own stream says of its samples, if we can decode it and it has the size claimed. */
export function samplesIn(
  name: string,
  frame: PackedFrame,
): Pick<PackedFrame, 'bits' | 'isSigned'> {
  const { codec, bytes } = frame;
  if (codec === 'RLE') return { bits: frame.bits };
  const found = codec === 'JPEG 2000' ? jpeg2000SizeOf(bytes) : jpegHeaderOf(bytes);
  if (codec === 'JPEG') requireJpegProcess(name, found as JpegHeader);
  const { samples, bits } = found;
  const sizeOf = (size: StreamSize): string => `${size.width}x${size.height}x${size.samples}`;
  if (sizeOf(found) !== sizeOf(frame)) {
    throw new Error(`its ${codec} data is ${sizeOf(found)}, and not ${sizeOf(frame)}`);
  }
  // The decoder gives wrong values for any others.
  if (codec === 'JPEG 2000' && !(samples === 1 ? bits <= 16 : samples === 3 && bits <= 8)) {
    throw unsupported(
      name,
      `JPEG 2000 with ${samples} samples of ${bits} bits`,
      'Save it again without compression.',
    );
  }
  return { bits, isSigned: 'isSigned' in found && found.isSigned };
}
