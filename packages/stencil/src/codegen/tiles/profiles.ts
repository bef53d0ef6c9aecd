/**
 * A profile is a term that varies along x, reads no field, and is the same in most rows, as an absorbing
 * layer's damping is. A tile keeps one row of it, which it computes again only when a key changes.
 */
import { call, specialise } from '../../ir/graph/build.js';
import type { Node } from '../../ir/graph/node.js';
import { foldGraph, inOrder } from '../../ir/graph/walk.js';
import type { Axis } from '../../ir/space.js';

export interface Profiles {
  readonly terms: readonly Node[];
  /** The integers that the terms take from their row. */
  readonly keys: readonly Node[];
}

/** Fewer are no slower than the load that would replace them. */
const LEAST_OPERATIONS = 4;
const MOST_PROFILES = 8;

const variesAlong = (axis: Axis, roots: readonly Node[]): ((node: Node) => boolean) =>
  foldGraph<boolean>(
    roots,
    (node, operands) =>
      node.kind === 'read' ||
      (node.kind === 'place' && node.axis === axis) ||
      operands.includes(true),
  );

const extremeOf = (node: Node): string | undefined =>
  node.kind === 'call' && node.type === 'i32' && ['min', 'max'].includes(node.name)
    ? node.name
    : undefined;

/** Regroups nested extremes of integers, so that what comes from the row is one operand. */
export function withExtremesGathered(value: Node): Node {
  const isVector = variesAlong(0, [value]);
  const leavesOf = foldGraph<Node[]>([value], (node, operands) => {
    const name = extremeOf(node);
    if (!name) return [];
    const leaves = node.operands.flatMap((each, index) =>
      extremeOf(each) === name ? operands[index]! : [each],
    );
    return [...new Set(leaves)];
  });
  return specialise(value, (node) => {
    const leaves = leavesOf(node);
    const [vectors, scalars] = [leaves.filter(isVector), leaves.filter((leaf) => !isVector(leaf))];
    if (vectors.length === 0 || scalars.length < 2) return undefined;
    const extreme = (among: readonly Node[]): Node =>
      among.reduce((a, b) => call(extremeOf(node)!, node.type, [a, b]));
    return extreme([...vectors, extreme(scalars)]);
  });
}

export function profilesIn(roots: readonly Node[]): Profiles {
  const [isVector, variesAlongY] = [variesAlong(0, roots), variesAlong(1, roots)];
  const isFixed = foldGraph<boolean>(
    roots,
    ({ kind }, operands) => !['read', 'place', 'step'].includes(kind) && !operands.includes(false),
  );
  // An extreme of places is mostly at its bound.
  const isKey = (node: Node): boolean =>
    node.type === 'i32' && (!variesAlongY(node) || extremeOf(node) !== undefined);
  const canBeKept = foldGraph<boolean>(roots, (node, operands) =>
    isVector(node)
      ? node.kind !== 'read' && !operands.includes(false)
      : isFixed(node) || isKey(node),
  );
  const vectorsIn = (terms: readonly Node[]): Node[] => inOrder(terms).filter(isVector);
  const users = vectorsIn(roots).filter((node) => !canBeKept(node));
  const terms = [...new Set(users.flatMap((user) => user.operands))]
    .filter((term) => canBeKept(term) && vectorsIn([term]).length > LEAST_OPERATIONS)
    .slice(0, MOST_PROFILES);
  const taken = new Set(vectorsIn(terms).flatMap((node) => node.operands));
  return { terms, keys: [...taken].filter((node) => !isVector(node) && !isFixed(node)) };
}
