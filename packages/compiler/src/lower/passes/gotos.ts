/**
 * Removes `goto`. A jump notes its label's number in a register, and statements are skipped until
 * that label clears it. A backward jump needs a loop, which is made as short as can be, so that
 * work-items meet again before a barrier that follows.
 */
import { scalarTypes } from '../../types/types.js';
import { assign, binary, int, logical, not, read, when } from '../build.js';
import type { Body, Expression, If, Register, Statement } from '../ir.js';
import { bodiesOf, mapBodies, someStatement, visitStatements } from '../walk.js';
import { hoistDeclarations } from './hoist.js';

type Labels = ReadonlySet<string>;

/** Statements that run again while a jump is bound for one of `labels`. */
interface Repetition {
  readonly body: Body;
  readonly labels: Labels;
}

export function removeGotos(body: Body): Body {
  if (!involvesJumps(body)) return body;
  const rewriter = new Rewriter();
  const rewritten = rewriter.rewriteBody(body, new Set());
  const target: Statement = { kind: 'declare', register: rewriter.target, value: int(0) };
  return [target, ...rewriter.declarations, ...rewritten];
}

function involvesJumps(body: Body): boolean {
  return someStatement(body, ({ kind }) => kind === 'label' || kind === 'goto');
}

function namesOf(body: Body, kind: 'label' | 'goto'): Set<string> {
  const names = new Set<string>();
  visitStatements(body, (statement) => {
    if (statement.kind === kind) names.add(statement.label);
  });
  return names;
}

function among(labels: Labels, others: Labels): Labels {
  return new Set([...labels].filter((label) => others.has(label)));
}

function without(labels: Labels, others: Labels): Labels {
  return new Set([...labels].filter((label) => !others.has(label)));
}

/** The labels that a list jumps to and does not hold. */
function exitsOfBody(body: Body): Labels {
  return without(namesOf(body, 'goto'), namesOf(body, 'label'));
}

/** A jump from one arm of an `if` to the other leaves the `if`, and enters it again. */
function exitsOf(statement: Statement): Labels {
  if (statement.kind !== 'if') return exitsOfBody([statement]);
  return new Set(bodiesOf(statement).flatMap((arm) => [...exitsOfBody(arm)]));
}

/** Opens the blocks that hold labels, so that a jump back repeats no more than it must. */
function openBlocks(body: Body): Body {
  return body.flatMap((statement) =>
    statement.kind === 'block' && namesOf([statement], 'label').size > 0
      ? openBlocks(statement.body)
      : [statement],
  );
}

/** Groups the statements between each label and the last jump back to it. */
function findRepetitions(body: Body): (Statement | Repetition)[] {
  const holders = new Map<string, number>();
  const ranges: { first: number; last: number; labels: Set<string> }[] = [];
  body.forEach((statement, last) => {
    for (const label of namesOf([statement], 'label')) holders.set(label, last);
    for (const label of exitsOf(statement)) {
      const first = holders.get(label);
      if (first === undefined) continue;
      const range = { first, last, labels: new Set([label]) };
      while ((ranges.at(-1)?.last ?? -1) >= range.first) {
        const overlapping = ranges.pop()!;
        range.first = Math.min(range.first, overlapping.first);
        for (const other of overlapping.labels) range.labels.add(other);
      }
      ranges.push(range);
    }
  });
  const steps: (Statement | Repetition)[] = [...body];
  for (const { first, last, labels } of ranges.reverse()) {
    steps.splice(first, last - first + 1, { body: body.slice(first, last + 1), labels });
  }
  return steps;
}

class Rewriter {
  /** The number of the label that control is bound for, or 0 while statements run. */
  readonly target: Register = { name: 'jump', type: scalarTypes.int };
  readonly declarations: Statement[] = [];
  private readonly numbers = new Map<string, number>();

