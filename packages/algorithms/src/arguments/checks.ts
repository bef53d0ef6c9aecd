/** Checks of what callers pass, for the mistakes that types cannot catch or JavaScript ignores. */
import { ArgumentError, type Context } from '@halocline/core';

/** A value as an error message shows it. */
export function show(value: unknown): string {
  if (typeof value === 'string') return `'${value}'`;
  if (typeof value === 'function') return value.name || 'a function';
  if (Array.isArray(value) && value.length <= 4) return `[${value.map(show).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return String(value);
  return withArticle(value.constructor?.name ?? 'Object');
}

export function withArticle(name: string): string {
  return `${/^[AEIO]/.test(name) ? 'an' : 'a'} ${name}`;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Refuses a misspelt option, which would otherwise be ignored in silence. */
export function checkOptions(options: unknown, call: string, known: readonly string[]): void {
  const choices = `Its options are: ${known.join(', ')}.`;
  if (!isRecord(options)) {
    throw new ArgumentError(`${call} takes an object of options, not ${show(options)}. ${choices}`);
  }
  const stranger = Object.keys(options).find((key) => !known.includes(key));
  if (stranger) throw new ArgumentError(`${call} has no option ${stranger}. ${choices}`);
}

export function checkCount(value: unknown, what: string, least = 0, most?: number): number {
  const count = value as number;
  if (Number.isSafeInteger(count) && count >= least && count <= (most ?? Infinity)) return count;
  const range = `from ${least} ${most === undefined ? 'up' : `to ${most}`}`;
  throw new ArgumentError(`${what} must be a whole number ${range}, not ${show(value)}.`);
}

export function checkFlag(value: unknown, what: string): boolean {
  if (value === undefined || typeof value === 'boolean') return value ?? false;
  throw new ArgumentError(`${what} must be true or false, not ${show(value)}.`);
}

export function checkContext(value: unknown, what: string): Context {
  if (typeof (value as Context | undefined)?.build === 'function') return value as Context;
  throw new ArgumentError(`${what} must be a context from openContext, not ${show(value)}.`);
}
