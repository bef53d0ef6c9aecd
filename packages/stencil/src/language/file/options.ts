import { inspect } from '@halocline/core/internal';
import { StencilError } from './site.js';
import { suggest } from './wording.js';

/** Refuses an option that `owner` lacks, and gives those that are set. */
export function checkKeys(
  options: unknown,
  owner: string,
  known: readonly string[],
): [string, unknown][] {
  if (typeof options !== 'object' || options === null || Symbol.iterator in options) {
    throw new StencilError(`${owner} takes an object of options, not ${inspect(options)}.`);
  }
  const entries = Object.entries(options).filter(([, value]) => value !== undefined);
  const [unknown] = entries.find(([key]) => !known.includes(key)) ?? [];
  if (unknown === undefined) return entries;
  throw new StencilError(
    `${owner} has no option ${unknown}. ${suggest(unknown, known, 'options')}`,
  );
}

/** For a function that takes no options, where a caller may think that it does. */
export function refuseOptions(options: unknown, owner: string, instead: string): void {
  const [key] = typeof options === 'object' ? Object.keys(options ?? {}) : [];
  if (key !== undefined) throw new StencilError(`${owner} has no option ${key}. ${instead}`);
}
