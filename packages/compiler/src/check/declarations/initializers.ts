import { fail } from '../../diagnostics/diagnostic.js';
import type * as Syntax from '../../parse/syntax.js';
import type { Span } from '../../source/source.js';
import {
  sameType,
  scalarTypes,
  typeName,
  type ArrayType,
  type RecordType,
  type ScalarType,
  type Type,
} from '../../types/types.js';
import type { Context } from '../context.js';
import { memberPath } from '../expressions/access.js';
import { convert } from '../expressions/conversions.js';
import {
  checkExpression,
  checkIntegerConstant,
  checkValue,
  constant,
  decay,
} from '../expressions/expression.js';
import { joinLanes, laneCount } from '../expressions/vector-literal.js';
import type * as Typed from '../typed.js';
import { requireComplete, sizedArray } from './declared-types.js';

/** The result has the given type, except that an array without a length gets one. */
export function checkInitializer(
  context: Context,
  type: Type,
  syntax: Syntax.Initializer,
): Typed.Expression {
  if (type.kind !== 'array') requireComplete(type, syntax.span);
  if (syntax.kind !== 'list') {
    return initializeWith(context, type, checkExpression(context, syntax));
  }
  const [first, second] = syntax.items;
  if (first?.value.kind === 'string' && !second && isCharacterArray(type)) {
    return checkInitializer(context, type, first.value);
  }
  if (type.kind !== 'array' && type.kind !== 'record') return checkPlainList(context, type, syntax);
  const builder = new AggregateBuilder(context, type, syntax.span);
  for (const item of syntax.items) builder.add(item);
  return builder.finish();
}

function isCharacterArray(type: Type): type is ArrayType & { element: ScalarType } {
  return (
    type.kind === 'array' &&
    (type.element === scalarTypes.char || type.element === scalarTypes.uchar)
  );
}

function initializeWith(context: Context, type: Type, value: Typed.Expression): Typed.Expression {
  const { span } = value;
  if (value.kind === 'string' && isCharacterArray(type)) {
    const { element } = type;
    const length = type.length || value.bytes.length + 1;
    if (value.bytes.length > length) fail(span, `this string does not fit in ${typeName(type)}`);
    const entries = value.bytes.map((byte, index) => ({
      index,
      value: constant(element, byte, span),
    }));
    return { kind: 'aggregate', type: sizedArray(element, length, span), span, entries };
  }
  if (type.kind === 'array') {
    fail(span, 'an array is initialised by a list', 'Put its values in braces.');
  }
  return convert(context, decay(context, value), type);
}

/** Braces around a scalar or the lanes of a vector. What is left out is zero. */
function checkPlainList(
  context: Context,
  type: Type,
  { items, span }: Syntax.InitializerList,
): Typed.Expression {
  const values = items.map(({ designators, value }) => {
    if (designators[0]) {
      fail(designators[0].span, `${typeName(type)} has no members or elements to designate`);
    }
    return value.kind === 'list'
      ? checkPlainList(context, type.kind === 'vector' ? type.element : type, value)
      : checkValue(context, value);
  });
  if (type.kind === 'vector') {
    while (laneCount(values) < type.width) values.push(constant(type.element, 0, span));
    return joinLanes(context, type, values, span);
  }
  if (values[1]) fail(values[1].span, `there are too many values for ${typeName(type)}`);
  return convert(context, values[0] ?? constant(scalarTypes.int, 0, span), type);
}

/** An array or record that is being filled. */
class OpenAggregate {
  readonly entries = new Map<number, OpenAggregate | Typed.Expression>();
  /** Where the next value goes. */
  index = 0;

  constructor(readonly type: ArrayType | RecordType) {}

  get slotType(): Type {
    return this.type.kind === 'array' ? this.type.element : this.type.members[this.index]!.type;
  }

  get isFull(): boolean {
    return (
      this.index >=
      (this.type.kind === 'array' ? this.type.length || Infinity : this.type.members.length)
    );
  }

