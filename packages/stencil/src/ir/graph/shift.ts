/** A graph as it is at another cell. */
import { AXES, perAxis, type PerAxis, type Vector } from '../space.js';
import { constant, make, operation, rebuild, select, sizePlus, valueOf } from './build.js';
import { isOperation, type Node, type NodeOf } from './node.js';
import { foldGraph } from './walk.js';

/** For each axis, the size after which places come round again, if they do. */
export type Periods = PerAxis<number | undefined>;

/** Takes the constant out of `base + constant`. */
function split(node: Node): [base: Node | undefined, cells: number] {
  if (node.kind === 'constant') return [undefined, Number(node.value)];
  const cells = isOperation(node, 'add') ? valueOf(node.operands[1]) : undefined;
  return cells === undefined ? [node, 0] : [node.operands[0], Number(cells)];
}

/** Sums are folded, so that a term is the same node however it was reached. */
function plus(node: Node, more: number): Node {
  const [base, cells] = split(node);
  const total = constant('i32', cells + more);
  return base ? operation('add', base, total) : total;
}

function wrapped(place: NodeOf<'place'>, distance: number, period: number): Node {
  const [near, size] = [plus(place, distance), sizePlus(place.axis)];
  if (Math.abs(distance) > period) {
    const rest = operation('remainder', near, size);
    return operation('remainder', operation('add', rest, size), size);
  }
  const [isBeyond, image] =
    distance < 0
      ? [
          operation('lessEqual', place, constant('i32', -distance - 1)),
          operation('add', near, size),
        ]
      : [
          operation('lessEqual', sizePlus(place.axis, -distance), place),
          operation('subtract', near, size),
        ];
  return select(isBeyond, image, near);
}

const isComparison = (node: Node): boolean =>
  (['less', 'lessEqual', 'equal', 'notEqual'] as const).some((each) => isOperation(node, each));

const isDistanceFromFace = (node: Node): boolean => (split(node)[0]?.kind ?? 'size') === 'size';

export function shifted(root: Node, offset: Vector, periods: Periods): Node {
  if (!offset.some(Boolean)) return root;
  const isMoved = (node: Node | undefined): node is NodeOf<'place'> =>
    node?.kind === 'place' && offset[node.axis] !== 0 && !periods[node.axis];
  return foldGraph<Node>([root], (node, operands) => {
    if (node.kind === 'read' || node.kind === 'current') {
      const { kind, field } = node;
      const further = perAxis((axis) => node.offset[axis] + offset[axis]);
      return make({ kind, field, offset: further }, node.type);
    }
    if (node.kind === 'gather') {
      const offsets = AXES.map((axis) => plus(operands[axis]!, offset[axis]));
      return rebuild(node, [...offsets, ...operands.slice(AXES.length)]);
    }
    if (node.kind === 'place' && offset[node.axis] !== 0) {
      const period = periods[node.axis];
      return period ? wrapped(node, offset[node.axis], period) : plus(node, offset[node.axis]);
    }
    const place = node.operands.find(isMoved);
    const other = place && node.operands.find((each) => each !== place);
    if (other?.kind === 'constant' && isOperation(node, 'add'))
      return plus(node, offset[place!.axis]);
    // Schedules know a test of the bare place for one that fails in the grid's interior.
    if (other && isComparison(node) && isDistanceFromFace(other)) {
      const bound = plus(other, -offset[place.axis]);
      return rebuild(
        node,
        node.operands.map((each) => (each === other ? bound : each)),
      );
    }
    return rebuild(node, operands);
  })(root);
}
