import { fail } from '../../diagnostics/diagnostic.js';
import { closestName } from '../../diagnostics/spelling.js';
import { evaluateConstant } from '../../fold/evaluate.js';
import type { Span } from '../../source/source.js';
import {
  isInteger,
  typeName,
  VECTOR_WIDTHS,
  withWidth,
  type Member,
  type RecordType,
  type VectorType,
} from '../../types/types.js';
import type * as Typed from '../typed.js';
import { promote } from './conversions.js';
import { requireStride } from './operators.js';

type Value = Typed.Expression;

export function dereference(pointer: Value, span: Span): Value {
  const { type } = pointer;
  if (type.kind !== 'pointer') {
    return fail(span, `this has type ${typeName(type)}, which is not a pointer`);
  }
  if (type.target.kind === 'void') {
    fail(span, 'a void pointer cannot be read through', 'Cast it first.');
  }
  requireStride(pointer);
  return { kind: 'dereference', type: type.target, span, pointer };
}

export function subscript(first: Value, second: Value, span: Span): Value {
  // C also allows `2[array]`.
  const [base, index] =
    isInteger(first.type) && !isInteger(second.type) ? [second, first] : [first, second];
  const { type } = base;
  if (type.kind !== 'pointer' && type.kind !== 'array' && type.kind !== 'vector') {
    return fail(first.span, `this has type ${typeName(first.type)}, which cannot be indexed`);
  }
  if (!isInteger(index.type)) {
    const hint = index.type.kind === 'scalar' ? 'Cast it: (int)(...).' : undefined;
    fail(index.span, `an index must be an integer, not ${typeName(index.type)}`, hint);
  }
  const lane = type.kind === 'vector' ? Number(evaluateConstant(index)) : NaN;
  if (type.kind === 'vector' && (lane < 0 || lane >= type.width)) {
    fail(index.span, `${typeName(type)} has no lane ${lane}`);
  }
  const element = type.kind === 'pointer' ? dereference(base, span).type : type.element;
  return { kind: 'index', type: element, span, base, index: promote(index) };
}

export function selectMember(base: Value, name: string, span: Span): Value {
  const { type } = base;
  if (type.kind === 'vector') {
    const lanes = swizzleLanes(type, name, span);
    return { kind: 'swizzle', type: withWidth(type.element, lanes.length), span, base, lanes };
  }
  if (type.kind !== 'record') {
    const hint = type.kind === 'pointer' ? `Use ->${name} to go through the pointer.` : undefined;
    return fail(span, `${typeName(type)} has no member ${name}`, hint);
  }
  return memberPath(type, name, span).reduce<Value>(
    (outer, member) => ({ kind: 'member', type: member.type, span, base: outer, member }),
    base,
  );
}

/** The members that lead to `name`: more than one where it lies in an anonymous record. */
export function memberPath(record: RecordType, name: string, span: Span): readonly Member[] {
  const path = findMember(record, name);
  if (path) return path;
  const suggestion = closestName(
    name,
    record.members.map((member) => member.name),
  );
  return fail(
    span,
    `${typeName(record)} has no member ${name}`,
    suggestion && `Did you mean ${suggestion}?`,
  );
}

function findMember(record: RecordType, name: string): readonly Member[] | undefined {
  for (const member of record.members) {
    if (member.name === name) return [member];
    const inner =
      member.name === '' && member.type.kind === 'record' && findMember(member.type, name);
    if (inner) return [member, ...inner];
  }
  return undefined;
}

function swizzleLanes(type: VectorType, name: string, span: Span): number[] {
  const half = Math.ceil(type.width / 2);
  const series = (first: number, step: number): number[] =>
    Array.from({ length: half }, (_, lane) => first + step * lane);
  if (name === 'lo' || name === 'hi') return series(name === 'lo' ? 0 : half, 1);
  if (name === 'even' || name === 'odd') return series(name === 'even' ? 0 : 1, 2);
  const isNumbered = name[0] === 's' || name[0] === 'S';
  const alphabet = isNumbered ? '0123456789abcdef' : 'rgba'.includes(name[0]!) ? 'rgba' : 'xyzw';
  const lanes = [...(isNumbered ? name.slice(1).toLowerCase() : name)].map((letter) =>
    alphabet.indexOf(letter),
  );
  if (lanes.some((lane) => lane < 0 || lane >= type.width)) {
    const letters =
      type.width <= 4
        ? [...'xyzw'.slice(0, type.width)].join(', ')
        : `s0 to s${(type.width - 1).toString(16)}`;
    fail(span, `${typeName(type)} has no component ${name}`, `Its lanes are ${letters}.`);
  }
  if (lanes.length !== 1 && !VECTOR_WIDTHS.includes(lanes.length)) {
    fail(
      span,
      `there is no vector of ${lanes.length} lanes`,
      'A swizzle picks 1, 2, 3, 4, 8 or 16.',
    );
  }
  return lanes;
}
