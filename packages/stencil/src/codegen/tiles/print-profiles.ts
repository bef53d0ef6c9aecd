/** The rows in which a level keeps its profiles, and the loop that fills them. */
import type { Node } from '../../ir/graph/node.js';
import { indent } from '../expression.js';
import type { Result } from './band.js';
import type { Level } from './levels.js';
import type { TilePlan } from './plan.js';
import { printVectors } from './print-vectors.js';
import { profilesIn } from './profiles.js';
import type { Parameter } from './rows.js';
import { vectorTypeOf } from './vector-expression.js';

export interface ProfileCode {
  /** For the kernel. */
  readonly arrays: readonly string[];
  readonly parameters: readonly Parameter[];
  /** For before a row's inner stretch. */
  readonly refresh: readonly string[];
  /** Each profile's vector at `x`, within that stretch. */
  readonly known: ReadonlyMap<Node, string>;
}

export const NO_PROFILES: ProfileCode = {
  arrays: [],
  parameters: [],
  refresh: [],
  known: new Map(),
};

export function printProfiles(
  plan: TilePlan,
  { made }: Level,
  results: readonly Result[],
): ProfileCode {
  const { lanes, ringPitch } = plan;
  const { terms, keys } = profilesIn(results.map(({ value }) => value));
  if (terms.length === 0) return NO_PROFILES;
  const known = new Map(
    terms.map((term, index) => [term, `profile${index}[(uint)(x - inner_low) / ${lanes}]`]),
  );
  const filling = printVectors(
    plan,
    terms.map((value) => ({ value })),
    {
      isAtEdge: false,
      load() {
        throw new TypeError('A profile reads no field.');
      },
      store: ({ value }, text) => [`${known.get(value)} = ${text};`],
    },
  );
  // The first key says that the rows have been filled.
  const present = ['1', ...keys.map((key) => filling.nameOf(key))];
  const arrays = [
    { type: 'int', name: 'profile_keys', rest: `[${present.length}] = { 0 }` },
    ...terms.map(({ type }, index) => ({
      type: vectorTypeOf(type, lanes),
      name: `profile${index}`,
      rest: `[${ringPitch / lanes}]`,
    })),
  ];
  const refresh = [
    ...filling.scalars,
    `if (${present.map((key, index) => `profile_keys[${index}] != ${key}`).join(' || ')}) {`,
    ...indent([
      ...present.map((key, index) => `profile_keys[${index}] = ${key};`),
      `for (int x = inner_low; x < inner_high; x += ${lanes}) {`,
      ...indent(filling.vectors),
      '}',
    ]),
    '}',
  ];
  return {
    arrays: arrays.map(({ type, name, rest }) => `${type} ${name}_${made.order}${rest};`),
    parameters: arrays.map(({ type, name }) => ({
      declaration: `private ${type} *restrict ${name}`,
      argument: `${name}_${made.order}`,
    })),
    refresh: ['{', ...indent(refresh), '}'],
    known,
  };
}
