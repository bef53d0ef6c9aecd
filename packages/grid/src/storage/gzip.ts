/** gzip on several threads: pieces that are deflated apart, and end on a byte, join into one stream. */
import { promisify } from 'node:util';
import { constants, crc32, deflateRaw } from 'node:zlib';

const HEADER = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 4, 255);
const LAST_BLOCK = Uint8Array.of(3, 0);
/** As many as Node has threads for by default. */
const PIECES_AT_ONCE = 4;
const OPTIONS = {
  level: constants.Z_BEST_SPEED,
  finishFlush: constants.Z_SYNC_FLUSH,
  chunkSize: 2 ** 20,
};

export async function* gzip(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  yield HEADER;
  const packing: Promise<Uint8Array>[] = [];
  let [checksum, size] = [0, 0];
  for await (const piece of pieces) {
    packing.push(promisify(deflateRaw)(piece, OPTIONS));
    checksum = crc32(piece, checksum);
    size += piece.length;
    if (packing.length === PIECES_AT_ONCE) yield packing.shift()!;
  }
  yield* packing;
  yield LAST_BLOCK;
  yield new Uint8Array(Uint32Array.of(checksum, size).buffer);
}
