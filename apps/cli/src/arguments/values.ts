import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import type { NamedPath } from '@halocline/stencil';
import { InvalidArgumentError } from 'commander';

/** A number such as `2.5`, `1e6` or `10_000`; NaN for anything else. */
export function numberIn(text: string): number {
  const plain = text.trim().replace(/(?<=\d)_(?=\d)/g, '');
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(plain) ? Number(plain) : NaN;
}

export function wholeNumberFrom(least: number): (text: string) => number {
  return (text) => {
    const value = numberIn(text);
    if (Number.isSafeInteger(value) && value >= least) return value;
    throw new InvalidArgumentError(`Give a whole number of at least ${least}.`);
  };
}

export function port(text: string): number {
  const value = numberIn(text);
  if (Number.isInteger(value) && value >= 0 && value < 2 ** 16) return value;
  throw new InvalidArgumentError('Give a port from 1 to 65535, or 0 for any that is free.');
}

export function positiveNumber(text: string): number {
  const value = numberIn(text);
  if (value > 0 && Number.isFinite(value)) return value;
  throw new InvalidArgumentError('Give a number above 0.');
}

/** Sizes such as `256x256x128` or `256,256,128`. */
export function sizes(text: string): number[] {
  const lengths = text.split(/[x×,]/i).map(numberIn);
  if (lengths.every((length) => Number.isSafeInteger(length) && length >= 1)) return lengths;
  throw new InvalidArgumentError('Give whole numbers of at least 1, x first, as in 256x256x128.');
}

/** An amount such as `2GiB`. `GB` counts in thousands; a bare `G` is `GiB`, as it is in Slurm. */
export function bytes(text: string): number {
  const [, amount = '', prefix, unit] =
    /^(.*?)\s*(?:([kmgtp])(ib?|b)?|b)?$/.exec(text.trim().toLowerCase()) ?? [];
  const power = prefix ? 'kmgtp'.indexOf(prefix) + 1 : 0;
  const value = Math.floor(numberIn(amount) * (unit === 'b' ? 1000 : 1024) ** power);
  if (value >= 1 && Number.isFinite(value)) return value;
  throw new InvalidArgumentError('Give an amount of memory, such as 512MiB or 2GiB.');
}

export function range(text: string): [number, number] {
  const [low = NaN, high = NaN, ...rest] = text.split(/[,:]/).map(numberIn);
  if (low < high && Number.isFinite(high - low) && rest.length === 0) return [low, high];
  throw new InvalidArgumentError('Give the low end and then the high end, as in -1,1.');
}

export function oneOf<Word extends string>(words: readonly Word[]): (text: string) => Word {
  return (text) => {
    const word = words.find((candidate) => candidate === text.trim().toLowerCase());
    if (word) return word;
    throw new InvalidArgumentError(`Choose from ${words.join(', ')}.`);
  };
}

export function path(text: string): string {
  if (!text) throw new InvalidArgumentError('Give a path.');
  // Some shells leave the ~ alone when it follows an equals sign.
  return text.replace(/^~(?=[\\/])/, () => homedir());
}

/** `PATH` or `NAME=PATH`. */
export function namedPath(text: string): NamedPath {
  const [, name, rest = ''] = /^([A-Za-z_]\w*(?:\[\d+\])?)=(.*)$/s.exec(text) ?? [];
  return name && !existsSync(text) ? { name, path: path(rest) } : { path: path(text) };
}

export type Assignment = readonly [name: string, value: string];

export function assignment(text: string): Assignment {
  const [, name, value] = /^\s*([^=\s]+)\s*=\s*(\S.*)$/s.exec(text) ?? [];
  if (name && value) return [name, value];
  throw new InvalidArgumentError('Give a name and a value, as in dt=0.1.');
}

export type Variation = readonly [name: string, values: readonly number[]];

/** More than a batch may have, and few enough to list. */
const MOST_VALUES = 1e6;

/** `NAME=1,2,5`, or `NAME=0..1:11` for 11 values with both ends. */
export function variation(text: string, earlier: readonly Variation[] = []): Variation[] {
  const [, name = '', list = ''] = /^\s*([^=\s]+)\s*=(.*)$/s.exec(text) ?? [];
  const [low = NaN, high = NaN, count = NaN] =
    /^(.+?)\.\.(.+):(.+)$/.exec(list)?.slice(1).map(numberIn) ?? [];
  const isRange = Number.isInteger(count) && count >= 2 && count <= MOST_VALUES;
  // Rounded, so that a range has the very values that its user would type.
  const digits = 14 - Math.floor(Math.log10(Math.max(Math.abs(low), Math.abs(high)) || 1));
  const at = (_: unknown, index: number): number => {
    const value = low + ((high - low) * index) / (count - 1);
    if (index === 0 || index === count - 1) return index === 0 ? low : high;
    return Number(digits >= 0 && digits <= 100 ? value.toFixed(digits) : value) + 0;
  };
  const values = isRange ? Array.from({ length: count }, at) : list.split(',').map(numberIn);
  if (!values.every(Number.isFinite)) {
    throw new InvalidArgumentError(
      'Give a param and its values, as in dt=1,2,5, or as in dt=0..1:11 for 11 values with both ends.',
    );
  }
  if (earlier.some(([other]) => other === name)) {
    throw new InvalidArgumentError(`${name} is varied twice. Give all its values at once.`);
  }
  return [...earlier, [name, values]];
}

/** `NAME=VALUE`, or a bare `NAME`, which a C compiler defines as 1. */
export function macro(text: string): Assignment {
  const equals = text.indexOf('=');
  return equals < 0 ? [text, '1'] : [text.slice(0, equals), text.slice(equals + 1)];
}

/** For an option that may be given several times. */
export function repeated<Value>(
  parse: (text: string) => Value,
): (text: string, earlier?: readonly Value[]) => Value[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}
