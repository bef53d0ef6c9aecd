import { fail, failUndefined } from '../diagnostics/diagnostic.js';
import type { Token } from '../lex/token.js';
import { joinSpans } from '../source/source.js';
import type { Cursor } from './cursor.js';
import { parseMemberDeclaration, parseTypeName } from './declarations.js';
import { parseAssignment, parseConditional } from './expressions.js';
import { SPECIFIER_KEYWORDS, TYPE_WORD_COMBINATIONS } from './keywords.js';
import type * as Syntax from './syntax.js';

export function startsSpecifiers(cursor: Cursor, { kind, text }: Token): boolean {
  return (
    kind === 'word' && (SPECIFIER_KEYWORDS.has(text) || cursor.typeNames.roleOf(text) !== 'value')
  );
}

/** Whether a declarator gives a vector type. */
export function namesVector(
  cursor: Cursor,
  { type }: Syntax.Specifiers,
  { derivations }: Syntax.Declarator,
): boolean {
  return (
    derivations.length === 0 &&
    type.kind === 'named' &&
    cursor.typeNames.roleOf(type.name) === 'vectorType'
  );
}

/** Reads the type, qualifiers and storage class that start a declaration, in any order. */
export function parseSpecifiers(
  cursor: Cursor,
  leadingAttributes: readonly Syntax.Attribute[] = [],
): Syntax.Specifiers {
  const start = cursor.token.span;
  const typeWords: Token[] = [];
  const attributes = [...leadingAttributes];
  let type: Syntax.Specifiers['type'] | undefined;
  let qualifiers: Syntax.Qualifiers = {};
  let storage: Syntax.Specifiers['storage'];
  let isKernel = false;
  while (cursor.token.kind === 'word') {
    const { text, span } = cursor.token;
    const keyword = SPECIFIER_KEYWORDS.get(text);
    const hasType = type !== undefined || typeWords.length > 0;
    if (!keyword) {
      if (hasType || cursor.typeNames.roleOf(text) === 'value') break;
      type = { kind: 'named', span, name: cursor.advance().text };
    } else if (keyword.role === 'attribute') {
      parseAttributes(cursor, attributes);
    } else if (keyword.role === 'qualifier') {
      qualifiers = addQualifier(cursor, qualifiers, keyword.qualifiers);
    } else if (keyword.role === 'storage') {
      if (storage) fail(span, `a declaration cannot be both ${storage} and ${text}`);
      storage = keyword.storage;
      cursor.advance();
    } else if (keyword.role === 'kernel' || keyword.role === 'ignored') {
      rejectAsName(cursor);
      isKernel ||= keyword.role === 'kernel';
      cursor.advance();
    } else if (type || (hasType && keyword.role !== 'typeWord')) {
      fail(span, `${text} cannot follow another type`, "Is a ';' missing before it?");
    } else if (keyword.role === 'typeWord') {
      typeWords.push(cursor.advance());
    } else {
      type = { record: parseRecord, enum: parseEnum, typeof: parseTypeOf }[keyword.role](cursor);
    }
  }
  type ??= combineTypeWords(cursor, typeWords);
  return { span: cursor.spanFrom(start), type, qualifiers, storage, isKernel, attributes };
}

/** `int local = 1` is valid C, so say why it is not valid here. */
function rejectAsName(cursor: Cursor): void {
  const { text, span } = cursor.token;
  if (cursor.peek().text === '=' || cursor.peek().text === ';') {
    fail(span, `${text} is a keyword of OpenCL C`, 'Choose another name.');
  }
}

/** Reads the current token, which adds `added`. */
export function addQualifier(
  cursor: Cursor,
  earlier: Syntax.Qualifiers,
  added: Syntax.Qualifiers,
): Syntax.Qualifiers {
  rejectAsName(cursor);
  const { span } = cursor.advance();
  for (const key of ['space', 'access'] as const) {
    if (earlier[key] && added[key] && earlier[key] !== added[key]) {
      fail(span, `a type cannot be both ${earlier[key]} and ${added[key]}`);
    }
  }
  return { ...earlier, ...added };
}

