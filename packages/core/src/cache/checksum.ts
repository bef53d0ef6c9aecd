import { concatBytes, sha256 } from '../host/host.js';

const DIGEST_BYTES = 32;

/** SHA-256, in hexadecimal. */
export function digestOf(data: string | Uint8Array): string {
  return Array.from(sha256(data), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** The bytes, followed by their digest. */
export function seal(bytes: Uint8Array): Uint8Array {
  return concatBytes([bytes, sha256(bytes)]);
}

/** What was sealed, or nothing if it has been cut off or changed since. */
export function unseal(sealed: Uint8Array): Uint8Array | undefined {
  if (sealed.length < DIGEST_BYTES) return undefined;
  const bytes = sealed.subarray(0, -DIGEST_BYTES);
  const isWhole = sha256(bytes).every((byte, index) => byte === sealed[bytes.length + index]);
  return isWhole ? bytes : undefined;
}
