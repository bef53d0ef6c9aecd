/** Interval analysis: bounds on every node of a graph, from bounds on its leaves. */
import { applyBuiltIn, applyOperator, fit } from './arithmetic.js';
import { convert, valueOf } from './build.js';
import {
  isFloat,
  isOperation,
  operand,
  type Node,
  type NodeOf,
  type Table,
  type ValueType,
} from './node.js';

/** Both ends are included. It is empty where `low` exceeds `high`. */
export interface Interval {
  readonly low: number;
  readonly high: number;
  /** Whether the value may be NaN instead. */
  readonly nan?: boolean | undefined;
}

/** Bounds that hold only where some condition does. */
export type Facts = ReadonlyMap<Node, Interval>;

export const exactly = (value: number): Interval => ({ low: value, high: value });

const EMPTY: Interval = { low: Infinity, high: -Infinity };
const ANY_FLOAT: Interval = { low: -Infinity, high: Infinity, nan: true };

export const TYPE_RANGES: Readonly<Record<ValueType, Interval>> = {
  bool: { low: 0, high: 1 },
  i32: { low: -(2 ** 31), high: 2 ** 31 - 1 },
  u32: { low: 0, high: 2 ** 32 - 1 },
  i64: { low: -(2 ** 63), high: 2 ** 63 },
  u64: { low: 0, high: 2 ** 64 },
  f32: ANY_FLOAT,
  f64: ANY_FLOAT,
};

export const contains = (outer: Interval, inner: Interval): boolean =>
  outer.low <= inner.low && inner.high <= outer.high;

export const isEmpty = ({ low, high, nan }: Interval): boolean => low > high && !nan;

export function intersection(a: Interval, b: Interval = a): Interval {
  return { low: Math.max(a.low, b.low), high: Math.min(a.high, b.high), nan: a.nan && b.nan };
}

function union(a: Interval, b: Interval): Interval {
  if (isEmpty(a) || isEmpty(b)) return isEmpty(a) ? b : a;
  return { low: Math.min(a.low, b.low), high: Math.max(a.high, b.high), nan: a.nan || b.nan };
}

function spanning(...values: number[]): Interval {
  return values.some(Number.isNaN)
    ? ANY_FLOAT
    : { low: Math.min(...values), high: Math.max(...values) };
}

const isPoint = ({ low, high, nan }: Interval): boolean => low === high && !nan;
const hasZero = ({ low, high }: Interval): boolean => low <= 0 && high >= 0;
const magnitudeOf = ({ low, high }: Interval): number => Math.max(-low, high);
const truth = (always: boolean, never: boolean): Interval => ({
  low: Number(always),
  high: Number(!never),
});

function corners(a: Interval, b: Interval, apply: (a: number, b: number) => number): Interval {
  return spanning(
    apply(a.low, b.low),
    apply(a.low, b.high),
    apply(a.high, b.low),
    apply(a.high, b.high),
  );
}

function compared(operator: string, a: Interval, b: Interval): Interval {
  const areNumbers = !a.nan && !b.nan;
  if (operator === 'less') return truth(areNumbers && a.high < b.low, a.low >= b.high);
  if (operator === 'lessEqual') return truth(areNumbers && a.high <= b.low, a.low > b.high);
  const areSame = isPoint(a) && isPoint(b) && a.low === b.low;
  const areApart = a.high < b.low || b.high < a.low;
  return operator === 'equal' ? truth(areSame, areApart) : truth(areApart, areSame);
}

function bitwise(operator: string, a: Interval, b: Interval): Interval | undefined {
  const masks = [a, b].filter(({ low }) => low >= 0).map(({ high }) => high);
  if (operator === 'and')
    return masks.length > 0 ? { low: 0, high: Math.min(...masks) } : undefined;
  const limit = 2 ** Math.ceil(Math.log2(Math.max(magnitudeOf(a), magnitudeOf(b)) + 1));
  return { low: masks.length === 2 ? 0 : -limit, high: limit - 1 };
}

