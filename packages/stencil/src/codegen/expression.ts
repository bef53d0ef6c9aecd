/** One node as OpenCL C. Every schedule spells an operation through here, so all mean the same. */
import { valueOf } from '../ir/graph/build.js';
import { C_TYPES, printConstant } from '../ir/graph/literals.js';
import {
  isFloat,
  operand,
  type Deposit,
  type Node,
  type NodeOf,
  type Operator,
  type Table,
} from '../ir/graph/node.js';
import { AXIS_NAMES, type Axis } from '../ir/space.js';
import { tablesOf } from '../plan/pass.js';
import { printDivision } from './division.js';

/** A user's name as part of an identifier, whatever characters it has. */
export const plainName = (name: string): string => name.replace(/\W/g, '_').replace(/^[_\d]+/, 'n');

export const uniformName = ({ name, index }: NodeOf<'uniform'>): string =>
  `${plainName(name)}_uniform${index}`;

export const depositName = ({ field }: Deposit): string => `add_sources${field}`;

export const sizeName = (axis: Axis): string => `N${AXIS_NAMES[axis].toUpperCase()}`;

const INFIX: Partial<Record<Operator, string>> = {
  add: '+',
  subtract: '-',
  multiply: '*',
  divide: '/',
  remainder: '%',
  and: '&',
  or: '|',
  xor: '^',
  shiftLeft: '<<',
  shiftRight: '>>',
  less: '<',
  lessEqual: '<=',
  equal: '==',
  notEqual: '!=',
};
const LOGICAL: Partial<Record<Operator, string>> = { and: '&&', or: '||', xor: '!=' };

const FARTHEST_SHIFT = 2 ** 16;

/** Both arms of a branch are evaluated, so a division that the user guarded must not trap. */
function safeDivisor(node: Node, dividend: string, divisor: string): string {
  if (isFloat(node.type) || Number(valueOf(operand(node, 1))) > 0) return divisor;
  const lowest = { i32: 'INT_MIN', i64: 'LONG_MIN' }[node.type as string];
  const overflows = lowest ? ` || (${divisor} == -1 && ${dividend} == ${lowest})` : '';
  return `(${divisor} == 0${overflows} ? ${printConstant(node.type, 1)} : ${divisor})`;
}

/** Hashes overflow on purpose, which C leaves undefined for signed types. A shifted place does not. */
function mayOverflow({ operator, type, operands }: NodeOf<'operation'>): boolean {
  if (type !== 'i32' && type !== 'i64') return false;
  if (operator === 'multiply' || operator === 'negate') return true;
  const isShiftedPlace = operands.every(
    (each) =>
      ['place', 'size'].includes(each.kind) || Math.abs(Number(valueOf(each))) < FARTHEST_SHIFT,
  );
  return (operator === 'add' || operator === 'subtract') && !isShiftedPlace;
}

function printOperation(
  node: NodeOf<'operation'>,
  [a = '', b = '', c = '']: readonly string[],
): string {
  const { operator, type } = node;
  const from = operand(node, 0).type;
  if (mayOverflow(node)) {
    const [first, second] = [a, b].map((value) => `(u${C_TYPES[type]})${value}`);
    const wrapped =
      operator === 'negate' ? `0u - ${first}` : `${first} ${INFIX[operator]} ${second}`;
    return `(${C_TYPES[type]})(${wrapped})`;
  }
  switch (operator) {
    case 'negate':
      return `-${a}`;
    case 'not':
      return type === 'bool' ? `!${a}` : `~${a}`;
    case 'fma':
      return `fma(${a}, ${b}, ${c})`;
    case 'select':
      return `${a} ? ${b} : ${c}`;
    case 'bitcast':
      return `as_${C_TYPES[type]}(${a})`;
    case 'convert':
      if (type === 'bool') return `${a} != 0`;
      if (isFloat(from) && !isFloat(type)) return `convert_${C_TYPES[type]}_sat(${a})`;
      return `(${C_TYPES[type]})${a}`;
    case 'divide':
    case 'remainder':
      return `${a} ${INFIX[operator]} ${safeDivisor(node, a, b)}`;
  }
  return `${a} ${(type === 'bool' && LOGICAL[operator]) || INFIX[operator]} ${b}`;
}

/** In a row's mask, that of the piece which `x` lies in. With a vector as `one`, it serves vectors. */
export const printPieceBit = ({ tree }: Deposit, x: string, one = '1'): string =>
  `(${one} << ((${x} >> ${tree.shifts[0]}) & 31))`;

export const printDepositing = (
  deposit: Deposit,
  leaves: readonly string[],
  nameOf: (table: Table) => string,
): string => `${depositName(deposit)}(${[...leaves, ...tablesOf(deposit).map(nameOf)].join(', ')})`;

/** The kinds of node that mean the same in every kernel. */
const COMPUTATIONS = [
  'constant',
  'uniform',
  'size',
  'operation',
  'call',
  'lookup',
  'deposit',
] as const;

export type Computation = NodeOf<(typeof COMPUTATIONS)[number]>;

export function isComputation(node: Node): node is Computation {
  return (COMPUTATIONS as readonly string[]).includes(node.kind);
}

/**
 * Each operand must be a name, a literal, or in parentheses. The result must not initialise a `const`
 * variable: Clang tries to evaluate chains of those, in time that is exponential in their selects.
 */
export function printComputation(
  node: Computation,
  operands: readonly string[],
  nameOf: (table: Table) => string,
): string {
  switch (node.kind) {
    case 'constant':
      return printConstant(node.type, node.value);
    case 'uniform':
      return uniformName(node);
    case 'size':
      return sizeName(node.axis);
    case 'operation':
      return printDivision(node, operands) ?? printOperation(node, operands);
    case 'call':
      return printDivision(node, operands) ?? `${node.name}(${operands.join(', ')})`;
    case 'lookup':
      return `${nameOf(node.table)}[clamp(${operands[0]}, 0, ${operands[1]})]`;
    case 'deposit': {
      const [mask, own, x] = operands;
      const sum = printDepositing(node.deposit, operands.slice(1), nameOf);
      return `((${mask} & ${printPieceBit(node.deposit, x!)}) != 0 ? ${sum} : ${own})`;
    }
  }
}

export const BARRIER = 'barrier(CLK_LOCAL_MEM_FENCE);';

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => (line ? `  ${line}` : line));
}
