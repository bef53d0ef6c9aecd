import type { Options } from 'tsup';

/** Packages are ES modules alone: Node 20.19 can `require` them, and no class exists twice. */
export const library: Options = {
  entry: ['src/index.ts'],
  format: 'esm',
  target: 'node20',
  // The declarations are a task of their own, so that running the code need not wait for them.
  clean: ['!types/**'],
};
