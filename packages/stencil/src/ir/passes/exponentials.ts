/**
 * Turns the `float` exponential of a product into a power of two, which a GPU takes in one instruction
 * and not eight. The other seven keep the product with log₂e exact. That is wasted on an argument
 * that has just been rounded itself, as in a Gaussian or an Arrhenius rate, so any other stays as it is.
 */
import { call, constant, convert, operation, rebuild, valueOf } from '../graph/build.js';
import { isOperation, operand, type Node } from '../graph/node.js';
import { foldGraph } from '../graph/walk.js';
import { factored, type Scaled } from './factors.js';

const isProduct = (node: Node): boolean =>
  isOperation(node, 'multiply') || isOperation(node, 'divide');

/** Takes out the signs that would hide a square: `-d * d`. */
function unsigned({ factor, rest }: Scaled): Scaled {
  if (!isOperation(rest, 'multiply')) return { factor, rest };
  const isNegated = rest.operands.map((side) => isOperation(side, 'negate'));
  const [a, b] = rest.operands.map((side, index) => (isNegated[index] ? operand(side, 0) : side));
  return {
    factor: isNegated[0] === isNegated[1] ? factor : operation('negate', factor),
    rest: operation('multiply', a!, b!),
  };
}

function asPowerOfTwo(argument: Node): Node | undefined {
  const { factor, rest } = unsigned(factored(argument));
  const scale = convert('f32', operation('multiply', factor, constant('f64', Math.LOG2E)));
  if (factor.kind === 'constant') {
    const isExact = !isProduct(rest) && Number.isInteger(Math.log2(Math.abs(Number(factor.value))));
    const size = Math.abs(Number(valueOf(scale)));
    if (isExact || !(size >= 2 ** -126 && size < Infinity)) return undefined;
  }
  return call('native_exp2', 'f32', [operation('multiply', scale, rest)]);
}

export function cheapenExponentials(roots: readonly Node[]): Node[] {
  const cheapened = foldGraph<Node>(roots, (node, operands) => {
    if (node.isFixed) return node;
    const [argument] = operands;
    const isExponential = node.kind === 'call' && node.name === 'exp' && node.type === 'f32';
    return (isExponential && argument && asPowerOfTwo(argument)) || rebuild(node, operands);
  });
  return roots.map(cheapened);
}
