/** The difference schemes, as data: which cells each takes at each order, and in which terms. */
import { range } from '../../ir/space.js';
import { weightsOf } from './weights.js';

/** Each of a scheme's terms is 0 for a constant, so that its rounded weights add no bias. */
export interface Scheme {
  readonly derivative: 1 | 2;
  /** Where the derivative is taken, in cells from the cell's own. */
  readonly at: number;
  /** The first and the last cell, at twice this radius as the order. */
  span(radius: number): readonly [low: number, high: number];
  /**
   * Each term has the weight of its first cell. In a first derivative it is that cell less the second,
   * and in a second derivative both less twice the cell's own. A larger radius only adds terms.
   */
  terms(radius: number): (readonly [number, number])[];
}

const outwards = (radius: number): number[] => range(radius).map((ring) => ring + 1);

const centred = (derivative: 1 | 2): Scheme => ({
  derivative,
  at: 0,
  span: (radius) => [-radius, radius],
  terms: (radius) => outwards(radius).map((ring) => [ring, -ring]),
});

/** @param ahead 1 for half a cell ahead, and 0 for half a cell behind. */
const staggered = (ahead: 0 | 1): Scheme => ({
  derivative: 1,
  at: ahead - 0.5,
  span: (radius) => [ahead - radius, ahead + radius - 1],
  terms: (radius) => outwards(radius).map((ring) => [ahead + ring - 1, ahead - ring]),
});

/** @param side The one that has a cell more, from which the flow comes. */
const upwind = (side: -1 | 1): Scheme => ({
  ...staggered(side > 0 ? 1 : 0),
  at: 0,
  terms: (radius) =>
    outwards(radius)
      .flatMap((ring) => (ring > 1 ? [side * (1 - ring), side * ring] : [side]))
      .map((cell) => [cell, 0]),
});

export const SCHEMES = {
  first: centred(1),
  second: centred(2),
  forward: staggered(1),
  backward: staggered(0),
  fromLow: upwind(-1),
  fromHigh: upwind(1),
} as const;

/** For cells of width 1, from the first of the scheme's span to the last. */
export function cellWeights({ derivative, at, span }: Scheme, radius: number): number[] {
  const [low, high] = span(radius);
  return weightsOf(
    derivative,
    range(high - low + 1).map((index) => low + index - at),
  );
}

export function termWeights(scheme: Scheme, radius: number): number[] {
  const [weights, [low]] = [cellWeights(scheme, radius), scheme.span(radius)];
  return scheme.terms(radius).map(([cell]) => weights[cell - low]!);
}
