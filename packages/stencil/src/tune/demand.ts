/** What a kernel asks of the device, counted from its graph or its pipeline. */
import { isFloat, type Node } from '../graph/node.js';
import type { Pipeline } from '../schedule/streaming/pipeline.js';
import type { Term } from '../schedule/streaming/terms.js';
import { registersOf } from '../schedule/streaming/timing.js';

/** For one work-item, in one turn of its march through the interior. */
export interface Demand {
  readonly instructions: number;
  /** 32-bit words that pass through shuffles and local memory. */
  readonly exchanged: number;
  /** 32-bit words loaded from global memory. */
  readonly loaded: number;
  /** Registers that hold values from turn to turn, apart from loads in flight. */
  readonly carried: number;
  readonly publishedBytes: number;
  /** Turns until the pipeline is full. */
  readonly fill: number;
}

const CHEAP_BUILT_INS = [
  'fabs',
  'fmin',
  'fmax',
  'min',
  'max',
  'abs',
  'floor',
  'ceil',
  'rint',
  'trunc',
  'copysign',
  'clamp',
];

/** Roughly, on any processor. */
export function instructionsOf(node: Node): number {
  const width = node.type.endsWith('64') ? 2 : 1;
  if (node.kind === 'call') {
    if (CHEAP_BUILT_INS.includes(node.name)) return width;
    return (['exp', 'exp2', 'sqrt', 'rsqrt'].includes(node.name) ? 9 : 25) * width ** 2;
  }
  if (node.kind === 'lookup') return 4;
  if (node.kind !== 'operation') return 0;
  if (node.operator === 'divide' || node.operator === 'remainder') return 10 * width ** 2;
  return node.operator === 'negate' && isFloat(node.type) ? 0 : width;
}

export function demandOf({ interior, timing, tiling, publishedBytes }: Pipeline): Demand {
  const total = (count: (term: Term) => number): number =>
    interior.terms.reduce(
      (sum, term) => sum + (term.varies === 'never' || interior.copies.has(term) ? 0 : count(term)),
      0,
    );
  const moving: Partial<Record<Term['kind'], number>> = {
    load: 3,
    store: 3,
    shuffle: 1,
    publish: 1,
    fetch: 1,
  };
  const wordsPublished = (term: Term): number => term.inputs.length * registersOf(term);
  return {
    instructions: total((term) =>
      term.kind === 'compute' ? instructionsOf(term.node) : (moving[term.kind] ?? 0),
    ),
    exchanged: total((term) => {
      if (term.kind === 'fetch') return wordsPublished(term.inputs[0]?.term ?? term);
      return term.kind === 'shuffle' || term.kind === 'publish' ? wordsPublished(term) : 0;
    }),
    loaded: total((term) => (term.kind === 'load' ? tiling.width * registersOf(term) : 0)),
    carried: total((term) =>
      term.kind === 'load' ? 0 : (timing.carried.get(term) ?? 0) * registersOf(term),
    ),
    publishedBytes,
    fill: timing.end - timing.start,
  };
}

/** Each further step adds what the second one did. */
export function extrapolate(one: Demand, two: Demand, steps: number): Demand {
  const at = (key: keyof Demand): number =>
    Math.max(one[key], one[key] + (two[key] - one[key]) * (steps - 1));
  return {
    instructions: at('instructions'),
    exchanged: at('exchanged'),
    loaded: at('loaded'),
    carried: at('carried'),
    publishedBytes: at('publishedBytes'),
    fill: at('fill'),
  };
}
