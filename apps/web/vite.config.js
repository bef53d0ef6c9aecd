import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import { disposalSymbols, twinOf } from '../../scripts/browser-twins.js';

const packages = resolve(import.meta.dirname, '../../packages');

/** Takes our packages from their source, as an install from git has nothing else. */
const fromSource = () => ({
  name: 'from-source',
  enforce: 'pre',
  resolveId(specifier, importer) {
    const [, name, entry = 'index'] = /^@halocline\/(\w+)(?:\/(.+))?$/.exec(specifier) ?? [];
    if (!name) return importer && twinOf(specifier, importer);
    const file = resolve(packages, name, 'src', `${entry}.ts`);
    return twinOf(`./${entry}.js`, file) ?? file;
  },
});

/** The folders of the libraries that the page and its workers hold, and of its fonts. */
const libraries = new Set(
  ['inter', 'geist-mono'].map((font) =>
    fileURLToPath(new URL('.', import.meta.resolve(`@fontsource-variable/${font}`))),
  ),
);

/** Vite's own list of licences leaves out those of workers. They are built before the page ends. */
const licensed = (fileName) => ({
  name: 'licensed',
  generateBundle(_, bundle) {
    for (const id of Object.values(bundle).flatMap(({ moduleIds = [] }) => moduleIds)) {
      const [folder] = /^.*node_modules\/(@[^/]+\/)?[^/]+\//.exec(id) ?? [];
      if (folder) libraries.add(folder);
    }
    if (!fileName) return;
    const notices = [...libraries].sort().map((folder) => {
      const file = readdirSync(folder).find((name) => /^licen[sc]e/i.test(name));
      return `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(join(folder, file), 'utf8')}`;
    });
    this.emitFile({ type: 'asset', fileName, source: notices.join('\n\n') });
  },
});

export default defineConfig({
  base: './',
  plugins: [fromSource(), licensed('third-party.txt')],
  oxc: { jsx: { runtime: 'automatic', importSource: 'preact' } },
  worker: {
    format: 'es',
    plugins: () => [fromSource(), licensed()],
    rolldownOptions: { output: { banner: disposalSymbols } },
  },
  build: {
    target: 'es2023',
    chunkSizeWarningLimit: 1500,
    rolldownOptions: { checks: { bundlerTimings: false } },
  },
});
