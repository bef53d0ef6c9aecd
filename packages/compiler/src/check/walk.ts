import type * as Typed from './typed.js';

/** The expressions directly inside an expression, in source order. */
export function childExpressions(expression: Typed.Expression): readonly Typed.Expression[] {
  switch (expression.kind) {
    case 'constant':
    case 'string':
    case 'variable':
      return [];
    case 'compoundLiteral':
      return [expression.initializer];
    case 'dereference':
      return [expression.pointer];
    case 'index':
      return [expression.base, expression.index];
    case 'member':
    case 'swizzle':
      return [expression.base];
    case 'addressOf':
    case 'decay':
    case 'unary':
    case 'conversion':
      return [expression.operand];
    case 'binary':
    case 'logical':
    case 'pointerDifference':
      return [expression.left, expression.right];
    case 'pointerOffset':
      return [expression.pointer, expression.offset];
    case 'conditional':
      return [expression.condition, expression.whenTrue, expression.whenFalse];
    case 'assignment':
    case 'compoundAssignment':
      return [expression.target, expression.value];
    case 'increment':
      return [expression.target];
    case 'comma':
      return expression.operands;
    case 'statementExpression': {
      const inner = expression.statements.flatMap(statementsIn).flatMap(ownExpressions);
      return [...inner, expression.value].filter((each) => each !== undefined);
    }
    case 'vector':
      return expression.parts;
    case 'aggregate':
      return expression.entries.map(({ value }) => value);
    case 'call':
    case 'builtin':
      return expression.args;
  }
}

function childStatements(statement: Typed.Statement): readonly Typed.Statement[] {
  switch (statement.kind) {
    case 'block':
      return statement.statements;
    case 'if':
      return statement.otherwise ? [statement.then, statement.otherwise] : [statement.then];
    case 'loop':
      return [...statement.start, statement.body];
    case 'switch':
      return statement.clauses.flatMap(({ statements }) => statements);
    default:
      return [];
  }
}

function ownExpressions(statement: Typed.Statement): readonly (Typed.Expression | undefined)[] {
  switch (statement.kind) {
    case 'declaration':
      return [statement.initializer];
    case 'expression':
      return [statement.expression];
    case 'if':
      return [statement.condition];
    case 'loop':
      return [statement.condition, statement.step];
    case 'switch':
    case 'return':
      return [statement.value];
    default:
      return [];
  }
}

/** A statement and those inside it, but for any within an expression. */
function statementsIn(root: Typed.Statement): Typed.Statement[] {
  const found: Typed.Statement[] = [];
  const add = (statement: Typed.Statement): void => {
    found.push(statement);
    childStatements(statement).forEach(add);
  };
  add(root);
  return found;
}

/** Visits a statement and every statement inside it, last those within expressions. */
export function forEachStatement(
  root: Typed.Statement,
  visit: (statement: Typed.Statement) => void,
): void {
  for (const statement of statementsIn(root)) visit(statement);
  forEachExpression(root, (expression) => {
    if (expression.kind !== 'statementExpression') return;
    for (const statement of expression.statements.flatMap(statementsIn)) visit(statement);
  });
}

/** Visits every expression in a statement or an expression, each before those inside it. */
export function forEachExpression(
  root: Typed.Statement | Typed.Expression,
  visit: (expression: Typed.Expression) => void,
): void {
  if ('type' in root) {
    visit(root);
    for (const child of childExpressions(root)) forEachExpression(child, visit);
    return;
  }
  for (const expression of statementsIn(root).flatMap(ownExpressions)) {
    if (expression) forEachExpression(expression, visit);
  }
}
