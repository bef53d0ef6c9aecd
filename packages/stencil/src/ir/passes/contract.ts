/** Decides every fused multiply-add, once for all schedules. Drivers' own contraction is off. */
import { operation, rebuild } from '../graph/build.js';
import { formsOf, LEAST_SHARED } from '../graph/forms.js';
import { isOperation, operand, type Node } from '../graph/node.js';
import { foldGraph, inOrder, useCounts } from '../graph/walk.js';
import { groupBy } from '../space.js';
import { isSum } from './taps.js';

export function fuseMultiplyAdds(roots: readonly Node[]): Node[] {
  const uses = useCounts(roots);
  // One expression is decided alike at every cell that it is taken at, so that cells can share it.
  const formOf = formsOf(roots);
  const keyOf = (sum: Node, index: number): string =>
    `${formOf(sum).anchor ? formOf(sum).number : `#${sum.id}`} ${index}`;
  const seenRounded = new Set([
    ...roots,
    ...inOrder(roots).flatMap((node) =>
      isSum(node) && operand(node, 0) !== operand(node, 1) ? [] : node.operands,
    ),
  ]);
  // A cell with a weight costs each sum that swallows it nothing.
  const isTap = (term: Node): boolean =>
    term.operands.some(({ isFixed }) => isFixed) &&
    term.operands.some(({ kind }) => kind === 'read');
  const isFree = (term: Node): boolean =>
    uses.get(term) === 1 || (isTap(term) && !seenRounded.has(term));
  const atSomeCell = (holds: (term: Node, sum: Node) => boolean): Set<string> =>
    new Set(
      inOrder(roots)
        .filter(isSum)
        .flatMap((sum) =>
          sum.operands.flatMap((term, index) => (holds(term, sum) ? keyOf(sum, index) : [])),
        ),
    );
  const sizeOf = foldGraph<number>(roots, (node, operands) =>
    node.isFixed
      ? 0
      : Math.min(
          LEAST_SHARED,
          operands.reduce((sum, size) => sum + size, 1),
        ),
  );
  const alike = groupBy(inOrder(roots), (node) => formOf(node).number);
  const scalesOtherTerm = ({ operands }: Node): boolean =>
    operands.some(({ isFixed }) => isFixed) &&
    operands.some((each) => !each.isFixed && uses.get(each)! > 1);
  const countOf = (node: Node): number => alike.get(formOf(node).number)!.length;
  // A sum that swallowed it would leave its neighbours nothing to share.
  const isShared = (product: Node, sum: Node): boolean =>
    sizeOf(product) >= LEAST_SHARED &&
    !!formOf(product).anchor &&
    countOf(product) > countOf(sum) &&
    !scalesOtherTerm(product);
  const [freed, shared] = [atSomeCell(isFree), atSomeCell(isShared)];
  const fused = foldGraph<Node>(roots, (node, operands) => {
    if (node.isFixed) return node;
    const isSubtraction = isOperation(node, 'subtract');
    if (!isSum(node)) {
      return rebuild(node, operands);
    }
    const [left, right] = operands as [Node, Node];
    const isProduct = (side: Node, index: number): boolean =>
      isOperation(side, 'multiply') &&
      !side.isFixed &&
      freed.has(keyOf(node, index)) &&
      !shared.has(keyOf(node, index));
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