  set(value: OpenAggregate | Typed.Expression): void {
    if (this.#isUnion) this.entries.clear();
    this.entries.set(this.index, value);
  }

  advance(): void {
    this.index = this.#isUnion ? Infinity : this.index + 1;
  }

  close(span: Span): Typed.Aggregate {
    const entries = [...this.entries]
      .sort(([a], [b]) => a - b)
      .map(([index, value]) => ({
        index,
        value: value instanceof OpenAggregate ? value.close(span) : value,
      }));
    let { type } = this;
    if (type.kind === 'array' && type.length === 0) {
      const last = entries.at(-1) ?? fail(span, 'an array needs at least one element');
      type = sizedArray(type.element, last.index + 1, span);
    }
    return { kind: 'aggregate', type, span, entries };
  }

  get #isUnion(): boolean {
    return this.type.kind === 'record' && this.type.isUnion;
  }
}

/** Follows C's rules for one list in braces: designators jump, and inner braces may be left out. */
class AggregateBuilder {
  /** From the list's own object down to the one that takes the next value. */
  readonly #path: OpenAggregate[];

  constructor(
    private readonly context: Context,
    type: ArrayType | RecordType,
    private readonly span: Span,
  ) {
    this.#path = [new OpenAggregate(type)];
  }

  add({ designators, value: syntax }: Syntax.InitializerItem): void {
    if (designators.length > 0) this.#designate(designators);
    else this.#skipFull(syntax.span);
    const value =
      syntax.kind === 'list'
        ? checkInitializer(this.context, this.#slot(syntax.span), syntax)
        : this.#place(checkExpression(this.context, syntax));
    this.#current.set(value);
    this.#current.advance();
  }

  finish(): Typed.Aggregate {
    return this.#path[0]!.close(this.span);
  }

  get #current(): OpenAggregate {
    return this.#path.at(-1)!;
  }

  #slot(span: Span): Type {
    if (this.#current.isFull) {
      fail(span, `there is no room for this in ${typeName(this.#current.type)}`);
    }
    const { slotType } = this.#current;
    requireComplete(slotType, span);
    return slotType;
  }

  #skipFull(span: Span): void {
    while (this.#current.isFull) {
      if (this.#path.length === 1) {
        fail(span, `there are too many values for ${typeName(this.#current.type)}`);
      }
      this.#path.pop();
      this.#current.advance();
    }
  }

  /** Goes down to the first slot that takes the value as a whole, and converts it for that. */
  #place(value: Typed.Expression): Typed.Expression {
    for (;;) {
      const type = this.#slot(value.span);
      const isWhole =
        type.kind === 'record'
          ? sameType(type, value.type)
          : type.kind !== 'array' || (value.kind === 'string' && isCharacterArray(type));
      if (isWhole) return initializeWith(this.context, type, value);
      this.#descend(value.span);
    }
  }

  #descend(span: Span): void {
    const type = this.#slot(span);
    if (type.kind !== 'array' && type.kind !== 'record') {
      return fail(span, `${typeName(type)} has no members or elements to designate`);
    }
    const earlier = this.#current.entries.get(this.#current.index);
    const inner = earlier instanceof OpenAggregate ? earlier : new OpenAggregate(type);
    if (earlier && 'kind' in earlier && earlier.kind === 'aggregate') {
      for (const { index, value } of earlier.entries) inner.entries.set(index, value);
    }
    inner.index = 0;
    this.#current.set(inner);
    this.#path.push(inner);
  }

  #designate(designators: readonly Syntax.Designator[]): void {
    this.#path.length = 1;
    designators.forEach((designator, position) => {
      if (position > 0) this.#descend(designator.span);
      if (designator.kind === 'memberDesignator') {
        this.#designateMember(designator.name, designator.span);
      } else this.#designateElement(designator.index);
    });
  }

  #designateMember(name: string, span: Span): void {
    const { type } = this.#current;
    if (type.kind !== 'record') return fail(span, `${typeName(type)} has no member ${name}`);
    memberPath(type, name, span).forEach((member, depth) => {
      if (depth > 0) this.#descend(span);
      this.#current.index = (this.#current.type as RecordType).members.indexOf(member);
    });
  }

  #designateElement(syntax: Syntax.Expression): void {
    const index = Number(checkIntegerConstant(this.context, syntax, 'a designated index'));
    this.#current.index = index;
    if (this.#current.type.kind !== 'array' || index < 0 || this.#current.isFull) {
      fail(syntax.span, `${typeName(this.#current.type)} has no element ${index}`);
    }
  }
}
