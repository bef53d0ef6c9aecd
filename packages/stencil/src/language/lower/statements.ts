/** Executes statements of the typed tree symbolically. */
import type { Typed } from '@halocline/compiler';
import { constant, operation } from '../../ir/graph/build.js';
import { zeroOf, type Cells } from './cells.js';
import { evaluate, evaluateScalar } from './expressions.js';
import { executeLoop } from './loops.js';
import type { Machine } from './machine.js';
import { either } from './operators.js';
import { refuse } from './refusal.js';

/** Where the jumps at some point in a function lead. */
export interface Targets {
  readonly function: Typed.FunctionDefinition;
  readonly break?: object;
  readonly continue?: object;
  /** The labels that are still to come in the blocks around this point. */
  readonly labels: Set<string>;
}

/** Executes a function's body in place of a call, and returns its result. */
export function inline(
  machine: Machine,
  callee: Typed.FunctionDefinition,
  args: readonly Cells[],
  statements = callee.body.statements,
): Cells {
  return machine.scoped(() => {
    const result = machine.numberOf(callee, `the result of ${callee.name}`);
    const unset = [...zeroOf(callee.returnType, callee.span)];
    machine.live.memory.set(result, unset);
    machine.enclose(callee, () => {
      callee.parameters.forEach((parameter, index) => machine.define(parameter, args[index] ?? []));
      executeAll(machine, statements, { function: callee, labels: new Set() });
    });
    const cells = machine.live.memory.get(result) ?? unset;
    if (cells === unset && cells.length > 0) {
      refuse(callee.span, `${callee.name} ends without returning a value`);
    }
    return cells;
  });
}

export function executeAll(
  machine: Machine,
  statements: readonly Typed.Statement[],
  outer: Targets,
): void {
  const labels = statements.flatMap((label) => (label.kind === 'label' ? [label.name] : []));
  const targets =
    labels.length > 0 ? { ...outer, labels: new Set([...outer.labels, ...labels]) } : outer;
  for (const statement of statements) {
    if (statement.kind === 'label') {
      targets.labels.delete(statement.name);
      machine.land(labelIn(targets, statement.name));
    } else if (machine.flow) {
      execute(machine, statement, targets);
    }
  }
}

function labelIn(targets: Targets, name: string): string {
  return `${targets.function.name}:${name}`;
}

export function execute(machine: Machine, statement: Typed.Statement, targets: Targets): void {
  switch (statement.kind) {
    case 'declaration': {
      const { variable, initializer } = statement;
      if (variable.space === 'local') {
        refuse(variable.span, 'a stencil cannot use local memory', 'Remove the qualifier.');
      }
      machine.define(variable, zeroOf(variable.type, variable.span));
      if (initializer) machine.define(variable, evaluate(machine, initializer));
      return;
    }
    case 'block':
      return machine.scoped(() => executeAll(machine, statement.statements, targets));
    case 'expression':
      evaluate(machine, statement.expression);
      return;
    case 'if': {
      const { condition, then, otherwise } = statement;
      return machine.branch(
        evaluateScalar(machine, condition),
        () => execute(machine, then, targets),
        otherwise && (() => execute(machine, otherwise, targets)),
      );
    }
    case 'loop':
      return executeLoop(machine, statement, targets);
    case 'switch':
      return executeSwitch(machine, statement, targets);
    case 'goto':
      if (!targets.labels.has(statement.label)) {
        refuse(
          statement.span,
          'a stencil can jump only forwards, and not into a block',
          'Write a loop or an if.',
        );
      }
      return machine.jump(labelIn(targets, statement.label));
    case 'break':
    case 'continue':
      return machine.jump(targets[statement.kind] ?? targets.function);
    case 'return':
      if (statement.value) {
        const cells = evaluate(machine, statement.value);
        machine.live.memory.set(machine.numberOf(targets.function, ''), cells);
      }
      return machine.jump(targets.function);
  }
}

function executeSwitch(machine: Machine, statement: Typed.Switch, targets: Targets): void {
  const { clauses } = statement;
  const value = evaluateScalar(machine, statement.value);
  machine.enclose(statement, () => {
    for (const clause of clauses) {
      const matches = clause.values.map((label) =>
        operation('equal', value, constant(value.type, label)),
      );
      if (machine.flow) machine.jumpIf(matches.reduce(either, constant('bool', 0)), clause);
    }
    if (machine.flow) machine.jump(clauses.find((clause) => clause.isDefault) ?? statement);
    for (const clause of clauses) {
      machine.land(clause);
      executeAll(machine, clause.statements, { ...targets, break: statement });
    }
  });
}
