import { fail } from '../../diagnostics/diagnostic.js';
import { evaluateConstant } from '../../fold/evaluate.js';
import type { Span } from '../../source/source.js';
import {
  elementOf,
  isInteger,
  isNumeric,
  sameType,
  scalarTypes,
  typeName,
  type NumericType,
  type PointerType,
  type ScalarType,
  type Type,
} from '../../types/types.js';
import type { Context } from '../context.js';
import type * as Typed from '../typed.js';

const { bool, int, uint } = scalarTypes;

function converted(
  conversion: Typed.Conversion['conversion'],
  operand: Typed.Expression,
  type: Type,
): Typed.Conversion {
  return { kind: 'conversion', type, span: operand.span, conversion, operand, isImplicit: true };
}

/** Converts a scalar to a scalar type, or to each lane of a vector type. */
export function convertNumber(value: Typed.Expression, type: Type): Typed.Expression {
  if (value.type === type) return value;
  if (type.kind !== 'vector') return converted('numeric', value, type);
  return converted('splat', convertNumber(value, type.element), type);
}

/** The type that an integer has in arithmetic. */
export function promoted(type: ScalarType): ScalarType {
  return type.category !== 'float' && type.size < int.size ? int : type;
}

export function promote(value: Typed.Expression): Typed.Expression {
  return value.type.kind === 'scalar' ? convertNumber(value, promoted(value.type)) : value;
}

/** A `bool` as an `int`, and any other value as it is. */
export function promoteBool(value: Typed.Expression): Typed.Expression {
  return value.type === bool ? promote(value) : value;
}

/** C's usual arithmetic conversions. */
export function commonScalar(left: ScalarType, right: ScalarType): ScalarType {
  const a = promoted(left);
  const b = promoted(right);
  if ((a.category === 'float') !== (b.category === 'float')) return a.category === 'float' ? a : b;
  if (a.size !== b.size) return a.size > b.size ? a : b;
  return a.category === 'unsigned' ? a : b;
}

/** Converts what `if`, `!` or `&&` tests to a `bool`. */
export function toCondition(value: Typed.Expression): Typed.Expression {
  const { type, span } = value;
  if (type.kind === 'scalar') return convertNumber(value, bool);
  if (type.kind === 'pointer') return converted('pointerToInteger', value, bool);
  const hint =
    type.kind === 'vector' ? 'Use any() or all() to test the lanes of a vector.' : undefined;
  return fail(
    span,
    `a condition must be a number or a pointer, but this has type ${typeName(type)}`,
    hint,
  );
}

export function isNullConstant(value: Typed.Expression): boolean {
  if (value.kind === 'conversion' && value.conversion === 'nullPointer') return true;
  return isInteger(value.type) && Number(evaluateConstant(value)) === 0;
}

/** Converts as an assignment, an argument or a `return` does. */
export function convert(context: Context, value: Typed.Expression, type: Type): Typed.Expression {
  const from = value.type;
  if (from === type) return value;
  if (from.kind === 'scalar' && isNumeric(type)) return convertNumber(asLane(value, type), type);
  if ((type.kind === 'pointer' || type.kind === 'event') && isNullConstant(value)) {
    return converted('nullPointer', value, type);
  }
  if (from.kind === 'pointer' && type.kind === 'pointer') {
    return convertPointer(context, value, from, type);
  }
  if (from.kind === 'pointer' && type === bool) return toCondition(value);
  if (type.kind === 'sampler' && isInteger(from)) {
    return converted('sampler', convertNumber(value, uint), type);
  }
  return sameType(from, type) ? value : rejectConversion(value.span, from, type);
}

/** A scalar as it is when it stands for `type`: in a vector of integers, true is all ones. */
function asLane(value: Typed.Expression, type: NumericType): Typed.Expression {
  const isMask = value.type === bool && type.kind === 'vector' && type.element.category !== 'float';
  if (!isMask) return value;
  return { kind: 'unary', type: int, span: value.span, operator: '-', operand: promote(value) };
}

/** Whether memory of one type holds the same numbers when read as the other, but for their sign. */
function haveSameLanes(first: Type, second: Type): boolean {
  if (!isNumeric(first) || !isNumeric(second)) return false;
  const [one, other] = [elementOf(first), elementOf(second)];
  return one.size === other.size && (one.category === 'float') === (other.category === 'float');
}

function convertPointer(
  context: Context,
  value: Typed.Expression,
  from: PointerType,
  to: PointerType,
): Typed.Expression {
  if (from.space !== to.space) rejectConversion(value.span, from, to);
  const hasSameTarget = sameType(from.target, to.target);
  if (hasSameTarget && from.isConst === to.isConst && from.isVolatile === to.isVolatile) {
    return value;
  }
  const isUntyped = from.target.kind === 'void' || to.target.kind === 'void';
  if (!isUntyped && !hasSameTarget && !haveSameLanes(from.target, to.target)) {
    context.warn(value.span, `${typeName(from)} becomes ${typeName(to)} without a cast`);
  }
  return converted('pointer', value, to);
}

/** Converts as a cast does. */
export function cast(value: Typed.Expression, type: Type, span: Span): Typed.Expression {
  const from = value.type;
  const explicit = (
    conversion: Typed.Conversion['conversion'],
    operand = value,
  ): Typed.Conversion => {
    return { kind: 'conversion', type, span, conversion, operand, isImplicit: false };
  };
  if (type.kind === 'void') return explicit('void');
  if (from.kind === 'scalar' && type.kind === 'scalar') return explicit('numeric');
  if (from.kind === 'scalar' && type.kind === 'vector') {
    const lane = asLane(value, type);
    return explicit('splat', lane.type === type.element ? lane : cast(lane, type.element, span));
  }
  if ((type.kind === 'pointer' || type.kind === 'event') && isNullConstant(value)) {
    return explicit('nullPointer');
  }
  if (type.kind === 'pointer' && from.kind === 'pointer' && from.space === type.space) {
    return explicit('pointer');
  }
  if (type.kind === 'pointer' && isInteger(from)) return explicit('integerToPointer');
  if (from.kind === 'pointer' && isInteger(type)) return explicit('pointerToInteger');
  if (type.kind === 'sampler' && isInteger(from)) {
    return explicit('sampler', convertNumber(value, uint));
  }
  return sameType(from, type) ? value : rejectConversion(span, from, type);
}

function rejectConversion(span: Span, from: Type, to: Type): never {
  return fail(
    span,
    `cannot convert ${typeName(from)} to ${typeName(to)}`,
    conversionHint(from, to),
  );
}

function conversionHint(from: Type, to: Type): string | undefined {
  if (from.kind === 'vector' && to.kind === 'vector' && from.width === to.width) {
    return `Use convert_${typeName(to)}(...).`;
  }
  if (from.kind === 'vector' && (to.kind === 'vector' || to.kind === 'scalar')) {
    return 'Pick lanes with a swizzle such as .x, or join them in a vector literal.';
  }
  if (from.kind === 'pointer' && to.kind === 'pointer') {
    return `A pointer keeps its address space: write ${typeName({ ...to, space: from.space })}.`;
  }
  return from.kind === 'pointer' && sameType(from.target, to)
    ? 'Read through the pointer with * or [].'
    : undefined;
}
