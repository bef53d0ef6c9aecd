/**
 * Turns the `float` exponential of a product into a power of two, which a GPU takes in one instruction
 * and not eight. The other seven keep the product with log₂e exact. That is wasted on an argument
 * that has just been rounded itself, as in a Gaussian or an Arrhenius rate, so any other stays as it is.
 */
import { call, constant, operation, rebuild, valueOf } from '../graph/build.js';
import { isOperation, operand, type Node } from '../graph/node.js';
import { foldGraph } from '../graph/walk.js';

/** `factor * rest`. */
interface Scaled {
  readonly factor: number;
  readonly rest: Node;
}

const isProduct = (node: Node): boolean =>
  isOperation(node, 'multiply') || isOperation(node, 'divide');

const signOf = (node: Node): Scaled =>
  isOperation(node, 'negate') ? { factor: -1, rest: operand(node, 0) } : { factor: 1, rest: node };

/** Takes out the outermost constants, and the signs that would hide a square: `-d * d`. */
function scaled(node: Node, factor = 1): Scaled {
  if (isOperation(node, 'negate')) return scaled(operand(node, 0), -factor);
  if (!isProduct(node)) return { factor, rest: node };
  const isQuotient = isOperation(node, 'divide');
  const [left, right] = node.operands.map((side) => Number(valueOf(side)));
  if (right) return scaled(operand(node, 0), isQuotient ? factor / right : factor * right);
  if (isQuotient) return { factor, rest: node };
  if (left) return scaled(operand(node, 1), factor * left);
  const [a, b] = [signOf(operand(node, 0)), signOf(operand(node, 1))];
  return { factor: factor * a.factor * b.factor, rest: operation('multiply', a.rest, b.rest) };
}

function asPowerOfTwo(argument: Node): Node | undefined {
  const { factor, rest } = scaled(argument);
  const isExact = !isProduct(rest) && Number.isInteger(Math.log2(Math.abs(factor)));
  const scale = factor * Math.LOG2E;
  const isNormal = Math.abs(scale) >= 2 ** -126 && Number.isFinite(Math.fround(scale));
  if (isExact || !isNormal) return undefined;
  return call('native_exp2', 'f32', [operation('multiply', constant('f32', scale), rest)]);
}

export function cheapenExponentials(roots: readonly Node[]): Node[] {
  const cheapened = foldGraph<Node>(roots, (node, operands) => {
    const [argument] = operands;
    const isExponential = node.kind === 'call' && node.name === 'exp' && node.type === 'f32';
    return (isExponential && argument && asPowerOfTwo(argument)) || rebuild(node, operands);
  });
  return roots.map(cheapened);
}
