import { bits } from './functions/bits.js';
import { common } from './functions/common.js';
import { conversion } from './functions/conversion.js';
import { exact } from './functions/exact.js';
import { exponential } from './functions/exponential.js';
import { geometric } from './functions/geometric.js';
import { hyperbolic } from './functions/hyperbolic.js';
import { integer } from './functions/integer.js';
import { inverseTrigonometric } from './functions/inverse-trigonometric.js';
import { logarithm } from './functions/logarithm.js';
import { power } from './functions/power.js';
import { relational } from './functions/relational.js';
import { special } from './functions/special.js';
import { trigonometric } from './functions/trigonometric.js';
import type { Bodies, Body, Topic } from './topic.js';

const TOPICS: readonly Topic[] = [
  bits,
  common,
  conversion,
  exact,
  exponential,
  geometric,
  hyperbolic,
  integer,
  inverseTrigonometric,
  logarithm,
  power,
  relational,
  special,
  trigonometric,
];

/** How one built-in is written. */
export interface Entry {
  readonly parameterNames: readonly string[];
  readonly body: Body;
  readonly isLanewise: boolean;
}

function entriesOf(bodies: Bodies | undefined, isLanewise: boolean): [string, Entry][] {
  return Object.entries(bodies ?? {}).map(([heading, body]) => {
    const [name, ...parameterNames] = heading.match(/\w+/g)!;
    return [name, { parameterNames, body, isLanewise }];
  });
}

export const ENTRIES: ReadonlyMap<string, Entry> = new Map(
  TOPICS.flatMap(({ lanewise, whole }) => [
    ...entriesOf(lanewise, true),
    ...entriesOf(whole, false),
  ]),
);

export const ROUTINES: ReadonlyMap<string, string> = new Map(
  TOPICS.flatMap(({ routines }) => Object.entries(routines ?? {})),
);
