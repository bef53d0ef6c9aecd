/** Checks of what callers pass, for the mistakes that types cannot catch or JavaScript ignores. */
import { closestName } from '@halocline/compiler/internal';
import type { Triple } from './backend/queue.js';
import { ArgumentError } from './errors.js';
import { inspect } from './host/host.js';

/** A value as an error message shows it. */
export function show(value: unknown): string {
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) {
    const name: unknown = value.constructor?.name;
    if (typeof name === 'string' && name !== 'Object') return withArticle(name);
  }
  return inspect(value, {
    depth: 1,
    maxArrayLength: 16,
    maxStringLength: 40,
    breakLength: Infinity,
    compact: true,
  });
}

export function withArticle(noun: string): string {
  return `${/^[aeio]/i.test(noun) ? 'an' : 'a'} ${noun}`;
}

/** A sentence that points from a wrong name to the right ones. */
export function suggest(name: string, known: readonly string[]): string {
  const closest = closestName(name, known);
  if (closest) return `Did you mean ${closest}?`;
  return known.length > 0 ? `Choose from: ${known.join(', ')}.` : 'There are none.';
}

export function checkCount(value: unknown, what: string, least = 0): number {
  if (Number.isSafeInteger(value) && (value as number) >= least) return value as number;
  throw new ArgumentError(`${what} must be a whole number from ${least} up, not ${show(value)}.`);
}

/** One to three counts, with `missing` along the remaining axes. */
export function checkTriple(value: unknown, what: string, missing: number, least = 0): Triple {
  if (typeof value === 'number') return [checkCount(value, what, least), missing, missing];
  if (!Array.isArray(value) || value.length < 1 || value.length > 3) {
    throw new ArgumentError(`${what} must be one to three whole numbers, not ${show(value)}.`);
  }
  return [
    checkCount(value[0], what, least),
    value.length > 1 ? checkCount(value[1], what, least) : missing,
    value.length > 2 ? checkCount(value[2], what, least) : missing,
  ];
}

export function checkChoice<T extends string>(value: T, what: string, choices: readonly T[]): T {
  if (choices.includes(value)) return value;
  throw new ArgumentError(`${what} cannot be ${show(value)}. ${suggest(String(value), choices)}`);
}

/** Refuses a misspelt option, which would otherwise be ignored in silence. */
export function checkOptions(options: unknown, call: string, known: readonly string[]): void {
  if (typeof options !== 'object' || options === null || Symbol.iterator in options) {
    throw new ArgumentError(`${call} takes an object of options, not ${show(options)}.`);
  }
  for (const key in options) {
    if (!known.includes(key)) {
      throw new ArgumentError(`${call} has no option ${key}. ${suggest(key, known)}`);
    }
  }
}

/** A run of elements. */
export interface Range {
  /** The first element. By default 0. */
  readonly offset?: number;
  /** How many elements. By default all from `offset` on. */
  readonly length?: number;
}

/** A range with its defaults filled in, which lies within `total` elements. */
export function checkRange(range: Range, total: number, action: string): Required<Range> {
  const offset = checkCount(range.offset ?? 0, 'The offset');
  const length = checkCount(range.length ?? Math.max(total - offset, 0), 'The length');
  if (offset + length > total) {
    throw new ArgumentError(
      `Cannot ${action} ${length} elements at offset ${offset}: the buffer has only ${total}.`,
    );
  }
  return { offset, length };
}
