/** The command that runs what the page does. */
import { batchSize } from '@halocline/grid';
import { join } from 'shlex';
import { TEST_PATTERN } from '../files/test-pattern.js';
import { ending, meddling, scene } from './player.js';
import { running } from './run.js';
import { field } from './view.js';
import { inputs, isEdited, work } from './work.js';

export interface Command {
  readonly line: string;
  /** Whether the command needs a file that has yet to be saved. */
  readonly needsSaving: boolean;
  /** Where its result will differ from the page's. */
  readonly notes: readonly string[];
}

export function command(): Command {
  const { name, path, text, params, shape, steps, isShipped } = work.value;
  const isByName = isShipped && !isEdited(work.value);
  const live = running.value?.version.text === text ? running.value : undefined;
  const done = (live && ending.value !== 'time' && scene.value?.frame.step) || steps;
  const stopsShort = done !== undefined && live?.outline.endsItself && ending.value !== 'until';
  const output = live ? `${field.value}=${field.value.replace(/\W+/g, '')}.npy` : `${name}.npy`;
  const words = [
    ...['halocline', 'run', isByName ? name : (path ?? `${name}.yaml`)],
    ...inputs.value.flatMap(({ target, path }) => {
      const file = path === TEST_PATTERN ? 'FILE' : path;
      return ['--in', target ? `${target}=${file}` : file];
    }),
    ...(shape ? ['--shape', shape.join('x')] : []),
    ...Object.entries(params).flatMap(([param, value]) => ['--set', `${param}=${value}`]),
    ...(done === undefined ? [] : ['--steps', String(done)]),
    ...(stopsShort ? ['--no-require-converged'] : []),
    ...[
      '--out',
      inputs.value.some(({ path }) => output.endsWith(`=${path}`))
        ? output.replace('=', '=new-')
        : output,
    ],
  ];
  const notes = [
    meddling.value.brush && 'It does not repeat your brush strokes.',
    meddling.value.params && 'It takes the present params from step 0. Reset to see that here.',
    inputs.value.some(({ path }) => path === TEST_PATTERN) && 'Put your own file in place of FILE.',
    inputs.value.some((input) => batchSize(input) > 1) &&
      'It runs each colour or frame of the input, where the page runs its grey or its first frame.',
  ];
  return {
    // A control character could act in a terminal, whatever the quotes.
    line: join(words).replace(/\p{Cc}/gu, ' '),
    needsSaving: !isByName && (!path || isEdited(work.value)),
    notes: notes.filter((note) => typeof note === 'string'),
  };
}
