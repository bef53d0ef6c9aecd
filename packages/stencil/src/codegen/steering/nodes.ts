/** One node of `next` or `until` as `evaluate` works it out. Floats of either size are the bits of a double. */
import { isElementary } from '../../ir/graph/elementary/functions.js';
import { asWritten, decides } from '../../ir/graph/evaluate.js';
import { C_TYPES } from '../../ir/graph/literals.js';
import { isFloat, operand, type Node, type NodeOf, type ValueType } from '../../ir/graph/node.js';
import type { Model } from '../../ir/model.js';
import { isComputation, printComputation } from '../expression.js';
import { wordsOf } from '../uniforms.js';
import { elementaryName, printWord } from './extended.js';

const printDouble = (value: number): string =>
  printWord(new BigUint64Array(Float64Array.of(value).buffer)[0]!);

const [PI, HALF_TURN] = [printDouble(Math.PI), printDouble(180)];

/** By operator or built-in, where the first operand is a float. */
const ON_DOUBLES: Readonly<Record<string, (a: string, b: string, c: string) => string>> = {
  add: (a, b) => `double_add(${a}, ${b})`,
  subtract: (a, b) => `double_add(${a}, ${b} ^ SIGN)`,
  multiply: (a, b) => `double_multiply(${a}, ${b})`,
  divide: (a, b) => `double_divide(${a}, ${b})`,
  fma: (a, b, c) => `double_add(double_multiply(${a}, ${b}), ${c})`,
  negate: (a) => `${a} ^ SIGN`,
  less: (a, b) => `double_less(${a}, ${b})`,
  lessEqual: (a, b) => `double_less(${a}, ${b}) || double_equal(${a}, ${b})`,
  equal: (a, b) => `double_equal(${a}, ${b})`,
  notEqual: (a, b) => `!double_equal(${a}, ${b})`,
  trunc: (a) => `double_trunc(${a})`,
  floor: (a) => `double_floor(${a})`,
  ceil: (a) => `double_floor(${a} ^ SIGN) ^ SIGN`,
  round: (a) => `double_round(${a})`,
  rint: (a) => `double_rint(${a})`,
  fmod: (a, b) => `double_fmod(${a}, ${b})`,
  sqrt: (a) => `double_sqrt(${a})`,
  rsqrt: (a) => `double_divide(ONE, double_sqrt(${a}))`,
  degrees: (a) => `double_divide(double_multiply(${a}, ${HALF_TURN}), ${PI})`,
  radians: (a) => `double_divide(double_multiply(${a}, ${PI}), ${HALF_TURN})`,
  fabs: (a) => `${a} & ~SIGN`,
  sign: (a) => `double_sign(${a})`,
  copysign: (a, b) => `(${a} & ~SIGN) | (is_nan(${b}) ? 0UL : ${b} & SIGN)`,
  fdim: (a, b) => `positive_part(double_add(${a}, ${b} ^ SIGN))`,
  fmin: (a, b) => `double_min(${a}, ${b})`,
  fmax: (a, b) => `double_max(${a}, ${b})`,
  min: (a, b) => `double_min(${a}, ${b})`,
  max: (a, b) => `double_max(${a}, ${b})`,
  clamp: (a, b, c) => `double_min(double_max(${a}, ${b}), ${c})`,
};

export const typeOnDevice = (type: ValueType): string => (isFloat(type) ? 'ulong' : C_TYPES[type]);

export function printFromDouble(type: ValueType, a: string): string {
  if (isFloat(type)) return a;
  if (type === 'bool') return `!is_zero(${a})`;
  return type === 'u64'
    ? `ulong_of_double(${a})`
    : `convert_${C_TYPES[type]}_sat(long_of_double(${a}))`;
}

function printToDouble(type: ValueType, a: string): string {
  if (isFloat(type)) return a;
  return type === 'u64' ? `rounded(${a}, 0)` : `double_of_long((long)${a})`;
}

function printBitcast(from: ValueType, to: ValueType, a: string): string {
  if (to === 'f32') return `double_of_float(as_uint(${a}))`;
  const bits = from === 'f64' ? `is_nan(${a}) ? NO_NUMBER : ${a}` : a;
  return `as_${typeOnDevice(to)}(${from === 'f32' ? `float_of_double(${a})` : bits})`;
}

function printUniform(model: Model, { index, type }: NodeOf<'uniform'>): string {
  const { typed, precise } = wordsOf(model, index);
  if (type === 'f32') return `double_of_float(row[${typed}])`;
  return type === 'f64' ? `wide_at(row + ${precise})` : `as_${C_TYPES[type]}(row[${typed}])`;
}

function printOnDoubles(node: NodeOf<'operation' | 'call'>, operands: readonly string[]): string {
  const name = node.kind === 'call' ? node.name : node.operator;
  const [a = '', b = '0UL', c = ''] = node.operands.map(({ type }, index) =>
    type === 'f32' && decides(node)
      ? `double_of_float(float_of_double(${operands[index]}))`
      : printToDouble(type, operands[index]!),
  );
  if (name === 'convert') return printFromDouble(node.type, a);
  return isElementary(name) ? `${elementaryName(name)}(${a}, ${b})` : ON_DOUBLES[name]!(a, b, c);
}

/** Any but a monitor or a table's entry. */
export function printNode(model: Model, node: Node, operands: readonly string[]): string {
  if (node.kind === 'uniform') return printUniform(model, node);
  if (node.kind === 'constant' && isFloat(node.type))
    return printDouble(node.type === 'f32' ? asWritten(Number(node.value)) : Number(node.value));
  if (node.kind === 'operation' || node.kind === 'call') {
    const [from, operator] = [operand(node, 0).type, node.kind === 'operation' && node.operator];
    if (operator === 'bitcast') return printBitcast(from, node.type, operands[0]!);
    if (operator !== 'select' && (isFloat(from) || isFloat(node.type)))
      return printOnDoubles(node, operands);
  }
  if (isComputation(node)) return printComputation(node, operands, () => '');
  if (node.kind === 'step') return 'step_done';
  throw new TypeError(`A device cannot steer by a ${node.kind} node.`);
}
