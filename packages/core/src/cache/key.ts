import { digestOf } from './checksum.js';

export interface CacheKey {
  readonly directory: string;
  readonly section: string;
  readonly hash: string;
}

export function makeKey(directory: string, section: string, identity: unknown): CacheKey {
  return { directory, section, hash: digestOf(JSON.stringify(identity)) };
}

/** A key for something that depends on another entry. */
export function deriveKey(parent: CacheKey, section: string, identity: unknown): CacheKey {
  return makeKey(parent.directory, section, [parent.hash, identity]);
}
