import type * as Typed from '../check/typed.js';
import type { ScalarValue } from '../check/typed.js';
import { isComparison } from '../lex/operators.js';
import { elementOf, isNumeric, widthOf, type NumericType } from '../types/types.js';
import { reinterpretLanes } from './bytes.js';
import { convertScalar, foldBinary, foldUnary, isTrue } from './scalar.js';

type Lanes = readonly ScalarValue[];

/**
 * The value of a scalar or vector expression, if it is known at compile time and has no side
 * effects. It sees through `const` variables and tables, but calls no functions.
 */
export function evaluateConstant(
  expression: Typed.Expression,
): ScalarValue | ScalarValue[] | undefined {
  const lanes = evaluate(expression);
  return lanes && (expression.type.kind === 'vector' ? [...lanes] : lanes[0]);
}

/** Each initializer is evaluated once, or a chain of constants would take exponential time. */
const initializerValues = new WeakMap<Typed.Expression, Lanes | undefined>();

/** Evaluates an initializer and remembers the result for the variable's uses. */
export function evaluateInitializer(initializer: Typed.Expression): Lanes | undefined {
  if (initializerValues.has(initializer)) return initializerValues.get(initializer);
  // While it is being evaluated, an initializer that names its own variable finds this.
  initializerValues.set(initializer, undefined);
  const lanes = evaluate(initializer);
  initializerValues.set(initializer, lanes);
  return lanes;
}

function evaluate(expression: Typed.Expression): Lanes | undefined {
  const { type } = expression;
  if (!isNumeric(type)) return undefined;
  switch (expression.kind) {
    case 'constant':
      return [expression.value];
    case 'variable':
    case 'member':
      return readStored(expression, type);
    case 'index': {
      if (expression.base.type.kind !== 'vector') return readStored(expression, type);
      const lane = evaluate(expression.index);
      return lane && pickLanes(expression.base, [Number(lane[0])]);
    }
    case 'swizzle':
      return pickLanes(expression.base, expression.lanes);
    case 'vector':
      return concatenate(expression.parts);
    case 'unary':
      return evaluateUnary(expression);
    case 'binary':
      return evaluateBinary(expression);
    case 'logical':
      return evaluateLogical(expression);
    case 'conditional':
      return evaluateConditional(expression);
    case 'conversion':
      return evaluateConversion(expression, type);
    default:
      return undefined;
  }
}

function readStored(place: Typed.Expression, type: NumericType): Lanes | undefined {
  const stored = storedIn(place);
  if (stored !== 'zero') return stored && evaluateInitializer(stored);
  return new Array<ScalarValue>(widthOf(type)).fill(convertScalar(0, elementOf(type)));
}

/** The part of a constant variable's initializer that a place names. */
function storedIn(place: Typed.Expression): Typed.Expression | 'zero' | undefined {
  if (place.kind === 'variable') return place.variable.constantInitializer;
  if (place.kind !== 'index' && place.kind !== 'member') return undefined;
  const whole = storedIn(place.base);
  const index = whole && partIndex(place);
  if (!whole || index === undefined) return undefined;
  if (whole === 'zero') return whole;
  if (whole.kind !== 'aggregate') return undefined;
  const { entries, type } = whole;
  const entry =
    entries[index]?.index === index ? entries[index] : entries.find((each) => each.index === index);
  const isOtherMemberOfUnion = type.kind === 'record' && type.isUnion && entries.length > 0;
  return entry?.value ?? (isOtherMemberOfUnion ? undefined : 'zero');
}

function partIndex(place: Typed.Index | Typed.MemberAccess): number | undefined {
  const { type } = place.base;
  if (place.kind === 'member') {
    return type.kind === 'record' ? type.members.indexOf(place.member) : undefined;
  }
  const index = Number(evaluate(place.index)?.[0]);
  return type.kind === 'array' && index >= 0 && index < type.length ? index : undefined;
}

function pickLanes(base: Typed.Expression, picks: readonly number[]): Lanes | undefined {
  const lanes = evaluate(base);
  if (!lanes || picks.some((pick) => lanes[pick] === undefined)) return undefined;
  return picks.map((pick) => lanes[pick]!);
}

function concatenate(parts: readonly Typed.Expression[]): Lanes | undefined {
  const lanes: ScalarValue[] = [];
  for (const part of parts) {
    const partLanes = evaluate(part);
    if (!partLanes) return undefined;
    lanes.push(...partLanes);
  }
  return lanes;
}

/** In a vector, true is -1. */
function asResult(truths: Lanes, { type }: Typed.Expression): Lanes {
  if (type.kind !== 'vector') return truths;
  return truths.map((truth) => convertScalar(isTrue(truth) ? -1 : 0, type.element));
}

function evaluateUnary(expression: Typed.Unary): Lanes | undefined {
  const { operator, operand } = expression;
  const element = elementOf(operand.type as NumericType);
  const lanes = evaluate(operand)?.map((lane) => foldUnary(operator, element, lane));
  return lanes && operator === '!' ? asResult(lanes, expression) : lanes;
}

function evaluateBinary(expression: Typed.Binary): Lanes | undefined {
  // Long chains lean left, so the right side gives the quicker "no".
  const right = evaluate(expression.right);
  const left = right && evaluate(expression.left);
  if (!right || !left) return undefined;
  const element = elementOf(expression.left.type as NumericType);
  const { operator } = expression;
  const lanes = left.map((lane, index) => foldBinary(operator, element, lane, right[index]!));
  if (!lanes.every((lane) => lane !== undefined)) return undefined;
  const givesTruth = isComparison(operator) || operator === '&&' || operator === '||';
  return givesTruth ? asResult(lanes, expression) : lanes;
}

function evaluateLogical({ operator, left, right }: Typed.Logical): Lanes | undefined {
  const first = evaluate(left);
  if (!first) return undefined;
  return isTrue(first[0]!) === (operator === '||') ? first : evaluate(right);
}

function evaluateConditional({
  condition,
  whenTrue,
  whenFalse,
}: Typed.Conditional): Lanes | undefined {
  const mask = evaluate(condition);
  if (!mask) return undefined;
  if (condition.type.kind !== 'vector') return evaluate(isTrue(mask[0]!) ? whenTrue : whenFalse);
  const bits = 8 * condition.type.element.size;
  const ifSet = evaluate(whenTrue);
  const ifClear = evaluate(whenFalse);
  if (!ifSet || !ifClear) return undefined;
  return mask.map(
    (lane, index) => (BigInt.asIntN(bits, BigInt(lane)) < 0n ? ifSet : ifClear)[index]!,
  );
}

function evaluateConversion(
  { conversion, operand }: Typed.Conversion,
  to: NumericType,
): Lanes | undefined {
  const lanes = evaluate(operand);
  if (!lanes) return undefined;
  const from = operand.type as NumericType;
  if (conversion === 'reinterpret') return reinterpretLanes(lanes, from, to);
  if (conversion === 'splat') return new Array<ScalarValue>(widthOf(to)).fill(lanes[0]!);
  return [convertScalar(lanes[0]!, elementOf(to), elementOf(from))];
}
