import { createHash } from 'node:crypto';

const DIGEST_BYTES = 32;

export function digestOf(data: string | Uint8Array): Buffer {
  return createHash('sha256').update(data).digest();
}

/** The bytes, followed by their digest. */
export function seal(bytes: Uint8Array): Buffer {
  return Buffer.concat([bytes, digestOf(bytes)]);
}

/** What was sealed, or nothing if it has been cut off or changed since. */
export function unseal(sealed: Buffer): Buffer | undefined {
  if (sealed.length < DIGEST_BYTES) return undefined;
  const bytes = sealed.subarray(0, -DIGEST_BYTES);
  return digestOf(bytes).equals(sealed.subarray(-DIGEST_BYTES)) ? bytes : undefined;
}
