import { fail } from '../diagnostics/diagnostic.js';
import { PRECEDENCE } from '../lex/operators.js';
import { characterValue, quotedBytes } from '../lex/quoted.js';
import type { Token } from '../lex/token.js';
import type { Span } from '../source/source.js';
import type { Cursor } from './cursor.js';
import { parseInitializerList, parseTypeName } from './declarations.js';
import { TYPE_QUERIES } from './keywords.js';
import { namesVector, startsSpecifiers } from './specifiers.js';
import { parseBlock } from './statements.js';
import type * as Syntax from './syntax.js';

const PREFIX_OPERATORS = new Set(['+', '-', '~', '!', '*', '&', '++', '--']);
const COMPOUND_ASSIGNMENTS = new Set([
  '+=',
  '-=',
  '*=',
  '/=',
  '%=',
  '&=',
  '|=',
  '^=',
  '<<=',
  '>>=',
]);

/** An expression that may have commas. */
export function parseExpression(cursor: Cursor): Syntax.Expression {
  const start = cursor.token.span;
  const first = parseAssignment(cursor);
  if (!cursor.at(',')) return first;
  const operands = [first];
  while (cursor.accept(',')) operands.push(parseAssignment(cursor));
  return { kind: 'comma', span: cursor.spanFrom(start), operands };
}

/** An expression that ends at a comma. */
export function parseAssignment(cursor: Cursor): Syntax.Expression {
  cursor.enter();
  const start = cursor.token.span;
  let expression = parseConditional(cursor);
  const { text } = cursor.token;
  if (text === '=' || COMPOUND_ASSIGNMENTS.has(text)) {
    cursor.advance();
    const operator = text === '=' ? undefined : (text.slice(0, -1) as Syntax.ArithmeticOperator);
    const value = parseAssignment(cursor);
    expression = {
      kind: 'assignment',
      span: cursor.spanFrom(start),
      operator,
      target: expression,
      value,
    };
  }
  cursor.leave();
  return expression;
}

export function parseConditional(cursor: Cursor): Syntax.Expression {
  const start = cursor.token.span;
  const condition = parseBinary(cursor, 1);
  if (!cursor.accept('?')) return condition;
  const omitsMiddle = cursor.at(':');
  const whenTrue = omitsMiddle ? condition : parseExpression(cursor);
  cursor.expect(':');
  cursor.enter();
  const whenFalse = parseConditional(cursor);
  cursor.leave();
  const span = cursor.spanFrom(start);
  return { kind: 'conditional', span, condition, whenTrue, whenFalse, omitsMiddle };
}

function parseBinary(cursor: Cursor, lowest: number): Syntax.Expression {
  const chain = cursor.beginChain();
  const start = cursor.token.span;
  let left = parseUnary(cursor);
  for (;;) {
    const precedence = PRECEDENCE.get(cursor.token.text) ?? 0;
    if (precedence < lowest) break;
    const operator = cursor.advance().text as Syntax.BinaryOperator;
    const right = parseBinary(cursor, precedence + 1);
    cursor.link();
    left = { kind: 'binary', span: cursor.spanFrom(start), operator, left, right };
  }
  cursor.endChain(chain);
  return left;
}

function parseNestedUnary(cursor: Cursor): Syntax.Expression {
  cursor.enter();
  const operand = parseUnary(cursor);
  cursor.leave();
  return operand;
}

function parseUnary(cursor: Cursor): Syntax.Expression {
  const { kind, text, span } = cursor.token;
  if (kind === 'symbol' && PREFIX_OPERATORS.has(text)) {
    const operator = cursor.advance().text as Syntax.Unary['operator'];
    const operand = parseNestedUnary(cursor);
    return { kind: 'unary', span: cursor.spanFrom(span), operator, operand };
  }
  if (atParenthesizedType(cursor)) return parseCastOrLiteral(cursor);
  const query = kind === 'word' && TYPE_QUERIES.get(text);
  if (query) {
    cursor.advance();
    const operand = parseQueryOperand(cursor);
    return { kind: 'typeQuery', span: cursor.spanFrom(span), operator: query, operand };
  }
  return parsePostfix(cursor, parsePrimary(cursor), span);
}

function parseQueryOperand(cursor: Cursor): Syntax.TypeName | Syntax.Expression {
  if (!atParenthesizedType(cursor)) return parseNestedUnary(cursor);
  const start = cursor.token.span;
  const type = parseParenthesizedType(cursor);
  return cursor.at('{') ? parseCompoundLiteral(cursor, type, start) : type;
}

