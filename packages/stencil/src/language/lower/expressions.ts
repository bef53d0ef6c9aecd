/** Evaluates expressions of the typed tree to nodes. */
import { typeName, type Type, type Typed } from '@halocline/compiler';
import { sameType } from '@halocline/compiler/internal';
import { bitcast, constant, convert, operation, select, valueOf } from '../../ir/graph/build.js';
import type { Node } from '../../ir/graph/node.js';
import { callBuiltIn } from './built-ins.js';
import {
  castTo,
  cellAt,
  cellCount,
  int,
  isNarrow,
  isUnsignedTwin,
  laneTypeOf,
  nodeTypeOf,
  offsetOfPart,
  wrapTo,
  zeroOf,
  type Cells,
} from './cells.js';
import { allowWrapping, checkedArithmetic, claimFits } from './claims.js';
import { selectCells } from './flow.js';
import type { Machine } from './machine.js';
import { addressIn } from './memory.js';
import {
  addressOf,
  assign,
  assignCompound,
  increment,
  movePointer,
  pickLanes,
  readObject,
  withoutImplicitConversion,
} from './objects.js';
import { both, compare, either, hasTopBit, isArithmetic, not, truthIn } from './operators.js';
import { refuse } from './refusal.js';
import { claimSign, isUnsignedByAbs } from './signs.js';
import { inline } from './statements.js';

export function evaluateScalar(machine: Machine, expression: Typed.Expression): Node {
  return cellAt(evaluate(machine, expression), 0);
}

export function evaluate(machine: Machine, expression: Typed.Expression): Cells {
  const { type, span } = expression;
  switch (expression.kind) {
    case 'constant':
      return [constant(nodeTypeOf(expression.type), expression.value)];
    case 'string':
      return refuse(span, 'a stencil cannot use strings');
    case 'variable':
    case 'dereference':
    case 'index':
    case 'member':
      return readObject(machine, expression);
    case 'compoundLiteral':
      return evaluate(machine, expression.initializer);
    case 'swizzle':
      return pickLanes(evaluate(machine, expression.base), expression.lanes);
    case 'addressOf':
    case 'decay': {
      const { object, offset } = addressOf(machine, expression.operand);
      return [object, offset];
    }
    case 'unary':
      return evaluate(machine, expression.operand).map((lane) => applyUnary(expression, lane));
    case 'binary':
      return evaluateBinary(machine, expression);
    case 'logical':
      return [convert('i32', evaluateLogical(machine, expression))];
    case 'pointerOffset': {
      const pointer = evaluate(machine, expression.pointer);
      const count = evaluateScalar(machine, expression.offset);
      return movePointer(pointer, type, expression.operator, count);
    }
    case 'pointerDifference': {
      const { left, right } = expression;
      const end = addressIn(evaluate(machine, left)).offset;
      const distance = operation('subtract', end, addressIn(evaluate(machine, right)).offset);
      const size = left.type.kind === 'pointer' ? cellCount(left.type.target) : 1;
      return [castTo(laneTypeOf(type), operation('divide', distance, int(size)))];
    }
    case 'conditional':
      return evaluateConditional(machine, expression);
    case 'assignment':
      return assign(machine, expression);
    case 'compoundAssignment':
      return assignCompound(machine, expression);
    case 'increment':
      return increment(machine, expression);
    case 'statementExpression':
      return refuse(
        span,
        "a stencil cannot use GNU C's ({ }) or ?:",
        'Write a function, or a ? a : b.',
      );
    case 'comma':
      return expression.operands.map((operand) => evaluate(machine, operand)).at(-1) ?? [];
    case 'conversion':
      return evaluateConversion(machine, expression);
    case 'vector':
      return expression.parts.flatMap((part) => evaluate(machine, part));
    case 'aggregate': {
      const cells = [...zeroOf(type, span)];
      for (const { index, value } of expression.entries) {
        const part = evaluate(machine, value);
        cells.splice(offsetOfPart(type, index), part.length, ...part);
      }
      return cells;
    }
    case 'call':
      return evaluateCall(machine, expression);
    case 'builtin':
      return callBuiltIn(machine, expression);
  }
}

function applyUnary({ operator, type }: Typed.Unary, lane: Node): Node {
  if (operator === '!') return truthIn(type, not(convert('bool', lane)));
  return wrapTo(laneTypeOf(type), operation(operator === '-' ? 'negate' : 'not', lane));
}

function evaluateBinary(machine: Machine, expression: Typed.Binary): Cells {
  if (expression.operator === '&' || expression.operator === '^') {
    allowWrapping(machine, expression.left);
    allowWrapping(machine, expression.right);
  }
  const left = evaluate(machine, expression.left);
  const right = evaluate(machine, expression.right);
  const { operator, type } = expression;
  if (
    /^([<>]=?|\/|%)$/.test(operator) &&
    [expression.left, expression.right].every(isUnsignedByAbs)
  ) {
    claimSign(machine, expression.left, left);
    claimSign(machine, expression.right, right);
  }
  if (isArithmetic(operator)) {
    const laneType = laneTypeOf(type);
    if ((operator === '/' || operator === '%') && laneType.category !== 'float') {
      const isByZero = right.some((lane) => Number(valueOf(lane)) === 0);
      if (isByZero) refuse(expression.right.span, 'this divides an integer by zero');
    }
    return left.map((lane, index) =>
      checkedArithmetic(machine, expression, operator, laneType, [lane, cellAt(right, index)]),
    );
  }
  const truths = left.map((lane, index) => compare(operator, lane, cellAt(right, index)));
  if (expression.left.type.kind !== 'pointer') return truths.map((truth) => truthIn(type, truth));
  if (operator === '==') return [truthIn(type, truths.reduce(both))];
  return [truthIn(type, operator === '!=' ? truths.reduce(either) : cellAt(truths, 1))];
}

