import { fail } from '../../diagnostics/diagnostic.js';
import type { Span } from '../../source/source.js';
import { typeName, widthOf, withWidth, type VectorType } from '../../types/types.js';
import type { Context } from '../context.js';
import type * as Typed from '../typed.js';
import { convert } from './conversions.js';

/** Joins scalars and vectors into a vector of exactly as many lanes. */
export function joinLanes(
  context: Context,
  type: VectorType,
  values: readonly Typed.Expression[],
  span: Span,
): Typed.VectorLiteral {
  const parts = values.map((value) =>
    convert(context, value, withWidth(type.element, widthOf(value.type))),
  );
  const given = laneCount(parts);
  if (given !== type.width) {
    fail(span, `${typeName(type)} has ${type.width} lanes, but this gives ${given}`);
  }
  return { kind: 'vector', type, span, parts };
}

export function laneCount(values: readonly Typed.Expression[]): number {
  return values.reduce((count, { type }) => count + widthOf(type), 0);
}
