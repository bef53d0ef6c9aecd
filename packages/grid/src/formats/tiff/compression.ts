/** Which library decodes each of TIFF's compressions. */
import { promisify } from 'node:util';
import { inflate } from 'node:zlib';
import { cellCount } from '../../model/box.js';
import type { CellArray } from '../../model/element-type.js';
import { unsupported } from '../../model/errors.js';
import { decoderProcess } from '../../storage/decoder-process.js';
import { decode, encodedSize } from '../../storage/encoding.js';
import { aligned, decodeFrame, requireDecodableSize, vips } from '../image/codecs.js';
import { convertToRgb } from '../image/colours.js';
import type { PackedFrame } from '../image/frames.decoder.js';
import { jpegHeaderOf, LOSSLESS } from '../image/streams.js';
import { type Page, RESAVE, rowBytesOf } from './page.js';
import { cellsOf, predictorOf, reverseBits } from './samples.js';
import { directoryBytes, type Entries, HEADER_BYTES, headerBytes } from './serialize.js';
import { GREY, YCBCR } from './tags.js';

/** Decodes strips or tiles of a page, each of `rows` rows. */
type Codec = (page: Page, chunks: readonly Uint8Array[], rows: number) => Promise<CellArray[]>;

const packers = decoderProcess<typeof import('./packers.decoder.js')>(
  new URL('packers.decoder', import.meta.url),
);

function firstBytes(bytes: Uint8Array, length: number): Uint8Array {
  if (bytes.length < length) throw new Error('a strip or tile holds too few pixels');
  return bytes.subarray(0, length);
}

function inflated(page: Page, bytes: Uint8Array): Promise<Uint8Array> {
  // Some writers pad a strip, but nothing sound is many times its size.
  const size = cellCount(page.chunk) * encodedSize(page);
  return promisify(inflate)(bytes, {
    maxOutputLength: Math.min(2 * size + 2 ** 20, 2 ** 32),
    chunkSize: Math.min(size + 64, 2 ** 22),
  });
}

function inFillOrder(page: Page, bytes: Uint8Array): Uint8Array {
  return page.isBitReversed ? reverseBits(bytes) : bytes;
}

/** A compression of bytes, which knows nothing of pixels. */
function ofBytes(unpack: (bytes: Uint8Array, page: Page) => Promise<Uint8Array>): Codec {
  const decodeOne = async (page: Page, chunk: Uint8Array, rows: number): Promise<CellArray> =>
    cellsOf(
      page,
      firstBytes(await unpack(inFillOrder(page, chunk), page), rows * rowBytesOf(page)),
    );
  return (page, chunks, rows) => Promise.all(chunks.map((chunk) => decodeOne(page, chunk, rows)));
}

/** A compression of pictures, which gives little-endian samples in whole bytes. */
function ofSamples(
  unpack: (bytes: Uint8Array, page: Page, rows: number) => Promise<Uint8Array>,
): Codec {
  async function decodeOne(page: Page, chunk: Uint8Array, rows: number): Promise<CellArray> {
    const size = rows * page.chunk[0]! * page.chunk[1]! * encodedSize(page);
    return decode(
      { stored: page.stored },
      aligned(firstBytes(await unpack(chunk, page, rows), size)),
    );
  }
  return (page, chunks, rows) => Promise.all(chunks.map((chunk) => decodeOne(page, chunk, rows)));
}

/**
 * Has libtiff decode chunks, as the strips of a small TIFF of their own. Given the real file,
 * libvips would invert, scale and look up its values for display, and refuse many types.
 */
async function viaLibtiff(
  [page, chunks, rows]: Parameters<Codec>,
  entries: Entries,
): Promise<Uint8Array[]> {
  const strips = chunks.map((chunk) => inFillOrder(page, chunk));
  let end = HEADER_BYTES;
  const starts = strips.map(({ length }) => (end += length) - length);
  const directory = directoryBytes(
    {
      ImageWidth: ['long', [page.chunk[1]!]],
      ImageLength: ['long', [rows * strips.length]],
      Compression: ['short', [page.compression]],
      PhotometricInterpretation: ['short', [GREY]],
      StripOffsets: ['long', starts],
      RowsPerStrip: ['long', [rows]],
      StripByteCounts: ['long', strips.map(({ length }) => length)],
      ...entries,
    },
    end,
  );
  const file = Buffer.concat([headerBytes(end, false), ...strips, directory]);
  const pixels = await vips('decodeImage', file, { channels: entries.SamplesPerPixel ? 3 : 1 });
  const size = pixels.length / strips.length;
  return strips.map((_, index) => pixels.subarray(index * size, (index + 1) * size));
}

const libtiffBytes: Codec = async (...job) => {
  const [page] = job;
  const asBytes = {
    ImageWidth: ['long', [rowBytesOf(page)]],
    BitsPerSample: ['short', [8]],
  } as const;
  return (await viaLibtiff(job, asBytes)).map((bytes) => cellsOf(page, bytes));
};

/** For 1 or 4 bits, which libvips stretches to 8. */
const libtiffBits: Codec = async (...job) => {
  const [{ bits, tags }] = job;
  const chunks = await viaLibtiff(job, {
    BitsPerSample: ['short', [bits]],
    T4Options: ['long', tags.T4Options],
    T6Options: ['long', tags.T6Options],
  });
  return chunks.map((pixels) => pixels.map((pixel) => pixel >> (8 - bits)));
};

