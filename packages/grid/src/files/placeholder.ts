import { basename } from 'node:path';
import { GridInputError } from '../model/errors.js';

/** Matches `{t}`, or `{t:5}`, `{t:05}` and `{t:05d}`, which all pad with zeros to five digits. */
export function placeholder(letter: string): RegExp {
  return new RegExp(`\\{${letter}(?::(\\d{1,2})d?)?\\}`, 'g');
}

export function hasPlaceholder(path: string, letter: string): boolean {
  return placeholder(letter).test(path);
}

export function fillPlaceholder(path: string, letter: string, value: number): string {
  return path.replace(placeholder(letter), (_, width?: string) =>
    String(value).padStart(Number(width ?? 0), '0'),
  );
}

/** A name such as `u_{step}.npy` is meant as a pattern, and taken as it is would keep one step. */
export function refuseUnfilled(path: string): void {
  const [unfilled] = /\{[a-z]*(:\w+)?\}/i.exec(basename(path)) ?? [];
  if (!unfilled) return;
  throw new GridInputError(
    `Cannot write ${path}: nothing fills in ${unfilled}. In the name of a field's file, {t} stands ` +
      'for the step, {z} for the slice and {member} for a member of a batch. Monitors and probes keep all steps in one file.',
  );
}
