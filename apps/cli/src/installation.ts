import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

// This file is one folder below the package, both as source and when built.

export function packageVersion(): string {
  return JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8')).version;
}

/** The shipped stencils: the copy that the build makes, or else those of the checkout. */
export function galleryFolder(): string {
  const copied = new URL('kernels/', import.meta.url);
  return fileURLToPath(existsSync(copied) ? copied : new URL('../../../kernels/', import.meta.url));
}

/** The built page. */
export function pageFolder(): string {
  const manifest = createRequire(import.meta.url).resolve('@halocline/web/package.json');
  return join(dirname(manifest), 'dist');
}
