/** Expressions that name objects: finding, reading and assigning them. */
import type { Type, Typed } from '@halocline/compiler';
import { constant, convert, operation, valueOf } from '../../ir/graph/build.js';
import { isOperation, operand, type Node } from '../../ir/graph/node.js';
import { foldGraph, inOrder } from '../../ir/graph/walk.js';
import {
  castTo,
  cellAt,
  cellCount,
  int,
  isUnsignedTwin,
  laneTypeOf,
  offsetOfPart,
  zeroOf,
  type Cells,
} from './cells.js';
import { allowWrapping, checkedArithmetic, checkedIndex, claimFits } from './claims.js';
import { evaluate, evaluateScalar } from './expressions.js';
import type { Machine } from './machine.js';
import { addressIn, load, shifted, store, type Address } from './memory.js';
import { roundToEven } from './operators.js';
import { refuse } from './refusal.js';
import { claimSign } from './signs.js';

/** An object, or some lanes of a vector. */
interface Target {
  readonly address: Address;
  readonly type: Type;
  readonly lanes?: readonly number[];
}

const startOf = (object: number): Address => ({ object: int(object), offset: int(0) });

function addressOfVariable(machine: Machine, variable: Typed.Variable): Address {
  const number = machine.numberOf(variable, variable.name);
  const object = machine.objects[number];
  if (object && variable.scope === 'program' && variable.constantInitializer) {
    object.contents ??=
      machine.environment.useGlobal(variable) ?? evaluate(machine, variable.constantInitializer);
  } else if (!machine.live.memory.has(number)) {
    // A jump has passed over its declaration.
    machine.define(variable, zeroOf(variable.type, variable.span));
  }
  return startOf(number);
}

function addressOfTemporary(machine: Machine, owner: object, cells: Cells): Address {
  const number = machine.numberOf(owner, 'this value');
  machine.live.memory.set(number, cells);
  return startOf(number);
}

/** `count` elements on from an address. */
export function advanced(address: Address, element: Type, count: Node): Address {
  return shifted(address, operation('multiply', convert('i32', count), int(cellCount(element))));
}

function addressOfElement(machine: Machine, { base, index, type }: Typed.Index): Address {
  const start =
    base.type.kind === 'pointer' ? addressIn(evaluate(machine, base)) : addressOf(machine, base);
  const contents = machine.objects[Number(valueOf(start.object))]?.contents;
  // The host can pick from a constant array, but which variable is meant shapes the code.
  const given = evaluateScalar(machine, index);
  const position = contents ? given : machine.pin(given);
  if (base.type.kind === 'pointer') return advanced(start, type, position);
  const known = valueOf(position);
  const stride = cellCount(type);
  const length = cellCount(base.type) / stride;
  const name = variableUnder(base)?.name ?? 'the array';
  if (known !== undefined && (known < 0 || known >= length)) {
    refuse(index.span, `index ${known} is outside ${name}`, `Use 0 to ${length - 1}.`);
  }
  const axis = { name, length, stride, contents };
  return advanced(start, type, checkedIndex(machine, position, axis, index.span));
}

export function addressOf(machine: Machine, expression: Typed.Expression): Address {
  switch (expression.kind) {
    case 'variable':
      return addressOfVariable(machine, expression.variable);
    case 'dereference':
      return addressIn(evaluate(machine, expression.pointer));
    case 'index':
      return addressOfElement(machine, expression);
    case 'member': {
      const { base, member } = expression;
      const index = base.type.kind === 'record' ? base.type.members.indexOf(member) : 0;
      return shifted(addressOf(machine, base), int(offsetOfPart(base.type, index)));
    }
    default:
      return addressOfTemporary(machine, expression, evaluate(machine, expression));
  }
}

function variableUnder(expression: Typed.Expression): Typed.Variable | undefined {
  if (expression.kind === 'variable') return expression.variable;
  return 'base' in expression ? variableUnder(expression.base) : undefined;
}

function fieldUnder(machine: Machine, expression: Typed.Expression): Typed.Variable | undefined {
  const variable = variableUnder(expression);
  return variable && machine.fields.has(variable) ? variable : undefined;
}

export function readObject(machine: Machine, expression: Typed.Expression): Cells {
  return load(machine, addressOf(machine, expression), expression.type, expression.span);
}

/** `.hi` and `.odd` of three lanes name a fourth, which may hold anything. */
export function pickLanes(vector: Cells, lanes: readonly number[]): Cells {
  return lanes.map((lane) => vector[lane] ?? cellAt(vector, 0));
}

function targetOf(machine: Machine, expression: Typed.Expression): Target {
  if (expression.kind === 'index' && expression.base.kind === 'swizzle') {
    refuse(expression.span, 'a stencil cannot assign to an element of a swizzle');
  }
  if (expression.kind !== 'swizzle') {
    return { address: addressOf(machine, expression), type: expression.type };
  }
  const vector = targetOf(machine, expression.base);
  return { ...vector, lanes: expression.lanes.map((lane) => vector.lanes?.[lane] ?? lane) };
}

