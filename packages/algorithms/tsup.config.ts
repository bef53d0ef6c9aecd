import { mkdir, writeFile } from 'node:fs/promises';
import { defineConfig } from 'tsup';
import { library } from '../../tsup.base.js';
import { headers } from './src/headers/headers.js';

export default defineConfig({
  ...library,
  // The headers are text in the code, which needs no files, and files too, for `#include`.
  async onSuccess() {
    await mkdir('dist/include/halocline', { recursive: true });
    for (const { name, text } of Object.values(headers)) {
      await writeFile(`dist/include/${name}`, text);
    }
  },
});
