import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { formatBytes, GridInputError } from '../model/errors.js';
import { type ByteStore, readUpTo } from './bytes.js';

// Text is held whole, and is many times slower than any other format.
const MAX_BYTES = 2 ** 27;

/** A store's text, from UTF-8 or, with a byte order mark, UTF-16. */
export async function readText(store: ByteStore): Promise<string> {
  if (store.size > MAX_BYTES) {
    throw new GridInputError(
      `${store.name} is larger than ${formatBytes(MAX_BYTES)}, the limit for text. Save it as .npy.`,
    );
  }
  return legacyHookDecode(await readUpTo(store, 0, store.size));
}