type Change = Typed.Assignment | Typed.CompoundAssignment | Typed.Increment;

/** Assigns `compute(old)` to a target, and returns the old and the new value. */
function modify(
  machine: Machine,
  { target, span }: Change,
  compute: (old: Cells) => Cells,
): { before: Cells; after: Cells } {
  const { address, type, lanes } = targetOf(machine, target);
  const whole = load(machine, address, type, span);
  const before = lanes ? pickLanes(whole, lanes) : whole;
  const after = compute(before);
  const merged = lanes ? whole.map((old, lane) => after[lanes.indexOf(lane)] ?? old) : after;
  store(machine, address, merged, span);
  return { before, after };
}

/** `u = 2 * u - before + ...; before = u;` loses the very value that `before` is there to keep. */
function refuseLostHistory(
  machine: Machine,
  { target, value }: Typed.Assignment,
  cells: Cells,
): void {
  const [kept, source] = [target, value].map((side) => fieldUnder(machine, side));
  if (!kept || !source || kept === source) return;
  const [before = [], own = []] = [kept, source].map((field) => machine.fields.get(field));
  const using = (starts: Cells): ((node: Node) => boolean) =>
    foldGraph<boolean>(cells, (node, operands) => starts.includes(node) || operands.includes(true));
  const [usesBefore, usesOwn] = [using(before), using(own)];
  const subtractsBefore = (node: Node): boolean =>
    isOperation(node, 'subtract') && usesBefore(operand(node, 1)) && !usesOwn(operand(node, 1));
  if (!cells.some(usesOwn) || !inOrder(cells).some(subtractsBefore)) return;
  refuse(
    value.span,
    `${source.name} has been assigned, so ${kept.name} would get its new value here`,
    `For the old value, read ${source.name} at offset 0, as in ${source.name}(0, 0). For the new one, use a local.`,
  );
}

/** Converts for a target. Unlike C's variables, an integer field rounds. */
function convertFor(machine: Machine, target: Typed.Expression, value: Node): Node {
  const type = laneTypeOf(target.type);
  const rounds = type.category !== 'float' && fieldUnder(machine, target);
  claimFits(machine, value, type, target.span);
  return castTo(type, rounds ? roundToEven(value) : value);
}

export function withoutImplicitConversion(expression: Typed.Expression): Typed.Expression {
  const isImplicit =
    expression.kind === 'conversion' &&
    expression.conversion === 'numeric' &&
    expression.isImplicit;
  return isImplicit ? expression.operand : expression;
}

export function assign(machine: Machine, assignment: Typed.Assignment): Cells {
  const { target, value } = assignment;
  const source = withoutImplicitConversion(value);
  if (isUnsignedTwin(target.type, source.type) && !fieldUnder(machine, target))
    allowWrapping(machine, source);
  const cells = evaluate(machine, source);
  refuseLostHistory(machine, assignment, cells);
  if (value.type.kind === 'scalar' && value.type.category === 'float')
    claimSign(machine, source, cells);
  const converted = source === value ? cells : [convertFor(machine, target, cellAt(cells, 0))];
  return modify(machine, assignment, () => converted).after;
}

export function movePointer(pointer: Cells, type: Type, operator: string, count: Node): Cells {
  const signed = operator === '-' ? operation('negate', convert('i32', count)) : count;
  const element = type.kind === 'pointer' ? type.target : type;
  const { object, offset } = advanced(addressIn(pointer), element, signed);
  return [object, offset];
}

export function assignCompound(machine: Machine, assignment: Typed.CompoundAssignment): Cells {
  const { target, operator, operationType } = assignment;
  if (operator === '&' || operator === '^') allowWrapping(machine, assignment.value);
  const value = evaluate(machine, assignment.value);
  return modify(machine, assignment, (old) => {
    if (target.type.kind === 'pointer') {
      return movePointer(old, target.type, operator, cellAt(value, 0));
    }
    const type = laneTypeOf(operationType);
    return old.map((lane, index) => {
      const result = checkedArithmetic(machine, assignment, operator, type, [
        castTo(type, lane),
        cellAt(value, index),
      ]);
      return convertFor(machine, target, result);
    });
  }).after;
}

export function increment(machine: Machine, expression: Typed.Increment): Cells {
  const { type, isPrefix } = expression;
  const operator = expression.operator === '++' ? '+' : '-';
  const { before, after } = modify(machine, expression, (old) => {
    if (type.kind === 'pointer') return movePointer(old, type, operator, int(1));
    return old.map((lane) => {
      const promoted = lane.type === 'bool' ? convert('i32', lane) : lane;
      const one = constant(promoted.type, 1);
      return convert(
        lane.type,
        checkedArithmetic(machine, expression, operator, laneTypeOf(type), [promoted, one]),
      );
    });
  });
  return isPrefix ? after : before;
}
