/** Lowers `=`, `+=` and their kin, `++` and `--`. */
import type * as Typed from '../check/typed.js';
import type { ArithmeticOperator } from '../parse/syntax.js';
import { type NumericType, scalarTypes, type Type } from '../types/types.js';
import * as build from './build.js';
import type { Builder } from './builder.js';
import { convertNumber } from './calls.js';
import { lowerValue, strideOf } from './expressions.js';
import type { Expression } from './ir.js';
import { lowerPlace, pinned, read, write } from './places.js';
import { loweredType } from './support.js';

export function lowerAssignment(
  builder: Builder,
  source: Typed.Assignment | Typed.CompoundAssignment | Typed.Increment,
  isUsed: boolean,
): Expression {
  if (source.kind === 'increment') return lowerIncrement(builder, source, isUsed);
  // C leaves the order open. Clang, which most drivers use, takes the right side first.
  let value = lowerValue(builder, source.value);
  const target = builder.capture(() => lowerPlace(builder, source.target));
  if (target.statements.length > 0) value = builder.snapshot(value);
  builder.addAll(target.statements);
  let place = target.result;
  if (source.kind === 'compoundAssignment') {
    place = pinned(builder, place);
    const operationType = loweredType(source.operationType, source.span);
    value = combine(builder, source, read(builder, place), source.operator, value, operationType);
  }
  if (isUsed) value = builder.snapshot(value);
  write(builder, place, value);
  return value;
}

function lowerIncrement(builder: Builder, source: Typed.Increment, isUsed: boolean): Expression {
  const { type } = source;
  const place = pinned(builder, lowerPlace(builder, source.target));
  let before = read(builder, place);
  if (isUsed && !source.isPrefix) before = builder.snapshot(before, 'before');
  const operationType = type.kind === 'scalar' && type.size < 4 ? scalarTypes.int : type;
  const one =
    type.kind === 'pointer' ? build.int(1) : build.number(operationType as NumericType, 1);
  const operator = source.operator === '++' ? '+' : '-';
  let after = combine(builder, source, before, operator, one, operationType);
  if (isUsed && source.isPrefix) after = builder.snapshot(after, 'after');
  write(builder, place, after);
  return source.isPrefix ? after : before;
}

function combine(
  builder: Builder,
  source: Typed.Expression,
  current: Expression,
  operator: ArithmeticOperator,
  operand: Expression,
  operationType: Type,
): Expression {
  if (operationType.kind === 'pointer') {
    return build.offset(current, operand, strideOf(operationType, operator));
  }
  const widened = convertNumber(builder, current, { type: operationType, span: source.span });
  return convertNumber(builder, build.binary(operator, widened, operand), source);
}
