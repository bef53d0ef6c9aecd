import { fail, failUndefined } from '../../diagnostics/diagnostic.js';
import { LIMITS } from '../../limits.js';
import type * as Syntax from '../../parse/syntax.js';
import type { Span } from '../../source/source.js';
import { ADDRESS_SIZED_TYPES, NAMED_TYPES } from '../../types/named-types.js';
import { arrayOf, integerOfSize, typeName, type ArrayType, type Type } from '../../types/types.js';
import { FollowOnError, type Context } from '../context.js';
import { checkExpression, checkIntegerConstant } from '../expressions/expression.js';
import { placeOf } from '../expressions/places.js';
import type { QualifiedType } from '../scope.js';
import { rejectUnsupported } from './attributes.js';
import { resolveEnum, resolveRecord } from './tagged-types.js';

export function builtinType(context: Context, name: string): Type | undefined {
  const category = ADDRESS_SIZED_TYPES.get(name);
  return category ? integerOfSize(context.sizeType.size, category) : NAMED_TYPES.get(name);
}

/** The type that a declaration's specifiers give. Any struct or enum in them is declared. */
export function resolveSpecifiers(
  context: Context,
  { type, qualifiers, attributes, span }: Syntax.Specifiers,
): QualifiedType {
  rejectUnsupported(attributes);
  const base = resolveBase(context, type);
  if (base.space && qualifiers.space && base.space !== qualifiers.space) {
    fail(span, `a type cannot be both ${base.space} and ${qualifiers.space}`);
  }
  return { ...base, ...qualifiers };
}

function resolveBase(context: Context, syntax: Syntax.Specifiers['type']): QualifiedType {
  if (syntax.kind === 'typeof') return typeOfOperand(context, syntax.operand);
  if (syntax.kind === 'enum') return { type: resolveEnum(context, syntax) };
  if (syntax.kind !== 'named') return { type: resolveRecord(context, syntax) };
  const { name, span } = syntax;
  const entity = context.scope.find(name);
  if (entity?.kind === 'typedef') return entity.type;
  const type = builtinType(context, name);
  if (type) return { type };
  if (entity?.kind === 'broken') throw new FollowOnError();
  return failUndefined(span, name, `${name} is not a type`, context.scope.visible('typedef'));
}

/** The type of what `sizeof` or `typeof` is applied to. */
export function typeOfOperand(
  context: Context,
  operand: Syntax.TypeName | Syntax.Expression,
): QualifiedType {
  if (operand.kind === 'typeName') return resolveTypeName(context, operand);
  const value = checkExpression(context, operand);
  return { type: value.type, isConst: placeOf(value)?.isConst ?? false };
}

export function resolveTypeName(
  context: Context,
  { specifiers, declarator }: Syntax.TypeName,
): QualifiedType {
  return applyDeclarator(context, resolveSpecifiers(context, specifiers), declarator);
}

/** Wraps a type in a declarator's pointers and arrays. */
export function applyDeclarator(
  context: Context,
  base: QualifiedType,
  { derivations, attributes, span }: Syntax.Declarator,
): QualifiedType {
  rejectUnsupported(attributes);
  let declared = base;
  for (const derivation of derivations) {
    const { type } = declared;
    if (derivation.kind === 'function') {
      fail(span, 'OpenCL C has no pointers to functions, and no function types');
    }
    if (type.kind === 'image' || type.kind === 'sampler') {
      const derived = derivation.kind === 'array' ? 'arrays of' : 'pointers to';
      fail(span, `there are no ${derived} ${typeName(type)}`);
    }
    if (depthOf(type) >= LIMITS.nesting) {
      fail(span, `this type is nested deeper than the limit of ${LIMITS.nesting}`);
    }
    declared =
      derivation.kind === 'pointer'
        ? { type: context.pointerTo(declared), ...derivation.qualifiers }
        : { ...declared, type: sizedArray(type, arrayLength(context, derivation.length), span) };
  }
  return declared;
}

const recordDepths = new WeakMap<Type, number>();

/** How many pointers, arrays and records lie inside one another. Typedefs can pile them up. */
export function depthOf(type: Type): number {
  if (type.kind === 'array') return 1 + depthOf(type.element);
  if (type.kind === 'pointer') return type.target.kind === 'record' ? 1 : 1 + depthOf(type.target);
  if (type.kind !== 'record' || !type.isComplete) return 0;
  const depth =
    recordDepths.get(type) ??
    type.members.reduce((deepest, member) => Math.max(deepest, 1 + depthOf(member.type)), 0);
  recordDepths.set(type, depth);
  return depth;
}

function arrayLength(context: Context, syntax: Syntax.Expression | undefined): number {
  if (!syntax) return 0;
  const hint =
    'OpenCL C has no variable-length arrays: use a macro, or local memory sized at launch.';
  const length = checkIntegerConstant(context, syntax, 'the length of an array', hint);
  return length > 0n
    ? Number(length)
    : fail(syntax.span, `the length of an array must be positive, not ${length}`);
}

export function sizedArray(element: Type, length: number, span: Span): ArrayType {
  requireComplete(element, span);
  const type = arrayOf(element, length);
  requireWithinLimit(type, span);
  return type;
}

export function requireWithinLimit(type: Type, span: Span): void {
  if (type.size > LIMITS.objectBytes) {
    fail(span, `${typeName(type)} is larger than the limit of ${LIMITS.objectBytes / 2 ** 30} GiB`);
  }
}

/** Checks that objects of a type can exist. */
export function requireComplete(type: Type, span: Span): void {
  if (type.kind === 'void') fail(span, 'nothing can have the type void');
  if (type.kind === 'array' && type.length === 0) fail(span, 'this array needs a length');
  if (type.kind === 'record' && !type.isComplete) {
    fail(span, `${typeName(type)} is not defined here`, 'Define it before this use.');
  }
}