function combineTypeWords(cursor: Cursor, words: readonly Token[]): Syntax.NamedType {
  const [first] = words;
  if (!first) {
    if (!cursor.atName()) cursor.unexpected('the type of a declaration');
    const { text, span } = cursor.token;
    if (cursor.peek().text === '(') {
      fail(span, `${text} needs a return type`, 'Write void if it returns nothing.');
    }
    const visible = [...cursor.typeNames.visibleTypes(), ...SPECIFIER_KEYWORDS.keys()];
    return failUndefined(span, text, `${text} is not a type`, visible);
  }
  if (words.length === 1 && !first.text.endsWith('signed')) {
    return { kind: 'named', span: first.span, name: first.text };
  }
  const span = joinSpans(first.span, words.at(-1)!.span);
  const spellings = words.map(({ text }) => text);
  const modifiers = spellings.filter((word) => word !== 'int').sort();
  const name =
    words.length - modifiers.length <= 1 && TYPE_WORD_COMBINATIONS.get(modifiers.join(' '));
  return name
    ? { kind: 'named', span, name }
    : fail(span, `${spellings.join(' ')} is not a type of OpenCL C`);
}

function parseRecord(cursor: Cursor): Syntax.RecordSpecifier {
  const keyword = cursor.advance();
  const kind = keyword.text as 'struct' | 'union';
  const attributes = parseAttributes(cursor);
  const tag = cursor.at('{') ? undefined : cursor.expectName(`the name of a ${kind}`).text;
  const span = cursor.spanFrom(keyword.span);
  if (!cursor.at('{')) return { kind, span, tag, members: undefined, attributes };
  const open = cursor.advance();
  const members: Syntax.Declaration[] = [];
  cursor.enter();
  while (!cursor.at('}') && cursor.token.kind !== 'end') {
    if (!cursor.accept(';')) members.push(parseMemberDeclaration(cursor));
  }
  cursor.leave();
  cursor.close(open, '}');
  return { kind, span, tag, members, attributes: parseAttributes(cursor, attributes) };
}

function parseEnum(cursor: Cursor): Syntax.EnumSpecifier {
  const keyword = cursor.advance();
  skipEnumAttributes(cursor);
  const tag = cursor.at('{') ? undefined : cursor.expectName('the name of an enum').text;
  const span = cursor.spanFrom(keyword.span);
  if (!cursor.at('{')) return { kind: 'enum', span, tag, enumerators: undefined };
  const open = cursor.advance();
  const enumerators: Syntax.Enumerator[] = [];
  cursor.enter();
  do {
    const name = cursor.expectName('the name of an enumerator');
    const value = cursor.accept('=') ? parseConditional(cursor) : undefined;
    cursor.typeNames.declare(name.text, 'value');
    enumerators.push({ span: name.span, name: name.text, value });
  } while (cursor.accept(',') && !cursor.at('}'));
  cursor.leave();
  cursor.close(open, '}');
  skipEnumAttributes(cursor);
  return { kind: 'enum', span, tag, enumerators };
}

/** `packed` would change the enum's size, so ignoring it would mislead. */
function skipEnumAttributes(cursor: Cursor): void {
  const packed = parseAttributes(cursor).find(({ name }) => name === 'packed');
  if (packed) fail(packed.span, 'a packed enum is not supported', 'Keep its values in a uchar.');
}

function parseTypeOf(cursor: Cursor): Syntax.TypeOf {
  const start = cursor.advance().span;
  const open = cursor.expect('(');
  const operand = parseTypeOrExpression(cursor);
  cursor.close(open, ')');
  return { kind: 'typeof', span: cursor.spanFrom(start), operand };
}

function parseTypeOrExpression(cursor: Cursor): Syntax.TypeName | Syntax.Expression {
  return startsSpecifiers(cursor, cursor.token) ? parseTypeName(cursor) : parseAssignment(cursor);
}

/** Reads any number of `__attribute__((...))`, and adds them to a list. */
export function parseAttributes(
  cursor: Cursor,
  attributes: Syntax.Attribute[] = [],
): Syntax.Attribute[] {
  while (cursor.accept('__attribute__') || cursor.accept('__attribute')) {
    const outer = cursor.expect('(');
    const inner = cursor.expect('(');
    do if (cursor.token.kind === 'word') attributes.push(parseAttribute(cursor));
    while (cursor.accept(','));
    cursor.close(inner, ')');
    cursor.close(outer, ')');
  }
  return attributes;
}

function parseAttribute(cursor: Cursor): Syntax.Attribute {
  const { text, span } = cursor.advance();
  const args: (Syntax.TypeName | Syntax.Expression)[] = [];
  const open = cursor.token;
  if (cursor.accept('(') && !cursor.accept(')')) {
    do args.push(parseTypeOrExpression(cursor));
    while (cursor.accept(','));
    cursor.close(open, ')');
  }
  return { span: cursor.spanFrom(span), name: text.replace(/^__(.+)__$/, '$1'), args };
}
