/** Folds the coefficients around an operator into its own weight, as one would by hand. */
import { convert, operation, param, rebuild, valueOf } from '../graph/build.js';
import type { Node } from '../graph/node.js';
import { foldGraph, nodesOf } from '../graph/walk.js';
import { factored } from './factors.js';

/** No author's param can have this name. */
const SCALE = 'over spacing';

/** Marks a fixed `f64` as an operator's weight. Products that the author wrote keep their order. */
export function operatorScale(scale: Node): Node {
  return valueOf(scale) === 1 ? scale : param(SCALE, scale);
}

export function foldScales(roots: readonly Node[]): Node[] {
  if (!nodesOf('param', roots).some(({ name }) => name === SCALE)) return [...roots];
  const folded = foldGraph<Node>(roots, (node, operands) => {
    const rebuilt = rebuild(node, operands);
    if (node.isFixed || (node.type !== 'f32' && node.type !== 'f64')) return rebuilt;
    const { factor, rest } = factored(rebuilt);
    const isScaled = nodesOf('param', [factor]).some(({ name }) => name === SCALE);
    return isScaled ? operation('multiply', convert(node.type, factor), rest) : rebuilt;
  });
  return roots.map(folded);
}
