import { fail } from '../diagnostics/diagnostic.js';
import type { Span } from '../source/source.js';
import type { Cursor } from './cursor.js';
import { parseAssignment } from './expressions.js';
import { SPECIFIER_KEYWORDS } from './keywords.js';
import {
  addQualifier,
  namesVector,
  parseAttributes,
  parseSpecifiers,
  startsSpecifiers,
} from './specifiers.js';
import { parseBlock } from './statements.js';
import type * as Syntax from './syntax.js';

/** Whether a declarator must, may or must not have a name. */
type Naming = 'named' | 'either' | 'unnamed';

/** A declaration or a function, at program scope. */
export function parseItem(cursor: Cursor): Syntax.Declaration | Syntax.FunctionDefinition {
  const specifiers = parseSpecifiers(cursor);
  if (cursor.at(';')) return finishDeclaration(cursor, specifiers, undefined);
  const declarator = parseDeclarator(cursor, 'named');
  const last = declarator.derivations.at(-1);
  if (last?.kind !== 'function' || !cursor.at('{')) {
    return finishDeclaration(cursor, specifiers, declarator);
  }
  cursor.typeNames.openScope();
  for (const parameter of last.parameters) {
    const { name } = parameter.declarator;
    if (name) cursor.typeNames.declare(name, 'value');
  }
  const body = parseBlock(cursor);
  cursor.typeNames.closeScope();
  return { kind: 'function', span: cursor.spanFrom(specifiers.span), specifiers, declarator, body };
}

/** A declaration in a block. */
export function parseDeclaration(
  cursor: Cursor,
  attributes: readonly Syntax.Attribute[],
): Syntax.Declaration {
  const specifiers = parseSpecifiers(cursor, attributes);
  return finishDeclaration(
    cursor,
    specifiers,
    cursor.at(';') ? undefined : parseDeclarator(cursor, 'named'),
  );
}

function finishDeclaration(
  cursor: Cursor,
  specifiers: Syntax.Specifiers,
  first: Syntax.Declarator | undefined,
): Syntax.Declaration {
  const declarators: Syntax.InitializedDeclarator[] = [];
  for (let declarator = first; declarator;) {
    const { span, name, derivations, attributes } = declarator;
    const typeRole =
      specifiers.storage === 'typedef' &&
      (namesVector(cursor, specifiers, declarator) ? 'vectorType' : 'type');
    cursor.typeNames.declare(name!, typeRole || 'value');
    if (cursor.at('{') && derivations.at(-1)?.kind === 'function') {
      fail(
        span,
        `${name} is defined inside another function`,
        "Move it out, or add a missing '}' before it.",
      );
    }
    const initializer = cursor.accept('=') ? parseInitializer(cursor) : undefined;
    declarators.push({ span, name, derivations, attributes, initializer });
    declarator = cursor.accept(',') ? parseDeclarator(cursor, 'named') : undefined;
  }
  cursor.expect(';');
  return { kind: 'declaration', span: cursor.spanFrom(specifiers.span), specifiers, declarators };
}

export function parseMemberDeclaration(cursor: Cursor): Syntax.Declaration {
  const specifiers = parseSpecifiers(cursor);
  const declarators: Syntax.InitializedDeclarator[] = [];
  while (declarators.length === 0 ? !cursor.at(';') : cursor.accept(',')) {
    declarators.push({ ...parseDeclarator(cursor, 'named'), initializer: undefined });
    if (cursor.at(':')) {
      fail(cursor.token.span, 'OpenCL C has no bit-fields', 'Use masks and shifts.');
    }
  }
  if (!cursor.at('}')) cursor.expect(';');
  return { kind: 'declaration', span: cursor.spanFrom(specifiers.span), specifiers, declarators };
}

export function parseTypeName(cursor: Cursor, naming: Naming = 'unnamed'): Syntax.TypeName {
  cursor.enter();
  const specifiers = parseSpecifiers(cursor);
  const declarator = parseDeclarator(cursor, naming);
  cursor.leave();
  return { kind: 'typeName', span: cursor.spanFrom(specifiers.span), specifiers, declarator };
}

