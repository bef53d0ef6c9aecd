import { fail } from '../diagnostics/diagnostic.js';
import { joinSpans, type Span } from '../source/source.js';
import type { Cursor } from './cursor.js';
import { parseDeclaration } from './declarations.js';
import { parseConditional, parseExpression } from './expressions.js';
import { parseAttributes, startsSpecifiers } from './specifiers.js';
import type * as Syntax from './syntax.js';

const ASSEMBLY_KEYWORDS = new Set(['asm', '__asm', '__asm__']);

export function parseBlock(cursor: Cursor): Syntax.Block {
  const open = cursor.expect('{');
  const statements: Syntax.Statement[] = [];
  cursor.enter();
  cursor.typeNames.openScope();
  while (!cursor.at('}') && cursor.token.kind !== 'end') {
    statements.push(parseMarker(cursor) ?? parseStatement(cursor));
  }
  cursor.typeNames.closeScope();
  cursor.leave();
  cursor.close(open, '}');
  return { kind: 'block', span: cursor.spanFrom(open.span), statements };
}

/** A label or a case, if one stands here. */
function parseMarker(cursor: Cursor): Syntax.Label | Syntax.Case | undefined {
  const { text, span } = cursor.token;
  if (cursor.accept('case') || cursor.accept('default')) {
    const value = text === 'case' ? parseConditional(cursor) : undefined;
    const last = value && cursor.accept('...') ? parseConditional(cursor) : undefined;
    cursor.expect(':');
    return { kind: 'case', span: cursor.spanFrom(span), value, last };
  }
  if (cursor.peek().text !== ':' || !cursor.atName()) return undefined;
  cursor.advance();
  cursor.advance();
  return { kind: 'label', span, name: text };
}

/** The statement that an `if`, a loop or a `switch` controls. */
function parseBody(cursor: Cursor): Syntax.Statement {
  if (cursor.at('{')) return parseBlock(cursor);
  const start = cursor.token.span;
  const statements: Syntax.Statement[] = [];
  for (let marker = parseMarker(cursor); marker; marker = parseMarker(cursor)) {
    statements.push(marker);
  }
  cursor.enter();
  const statement = parseStatement(cursor);
  cursor.leave();
  if (statement.kind === 'declaration') {
    fail(
      statement.span,
      'a declaration cannot stand alone here',
      'Put braces around it and what uses it.',
    );
  }
  if (statements.length === 0) return statement;
  return { kind: 'block', span: cursor.spanFrom(start), statements: [...statements, statement] };
}

function parseStatement(cursor: Cursor): Syntax.Statement {
  const attributes = parseAttributes(cursor);
  const { text, span } = cursor.token;
  switch (text) {
    case '{':
      return parseBlock(cursor);
    case ';':
      cursor.advance();
      return { kind: 'block', span, statements: [] };
    case 'if':
      return parseIf(cursor);
    case 'for':
      return parseFor(cursor, unrollHint(attributes));
    case 'while':
    case 'do':
      return parseWhile(cursor, unrollHint(attributes));
    case 'switch': {
      cursor.advance();
      const value = parseParenthesized(cursor);
      const body = parseBody(cursor);
      return { kind: 'switch', span: cursor.spanFrom(span), value, body };
    }
    case 'goto': {
      cursor.advance();
      const label = cursor.expectName('the name of a label').text;
      return { kind: 'goto', span: endStatement(cursor, span), label };
    }
    case 'break':
    case 'continue':
      cursor.advance();
      return { kind: text, span: endStatement(cursor, span) };
    case 'return': {
      cursor.advance();
      const value = cursor.at(';') ? undefined : parseExpression(cursor);
      return { kind: 'return', span: endStatement(cursor, span), value };
    }
    case 'else':
      return fail(
        span,
        'this else has no if',
        'Put braces around the statements that the if controls.',
      );
    default:
      return parseSimpleStatement(cursor, attributes);
  }
}

function endStatement(cursor: Cursor, start: Span): Span {
  cursor.expect(';');
  return cursor.spanFrom(start);
}

function parseSimpleStatement(
  cursor: Cursor,
  attributes: readonly Syntax.Attribute[],
): Syntax.Declaration | Syntax.ExpressionStatement {
  const { token } = cursor;
  if (ASSEMBLY_KEYWORDS.has(token.text)) {
    fail(
      token.span,
      'inline assembly is not portable OpenCL C',
      "Put it under #ifdef for its vendor's devices.",
    );
  }
  // Two names in a row can only be a declaration, even where the first is no known type.
  const next = cursor.peek();
  const isMisspelledType = next.kind === 'word' && !next.startsLine && cursor.atName();
  if (isMisspelledType || startsSpecifiers(cursor, token)) {
    return parseDeclaration(cursor, attributes);
  }
  const expression = parseExpression(cursor);
  return { kind: 'expression', span: endStatement(cursor, token.span), expression };
}

function parseParenthesized(cursor: Cursor): Syntax.Expression {
  const open = cursor.expect('(');
  const expression = parseExpression(cursor);
  cursor.close(open, ')');
  return expression;
}

/** Reads a whole `else if` chain in a loop: it may be far longer than the limit on nesting. */
function parseIf(cursor: Cursor): Syntax.Statement {
  const chain = cursor.beginChain();
  const branches: Pick<Syntax.If, 'span' | 'condition' | 'then'>[] = [];
  let hasElse: boolean;
  do {
    const { span } = cursor.advance();
    branches.push({ span, condition: parseParenthesized(cursor), then: parseBody(cursor) });
    hasElse = cursor.accept('else');
  } while (hasElse && cursor.at('if'));
  let statement = hasElse ? parseBody(cursor) : undefined;
  for (const { span, condition, then } of branches.reverse()) {
    cursor.link();
    const whole = joinSpans(span, (statement ?? then).span);
    statement = { kind: 'if', span: whole, condition, then, otherwise: statement };
  }
  cursor.endChain(chain);
  return statement!;
}

function unrollHint(attributes: readonly Syntax.Attribute[]): Syntax.UnrollHint {
  const hint = attributes.find(({ name }) => name === 'opencl_unroll_hint');
  const count = hint?.args[0];
  return count && count.kind !== 'typeName' ? count : hint && 'full';
}

function parseFor(cursor: Cursor, unroll: Syntax.UnrollHint): Syntax.For {
  const { span } = cursor.advance();
  const open = cursor.expect('(');
  cursor.typeNames.openScope();
  const start = cursor.accept(';') ? undefined : parseSimpleStatement(cursor, []);
  const condition = cursor.at(';') ? undefined : parseExpression(cursor);
  cursor.expect(';');
  const step = cursor.at(')') ? undefined : parseExpression(cursor);
  cursor.close(open, ')');
  const body = parseBody(cursor);
  cursor.typeNames.closeScope();
  return { kind: 'for', span: cursor.spanFrom(span), start, condition, step, body, unroll };
}

function parseWhile(cursor: Cursor, unroll: Syntax.UnrollHint): Syntax.While {
  const { text, span } = cursor.advance();
  if (text === 'while') {
    const condition = parseParenthesized(cursor);
    const body = parseBody(cursor);
    return { kind: 'while', span: cursor.spanFrom(span), condition, body, unroll };
  }
  const body = parseBody(cursor);
  cursor.expect('while');
  const condition = parseParenthesized(cursor);
  return { kind: 'do', span: endStatement(cursor, span), condition, body, unroll };
}
