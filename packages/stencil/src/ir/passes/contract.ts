/** Decides every fused multiply-add, once for all schedules. Drivers' own contraction is off. */
import { operation, rebuild } from '../graph/build.js';
import { isFloat, isOperation, operand, type Node } from '../graph/node.js';
import { foldGraph, useCounts } from '../graph/walk.js';

export function fuseMultiplyAdds(roots: readonly Node[]): Node[] {
  const uses = useCounts(roots);
  const fused = foldGraph<Node>(roots, (node, operands) => {
    if (node.isFixed) return node;
    const isSubtraction = isOperation(node, 'subtract');
    if (!isFloat(node.type) || !(isSubtraction || isOperation(node, 'add'))) {
      return rebuild(node, operands);
    }
    const [left, right] = operands as [Node, Node];
    const isProduct = (side: Node, index: number): boolean =>
      isOperation(side, 'multiply') && !side.isFixed && uses.get(operand(node, index)) === 1;
    const signed = (term: Node): Node => (isSubtraction ? operation('negate', term) : term);
    if (isProduct(right, 1)) {
      return operation('fma', signed(operand(right, 0)), operand(right, 1), left);
    }
    if (isProduct(left, 0)) {
      return operation('fma', operand(left, 0), operand(left, 1), signed(right));
    }
    return rebuild(node, operands);
  });
  return roots.map(fused);
}
