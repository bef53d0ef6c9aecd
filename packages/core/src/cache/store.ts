/**
 * Files named by a hash of all that decides their contents. An entry appears by a rename, whole or
 * not at all, so processes share the folder without a lock. The cache only ever saves time: every
 * failure to read or write it is a miss.
 */
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { seal, unseal } from './checksum.js';
import type { CacheKey } from './key.js';

/** Past this many entries in a section, the older half goes. Bytecode takes megabytes. */
const MOST_ENTRIES: Readonly<Record<string, number>> = { bytecode: 32 };

function pathOf({ directory, section, hash }: CacheKey): string {
  return join(directory, section, hash);
}

export async function readEntry(key: CacheKey): Promise<Uint8Array | undefined> {
  return readFile(pathOf(key)).then(unseal, () => undefined);
}

/** Node's own recursive `mkdir` never returns where a file system answers ENOENT to all. */
async function makeFolder(path: string): Promise<void> {
  if (existsSync(path)) return;
  if (dirname(path) !== path) await makeFolder(dirname(path));
  await mkdir(path, { mode: 0o700 }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EEXIST') throw error;
  });
}

/** Says whether it could. */
export async function writeEntry(key: CacheKey, bytes: Uint8Array): Promise<boolean> {
  const path = pathOf(key);
  const partial = `${path}.${randomUUID()}.partial`;
  try {
    await makeFolder(dirname(path));
    await writeFile(partial, seal(bytes));
    await rename(partial, path);
  } catch {
    await rm(partial, { force: true }).catch(() => {});
    return false;
  }
  await prune(dirname(path), key.section).catch(() => {});
  return true;
}

async function prune(folder: string, section: string): Promise<void> {
  // The folder may be the user's choice, so touch only names that this module makes.
  const names = (await readdir(folder)).filter((name) =>
    /^[\da-f]{64}(\..+\.partial)?$/.test(name),
  );
  const most = MOST_ENTRIES[section] ?? 4096;
  if (names.length <= most) return;
  const entries = await Promise.all(
    names.map(async (name) => ({ name, time: (await stat(join(folder, name))).mtimeMs })),
  );
  const oldest = entries.sort((a, b) => a.time - b.time).slice(0, names.length - most / 2);
  await Promise.all(oldest.map(({ name }) => rm(join(folder, name), { force: true })));
}
