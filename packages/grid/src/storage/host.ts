/** What decoding needs of Node. host.browser.ts has the same for a browser. */
import { createRequire } from 'node:module';
import type * as Float16 from '@petamoriken/float16';

/** Whether this machine's long double is the x87 format. */
export const hasExtendedFloats = process.arch === 'x64';

/** Node has `Float16Array` only from version 24. */
export function halfArrayType(): typeof Float16.Float16Array {
  return (createRequire(import.meta.url)('@petamoriken/float16') as typeof Float16).Float16Array;
}

/** Swaps the byte order of numbers, if there is a fast way for their size. Says whether there is. */
export function swapNatively(bytes: Uint8Array, size: number): boolean {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (size === 2) buffer.swap16();
  else if (size === 4) buffer.swap32();
  else if (size === 8) buffer.swap64();
  return size <= 8;
}
