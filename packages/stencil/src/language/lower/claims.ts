/** Notes where code relies on a rule, for analysis to prove, and builds guards where it could not. */
import type { ScalarType, Span, Syntax, Typed } from '@halocline/compiler';
import {
  call,
  constant,
  convert,
  lastIndex,
  make,
  operation,
  select,
  valueOf,
} from '../../ir/graph/build.js';
import { isOperation, operand, type Node, type Table } from '../../ir/graph/node.js';
import { inOrder } from '../../ir/graph/walk.js';
import type { Rule } from '../../ir/rules.js';
import { cellAt, int, type Cells } from './cells.js';
import { conditionOf } from './flow.js';
import type { Machine } from './machine.js';
import { arithmetic, both, either, not, smaller } from './operators.js';

export interface Claim {
  readonly rule: Rule;
  /** An index; an operation, unfolded, that must not wrap; or the `bool` that the rule is kept. */
  readonly value: Node;
  /** Holds where the code is reached. */
  readonly condition: Node;
}

/** A rule's place among those that are guarded, and how many those are. */
export interface Watch {
  readonly index: number;
  readonly count: number;
}

/** The object that holds the guard, as if it were a variable of the code. */
export const GUARD = 1;

const zeroLike = (node: Node): Node => constant(node.type, 0);
const isNegative = (node: Node): Node => operation('less', node, zeroLike(node));

function overflows(result: Node): Node {
  const [a, b = a] = result.operands as [Node, Node?];
  if (isOperation(result, 'convert')) return operation('notEqual', convert(a.type, result), a);
  if (isOperation(result, 'multiply')) {
    const sign = operation('shiftRight', result, constant(a.type, a.type === 'i32' ? 31 : 63));
    return operation('notEqual', call('mul_hi', a.type, [a, b]), sign);
  }
  const other = isOperation(result, 'add') ? operation('xor', b, result) : operation('xor', a, b);
  return isNegative(operation('and', operation('xor', a, result), other));
}

function guardOf(rule: Rule, value: Node, { index, count }: Watch): Node {
  const named = int(index + 1);
  if (rule.kind === 'overflow') return select(overflows(value), named, int(0));
  if (rule.kind !== 'index') return select(value, int(0), named);
  const like = (number: number): Node => constant(value.type, number);
  const farthest = Math.floor(2 ** 30 / (count + 1)) - 1;
  const isBelow = isNegative(value);
  const distance = select(
    isBelow,
    operation('negate', value),
    operation('subtract', value, like(rule.length)),
  );
  const fits = both(not(isNegative(distance)), operation('less', distance, like(farthest)));
  const doubled = operation('multiply', convert('i32', distance), int(2));
  const detail = select(fits, operation('add', doubled, convert('i32', not(isBelow))), int(0));
  const code = operation('add', operation('multiply', detail, int(count + 1)), named);
  return select(either(isBelow, operation('lessEqual', like(rule.length), value)), code, int(0));
}

/** The first of two guards that is not 0. */
export function firstOf(earlier: Node, later: Node): Node {
  return later === int(0) ? earlier : select(operation('equal', earlier, int(0)), later, earlier);
}

export function claim(machine: Machine, rule: Rule, value: Node): void {
  const { path, memory } = machine.live;
  machine.claims.push({ rule, value, condition: conditionOf(path) });
  const watch = machine.environment.watch(rule);
  if (watch)
    memory.set(GUARD, [firstOf(cellAt(memory.get(GUARD) ?? [], 0), guardOf(rule, value, watch))]);
}

const FADED = 1e-6;

const fading = new WeakMap<Cells | Table, Map<number, boolean>>();

/** Whether the last row along an axis of a constant array is next to nothing, as a wavelet's is. */
function fades(machine: Machine, contents: Cells | Table, length: number, stride: number): boolean {
  const known = fading.get(contents) ?? new Map<number, boolean>();
  fading.set(contents, known);
  if (!known.has(stride)) {
    const values =
      'name' in contents
        ? contents.values
        : contents.map((cell) => Number(valueOf(machine.pin(cell))));
    let [peak, last] = [0, 0];
    for (let cell = 0; cell < values.length; cell++) {
      const size = Math.abs(values[cell]!);
      peak = Math.max(peak, size);
      if (Math.floor(cell / stride) % length === length - 1) last = Math.max(last, size);
    }
    known.set(stride, last === 0 || last < FADED * peak);
  }
  return known.get(stride)!;
}

