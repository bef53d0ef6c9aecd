/** Arithmetic on the terms of an equation. One that is 0 is absent, and so hides even a NaN. */
import { call, constant, operation, select, valueOf } from '../graph/build.js';
import { operand, type Node } from '../graph/node.js';
import { foldGraph } from '../graph/walk.js';

/** The most by which rounding changes a number, relative to it. */
export const ROUNDOFF = { f32: 2 ** -24, f64: 2 ** -53 } as const;

export const isAbsent = (term: Node): boolean => valueOf(term) === 0;

export const negative = (term: Node): Node => (isAbsent(term) ? term : operation('negate', term));

export const absolute = (term: Node): Node => call('fabs', term.type, [term]);

export function plus(a: Node, b: Node): Node {
  if (isAbsent(a) || isAbsent(b)) return isAbsent(a) ? b : a;
  return operation('add', a, b);
}

export function product(a: Node, b: Node): Node {
  return isAbsent(a) || isAbsent(b) ? constant(a.type, 0) : operation('multiply', a, b);
}

/** What a graph would come to if none of its terms cancelled. */
export function magnitudeOf(root: Node): Node {
  const magnitudes = foldGraph<Node>([root], (node, [a, b, c]) => {
    if (node.type !== root.type) return node;
    if (node.kind !== 'operation' || node.isFixed) return absolute(node);
    switch (node.operator) {
      case 'select':
        return select(operand(node, 0), b!, c!);
      case 'add':
      case 'subtract':
        return plus(a!, b!);
      case 'negate':
        return a!;
      case 'multiply':
        return product(a!, b!);
      case 'fma':
        return plus(product(a!, b!), c!);
      case 'divide':
        return operation('divide', a!, absolute(operand(node, 1)));
      default:
        return absolute(node);
    }
  });
  return magnitudes(root);
}
