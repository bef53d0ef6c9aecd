/** Gives variables their first values. */
import type * as Typed from '../check/typed.js';
import { writeLanes } from '../fold/bytes.js';
import { evaluateConstant } from '../fold/evaluate.js';
import { elementOf, isNumeric, type NumericType, type Type } from '../types/types.js';
import * as build from './build.js';
import type { Builder } from './builder.js';
import { lowerInOrder, lowerValue } from './expressions.js';
import type { Expression, Region } from './ir.js';
import { memoryAt, partOf, placeOfVariable, write } from './places.js';

/** One value of an initializer that is not itself in braces. */
export interface Leaf {
  /** In bytes from the start of the variable. */
  readonly offset: number;
  readonly value: Typed.Expression;
}

function leavesOf(value: Typed.Expression, offset = 0): Leaf[] {
  if (value.kind !== 'aggregate') return [{ offset, value }];
  const { type } = value;
  return value.entries.flatMap((entry) =>
    leavesOf(entry.value, offset + offsetOfEntry(type, entry.index)),
  );
}

function offsetOfEntry(type: Type, index: number): number {
  if (type.kind === 'record') return type.members[index]!.offset;
  return type.kind === 'array' ? index * type.element.size : 0;
}

/** Declares a private variable, with a value that is already lowered. */
export function declare(builder: Builder, variable: Typed.Variable, value?: Expression): void {
  const place = placeOfVariable(builder, variable);
  if (place.kind === 'register') builder.declare(place.register, value);
  else if (value) write(builder, place, value);
}

/** Declares a private variable, with its initializer. */
export function initialize(
  builder: Builder,
  variable: Typed.Variable,
  initializer: Typed.Expression,
): void {
  const region = builder.regionOf(variable);
  if (!region) return initializeRegister(builder, variable, initializer);
  const leaves = leavesOf(initializer);
  const covered = leaves.reduce((bytes, leaf) => bytes + leaf.value.type.size, 0);
  if (covered < variable.type.size) builder.add({ kind: 'clear', region });
  storeLeaves(builder, region, variable.type, leaves);
}

function initializeRegister(
  builder: Builder,
  variable: Typed.Variable,
  initializer: Typed.Expression,
): void {
  const { statements, result: value } = builder.capture(() => {
    const values = lowerInOrder(
      builder,
      leavesOf(initializer).map((leaf) => leaf.value),
    );
    return assemble(variable.type, initializer, values);
  });
  // C's variable exists while its initializer runs, and WGSL's does not.
  const isMentioned = builder.hasRegister(variable);
  if (isMentioned) declare(builder, variable);
  builder.addAll(statements);
  if (isMentioned) write(builder, placeOfVariable(builder, variable), value);
  else declare(builder, variable, value);
}

/** The value of an initializer. It takes the values of its leaves off the front of `values`. */
function assemble(
  type: Type,
  given: Typed.Expression | undefined,
  values: Expression[],
): Expression {
  if (given && given.kind !== 'aggregate') return values.shift()!;
  if (type.kind !== 'record') return build.number(type as NumericType, 0);
  const operands = type.members.map((member, index) => {
    const entry = given?.entries.find((candidate) => candidate.index === index);
    return assemble(member.type, entry?.value, values);
  });
  return { kind: 'struct', type, operands };
}

export function storeLeaves(
  builder: Builder,
  region: Region,
  type: Type,
  leaves: readonly Leaf[],
): void {
  const whole = memoryAt(build.address(region), type);
  for (const leaf of leaves) {
    const value = lowerValue(builder, leaf.value);
    write(builder, partOf(whole, value.type, build.int(1), leaf.offset), value);
  }
}

/** The bytes of a `constant` variable, and the leaves, such as addresses, that have none yet. */
export function constantContents(variable: Typed.Variable): {
  contents: Uint8Array;
  unresolved: Leaf[];
} {
  const contents = new Uint8Array(variable.type.size);
  const view = new DataView(contents.buffer);
  const unresolved: Leaf[] = [];
  for (const leaf of variable.constantInitializer ? leavesOf(variable.constantInitializer) : []) {
    const { type } = leaf.value;
    const value = evaluateConstant(leaf.value);
    if (value === undefined || !isNumeric(type) || elementOf(type).name === 'half') {
      unresolved.push(leaf);
    } else {
      writeLanes(view, leaf.offset, type, [value].flat());
    }
  }
  return { contents, unresolved };
}
