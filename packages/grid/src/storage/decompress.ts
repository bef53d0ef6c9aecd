/** Compression methods for a block that fits in memory. Each library loads on first use. */
import { createRequire } from 'node:module';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, inflateSync } from 'node:zlib';

/** @param limit More bytes than the block can unpack to. */
export type Decompress = (bytes: Uint8Array, limit: number) => Uint8Array | Promise<Uint8Array>;

const BLOSC_HEADER_BYTES = 16;
const require = createRequire(import.meta.url);

function numberAt(bytes: Uint8Array, offset: number): number {
  return offset + 4 > bytes.length
    ? Infinity
    : Buffer.from(bytes.subarray(offset, offset + 4)).readUInt32LE();
}

export const decompressors = {
  gzip: (bytes, limit) => gunzipSync(bytes, { maxOutputLength: limit, chunkSize: 2 ** 18 }),
  zlib: (bytes, limit) => inflateSync(bytes, { maxOutputLength: limit, chunkSize: 2 ** 18 }),
  async blosc(bytes, limit) {
    // Blosc trusts the sizes in its header, and would decode whatever lies past the end.
    if (bytes.length < BLOSC_HEADER_BYTES || numberAt(bytes, 12) > bytes.length) {
      throw new Error('it is cut off');
    }
    if (numberAt(bytes, 4) > limit) throw new Error('it claims too many bytes');
    return (await import('numcodecs/blosc')).default.fromConfig({ id: 'blosc' }).decode(bytes);
  },
  async zstd(bytes) {
    return (await import('numcodecs/zstd')).default.fromConfig({ id: 'zstd' }).decode(bytes);
  },
  /** A block of LZ4, after four bytes that give its unpacked size. */
  async lz4(bytes, limit) {
    if (numberAt(bytes, 0) > limit) throw new Error('it claims too many bytes');
    return (await import('numcodecs/lz4')).default.fromConfig({ id: 'lz4' }).decode(bytes);
  },
  async xz(bytes) {
    const { XzReadableStream } = require('xz-decompress') as typeof import('xz-decompress');
    return buffer(new XzReadableStream(new Blob([bytes as Uint8Array<ArrayBuffer>]).stream()));
  },
  bz2(bytes) {
    // The package has no types.
    const library = require('seek-bzip') as {
      decode(bytes: Buffer): Buffer;
    };
    return library.decode(Buffer.from(bytes));
  },
} as const satisfies Record<string, Decompress>;
