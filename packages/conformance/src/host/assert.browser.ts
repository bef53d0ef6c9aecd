/** As much of Node's strict assertions as the cases use. */
import { inspect } from '@halocline/core/internal';

function isSame(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return false;
  const [ours, theirs] = [Object.entries(a), new Map(Object.entries(b))];
  return (
    Object.getPrototypeOf(a) === Object.getPrototypeOf(b) &&
    ours.length === theirs.size &&
    ours.every(([key, value]) => theirs.has(key) && isSame(value, theirs.get(key)))
  );
}

function fail(message = 'An assertion failed.'): never {
  throw new Error(message);
}

function comparison(holds: typeof isSame) {
  return (actual: unknown, expected: unknown, message?: string): void => {
    if (holds(actual, expected)) return;
    fail(message ?? `Expected ${inspect(expected)}, but got ${inspect(actual)}.`);
  };
}

export const assert = {
  fail,
  ok: (value: unknown, message?: string): void => void (value || fail(message)),
  equal: comparison(Object.is),
  deepEqual: comparison(isSame),
  match: (text: string, pattern: RegExp): void =>
    void (pattern.test(text) || fail(`No ${pattern} in: ${text}`)),
};
