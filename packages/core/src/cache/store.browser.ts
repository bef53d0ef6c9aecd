/** In a browser, the cache lasts as long as the page. It holds only the results of tuning there. */
import type { CacheKey } from './key.js';

const entries = new Map<string, Uint8Array>();

const nameOf = ({ directory, section, hash }: CacheKey): string =>
  `${directory}/${section}/${hash}`;

export async function readEntry(key: CacheKey): Promise<Uint8Array | undefined> {
  return entries.get(nameOf(key));
}

export async function writeEntry(key: CacheKey, bytes: Uint8Array): Promise<boolean> {
  entries.set(nameOf(key), bytes);
  return true;
}
