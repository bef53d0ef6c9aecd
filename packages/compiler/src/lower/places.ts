/** Lvalues: where a value lives, and how it is read and written there. */
import type * as Typed from '../check/typed.js';
import { evaluateConstant } from '../fold/evaluate.js';
import {
  arrayOf,
  elementOf,
  integerOfSize,
  type Member,
  type NumericType,
  scalarTypes,
  type Type,
  widthOf,
  withWidth,
} from '../types/types.js';
import * as build from './build.js';
import type { Builder } from './builder.js';
import { lowerInOrder, lowerValue } from './expressions.js';
import { initialize } from './initializers.js';
import type { Access, Expression, Region, Register } from './ir.js';
import { isPlainStruct } from './structs.js';
import { loweredType, standInFor } from './support.js';

export interface MemoryPlace extends Access {
  readonly kind: 'memory';
  readonly type: Type;
  readonly pointer: Expression;
}

interface RegisterPlace {
  readonly kind: 'register';
  readonly type: Type;
  readonly register: Register;
  /** The way into a plain struct. */
  readonly members?: readonly Member[];
}

type WholePlace = MemoryPlace | RegisterPlace;

export type Place =
  | WholePlace
  /** Some lanes of a vector. */
  | { readonly kind: 'lanes'; readonly type: Type; base: WholePlace; lanes: readonly number[] }
  /** The lane of a vector that an `int` picks at run time. */
  | { readonly kind: 'picked'; readonly type: Type; base: Place; index: Expression };

export function memoryAt(pointer: Expression, type: Type, isVolatile = false): MemoryPlace {
  return { kind: 'memory', type, pointer, alignment: type.alignment, isVolatile };
}

/** The part of a place that lies `index` times `stride` bytes in. */
export function partOf(
  base: MemoryPlace,
  type: Type,
  index: Expression,
  stride: number,
): MemoryPlace {
  // A member of a packed struct is aligned no better than the struct and its offset.
  const alignment = Math.min(type.alignment, base.alignment, stride & -stride || Infinity);
  return { ...base, type, alignment, pointer: build.offset(base.pointer, index, stride) };
}

export function placeOfVariable(builder: Builder, variable: Typed.Variable): WholePlace {
  const region = builder.regionOf(variable);
  const type = loweredType(variable.type, variable.span);
  if (region) return memoryAt(build.address(region), type, variable.isVolatile);
  return { kind: 'register', type, register: builder.registerOf(variable) };
}

/** The place that an expression names. A value that has none is given one. */
export function lowerPlace(builder: Builder, source: Typed.Expression): Place {
  const type = standInFor(source.type);
  switch (source.kind) {
    case 'variable':
      return placeOfVariable(builder, source.variable);
    case 'string':
      return memoryAt(build.address(builder.kernel.constantRegion(source)), type);
    case 'compoundLiteral':
      initialize(builder, source.variable, source.initializer);
      return placeOfVariable(builder, source.variable);
    case 'dereference':
      return memoryAt(lowerValue(builder, source.pointer), type, isVolatile(source.pointer.type));
    case 'index':
      return lowerIndex(builder, source, type);
    case 'member': {
      const base = lowerPlace(builder, source.base) as WholePlace;
      if (base.kind === 'memory') return partOf(base, type, build.int(1), source.member.offset);
      return { ...base, type, members: [...(base.members ?? []), source.member] };
    }
    case 'swizzle':
      return lanesOf(lowerPlace(builder, source.base), source.lanes);
    default:
      return spill(builder, lowerValue(builder, source), source);
  }
}

/** The place of something whose address is taken. */
export function lowerMemory(builder: Builder, source: Typed.Expression): MemoryPlace {
  const place = lowerPlace(builder, source);
  if (place.kind !== 'memory') throw new Error(`A ${source.kind} has no address.`);
  return place;
}

function isVolatile(pointer: Type): boolean {
  return pointer.kind === 'pointer' && pointer.isVolatile;
}

function spill(builder: Builder, value: Expression, source: Typed.Expression): WholePlace {
  const { type } = value;
  if (type.kind !== 'record' || isPlainStruct(type)) {
    return { kind: 'register', type, register: builder.temporary('value', type, value) };
  }
  const place = memoryAt(build.address(builder.scratch('value', type, source.span)), type);
  write(builder, place, value);
  return place;
}

