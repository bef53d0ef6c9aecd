import { rmSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { defineConfig } from 'tsup';
import { library } from '../../tsup.base.js';
import { command, fromSource } from './bundle.js';

// The two builds run side by side, so neither may clean.
rmSync('dist', { recursive: true, force: true });

export default defineConfig([
  command,
  {
    ...library,
    entry: { main: 'src/start.ts' },
    clean: false,
    noExternal: ['@halocline/core'],
    esbuildPlugins: [fromSource],
    onSuccess: () => cp('../../kernels', 'dist/kernels', { recursive: true }),
  },
]);
