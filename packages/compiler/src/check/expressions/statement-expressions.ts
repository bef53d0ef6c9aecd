/** GNU's `({ ... })` and `a ?: b`, which every driver that is built on Clang takes. */
import { fail } from '../../diagnostics/diagnostic.js';
import type * as Syntax from '../../parse/syntax.js';
import { voidType } from '../../types/types.js';
import type { Context } from '../context.js';
import { createVariable } from '../declarations/variables.js';
import type * as Typed from '../typed.js';
import { checkValue } from './expression.js';
import { applyConditional } from './operators.js';

export function checkStatementExpression(
  context: Context,
  { body, span }: Syntax.StatementExpression,
): Typed.StatementExpression {
  const { checkStatements } = context;
  if (!checkStatements) fail(span, '({ }) can stand only inside a function');
  return context.inNewScope(() => {
    const last = body.statements.at(-1);
    const hasValue = last?.kind === 'expression';
    const statements = checkStatements(hasValue ? body.statements.slice(0, -1) : body.statements);
    const value = hasValue ? checkValue(context, last.expression) : undefined;
    return { kind: 'statementExpression', type: value?.type ?? voidType, span, statements, value };
  });
}

/** `a ?: b` is `({ first = a; first ? first : b; })`. */
export function checkShortConditional(
  context: Context,
  { condition, whenFalse, span }: Syntax.Conditional,
): Typed.Expression {
  const initializer = checkValue(context, condition);
  const { type } = initializer;
  const variable = createVariable('first', span, { type }, 'block');
  const first: Typed.Expression =
    initializer.kind === 'constant' ? initializer : { kind: 'variable', type, span, variable };
  const value = applyConditional(context, first, first, checkValue(context, whenFalse), span);
  if (first === initializer) return value;
  const statements = [{ kind: 'declaration', span, variable, initializer } as const];
  return { kind: 'statementExpression', type: value.type, span, statements, value };
}
