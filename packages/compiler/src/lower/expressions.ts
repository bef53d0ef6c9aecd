/** Lowers expressions: their effects become statements, in order from left to right. */
import type * as Typed from '../check/typed.js';
import { fail } from '../diagnostics/diagnostic.js';
import { evaluateConstant } from '../fold/evaluate.js';
import { elementOf, isNumeric, type NumericType, scalarTypes, type Type } from '../types/types.js';
import { lowerAssignment } from './assignments.js';
import * as build from './build.js';
import type { Builder } from './builder.js';
import { lowerBuiltin } from './builtins/builtins.js';
import { callFunction, convertNumber } from './calls.js';
import { lowerConditional, lowerLogical } from './choices.js';
import type { Expression } from './ir.js';
import { lowerMemory, lowerPlace, read } from './places.js';
import { lowerStatements } from './statements.js';
import { loweredType, standInFor } from './support.js';

const LONGEST_CHAIN = 24;

/** Lowers an expression whose value is dropped. */
export function lowerEffects(builder: Builder, source: Typed.Expression): void {
  lower(builder, source, false);
}

/** The result holds only until the next statement is added. */
export function lowerValue(builder: Builder, source: Typed.Expression): Expression {
  return lower(builder, source, source.type.kind !== 'void');
}

/** Lowers several expressions, so that the effects of one do not change those before it. */
export function lowerInOrder(builder: Builder, sources: readonly Typed.Expression[]): Expression[] {
  let values: Expression[] = [];
  for (const source of sources) {
    const { statements, result } = builder.capture(() => lowerValue(builder, source));
    if (statements.length > 0) values = values.map((value) => builder.snapshot(value));
    builder.addAll(statements);
    values.push(result);
  }
  return values;
}

function lower(builder: Builder, source: Typed.Expression, isUsed: boolean): Expression {
  const type = loweredType(source.type, source.span);
  switch (source.kind) {
    case 'constant':
      return build.constant(type, source.value);
    case 'variable':
      return lowerVariable(builder, source);
    case 'string':
    case 'compoundLiteral':
    case 'dereference':
    case 'index':
    case 'member':
      return read(builder, lowerPlace(builder, source));
    case 'swizzle':
      return build.swizzle(lowerValue(builder, source.base), source.lanes);
    case 'addressOf':
    case 'decay':
      return lowerMemory(builder, source.operand).pointer;
    case 'unary':
      return lowerUnary(builder, source);
    case 'binary':
      return lowerBinary(builder, source);
    case 'logical':
      return build.convert(lowerLogical(builder, source), type);
    case 'pointerOffset': {
      const [pointer, index] = lowerInOrder(builder, [source.pointer, source.offset]);
      return build.offset(pointer!, index!, strideOf(source.pointer.type, source.operator));
    }
    case 'pointerDifference': {
      const [left, right] = lowerInOrder(builder, [source.left, source.right]);
      const stride = strideOf(source.left.type, '+') || 1;
      return { kind: 'difference', type, stride, operands: [left!, right!] };
    }
    case 'conditional':
      return lowerConditional(builder, source, isUsed);
    case 'assignment':
    case 'compoundAssignment':
    case 'increment':
      return lowerAssignment(builder, source, isUsed);
    case 'comma':
      for (const operand of source.operands.slice(0, -1)) lowerEffects(builder, operand);
      return lower(builder, source.operands.at(-1)!, isUsed);
    case 'statementExpression':
      builder.addAll(lowerStatements(builder, source.statements));
      return source.value ? lower(builder, source.value, isUsed) : build.NO_VALUE;
    case 'conversion':
      return lowerConversion(builder, source, type);
    case 'vector':
      return build.vector(type, lowerInOrder(builder, source.parts));
    case 'call':
      return callFunction(builder, source.callee, lowerInOrder(builder, source.args), isUsed);
    case 'builtin':
      return lowerBuiltin(builder, source, isUsed);
    case 'aggregate':
      throw new Error('Braces stand only in an initializer.');
  }
}

