import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { formatOf } from '../formats/catalogue.js';
import { isZarrFolder } from '../formats/zarr/layout.js';
import { GridInputError } from '../model/errors.js';
import { onFile } from '../storage/system-errors.js';
import { isFolder, isPattern } from './open.js';

/** A path for `openGrid`, and its name without folder or extension. */
export interface ListedGrid {
  readonly path: string;
  readonly name: string;
}

/**
 * The files that a pattern matches, as separate grids.
 *
 * @param opensFolder Whether a folder stands for its files of known formats. Otherwise it is one grid.
 */
export async function listGrids(path: string, opensFolder = true): Promise<ListedGrid[]> {
  const { inSliceOrder, stemOf } = await import('./slice-order.js');
  const listed = (file: string): ListedGrid => ({ path: file, name: stemOf(basename(file)) });
  const hasWildcards = isPattern(path);
  if (!hasWildcards && (!opensFolder || !isFolder(path) || isZarrFolder(path)))
    return [listed(path)];
  const folder = hasWildcards ? dirname(path) : path;
  const matcher = (await import('./stack-files.js')).matcherFor(basename(path));
  const names = (await onFile('read', path, () => readdir(folder))).filter(
    (name) => !name.startsWith('.') && (hasWildcards ? matcher.test(name) : formatOf(name)?.reader),
  );
  if (names.length > 0) return inSliceOrder(names).map((name) => listed(join(folder, name)));
  throw new GridInputError(
    `Cannot read ${path}: ${hasWildcards ? 'no file matches' : 'no file directly in it has a known format'}.`,
  );
}
