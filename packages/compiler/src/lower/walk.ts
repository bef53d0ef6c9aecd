/** Visits and rebuilds the lowered tree. */
import type { Body, Expression, Register, Statement } from './ir.js';

/** The statement lists directly inside a statement. */
export function bodiesOf(statement: Statement): readonly Body[] {
  switch (statement.kind) {
    case 'block':
      return [statement.body];
    case 'if':
      return [statement.then, statement.otherwise];
    case 'loop':
      return [statement.body, statement.step];
    case 'switch':
      return statement.cases.map((clause) => clause.body);
    default:
      return [];
  }
}

/** The expressions that a statement holds itself, not those of nested statements. */
function expressionsOf(statement: Statement): readonly Expression[] {
  switch (statement.kind) {
    case 'store':
      return [statement.pointer, statement.value];
    case 'if':
      return [statement.condition];
    case 'loop':
      return statement.until ? [statement.until] : [];
    default:
      return 'value' in statement && statement.value ? [statement.value] : [];
  }
}

export function visitStatements(body: Body, visit: (statement: Statement) => void): void {
  for (const statement of body) {
    visit(statement);
    for (const nested of bodiesOf(statement)) visitStatements(nested, visit);
  }
}

export function visitExpressions(body: Body, visit: (expression: Expression) => void): void {
  const descend = (expression: Expression): void => {
    visit(expression);
    for (const operand of expression.operands) descend(operand);
  };
  visitStatements(body, (statement) => expressionsOf(statement).forEach(descend));
}

export function someStatement(body: Body, test: (statement: Statement) => boolean): boolean {
  return body.some(
    (statement) =>
      test(statement) || bodiesOf(statement).some((nested) => someStatement(nested, test)),
  );
}

export function someExpression(root: Expression, test: (node: Expression) => boolean): boolean {
  return test(root) || root.operands.some((operand) => someExpression(operand, test));
}

/** A statement with each list directly inside it replaced. */
export function mapBodies(statement: Statement, change: (body: Body) => Body): Statement {
  switch (statement.kind) {
    case 'block':
      return { ...statement, body: change(statement.body) };
    case 'if':
      return { ...statement, then: change(statement.then), otherwise: change(statement.otherwise) };
    case 'loop':
      return { ...statement, body: change(statement.body), step: change(statement.step) };
    case 'switch': {
      const cases = statement.cases.map((clause) => ({ ...clause, body: change(clause.body) }));
      return { ...statement, cases };
    }
    default:
      return statement;
  }
}

/** A statement with each of its own expressions replaced. */
export function mapExpressions(
  statement: Statement,
  change: (expression: Expression) => Expression,
): Statement {
  switch (statement.kind) {
    case 'store':
      return { ...statement, pointer: change(statement.pointer), value: change(statement.value) };
    case 'if':
      return { ...statement, condition: change(statement.condition) };
    case 'loop':
      return { ...statement, until: statement.until && change(statement.until) };
    default:
      if (!('value' in statement) || !statement.value) return statement;
      return { ...statement, value: change(statement.value) };
  }
}

/** An expression with each operand replaced; the same object if none changes. */
export function mapOperands(
  expression: Expression,
  change: (operand: Expression) => Expression,
): Expression {
  const operands = expression.operands.map(change);
  const isSame = operands.every((operand, index) => operand === expression.operands[index]);
  return isSame ? expression : ({ ...expression, operands } as Expression);
}

/** The registers that change after they are declared. */
export function assignedRegisters(body: Body): Set<Register> {
  const assigned = new Set<Register>();
  visitStatements(body, (statement) => {
    if (statement.kind === 'assign') assigned.add(statement.register);
  });
  return assigned;
}

/** Whether control surely never runs off the end of a list. */
export function endsInJump(body: Body): boolean {
  const last = body.at(-1);
  if (last?.kind === 'block' || last?.kind === 'if') return bodiesOf(last).every(endsInJump);
  return last !== undefined && ['break', 'continue', 'return', 'goto'].includes(last.kind);
}

/** Replaces each `break`, or each `continue`, that would leave `body`. */
export function replaceJumps(body: Body, kind: 'break' | 'continue', by: Statement): Body {
  return body.map((statement) => {
    if (statement.kind === kind) return by;
    if (catches(statement, kind)) return statement;
    return mapBodies(statement, (nested) => replaceJumps(nested, kind, by));
  });
}

/** Whether a `break`, or a `continue`, leaves `body`. */
export function hasJump(body: Body, kind: 'break' | 'continue'): boolean {
  return body.some(
    (statement) =>
      statement.kind === kind ||
      (!catches(statement, kind) && bodiesOf(statement).some((nested) => hasJump(nested, kind))),
  );
}

function catches(statement: Statement, kind: 'break' | 'continue'): boolean {
  return statement.kind === 'loop' || (statement.kind === 'switch' && kind === 'break');
}

/** The condition on which a loop ends, if its body starts by testing one. */
export function leadingExit(body: Body): Expression | undefined {
  const first = body[0];
  if (first?.kind !== 'if' || first.otherwise.length > 0) return undefined;
  return first.then.length === 1 && first.then[0]!.kind === 'break' ? first.condition : undefined;
}
