/** The entry to lowering: one checked function becomes graphs. */
import type { Typed } from '@halocline/compiler';
import type { Node } from '../../ir/graph/node.js';
import { cellAt, int, type Cells } from './cells.js';
import { GUARD, type Claim } from './claims.js';
import { evaluateScalar } from './expressions.js';
import { Machine, type Environment } from './machine.js';
import { claimSign } from './signs.js';
import { inline } from './statements.js';

/** A variable that the code finds already holding a value. */
export interface Input {
  readonly variable: Typed.Variable;
  readonly cells: Cells;
  readonly isField: boolean;
}

export interface Lowered<Result> {
  readonly result: Result;
  readonly claims: readonly Claim[];
  /** Of the rules that the environment watches. */
  readonly guard: Node;
}

function lowered<Result>({ claims, live }: Machine, result: Result): Lowered<Result> {
  return { result, claims, guard: cellAt(live.memory.get(GUARD) ?? [], 0) };
}

function machineWith(environment: Environment, inputs: readonly Input[]): Machine {
  const machine = new Machine(environment);
  machine.live.memory.set(GUARD, [int(0)]);
  for (const { variable, cells, isField } of inputs) {
    machine.define(variable, cells);
    if (isField) machine.fields.set(variable, cells);
  }
  return machine;
}

export function lowerExpression(
  environment: Environment,
  inputs: readonly Input[],
  expression: Typed.Expression,
): Lowered<Node> {
  const machine = machineWith(environment, inputs);
  const value = evaluateScalar(machine, expression);
  claimSign(machine, expression, [value]);
  return lowered(machine, value);
}

/** Executes a block of `owner`, and returns what each input holds afterwards, by name. */
export function lowerBlock(
  environment: Environment,
  inputs: readonly Input[],
  owner: Typed.FunctionDefinition,
  block: Typed.Statement,
): Lowered<Map<string, Cells>> {
  const machine = machineWith(environment, inputs);
  inline(machine, owner, [], [block]);
  const results = new Map(
    inputs.map(({ variable, cells }) => [
      variable.name,
      machine.live.memory.get(machine.numberOf(variable, variable.name)) ?? cells,
    ]),
  );
  return lowered(machine, results);
}
