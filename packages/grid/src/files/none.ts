/** What stands in a browser for the functions that need files. */
import { GridInputError, GridStorageError } from '../model/errors.js';

export async function openGrid(path: string): Promise<never> {
  throw new GridInputError(`Cannot read ${path}: a browser has no files. Give the array itself.`);
}

export async function scratchGrid(): Promise<never> {
  throw new GridStorageError('The grid does not fit in memory, and a browser has no disk for it.');
}
