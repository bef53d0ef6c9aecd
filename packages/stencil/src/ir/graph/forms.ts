/** Tells the nodes that are one expression at different cells. */
import { perAxis, type Vector } from '../space.js';
import { keyOf } from './build.js';
import type { Node } from './node.js';
import { foldGraph } from './walk.js';

/** An expression of fewer nodes costs a cell less than taking it from a neighbour does. */
export const LEAST_SHARED = 20;

/** A node's form, which is the same wherever it is moved, and the offset of its first read. */
export interface Form {
  readonly number: number;
  readonly anchor: Vector | undefined;
}

export const minus = (a: Vector, b: Vector): Vector => perAxis((axis) => a[axis] - b[axis]);

/** What looks only at places passes for any other such. */
export function formsOf(roots: readonly Node[]): (node: Node) => Form {
  const numbers = new Map<string, number>();
  const hasPlace = foldGraph<boolean>(
    roots,
    (node, operands) => node.kind === 'place' || operands.includes(true),
  );
  return foldGraph<Form>(roots, (node, operands) => {
    const anchor =
      node.kind === 'read' ? node.offset : operands.find((each) => each.anchor)?.anchor;
    const parts = operands.map(
      (each) => `${each.number}@${each.anchor ? minus(each.anchor, anchor!) : ''}`,
    );
    let key =
      node.kind === 'read'
        ? `field ${node.field}`
        : `${keyOf(node)} ${node.type} ${parts.join(' ')}`;
    if (!anchor) key = hasPlace(node) ? `places ${node.type}` : `node ${node.id}`;
    if (!numbers.has(key)) numbers.set(key, numbers.size);
    return { number: numbers.get(key)!, anchor };
  });
}
