import { type ByteStore, closingOnFailure, openBytes, readUpTo } from '../storage/bytes.js';
import { createFlat } from './flat-writer.js';
import { likeInput, type Reader, type StoredArray, type Writer } from './format.js';
import { MAX_HEADER_BYTES, npyArray, npyHeader, parseNpyHeader } from './npy-header.js';

/** The array in a store, which it takes over. */
export function npyIn(store: ByteStore): Promise<StoredArray> {
  return closingOnFailure(store, async () => {
    const header = parseNpyHeader(store.name, await readUpTo(store, 0, MAX_HEADER_BYTES));
    return npyArray(store, header);
  });
}

export const read: Reader = async ({ path }) => npyIn(await openBytes(path));

export const writer: Writer = {
  joinable: true,
  arrange: likeInput,
  create: (request) => createFlat(request, { header: npyHeader(request) }),
};
