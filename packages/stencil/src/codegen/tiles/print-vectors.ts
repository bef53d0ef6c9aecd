/** Graphs as straight statements on vectors of cells. Where those lie is the caller's to say. */
import type { Node, NodeOf, Table } from '../../ir/graph/node.js';
import { foldGraph, inOrder } from '../../ir/graph/walk.js';
import { C_TYPES } from '../../ir/graph/literals.js';
import { isComputation, printComputation, type Computation } from '../expression.js';
import { fieldName, tableName } from '../signature.js';
import { wraps } from '../../ir/reach.js';
import { AXIS_NAMES, range, type Axis } from '../../ir/space.js';
import { plus, printPlace, spellOffset } from '../places.js';
import type { Result } from './band.js';
import type { TilePlan } from './plan.js';
import {
  asVector,
  printVectorComputation,
  vectorTypeOf,
  type Operand,
} from './vector-expression.js';

export interface Memory<Target = Result> {
  /** Whether the vector may lie at or beyond the end of a row. */
  readonly isAtEdge: boolean;
  load(read: NodeOf<'read'>): string;
  store(result: Target, value: string): string[];
}

export interface Statements {
  /** These hold for a whole row. A compiler would not move a call such as `sin(t)` out of the loop. */
  readonly scalars: readonly string[];
  readonly vectors: readonly string[];
  nameOf(node: Node): string;
}

const scalar = (text: string): Operand => ({ text, isVector: false });

function printPlaces({ model, lanes, march }: TilePlan, axis: Axis, isAtEdge: boolean): Operand {
  if (axis > march) return scalar('0');
  if (axis > 0) return scalar(printPlace(model, axis, AXIS_NAMES[axis]));
  const mayOverhang = isAtEdge && wraps(model, 0);
  const places = range(lanes).map((lane) =>
    mayOverhang ? printPlace(model, 0, plus('x', lane)) : lane,
  );
  return {
    text: `(int${lanes})(${places.join(', ')})${mayOverhang ? '' : ' + x'}`,
    isVector: true,
  };
}

function printNode(
  plan: TilePlan,
  node: Node,
  operands: Operand[],
  memory: Memory<never>,
): Operand {
  if (isComputation(node)) {
    const nameOf = (table: Table): string => tableName(plan.pass, table);
    if (operands.some(({ isVector }) => isVector)) {
      return { text: printVectorComputation(node, operands, plan.lanes, nameOf), isVector: true };
    }
    const texts = operands.map(({ text }) => text);
    return scalar(printComputation(node, texts, nameOf));
  }
  switch (node.kind) {
    case 'read':
      return { text: memory.load(node), isVector: true };
    case 'place':
      return printPlaces(plan, node.axis, memory.isAtEdge);
    case 'step':
      return scalar('time_step');
    default:
      throw new TypeError(`The tiles schedule cannot run a ${node.kind} node.`);
  }
}

/** A graph of places, as one expression: for a band's first row, or with no prefix for the row at hand. */
export function printForRow({ model, pass }: TilePlan, root: Node, prefix = 'first_'): string {
  return foldGraph<string>([root], (node, operands) =>
    node.kind === 'place'
      ? printPlace(model, node.axis, prefix + AXIS_NAMES[node.axis])
      : `(${printComputation(node as Computation, operands, (table) => tableName(pass, table))})`,
  )(root);
}

/**
 * Each result is stored as soon as it is known, to free its register.
 * @param known Vectors that need not be computed.
 */
export function printVectors<Target extends Pick<Result, 'value'>>(
  plan: TilePlan,
  results: readonly Target[],
  memory: Memory<Target>,
  known: ReadonlyMap<Node, string> = new Map(),
): Statements {
  const { model, lanes } = plan;
  const scalars: string[] = [];
  const vectors: string[] = [];
  const spellings = new Map<Node, Operand>();
  for (const [node, text] of known) spellings.set(node, { text, isVector: true });
  const needed = new Set(results.map(({ value }) => value));
  for (const node of inOrder(needed).reverse()) {
    if (needed.has(node) && !known.has(node)) for (const each of node.operands) needed.add(each);
  }
  const declare = (node: Node): Operand => {
    const operands = node.operands.map((each) => spellings.get(each)!);
    const { text, isVector } = printNode(plan, node, operands, memory);
    if (isComputation(node) && operands.length === 0) return scalar(text);
    const name =
      node.kind === 'read'
        ? [fieldName(model, node.field), ...node.offset.map(spellOffset)].join('_')
        : `t${scalars.length + vectors.length}`;
    const type = isVector ? vectorTypeOf(node.type, lanes) : C_TYPES[node.type];
    (isVector ? vectors : scalars).push(`${type} ${name} = ${text};`);
    return { text: name, isVector };
  };
  for (const result of results) {
    const { value } = result;
    for (const node of inOrder([value])) {
      if (needed.has(node) && !spellings.has(node)) spellings.set(node, declare(node));
    }
    vectors.push(...memory.store(result, asVector(spellings.get(value)!, value.type, lanes)));
  }
  return { scalars, vectors, nameOf: (node) => spellings.get(node)!.text };
}
