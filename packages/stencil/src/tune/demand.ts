/** What a kernel asks of the device, counted from its graph or its pipeline. */
import { isFloat, type Node } from '../ir/graph/node.js';
import { ROUND_HALF } from '../ir/passes/storage.js';
import { divisionInstructionsOf } from '../codegen/division.js';
import type { Interior } from '../codegen/streaming/interior.js';
import type { Pipeline } from '../codegen/streaming/pipeline.js';
import type { Ring } from '../codegen/streaming/rings.js';
import { inputOf, type Term } from '../codegen/streaming/terms.js';
import { registersOf, type Timing } from '../codegen/streaming/timing.js';

/** For one work-item, in one turn of its march through the interior. */
export interface Demand {
  readonly instructions: number;
  /** Those of them that producers need too. */
  readonly forOthers: number;
  /** 32-bit words that pass through shuffles and local memory. */
  readonly exchanged: number;
  /** Those of them that are shuffled, and the values that they come from. */
  readonly shuffled: number;
  readonly shuffleSources: number;
  /** 32-bit words loaded from global memory. */
  readonly loaded: number;
  /** The fields that they come from, which have no ring. */
  readonly inputs: number;
  /** The loads and stores of packed fields. */
  readonly packed: number;
  /** The most registers that hold values at one time, apart from loads in flight. */
  readonly live: number;
  /** The registers that outlive a turn. */
  readonly carried: number;
  readonly publishedBytes: number;
  readonly rings: readonly Ring[];
  /** 32-bit words read from them. */
  readonly staged: number;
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
    if (node.name.startsWith('native_')) return 2;
    if (node.name === ROUND_HALF) return 4;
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
    varies === 'byData' && !['load', 'staged', 'fetch', 'publish'].includes(kind);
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

export function demandOf({
  model,
  pass,
  interior,
  forOthers,
  timing,
  tiling,
  publishedBytes,
  rings,
}: Pipeline): Demand {
  const total = (count: (term: Term) => number): number =>
    interior.terms.reduce(
      (sum, term) => sum + (term.varies === 'never' || interior.copies.has(term) ? 0 : count(term)),
      0,
    );
  const moving: Partial<Record<Term['kind'], number>> = {
    load: 3,
    store: 3,
    staged: 1,
    shuffle: 1,
    publish: 1,
    fetch: 1,
  };
  const sources = new Set(
    interior.terms.flatMap((term) => (term.kind === 'shuffle' ? inputOf(term).term : [])),
  );
  const wordsPublished = (term: Term): number => term.inputs.length * registersOf(term);
  const costOf = (term: Term): number =>
    term.kind === 'compute'
      ? (divisionInstructionsOf(term.node) ?? instructionsOf(term.node))
      : (moving[term.kind] ?? 0);
  return {
    instructions: total(costOf),
    forOthers: total((term) => (forOthers.has(term) ? costOf(term) : 0)),
    exchanged: total((term) => {
      if (term.kind === 'fetch') return wordsPublished(term.inputs[0]?.term ?? term);
      return term.kind === 'shuffle' || term.kind === 'publish' ? wordsPublished(term) : 0;
    }),
    shuffled: total((term) => (term.kind === 'shuffle' ? registersOf(term) : 0)),
    shuffleSources: [...sources].reduce((words, term) => words + registersOf(term), 0),
    loaded: total((term) => (term.kind === 'load' ? tiling.width * registersOf(term) : 0)),
    inputs: pass.inputs.length - rings.length,
    packed: total((term) => Number('field' in term && !!model.fields[term.field]!.packing)),
    live: mostLive(interior, timing),
    carried: [...timing.carried].reduce((sum, [term, turns]) => sum + turns * registersOf(term), 0),
    publishedBytes,
    rings,
    staged: total((term) => (term.kind === 'staged' ? tiling.width * registersOf(term) : 0)),
    fill: timing.end - timing.start,
  };
}

/** Each further step adds what the second one did. */
export function extrapolate(one: Demand, two: Demand, steps: number): Demand {
  const at = (key: Exclude<keyof Demand, 'rings'>): number =>
    Math.max(one[key], one[key] + (two[key] - one[key]) * (steps - 1));
  const deepened = (ring: Ring): Ring => {
    const spanOf = ({ lags }: Ring): number => lags[1] - lags[0];
    const first = one.rings.find(({ field }) => field === ring.field) ?? ring;
    const more = Math.max(0, spanOf(ring) - spanOf(first)) * (steps - 2);
    return { ...ring, lags: [ring.lags[0], ring.lags[1] + more] };
  };
  return {
    instructions: at('instructions'),
    forOthers: at('forOthers'),
    exchanged: at('exchanged'),
    shuffled: at('shuffled'),
    shuffleSources: at('shuffleSources'),
    loaded: at('loaded'),
    inputs: at('inputs'),
    packed: at('packed'),
    live: at('live'),
    carried: at('carried'),
    publishedBytes: at('publishedBytes'),
    rings: two.rings.map(deepened),
    staged: at('staged'),
    fill: at('fill'),
  };
}

/** Roughly, where what was shuffled goes through local memory. */
export function withoutShuffles(demand: Demand): Demand {
  const { instructions, exchanged, publishedBytes, shuffleSources } = demand;
  return {
    ...demand,
    instructions: instructions + shuffleSources,
    exchanged: exchanged + shuffleSources,
    publishedBytes: publishedBytes + 4 * shuffleSources,
    shuffled: 0,
    shuffleSources: 0,
  };
}
