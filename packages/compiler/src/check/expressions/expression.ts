import { fail, failUndefined } from '../../diagnostics/diagnostic.js';
import { evaluateConstant } from '../../fold/evaluate.js';
import { convertScalar } from '../../fold/scalar.js';
import { readNumber } from '../../lex/numbers.js';
import type * as Syntax from '../../parse/syntax.js';
import { PREDEFINED_MACROS } from '../../preprocess/predefined.js';
import type { Span } from '../../source/source.js';
import {
  arrayOf,
  isInteger,
  isNumeric,
  scalarTypes,
  typeName,
  type ScalarType,
} from '../../types/types.js';
import { findBuiltin } from '../builtins/catalog.js';
import { FollowOnError, type Context } from '../context.js';
import { requireComplete, resolveTypeName, typeOfOperand } from '../declarations/declared-types.js';
import { checkInitializer } from '../declarations/initializers.js';
import { createVariable } from '../declarations/variables.js';
import type * as Typed from '../typed.js';
import { dereference, selectMember, subscript } from './access.js';
import { applyAssignment, applyIncrement } from './assignments.js';
import { checkCall } from './calls.js';
import { cast, promoteBool } from './conversions.js';
import { applyBinary, applyConditional, applyUnary } from './operators.js';
import { takeAddress } from './places.js';
import { checkShortConditional, checkStatementExpression } from './statement-expressions.js';
import { joinLanes } from './vector-literal.js';

const { bool, char, float, int } = scalarTypes;

/** `INFINITY` and `NAN` are macros for the last two, which no literal can spell. */
const NAMED_CONSTANTS: ReadonlyMap<string, { type: ScalarType; value: number }> = new Map([
  ['true', { type: bool, value: 1 }],
  ['false', { type: bool, value: 0 }],
  ['__infinity', { type: float, value: Infinity }],
  ['__nan', { type: float, value: NaN }],
]);

/** Checks an expression whose value is used: an array becomes a pointer. */
export function checkValue(context: Context, syntax: Syntax.Expression): Typed.Expression {
  return decay(context, checkExpression(context, syntax));
}

export function decay(context: Context, value: Typed.Expression): Typed.Expression {
  return value.type.kind === 'array' ? takeAddress(context, 'decay', value) : value;
}

/** Checks an expression that must be an integer known at compile time. */
export function checkIntegerConstant(
  context: Context,
  syntax: Syntax.Expression,
  what: string,
  hint?: string,
): bigint {
  const checked = checkValue(context, syntax);
  if (!isInteger(checked.type)) {
    fail(syntax.span, `${what} must be an integer, not ${typeName(checked.type)}`);
  }
  context.integerConstants.push(checked);
  const value = evaluateConstant(checked) as Typed.ScalarValue | undefined;
  return BigInt(value ?? fail(syntax.span, `${what} must be known at compile time`, hint));
}

export function checkExpression(context: Context, syntax: Syntax.Expression): Typed.Expression {
  const { span } = syntax;
  switch (syntax.kind) {
    case 'number': {
      const { type, value } = readNumber(syntax.text, span, context.literalType);
      return { kind: 'constant', type, span, value };
    }
    case 'character':
      return constant(int, syntax.value, span);
    case 'string':
      return stringLiteral(syntax.bytes, span);
    case 'name':
      return checkName(context, syntax);
    case 'unary':
      return checkUnary(context, syntax);
    case 'postfix':
      return applyIncrement(syntax.operator, false, checkExpression(context, syntax.operand), span);
    case 'binary':
      return applyBinary(
        context,
        syntax.operator,
        checkValue(context, syntax.left),
        checkValue(context, syntax.right),
        span,
      );
    case 'assignment':
      return applyAssignment(
        context,
        syntax.operator,
        checkExpression(context, syntax.target),
        checkValue(context, syntax.value),
        span,
      );
    case 'statementExpression':
      return checkStatementExpression(context, syntax);
    case 'conditional':
      if (syntax.omitsMiddle) return checkShortConditional(context, syntax);
      return applyConditional(
        context,
        checkValue(context, syntax.condition),
        checkValue(context, syntax.whenTrue),
        checkValue(context, syntax.whenFalse),
        span,
      );
    case 'comma': {
      const operands = syntax.operands.map((operand) => checkValue(context, operand));
      return { kind: 'comma', type: operands.at(-1)!.type, span, operands };
    }
    case 'call':
      return checkCall(context, syntax);
    case 'index':
      return subscript(
        checkExpression(context, syntax.base),
        checkExpression(context, syntax.index),
        span,
      );
    case 'member': {
      const base = checkExpression(context, syntax.base);
      return selectMember(
        syntax.isArrow ? dereference(decay(context, base), base.span) : base,
        syntax.name,
        span,
      );
    }
    case 'cast':
      return cast(
        checkValue(context, syntax.operand),
        resolveTypeName(context, syntax.type).type,
        span,
      );
    case 'vector':
      return checkVectorLiteral(context, syntax);
    case 'compoundLiteral':
      return checkCompoundLiteral(context, syntax);
    case 'typeQuery':
      return checkTypeQuery(context, syntax);
  }
}

