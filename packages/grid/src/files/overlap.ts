import { realpath } from 'node:fs/promises';
import { dirname } from 'node:path';
import { existingOutputs } from './numbered.js';
import { filesOfInput } from './open.js';

async function realPaths(paths: readonly string[]): Promise<string[]> {
  const found = await Promise.all(paths.map((path) => realpath(path).catch(() => [])));
  return found.flat();
}

function isWithin(path: string, folders: ReadonlySet<string>): boolean {
  return folders.has(path) || (dirname(path) !== path && isWithin(dirname(path), folders));
}

/**
 * Whether an output would replace any part of an input, under whatever name.
 *
 * @param output As `createGrid` or `createSeries` takes it, or a list of such.
 * @param input As `openGrid` takes it.
 */
export async function overwrites(
  output: string | readonly string[],
  input: string,
): Promise<boolean> {
  const existing = await Promise.all([output].flat().map(existingOutputs));
  const replaced = new Set(await realPaths(existing.flat()));
  if (replaced.size === 0) return false;
  const read = new Set(await realPaths(await filesOfInput(input)));
  return (
    [...read].some((path) => isWithin(path, replaced)) ||
    [...replaced].some((path) => isWithin(path, read))
  );
}
