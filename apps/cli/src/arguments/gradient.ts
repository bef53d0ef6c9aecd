/** The flags of `gradient` and `fit`. */
import type { NamedPath, QuestionOptions } from '@halocline/stencil';
import { InvalidArgumentError, type Option } from 'commander';
import { option, under } from './options.js';
import * as values from './values.js';

export interface QuestionFlags {
  readonly wrt?: readonly string[];
  readonly of?: readonly string[];
  readonly fit?: readonly NamedPath[];
}

const names = (text: string, earlier: readonly string[] = []): string[] => [
  ...earlier,
  ...text.split(',').map((name) => name.trim()),
];

export const question = under(
  'The gradient',
  option(
    '--wrt <name>',
    "an unknown: a param, a table, or a field's starting values; repeatable",
    names,
  ),
  option('--of <monitor>', "add a monitor's last value to the objective; repeatable", names),
  option(
    '--fit <name=path>',
    "add half the squared misfit of a probe's record or a field's last values; repeatable",
    values.repeated(values.namedPath),
  ),
);

export function questionOf({ wrt = [], of, fit }: QuestionFlags): QuestionOptions {
  return { wrt, of, fit };
}

/** Those of `run`'s that suit an unknown's file. */
export function outputsAmong(options: readonly Option[], holds: string): Option[] {
  const out = option(
    '--out <[name=]path>',
    `write ${holds} a field or a table, in the format of the extension; repeatable`,
    values.repeated(values.namedPath),
  );
  const others = options.filter(({ long }) => !['--out', '--out-every'].includes(long!));
  return [...under('Results', out), ...others];
}

export interface FittingFlags {
  readonly bounds?: readonly (readonly [name: string, ends: readonly [number, number]])[];
  readonly iterations?: number;
}

/** `NAME=LOW,HIGH`. An end that is left out, or is `inf`, is open. */
function bounds(text: string): NonNullable<FittingFlags['bounds']>[number] {
  const [, name, ...ends] = /^\s*([^=\s]+)\s*=([^,]*),([^,]*)$/.exec(text) ?? [];
  const [low = NaN, high = NaN] = ends.map((end, side) =>
    (side ? /^\s*(\+?inf(inity)?)?\s*$/i : /^\s*(-inf(inity)?)?\s*$/i).test(end)
      ? side
        ? Infinity
        : -Infinity
      : values.numberIn(end),
  );
  if (name && low < high) return [name, [low, high]];
  throw new InvalidArgumentError(
    'Give an unknown, its low end and its high end, as in speed=1400,5000 or rate=0,inf.',
  );
}

export const fitting = under(
  'The fit',
  option(
    '--bounds <name=low,high>',
    'keep an unknown between two values; repeatable',
    values.repeated(bounds),
  ),
  option(
    '--iterations <n>',
    'the most iterations, in all; by default 100',
    values.wholeNumberFrom(0),
  ),
  option('--checkpoint <path>', 'save the fit here after each iteration', values.path),
  option(
    '--checkpoint-every <n>',
    'save it only every n iterations, and at its end',
    values.wholeNumberFrom(1),
  ),
  option('--resume', 'go on from the checkpoint, if there is one; --iterations is still the total'),
);
