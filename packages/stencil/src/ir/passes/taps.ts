/** Finds the sums that consist of nothing but cells with weights. */
import { operation, valueOf } from '../graph/build.js';
import { isFloat, isOperation, operand, type Node, type NodeOf } from '../graph/node.js';
import { inOrder, useCounts } from '../graph/walk.js';
import { factored, ONE } from './factors.js';

export interface Tap {
  readonly cell: NodeOf<'read'>;
  readonly weight: Node;
}

export const isSum = (node: Node): boolean =>
  isFloat(node.type) &&
  !node.isFixed &&
  (isOperation(node, 'add') || isOperation(node, 'subtract'));

/** The taps of a sum that consists of nothing else, but for the 0 that a loop started from. */
function tapsOf(sum: Node, isInner: (node: Node) => boolean): Tap[] | undefined {
  const taps: Tap[] = [];
  const pending = [{ node: sum, sign: ONE }];
  for (let term = pending.pop(); term; term = pending.pop()) {
    const { node, sign } = term;
    if (node === sum || isInner(node)) {
      pending.push(
        { node: operand(node, 0), sign },
        {
          node: operand(node, 1),
          sign: isOperation(node, 'subtract') ? operation('negate', sign) : sign,
        },
      );
    } else if (valueOf(node) !== 0) {
      const { factor: weight, rest: cell } = factored(node, sign);
      if (cell.kind !== 'read') return undefined;
      taps.push({ cell, weight });
    }
  }
  return taps;
}

/** Each whole one, and not its partial sums. */
export function weightedSumsOf(roots: readonly Node[]): Map<Node, Tap[]> {
  const uses = useCounts(roots);
  const sums = inOrder(roots).filter(isSum);
  const inner = new Set(
    sums.flatMap((sum) => sum.operands.filter((term) => isSum(term) && uses.get(term) === 1)),
  );
  return new Map(
    sums.flatMap((sum) => {
      const taps = !inner.has(sum) && tapsOf(sum, (term) => inner.has(term));
      return taps ? [[sum, taps] as const] : [];
    }),
  );
}
