import { constant, substitute, valueOf } from './build.js';
import type { Node, Value } from './node.js';

/**
 * A graph's value on the host. `input` gives the values of leaves such as monitors and the step.
 * Undefined where a leaf has none, or the graph holds a loop or a built-in that only devices have.
 */
export function evaluate(root: Node, input: (leaf: Node) => Value | undefined): Value | undefined {
  return valueOf(
    substitute(root, (node) => {
      const value = node.operands.length === 0 ? input(node) : undefined;
      return value === undefined ? undefined : constant(node.type, value);
    }),
  );
}
