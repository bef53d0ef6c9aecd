/** A model's graphs as text, for `halocline explain`. */
import { printConstant } from './graph/literals.js';
import type { Node } from './graph/node.js';
import { inOrder } from './graph/walk.js';
import { keyOf } from './graph/build.js';
import { rowOf } from './binding.js';
import { labelOf, type Model } from './model.js';
import { fieldAt } from './reach.js';
import { unitsOf } from './rewrite.js';
import { AXIS_NAMES } from './space.js';

function spell(model: Model, node: Node): string {
  switch (node.kind) {
    case 'constant':
      return printConstant(node.type, node.value);
    case 'read':
    case 'current':
      return `${labelOf(fieldAt(model, node.field))}(${node.offset.slice(0, model.rank)})`;
    case 'place':
      return AXIS_NAMES[node.axis];
    case 'lookup':
      return `lookup ${node.table.name}`;
    default:
      return keyOf(node);
  }
}

export function dump(model: Model): string[] {
  const units = unitsOf(model).flatMap(({ title, roots, labels }) => {
    const names = new Map<Node, string>();
    const nameOf = (node: Node): string => names.get(node) ?? spell(model, node);
    const lines = inOrder(roots).flatMap((node) => {
      if (node.operands.length === 0) return [];
      names.set(node, `%${names.size}`);
      const operands = node.operands.map(nameOf).join(', ');
      return `  ${nameOf(node)}: ${node.type} = ${spell(model, node)} ${operands}`;
    });
    const results = roots.map((root, index) => `  ${labels[index]} = ${nameOf(root)}`);
    return [`${title}:`, ...lines, ...results];
  });
  return [...units, ...rowOf(model).map((value, index) => `uniform ${index} = ${value}`)];
}
