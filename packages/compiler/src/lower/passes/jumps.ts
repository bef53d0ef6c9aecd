/**
 * Restates as `goto` the jumps that WGSL has no form for: a `switch` that falls through, and a
 * `break` or `continue` beside a label, which a loop made for that label would catch.
 */
import type { Body, Case, Loop, Statement, Switch } from '../ir.js';
import { endsInJump, hasJump, mapBodies, replaceJumps, someStatement } from '../walk.js';
import { removeGotos } from './gotos.js';

/** No C label can start with this, and jumps to the labels made here only go forward. */
const MADE_LABEL = '#';

/** Leaves no label, no `goto`, and no case that falls through. */
export function structureJumps(body: Body): Body {
  let labelCount = 0;
  const newLabel = (): string => `${MADE_LABEL}${labelCount++}`;
  const restate = (statements: Body): Body =>
    statements.map((original) => {
      const statement = mapBodies(original, restate);
      if (statement.kind === 'loop' && hasUserLabel(statement)) {
        return openLoop(statement, newLabel);
      }
      if (statement.kind !== 'switch') return statement;
      const fallsThrough = statement.cases.slice(0, -1).some((clause) => !endsInJump(clause.body));
      return fallsThrough || hasUserLabel(statement) ? openSwitch(statement, newLabel) : statement;
    });
  return removeGotos(restate(body));
}

function hasUserLabel(root: Statement): boolean {
  return someStatement(
    [root],
    (node) => node.kind === 'label' && !node.label.startsWith(MADE_LABEL),
  );
}

/** Turns one kind of jump into a `goto`, and gives the label to put where it lands. */
function redirect(body: Body, kind: 'break' | 'continue', label: string): [Body, Body] {
  if (!hasJump(body, kind)) return [body, []];
  return [replaceJumps(body, kind, { kind: 'goto', label }), [{ kind: 'label', label }]];
}

function openLoop(loop: Loop, newLabel: () => string): Statement {
  const [withoutContinue, next] = redirect(loop.body, 'continue', newLabel());
  const [body, end] = redirect(withoutContinue, 'break', newLabel());
  return { kind: 'block', body: [{ ...loop, body: [...body, ...next] }, ...end] };
}

function openSwitch(statement: Switch, newLabel: () => string): Statement {
  const end = newLabel();
  const dispatch: Case[] = [];
  const clauses = statement.cases.flatMap((clause): Body => {
    const label = newLabel();
    dispatch.push({ ...clause, body: [{ kind: 'goto', label }] });
    const body = replaceJumps(clause.body, 'break', { kind: 'goto', label: end });
    return [{ kind: 'label', label }, ...body];
  });
  if (!dispatch.some((clause) => clause.isDefault)) {
    dispatch.push({ values: [], isDefault: true, body: [{ kind: 'goto', label: end }] });
  }
  const body: Body = [{ ...statement, cases: dispatch }, ...clauses, { kind: 'label', label: end }];
  return { kind: 'block', body };
}