function dependsOnlyOnStep(index: Node): boolean {
  const leaves = inOrder([index]).filter((node) => node.operands.length === 0 && !node.isFixed);
  return leaves.length === 1 && leaves[0]?.kind === 'step';
}

/** An index along one axis of an array, whose elements are `stride` cells each. */
export interface Axis {
  readonly name: string;
  readonly length: number;
  readonly stride: number;
  /** Where the array is constant. */
  readonly contents?: Cells | Table | undefined;
}

/** Claims that an index lies in its array, and returns the index to use. */
export function checkedIndex(machine: Machine, index: Node, axis: Axis, span: Span): Node {
  const { name, length, stride, contents } = axis;
  const known = valueOf(index);
  if (known !== undefined && known >= 0 && known < length) return index;
  const rule = { kind: 'index', span, name, length } as const;
  if (!contents || !dependsOnlyOnStep(index)) {
    claim(machine, rule, index);
    return index;
  }
  // It is held whatever the values, so that another wavelet needs no other code.
  const last = 'name' in contents ? lastIndex(contents, length, stride) : int(length - 1);
  const held = smaller(index, convert(index.type, last));
  claim(machine, rule, fades(machine, contents, length, stride) ? held : index);
  return held;
}

const OVERFLOWING = { '+': 'add', '-': 'subtract', '*': 'multiply' } as const;

/** Only the low bits of this value are wanted, as in a hash, so the sums and products in it may wrap. */
export function allowWrapping(machine: Machine, expression: Typed.Expression): void {
  if (expression.kind !== 'binary' || !(expression.operator in OVERFLOWING)) return;
  if (machine.wrapping.has(expression)) return;
  machine.wrapping.add(expression);
  allowWrapping(machine, expression.left);
  allowWrapping(machine, expression.right);
}

/** C's arithmetic, with the claims that it neither overflows nor divides by zero. */
export function checkedArithmetic(
  machine: Machine,
  expression: Typed.Expression,
  operator: Syntax.ArithmeticOperator,
  type: ScalarType,
  [a, b]: readonly [Node, Node],
): Node {
  const result = arithmetic(operator, type, a, b);
  const { span } = expression;
  if (type.category === 'float') return result;
  if (operator === '/' || operator === '%') {
    if (!valueOf(b)) claim(machine, { kind: 'divisor', span }, convert('bool', b));
  } else if (operator in OVERFLOWING && type.category === 'signed' && type.size >= 4) {
    const name = OVERFLOWING[operator as keyof typeof OVERFLOWING];
    const [x, y] = [Number(valueOf(a)), Number(valueOf(b))];
    const exact = operator === '*' ? x * y : operator === '+' ? x + y : x - y;
    if (exact !== Number(valueOf(result)) && !machine.wrapping.has(expression)) {
      const unfolded = make({ kind: 'operation', operator: name }, a.type, [a, b]);
      claim(machine, { kind: 'overflow', span, type: type.size === 4 ? 'int' : 'long' }, unfolded);
    }
  }
  return result;
}

/** A `long` that becomes an `int` with no cast must fit. */
export function claimFits(machine: Machine, value: Node, type: ScalarType, span: Span): void {
  if (value.type !== 'i64' || type.name !== 'int') return;
  const narrowed = make({ kind: 'operation', operator: 'convert' }, 'i32', [value]);
  claim(machine, { kind: 'overflow', span, type: 'int' }, narrowed);
}

/** The way in which a loop's variable moves in a round: by steps of one sign, or not at all. */
function directionsOf(variable: Node, next: Node): Set<number> {
  const directions = new Set<number>();
  const pending = new Set([next]);
  for (const node of pending) {
    const sign = isOperation(node, 'add') ? 1 : isOperation(node, 'subtract') ? -1 : 0;
    if (isOperation(node, 'select')) {
      pending.add(operand(node, 1)).add(operand(node, 2));
    } else if (sign !== 0) {
      directions.add(sign * Math.sign(Number(valueOf(node.operands[1]))));
      pending.add(operand(node, 0));
    } else if (node !== variable) {
      directions.add(NaN);
    }
  }
  return directions;
}

/** What holds in every round for a counter that only rises, or only falls. */
export function invariantOf(first: Node, variable: Node, next: Node): Node {
  const [direction, other] = directionsOf(variable, next);
  if (variable.type !== 'i32' || !direction || other !== undefined) return constant('bool', 1);
  return direction > 0
    ? operation('lessEqual', first, variable)
    : operation('lessEqual', variable, first);
}
