/** Shorthand for the graphs of time stepping. */
import { constant, operation, read, substitute } from '../../graph/build.js';
import type { Node } from '../../graph/node.js';
import { valueTypeOf, type Field } from '../../model.js';
import { ZERO } from '../../space.js';

type Term = Node | number;

const binary =
  (operator: 'add' | 'subtract' | 'multiply' | 'divide' | 'less' | 'lessEqual' | 'equal') =>
  (a: Node, b: Term): Node =>
    operation(operator, a, typeof b === 'number' ? constant(a.type, b) : b);

export const plus = binary('add');
export const minus = binary('subtract');
export const times = binary('multiply');
export const over = binary('divide');
export const isBelow = binary('less');
export const isAtMost = binary('lessEqual');
export const equals = binary('equal');

export const swapped = (root: Node, from: Node, to: Node): Node =>
  substitute(root, (node) => (node === from ? to : undefined));

export const ownCell = (fields: readonly Field[], field: number): Node =>
  read(valueTypeOf(fields[field]!.type), field, ZERO);

/** Adds a field like another, which is no part of the state, and gives its index. */
export function addTwin(
  fields: Field[],
  of: number,
  role: string,
  boundary = fields[of]!.boundary,
): number {
  const { name, component, type, within } = fields[of]!;
  const init = constant(valueTypeOf(type), 0);
  const twin = { name: `${role} ${name}`, component, type, within, boundary, init };
  return fields.push({ ...twin, inputRequired: false, isHidden: true }) - 1;
}
