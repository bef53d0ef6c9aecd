import { fail } from '../../diagnostics/diagnostic.js';
import { isComparison } from '../../lex/operators.js';
import type * as Syntax from '../../parse/syntax.js';
import type { Span } from '../../source/source.js';
import {
  elementOf,
  integerOfSize,
  isFloating,
  isInteger,
  isNumeric,
  sameType,
  scalarTypes,
  truthType,
  typeName,
  widthOf,
  withWidth,
  type NumericType,
  type Type,
} from '../../types/types.js';
import type { Context } from '../context.js';
import type * as Typed from '../typed.js';
import {
  commonScalar,
  convert,
  convertNumber,
  isNullConstant,
  promote,
  promoted,
  toCondition,
} from './conversions.js';

type Value = Typed.Expression;

const INTEGER_OPERATORS: ReadonlySet<string> = new Set(['%', '&', '|', '^', '<<', '>>']);

export function applyUnary(operator: '+' | '-' | '~' | '!', operand: Value, span: Span): Value {
  const { type } = operand;
  if (operator === '!') {
    const tested = type.kind === 'vector' ? operand : toCondition(operand);
    return { kind: 'unary', type: truthType(type), span, operator, operand: tested };
  }
  if (!isNumeric(type) || (operator === '~' && isFloating(type))) {
    fail(span, `${operator} cannot be applied to ${typeName(type)}`);
  }
  const value = promote(operand);
  return operator === '+'
    ? value
    : { kind: 'unary', type: value.type, span, operator, operand: value };
}

export function applyBinary(
  context: Context,
  operator: Syntax.BinaryOperator,
  left: Value,
  right: Value,
  span: Span,
): Value {
  const isLogical = operator === '&&' || operator === '||';
  if (isLogical && left.type.kind !== 'vector' && right.type.kind !== 'vector') {
    return {
      kind: 'logical',
      type: scalarTypes.int,
      span,
      operator,
      left: toCondition(left),
      right: toCondition(right),
    };
  }
  if (left.type.kind === 'pointer' || right.type.kind === 'pointer') {
    return applyToPointer(context, operator, left, right, span);
  }
  const operandType = operationType(operator, left.type, right.type, span);
  return {
    kind: 'binary',
    type: isLogical || isComparison(operator) ? truthType(operandType) : operandType,
    span,
    operator,
    left: convertNumber(left, operandType),
    right: convertRight(right, operandType),
  };
}

/** A shift's count may be a vector of other integers; no other vector operand is converted. */
export function convertRight(right: Value, type: NumericType): Value {
  if (right.type.kind !== 'vector' || right.type === type) return convertNumber(right, type);
  return { kind: 'builtin', type, span: right.span, name: 'convert', args: [right] };
}

/** The type in which an operator works on two numbers. */
export function operationType(operator: string, left: Type, right: Type, span: Span): NumericType {
  if (!isNumeric(left) || !isNumeric(right)) return rejectOperands(operator, left, right, span);
  if (INTEGER_OPERATORS.has(operator) && (isFloating(left) || isFloating(right))) {
    const hints: Record<string, string> = {
      '%': 'Use fmod(a, b).',
      '^': 'For a power, use pow(a, b).',
    };
    fail(
      span,
      `${operator} takes integers, not ${typeName(isFloating(left) ? left : right)}`,
      hints[operator],
    );
  }
  if (operator === '<<' || operator === '>>') {
    if (right.kind === 'vector' && right.width !== widthOf(left)) {
      rejectOperands(operator, left, right, span);
    }
    return left.kind === 'scalar' ? promoted(left) : left;
  }
  if (left.kind === 'scalar' && right.kind === 'scalar') return commonScalar(left, right);
  const [vector, other] = left.kind === 'vector' ? [left, right] : [right, left];
  const fits =
    other.kind === 'vector' ? other === vector : isFloating(vector) || !isFloating(other);
  return fits ? vector : rejectOperands(operator, left, right, span);
}

