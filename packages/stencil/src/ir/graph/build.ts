/** Makes nodes. Equal nodes are one object, constants fold, and no rewrite here changes a bit. */
import { ZERO, type Axis, type Vector } from '../space.js';
import { applyBuiltIn, applyOperator, fit, isOnHost } from './arithmetic.js';
import {
  isFloat,
  isOperation,
  operand,
  type Action,
  type Deposit,
  type Node,
  type Operator,
  type Table,
  type Value,
  type ValueType,
} from './node.js';
import { foldGraph } from './walk.js';

const COMPARISONS: readonly Operator[] = ['less', 'lessEqual', 'equal', 'notEqual'];

const FIXED_KINDS: readonly Action['kind'][] = ['constant', 'param', 'operation', 'lookup'];

let nextId = 0;
const ids = new WeakMap<Table | Deposit, number>();

function idOf(subject: Table | Deposit): number {
  if (!ids.has(subject)) ids.set(subject, nextId++);
  return ids.get(subject)!;
}

// Held weakly, so that a process that analyses many stencils does not grow.
const known = new Map<string, WeakRef<Node>>();
const forgetting = new FinalizationRegistry<string>((key) => {
  if (!known.get(key)?.deref()) known.delete(key);
});

/** Equal for equal actions. */
export function keyOf(action: Action): string {
  switch (action.kind) {
    case 'constant':
      return Object.is(action.value, -0) ? '-0' : String(action.value);
    case 'lookup':
      return `lookup ${idOf(action.table)}`;
    case 'deposit':
      return `deposit ${idOf(action.deposit)}`;
    case 'operation':
      return action.operator;
    case 'call':
    case 'monitor':
    case 'param':
      return `${action.kind} ${action.name}`;
    case 'read':
    case 'current':
      return `${action.kind} ${action.field} ${action.offset}`;
    case 'place':
    case 'size':
      return `${action.kind} ${action.axis}`;
    case 'step':
    case 'gather':
      return action.kind;
    case 'point':
      return `point ${action.part} ${action.count ?? ''}`;
    case 'uniform':
      return `uniform ${action.index} ${action.name}`;
    case 'loopResult':
      return `${action.kind} ${action.index}`;
    case 'loop':
      return `loop ${action.depth}`;
    case 'loopVariable':
      return `loopVariable ${action.depth} ${action.index}`;
  }
}

function isFixedBy(action: Action, operands: readonly Node[]): boolean {
  if (!operands.every((node) => node.isFixed)) return false;
  if (action.kind !== 'call') return FIXED_KINDS.includes(action.kind);
  return isOnHost(
    action.name,
    operands.map((node) => node.type),
  );
}

/** A node as given, with no folding. */
export function make(action: Action, type: ValueType, operands: readonly Node[] = []): Node {
  const key = `${keyOf(action)} ${type} ${operands.map((node) => node.id)}`;
  const existing = known.get(key)?.deref();
  if (existing) return existing;
  let loops = operands.reduce((mask, node) => mask | node.loops, 0);
  if (action.kind === 'loopVariable') loops = 1 << action.depth;
  if (action.kind === 'loop') loops &= ~(1 << action.depth);
  const isFixed = isFixedBy(action, operands);
  // In V8, properties that follow a spread make it several times slower than this.
  const node: Node = Object.assign({}, action, { id: nextId++, type, operands, loops, isFixed });
  known.set(key, new WeakRef(node));
  forgetting.register(node, key);
  return node;
}

export function constant(type: ValueType, value: Value): Node {
  return make({ kind: 'constant', value: fit(type, value) }, type);
}

export function place(axis: Axis): Node {
  return make({ kind: 'place', axis }, 'i32');
}

/** The grid's size along an axis, and some cells more. */
export function sizePlus(axis: Axis, cells = 0): Node {
  return operation('add', make({ kind: 'size', axis }, 'i32'), constant('i32', cells));
}

export function param(name: string, value: Node): Node {
  return make({ kind: 'param', name }, value.type, [value]);
}

export function uniform(type: ValueType, index: number, name: string): Node {
  return make({ kind: 'uniform', index, name }, type);
}

export function read(type: ValueType, field: number, offset: Vector): Node {
  return make({ kind: 'read', field, offset }, type);
}

export function current(type: ValueType, field: number, offset: Vector = ZERO): Node {
  return make({ kind: 'current', field, offset }, type);
}

/** The value of a constant node, and otherwise undefined. */
export function valueOf(node: Node | undefined): Value | undefined {
  return node?.kind === 'constant' ? node.value : undefined;
}

function valuesOf(nodes: readonly Node[]): Value[] | undefined {
  const values = nodes.map(valueOf);
  return values.every((value) => value !== undefined) ? values : undefined;
}

/** The last of `count` indices into a table, as code may know it. */
export function lastIndex(table: Table, count = table.values.length, stride = 1): Node {
  const last = constant('i32', count - 1);
  return table.isData ? param(`${table.name} last ${stride}`, last) : last;
}

