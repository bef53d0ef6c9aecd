/** What a kernel asks of the device, counted from its graph or its pipeline. */
import { isFloat, type Node } from '../ir/graph/node.js';
import { ROUND_HALF } from '../ir/passes/storage.js';
import type { Interior } from '../codegen/streaming/interior.js';
import type { Pipeline } from '../codegen/streaming/pipeline.js';
import type { Term } from '../codegen/streaming/terms.js';
import { registersOf, type Timing } from '../codegen/streaming/timing.js';

/** For one work-item, in one turn of its march through the interior. */
export interface Demand {
  readonly instructions: number;
  /** 32-bit words that pass through shuffles and local memory. */
  readonly exchanged: number;
  /** 32-bit words loaded from global memory. */
  readonly loaded: number;
  /** The fields that they come from. */
  readonly inputs: number;
  /** The most registers that hold values at one time, apart from loads in flight. */
  readonly live: number;
  /** The registers that outlive a turn. */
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
    if (node.name.startsWith('native_') || node.name === ROUND_HALF) return 2;
    return (['exp', 'exp2', 'rsqrt'].includes(node.name) ? 9 : 25) * width ** 2;
  }
  if (node.kind === 'lookup') return 4;
  if (node.kind !== 'operation') return 0;
  if (node.operator === 'divide' || node.operator === 'remainder') return 20 * width ** 2;
  return node.operator === 'negate' && isFloat(node.type) ? 0 : width;
}

/** Walks a turn backwards, from the values that it leaves for the next. */
function mostLive({ terms, copies }: Interior, timing: Timing): number {
  const isValue = ({ kind, varies }: Term): boolean =>
    varies === 'byData' && kind !== 'load' && kind !== 'fetch' && kind !== 'publish';
  const live = new Set<string>();
  let [registers, most] = [0, 0];
  const need = (term: Term, age: number): void => {
    if (!isValue(term) || live.has(`${term.id} ${age}`)) return;
    live.add(`${term.id} ${age}`);
    most = Math.max(most, (registers += registersOf(term)));
  };
  const needInputs = (term: Term): void => {
    const copied = copies.get(term);
    for (const input of copied ? [copied] : term.inputs) {
      if (isValue(input.term)) need(input.term, timing.delayOf(term, input));
    }
  };
  for (const [term, turns] of timing.carried) for (let age = 0; age < turns; age++) need(term, age);
  terms.filter(({ kind }) => kind === 'publish').forEach(needInputs);
  for (const term of terms.toReversed()) {
    if (live.delete(`${term.id} 0`)) registers -= registersOf(term);
    needInputs(term);
  }
  return most;
}

export function demandOf({ pass, interior, timing, tiling, publishedBytes }: Pipeline): Demand {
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
    inputs: pass.inputs.length,
    live: mostLive(interior, timing),
    carried: [...timing.carried].reduce((sum, [term, turns]) => sum + turns * registersOf(term), 0),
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
    inputs: at('inputs'),
    live: at('live'),
    carried: at('carried'),
    publishedBytes: at('publishedBytes'),
    fill: at('fill'),
  };
}