/** For YCbCr in which pixels share their colour, which libtiff gives as RGB. */
const libtiffYCbCr: Codec = (...job) => {
  const [{ tags }] = job;
  return viaLibtiff(job, {
    BitsPerSample: ['short', [8, 8, 8]],
    PhotometricInterpretation: ['short', [YCBCR]],
    SamplesPerPixel: ['short', [3]],
    Predictor: ['short', tags.Predictor],
    YCbCrCoefficients: ['ratio', tags.YCbCrCoefficients],
    YCbCrSubSampling: ['short', tags.YCbCrSubSampling],
    ReferenceBlackWhite: ['ratio', tags.ReferenceBlackWhite],
  });
};

async function frameOf(
  page: Page,
  packed: Pick<PackedFrame, 'codec' | 'bytes' | 'height' | 'isYCbCr'>,
): Promise<Uint8Array> {
  const [samples = 1, width = 1] = page.chunk;
  const decoded = await decodeFrame(page.file.name, { ...packed, width, samples, bits: page.bits });
  if (decoded.length === width * packed.height * samples * encodedSize(page)) return decoded;
  throw new Error(`its ${packed.codec} data does not have ${page.bits} bits`);
}

const jpeg2000 = ofSamples((bytes, page, height) =>
  frameOf(page, { codec: 'JPEG 2000', bytes, height }),
);
const jpeg = ofSamples((chunk, page, rows) => {
  // The tables are a stream of their own: join the two, less one end and one start.
  const tables = Buffer.from(page.tags.JPEGTables ?? []).subarray(0, -2);
  const bytes = Buffer.concat([tables, chunk.subarray(tables.length > 0 ? 2 : 0)]);
  const header = jpegHeaderOf(bytes);
  const isLossless = header.process === LOSSLESS;
  if (isLossless && page.isYCbCr)
    throw unsupported(page.file.name, 'YCbCr in lossless JPEG', RESAVE);
  // A last strip may be padded.
  const height = header.height === page.chunk[2] ? header.height : rows;
  const isYCbCr = !isLossless && (page.isYCbCr || header.isMarkedYCbCr);
  return frameOf(page, { codec: 'JPEG', bytes, height, isYCbCr });
});
const deflate = ofBytes((bytes, page) => inflated(page, bytes));
const zstd = ofBytes((bytes) => packers('unzstd', bytes));
const lzma = ofBytes((bytes) => packers('unxz', bytes));
const lerc = ofSamples(async (bytes, page) => {
  const [[, wrapping], [samples = 1]] = [page.tags.LercParameters ?? [], page.chunk];
  if (wrapping === 1) return packers('unlerc', await inflated(page, bytes), samples);
  return packers('unlerc', wrapping === 2 ? await packers('unzstd', bytes) : bytes, samples);
});
const ofImage = ofSamples((bytes, { chunk, bits }) =>
  vips('decodeImage', bytes, { channels: chunk[0]!, isDeep: bits > 8 }),
);

/** By the Compression tag. Those with no codec are refused by name. */
const compressions: Readonly<Record<number, readonly [name: string, codec?: Codec]>> = {
  1: ['no', ofBytes(async (bytes) => bytes)],
  2: ['CCITT RLE', libtiffBits],
  3: ['Group 3', libtiffBits],
  4: ['Group 4', libtiffBits],
  5: ['LZW', libtiffBytes],
  6: ['old-style JPEG'],
  7: ['JPEG', jpeg],
  8: ['deflate', deflate],
  32766: ['NeXT'],
  32771: ['CCITT RLE', libtiffBits],
  32773: ['PackBits', libtiffBytes],
  32809: ['ThunderScan', libtiffBits],
  32909: ['PixarLog'],
  32946: ['deflate', deflate],
  33003: ["Aperio's YCbCr JPEG 2000"],
  33005: ['JPEG 2000', jpeg2000],
  34661: ['JBIG'],
  34712: ['JPEG 2000', jpeg2000],
  34887: ['LERC', lerc],
  34925: ['LZMA', lzma],
  34926: ['Zstandard', zstd],
  34933: ['PNG', ofImage],
  34934: ['JPEG XR'],
  50000: ['Zstandard', zstd],
  50001: ['WebP', ofImage],
  50002: ['JPEG XL'],
  52546: ['JPEG XL'],
};

function asRgb(codec: Codec): Codec {
  return async (...job) => {
    const [[{ bits, tags }], chunks] = [job, await codec(...job)];
    for (const cells of chunks)
      convertToRgb(cells, bits, tags.YCbCrCoefficients, tags.ReferenceBlackWhite);
    return chunks;
  };
}

/** The compressions in which we read YCbCr, other than JPEG. */
const OF_YCBCR = ['no', 'LZW', 'deflate', 'PackBits'];

/** A page's codec, if we have one. */
export function codecOf(page: Page): Codec {
  const { file, compression, chunk, bits } = page;
  const [name, codec] = compressions[compression] ?? [`unknown (${compression})`];
  const refusal = (detail = ''): Error =>
    unsupported(file.name, `${name} compression${detail}`, RESAVE);
  if (!codec) throw refusal();
  if (codec === libtiffBits && (bits > 4 || chunk[0]! > 1)) throw refusal(' on whole bytes');
  requireDecodableSize(file.name, cellCount(chunk) * encodedSize(page));
  predictorOf(page);
  if (!page.isYCbCr || (codec === jpeg && chunk[0] === 3)) return codec;
  if (OF_YCBCR.includes(name) && chunk[0] === 3 && bits === 8) {
    return String(page.tags.YCbCrSubSampling) === '1,1' ? asRgb(codec) : libtiffYCbCr;
  }
  throw unsupported(
    file.name,
    `YCbCr in planes, of over 8 bits or with ${name} compression`,
    'Save it as RGB.',
  );
}
