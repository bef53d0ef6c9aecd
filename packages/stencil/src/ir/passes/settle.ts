/** Fixes the order of additions, the form of exponentials and every fused multiply-add, once, for all schedules. */
import { operation, rebuild } from '../graph/build.js';
import { cheapenExponentials } from './exponentials.js';
import { isFloat, isOperation, operand, type Node } from '../graph/node.js';
import { regroupSums } from './regroup.js';
import { foldGraph, useCounts } from '../graph/walk.js';

function fuseMultiplyAdds(roots: readonly Node[]): Node[] {
  const uses = useCounts(roots);
  const fused = foldGraph<Node>(roots, (node, operands) => {
    const isSubtraction = isOperation(node, 'subtract');
    if (!isFloat(node.type) || !(isSubtraction || isOperation(node, 'add'))) {
      return rebuild(node, operands);
    }
    const [left, right] = operands as [Node, Node];
    const isProduct = (side: Node, index: number): boolean =>
      isOperation(side, 'multiply') && uses.get(operand(node, index)) === 1;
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

/** Takes all the results of one stage, monitor or expression together, and returns them in order. */
export function settleArithmetic(roots: readonly Node[]): Node[] {
  return fuseMultiplyAdds(regroupSums(cheapenExponentials(roots)));
}
