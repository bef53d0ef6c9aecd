import { StencilError } from '../language/file/site.js';

export { totalMemory as allowedMemory } from '@halocline/core/internal';

export function emitWarning(message: string): void {
  console.warn(message);
}

export async function loadStencil(path: string): Promise<never> {
  throw new StencilError(
    `Cannot read the stencil ${path}: a browser has no files. Give its text to parseStencil.`,
  );
}

export const readStencilText = loadStencil;

export function serialize(): never {
  throw new StencilError('A browser cannot be one of several ranks.');
}

export const deserialize = serialize;