function atParenthesizedType(cursor: Cursor): boolean {
  return cursor.at('(') && startsSpecifiers(cursor, cursor.peek());
}

function parseParenthesizedType(cursor: Cursor): Syntax.TypeName {
  const open = cursor.advance();
  const type = parseTypeName(cursor);
  cursor.close(open, ')');
  return type;
}

function parseCastOrLiteral(cursor: Cursor): Syntax.Expression {
  const start = cursor.token.span;
  const type = parseParenthesizedType(cursor);
  if (cursor.at('{')) return parseCompoundLiteral(cursor, type, start);
  const hasList = cursor.at('(') && !atParenthesizedType(cursor) && cursor.peek().text !== '{';
  if (hasList && namesVector(cursor, type.specifiers, type.declarator)) {
    const parts = parseArguments(cursor);
    const span = cursor.spanFrom(start);
    return parsePostfix(cursor, { kind: 'vector', span, type, parts }, start);
  }
  const operand = parseNestedUnary(cursor);
  return { kind: 'cast', span: cursor.spanFrom(start), type, operand };
}

function parseCompoundLiteral(
  cursor: Cursor,
  type: Syntax.TypeName,
  start: Span,
): Syntax.Expression {
  const initializer = parseInitializerList(cursor);
  const span = cursor.spanFrom(start);
  return parsePostfix(cursor, { kind: 'compoundLiteral', span, type, initializer }, start);
}

function parseArguments(cursor: Cursor): Syntax.Expression[] {
  const open = cursor.advance();
  const args: Syntax.Expression[] = [];
  if (cursor.accept(')')) return args;
  do args.push(parseAssignment(cursor));
  while (cursor.accept(','));
  cursor.close(open, ')');
  return args;
}

function parsePostfix(cursor: Cursor, first: Syntax.Expression, start: Span): Syntax.Expression {
  for (let base = first; ; cursor.link()) {
    const { text } = cursor.token;
    if (text === '(') {
      const args = parseArguments(cursor);
      base = { kind: 'call', span: cursor.spanFrom(start), callee: base, args };
    } else if (text === '[') {
      const open = cursor.advance();
      const index = parseExpression(cursor);
      cursor.close(open, ']');
      base = { kind: 'index', span: cursor.spanFrom(start), base, index };
    } else if (text === '.' || text === '->') {
      cursor.advance();
      const name = cursor.expectName('the name of a member').text;
      base = { kind: 'member', span: cursor.spanFrom(start), base, name, isArrow: text === '->' };
    } else if (text === '++' || text === '--') {
      cursor.advance();
      base = { kind: 'postfix', span: cursor.spanFrom(start), operator: text, operand: base };
    } else {
      return base;
    }
  }
}

function parsePrimary(cursor: Cursor): Syntax.Expression {
  const { token } = cursor;
  const { kind, text, span } = token;
  if (kind === 'string') return parseStrings(cursor);
  if (kind === 'number') return { kind, span, text: cursor.advance().text };
  if (kind === 'character') return { kind, span, value: characterValue(cursor.advance()) };
  if (cursor.atName() && cursor.typeNames.roleOf(text) === 'value') {
    return { kind: 'name', span, name: cursor.advance().text };
  }
  if (!cursor.accept('(')) return rejectOperand(cursor, token);
  if (cursor.at('{')) {
    const body = parseBlock(cursor);
    cursor.close(token, ')');
    return { kind: 'statementExpression', span: cursor.spanFrom(span), body };
  }
  const inner = parseExpression(cursor);
  cursor.close(token, ')');
  return inner;
}

function rejectOperand(cursor: Cursor, { text, span }: Token): never {
  if (cursor.typeNames.roleOf(text) !== 'value' && cursor.peek().text === '(') {
    fail(span, `${text} is a type, not a function`, `Put it in parentheses: (${text})(...).`);
  }
  return cursor.unexpected('an expression');
}

function parseStrings(cursor: Cursor): Syntax.StringLiteral {
  const start = cursor.token.span;
  const pieces: number[][] = [];
  while (cursor.token.kind === 'string') pieces.push(quotedBytes(cursor.advance()));
  return { kind: 'string', span: cursor.spanFrom(start), bytes: pieces.flat() };
}
