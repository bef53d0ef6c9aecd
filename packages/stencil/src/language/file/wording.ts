/** Phrases that many messages share. */
import { closestName } from '@halocline/compiler/internal';

export function listOf(items: readonly string[], conjunction: 'and' | 'or'): string {
  if (items.length < 2) return items.join('');
  return `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}`;
}

/** The nearest of the names that would be right, or else all of them. */
export function suggest(name: string, known: readonly string[], plural: string): string {
  const closest = closestName(name, known);
  if (closest) return `Did you mean ${closest}?`;
  return known.length > 0 ? `The ${plural} are: ${known.join(', ')}.` : `There are no ${plural}.`;
}

/** Such as "one axis" or "three axes". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${['no', 'one', 'two', 'three'][count] ?? count} ${count === 1 ? singular : plural}`;
}

export const QUOTE_HINT =
  'If this is an expression, quote it, or write | and put it on the next line.';
