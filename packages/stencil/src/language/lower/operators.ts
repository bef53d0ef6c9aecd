/** C's operators on one lane. */
import type { ScalarType, Syntax, Type } from '@halocline/compiler';
import { call, constant, convert, operation, select, valueOf } from '../../ir/graph/build.js';
import type { Node } from '../../ir/graph/node.js';
import { int, isNarrow, isReal, laneTypeOf, nodeTypeOf, wrapTo } from './cells.js';

const OPERATORS = {
  '+': 'add',
  '-': 'subtract',
  '%': 'remainder',
  '&': 'and',
  '|': 'or',
  '^': 'xor',
} as const;

export const not = (condition: Node): Node => operation('not', condition);
export const both = (a: Node, b: Node): Node => operation('and', a, b);
export const either = (a: Node, b: Node): Node => operation('or', a, b);

export function smaller(a: Node, b: Node): Node {
  if (a.type === 'i64' || a.type === 'u64') return select(operation('less', b, a), b, a);
  return call(isReal(a) ? 'fmin' : 'min', a.type, [a, b]);
}

export function larger(a: Node, b: Node): Node {
  if (a.type === 'i64' || a.type === 'u64') return select(operation('less', a, b), b, a);
  return call(isReal(a) ? 'fmax' : 'max', a.type, [a, b]);
}

/** A `real` as an integer field takes it: rounded to nearest even. */
export function roundToEven(node: Node): Node {
  return isReal(node) ? call('rint', node.type, [node]) : node;
}

function multiply(a: Node, b: Node): Node {
  if (isReal(a) && valueOf(a) === -1) return operation('negate', b);
  if (isReal(a) && valueOf(b) === -1) return operation('negate', a);
  return operation('multiply', a, b);
}

/** Dividing by a power of two gives the same bits as multiplying by its reciprocal. */
function divide(a: Node, b: Node): Node {
  const divisor = Math.abs(Number(valueOf(b)));
  const exponent = Math.round(Math.log2(divisor));
  const isExact = isReal(a) && Math.abs(exponent) <= 64 && 2 ** exponent === divisor;
  if (!isExact) return operation('divide', a, b);
  return multiply(a, operation('divide', constant(b.type, 1), b));
}

export function arithmetic(
  operator: Syntax.ArithmeticOperator,
  type: ScalarType,
  a: Node,
  b: Node,
): Node {
  if (operator === '*') return wrapTo(type, multiply(a, b));
  if (operator === '/') return wrapTo(type, divide(a, b));
  if (operator !== '<<' && operator !== '>>') {
    return wrapTo(type, operation(OPERATORS[operator], a, b));
  }
  const count = isNarrow(type) ? operation('and', b, int(type.size * 8 - 1)) : b;
  return wrapTo(type, operation(operator === '<<' ? 'shiftLeft' : 'shiftRight', a, count));
}

export function isArithmetic(
  operator: Syntax.BinaryOperator,
): operator is Syntax.ArithmeticOperator {
  return operator in OPERATORS || ['*', '/', '<<', '>>'].includes(operator);
}

/** A `bool`. */
export function compare(
  operator: Syntax.ComparisonOperator | Syntax.LogicalOperator,
  a: Node,
  b: Node,
): Node {
  switch (operator) {
    case '==':
      return operation('equal', a, b);
    case '!=':
      // So that `a != a`, the test for NaN that fits any type, costs an integer nothing.
      return a === b && !isReal(a) ? constant('bool', 0) : operation('notEqual', a, b);
    case '<':
      return operation('less', a, b);
    case '<=':
      return operation('lessEqual', a, b);
    case '>':
      return operation('less', b, a);
    case '>=':
      return operation('lessEqual', b, a);
    case '&&':
      return both(convert('bool', a), convert('bool', b));
    case '||':
      return either(convert('bool', a), convert('bool', b));
  }
}

/** A `bool` as C gives it in a result of `type`: true is 1 in a scalar, and -1 in a vector. */
export function truthIn(type: Type, condition: Node): Node {
  const truth = convert(nodeTypeOf(laneTypeOf(type)), condition);
  return type.kind === 'vector' ? operation('negate', truth) : truth;
}

/** What a vector's lane means as a condition. */
export function hasTopBit(type: ScalarType, lane: Node): Node {
  const top = 1n << BigInt(type.size * 8 - 1);
  return type.category === 'signed'
    ? operation('less', lane, constant(lane.type, 0))
    : operation('lessEqual', constant(lane.type, top), lane);
}
