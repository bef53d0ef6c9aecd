/** Makes one graph of many that differ only in their constants, so that a long list of sources has short code. */
import { keyOf, lookup, make } from '../../../ir/graph/build.js';
import type { Node, Table } from '../../../ir/graph/node.js';
import { inOrder } from '../../../ir/graph/walk.js';
import { makeTable } from '../tables.js';

const isListed = (node: Node): node is Node & { kind: 'constant'; type: Table['type'] } =>
  node.kind === 'constant' && ['i32', 'u32', 'f32', 'f64'].includes(node.type);

/** Equal for graphs that `merged` can take together. */
export function patternOf(roots: readonly Node[]): string {
  const nodes = inOrder(roots);
  const places = new Map(nodes.map((node, place) => [node, place]));
  const spell = (node: Node): string =>
    `${isListed(node) ? '#' : keyOf(node)} ${node.type} ${node.operands.map((each) => places.get(each))}`;
  return [...nodes.map(spell), roots.map((root) => places.get(root))].join(';');
}

/**
 * @param graphs Of one pattern, by their numbers.
 * @param number Tells at run time which is meant.
 */
export function merged(graphs: ReadonlyMap<number, readonly Node[]>, number: Node): Node[] {
  const all = [...graphs].map(([index, roots]) => ({ index, nodes: inOrder(roots) }));
  const made = new Map<Node, Node>();
  for (const [place, node] of all[0]!.nodes.entries()) {
    if (all.every(({ nodes }) => nodes[place] === node)) {
      made.set(node, node);
    } else if (isListed(node)) {
      const values = new Float64Array(all.at(-1)!.index + 1);
      for (const { index, nodes } of all)
        values[index] = Number((nodes[place] as typeof node).value);
      made.set(
        node,
        lookup({ ...makeTable('by_source', node.type, values), isData: true }, number),
      );
    } else {
      made.set(
        node,
        make(
          node,
          node.type,
          node.operands.map((each) => made.get(each)!),
        ),
      );
    }
  }
  return graphs
    .values()
    .next()
    .value!.map((root) => made.get(root)!);
}
