/** Conditions on a cell's place, such as those that boundary rules and sources turn into. */
import { constant, specialise, valueOf } from '../ir/graph/build.js';
import { isOperation, type Node, type NodeOf } from '../ir/graph/node.js';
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
  /** For each of the two, whether it keeps its distance from the high face in a grid of another size. */
  readonly movesWithSize: readonly [lowest: boolean, highest: boolean];
}

function boundOf(node: Node, axis: Axis, size: number): number | undefined {
  if (node.kind === 'constant') return Number(node.value);
  const [base, shift] = isOperation(node, 'add') ? node.operands : [node, constant('i32', 0)];
  const isFromEnd = base?.kind === 'size' && base.axis === axis && valueOf(shift) !== undefined;
  return isFromEnd ? size + Number(valueOf(shift)) : undefined;
}

/**
 * For a comparison of a place with a constant, or with the grid's size and a constant.
 *
 * @param overhangs Whether places beyond the grid count too, so that a zone may have no end.
 */
export function zoneOf(node: Node, shape: Vector, overhangs = false): Zone | undefined {
  if (node.kind !== 'operation' || !['equal', 'less', 'lessEqual'].includes(node.operator))
    return undefined;
  const isPlaceFirst = node.operands[0]?.kind === 'place';
  const [place, other] = isPlaceFirst ? node.operands : node.operands.toReversed();
  if (place?.kind !== 'place') return undefined;
  const { axis } = place;
  const bound = boundOf(other!, axis, shape[axis]);
  if (bound === undefined) return undefined;
  const gap = Number(node.operator === 'less');
  const isEqual = node.operator === 'equal';
  const [hasLowest, hasHighest] = [isEqual || !isPlaceFirst, isEqual || isPlaceFirst];
  const isFromEnd = other!.kind !== 'constant';
  return {
    axis,
    lowest: Math.max(overhangs ? -Infinity : 0, hasLowest ? bound + gap : -Infinity),
    highest: Math.min(overhangs ? Infinity : shape[axis] - 1, hasHighest ? bound - gap : Infinity),
    movesWithSize: [hasLowest && isFromEnd, !hasHighest || isFromEnd],
  };
}

/** The places from `low` to `low + more`, both of which are uniforms or constants. */
export interface SourceZone {
  readonly low: NodeOf<'uniform' | 'constant'>;
  readonly more: NodeOf<'uniform' | 'constant'>;
}

const isGiven = (node: Node | undefined): node is SourceZone['low'] =>
  node?.kind === 'uniform' || node?.kind === 'constant';

/** For `(uint)(place - low) <= more`, by which a source picks its cells along an axis. */
export function sourceZoneOf(node: Node, axis: Axis): SourceZone | undefined {
  if (!isOperation(node, 'lessEqual')) return undefined;
  const [unsigned, more] = node.operands as [Node, Node];
  if (unsigned.type !== 'u32' || !isOperation(unsigned, 'convert')) return undefined;
  const distance = unsigned.operands[0]!;
  const [place, low] = isOperation(distance, 'subtract') ? distance.operands : [];
  const isAlong = place?.kind === 'place' && place.axis === axis;
  return isAlong && isGiven(low) && isGiven(more) ? { low, more } : undefined;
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
