import {
  elementOf,
  isInteger,
  isNumeric,
  sameType,
  scalarTypes,
  type ScalarType,
  type Type,
} from '../../types/types.js';

/**
 * How poorly an argument fits a parameter; infinite where it does not convert. Where Clang would
 * call a choice ambiguous, as for `min(1, 2u)` or `sqrt(2)`, these costs follow C's arithmetic.
 */
export function conversionCost(from: Type, to: Type, literalType: ScalarType): number {
  if (sameType(from, to)) return 0;
  if (to.kind === 'sampler' || to.kind === 'event') return isInteger(from) ? 1 : Infinity;
  if (from.kind !== 'scalar' || !isNumeric(to)) return Infinity;
  return (to.kind === 'vector' ? 1 : 0) + scalarCost(from, elementOf(to), literalType);
}

function scalarCost(from: ScalarType, to: ScalarType, literalType: ScalarType): number {
  if (from === to) return 0;
  if (from.category === 'float') {
    if (to.category !== 'float') return 1000;
    return to.size > from.size ? to.size : 100 / to.size;
  }
  if (to.category === 'float') return to === literalType ? 20 : to === scalarTypes.half ? 50 : 21;
  if (to.size < from.size) return 16;
  if (to.size === from.size) return to.category === 'unsigned' ? 3 : 5;
  return to === scalarTypes.int ? 2 : to.category === from.category ? 6 : 7;
}

/** The first candidate of the lowest finite cost. */
export function cheapest<Candidate>(
  candidates: readonly Candidate[],
  costOf: (candidate: Candidate) => number,
): Candidate | undefined {
  let best: Candidate | undefined;
  let bestCost = Infinity;
  for (const candidate of candidates) {
    const cost = costOf(candidate);
    if (cost < bestCost) [best, bestCost] = [candidate, cost];
  }
  return best;
}
