/**
 * The dataflow graph: what is computed for one cell, with nothing about how. Nodes are scalar, pure
 * and total, so a schedule may evaluate any of them at any time. Every rounding is explicit, which
 * is why all schedules give the same bits.
 */
import type { Axis, Vector } from '../space.js';

export type ValueType = 'bool' | 'i32' | 'u32' | 'i64' | 'u64' | 'f32' | 'f64';

/** A `bigint` for the 64-bit integers, 0 or 1 for `bool`. */
export type Value = number | bigint;

export interface Table {
  readonly name: string;
  readonly type: 'i32' | 'u32' | 'f32' | 'f64';
  readonly values: Int32Array | Uint32Array | Float32Array | Float64Array;
  /** Its values and its length may change with no build, so none is folded into code. */
  readonly isData?: boolean;
}

/**
 * Operands and result share one type, except that comparisons give `bool`, `select` takes a `bool`
 * first, and `convert` and `bitcast` change the type.
 *
 * - Integers wrap. An integer `divide` by zero gives the dividend, a `remainder` 0.
 * - `and`, `or`, `xor` and `not` are logical on `bool` and bitwise on integers.
 * - `convert` from floating point to an integer truncates and saturates, and NaN becomes 0.
 */
export type Operator =
  | 'add'
  | 'subtract'
  | 'multiply'
  | 'divide'
  | 'remainder'
  | 'negate'
  | 'fma'
  | 'and'
  | 'or'
  | 'xor'
  | 'not'
  | 'shiftLeft'
  | 'shiftRight'
  | 'less'
  | 'lessEqual'
  | 'equal'
  | 'notEqual'
  | 'select'
  | 'convert'
  | 'bitcast';

/** What some points add to a cell of one field, one after another. */
export interface Deposit {
  readonly field: number;
  /** The cell after one point, as a stage of sources has it. */
  readonly value: Node;
  /** Where the node of the cell's row lies in the tree. */
  readonly row: Node;
  /** The reads, places and other numbers that those two take. The field's own cell and `x` come first. */
  readonly leaves: readonly Node[];
  readonly tree: SourceTree;
}

/** Finds the points that have a weight at a cell. `plan/source-tree.ts` lays it out. */
export interface SourceTree {
  readonly table: Table;
  /** For each level, by how many bits `x` is shifted to pick a child. */
  readonly shifts: readonly number[];
}

/** What a node does with its operands. */
export type Action =
  | { readonly kind: 'constant'; readonly value: Value }
  /** The cell's place in the whole grid. */
  | { readonly kind: 'place'; readonly axis: Axis }
  /** The step, from 0. */
  | { readonly kind: 'step' }
  /** The whole grid's size. */
  | { readonly kind: 'size'; readonly axis: Axis }
  /** Operand: its value, unless a run gives it another. It keeps that value out of the code. */
  | { readonly kind: 'param'; readonly name: string }
  /** One of `Model.uniforms`: a kernel's argument, the same for every cell. */
  | { readonly kind: 'uniform'; readonly index: number; readonly name: string }
  /** A monitor's last value, in `next` or `until`. */
  | { readonly kind: 'monitor'; readonly name: string }
  /** A field before the stage (in a monitor, before the step), extended by its boundary rules. */
  | { readonly kind: 'read'; readonly field: number; readonly offset: Vector }
  /** In a monitor, a field after the step, extended likewise. */
  | { readonly kind: 'current'; readonly field: number; readonly offset: Vector }
  /**
   * A read at an offset that a loop computes. Operands: that offset along each axis, and the reads of
   * the two corners of the box that it lies in, which stand for it in every analysis of reach.
   */
  | { readonly kind: 'gather' }
  /**
   * In a stage that has points, of the point at hand: the number of its `set`, its `index` among
   * `count`, and its `weight` at this cell. `total` has a read of the cell as its operand, and is
   * what earlier points have made of that.
   */
  | {
      readonly kind: 'point';
      readonly part: 'set' | 'index' | 'weight' | 'total';
      readonly count?: number;
    }
  /**
   * A cell with its sources added. Operands: the mask of its row in the tree, and the values of the
   * leaves. It is only ever a stage's root.
   */
  | { readonly kind: 'deposit'; readonly deposit: Deposit }
  /** Operands: an `i32` index, and the table's last. The index is clamped, so that it is total. */
  | { readonly kind: 'lookup'; readonly table: Table }
  | { readonly kind: 'operation'; readonly operator: Operator }
  /** A pure scalar built-in of OpenCL C. */
  | { readonly kind: 'call'; readonly name: string }
  /**
   * A loop that could not be unrolled, inside `depth` others. Operands: `count` starting values, the
   * condition that is tested before each round, and `count` next values. It has no value itself.
   */
  | { readonly kind: 'loop'; readonly depth: number; readonly count: number }
  /** A variable of the enclosing loop at `depth`, at the start of a round. */
  | { readonly kind: 'loopVariable'; readonly depth: number; readonly index: number }
  /** Operand: a loop. The variable's value when that has ended. */
  | { readonly kind: 'loopResult'; readonly index: number };

export type Node = Action & {
  /** Unique in the process, and greater than that of any operand. */
  readonly id: number;
  readonly type: ValueType;
  readonly operands: readonly Node[];
  /** Bit `depth` is set where the node depends on a variable of the enclosing loop at that depth. */
  readonly loops: number;
  /** It follows from constants and params alone, so the host can work it out before the run. */
  readonly isFixed: boolean;
};

export type NodeOf<Kind extends Action['kind']> = Extract<Node, { kind: Kind }>;

export function isFloat(type: ValueType): type is 'f32' | 'f64' {
  return type === 'f32' || type === 'f64';
}

export function isOperation(node: Node, operator: Operator): boolean {
  return node.kind === 'operation' && node.operator === operator;
}

export function operand(node: Node, index: number): Node {
  const found = node.operands[index];
  if (!found) throw new RangeError(`A ${node.kind} node has no operand ${index}.`);
  return found;
}
