/** Calls of the user's functions, and of the library that implements the pure built-ins. */
import type * as Typed from '../check/typed.js';
import { fail } from '../diagnostics/diagnostic.js';
import { convertScalar } from '../fold/scalar.js';
import { implementBuiltin } from '../library/library.js';
import type { Span } from '../source/source.js';
import { elementOf, isNumeric, type ScalarType, scalarTypes, type Type } from '../types/types.js';
import * as build from './build.js';
import type { Builder } from './builder.js';
import type { Expression } from './ir.js';
import { USE_OPENCL } from './support.js';

export function callFunction(
  builder: Builder,
  definition: Typed.FunctionDefinition,
  operands: readonly Expression[],
  isUsed = true,
): Expression {
  const callee = builder.kernel.procedureFor(definition);
  const call: Expression = { kind: 'call', type: callee.returnType, callee, operands };
  if (!callee.hasEffects) return call;
  return builder.perform(call, isUsed && call.type.kind !== 'void', 'result');
}

export function callLibrary(
  builder: Builder,
  source: Typed.BuiltinCall,
  operands: readonly Expression[],
): Expression {
  const implementation = implementBuiltin(source);
  if (!implementation) {
    fail(source.span, `${source.name} is not available on WebGPU`, `Avoid it, or ${USE_OPENCL}.`);
  }
  if (implementation.kind === 'function') {
    return callFunction(builder, implementation.definition, operands);
  }
  return { kind: 'native', type: source.type, name: implementation.name, operands };
}

/** C's cast from one number or vector to another of as many lanes. */
export function convertNumber(
  builder: Builder,
  value: Expression,
  target: { readonly type: Type; readonly span: Span },
): Expression {
  const { type, span } = target;
  if (!isBetweenLongAndFloat(value.type, type)) return build.convert(value, type);
  if (value.kind === 'constant' && type.kind === 'scalar') {
    return build.constant(type, convertScalar(value.value, type, value.type as ScalarType));
  }
  // A work-item's id is a long that is known to be narrow.
  const isWidened = value.kind === 'convert' && value.type !== scalarTypes.float;
  if (isWidened && value.operands[0].type === scalarTypes.uint) {
    return build.convert(value.operands[0], type);
  }
  // The library looks at an argument's type only.
  const argument: Typed.Expression = { kind: 'comma', type: value.type, span, operands: [] };
  const call: Typed.BuiltinCall = {
    kind: 'builtin',
    name: 'convert',
    type,
    span,
    args: [argument],
  };
  return callLibrary(builder, call, [value]);
}

function isBetweenLongAndFloat(from: Type, to: Type): boolean {
  if (!isNumeric(from) || !isNumeric(to)) return false;
  const lanes = [elementOf(from), elementOf(to)];
  return lanes.includes(scalarTypes.float) && lanes.some((lane) => lane.size === 8);
}
