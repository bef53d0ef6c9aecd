import { constant, operation, replaceFixed } from '../../ir/graph/build.js';
import { evaluate } from '../../ir/graph/evaluate.js';
import type { Node, Value } from '../../ir/graph/node.js';

/**
 * Params stay out of the code until its structure needs one's value. The program is then specialised
 * to that value, and holds only for params that give the same again.
 */
export class Assumptions {
  private readonly values = new Map<Node, Value>();
  private readonly conditions = new Set<Node>();

  get all(): Node[] {
    return [...this.conditions];
  }

  /** A fixed node's value, on which nothing may come to depend. */
  peek(node: Node): Value {
    if (!this.values.has(node)) this.values.set(node, evaluate(node)!);
    return this.values.get(node)!;
  }

  /** A fixed node as a constant. Any other stays as it is. */
  pin(node: Node): Node {
    if (!node.isFixed || node.kind === 'constant') return node;
    const value = constant(node.type, this.peek(node));
    this.conditions.add(operation('equal', node, value));
    return value;
  }

  holds(condition: Node): boolean {
    return this.pin(condition) === constant('bool', 1);
  }

  /** Graphs with constants in place of all their fixed parts. */
  pinAll(roots: readonly Node[]): Node[] {
    return replaceFixed(roots, (part) => this.pin(part));
  }
}
