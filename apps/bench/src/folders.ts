import { fileURLToPath } from 'node:url';

/** This package, seen from `src/` and from `dist/` alike. */
export const benchFolder = new URL('..', import.meta.url);

export const cliPath = fileURLToPath(new URL('../cli/dist/main.js', benchFolder));