function lowerIndex(builder: Builder, source: Typed.Index, type: Type): Place {
  const baseType = source.base.type;
  if (baseType.kind === 'pointer') {
    const [pointer, index] = lowerInOrder(builder, [source.base, source.index]);
    return memoryAt(build.offset(pointer!, index!, type.size), type, baseType.isVolatile);
  }
  const base = lowerPlace(builder, source.base);
  const lane = baseType.kind === 'vector' ? evaluateConstant(source.index) : undefined;
  if (lane !== undefined) return lanesOf(base, [Number(lane) >>> 0]);
  const index = lowerValue(builder, source.index);
  if (base.kind === 'memory') return partOf(base, type, index, type.size);
  const fixed = builder.snapshot(build.convert(index, scalarTypes.int), 'lane');
  return { kind: 'picked', type, base, index: fixed };
}

function lanesOf(base: Place, lanes: readonly number[]): Place {
  const type = withWidth(elementOf(base.type as NumericType), lanes.length);
  if (base.kind === 'picked') return base;
  if (base.kind !== 'lanes') return { kind: 'lanes', type, base, lanes };
  return { ...base, type, lanes: lanes.map((lane) => base.lanes[lane] ?? Infinity) };
}

/** The same place, cheap to reach twice and unmoved by stores. */
export function pinned<Kind extends Place>(builder: Builder, place: Kind): Kind {
  if (place.kind === 'register') return place;
  if (place.kind !== 'memory') return { ...place, base: pinned(builder, place.base) };
  return { ...place, pointer: builder.repeatable(place.pointer, 'place') };
}

/** Memory holds a pointer as the integer that it converts to. */
function storedType(type: Type): Type {
  return type.kind === 'pointer' ? integerOfSize(type.size, 'unsigned') : type;
}

export function read(builder: Builder, place: Place): Expression {
  switch (place.kind) {
    case 'register':
      return (place.members ?? []).reduce(build.member, build.read(place.register));
    case 'memory': {
      const { pointer, alignment, isVolatile } = place;
      // A function that only waits for a flag must still be called.
      builder.hasEffects ||= isVolatile;
      const type = storedType(place.type);
      const stored: Expression = { kind: 'load', type, alignment, isVolatile, operands: [pointer] };
      return build.convert(stored, place.type);
    }
    case 'lanes':
      return build.swizzle(read(builder, place.base), place.lanes);
    case 'picked':
      return build
        .lanesOf(builder.repeatable(read(builder, place.base)))
        .reduce((others, lane, index) => build.select(picks(place.index, index), lane, others));
  }
}

function picks(index: Expression, lane: number): Expression {
  return build.binary('==', index, build.int(lane));
}

export function write(builder: Builder, place: Place, value: Expression): void {
  if (place.kind === 'register' || place.kind === 'memory') {
    writeWhole(builder, place, value, undefined);
  } else if (place.kind === 'lanes') {
    const isSingle = place.lanes.length === 1;
    const base = isSingle ? place.base : pinned(builder, place.base);
    const values = isSingle ? [value] : build.lanesOf(builder.snapshot(value));
    place.lanes.forEach((lane, index) => {
      if (lane < widthOf(base.type)) writeWhole(builder, base, values[index]!, lane);
    });
  } else {
    const fixed = builder.snapshot(value);
    for (let lane = 0; lane < widthOf(place.base.type); lane++) {
      const store = builder.nested(() => write(builder, lanesOf(place.base, [lane]), fixed));
      builder.add(build.when(picks(place.index, lane), store));
    }
  }
}

function writeWhole(
  builder: Builder,
  place: WholePlace,
  value: Expression,
  lane: number | undefined,
): void {
  if (place.kind === 'register') {
    builder.add({ kind: 'assign', register: place.register, members: place.members, lane, value });
    return;
  }
  const { pointer, alignment, isVolatile } = place;
  let type = storedType(place.type);
  let stored = lane === undefined ? build.convert(value, type) : value;
  if (stored.kind === 'load' && isPlainStruct(type)) {
    // A copy from memory to memory goes word by word, padding included.
    type = arrayOf(type, 1);
    stored = { ...stored, type };
  }
  builder.add({ kind: 'store', pointer, type, lane, value: stored, alignment, isVolatile });
  const region = evidentRegion(pointer);
  if (!region || !builder.regions.includes(region)) builder.hasEffects = true;
}

function evidentRegion(pointer: Expression): Region | undefined {
  if (pointer.kind === 'offset') return evidentRegion(pointer.operands[0]);
  return pointer.kind === 'address' ? pointer.region : undefined;
}