function parseDeclarator(cursor: Cursor, naming: Naming): Syntax.Declarator {
  const chain = cursor.beginChain();
  const attributes = parseAttributes(cursor);
  const derivations: Syntax.Derivation[] = [];
  for (; cursor.accept('*'); cursor.link()) {
    derivations.push({ kind: 'pointer', qualifiers: parseQualifiers(cursor, attributes) });
  }
  const inner = parseDeclaratorCore(cursor, naming);
  const suffixes: Syntax.Derivation[] = [];
  for (; cursor.at('[') || cursor.at('('); cursor.link()) {
    suffixes.push(cursor.at('[') ? parseArraySuffix(cursor) : parseParameters(cursor));
  }
  derivations.push(...suffixes.reverse(), ...(inner.derivations ?? []));
  for (const attribute of inner.attributes ?? []) attributes.push(attribute);
  parseAttributes(cursor, attributes);
  cursor.endChain(chain);
  return { span: inner.span, name: inner.name, derivations, attributes };
}

/** The name, a declarator in parentheses, or nothing. */
function parseDeclaratorCore(
  cursor: Cursor,
  naming: Naming,
): Partial<Syntax.Declarator> & { span: Span } {
  const { token } = cursor;
  const next = cursor.peek();
  if (token.text === '(' && next.text !== ')' && !startsSpecifiers(cursor, next)) {
    cursor.advance();
    cursor.enter();
    const inner = parseDeclarator(cursor, naming);
    cursor.leave();
    cursor.close(token, ')');
    return inner;
  }
  const hasName = naming === 'named' || (naming === 'either' && cursor.atName());
  return { span: token.span, name: hasName ? cursor.expectName('a name').text : undefined };
}

function parseQualifiers(cursor: Cursor, attributes: Syntax.Attribute[]): Syntax.Qualifiers {
  let qualifiers: Syntax.Qualifiers = {};
  for (;;) {
    parseAttributes(cursor, attributes);
    const keyword = SPECIFIER_KEYWORDS.get(cursor.token.text);
    if (keyword?.role !== 'qualifier') return qualifiers;
    qualifiers = addQualifier(cursor, qualifiers, keyword.qualifiers);
  }
}

function parseArraySuffix(cursor: Cursor): Syntax.Derivation {
  const open = cursor.advance();
  // A parameter may be written `a[static restrict 4]`; neither changes what the program does.
  cursor.accept('static');
  parseQualifiers(cursor, []);
  const length = cursor.at(']') ? undefined : parseAssignment(cursor);
  cursor.close(open, ']');
  return { kind: 'array', length };
}

function parseParameters(cursor: Cursor): Syntax.Derivation {
  const open = cursor.advance();
  const parameters: Syntax.TypeName[] = [];
  if (cursor.at('void') && cursor.peek().text === ')') cursor.advance();
  while (parameters.length === 0 ? !cursor.at(')') : cursor.accept(',')) {
    if (cursor.at('...')) fail(cursor.token.span, 'OpenCL C has no variadic functions');
    parameters.push(parseTypeName(cursor, 'either'));
  }
  cursor.close(open, ')');
  return { kind: 'function', parameters };
}

function parseInitializer(cursor: Cursor): Syntax.Initializer {
  return cursor.at('{') ? parseInitializerList(cursor) : parseAssignment(cursor);
}

export function parseInitializerList(cursor: Cursor): Syntax.InitializerList {
  const open = cursor.advance();
  const items: Syntax.InitializerItem[] = [];
  cursor.enter();
  while (!cursor.at('}') && cursor.token.kind !== 'end') {
    const designators = parseDesignators(cursor);
    items.push({ designators, value: parseInitializer(cursor) });
    if (!cursor.accept(',')) break;
  }
  cursor.leave();
  cursor.close(open, '}');
  return { kind: 'list', span: cursor.spanFrom(open.span), items };
}

function parseDesignators(cursor: Cursor): Syntax.Designator[] {
  const designators: Syntax.Designator[] = [];
  while (cursor.at('.') || cursor.at('[')) {
    const open = cursor.advance();
    if (open.text === '.') {
      const { text, span } = cursor.expectName('the name of a member');
      designators.push({ kind: 'memberDesignator', span, name: text });
    } else {
      const index = parseAssignment(cursor);
      cursor.close(open, ']');
      designators.push({ kind: 'indexDesignator', span: cursor.spanFrom(open.span), index });
    }
  }
  if (designators.length > 0) cursor.expect('=');
  return designators;
}
