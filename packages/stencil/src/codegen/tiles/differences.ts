/**
 * Where only the size of a difference between two cells counts, spells it from the later cell to the
 * earlier. Two rows of a band then compute the flux through the face between them once. No bit changes.
 */
import { make } from '../../ir/graph/build.js';
import { isFloat, isOperation, type Node } from '../../ir/graph/node.js';
import { foldGraph } from '../../ir/graph/walk.js';

const withOperands = (node: Node, operands: readonly Node[]): Node =>
  make(node, node.type, operands);

function upToSign(node: Node): Node {
  const [a, b] = node.operands;
  if (isOperation(node, 'subtract') && a?.kind === 'read' && b?.kind === 'read') {
    const isEarlier = (a.offset[2] - b.offset[2] || a.offset[1] - b.offset[1]) < 0;
    return isEarlier ? withOperands(node, [b, a]) : node;
  }
  const isScaling =
    (isOperation(node, 'multiply') || isOperation(node, 'divide')) &&
    node.operands.some(({ kind }) => kind === 'constant' || kind === 'uniform');
  return isScaling ? withOperands(node, node.operands.map(upToSign)) : node;
}

export function withEvenDifferences(roots: readonly Node[]): Node[] {
  const respelled = foldGraph<Node>(roots, (node, operands) => {
    const [a, b, ...others] = operands;
    if (!a || !isFloat(node.type)) return withOperands(node, operands);
    if (node.kind === 'call' && node.name === 'fabs') return withOperands(node, [upToSign(a)]);
    const isSquare = a === b && (isOperation(node, 'multiply') || isOperation(node, 'fma'));
    return withOperands(node, isSquare ? [upToSign(a), upToSign(a), ...others] : operands);
  });
  return roots.map(respelled);
}
