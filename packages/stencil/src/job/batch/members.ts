/** The members of a batch: each grid along the inputs' further axes, under each combination of varied params. */
import { cellCount, type Shape } from '@halocline/grid';
import type { Model } from '../../ir/model.js';
import type { PassListener } from '../../ir/passes/pipeline.js';
import { range } from '../../ir/space.js';
import { StencilError } from '../../language/file/site.js';
import { recordColumns } from '../../runtime/drive/recorder.js';
import type { Binder, Binding } from '../binder.js';
import type { InputOptions, StencilOptions } from '../options.js';

const MOST_COMBINATIONS = 100_000;

export interface Member extends Binding {
  /** Its place in the outputs, in memory order. */
  readonly index: number;
  /** Its place along the inputs' further axes. */
  readonly input: number;
  /** Those that are varied. */
  readonly params: Readonly<Record<string, number>>;
  /** For messages, if there are others. */
  readonly name: string | undefined;
}

export interface Batch {
  /** The inputs' further axes, and then one for each varied param, the last of them first. */
  readonly shape: Shape;
  /** In the order in which they were given. */
  readonly varied: readonly string[];
  readonly members: readonly Member[];
  /** That of the member with the most steps, which stands for all where they cannot differ. */
  readonly model: Model;
  /** All that decides the answer. */
  readonly identity: Model['identity'];
}

type Vary = NonNullable<InputOptions['vary']>;

function combinationsOf(vary: Vary): Record<string, number>[] {
  const count = cellCount(Object.values(vary).map(({ length }) => length));
  if (count > MOST_COMBINATIONS) {
    throw new StencilError(
      `The varied params have ${count} combinations, and the limit is ${MOST_COMBINATIONS}. Take fewer values.`,
    );
  }
  return Object.entries(vary).reduce<Record<string, number>[]>(
    (outer, [name, values]) =>
      outer.flatMap((params) => values.map((value) => ({ ...params, [name]: value }))),
    [{}],
  );
}

export const spell = (params: Member['params']): string =>
  Object.entries(params)
    .map(([name, value]) => `${name} = ${value}`)
    .join(', ');

function checkSameRecords(members: readonly Member[]): void {
  const widths = (model: Model): string =>
    `${[...recordColumns(model).values()].map(({ length }) => length)}`;
  const models = [...new Set(members.map(({ model }) => model))];
  const odd = models.find((model) => widths(model) !== widths(models[0]!));
  if (!odd) return;
  throw new StencilError(
    `The members of a batch share their outputs, but with ${spell(members.find(({ model }) => model === odd)!.params)} ` +
      'a probe has another number of points. Run those values one at a time.',
  );
}

/** @throws {@link StencilError} */
export function batchOf(
  binder: Pick<Binder, 'bind'>,
  inputs: Shape,
  { vary = {}, params: fixed = {} }: InputOptions & StencilOptions,
  listener?: PassListener,
): Batch {
  const varied = Object.keys(vary);
  const twice = varied.find((name) => Object.hasOwn(fixed, name));
  if (twice) throw new StencilError(`${twice} is both set and varied. Leave one of them out.`);
  const grids = cellCount(inputs);
  const members = combinationsOf(vary).flatMap((params, combination) => {
    const binding = binder.bind(params, combination === 0 ? listener : undefined);
    return range(grids).map((input) => {
      const index = combination * grids + input;
      const name =
        varied.length > 0
          ? `member ${index} (${spell(params)})`
          : grids > 1
            ? `member ${index}`
            : undefined;
      return { ...binding, index, input, params, name };
    });
  });
  checkSameRecords(members);
  const { model } = members.reduce((a, b) => (b.model.run.rounds > a.model.run.rounds ? b : a));
  const identity = {
    ...members[0]!.model.identity,
    ...(grids > 1 && { batch: inputs.join('x') }),
    ...(members.length > 1 &&
      Object.fromEntries(varied.map((name, place) => [`vary[${place}]`, `${name}=${vary[name]}`]))),
  };
  const shape = [...inputs, ...varied.map((name) => vary[name]!.length).reverse()];
  return { shape, varied, members, model, identity };
}
