import { cpSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { defineConfig } from 'tsup';
import { browserLibrary, library } from '../../tsup.base.js';

// Child processes load these by name, from beside the chunks that call them.
const decoders = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.decoder.ts'))
  .map((path) => [basename(path, '.ts'), join('src', path)]);

/** HDF5's compression plug-ins, with their licences. */
async function copyPlugIns(): Promise<void> {
  const source = dirname(createRequire(import.meta.url).resolve('h5wasm-plugins'));
  cpSync(join(source, 'plugins'), 'dist/hdf5-plugins', { recursive: true });
  // pnpm leaves the root's LICENSE out of a package that has any file of that name.
  cpSync(join(source, 'LICENSE'), 'dist/hdf5-plugins/NOTICE');
  cpSync(join(source, 'COPYING'), 'dist/hdf5-plugins/COPYING');
}

export default defineConfig([
  {
    ...library,
    entry: { index: 'src/index.ts', internal: 'src/internal.ts', ...Object.fromEntries(decoders) },
    onSuccess: copyPlugIns,
  },
  browserLibrary,
]);
