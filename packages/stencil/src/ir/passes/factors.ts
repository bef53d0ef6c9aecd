/** Coefficients that are known before the run, as fixed graphs in double precision. */
import { constant, convert, operation, valueOf } from '../graph/build.js';
import { isOperation, operand, type Node } from '../graph/node.js';

/** `factor * rest`. */
export interface Scaled {
  readonly factor: Node;
  readonly rest: Node;
}

export const ONE = constant('f64', 1);

const isCoefficient = (node: Node): boolean =>
  node.isFixed && (node.kind !== 'constant' || Boolean(valueOf(node)));

/** Takes the outermost signs, coefficients and divisors out of a value. */
export function factored(node: Node, factor = ONE): Scaled {
  if (isOperation(node, 'negate')) return factored(operand(node, 0), operation('negate', factor));
  const operator = (['multiply', 'divide'] as const).find((each) => isOperation(node, each));
  if (!operator) return { factor, rest: node };
  const [left, right] = node.operands as [Node, Node];
  const by = (side: Node): Node => operation(operator, factor, convert('f64', side));
  if (isCoefficient(right)) return factored(left, by(right));
  const takesLeft = operator === 'multiply' && isCoefficient(left);
  return takesLeft ? factored(right, by(left)) : { factor, rest: node };
}
