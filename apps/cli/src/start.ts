#!/usr/bin/env node
// The built command. Most of a short run would go to loading and compiling modules, so main.ts and
// what it imports are one script (see bundle.ts), whose bytecode is kept in the disk cache.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { Script } from 'node:vm';
import { cacheDirectory, digestOf, makeKey, readEntry, writeEntry } from '@halocline/core/internal';

const url = new URL('command.cjs', import.meta.url);
const require = createRequire(url);
const source = readFileSync(url);

// Each command compiles other functions. V8 itself compares only the length of the source.
const identity = [
  digestOf(source),
  process.version,
  process.arch,
  process.execArgv,
  process.env.NODE_OPTIONS,
  process.argv[2],
];
const key = makeKey(cacheDirectory(), 'bytecode', identity);
const cachedData = await readEntry(key);
const script = new Script(source.toString(), { filename: fileURLToPath(url), cachedData });

/** What the script's modules would know, were they loaded from their own packages. */
const packages = {
  urlOf: (name: string): string => (name ? pathToFileURL(require.resolve(name)) : url).href,
  importFrom: async (parent: string, name: string): Promise<unknown> =>
    import(pathToFileURL(createRequire(parent).resolve(name)).href),
};

// Node 21 and 22 before 22.12 cannot require an ES module.
const imported = new Map<string, unknown>();
if (!('require_module' in process.features)) {
  for (const name of ['@halocline/grid', '@halocline/grid/internal']) {
    imported.set(name, await import(name));
  }
}

process.once('beforeExit', (exitCode) => {
  // By now the bytecode covers all that such a run needs.
  const isKept = cachedData && !script.cachedDataRejected;
  const kept = isKept || exitCode !== 0 ? undefined : writeEntry(key, script.createCachedData());
  // Taking the heap apart would only cost time.
  void Promise.resolve(kept).then(() => process.exit());
});

script.runInThisContext()((name: string) => imported.get(name) ?? require(name), packages);
