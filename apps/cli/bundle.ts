// Builds the script that src/start.ts runs: the command line, with our packages' source and the
// libraries that it imports. Grid and MPI stay outside, as they load files of their own,
// and so do the libraries of `halocline open`.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Options } from 'tsup';

type Plugin = NonNullable<Options['esbuildPlugins']>[number];

const OUR_SOURCE = /[\\/](?:packages[\\/](\w+)|apps[\\/]cli)[\\/]src[\\/].*\.ts$/;

/** Optional packages. Their code is bundled so that it shares core's classes. */
const BACKENDS = ['opencl', 'webgpu'];

/** Takes our packages from their source, so that a module that nothing needs is left out. */
export const fromSource: Plugin = {
  name: 'from-source',
  setup(build) {
    build.onResolve({ filter: /^@halocline\// }, ({ path }) => {
      const [, name, entry = 'index'] = path.split('/');
      if (name === 'grid' || name === 'mpi') return { path, external: true };
      return { path: resolve('../../packages', name!, 'src', `${entry}.ts`), sideEffects: false };
    });
  },
};

/** Lets a module find files and native packages from where its own package is installed. */
const atHome: Plugin = {
  name: 'at-home',
  setup(build) {
    build.onLoad({ filter: OUR_SOURCE }, ({ path }) => {
      const name = OUR_SOURCE.exec(path)![1];
      const url = `installed.urlOf('${name ? `@halocline/${name}` : ''}')`;
      const text = readFileSync(path, 'utf8')
        .replaceAll('import.meta.url', url)
        .replace(
          /\bimport\(('webgpu'|'open'|'sirv'|'@halocline\/mpi')\)/g,
          `installed.importFrom(${url}, $1)`,
        );
      // As an import would, this throws if the package is absent.
      const isOptional = BACKENDS.includes(name!) && /src[\\/](index|internal)\.ts$/.test(path);
      return { contents: isOptional ? `${text}\n${url};` : text, loader: 'ts' };
    });
  },
};

const withLicenses: Plugin = {
  name: 'with-licenses',
  setup(build) {
    build.initialOptions.metafile = true;
    build.onEnd(({ metafile }) => {
      const folders = Object.keys(metafile?.inputs ?? {}).flatMap(
        (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
      );
      const notices = [...new Set(folders)].sort().map((folder) => {
        const file = readdirSync(folder).find((name) => /^licen[sc]e/i.test(name))!;
        return `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(join(folder, file), 'utf8')}`;
      });
      mkdirSync('dist', { recursive: true });
      // With LICENSE in any file's name, pnpm would not pack our own.
      writeFileSync('dist/third-party.txt', notices.join('\n\n'));
    });
  },
};

export const command: Options = {
  entry: { command: 'src/main.ts' },
  format: 'cjs',
  target: 'node20',
  noExternal: [/^(?!@halocline\/(grid|mpi))/],
  esbuildPlugins: [fromSource, atHome, withLicenses],
  banner: { js: "(function (require, installed) {'use strict';" },
  footer: { js: '})' },
  esbuildOptions: (options) => void (options.supported = { 'dynamic-import': false }),
};
