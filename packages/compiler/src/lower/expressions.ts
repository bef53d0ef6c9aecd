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
import type { Expression } from './ir.js';
import { lowerMemory, lowerPlace, read } from './places.js';
import { loweredType } from './support.js';
import { someExpression } from './walk.js';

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
      return lowerAddress(builder, source.operand);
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
  const isShared = variable.scope === 'program' || variable.space === 'constant';
  if (isShared && variable.constantInitializer && variable.type.kind !== 'record') {
    return lowerValue(builder, variable.constantInitializer);
  }
  return read(builder, lowerPlace(builder, source));
}

/** Taking an address reads nothing, so the object may be of any type. */
function lowerAddress(builder: Builder, operand: Typed.Expression): Expression {
  if (operand.kind === 'dereference') return lowerValue(builder, operand.pointer);
  if (operand.kind === 'index' && operand.base.type.kind === 'pointer') {
    const [pointer, index] = lowerInOrder(builder, [operand.base, operand.index]);
    return build.offset(pointer!, index!, operand.type.size);
  }
  return lowerMemory(builder, operand).pointer;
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

function lowerBinary(builder: Builder, source: Typed.Binary): Expression {
  const { operator } = source;
  const [left, right] = lowerInOrder(builder, [source.left, source.right]);
  if (operator !== '&&' && operator !== '||') {
    return build.convert(build.binary(operator, left!, right!), source.type);
  }
  const bitwise = operator === '&&' ? '&' : '|';
  return build.binary(bitwise, compareWithZero('!=', left!), compareWithZero('!=', right!));
}

function lowerLogical(builder: Builder, source: Typed.Logical): Expression {
  const left = lowerValue(builder, source.left);
  const right = builder.capture(() => lowerValue(builder, source.right));
  if (right.statements.length === 0) return build.logical(source.operator, left, right.result);
  const result = builder.temporary('holds', scalarTypes.bool, left);
  const isOpen = source.operator === '&&' ? build.read(result) : build.not(build.read(result));
  builder.add(build.when(isOpen, [...right.statements, build.assign(result, right.result)]));
  return build.read(result);
}

function lowerConditional(
  builder: Builder,
  source: Typed.Conditional,
  isUsed: boolean,
): Expression {
  if (source.condition.type.kind === 'vector') {
    const operands = lowerInOrder(builder, [source.condition, source.whenTrue, source.whenFalse]);
    return build.select(operands[0]!, operands[1]!, operands[2]!);
  }
  const condition = lowerValue(builder, source.condition);
  const first = builder.capture(() => lower(builder, source.whenTrue, isUsed));
  const second = builder.capture(() => lower(builder, source.whenFalse, isUsed));
  if (!isUsed) {
    builder.add(build.when(condition, first.statements, second.statements));
    return build.NO_VALUE;
  }
  const isPlain = [first, second].every(
    (arm) => arm.statements.length === 0 && isCheap(arm.result),
  );
  if (isPlain && source.type.kind !== 'record') {
    return build.select(condition, first.result, second.result);
  }
  const chosen = builder.temporary('chosen', first.result.type);
  builder.add(
    build.when(
      condition,
      [...first.statements, build.assign(chosen, first.result)],
      [...second.statements, build.assign(chosen, second.result)],
    ),
  );
  return build.read(chosen);
}

/** Whether an arm may be computed when it is not chosen. WGSL never traps, so only cost counts. */
function isCheap(arm: Expression): boolean {
  return !someExpression(arm, (node) => {
    if (node.kind !== 'load') return node.kind === 'call';
    const { type } = node.operands[0];
    return type.kind === 'pointer' && type.space !== 'private';
  });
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
      if (type === scalarTypes.bool)
        return build.binary('!=', operand, build.constant(operand.type, 0));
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

/** A constant that is only computed in `double`, such as `(float)M_PI`, needs no `double` device. */
function foldAwayDouble(source: Typed.Conversion): Expression | undefined {
  const from = source.operand.type;
  if (!isNumeric(from) || elementOf(from) !== scalarTypes.double) return undefined;
  const value = evaluateConstant(source);
  return value === undefined || typeof value === 'object'
    ? undefined
    : build.constant(source.type, value);
}
