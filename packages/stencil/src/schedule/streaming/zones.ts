/** Conditions on a cell's place, such as those that boundary rules and sources turn into. */
import { valueOf } from '../../graph/build.js';
import type { Node } from '../../graph/node.js';
import { modulo, type Axis, type Vector } from '../../model/space.js';

/** The places in the grid, from `lowest` to `highest` along one axis, at which a condition holds. */
export interface Zone {
  readonly axis: Axis;
  readonly lowest: number;
  readonly highest: number;
}

/** The places at which a given lane or row of any work-item can lie. */
export interface Congruence {
  readonly remainder: number;
  readonly modulus: number;
}

/** For a comparison of a place with a constant. */
export function zoneOf(node: Node, shape: Vector): Zone | undefined {
  if (node.kind !== 'operation' || !['equal', 'less', 'lessEqual'].includes(node.operator))
    return undefined;
  const [left, right] = node.operands;
  const isPlaceFirst = left?.kind === 'place';
  const place = isPlaceFirst ? left : right;
  const bound = valueOf(isPlaceFirst ? right : left);
  if (place?.kind !== 'place' || typeof bound !== 'number') return undefined;
  const gap = Number(node.operator === 'less');
  const isEqual = node.operator === 'equal';
  return {
    axis: place.axis,
    lowest: Math.max(0, isEqual || !isPlaceFirst ? bound + gap : 0),
    highest: Math.min(shape[place.axis] - 1, isEqual || isPlaceFirst ? bound - gap : Infinity),
  };
}

export function isMet({ lowest, highest }: Zone, { remainder, modulus }: Congruence): boolean {
  return lowest + modulo(remainder - lowest, modulus) <= highest;
}
