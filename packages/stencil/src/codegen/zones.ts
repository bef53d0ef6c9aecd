/** Conditions on a cell's place, such as those that boundary rules and sources turn into. */
import { constant, specialise, valueOf } from '../ir/graph/build.js';
import type { Node } from '../ir/graph/node.js';
import {
  AXES,
  NO_REACH,
  widest,
  withComponent,
  ZERO,
  type Axis,
  type Reach,
  type Vector,
} from '../ir/space.js';

/** The places in the grid, from `lowest` to `highest` along one axis, at which a condition holds. */
export interface Zone {
  readonly axis: Axis;
  readonly lowest: number;
  readonly highest: number;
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

/** A condition that holds further from a face than this would leave too little interior. */
const DEEPEST_ZONE = 32;

/** For a zone that lies close to a face: which, and how far from it the zone ends. */
export function nearFace(
  { lowest, highest }: Zone,
  size: number,
): { side: 'low' | 'high'; depth: number } | undefined {
  const side = highest + 1 < size - lowest ? 'low' : 'high';
  const depth = side === 'low' ? highest + 1 : size - lowest;
  return depth <= Math.min(DEEPEST_ZONE, size / 2) ? { side, depth } : undefined;
}

/** Graphs as they are away from the faces of some axes, and how far from each face that begins. */
export function awayFromFaces(
  roots: readonly Node[],
  shape: Vector,
  axes: readonly Axis[] = AXES,
): { values: Node[]; depth: Reach } {
  let depth = NO_REACH;
  const values = roots.map((root) =>
    specialise(root, (node) => {
      const zone = zoneOf(node, shape);
      const near = zone && axes.includes(zone.axis) && nearFace(zone, shape[zone.axis]);
      if (!near) return undefined;
      depth = widest(depth, {
        ...NO_REACH,
        [near.side]: withComponent(ZERO, zone.axis, near.depth),
      });
      return constant('bool', 0);
    }),
  );
  return { values, depth };
}