export function constant(type: ScalarType, value: Typed.ScalarValue, span: Span): Typed.Constant {
  return { kind: 'constant', type, span, value: convertScalar(value, type) };
}

function stringLiteral(bytes: readonly number[], span: Span): Typed.StringLiteral {
  return { kind: 'string', type: arrayOf(char, bytes.length + 1), span, bytes };
}

function checkName(context: Context, { name, span }: Syntax.Name): Typed.Expression {
  const entity = context.scope.find(name);
  if (entity?.kind === 'variable') {
    const { variable } = entity;
    const { externs } = context;
    if (externs.has(variable)) externs.set(variable, externs.get(variable) ?? span);
    return { kind: 'variable', type: variable.type, span, variable };
  }
  if (entity?.kind === 'enumerator') return constant(entity.type, entity.value, span);
  if (entity?.kind === 'broken') throw new FollowOnError();
  if (entity?.kind === 'typedef') fail(span, `${name} is a type, not a value`);
  if (entity || findBuiltin(name)) {
    fail(span, `${name} is a function, not a value`, `Call it: ${name}(...).`);
  }
  const named = NAMED_CONSTANTS.get(name);
  if (named) return constant(named.type, named.value, span);
  if (name === '__func__' && context.currentFunction) {
    return stringLiteral(
      [...new TextEncoder().encode(context.currentFunction.definition.name)],
      span,
    );
  }
  const visible = [
    ...context.scope.visible('variable', 'enumerator'),
    'true',
    'false',
    ...PREDEFINED_MACROS.keys(),
  ];
  context.scope.names.set(name, { kind: 'broken' });
  return failUndefined(span, name, `${name} is not declared`, visible);
}

function checkUnary(context: Context, { operator, operand, span }: Syntax.Unary): Typed.Expression {
  if (operator === '&') {
    return takeAddress(context, 'addressOf', checkExpression(context, operand), span);
  }
  if (operator === '*') return dereference(checkValue(context, operand), span);
  if (operator === '++' || operator === '--') {
    return applyIncrement(operator, true, checkExpression(context, operand), span);
  }
  return applyUnary(operator, checkValue(context, operand), span);
}

function checkVectorLiteral(context: Context, syntax: Syntax.VectorLiteral): Typed.Expression {
  const { type } = resolveTypeName(context, syntax.type);
  const parts = syntax.parts.map((part) => checkValue(context, part));
  if (type.kind !== 'vector') {
    return fail(syntax.type.span, `${typeName(type)} is not a vector type`);
  }
  // Unlike a cast, a literal leaves true as 1.
  return parts.length === 1
    ? cast(promoteBool(parts[0]!), type, syntax.span)
    : joinLanes(context, type, parts, syntax.span);
}

function checkCompoundLiteral(context: Context, syntax: Syntax.CompoundLiteral): Typed.Expression {
  const { span } = syntax;
  const declared = resolveTypeName(context, syntax.type);
  const initializer = checkInitializer(context, declared.type, syntax.initializer);
  const { type } = initializer;
  const isInFunction = context.currentFunction !== undefined;
  const space = isInFunction ? 'private' : 'constant';
  const variable = createVariable(
    '',
    span,
    { ...declared, type, space },
    isInFunction ? 'block' : 'program',
  );
  return { kind: 'compoundLiteral', type, span, variable, initializer };
}

function checkTypeQuery(
  context: Context,
  { operator, operand, span }: Syntax.TypeQuery,
): Typed.Constant {
  const { type, alignment } = typeOfOperand(context, operand);
  if (operator === 'vec_step') {
    if (!isNumeric(type)) fail(span, `vec_step takes a scalar or a vector, not ${typeName(type)}`);
    return constant(int, type.kind === 'vector' ? type.size / type.element.size : 1, span);
  }
  if (type.kind !== 'void') requireComplete(type, span);
  return constant(
    context.sizeType,
    operator === 'sizeof' ? type.size : (alignment ?? type.alignment),
    span,
  );
}