export function lookup(table: Table, index: Node, last = lastIndex(table)): Node {
  const position = table.isData ? undefined : valueOf(index);
  if (position === undefined) return make({ kind: 'lookup', table }, table.type, [index, last]);
  const clamped = Math.max(0, Math.min(Number(position), table.values.length - 1));
  return constant(table.type, table.values[clamped] ?? 0);
}

export function call(name: string, type: ValueType, operands: readonly Node[]): Node {
  const values = valuesOf(operands);
  const folded = values && applyBuiltIn(name, type, values);
  return folded === undefined
    ? make({ kind: 'call', name }, type, operands)
    : constant(type, folded);
}

function simplified(operator: Operator, type: ValueType, operands: Node[]): Node | undefined {
  const [a, b, c] = operands as [Node, Node?, Node?];
  const is = (node: Node | undefined, value: number): boolean => Number(valueOf(node)) === value;
  const otherThan = (value: number): Node | undefined =>
    is(b, value) ? a : is(a, value) ? b : undefined;
  switch (operator) {
    case 'select':
      if (a.kind === 'constant' || b === c) return is(a, 0) ? c : b;
      return isOperation(a, 'not') && b && c ? select(operand(a, 0), c, b) : undefined;
    case 'multiply':
      return otherThan(1);
    case 'divide':
      return is(b, 1) ? a : undefined;
    case 'add':
      return isFloat(type) ? undefined : otherThan(0);
    case 'and':
    case 'or': {
      if (type !== 'bool') return undefined;
      const decisive = Number(operator === 'or');
      if (is(a, decisive) || is(b, decisive)) return constant(type, decisive);
      return a === b ? a : otherThan(1 - decisive);
    }
    case 'not':
    case 'negate':
      return isOperation(a, operator) ? operand(a, 0) : undefined;
    case 'bitcast':
      return a.type === type ? a : undefined;
    case 'convert': {
      if (a.type === type) return a;
      const wasWidened = isOperation(a, 'convert') && (a.type === 'f64' || type === 'bool');
      const isExact = type !== 'i64' && type !== 'u64';
      return wasWidened && isExact && operand(a, 0).type === type ? operand(a, 0) : undefined;
    }
    default:
      return undefined;
  }
}

function typedOperation(operator: Operator, type: ValueType, operands: Node[]): Node {
  const values = valuesOf(operands);
  const from = operands[0]?.type ?? type;
  if (values) return constant(type, applyOperator(operator, from, type, values));
  return (
    simplified(operator, type, operands) ?? make({ kind: 'operation', operator }, type, operands)
  );
}

export function operation(
  operator: Exclude<Operator, 'select' | 'convert' | 'bitcast'>,
  first: Node,
  ...others: Node[]
): Node {
  const type = COMPARISONS.includes(operator) ? 'bool' : first.type;
  return typedOperation(operator, type, [first, ...others]);
}

export function select(condition: Node, ifTrue: Node, ifFalse: Node): Node {
  return typedOperation('select', ifTrue.type, [condition, ifTrue, ifFalse]);
}

export function convert(type: ValueType, node: Node): Node {
  return typedOperation('convert', type, [node]);
}

export function bitcast(type: ValueType, node: Node): Node {
  return typedOperation('bitcast', type, [node]);
}

/** The same action on other operands. */
export function rebuild(node: Node, operands: Node[]): Node {
  if (operands.every((replacement, index) => replacement === node.operands[index])) return node;
  if (node.kind === 'operation') return typedOperation(node.operator, node.type, operands);
  if (node.kind === 'call') return call(node.name, node.type, operands);
  if (node.kind === 'lookup' && operands[0]) return lookup(node.table, operands[0], operands[1]);
  return make(node, node.type, operands);
}

/** The graph with each node for which `replace` returns another swapped for that one. */
export function substitute(root: Node, replace: (node: Node) => Node | undefined): Node {
  return foldGraph<Node>(
    [root],
    (node, operands) => replace(node) ?? rebuild(node, operands),
  )(root);
}

/**
 * The graphs with each largest part that is fixed, but no constant, swapped for another node.
 * `replace` is also told what uses the part.
 */
export function replaceFixed(
  roots: readonly Node[],
  replace: (part: Node, user?: Node) => Node,
): Node[] {
  const swapped = (node: Node, user?: Node): Node =>
    node.isFixed && node.kind !== 'constant' ? replace(node, user) : node;
  const result = foldGraph<Node>(roots, (node, operands) => {
    if (node.isFixed) return node;
    const replaced = node.operands.map((old, index) =>
      old.isFixed ? swapped(old, node) : operands[index]!,
    );
    return rebuild(node, replaced);
  });
  return roots.map((root) => (root.isFixed ? swapped(root) : result(root)));
}

/** Like `substitute`, for a settled graph. It folds no function or `fma`, which a device may round otherwise. */
export function specialise(root: Node, replace: (node: Node) => Node | undefined): Node {
  return foldGraph<Node>([root], (node, operands) => {
    const isForDevice = node.kind === 'call' || isOperation(node, 'fma');
    return (
      replace(node) ?? (isForDevice ? make(node, node.type, operands) : rebuild(node, operands))
    );
  })(root);
}
