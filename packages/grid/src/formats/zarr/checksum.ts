import { createRequire } from 'node:module';
import type * as Crc from 'crc-32';

// The package declares types only for its CRC-32, whose functions these are too.
const crc32c = createRequire(import.meta.url)('crc-32/crc32c') as typeof Crc;

const CHECKSUM_BYTES = 4;

/** Zarr's `crc32c` codec. The library's own drops the checksum unread. */
export const checksumCodec = {
  kind: 'bytes_to_bytes',
  computeEncodedSize: (size: number): number => size + CHECKSUM_BYTES,
  encode(): never {
    throw new Error('Chunks are only read through codecs.');
  },
  decode(bytes: Uint8Array): Uint8Array {
    const data = bytes.subarray(0, -CHECKSUM_BYTES);
    const stated = Buffer.from(bytes.subarray(data.length));
    if (stated.length === CHECKSUM_BYTES && stated.readInt32LE() === crc32c.buf(data)) return data;
    throw new Error('its checksum does not match');
  },
} as const;
