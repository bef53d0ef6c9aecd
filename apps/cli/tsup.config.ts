import { cp } from 'node:fs/promises';
import { defineConfig } from 'tsup';
import { library } from '../../tsup.base.js';

export default defineConfig({
  ...library,
  entry: ['src/main.ts'],
  // The backends are optional dependencies, which tsup would otherwise bundle.
  external: [/^@halocline\//],
  onSuccess: () => cp('../../kernels', 'dist/kernels', { recursive: true }),
});
