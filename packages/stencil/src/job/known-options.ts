/** Refuses options that would be ignored in silence. Types cannot, for JavaScript or a spread. */
import { inspect } from '@halocline/core/internal';
import { elementTypes, type PictureOptions } from '@halocline/grid';
import { checkKeys } from '../language/file/options.js';
import { StencilError } from '../language/file/site.js';
import { listOf } from '../language/file/wording.js';
import type {
  EachOptions,
  ExecutionOptions,
  InputOptions,
  JobOptions,
  NamedPath,
  StencilOptions,
  WatchOptions,
} from './options.js';

/** Throws if the value does not suit the option. `true` leaves that to whoever uses it. */
export type Rule = true | ((value: unknown, option: string) => void);

/** The compiler holds each table to its interface. */
export type Rules<Options> = Readonly<Record<keyof Options, Rule>>;

export function must(be: string, holds: (value: unknown) => boolean): Exclude<Rule, true> {
  return (value, option) => {
    if (!holds(value)) throw new StencilError(`${option} must be ${be}, not ${inspect(value)}.`);
  };
}

function oneOf(...choices: readonly unknown[]): Rule {
  const shown = choices.map((choice) => inspect(choice));
  return must(listOf(shown, 'or'), (value) => choices.includes(value));
}

const flag = oneOf(true, false);
export const callback = must('a function', (value) => typeof value === 'function');

function nested(rules: Readonly<Record<string, Rule>>): Exclude<Rule, true> {
  return (value, option) => checkOptions(value, option, rules);
}

const paths: Rule = (value, option) => {
  if (!Array.isArray(value)) throw new StencilError(`${option} must be a list of { name, path }.`);
  const rules: Rules<NamedPath> = { name: true, path: true };
  value.forEach((entry, index) => withPath(rules)(entry, `${option}[${index}]`));
};

function withPath(rules: Readonly<Record<string, Rule>>): Exclude<Rule, true> {
  return (value, option) => {
    checkOptions(value, option, rules);
    if (typeof (value as NamedPath).path !== 'string') {
      throw new StencilError(`${option} needs a path.`);
    }
  };
}

export const checkParams = must(
  'numbers or text by param, as in { alpha: 0.1 }',
  (value) =>
    Object(value) === value &&
    !Array.isArray(value) &&
    Object.values(value as object).every((each) => ['number', 'string'].includes(typeof each)),
);

const STENCIL: Rules<StencilOptions> = {
  shape: true,
  steps: true,
  params: true,
  halo: true,
  onWarning: callback,
};

const EXECUTION: Rules<ExecutionOptions> = {
  context: true,
  schedule: true,
  tune: oneOf('auto', 'never'),
  checkFinite: flag,
  requireConverged: flag,
  chunk: true,
  slices: true,
  memory: true,
  hostMemory: true,
  scratch: true,
  onBuild: callback,
};

export const WATCH: Rules<WatchOptions> = {
  signal: must('an AbortSignal', (value) => 'aborted' in Object(value)),
  onProgress: callback,
};

export const SIMULATION = { ...STENCIL, ...EXECUTION, inputs: true } as const;

/** Functions that look into a run take these too, so that one object serves them all. */
export const JOB: Rules<JobOptions> = {
  ...STENCIL,
  ...EXECUTION,
  ...WATCH,
  inputs: paths,
  vary: must(
    'lists of numbers by param, as in { alpha: [0.1, 0.2] }',
    (value) =>
      Object(value) === value &&
      !Array.isArray(value) &&
      Object.values(value as object).every(
        (list) => Array.isArray(list) && list.length > 0 && list.every(Number.isFinite),
      ),
  ),
  axes: true,
  raw: nested({ shape: true, type: true } satisfies Rules<NonNullable<InputOptions['raw']>>),
  outputs: paths,
  outEvery: true,
  outType: oneOf(...elementTypes),
  rescale: must('[low, high]', (value) => {
    const [low, high, ...rest] = Array.isArray(value) ? value : [];
    return low < high && Number.isFinite(high - low) && rest.length === 0;
  }),
  overwrite: flag,
  like: true,
  picture: nested({
    title: true,
    range: true,
    colormap: true,
    slices: true,
  } satisfies Rules<PictureOptions>),
  checkpoint: withPath({ path: true, every: true, resume: flag } satisfies Rules<
    NonNullable<JobOptions['checkpoint']>
  >),
  exchange: true,
};

export const EACH: Rules<EachOptions> = {
  ...JOB,
  each: must('a pattern, or a list of paths', (value) =>
    [value].flat().every((path) => typeof path === 'string'),
  ),
  onFile: callback,
};

export function checkOptions(
  options: unknown,
  owner: string,
  rules: Readonly<Record<string, Rule>>,
): void {
  for (const [key, value] of checkKeys(options, owner, Object.keys(rules))) {
    const rule = rules[key]!;
    if (rule !== true) rule(value, `${owner}'s ${key}`);
  }
}