export function rejectOperands(operator: string, left: Type, right: Type, span: Span): never {
  const message = `${operator} cannot be applied to ${typeName(left)} and ${typeName(right)}`;
  const [vector, other] = left.kind === 'vector' ? [left, right] : [right, left];
  if (
    vector.kind !== 'vector' ||
    !isNumeric(other) ||
    ![1, vector.width].includes(widthOf(other))
  ) {
    return fail(span, message);
  }
  const common = typeName(withWidth(elementOf(isFloating(other) ? other : vector), vector.width));
  return fail(span, message, `Vectors are not converted implicitly: use convert_${common}(...).`);
}

function applyToPointer(
  context: Context,
  operator: Syntax.BinaryOperator,
  left: Value,
  right: Value,
  span: Span,
): Value {
  if (isComparison(operator)) {
    const type =
      commonPointer(left, right) ?? rejectOperands(operator, left.type, right.type, span);
    return {
      kind: 'binary',
      type: scalarTypes.int,
      span,
      operator,
      left: convert(context, left, type),
      right: convert(context, right, type),
    };
  }
  if (operator === '-' && sameType(left.type, right.type)) {
    requireStride(left);
    return {
      kind: 'pointerDifference',
      type: integerOfSize(context.sizeType.size, 'signed'),
      span,
      left,
      right,
    };
  }
  const [pointer, offset] =
    operator === '+' && right.type.kind === 'pointer' ? [right, left] : [left, right];
  if ((operator !== '+' && operator !== '-') || !isInteger(offset.type)) {
    return rejectOperands(operator, left.type, right.type, span);
  }
  requireStride(pointer);
  return {
    kind: 'pointerOffset',
    type: pointer.type,
    span,
    operator,
    pointer,
    offset: promote(offset),
  };
}

/** Checks that a pointer's elements have a size. */
export function requireStride({ type, span }: Value): void {
  if (type.kind === 'pointer' && type.target.kind === 'record' && !type.target.isComplete) {
    fail(span, `${typeName(type.target)} is declared but not defined, so its size is unknown`);
  }
}

/** The type in which two pointers, or a pointer and a null, meet. */
function commonPointer(left: Value, right: Value): Type | undefined {
  const a = left.type;
  const b = right.type;
  if (a.kind === 'pointer' && isNullConstant(right)) return a;
  if (b.kind === 'pointer' && isNullConstant(left)) return b;
  if (a.kind !== 'pointer' || b.kind !== 'pointer' || a.space !== b.space) return undefined;
  const base = b.target.kind === 'void' ? b : a;
  return { ...base, isConst: a.isConst || b.isConst, isVolatile: a.isVolatile || b.isVolatile };
}

export function applyConditional(
  context: Context,
  condition: Value,
  whenTrue: Value,
  whenFalse: Value,
  span: Span,
): Value {
  const type =
    condition.type.kind === 'vector'
      ? selectionType(condition, whenTrue.type, whenFalse.type, span)
      : (commonPointer(whenTrue, whenFalse) ?? branchType(whenTrue.type, whenFalse.type, span));
  return {
    kind: 'conditional',
    type,
    span,
    condition: condition.type.kind === 'vector' ? condition : toCondition(condition),
    whenTrue: convert(context, whenTrue, type),
    whenFalse: convert(context, whenFalse, type),
  };
}

function branchType(whenTrue: Type, whenFalse: Type, span: Span): Type {
  if (!isNumeric(whenTrue) && sameType(whenTrue, whenFalse)) return whenTrue;
  return operationType('?:', whenTrue, whenFalse, span);
}

/** The type of `mask ? a : b` for a vector mask. Two scalars of one type are not promoted. */
function selectionType(mask: Value, whenTrue: Type, whenFalse: Type, span: Span): Type {
  const arms =
    whenTrue === whenFalse && isNumeric(whenTrue)
      ? whenTrue
      : operationType('?:', whenTrue, whenFalse, span);
  const type = arms.kind === 'scalar' ? withWidth(arms, widthOf(mask.type)) : arms;
  if (isFloating(mask.type) || truthType(type) !== truthType(mask.type)) {
    const wanted = typeName(truthType(type));
    fail(
      mask.span,
      `a choice of ${typeName(type)} takes a mask of ${wanted}, not ${typeName(mask.type)}`,
      `Use convert_${wanted}(...).`,
    );
  }
  return type;
}
