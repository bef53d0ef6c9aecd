import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { defineConfig } from 'tsup';
import { library } from '../../tsup.base.js';

// Child processes load these by name, from beside the chunks that call them.
const decoders = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.decoder.ts'))
  .map((path) => [basename(path, '.ts'), join('src', path)]);

export default defineConfig({
  ...library,
  entry: { index: 'src/index.ts', ...Object.fromEntries(decoders) },
});
