import { fail, failUndefined } from '../../diagnostics/diagnostic.js';
import type * as Syntax from '../../parse/syntax.js';
import type { Span } from '../../source/source.js';
import { typeName } from '../../types/types.js';
import { checkBuiltinCall } from '../builtins/call.js';
import { builtinNames, findBuiltin } from '../builtins/catalog.js';
import { cheapest, conversionCost } from '../builtins/ranking.js';
import { FollowOnError, type Context } from '../context.js';
import type { DeclaredFunction } from '../scope.js';
import type * as Typed from '../typed.js';
import { convert } from './conversions.js';
import { checkValue } from './expression.js';

export function checkCall(context: Context, { callee, args, span }: Syntax.Call): Typed.Expression {
  if (callee.kind !== 'name') {
    const { type } = checkValue(context, callee);
    return fail(
      callee.span,
      `this has type ${typeName(type)}, and cannot be called`,
      MULTIPLY_HINT,
    );
  }
  const { name } = callee;
  const entity = context.scope.find(name);
  const checkArguments = (): Typed.Expression[] =>
    args.map((argument) => checkValue(context, argument));
  if (entity?.kind === 'function') {
    return callFunction(context, entity.overloads, checkArguments(), span);
  }
  if (entity?.kind === 'broken') throw new FollowOnError();
  const builtin = findBuiltin(name);
  if (entity) {
    const hint = builtin
      ? `It hides the built-in function ${name}: give it another name.`
      : MULTIPLY_HINT;
    fail(callee.span, `${name} is not a function`, hint);
  }
  if (builtin) return checkBuiltinCall(context, name, builtin, checkArguments(), span);
  const visible = [...context.scope.visible('function'), ...builtinNames()];
  return failUndefined(callee.span, name, `there is no function ${name}`, visible);
}

const MULTIPLY_HINT = 'To multiply, put * before the parenthesis.';

function callFunction(
  context: Context,
  overloads: readonly DeclaredFunction[],
  values: readonly Typed.Expression[],
  span: Span,
): Typed.Call {
  const target =
    overloads.length === 1 ? overloads[0]! : chooseOverload(context, overloads, values, span);
  const callee = target.definition;
  const { name, parameters } = callee;
  if (values.length !== parameters.length) {
    const noun = parameters.length === 1 ? 'argument' : 'arguments';
    const signature = parameters.map((parameter) =>
      `${typeName(parameter.type)} ${parameter.name}`.trim(),
    );
    fail(
      span,
      `${name} takes ${parameters.length} ${noun}, not ${values.length}`,
      `It is declared as ${name}(${signature.join(', ')}).`,
    );
  }
  const args = values.map((value, position) => convert(context, value, parameters[position]!.type));
  const call: Typed.Call = { kind: 'call', type: callee.returnType, span, callee, args };
  const calls = context.currentFunction?.calls;
  if (calls && !calls.has(target)) calls.set(target, call);
  return call;
}

function chooseOverload(
  context: Context,
  overloads: readonly DeclaredFunction[],
  values: readonly Typed.Expression[],
  span: Span,
): DeclaredFunction {
  const chosen = cheapest(overloads, ({ definition: { parameters } }) =>
    parameters.length === values.length
      ? values.reduce(
          (sum, { type }, position) =>
            sum + conversionCost(type, parameters[position]!.type, context.literalType),
          0,
        )
      : Infinity,
  );
  const given = values.map(({ type }) => typeName(type)).join(', ');
  return chosen ?? fail(span, `no overload of ${overloads[0]!.definition.name} takes (${given})`);
}