/** Whether an expression reads no neighbour, changes nothing and cannot fail. */
function isPlain(expression: Typed.Expression): boolean {
  switch (expression.kind) {
    case 'constant':
    case 'variable':
      return expression.type.kind === 'scalar';
    case 'unary':
    case 'conversion':
      return isPlain(expression.operand);
    case 'binary': {
      const { operator, type, left, right } = expression;
      const mayFail = isArithmetic(operator) && laneTypeOf(type).category !== 'float';
      return !mayFail && isPlain(left) && isPlain(right);
    }
    default:
      return false;
  }
}

/** A choice that params make between plain values is left to the run, and so needs no build. */
const isLeftOpen = (test: Node, ...arms: Typed.Expression[]): boolean =>
  test.isFixed && arms.every(isPlain);

function evaluateLogical(machine: Machine, { operator, left, right }: Typed.Logical): Node {
  const test = evaluateScalar(machine, left);
  if (isLeftOpen(test, right)) return compare(operator, test, evaluateScalar(machine, right));
  const first = machine.pin(test);
  let result = first;
  machine.branch(operator === '&&' ? first : not(first), () => {
    result = compare(operator, first, evaluateScalar(machine, right));
  });
  return result;
}

function evaluateConditional(machine: Machine, expression: Typed.Conditional): Cells {
  const { condition, whenTrue, whenFalse } = expression;
  const tests = evaluate(machine, condition);
  if (condition.type.kind === 'vector') {
    const { element } = condition.type;
    const [ifTrue, ifFalse] = [evaluate(machine, whenTrue), evaluate(machine, whenFalse)];
    return tests.map((test, lane) =>
      select(hasTopBit(element, test), cellAt(ifTrue, lane), cellAt(ifFalse, lane)),
    );
  }
  if (isLeftOpen(cellAt(tests, 0), whenTrue, whenFalse)) {
    const [ifTrue, ifFalse] = [evaluate(machine, whenTrue), evaluate(machine, whenFalse)];
    return selectCells(cellAt(tests, 0), ifTrue, ifFalse);
  }
  const arms: Cells[] = [];
  machine.branch(
    cellAt(tests, 0),
    () => arms.push(evaluate(machine, whenTrue)),
    () => arms.push(evaluate(machine, whenFalse)),
  );
  return arms.reduce((ifTrue, ifFalse) => selectCells(cellAt(tests, 0), ifTrue, ifFalse));
}

/** What a pointer's cells are made of, however arrays and vectors group them. */
function innermost(type: Type): Type {
  if (type.kind === 'array' || type.kind === 'vector') return innermost(type.element);
  return type;
}

function evaluateConversion(machine: Machine, expression: Typed.Conversion): Cells {
  const { type, span } = expression;
  if (isUnsignedTwin(type, expression.operand.type)) allowWrapping(machine, expression.operand);
  const cells = evaluate(machine, expression.operand);
  const from = expression.operand.type;
  switch (expression.conversion) {
    case 'numeric':
      if (laneTypeOf(type).category === 'float') claimSign(machine, expression.operand, cells);
      if (expression.isImplicit) claimFits(machine, cellAt(cells, 0), laneTypeOf(type), span);
      return [castTo(laneTypeOf(type), cellAt(cells, 0))];
    case 'splat':
      return new Array<Node>(cellCount(type)).fill(cellAt(cells, 0));
    case 'void':
    case 'nullPointer':
      return zeroOf(type, span);
    case 'reinterpret': {
      const lane = laneTypeOf(type);
      if (lane.size !== laneTypeOf(from).size) break;
      return zeroOf(type, span).map((zero, index) => {
        const bits = cells[index] ?? zero;
        return isNarrow(lane) ? wrapTo(lane, bits) : bitcast(zero.type, bits);
      });
    }
    case 'pointer':
      if (type.kind !== 'pointer' || from.kind !== 'pointer') break;
      if (sameType(innermost(type.target), innermost(from.target))) return cells;
      break;
    case 'pointerToInteger':
      if (laneTypeOf(type).category === 'bool') return [convert('bool', addressIn(cells).object)];
  }
  return refuse(
    span,
    `a stencil cannot see ${typeName(from)} as ${typeName(type)}`,
    "To see a number's bits, use as_int, as_float or the like on a value of the same size.",
  );
}

function evaluateCall(machine: Machine, { callee, args, span }: Typed.Call): Cells {
  const intrinsic = machine.environment.intrinsics.get(callee.name);
  if (intrinsic) {
    const values = args.flatMap((arg) => evaluate(machine, withoutImplicitConversion(arg)));
    return intrinsic(values, span, machine);
  }
  machine.spend(span);
  const values = args.map((arg) => evaluate(machine, arg));
  return inline(machine, callee, values);
}