/** The bytes by which adding or subtracting 1 moves a pointer. */
export function strideOf(pointer: Type, operator: string): number {
  const size = pointer.kind === 'pointer' ? pointer.target.size : 0;
  return operator === '-' ? -size : size;
}

function lowerVariable(builder: Builder, source: Typed.VariableReference): Expression {
  const { variable } = source;
  if (
    variable.space === 'constant' &&
    variable.constantInitializer &&
    source.type.kind !== 'record'
  ) {
    const value = evaluateConstant(source);
    if (value === undefined) return lowerValue(builder, variable.constantInitializer);
    const element = elementOf(standInFor(source.type) as NumericType);
    const lanes = [value].flat().map((lane) => build.constant(element, lane));
    return build.vector(standInFor(source.type), lanes);
  }
  return read(builder, lowerPlace(builder, source));
}

function lowerUnary(builder: Builder, source: Typed.Unary): Expression {
  const { operator, type } = source;
  const operand = lowerValue(builder, source.operand);
  if (operator !== '!') return { kind: 'unary', type, operator, operands: [operand] };
  if (operand.type.kind === 'vector') return compareWithZero('==', operand);
  return build.convert(build.not(operand), type);
}

function compareWithZero(operator: '==' | '!=', value: Expression): Expression {
  return build.binary(operator, value, build.number(value.type as NumericType, 0));
}

/** Walks a chain such as `a + b + c` in a loop, and cuts a long one to keep passes shallow. */
function lowerBinary(builder: Builder, source: Typed.Binary): Expression {
  const chain = [source];
  for (let { left } = source; left.kind === 'binary'; left = left.left) chain.push(left);
  let value = lowerValue(builder, chain.at(-1)!.left);
  chain.reverse().forEach((link, index) => {
    const right = builder.capture(() => lowerValue(builder, link.right));
    const isCut = index > 0 && index % LONGEST_CHAIN === 0;
    if (isCut || right.statements.length > 0) value = builder.snapshot(value, 'part');
    builder.addAll(right.statements);
    value = applyBinary(link, value, right.result);
  });
  return value;
}

function applyBinary(
  { operator, type }: Typed.Binary,
  left: Expression,
  right: Expression,
): Expression {
  if (operator !== '&&' && operator !== '||') {
    return build.convert(build.binary(operator, left, right), type);
  }
  const bitwise = operator === '&&' ? '&' : '|';
  return build.binary(bitwise, compareWithZero('!=', left), compareWithZero('!=', right));
}

function lowerConversion(builder: Builder, source: Typed.Conversion, type: Type): Expression {
  if (source.conversion === 'void') {
    lowerEffects(builder, source.operand);
    return build.NO_VALUE;
  }
  if (source.conversion === 'nullPointer') return build.constant(type, 0);
  const folded = foldAwayDouble(source);
  if (folded) return folded;
  const operand = lowerValue(builder, source.operand);
  switch (source.conversion) {
    case 'numeric':
      return convertNumber(builder, operand, source);
    case 'splat':
      return build.vector(type, [operand]);
    case 'reinterpret':
      return build.reinterpret(operand, type);
    case 'pointer':
    case 'sampler':
      return operand;
    case 'pointerToInteger':
      if (type === scalarTypes.bool) {
        return build.binary('!=', operand, build.constant(operand.type, 0));
      }
      return build.convert(build.convert(operand, scalarTypes.ulong), type);
    case 'integerToPointer':
      if (operand.type.size < 8 && evaluateConstant(source.operand) === undefined) {
        fail(
          source.span,
          'a pointer does not fit in fewer than 64 bits',
          'Keep it in a uintptr_t.',
        );
      }
      return build.convert(build.convert(operand, scalarTypes.ulong), type);
  }
}

/** A constant that only passes through `double`, such as `(float)M_PI`, needs no such device. */
function foldAwayDouble(source: Typed.Conversion): Expression | undefined {
  const from = source.operand.type;
  if (!isNumeric(from) || elementOf(from) !== scalarTypes.double) return undefined;
  const value = evaluateConstant(source);
  return value === undefined || typeof value === 'object'
    ? undefined
    : build.constant(source.type, value);
}