/** An operation's result before it is rounded or wrapped to its type, if anything is known of it. */
export function unwrapped(
  node: NodeOf<'operation'>,
  [a = EMPTY, b = a, c = a]: readonly Interval[],
): Interval | undefined {
  const { operator, type } = node;
  const isLogical = type === 'bool';
  switch (operator) {
    case 'add':
      return spanning(a.low + b.low, a.high + b.high);
    case 'subtract':
      return spanning(a.low - b.high, a.high - b.low);
    case 'negate':
      return { low: -a.high, high: -a.low };
    case 'multiply': {
      const product = corners(a, b, (x, y) => x * y);
      const isSquare = operand(node, 0) === operand(node, 1);
      return isSquare ? { ...product, low: Math.max(product.low, 0) } : product;
    }
    case 'divide':
      if (!hasZero(b)) return corners(a, b, (x, y) => (isFloat(type) ? x / y : Math.trunc(x / y)));
      if (isFloat(type)) return undefined;
      return { low: a.low >= 0 && b.low >= 0 ? 0 : -magnitudeOf(a), high: magnitudeOf(a) };
    case 'remainder': {
      const most = Math.max(magnitudeOf(b) - 1, 0);
      const isOneTurn =
        isPoint(b) && b.low > 0 && Math.trunc(a.low / b.low) === Math.trunc(a.high / b.low);
      if (isOneTurn) return spanning(a.low % b.low, a.high % b.low);
      return {
        low: Math.max(Math.min(a.low, 0), -most),
        high: Math.min(Math.max(a.high, 0), most),
      };
    }
    case 'shiftLeft':
    case 'shiftRight':
      if (b.low < 0 || b.high >= Number(type.slice(1))) return undefined;
      return corners(a, b, (x, y) => Math.floor(x * 2 ** (operator === 'shiftLeft' ? y : -y)));
    case 'and':
      return isLogical ? { low: a.low & b.low, high: a.high & b.high } : bitwise(operator, a, b);
    case 'or':
      return isLogical ? { low: a.low | b.low, high: a.high | b.high } : bitwise(operator, a, b);
    case 'xor':
      return bitwise(operator, a, b);
    case 'not':
      return isLogical
        ? { low: 1 - a.high, high: 1 - a.low }
        : { low: -1 - a.high, high: -1 - a.low };
    case 'less':
    case 'lessEqual':
    case 'equal':
    case 'notEqual':
      return compared(operator, a, b);
    case 'select':
      return union(a.high > 0 ? b : EMPTY, a.low < 1 ? c : EMPTY);
    case 'convert': {
      if (isLogical) return compared('notEqual', a, exactly(0));
      if (isFloat(type) || !isFloat(operand(node, 0).type)) return a;
      const { low, high } = TYPE_RANGES[type];
      const held = (value: number): number => Math.max(low, Math.min(Math.trunc(value), high));
      return union({ low: held(a.low), high: held(a.high) }, a.nan ? exactly(0) : EMPTY);
    }
    case 'fma':
    case 'bitcast':
      return undefined;
  }
}

const RISING = /^(floor|ceil|trunc|round|rint|sqrt|exp|exp2|log|log2|log10|tanh|atan)$/;

function called(
  { name, type }: NodeOf<'call'>,
  [a = EMPTY, b = a]: readonly Interval[],
): Interval | undefined {
  if (RISING.test(name)) {
    const ends = spanning(...[a.low, a.high].map((end) => Number(applyBuiltIn(name, type, [end]))));
    return { ...ends, nan: ends.nan || a.nan };
  }
  if (/^f?(min|max)$/.test(name)) {
    const ends = corners(a, b, name.endsWith('min') ? Math.min : Math.max);
    // Beside NaN, these give their other argument.
    return { ...union(union(ends, a.nan ? b : EMPTY), b.nan ? a : EMPTY), nan: a.nan && b.nan };
  }
  if (name === 'fabs')
    return { low: Math.max(0, a.low, -a.high), high: magnitudeOf(a), nan: a.nan };
  if (name === 'sin' || name === 'cos') return { low: -1, high: 1, nan: true };
  return name === 'popcount' || name === 'clz' ? { low: 0, high: 64 } : undefined;
}

const tableRanges = new WeakMap<Table, Interval>();

function lookedUp(table: Table, index: Interval): Interval {
  const { values } = table;
  if (isPoint(index)) return spanning(values[Math.max(0, Math.min(index.low, values.length - 1))]!);
  let all = tableRanges.get(table);
  if (!all) {
    all = EMPTY;
    for (const value of values) all = union(all, spanning(value));
    tableRanges.set(table, all);
  }
  return all;
}

/** Beyond this, a double no longer tells whole numbers apart. */
const EXACT: Interval = { low: -Number.MAX_SAFE_INTEGER, high: Number.MAX_SAFE_INTEGER };

function folded(node: Node, operands: readonly Interval[]): Interval | undefined {
  if (!operands.every(isPoint)) return undefined;
  const values = operands.map(({ low }, index) => fit(operand(node, index).type, low));
  const value =
    node.kind === 'operation'
      ? applyOperator(node.operator, operand(node, 0).type, node.type, values)
      : node.kind === 'call'
        ? applyBuiltIn(node.name, node.type, values)
        : undefined;
  return value === undefined ? undefined : spanning(Number(value));
}

function computed(node: Node, operands: readonly Interval[]): Interval | undefined {
  if (node.kind === 'constant') return spanning(Number(node.value));
  if (node.kind === 'lookup') return lookedUp(node.table, operands[0]!);
  if (node.kind === 'call') return folded(node, operands) ?? called(node, operands);
  if (node.kind !== 'operation') return undefined;
  const result = folded(node, operands) ?? unwrapped(node, operands);
  if (!result || !isFloat(node.type) || node.operator === 'select') return result;
  const [low, high] = [result.low, result.high].map((end) => Number(fit(node.type, end)));
  const nan = result.nan || operands.some((each) => each.nan || magnitudeOf(each) === Infinity);
  return { low: low!, high: high!, nan };
}

