import type * as Typed from '../../check/typed.js';
import { fail } from '../../diagnostics/diagnostic.js';
import { elementOf, isNumeric, scalarTypes, widthOf, withWidth } from '../../types/types.js';
import * as build from '../build.js';
import type { Builder } from '../builder.js';
import { lowerInOrder } from '../expressions.js';
import type { Expression } from '../ir.js';

/** The kernel records the values only. The host formats them. */
export function lowerPrintf(
  builder: Builder,
  source: Typed.BuiltinCall,
  isUsed: boolean,
): Expression {
  const [formatSource, ...sources] = source.args;
  const format = literalText(formatSource!);
  const operands = lowerInOrder(builder, sources).map((value) => {
    const { type } = value;
    if (!isNumeric(type) || elementOf(type).size >= 4) return value;
    return build.convert(value, withWidth(scalarTypes.int, widthOf(type)));
  });
  const print: Expression = { kind: 'print', type: scalarTypes.int, format, operands };
  return builder.perform(print, isUsed, 'status');
}

function literalText(source: Typed.Expression): string {
  if (source.kind === 'string') return textOf(Uint8Array.from(source.bytes));
  if (source.kind === 'decay' || source.kind === 'conversion') return literalText(source.operand);
  if (source.kind === 'variable' && source.variable.constantInitializer) {
    if (source.type.kind === 'pointer') return literalText(source.variable.constantInitializer);
  }
  fail(source.span, "printf's format must be a string literal", 'Write the format in the call.');
}

/** A C string's text: UTF-8, up to the first zero. */
export function textOf(bytes: Uint8Array): string {
  const end = bytes.indexOf(0);
  return new TextDecoder().decode(end < 0 ? bytes : bytes.subarray(0, end));
}
