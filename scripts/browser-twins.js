// A module that needs Node has a twin beside it, such as host.browser.ts for host.ts. Every build for
// a browser takes the twin in its place.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

/** The twin of what a relative import names, if there is one. */
export function twinOf(specifier, importer) {
  if (!/^\.\.?\/.*\.js$/.test(specifier)) return undefined;
  const twin = resolve(dirname(importer), specifier.replace(/\.js$/, '.browser.ts'));
  return existsSync(twin) ? twin : undefined;
}

/** Safari has no symbols for `using`. These are the ones that compilers then fall back on. */
export const disposalSymbols = `
Symbol.dispose ??= Symbol.for('Symbol.dispose');
Symbol.asyncDispose ??= Symbol.for('Symbol.asyncDispose');`;
