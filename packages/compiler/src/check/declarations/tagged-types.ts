import { fail } from '../../diagnostics/diagnostic.js';
import { convertScalar } from '../../fold/scalar.js';
import { LIMITS } from '../../limits.js';
import type * as Syntax from '../../parse/syntax.js';
import type { Span } from '../../source/source.js';
import {
  scalarTypes,
  typeName,
  type Member,
  type RecordType,
  type ScalarType,
} from '../../types/types.js';
import type { Context } from '../context.js';
import { checkIntegerConstant } from '../expressions/expression.js';
import type { Draft, QualifiedType } from '../scope.js';
import { alignmentCap, hasAttribute, requestedAlignment } from './attributes.js';
import {
  applyDeclarator,
  depthOf,
  requireComplete,
  requireWithinLimit,
  resolveSpecifiers,
} from './declared-types.js';

export function resolveRecord(context: Context, syntax: Syntax.RecordSpecifier): RecordType {
  const { kind, tag, members, span } = syntax;
  const { scope } = context;
  const isUnion = kind === 'union';
  const earlier =
    tag === undefined ? undefined : members ? scope.tags.get(tag) : scope.findTag(tag);
  if (earlier && (earlier.kind !== 'record' || earlier.isUnion !== isUnion)) {
    return fail(span, `${tag} is already declared, and is not a ${kind}`);
  }
  const record = earlier ?? {
    kind: 'record',
    isUnion,
    name: tag,
    isComplete: false,
    members: [],
    size: 0,
    alignment: 1,
  };
  if (tag !== undefined && !earlier) scope.tags.set(tag, record);
  if (!members) return record;
  const fields = members.flatMap((declaration) => resolveFields(context, declaration));
  if (record.isComplete) fail(span, `${kind} ${tag} is already defined`);
  layOut(context, record, fields, syntax.attributes);
  requireWithinLimit(record, span);
  if (depthOf(record) > LIMITS.nesting) {
    fail(span, `this type is nested deeper than the limit of ${LIMITS.nesting}`);
  }
  return record;
}

/** A member that has no offset yet. */
interface Field {
  readonly name: string;
  readonly span: Span;
  readonly declared: QualifiedType;
  readonly attributes: readonly Syntax.Attribute[];
}

function resolveFields(
  context: Context,
  { specifiers, declarators, span }: Syntax.Declaration,
): Field[] {
  const base = resolveSpecifiers(context, specifiers);
  const { type: syntax, attributes } = specifiers;
  if (declarators.length === 0) {
    const isAnonymous =
      (syntax.kind === 'struct' || syntax.kind === 'union') && syntax.tag === undefined;
    return isAnonymous ? [{ name: '', span, declared: base, attributes }] : [];
  }
  return declarators.map((declarator) => ({
    name: declarator.name!,
    span: declarator.span,
    declared: applyDeclarator(context, base, declarator),
    attributes: [...attributes, ...declarator.attributes],
  }));
}

function layOut(
  context: Context,
  record: Draft<RecordType>,
  fields: readonly Field[],
  attributes: readonly Syntax.Attribute[],
): void {
  const members: Member[] = [];
  const names = new Set<string>();
  let end = 0;
  let largestAlignment = requestedAlignment(context, attributes);
  const cap = alignmentCap(context, attributes);
  for (const field of fields) {
    const { name, declared } = field;
    const { type } = declared;
    if (name !== '' && names.has(name)) {
      fail(field.span, `${typeName(record)} has two members called ${name}`);
    }
    names.add(name);
    checkField(field, field === fields.at(-1));
    const isPacked = hasAttribute(attributes, 'packed') || hasAttribute(field.attributes, 'packed');
    const natural = isPacked ? 1 : (declared.alignment ?? type.alignment);
    const wanted = Math.max(natural, requestedAlignment(context, field.attributes));
    const alignment = Math.min(wanted, cap);
    const offset = record.isUnion ? 0 : roundUp(end, alignment);
    members.push({ name, type, offset, isConst: declared.isConst ?? false });
    end = Math.max(end, offset + type.size);
    largestAlignment = Math.max(largestAlignment, alignment);
  }
  record.members = members;
  record.alignment = largestAlignment;
  record.size = roundUp(end, largestAlignment);
  record.isComplete = true;
}

function checkField({ declared: { type, space }, span }: Field, isLast: boolean): void {
  if (type.kind === 'image' || type.kind === 'sampler' || type.kind === 'event') {
    fail(span, `a member cannot have the type ${typeName(type)}`);
  }
  if (space) fail(span, 'a member lives where its struct does', `Leave out ${space}.`);
  const isFlexible = isLast && type.kind === 'array';
  if (!isFlexible) requireComplete(type, span);
}

function roundUp(offset: number, alignment: number): number {
  return Math.ceil(offset / alignment) * alignment;
}

/** As in Clang, an enum is a `uint` unless it has a negative value, and its names are `int`s. */
export function resolveEnum(
  context: Context,
  { tag, enumerators, span }: Syntax.EnumSpecifier,
): ScalarType {
  const { int, uint } = scalarTypes;
  if (!enumerators) {
    const found = context.scope.findTag(tag!);
    return found?.kind === 'scalar' ? found : fail(span, `enum ${tag} is not defined`);
  }
  let type = uint;
  let next = 0n;
  for (const { name, value: syntax, span: nameSpan } of enumerators) {
    const value = syntax
      ? checkIntegerConstant(context, syntax, 'the value of an enumerator')
      : next;
    if (value < -(2n ** 31n) || value >= 2n ** 32n) {
      fail(nameSpan, `${name} does not fit in 32 bits`);
    }
    const ownType = value < 2n ** 31n ? int : uint;
    context.declare(
      name,
      { kind: 'enumerator', type: ownType, value: convertScalar(value, ownType) },
      nameSpan,
    );
    if (value < 0n) type = int;
    next = value + 1n;
  }
  if (tag !== undefined && context.scope.tags.has(tag)) fail(span, `${tag} is already defined`);
  if (tag !== undefined) context.scope.tags.set(tag, type);
  return type;
}
