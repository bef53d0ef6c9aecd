import { tmpdir } from 'node:os';
import { pipeline } from 'node:stream/promises';
import { constants, crc32, createInflateRaw, createUnzip, gunzipSync } from 'node:zlib';
import { cutOff, damaged, decoding, formatBytes, GridInputError } from '../model/errors.js';
import { type ByteStore, closingOnFailure, readUpTo, scratchBytes, streamOf } from './bytes.js';
import { memoryBytes } from './memory-bytes.js';

/** Deflate cannot pack bytes more tightly than this. */
const BEST_RATIO = 1032;
/** Unpacked data beyond this size goes to a temporary file. */
const IN_MEMORY_BYTES = 2 ** 27;

/** Refuses a claim of more bytes than deflated data of `packed` bytes can hold. */
export function requirePlausible(name: string, claimed: number, packed: number): void {
  if (claimed > packed * BEST_RATIO) {
    throw new GridInputError(
      `${name} is cut off, or its header is wrong: it claims ${formatBytes(claimed)}, which ` +
        `${formatBytes(packed)} of compressed data cannot hold. Copy or save the file again.`,
    );
  }
}

/** A place for `size` unpacked bytes. */
export async function unpackingStore(name: string, size: number): Promise<ByteStore> {
  if (size <= IN_MEMORY_BYTES) return memoryBytes(name, new Uint8Array(size));
  return { ...(await scratchBytes(tmpdir(), `the unpacked copy of ${name}`, size)), name };
}

export async function isGzip(store: ByteStore): Promise<boolean> {
  return (await readUpTo(store, 0, 2)).equals(Uint8Array.of(0x1f, 0x8b));
}

/** The first bytes of gzip data: enough for a header. */
export async function peekGzip(store: ByteStore): Promise<Buffer> {
  const start = await readUpTo(store, 0, 4096);
  return decoding(store.name, 'gzip', () =>
    gunzipSync(start, { finishFlush: constants.Z_SYNC_FLUSH }),
  );
}

/**
 * The first `size` bytes that `packed` unpacks to. Closes `packed`.
 *
 * @param method `gzip` also takes zlib's wrapping.
 * @param checksum Their CRC-32, for bare deflate, which unlike gzip carries none.
 */
export async function inflate(
  packed: ByteStore,
  method: 'gzip' | 'deflate',
  size: number,
  checksum?: number,
): Promise<ByteStore> {
  const { name } = packed;
  requirePlausible(name, size, packed.size);
  const unpacked = await unpackingStore(name, size);
  const inflater = (method === 'gzip' ? createUnzip : createInflateRaw)({ chunkSize: 2 ** 20 });
  let [position, found] = [0, 0];
  const keep = async (chunks: AsyncIterable<Buffer>): Promise<void> => {
    for await (const chunk of chunks) {
      const bytes = chunk.subarray(0, size - position);
      await unpacked.write([{ position, bytes }]);
      position += bytes.length;
      if (checksum !== undefined) found = crc32(bytes, found);
    }
  };
  return closingOnFailure(unpacked, async () => {
    await decoding(name, method, () => pipeline(streamOf(packed), inflater, keep));
    if (position < size) throw cutOff(name, size, position);
    if (found !== (checksum ?? 0)) throw damaged(name, method, 'its checksum does not match');
    await packed.close();
    return unpacked;
  });
}
