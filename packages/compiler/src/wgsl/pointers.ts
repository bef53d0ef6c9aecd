/**
 * Pointers as numbers. One that surely points into one region is an `i32`: its offset, in that
 * region's unit. Any other is wide: a `vec2u` of its offset in bytes and its region's number, which
 * is also the `ulong` that it converts to.
 */
import { type Roots, soleRegion } from '../lower/analysis/pointers.js';
import type { Address, Difference, Offset } from '../lower/ir.js';
import { type NumericType, scalarTypes } from '../types/types.js';
import {
  type Code,
  component,
  construct,
  i32Literal,
  lowWord,
  recast,
  u32Literal,
} from './code.js';
import type { Context, Storage } from './context.js';
import { convert } from './conversions.js';
import { compareLongs } from './longs.js';
import { divisible } from './representation.js';
import type { Writer } from './writer.js';

export interface Pointer {
  readonly code: Code;
  readonly roots: Roots;
}

export function pointerType(roots: Roots): string {
  return soleRegion(roots) ? 'i32' : 'vec2u';
}

export function soleStorage({ module }: Context, roots: Roots): Storage | undefined {
  const region = soleRegion(roots);
  return region && module.storages.get(region);
}

/** `offset + amount`, of `i32`s. */
export function plus(out: Writer, offset: Code, amount: Code): Code {
  if (amount.integer === undefined) {
    return offset.integer === 0 ? amount : out.binary('+', offset, amount);
  }
  if (offset.integer !== undefined) return i32Literal(offset.integer + amount.integer);
  if (amount.integer === 0) return offset;
  return out.binary(amount.integer < 0 ? '-' : '+', offset, i32Literal(Math.abs(amount.integer)));
}

/** An `i32` times a whole number, or over a power of two, rounded down. */
export function scaled(out: Writer, offset: Code, factor: number): Code {
  if (factor === 1) return offset;
  if (offset.integer !== undefined) return i32Literal(Math.floor(offset.integer * factor));
  if (Number.isInteger(factor)) return out.binary('*', offset, i32Literal(factor));
  return out.binary('>>', offset, u32Literal(-Math.log2(factor)));
}

export function byteOffsetOf(wide: Code): Code {
  return recast(lowWord(wide), 'u32', 'i32');
}

export function widen(context: Context, { code, roots }: Pointer): Code {
  const storage = soleStorage(context, roots);
  if (!storage) return code;
  context.module.launch.seesAddresses ||= storage.region.parameters !== undefined;
  const bytes = recast(scaled(context.out, code, storage.unit), 'i32', 'u32');
  return construct('vec2u', [bytes, u32Literal(storage.number)]);
}

/** A pointer in the form of a variable that may hold any of `roots`. */
export function coerce(context: Context, pointer: Pointer, roots: Roots): Code {
  if (!soleRegion(roots)) return widen(context, pointer);
  // A pointer that was never set has no roots, and any offset will do for it.
  return pointer.roots.size === 0 ? i32Literal(0) : pointer.code;
}

export function startOf({ module, out }: Context, { region, displaced }: Address): Code {
  if (!displaced) return i32Literal(0);
  const bytes = module.launch.bufferOffset(displaced.name, displaced.parameter);
  return scaled(out, bytes, 1 / module.storages.get(region)!.unit);
}

export function move(context: Context, offset: Offset, pointer: Pointer, index: Code): Code {
  const { out } = context;
  const steps = convert(out, index, offset.operands[1].type as NumericType, scalarTypes.int);
  const advance = (from: Code, stride: number): Code =>
    stride < 0 && steps.integer === undefined
      ? out.binary('-', from, scaled(out, steps, -stride))
      : plus(out, from, scaled(out, steps, stride));
  const storage = soleStorage(context, pointer.roots);
  if (storage) return advance(pointer.code, offset.stride / storage.unit);
  const wide = divisible(out, pointer.code);
  const bytes = recast(advance(byteOffsetOf(wide), offset.stride), 'i32', 'u32');
  return construct('vec2u', [bytes, component(wide, 1)]);
}

/** The region that two pointers both surely point into. */
function commonStorage(context: Context, left: Pointer, right: Pointer): Storage | undefined {
  const storage = soleStorage(context, left.roots);
  return storage === soleStorage(context, right.roots) ? storage : undefined;
}

export function distance(context: Context, node: Difference, left: Pointer, right: Pointer): Code {
  const { out } = context;
  const unit = commonStorage(context, left, right)?.unit;
  const [to, from] = [left, right].map((pointer) =>
    unit ? pointer.code : byteOffsetOf(widen(context, pointer)),
  );
  const units = out.binary('-', to!, from!);
  const factor = (unit ?? 1) / node.stride;
  const steps = Number.isInteger(factor)
    ? scaled(out, units, factor)
    : out.binary('/', scaled(out, units, unit ?? 1), i32Literal(node.stride));
  return convert(out, steps, scalarTypes.int, node.type as NumericType);
}

export function comparePointers(
  context: Context,
  operator: string,
  left: Pointer,
  right: Pointer,
): Code {
  const { out } = context;
  if (commonStorage(context, left, right)) return out.binary(operator, left.code, right.code);
  const isOrdering = operator !== '==' && operator !== '!=';
  // Offsets are signed, so that a loop may step to just before an array.
  const signFlip = construct('vec2u', [u32Literal(2 ** 31), u32Literal(0)]);
  const [first, second] = [left, right].map((pointer) => {
    const wide = widen(context, pointer);
    return isOrdering ? out.binary('^', wide, signFlip) : wide;
  });
  return compareLongs(out, operator, scalarTypes.ulong, first!, second!);
}
