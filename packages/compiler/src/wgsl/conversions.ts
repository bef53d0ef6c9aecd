/** Casts and `as_type`. Those between `long` and `float` never get here: the library has them. */
import { pieceOf } from '../lower/analysis/views.js';
import {
  elementOf,
  type NumericType,
  type ScalarType,
  scalarTypes,
  widthOf,
  withWidth,
} from '../types/types.js';
import { type Code, construct, lowWord, recast, u32Literal } from './code.js';
import { compareLongs } from './longs.js';
import {
  filled,
  fromLanes,
  fromPieces,
  fromWords,
  isLong,
  lanesOf,
  mapPieces,
  toWords,
  wgslType,
  wordTypeOf,
} from './representation.js';
import type { Writer } from './writer.js';

/** Brings 8- and 16-bit lanes back into their range. */
export function wrap(out: Writer, value: Code, piece: NumericType): Code {
  const { size, category } = elementOf(piece);
  if (size >= 4) return value;
  if (category === 'unsigned') return out.binary('&', value, filled(piece, 2 ** (8 * size) - 1));
  return out.builtin('extractBits', value, u32Literal(0), u32Literal(8 * size));
}

export function convert(out: Writer, value: Code, from: NumericType, to: NumericType): Code {
  if (isLong(from) && isLong(to)) return value;
  if (isLong(from) || isLong(to)) {
    const convertLane = isLong(from) ? narrowLong : widenToLong;
    const lanes = lanesOf(out, value, from);
    return fromLanes(
      to,
      lanes.map((lane) => convertLane(out, lane, elementOf(from), elementOf(to))),
    );
  }
  const convertOne = (piece: Code): Code => convertPiece(out, piece, pieceOf(from), pieceOf(to));
  return fromPieces(to, mapPieces(out, from, [value], convertOne));
}

function narrowLong(out: Writer, long: Code, from: ScalarType, to: ScalarType): Code {
  if (to.category === 'bool') return compareLongs(out, '!=', from, long, filled(from, 0));
  return convertPiece(out, lowWord(long), scalarTypes.uint, to);
}

function widenToLong(out: Writer, value: Code, from: ScalarType): Code {
  const low = convertPiece(out, value, from, scalarTypes.uint);
  if (from.category !== 'signed') return construct('vec2u', [low, u32Literal(0)]);
  return { ...out.call('long_from_int', value), low };
}

function convertPiece(out: Writer, value: Code, from: NumericType, to: NumericType): Code {
  if (from === to) return value;
  const [source, target] = [elementOf(from), elementOf(to)];
  if (target.category === 'bool') {
    if (source.category !== 'float') return out.binary('!=', value, filled(from, 0));
    return out.unary('!', out.binary('==', value, filled(from, 0)));
  }
  if (source.category === 'bool' || target.category === 'float') {
    return out.builtin(wgslType(to), value);
  }
  if (source.category === 'float') {
    if (target.size === 4) return out.builtin(wgslType(to), value);
    const whole = withWidth(scalarTypes.int, widthOf(to));
    return convertPiece(out, out.builtin(wgslType(whole), value), whole, to);
  }
  const cast = recastPiece(out, value, from, to);
  const fits =
    source.size < target.size && (source.category === 'unsigned' || target.category === 'signed');
  return fits ? cast : wrap(out, cast, to);
}

function recastPiece(out: Writer, value: Code, from: NumericType, to: NumericType): Code {
  const [source, target] = [wordTypeOf(from), wordTypeOf(to)];
  if (source === target || to.kind === 'scalar') return recast(value, source, target);
  const isBetweenIntegers = source !== 'f32' && target !== 'f32';
  return out.builtin(isBetweenIntegers ? wgslType(to) : `bitcast<${wgslType(to)}>`, value);
}

export function reinterpret(out: Writer, value: Code, from: NumericType, to: NumericType): Code {
  if (widthOf(from) !== widthOf(to)) return fromWords(out, to, toWords(out, value, from));
  if (elementOf(from).size !== 4) return convert(out, value, from, to);
  const recastOne = (piece: Code): Code => recastPiece(out, piece, pieceOf(from), pieceOf(to));
  return fromPieces(to, mapPieces(out, from, [value], recastOne));
}
