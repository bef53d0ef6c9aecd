/** Rewrites that become possible once a cell's lane and its neighbours are known. All are exact. */
import { isFloat, isOperation, type Operator } from '../../ir/graph/node.js';
import type { Computation } from '../expression.js';
import { shifted, type TermTable, type Use } from './terms.js';

export const FALSE = { kind: 'given', text: 'false' } as const;

const isFalse = ({ term }: Use): boolean => term.kind === 'given' && term.text === FALSE.text;
const isSame = (a: Use, b: Use): boolean => a.term === b.term && a.plane === b.plane;
const inFixedOrder = (inputs: readonly Use[]): Use[] =>
  [...inputs].sort((a, b) => a.term.id - b.term.id || a.plane - b.plane);

/**
 * The same value up to its sign, spelled so that `a - b` and `b - a` meet. The flux through a face is
 * then computed once for the cells on both its sides.
 */
function upToSign(table: TermTable, use: Use): Use {
  const { term } = use;
  if (term.kind !== 'compute') return use;
  const is = (operator: Operator): boolean => isOperation(term.node, operator);
  const inputs = term.inputs.map((input) => shifted(input, use.plane));
  if (is('subtract')) return compute(table, term.node, inFixedOrder(inputs));
  if (is('negate') && inputs[0]) return upToSign(table, inputs[0]);
  const isScaling =
    (is('multiply') || is('divide')) && inputs.some((input) => input.term.varies === 'never');
  if (!isScaling) return use;
  return compute(
    table,
    term.node,
    inputs.map((input) => upToSign(table, input)),
  );
}

export function compute(table: TermTable, node: Computation, operands: readonly Use[]): Use {
  const [a, b, c] = operands;
  const is = (operator: Operator): boolean => isOperation(node, operator);
  const make = (inputs: readonly Use[]): Use =>
    table.use({ kind: 'compute', node }, node.type, inputs);
  if (!a) return make(operands);
  if (node.kind === 'call' && node.name === 'fabs') return make([upToSign(table, a)]);
  if (!b) return make(operands);

  if (is('select') && c && isFalse(a)) return c;
  if (node.type === 'bool' && (isFalse(a) || isFalse(b))) {
    if (is('or')) return isFalse(a) ? b : a;
    if (is('and')) return isFalse(a) ? a : b;
  }
  if (is('multiply') || is('fma')) {
    const isSquare = isFloat(node.type) && isSame(a, b);
    const factors = isSquare ? [upToSign(table, a), upToSign(table, a)] : inFixedOrder([a, b]);
    return make(c ? [...factors, c] : factors);
  }
  return make(is('add') ? inFixedOrder(operands) : operands);
}