function transferred(node: Node, operands: readonly Interval[]): Interval {
  if (!isOperation(node, 'select') && operands.some(isEmpty)) return EMPTY;
  const whole = TYPE_RANGES[node.type];
  const result = computed(node, operands);
  if (!result || isFloat(node.type)) return result ?? whole;
  return contains(whole, result) && contains(EXACT, result) ? result : whole;
}

/** How far into a select's arms its condition is followed. */
const ARM_DEPTH = 3;

/** The nearest value of a type beyond `value`, or for floating point one nearer still. */
function past(type: ValueType, value: number, direction: 1 | -1): number {
  if (!Number.isFinite(value)) return value;
  if (!isFloat(type)) return value + direction;
  return value + direction * Math.max(Math.abs(value) * 2 ** -53, Number.MIN_VALUE);
}

export class Intervals {
  private readonly known = new Map<Node, Interval>();

  /**
   * @param order Nodes, each after its operands.
   * @param ofLeaf Bounds on a place, a read or the like, where its type does not tell all.
   */
  constructor(
    order: readonly Node[],
    ofLeaf: (leaf: Node) => Interval | undefined,
    facts: Facts = new Map(),
  ) {
    for (const node of order) {
      const stated = node.operands.length === 0 ? ofLeaf(node) : undefined;
      this.known.set(
        node,
        intersection(stated ?? this.derive(node, new Map(), 0, ARM_DEPTH), facts.get(node)),
      );
    }
  }

  of(node: Node): Interval {
    return this.known.get(node) ?? TYPE_RANGES[node.type];
  }

  /** What follows where a condition holds, or where it does not. */
  assuming(condition: Node, holds = true, earlier: Facts = new Map(), depth = ARM_DEPTH): Facts {
    const facts = new Map(earlier);
    const bounds = (node: Node): Interval => this.given(node, facts, depth, 0);
    const narrow = (node: Node, interval: Interval): void => {
      facts.set(node, intersection(bounds(node), interval));
      const inner = node.operands[0];
      const isReinterpreted =
        isOperation(node, 'convert') && node.type === 'u32' && inner?.type === 'i32';
      if (isReinterpreted && contains(TYPE_RANGES.i32, bounds(node))) narrow(inner, bounds(node));
    };
    const pending: [Node, boolean][] = [[condition, holds]];
    const seen = new Set<Node>();
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [node, isTrue] = next;
      if (node.kind !== 'operation' || seen.has(node)) continue;
      seen.add(node);
      facts.set(node, exactly(Number(isTrue)));
      const [a, b = a] = node.operands as [Node, Node?];
      const { operator } = node;
      if (operator === 'not') {
        pending.push([a, !isTrue]);
      } else if (operator === (isTrue ? 'and' : 'or')) {
        pending.push([b, isTrue], [a, isTrue]);
      } else if (operator === 'less' || operator === 'lessEqual') {
        const [lesser, greater] = isTrue ? [a, b] : [b, a];
        const [below, above] = [bounds(lesser), bounds(greater)];
        const isStrict = isTrue === (operator === 'less');
        // A comparison with NaN is false whatever the other side holds.
        if (isTrue || !above.nan) {
          narrow(lesser, {
            low: -Infinity,
            high: isStrict ? past(a.type, above.high, -1) : above.high,
            nan: !isTrue,
          });
        }
        if (isTrue || !below.nan) {
          narrow(greater, {
            low: isStrict ? past(a.type, below.low, 1) : below.low,
            high: Infinity,
            nan: !isTrue,
          });
        }
      } else if (operator === (isTrue ? 'equal' : 'notEqual')) {
        narrow(a, bounds(b));
        narrow(b, bounds(a));
      } else if (
        operator === 'equal' ||
        operator === 'notEqual' ||
        (operator === 'convert' && isTrue)
      ) {
        const other = operator === 'convert' ? 0 : Number(valueOf(b));
        if (other === 0) facts.set(convert('bool', a), exactly(1));
        if (isFloat(a.type)) continue;
        const { low, high } = bounds(a);
        narrow(a, { low: low + Number(low === other), high: high - Number(high === other) });
      }
    }
    return facts;
  }

  private given(node: Node, facts: Facts, depth: number, armDepth: number): Interval {
    const known = intersection(this.of(node), facts.get(node));
    if (depth === 0 || facts.size === 0 || node.operands.length === 0 || node.kind === 'loop')
      return known;
    return intersection(known, this.derive(node, facts, depth - 1, Math.min(armDepth, depth - 1)));
  }

  private derive(node: Node, facts: Facts, depth: number, armDepth: number): Interval {
    const operands = node.operands.map((each) => this.given(each, facts, depth, armDepth));
    if (isOperation(node, 'select') && armDepth > 0 && !isPoint(operands[0]!)) {
      for (const arm of [1, 2]) {
        const inArm = this.assuming(operand(node, 0), arm === 1, facts, 0);
        operands[arm] = this.given(operand(node, arm), inArm, armDepth, armDepth);
      }
    }
    return transferred(node, operands);
  }
}
