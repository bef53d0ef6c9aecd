/** What our packages need of Node. host.browser.ts has the same for a browser. */
import { constants } from 'node:buffer';
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { totalmem } from 'node:os';
import type * as Encoding from '@exodus/bytes/encoding-lite.js';

export { availableParallelism } from 'node:os';
export { basename, dirname, extname, resolve } from 'node:path';
export { fileURLToPath } from 'node:url';
export { inspect } from 'node:util';

export const maxArrayLength: number = constants.MAX_LENGTH;

export function concatBytes(parts: readonly Uint8Array[]): Uint8Array {
  return Buffer.concat(parts);
}

export function sha256(data: string | Uint8Array): Uint8Array {
  return createHash('sha256').update(data).digest();
}

export function totalMemory(): number {
  return totalmem();
}

export function print(text: string): void {
  process.stdout.write(text);
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function readBytes(path: string): Uint8Array {
  return readFileSync(path);
}

/** From UTF-8 or, with a byte-order mark, UTF-16. */
export function readText(path: string): string {
  // Loaded here, as most programs never read a file.
  const require = createRequire(import.meta.url);
  const { legacyHookDecode } = require('@exodus/bytes/encoding-lite.js') as typeof Encoding;
  return legacyHookDecode(readFileSync(path));
}
