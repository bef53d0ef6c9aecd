/**
 * How OpenCL's values are held in WGSL.
 *
 * - 8- and 16-bit integers: an `i32` or a `u32`, always sign- or zero-extended.
 * - 64-bit integers: a `vec2u`, low word first.
 * - Vectors: a WGSL vector where one fits, and else an array of such pieces.
 * - Plain structs: a WGSL struct. Other structs, and unions: an array of their words.
 */
import type { ScalarValue } from '../check/typed.js';
import { pieceOf } from '../lower/analysis/views.js';
import { isPlainStruct } from '../lower/structs.js';
import {
  elementOf,
  isNumeric,
  type Member,
  type NumericType,
  type RecordType,
  type ScalarType,
  type Type,
  widthOf,
} from '../types/types.js';
import {
  boolLiteral,
  type Code,
  component,
  construct,
  element,
  f32Literal,
  i32Literal,
  recast,
  suffixed,
  u32Literal,
  type WordType,
} from './code.js';
import type { Writer } from './writer.js';

export function isLong(type: NumericType): boolean {
  return elementOf(type).size === 8;
}

/** The WGSL scalar that holds a lane of at most 32 bits. */
export function wordTypeOf(type: NumericType): WordType {
  const { category } = elementOf(type);
  return category === 'float' ? 'f32' : category === 'signed' ? 'i32' : 'u32';
}

export function wordCount(type: Type): number {
  return Math.max(1, Math.ceil(type.size / 4));
}

export function pieceCount(type: NumericType): number {
  return widthOf(type) / widthOf(pieceOf(type));
}

/** Not for pointers, whose form depends on where they may point. */
export function valueType(out: Writer, type: Type): string {
  return isPlainStruct(type) ? out.structs.nameOf(type as RecordType, out.names) : wgslType(type);
}

export function memberOf(out: Writer, value: Code, type: RecordType, member: Member): Code {
  const given = value.parts?.[type.members.indexOf(member)];
  return given ?? suffixed(value, `.${out.structs.memberName(member)}`);
}

/** The same as `valueType`, for all but plain structs. */
export function wgslType(type: Type): string {
  if (!isNumeric(type)) return `array<u32, ${wordCount(type)}>`;
  if (pieceCount(type) > 1) return `array<${wgslType(pieceOf(type))}, ${pieceCount(type)}>`;
  if (isLong(type)) return 'vec2u';
  if (type.kind === 'vector') return `vec${type.width}${wordTypeOf(type)[0]}`;
  return type.category === 'bool' ? 'bool' : wordTypeOf(type);
}

export function scalarLiteral(type: ScalarType, value: ScalarValue): Code {
  if (type.size === 8) {
    const words = [0n, 32n].map((shift) => Number(BigInt.asUintN(32, BigInt(value) >> shift)));
    return construct('vec2u', words.map(u32Literal));
  }
  if (type.category === 'bool') return boolLiteral(Boolean(value));
  return { f32: f32Literal, i32: i32Literal, u32: u32Literal }[wordTypeOf(type)](Number(value));
}

/** A number in every lane of one piece. */
export function filled(piece: NumericType, value: number): Code {
  const lane = scalarLiteral(elementOf(piece), value);
  return piece.kind === 'scalar' ? lane : construct(wgslType(piece), Array(piece.width).fill(lane));
}

function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** Ready to be taken apart without being computed again for each part. */
export function divisible(out: Writer, value: Code): Code {
  return value.parts ? value : out.repeatable(value);
}

export function piecesOf(out: Writer, value: Code, type: NumericType): Code[] {
  if (pieceCount(type) === 1) return [value];
  const whole = divisible(out, value);
  return times(pieceCount(type), (index) => element(whole, index));
}

export function fromPieces(type: NumericType, pieces: readonly Code[]): Code {
  return pieces.length === 1 ? pieces[0]! : construct(wgslType(type), pieces);
}

/** Applies an operation to matching pieces of operands that have the shape of `type`. */
export function mapPieces(
  out: Writer,
  type: NumericType,
  operands: readonly Code[],
  operate: (...pieces: Code[]) => Code,
): Code[] {
  const split = operands.map((operand) => piecesOf(out, operand, type));
  return times(pieceCount(type), (index) => operate(...split.map((pieces) => pieces[index]!)));
}

