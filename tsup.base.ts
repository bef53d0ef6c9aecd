import { existsSync } from 'node:fs';
import type { Options } from 'tsup';
import { disposalSymbols, twinOf } from './scripts/browser-twins.js';

const present = (...names: string[]): string[] =>
  names.filter((name) => existsSync(`src/${name}.ts`));

/** Packages are ES modules alone: Node 20.19 can `require` them, and no class exists twice. */
export const library: Options = {
  entry: present('index', 'internal').map((name) => `src/${name}.ts`),
  format: 'esm',
  target: 'node20',
  // The declarations are a task of their own, so that running the code need not wait for them.
  clean: ['!types/**', '!browser/**'],
};

/** What a package's `browser` condition names. */
export const browserLibrary: Options = {
  entry: Object.fromEntries(
    present('index', 'internal', 'internal-web').map((name) => [
      name,
      twinOf(`./${name}.js`, 'src/index.ts') ?? `src/${name}.ts`,
    ]),
  ),
  format: 'esm',
  platform: 'browser',
  target: 'es2023',
  outDir: 'dist/browser',
  clean: true,
  banner: { js: disposalSymbols },
  esbuildPlugins: [
    {
      name: 'twins',
      setup(build) {
        build.onResolve({ filter: /^\./ }, ({ path, importer }) => {
          const twin = twinOf(path, importer);
          return twin ? { path: twin } : undefined;
        });
      },
    },
  ],
};
