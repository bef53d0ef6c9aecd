/**
 * Shared terms that are kept in device memory, for stages too wide or too large for one kernel. A pass
 * then runs as a relay: some legs store the terms, and the last one reads them. The relay works on one
 * piece of its region after another, so the terms take only as much memory as there is to spare, and
 * to everything else it is one launch with the pass's own buffers and reach.
 */
import { LEAST_SHARED } from '../ir/graph/forms.js';
import type { Node } from '../ir/graph/node.js';
import { inOrder, nodesOf } from '../ir/graph/walk.js';
import type { Model, Stage } from '../ir/model.js';
import { fieldAt } from '../ir/reach.js';
import { chained, NO_REACH, widest, type Reach } from '../ir/space.js';
import { makePass, needsOf, type Pass } from './pass.js';
import { isTerm, overhangOf, splitOf, type Splitting, type Term } from './shared-terms.js';

export interface Leg {
  readonly pass: Pass;
  /** How far around a piece it is launched. */
  readonly apron: Reach;
}

export interface Relay {
  /** With a field for each term. */
  readonly model: Model;
  readonly terms: readonly number[];
  /** In order. The last has the results. */
  readonly legs: readonly Leg[];
  /** How far around a piece any term is stored. */
  readonly apron: Reach;
}

/** A leg is full with this many nodes, or twice those of its first term, which the next leg may compute again. */
const MOST_NODES = 1200;

/** Even a full leg takes a term that it has computed but for this many. */
const SMALL_ADDITION = 60;

/** Terms that have much in common stay together, as the fluxes through one face do. */
function inLegs(terms: readonly Term[]): Term[][] {
  const left = new Map(terms.map((term) => [term, inOrder([term.value])]));
  const legs: Term[][] = [];
  while (left.size > 0) {
    const [leg, computed] = [new Set<Term>(), new Set<Node>()];
    for (let most = Infinity; ;) {
      const [next] = [...left]
        .map(([term, nodes]) => {
          const added = nodes.filter((node) => !computed.has(node));
          return { term, added, share: added.length / nodes.length };
        })
        .sort((a, b) => a.share - b.share);
      if (!next) break;
      const { length } = next.added;
      if (computed.size + length > most && length > SMALL_ADDITION) break;
      if (leg.size === 0) most = Math.max(MOST_NODES, 2 * length);
      for (const node of next.added) computed.add(node);
      leg.add(next.term);
      left.delete(next.term);
    }
    legs.push(terms.filter((term) => leg.has(term)));
  }
  return legs;
}

/** The legs come before the whole pass, so they cannot see what its earlier stages write. */
function readsOnlyMemory({ updates }: Stage, earlier: readonly Stage[]): boolean {
  const written = new Set(earlier.flatMap((stage) => stage.updates.map(({ field }) => field)));
  const values = updates.map(({ value }) => value);
  return written.size === 0 || nodesOf('read', values).every(({ field }) => !written.has(field));
}

const storing = (levels: number): Splitting => ({
  name: `stored ${levels}`,
  least: [LEAST_SHARED, LEAST_SHARED],
  levels,
  takesCores: true,
  takes: readsOnlyMemory,
  grouped: inLegs,
});

/** Undefined where the schedule stores no term of the pass. */
export function relayOf(
  stated: Model,
  pass: Pass,
  { storeTerms = 0 }: { readonly storeTerms?: number | undefined },
): Relay | undefined {
  if (storeTerms === 0) return undefined;
  const { model, stages } = splitOf(stated, pass.stages, storing(storeTerms));
  const { countsSteps, destinations } = pass;
  const rest = stages.filter((stage) => !overhangOf(stage));
  const last = makePass(model, { stages: rest, countsSteps }, 1, destinations);

  const legs: Leg[] = [];
  const aprons = new Map<number, Reach>();
  const prepend = (leg: Leg): void => {
    legs.unshift(leg);
    for (const [field, need] of needsOf(model, leg.pass)) {
      if (isTerm(fieldAt(model, field)))
        aprons.set(field, widest(aprons.get(field) ?? NO_REACH, chained(leg.apron, need)));
    }
  };
  prepend({ pass: last, apron: NO_REACH });
  for (const stage of stages.filter(overhangOf).toReversed()) {
    const stored = stage.updates.map(({ field }) => field).filter((field) => aprons.has(field));
    if (stored.length === 0) continue;
    prepend({
      pass: makePass(model, { stages: [stage], countsSteps }, 1, { stored, reduced: [] }),
      apron: stored.map((field) => aprons.get(field)!).reduce(widest),
    });
  }
  if (legs.length === 1) return undefined;
  return { model, terms: [...aprons.keys()], legs, apron: [...aprons.values()].reduce(widest) };
}