export function laneOf(value: Code, type: NumericType, lane: number): Code {
  const width = widthOf(pieceOf(type));
  const piece = pieceCount(type) > 1 ? element(value, Math.floor(lane / width)) : value;
  return width > 1 ? component(piece, lane % width) : piece;
}

export function lanesOf(out: Writer, value: Code, type: NumericType): Code[] {
  const width = widthOf(pieceOf(type));
  return piecesOf(out, value, type).flatMap((piece) => {
    if (width === 1) return [piece];
    const whole = divisible(out, piece);
    return times(width, (lane) => component(whole, lane));
  });
}

export function fromLanes(type: NumericType, lanes: readonly Code[]): Code {
  const piece = pieceOf(type);
  if (piece.kind === 'scalar') return fromPieces(type, lanes);
  const pieces = times(pieceCount(type), (index) =>
    construct(wgslType(piece), lanes.slice(index * piece.width, (index + 1) * piece.width)),
  );
  return fromPieces(type, pieces);
}

/** A value's bytes as `u32`s. Bytes that it does not have are zero, or left off the end. */
export function toWords(out: Writer, value: Code, type: Type): Code[] {
  if (isPlainStruct(type)) return structToWords(out, divisible(out, value), type as RecordType);
  if (!isNumeric(type)) {
    const whole = divisible(out, value);
    return times(wordCount(type), (index) => element(whole, index));
  }
  const { size, category } = elementOf(type);
  const lanes = lanesOf(out, value, type);
  if (size === 8) {
    const longs = lanes.map((lane) => divisible(out, lane));
    return longs.flatMap((long) => [component(long, 0), component(long, 1)]);
  }
  if (category === 'bool') return [out.builtin('u32', value)];
  const words: Code[] = [];
  lanes.forEach((lane, index) => {
    let bits = recast(lane, wordTypeOf(type), 'u32');
    if (size < 4 && category === 'signed') {
      bits = out.binary('&', bits, u32Literal(2 ** (8 * size) - 1));
    }
    const shift = (index * size * 8) % 32;
    if (shift === 0) words.push(bits);
    else words.push(out.binary('|', words.pop()!, out.binary('<<', bits, u32Literal(shift))));
  });
  return words;
}

function structToWords(out: Writer, value: Code, type: RecordType): Code[] {
  const words = times(wordCount(type), () => u32Literal(0));
  for (const member of type.members) {
    const memberWords = toWords(out, memberOf(out, value, type, member), member.type);
    words.splice(member.offset / 4, memberWords.length, ...memberWords);
  }
  return words;
}

/** The value that some `u32`s hold. Bytes past its end are ignored. */
export function fromWords(out: Writer, type: Type, given: readonly Code[]): Code {
  const wordAt = (index: number): Code => given[index] ?? u32Literal(0);
  if (type.kind === 'record' && isPlainStruct(type)) {
    const members = type.members.map((member) =>
      fromWords(out, member.type, given.slice(member.offset / 4)),
    );
    return construct(valueType(out, type), members);
  }
  if (!isNumeric(type)) return construct(wgslType(type), times(wordCount(type), wordAt));
  const { size, category } = elementOf(type);
  if (category === 'bool') {
    return out.binary('!=', out.binary('&', wordAt(0), u32Literal(0xff)), u32Literal(0));
  }
  const isPacked = size < 4 && type.kind === 'vector';
  const packed = isPacked
    ? times(wordCount(type), (index) => out.repeatable(wordAt(index), 'word'))
    : [];
  const lanes = times(widthOf(type), (lane) => {
    if (size === 8) return construct('vec2u', [wordAt(2 * lane), wordAt(2 * lane + 1)]);
    const index = (lane * size) >> 2;
    const word = recast(packed[index] ?? wordAt(index), 'u32', wordTypeOf(type));
    if (size === 4) return word;
    return out.builtin(
      'extractBits',
      word,
      u32Literal((lane * size * 8) % 32),
      u32Literal(size * 8),
    );
  });
  return fromLanes(type, lanes);
}
