/** What a simulation needs of Node. host.browser.ts has the same for a browser. */
import { readFile, stat } from 'node:fs/promises';
import { totalmem } from 'node:os';
import { refuseOptions } from '../language/file/options.js';
import { StencilError } from '../language/file/site.js';
import { parseStencil, refuseIfTooLong, type Stencil } from '../language/file/stencil.js';

export { deserialize, serialize } from 'node:v8';

export function emitWarning(message: string): void {
  process.emitWarning(message, 'StencilWarning');
}

/** A container or a batch job may be allowed less than the machine has. */
export function allowedMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

/**
 * Reads a stencil file, in UTF-8 or UTF-16.
 *
 * @throws {@link StencilError}
 */
export function loadStencil(path: string): Promise<Stencil>;
export async function loadStencil(path: string, options?: unknown): Promise<Stencil> {
  refuseOptions(options, 'loadStencil', 'Give options to the function that runs the stencil.');
  return parseStencil(await readStencilText(path), path);
}

export async function readStencilText(path: string): Promise<string> {
  const unreadable = ({ code, message }: NodeJS.ErrnoException): never => {
    const reasons: Record<string, string> = {
      ENOENT: 'there is no such file',
      EISDIR: 'it is a folder',
      EACCES: 'permission is denied',
    };
    throw new StencilError(`Cannot read the stencil ${path}: ${reasons[code ?? ''] ?? message}.`);
  };
  refuseIfTooLong((await stat(path).catch(unreadable)).size, path);
  const { legacyHookDecode } = await import('@exodus/bytes/encoding-lite.js');
  const text = legacyHookDecode(await readFile(path).catch(unreadable));
  if (text.includes('\0')) {
    throw new StencilError(
      `${path} is not text, or is UTF-16 without a byte order mark. Save the stencil file in UTF-8.`,
    );
  }
  return text;
}