  /** `entries` are the labels in the list that control may be bound for as it comes in. */
  rewriteBody(body: Body, entries: Labels): Body {
    if (!involvesJumps(body)) return body;
    const statements = openBlocks(body);
    const unguarded = entries.size > 0 ? 0 : statements.findIndex((one) => involvesJumps([one]));
    // A guard opens a scope, which would hide a declaration from the statements after it.
    const { declarations, rest } = hoistDeclarations(statements.slice(unguarded));
    for (const declaration of declarations) this.declarations.push(declaration);
    return [
      ...statements.slice(0, unguarded),
      ...this.rewriteSteps(findRepetitions(rest), entries),
    ];
  }

  private rewriteSteps(steps: readonly (Statement | Repetition)[], entries: Labels): Body {
    const result: Statement[] = [];
    let pending = entries;
    let run: Statement[] = [];
    const endRun = (): void => {
      if (run.length === 0) return;
      const guarded = pending.size > 0 ? [when(this.isRunning(), run)] : run;
      for (const statement of guarded) result.push(statement);
      run = [];
    };
    for (const step of steps) {
      const isRepetition = 'labels' in step;
      const entering = among(pending, namesOf(isRepetition ? step.body : [step], 'label'));
      const exits = isRepetition ? exitsOfBody(step.body) : exitsOf(step);
      if (entering.size > 0) endRun();
      const rewritten = isRepetition ? this.repeat(step, entering) : this.rewrite(step, entering);
      if (entering.size === 0) {
        run.push(...rewritten);
        if (exits.size === 0) continue;
        endRun();
      } else if (entering.size === pending.size) {
        result.push(...rewritten);
      } else {
        const isLabel = !isRepetition && step.kind === 'label';
        const isBound = this.isBoundFor(entering);
        result.push(when(isLabel ? isBound : logical('||', this.isRunning(), isBound), rewritten));
      }
      pending = new Set([...without(pending, entering), ...exits]);
    }
    endRun();
    return result;
  }

  private repeat({ body, labels }: Repetition, entries: Labels): Body {
    const rounds = this.rewriteSteps(body, new Set([...entries, ...labels]));
    return [{ kind: 'loop', body: rounds, step: [], until: not(this.isBoundFor(labels)) }];
  }

  private rewrite(statement: Statement, entries: Labels): Body {
    switch (statement.kind) {
      case 'label':
        return entries.size > 0 ? [assign(this.target, int(0))] : [];
      case 'goto':
        return [assign(this.target, int(this.numberOf(statement.label)))];
      case 'if':
        return [this.rewriteIf(statement, entries)];
      case 'loop': {
        const body = this.rewriteBody(statement.body, entries);
        if (exitsOf(statement).size === 0) return [{ ...statement, body }];
        const leave = when(not(this.isRunning()), [{ kind: 'break' }]);
        return [{ ...statement, body: [...body, leave] }];
      }
      default:
        return [mapBodies(statement, (body) => this.rewriteBody(body, new Set()))];
    }
  }

  private rewriteIf(statement: If, entries: Labels): Statement {
    const intoThen = among(entries, namesOf(statement.then, 'label'));
    let { condition } = statement;
    if (entries.size > 0) condition = logical('&&', this.isRunning(), condition);
    if (intoThen.size > 0) condition = logical('||', this.isBoundFor(intoThen), condition);
    const then = this.rewriteBody(statement.then, intoThen);
    return when(condition, then, this.rewriteBody(statement.otherwise, without(entries, intoThen)));
  }

  private isRunning(): Expression {
    return binary('==', read(this.target), int(0));
  }

  private isBoundFor(labels: Labels): Expression {
    return [...labels]
      .map((label) => binary('==', read(this.target), int(this.numberOf(label))))
      .reduce((left, right) => logical('||', left, right));
  }

  private numberOf(label: string): number {
    if (!this.numbers.has(label)) this.numbers.set(label, this.numbers.size + 1);
    return this.numbers.get(label)!;
  }
}
