import { StencilError } from '../../language/file/site.js';
import { callback, checkOptions, JOB, must, type Rule, type Rules } from '../known-options.js';
import type { FitOptions, GradientOptions, Objective, QuestionOptions } from './options.js';

const names = must(
  "a list of names, as in ['speed']",
  (value) => Array.isArray(value) && value.every((name) => typeof name === 'string'),
);

const filesOrArrays: Rule = (value, option) => {
  if (Array.isArray(value)) return (JOB.inputs as Exclude<Rule, true>)(value, option);
  must('a list of { name, path }, or arrays by name', (own) => Object(own) === own)(value, option);
};

const QUESTION: Rules<QuestionOptions> = {
  wrt: names,
  of: names,
  fit: filesOrArrays,
  objective(value, option) {
    checkOptions(value, option, { of: true, evaluate: true });
    names((value as Objective).of, `${option}'s of`);
    callback((value as Objective).evaluate, `${option}'s evaluate`);
  },
};

const refused =
  (message: string): Rule =>
  () => {
    throw new StencilError(message);
  };

export const GRADIENT: Rules<GradientOptions & { outEvery: unknown; checkpoint: unknown }> = {
  ...JOB,
  ...QUESTION,
  inputs: filesOrArrays,
  outEvery: refused('A gradient takes no snapshots. Leave out outEvery.'),
  checkpoint: refused(
    'One gradient is not saved on its way, though a fit is. Leave out checkpoint.',
  ),
};

export const FIT: Rules<FitOptions> = {
  ...GRADIENT,
  checkpoint: JOB.checkpoint,
  bounds: must(
    'two rising numbers by unknown, as in { speed: [1400, 5000] }',
    (value) =>
      Object(value) === value &&
      Object.values(value as object).every(
        (pair) => Array.isArray(pair) && pair.length === 2 && pair[0] < pair[1],
      ),
  ),
  iterations: true,
  onIteration: callback,
};
