/** One node as OpenCL C on a vector of cells, with the same bits in each lane as its scalar form. */
import {
  isFloat,
  operand,
  type Node,
  type NodeOf,
  type Table,
  type ValueType,
} from '../../ir/graph/node.js';
import { ROUND_HALF } from '../../ir/passes/storage.js';
import { VECTOR_BUILT_INS } from '../cpu-functions.js';
import { C_TYPES } from '../../ir/graph/literals.js';
import { printDivision } from '../division.js';
import { printComputation, printPieceBit, type Computation } from '../expression.js';
import { range } from '../../ir/space.js';

export interface Operand {
  readonly text: string;
  /** Otherwise it is one scalar for all lanes. */
  readonly isVector: boolean;
}

/** A vector of `bool` is a mask: −1 or 0 in each `int`. */
export const vectorTypeOf = (type: ValueType, lanes: number): string =>
  `${type === 'bool' ? 'int' : C_TYPES[type]}${lanes}`;

export function asVector({ text, isVector }: Operand, type: ValueType, lanes: number): string {
  return isVector
    ? text
    : `(${vectorTypeOf(type, lanes)})(${type === 'bool' ? `${text} ? -1 : 0` : text})`;
}

/** These have the same bits in any form. */
const EXACT_BUILT_INS = [
  'fabs',
  'sqrt',
  'floor',
  'ceil',
  'rint',
  'trunc',
  'copysign',
  'fmin',
  'fmax',
  'min',
  'max',
  'clamp',
];

const isWide = (type: ValueType): boolean => type.endsWith('64');

/** Whether a node is computed on whole vectors, and not lane by lane. */
export function isVectorised(node: Node): boolean {
  if (node.kind === 'call')
    return [...EXACT_BUILT_INS, ...VECTOR_BUILT_INS, ROUND_HALF].includes(node.name);
  if (node.kind !== 'operation') return node.kind !== 'lookup' && node.kind !== 'deposit';
  if (node.operator === 'divide' || node.operator === 'remainder') return isFloat(node.type);
  const isToInteger = node.operator === 'convert' && !isFloat(node.type) && node.type !== 'bool';
  return !(isToInteger && isFloat(operand(node, 0).type));
}

function printOperation(
  node: NodeOf<'operation'>,
  operands: readonly Operand[],
  vectors: readonly string[],
  lanes: number,
): string {
  const [a = '', b = '', c = ''] = vectors;
  const { type } = node;
  const from = operand(node, 0).type;
  const target = vectorTypeOf(type, lanes);
  const mask = (comparison: string): string =>
    isWide(from) ? `convert_${target}(${comparison})` : comparison;
  const asScalars = (): string => printComputation(node, vectors, () => '');
  switch (node.operator) {
    case 'less':
    case 'lessEqual':
    case 'equal':
    case 'notEqual':
      return mask(asScalars());
    case 'select':
      if (!operands[0]?.isVector) return `${operands[0]?.text} ? ${b} : ${c}`;
      return `${isWide(type) ? `convert_long${lanes}(${a})` : a} ? ${b} : ${c}`;
    case 'convert':
      if (type === 'bool') return mask(`${a} != (${vectorTypeOf(from, lanes)})(0)`);
      return `convert_${target}(${from === 'bool' ? `-${a}` : a})`;
    case 'bitcast':
      return `as_${target}(${a})`;
    case 'not':
      return `~${a}`;
    // Unlike scalars, vectors of signed integers wrap by themselves.
    case 'negate':
      return `-${a}`;
    case 'add':
      return `${a} + ${b}`;
    case 'subtract':
      return `${a} - ${b}`;
    case 'multiply':
      return `${a} * ${b}`;
    default:
      // `&&`, `||` and `!=` work lane by lane, and give masks.
      return asScalars();
  }
}

export function printVectorComputation(
  node: Computation,
  operands: readonly Operand[],
  lanes: number,
  nameOf: (table: Table) => string,
): string {
  const vectors = operands.map((each, index) => asVector(each, operand(node, index).type, lanes));
  if (node.kind === 'call' && node.name === ROUND_HALF)
    return `${ROUND_HALF}${lanes}(${vectors[0]})`;
  const division = printDivision(node, vectors, lanes);
  if (division) return division;
  if (isVectorised(node)) {
    return node.kind === 'operation'
      ? printOperation(node, operands, vectors, lanes)
      : printComputation(node, vectors, nameOf);
  }
  const inLane = (lane: number): string => {
    const scalars = operands.map(({ text, isVector }) => (isVector ? `${text}.s${lane}` : text));
    const value = printComputation(node, scalars, nameOf);
    return node.type === 'bool' ? `${value} ? -1 : 0` : `(${C_TYPES[node.type]})(${value})`;
  };
  const byLane = `(${vectorTypeOf(node.type, lanes)})(${range(lanes).map(inLane).join(', ')})`;
  if (node.kind !== 'deposit') return byLane;
  const [mask, own, x] = vectors;
  const pieces = printPieceBit(node.deposit, x!, `(int${lanes})(1)`);
  return `any((${mask} & ${pieces}) != 0) ? ${byLane} : ${own}`;
}
