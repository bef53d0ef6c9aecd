/** Lowers statements. Jumps stay as they are, for `structureJumps`. */
import type * as Typed from '../check/typed.js';
import * as build from './build.js';
import type { Builder } from './builder.js';
import { lowerEffects, lowerValue } from './expressions.js';
import { declare, initialize } from './initializers.js';
import type { Case, Expression, Statement } from './ir.js';
import { hoistDeclarations } from './passes/hoist.js';

export function lowerStatements(
  builder: Builder,
  sources: readonly Typed.Statement[],
): Statement[] {
  return builder.nested(() => {
    for (const source of sources) lowerStatement(builder, source);
  });
}

function lowerStatement(builder: Builder, source: Typed.Statement): void {
  switch (source.kind) {
    case 'declaration':
      if (source.variable.space !== 'private') return;
      if (source.initializer) return initialize(builder, source.variable, source.initializer);
      return declare(builder, source.variable);
    case 'block':
      return builder.addAll(lowerStatements(builder, source.statements));
    case 'expression':
      return lowerEffects(builder, source.expression);
    case 'if': {
      const condition = lowerValue(builder, source.condition);
      const then = lowerStatements(builder, source.then.statements);
      const otherwise = lowerStatements(builder, source.otherwise?.statements ?? []);
      return builder.add(build.when(condition, then, otherwise));
    }
    case 'loop':
      return lowerLoop(builder, source);
    case 'switch':
      return lowerSwitch(builder, source);
    case 'label':
      return builder.add({ kind: 'label', label: source.name });
    case 'goto':
      return builder.add({ kind: 'goto', label: source.label });
    case 'break':
    case 'continue':
      return builder.add({ kind: source.kind });
    case 'return': {
      const value = source.value && lowerValue(builder, source.value);
      const isVoid = source.value?.type.kind === 'void';
      return builder.add({ kind: 'return', value: isVoid ? undefined : value });
    }
  }
}

function lowerLoop(builder: Builder, source: Typed.Loop): void {
  const start = lowerStatements(builder, source.start);
  const test = builder.capture(() => source.condition && lowerValue(builder, source.condition));
  const body = lowerStatements(builder, source.body.statements);
  const step = builder.nested(() => source.step && lowerEffects(builder, source.step));
  const unroll = source.unroll === 'full' ? Infinity : source.unroll;
  const loop: Statement = source.testsFirst
    ? {
        kind: 'loop',
        body: test.result ? [...test.statements, build.breakUnless(test.result), ...body] : body,
        step,
        until: undefined,
        unroll,
      }
    : {
        kind: 'loop',
        body,
        step: [...step, ...test.statements],
        until: test.result && build.not(test.result),
      };
  builder.add({ kind: 'block', body: [...start, loop] });
}

function lowerSwitch(builder: Builder, source: Typed.Switch): void {
  const value = lowerValue(builder, source.value);
  const isLong = value.type.size === 8;
  const cases = source.clauses.map((clause, index): Case => {
    const body = lowerStatements(builder, clause.statements);
    const values = isLong ? clause.values.slice(0, 1).map(() => index) : clause.values.map(Number);
    return { values, isDefault: clause.isDefault, body };
  });
  const selector = isLong ? clauseNumber(builder.snapshot(value), source.clauses) : value;
  builder.add({ kind: 'switch', value: selector, cases: shareScope(builder, source, cases) });
}

/** WGSL cannot switch on a `long`, so it switches on the number of the clause that matches. */
function clauseNumber(value: Expression, clauses: readonly Typed.SwitchClause[]): Expression {
  let number = build.int(-1);
  clauses.forEach((clause, index) => {
    for (const candidate of clause.values) {
      const matches = build.binary('==', value, build.constant(value.type, candidate));
      number = build.select(matches, build.int(index), number);
    }
  });
  return number;
}

/** In C, what one clause declares is visible in the next. */
function shareScope(builder: Builder, source: Typed.Switch, cases: readonly Case[]): Case[] {
  return cases.map((clause, index) => {
    const declares = source.clauses[index]!.statements.some(({ kind }) => kind === 'declaration');
    if (!declares) return clause;
    const { declarations, rest } = hoistDeclarations(clause.body);
    builder.addAll(declarations);
    return { ...clause, body: rest };
  });
}
