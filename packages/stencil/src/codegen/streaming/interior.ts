/**
 * What is left of a turn away from both ends of the march and from sources, where their conditions are
 * false. It carries the same values as the full turn, so a march can change between the two at any plane. The
 * other faces' conditions stay in: they cost a select at a work-item's edges, and tiles that were
 * slower than the rest would hold up the launch.
 */
import { isOperation, type Operator } from '../../ir/graph/node.js';
import type { Axis } from '../../ir/space.js';
import { nearFace } from '../zones.js';
import type { Expansion } from './expand.js';
import { inputOf, isResult, operandsOf, type Term, type Use } from './terms.js';
import type { Timing } from './timing.js';

export interface Interior {
  /** How far from each end of the grid it begins. */
  readonly depth: { readonly low: number; readonly high: number };
  /** The terms that it computes, in order. */
  readonly terms: readonly Term[];
  /** Those among them that are here just one of their inputs. */
  readonly copies: ReadonlyMap<Term, Use>;
  readonly isFalse: (term: Term) => boolean;
}

export function interiorOf(
  { terms, zones, sources }: Expansion,
  timing: Timing,
  march: Axis,
  size: number,
): Interior {
  // On a wrapped axis, only turns within the grid are counted as its places are.
  const least = Number(sources.size > 0 || terms.some(({ kind }) => kind === 'deposit'));
  const depths = { low: least, high: least };
  const isNearFace = (term: Term): boolean => {
    const zone = zones.get(term);
    const near = zone?.axis === march && nearFace(zone, size);
    if (near) depths[near.side] = Math.max(depths[near.side], near.depth, 1);
    return Boolean(near);
  };

  const falses = new Set<Term>();
  const copies = new Map<Term, Use>();
  for (const term of terms) {
    if (term.kind === 'component') {
      const whole = inputOf(term).term;
      if (whole.kind === 'deposit') copies.set(term, operandsOf(whole, 1)[term.index]!);
    }
    if (term.kind !== 'compute') continue;
    const is = (operator: Operator): boolean => isOperation(term.node, operator);
    const others = term.inputs.filter((input) => !falses.has(input.term));
    const hasFalse = others.length < term.inputs.length;
    const isFalse =
      isNearFace(term) ||
      sources.has(term) ||
      (is('and') && hasFalse) ||
      (is('or') && others.length === 0);
    // A term that depends on data may be used turns later, with the value that it had near an end.
    if (isFalse && term.varies !== 'byData') falses.add(term);
    else if (is('or') && hasFalse && others[0]) copies.set(term, others[0]);
    else if (is('select') && falses.has(inputOf(term).term)) copies.set(term, inputOf(term, 2));
  }

  const needed = new Set([
    ...timing.carried.keys(),
    ...terms.filter((term) => isResult(term) || term.kind === 'publish'),
  ]);
  for (const term of needed) {
    const copied = copies.get(term);
    for (const input of copied ? [copied] : term.inputs)
      if (!falses.has(input.term)) needed.add(input.term);
  }
  return {
    depth: depths,
    terms: terms.filter((term) => needed.has(term)),
    copies,
    isFalse: (term) => falses.has(term),
  };
}
