/** Checks `=`, `+=` and their kin, `++` and `--`. */
import { fail } from '../../diagnostics/diagnostic.js';
import type * as Syntax from '../../parse/syntax.js';
import type { Span } from '../../source/source.js';
import { isFloating, isInteger, isNumeric, typeName } from '../../types/types.js';
import type { Context } from '../context.js';
import type * as Typed from '../typed.js';
import { convert, promote } from './conversions.js';
import { convertRight, operationType, rejectOperands, requireStride } from './operators.js';
import { noteAssignment } from './places.js';

type Value = Typed.Expression;

export function applyAssignment(
  context: Context,
  operator: Syntax.ArithmeticOperator | undefined,
  target: Value,
  value: Value,
  span: Span,
): Value {
  noteAssignment(target);
  const { type } = target;
  if (!operator) {
    return { kind: 'assignment', type, span, target, value: convert(context, value, type) };
  }
  if (type.kind === 'pointer' && (operator === '+' || operator === '-') && isInteger(value.type)) {
    requireStride(target);
    return {
      kind: 'compoundAssignment',
      type,
      span,
      operator,
      target,
      value: promote(value),
      operationType: type,
    };
  }
  const common = operationType(operator, type, value.type, span);
  if (common.kind !== type.kind) rejectOperands(`${operator}=`, type, value.type, span);
  return {
    kind: 'compoundAssignment',
    type,
    span,
    operator,
    target,
    value: convertRight(value, common),
    operationType: common,
  };
}

export function applyIncrement(
  operator: '++' | '--',
  isPrefix: boolean,
  target: Value,
  span: Span,
): Value {
  const { type } = target;
  noteAssignment(target);
  requireStride(target);
  if (
    type.kind !== 'pointer' &&
    (!isNumeric(type) || (type.kind === 'vector' && isFloating(type)))
  ) {
    fail(
      span,
      `${operator} cannot be applied to ${typeName(type)}`,
      isNumeric(type) ? `Write ${operator[0]}= 1.` : undefined,
    );
  }
  return { kind: 'increment', type, span, operator, isPrefix, target };
}
