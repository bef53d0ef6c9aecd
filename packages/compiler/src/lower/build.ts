/** Makes nodes of the lowered tree. */
import type { ScalarValue } from '../check/typed.js';
import { convertScalar } from '../fold/scalar.js';
import { isComparison } from '../lex/operators.js';
import {
  type AddressSpace,
  elementOf,
  isNumeric,
  type Member,
  type NumericType,
  type PointerType,
  scalarTypes,
  truthType,
  type Type,
  voidType,
  widthOf,
  withWidth,
} from '../types/types.js';
import type { Binary, Expression, Region, Register, Statement } from './ir.js';

/** Stands for the value of a `void` expression, which nothing reads. */
export const NO_VALUE = int(0);

/** Loads and stores carry their own types, so a pointer's target no longer matters. */
export function pointerInto(space: AddressSpace): PointerType {
  const qualifiers = { isConst: false, isVolatile: false };
  return { kind: 'pointer', target: voidType, space, size: 8, alignment: 8, ...qualifiers };
}

export function constant(type: Type, value: ScalarValue): Expression {
  return { kind: 'constant', type, value, operands: [] };
}

/** A number as any scalar type, or in every lane of a vector. */
export function number(type: NumericType, value: number): Expression {
  const element = elementOf(type);
  const lane = constant(element, convertScalar(value, element));
  return type.kind === 'vector' ? vector(type, [lane]) : lane;
}

export function int(value: number): Expression {
  return constant(scalarTypes.int, value);
}

export function uint(value: number): Expression {
  return constant(scalarTypes.uint, value);
}

export function read(register: Register): Expression {
  return { kind: 'read', type: register.type, register, operands: [] };
}

export function assign(register: Register, value: Expression): Statement {
  return { kind: 'assign', register, value };
}

export function when(
  condition: Expression,
  then: readonly Statement[],
  otherwise: readonly Statement[] = [],
): Statement {
  return { kind: 'if', condition, then, otherwise };
}

export function breakUnless(condition: Expression): Statement {
  return when(not(condition), [{ kind: 'break' }]);
}

export function not(operand: Expression): Expression {
  if (operand.kind === 'unary' && operand.operator === '!') return operand.operands[0];
  if (operand.kind === 'binary' && (operand.operator === '==' || operand.operator === '!=')) {
    return { ...operand, operator: operand.operator === '==' ? '!=' : '==' };
  }
  return { kind: 'unary', type: scalarTypes.bool, operator: '!', operands: [operand] };
}

export function logical(operator: '&&' | '||', left: Expression, right: Expression): Expression {
  return { kind: 'logical', type: scalarTypes.bool, operator, operands: [left, right] };
}

export function binary(
  operator: Binary['operator'],
  left: Expression,
  right: Expression,
): Expression {
  const truth = left.type.kind === 'vector' ? truthType(left.type) : scalarTypes.bool;
  const type = isComparison(operator) ? truth : left.type;
  return { kind: 'binary', type, operator, operands: [left, right] };
}

export function select(
  condition: Expression,
  whenTrue: Expression,
  whenFalse: Expression,
): Expression {
  return { kind: 'select', type: whenTrue.type, operands: [condition, whenTrue, whenFalse] };
}

export function convert(operand: Expression, type: Type): Expression {
  if (operand.type === type) return operand;
  // C gives a comparison as an int, which its user most often turns straight back.
  if (operand.kind === 'convert' && operand.operands[0].type === scalarTypes.bool) {
    if (isNumeric(type)) return convert(operand.operands[0], type);
  }
  return { kind: 'convert', type, operands: [operand] };
}

export function reinterpret(operand: Expression, type: Type): Expression {
  return operand.type === type ? operand : { kind: 'reinterpret', type, operands: [operand] };
}

/** One lane is a scalar, and stays as it is. */
export function vector(type: Type, parts: readonly Expression[]): Expression {
  return parts[0]!.type === type ? parts[0]! : { kind: 'vector', type, operands: parts };
}

export function swizzle(base: Expression, lanes: readonly number[]): Expression {
  if (base.type.kind !== 'vector') return base;
  const type = withWidth(base.type.element, lanes.length);
  // The fourth lane of a three-lane vector may hold anything.
  const inRange = lanes.map((lane) => (lane < widthOf(base.type) ? lane : 0));
  return { kind: 'swizzle', type, lanes: inRange, operands: [base] };
}

/** Each lane of a value that is cheap to repeat. */
export function lanesOf(value: Expression): Expression[] {
  return Array.from({ length: widthOf(value.type) }, (_, lane) => swizzle(value, [lane]));
}

export function member(base: Expression, which: Member): Expression {
  return { kind: 'member', type: which.type, member: which, operands: [base] };
}

export function address(region: Region): Expression {
  return { kind: 'address', type: pointerInto(region.space), region, operands: [] };
}

export function offset(pointer: Expression, index: Expression, stride: number): Expression {
  if (stride === 0 || (index.kind === 'constant' && Number(index.value) === 0)) return pointer;
  return { kind: 'offset', type: pointer.type, stride, operands: [pointer, index] };
}
