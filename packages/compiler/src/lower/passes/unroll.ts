/** Writes out the loops that `#pragma unroll` marks, as WGSL has no way to pass the hint on. */
import { read } from '../build.js';
import type { Body, Expression, Loop, Register, Statement } from '../ir.js';
import {
  assignedRegisters,
  hasJump,
  leadingExit,
  mapBodies,
  mapExpressions,
  mapOperands,
  visitStatements,
} from '../walk.js';
import { foldConstants, foldExpression } from './fold.js';

/** Unrolling is only a hint: it stops once it has written this many statements in a function. */
const STATEMENT_BUDGET = 30_000;

/** The body must be folded, and so is the result. */
export function unrollLoops(root: Body): Body {
  let budget = STATEMENT_BUDGET;

  const unrollOutermost = (body: Body): Body =>
    body.map((statement) => {
      const counted = statement.kind === 'block' && countedLoop(statement.body, budget);
      if (!counted) return mapBodies(statement, unrollOutermost);
      budget -= counted.cost;
      return writeOut(counted);
    });

  // An inner loop's bounds may become constant only when the outer one is written out.
  let body = root;
  for (;;) {
    const before = budget;
    const unrolled = unrollOutermost(body);
    if (budget === before) return body;
    body = foldConstants(unrolled);
  }
}

interface CountedLoop {
  readonly counter: Register;
  /** The counter's value in each round. */
  readonly values: readonly Expression[];
  readonly round: Body;
  readonly cost: number;
}

/** Recognises `for (T i = constant; test of i; i = function of i)`. */
function countedLoop([start, loop, ...others]: Body, budget: number): CountedLoop | undefined {
  if (start?.kind !== 'declare' || loop?.kind !== 'loop' || others.length > 0) return undefined;
  if (!start.value || (loop.unroll ?? 1) <= 1) return undefined;
  const counter = start.register;
  const round = loop.body.slice(1);
  if (assignedRegisters(round).has(counter) || hasJump(round, 'continue')) return undefined;
  let size = 1;
  visitStatements(round, () => size++);
  const values = counterValues(loop, counter, start.value, Math.min(loop.unroll!, budget / size));
  return values && { counter, values, round, cost: 1 + values.length * size };
}

function counterValues(
  loop: Loop,
  counter: Register,
  first: Expression,
  limit: number,
): Expression[] | undefined {
  const exit = leadingExit(loop.body);
  const [step, ...others] = loop.step;
  if (!exit || step?.kind !== 'assign' || step.register !== counter || others.length > 0) {
    return undefined;
  }
  const values: Expression[] = [];
  for (let value = first; value.kind === 'constant' && values.length <= limit;) {
    const known = new Map([[counter, value]]);
    const isDone = foldExpression(exit, known);
    if (isDone.kind !== 'constant') return undefined;
    if (isDone.value) return values;
    values.push(value);
    value = foldExpression(step.value, known);
  }
  return undefined;
}

function writeOut({ counter, values, round }: CountedLoop): Statement {
  const body = values.flatMap((value) =>
    withFreshRegisters([{ kind: 'declare', register: counter, value }, ...round]),
  );
  if (!hasJump(round, 'break')) return { kind: 'block', body };
  // A loop that runs once gives `break` somewhere to go.
  return { kind: 'loop', body: [...body, { kind: 'break' }], step: [], until: undefined };
}

/** A copy that declares registers of its own, so that each round is analysed apart. */
function withFreshRegisters(root: Body): Body {
  const copies = new Map<Register, Register>();
  visitStatements(root, (statement) => {
    if (statement.kind === 'declare') copies.set(statement.register, { ...statement.register });
  });
  const rename = (register: Register): Register => copies.get(register) ?? register;
  const copyExpression = (expression: Expression): Expression =>
    expression.kind === 'read'
      ? read(rename(expression.register))
      : mapOperands(expression, copyExpression);
  const copyBody = (body: Body): Body =>
    body.map((original) => {
      const statement = mapBodies(mapExpressions(original, copyExpression), copyBody);
      if (statement.kind !== 'declare' && statement.kind !== 'assign') return statement;
      return { ...statement, register: rename(statement.register) };
    });
  return copyBody(root);
}
