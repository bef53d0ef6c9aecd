import type { Action, Node, NodeOf } from './node.js';

/**
 * Every node that the roots depend on, each once and after its operands. Iterative, since an
 * unrolled sum is a chain of many thousand nodes.
 */
export function inOrder(roots: Iterable<Node>): Node[] {
  const order: Node[] = [];
  const seen = new Set<Node>();
  const path: { node: Node; next: number }[] = [];
  const enter = (node: Node): void => {
    if (seen.has(node)) return;
    seen.add(node);
    path.push({ node, next: 0 });
  };
  for (const root of roots) {
    enter(root);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const child = top.node.operands[top.next++];
      if (child) {
        enter(child);
      } else {
        order.push(top.node);
        path.pop();
      }
    }
  }
  return order;
}

export function nodesOf<Kind extends Action['kind']>(
  kind: Kind,
  roots: Iterable<Node>,
): NodeOf<Kind>[] {
  return inOrder(roots).filter((node): node is NodeOf<Kind> => node.kind === kind);
}

/** The roots, and the graphs within their deposits. */
export function withDeposited(roots: readonly Node[]): Node[] {
  return [...roots, ...nodesOf('deposit', roots).map(({ deposit }) => deposit.value)];
}

/** The reads of fields, on the grid before a step or after it. */
export function cellsIn(roots: Iterable<Node>): NodeOf<'read' | 'current'>[] {
  return inOrder(roots).filter((node) => node.kind === 'read' || node.kind === 'current');
}

/** Computes a result for each node from those of its operands, and returns a way to look them up. */
export function foldGraph<Result>(
  roots: Iterable<Node>,
  visit: (node: Node, operands: Result[]) => Result,
): (node: Node) => Result {
  const results = new Map<Node, Result>();
  const resultOf = (node: Node): Result => results.get(node) as Result;
  for (const node of inOrder(roots)) results.set(node, visit(node, node.operands.map(resultOf)));
  return resultOf;
}

/** How often each node is an operand or a root. */
export function useCounts(roots: readonly Node[]): Map<Node, number> {
  const counts = new Map<Node, number>();
  for (const used of [...roots, ...inOrder(roots).flatMap((node) => node.operands)]) {
    counts.set(used, (counts.get(used) ?? 0) + 1);
  }
  return counts;
}
