/**
 * Control flow without branches. Execution splits into flows that exclude each other, each with
 * its own copy of the variables; where they meet again, the variables that differ become selects.
 */
import { constant, select } from '../../ir/graph/build.js';
import type { Node } from '../../ir/graph/node.js';
import { cellAt, type Cells } from './cells.js';
import { both, either, not } from './operators.js';

/** The conditions under which a flow runs, the latest first. Flows share their common past. */
export interface Path {
  readonly condition: Node;
  readonly parent?: Path;
  readonly length: number;
}

export interface Flow {
  readonly path: Path;
  /** The cells of each live object, by its number. */
  readonly memory: Map<number, Cells>;
}

export function firstFlow(): Flow {
  return { path: { condition: constant('bool', 1), length: 0 }, memory: new Map() };
}

function extended(parent: Path, condition: Node): Path {
  return { condition, parent, length: parent.length + 1 };
}

/** A copy of a flow, for the cells in which `condition` holds. */
export function narrowed({ path, memory }: Flow, condition: Node): Flow {
  return { path: extended(path, condition), memory: new Map(memory) };
}

/** The conditions on a path after `ancestor`, the earliest first. */
export function conditionsOf(path: Path, ancestor?: Path): Node[] {
  const conditions: Node[] = [];
  for (let step: Path | undefined = path; step && step !== ancestor; step = step.parent) {
    conditions.push(step.condition);
  }
  return conditions.reverse();
}

const wholeConditions = new WeakMap<Path, Node>();

export function conditionOf(path: Path): Node {
  let known: Path | undefined = path;
  while (known && !wholeConditions.has(known)) known = known.parent;
  const before = (known && wholeConditions.get(known)) ?? constant('bool', 1);
  const condition = conditionsOf(path, known).reduce(both, before);
  wholeConditions.set(path, condition);
  return condition;
}

function commonAncestor(first: Path, second: Path): Path {
  let [a, b] = [first, second];
  while (a !== b) {
    if (a.length > b.length) a = a.parent ?? b;
    else b = b.parent ?? a;
  }
  return a;
}

export function selectCells(condition: Node, ifTrue: Cells, ifFalse: Cells): Cells {
  if (ifTrue === ifFalse) return ifTrue;
  return ifTrue.map((cell, index) => {
    const other = cellAt(ifFalse, index);
    return cell === other ? cell : select(condition, cell, other);
  });
}

function joinTwo(first: Flow, second: Flow): Flow {
  const ancestor = commonAncestor(first.path, second.path);
  const ofFirst = conditionsOf(first.path, ancestor);
  const ofSecond = conditionsOf(second.path, ancestor);
  const fork = cellAt(ofFirst, 0);
  const areOpposite = not(fork) === ofSecond[0];
  const isFirst = areOpposite ? fork : ofFirst.reduce(both);
  const memory = new Map(second.memory);
  for (const [object, cells] of first.memory) {
    memory.set(object, selectCells(isFirst, cells, memory.get(object) ?? cells));
  }
  if (areOpposite && ofFirst.length + ofSecond.length === 2) return { path: ancestor, memory };
  const isEither = either(ofFirst.reduce(both), ofSecond.reduce(both));
  return { path: extended(ancestor, isEither), memory };
}

/** Joins flows that are listed in the order in which they split off, which keeps selects simple. */
export function join(flows: readonly (Flow | undefined)[]): Flow | undefined {
  const live = flows.filter((flow) => flow !== undefined);
  return live.length > 0 ? live.reduceRight((later, flow) => joinTwo(flow, later)) : undefined;
}
