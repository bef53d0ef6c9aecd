/** C's operators on numbers and vectors. */
import { isComparison } from '../lex/operators.js';
import { pieceOf } from '../lower/analysis/views.js';
import {
  elementOf,
  type NumericType,
  scalarTypes,
  type Type,
  widthOf,
  withWidth,
} from '../types/types.js';
import { type Code, component, recast, u32Literal } from './code.js';
import { convert, wrap } from './conversions.js';
import { compareLongs, longArithmetic } from './longs.js';
import { filled, fromPieces, isLong, mapPieces, piecesOf } from './representation.js';
import type { Writer } from './writer.js';

export function unary(out: Writer, operator: string, type: NumericType, operand: Code): Code {
  const piece = pieceOf(type);
  const pieces = mapPieces(out, type, [operand], (value) => {
    const lacksNegation = isLong(piece) || elementOf(piece).category === 'unsigned';
    if (operator === '-' && lacksNegation) {
      return arithmetic(out, '-', piece, filled(piece, 0), value);
    }
    const result = out.unary(operator, value);
    return operator === '!' ? result : wrap(out, result, piece);
  });
  return fromPieces(type, pieces);
}

/** `type` is that of the operands, and `resultType` differs from it for a comparison. */
export function binary(
  out: Writer,
  operator: string,
  type: NumericType,
  resultType: NumericType,
  operands: readonly Code[],
): Code {
  const piece = pieceOf(type);
  const pieces = mapPieces(out, type, operands, (left, right) => {
    if (!isComparison(operator)) return arithmetic(out, operator, piece, left, right);
    const truth = compare(out, operator, piece, left, right);
    if (type.kind === 'scalar') return truth;
    const mask = pieceOf(resultType);
    return { ...out.builtin('select', filled(mask, 0), filled(mask, -1), truth), truth };
  });
  return fromPieces(resultType, pieces);
}

function arithmetic(
  out: Writer,
  operator: string,
  piece: NumericType,
  left: Code,
  right: Code,
): Code {
  if (piece.kind === 'scalar' && isLong(piece)) {
    return longArithmetic(out, operator, piece, left, right);
  }
  let operand = right;
  if (operator === '<<' || operator === '>>') {
    operand = shiftCount(out, piece, right);
  } else if ((operator === '/' || operator === '%') && elementOf(piece).category !== 'float') {
    // WGSL rejects a divisor that it can see is zero, even on a path that never runs.
    const isNonzero = (right.parts ?? [right]).every((lane) => Boolean(lane.integer));
    if (!isNonzero) operand = out.deferred(right);
  }
  const result = out.binary(operator, left, operand);
  return ['&', '|', '^', '>>', '%'].includes(operator) ? result : wrap(out, result, piece);
}

/** OpenCL takes a count modulo the lane's bits. WGSL takes it modulo 32, unless it is constant. */
function shiftCount(out: Writer, piece: NumericType, count: Code): Code {
  const bits = 8 * elementOf(piece).size;
  if (count.integer !== undefined) return u32Literal(count.integer & (bits - 1));
  const unsigned = withWidth(scalarTypes.uint, widthOf(piece));
  const converted = out.deferred(convert(out, count, piece, unsigned));
  return bits < 32 ? out.binary('&', converted, filled(unsigned, bits - 1)) : converted;
}

/** A `bool`, or a vector of them. */
function compare(out: Writer, operator: string, piece: NumericType, left: Code, right: Code): Code {
  if (piece.kind === 'scalar' && isLong(piece)) {
    return compareLongs(out, operator, piece, left, right);
  }
  if (elementOf(piece).category !== 'float') return out.binary(operator, left, right);
  // WGSL's `!=` may be false for NaN.
  if (operator === '!=') return out.unary('!', out.binary('==', left, right));
  return out.binary(operator, left, right);
}

/** Picks by a `bool`, or lane by lane by the top bits of a mask. */
export function select(
  out: Writer,
  type: NumericType,
  conditionType: Type,
  [condition, whenTrue, whenFalse]: readonly Code[],
): Code {
  const arms = [whenFalse!, whenTrue!].map((arm) => piecesOf(out, arm, type));
  const [falses, trues] = arms as [Code[], Code[]];
  const truths =
    conditionType.kind === 'vector'
      ? piecesOf(out, condition!, conditionType).map((mask) => topBits(out, mask, conditionType))
      : Array<Code>(trues.length).fill(trues.length > 1 ? out.repeatable(condition!) : condition!);
  const pieces = truths.map((truth, index) =>
    out.builtin('select', falses[index]!, trues[index]!, truth),
  );
  return fromPieces(type, pieces);
}

function topBits(out: Writer, mask: Code, type: NumericType): Code {
  if (mask.truth) return mask.truth;
  const piece = pieceOf(type);
  const { size, category } = elementOf(piece);
  if (size === 8) {
    return out.binary('<', recast(component(mask, 1), 'u32', 'i32'), filled(scalarTypes.int, 0));
  }
  if (category === 'signed') return out.binary('<', mask, filled(piece, 0));
  return out.binary('>=', mask, filled(piece, 2 ** (8 * size - 1)));
}
