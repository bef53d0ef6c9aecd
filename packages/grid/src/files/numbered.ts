/** The files that an output's pattern, such as `u_{t}.npy` or `s_{z}.tif`, stands for on the disk. */
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isZarrFolder } from '../formats/zarr/layout.js';
import { GridInputError } from '../model/errors.js';
import { fillPlaceholder, hasPlaceholder, placeholder } from './placeholder.js';

/** Paths that may exist, with any number in each placeholder's place. */
async function candidatesFor(pattern: string): Promise<string[]> {
  if (!hasPlaceholder(pattern, '[tz]')) return [pattern];
  const name = basename(pattern);
  const matcher = matcherOf(name, '[tz]');
  const folders = await candidatesFor(dirname(pattern));
  const found = folders.map(async (folder) => {
    const entries = await readdir(folder).catch(() => []);
    return entries.filter((entry) => matcher.test(entry)).map((entry) => join(folder, entry));
  });
  return (await Promise.all(found)).flat();
}

/** Its first group is the number in the place of `letter`. */
function matcherOf(pattern: string, letter: string): RegExp {
  const source = pattern
    .replace(placeholder(letter), '\0')
    .replace(placeholder('[tz]'), '\n')
    .replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  return new RegExp(`^${source.replaceAll('\0', '(\\d+)').replaceAll('\n', '\\d+')}$`);
}

/** What an output of this path, or of this pattern, would replace. */
export async function existingOutputs(pattern: string): Promise<string[]> {
  const existing: string[] = [];
  for (const path of await candidatesFor(pattern)) {
    const stats = await stat(path).catch(() => undefined);
    if (stats?.isFile() || (stats && isZarrFolder(path))) existing.push(path);
  }
  return existing;
}

/**
 * The files of an earlier stack or series. Those that this one will not write would mix with its
 * own, and are an error unless they may be removed.
 */
export async function earlierFiles(
  pattern: string,
  letter: 't' | 'z',
  isWritten: (number: number) => boolean,
  overwrite = false,
): Promise<{ all: string[]; strays: string[] }> {
  const all = await existingOutputs(pattern);
  const strays = all.filter((path) => {
    const number = Number(matcherOf(join(pattern), letter).exec(join(path))?.[1]);
    const own = join(fillPlaceholder(pattern, letter, number));
    return !isWritten(number) || !matcherOf(own, letter).test(join(path));
  });
  if (strays.length === 0 || overwrite) return { all, strays };
  const others = strays.length > 1 ? ` and ${strays.length - 1} more` : '';
  throw new GridInputError(
    `Cannot write ${pattern}: its files would mix with ${strays[0]}${others} from before. ` +
      'Choose another path, or use `overwrite: true` to remove what is there.',
  );
}
