import { fail } from '../diagnostics/diagnostic.js';
import { makeToken, type Token } from '../lex/token.js';
import { tokenize } from '../lex/tokenize.js';
import type { Span } from '../source/source.js';
import type { ExpansionBudget } from './budget.js';
import type { Macro } from './macros.js';

/** One use of a macro. */
export interface Invocation {
  readonly macro: Macro;
  readonly span: Span;
  readonly followsSpace: boolean;
  /** As written, one for each parameter. */
  readonly args: readonly (readonly Token[])[];
}

/** A macro's body with its arguments put in, and `#` and `##` applied. */
export function substitute(
  { macro, span, followsSpace, args }: Invocation,
  expand: (argument: readonly Token[]) => readonly Token[],
  budget: ExpansionBudget,
): Token[] {
  const { body, parameters, isVariadic } = macro;
  const expandedArgs: (readonly Token[])[] = [];
  const output: Token[] = [];
  /** Whether a `##` here would have a token on its left: an empty argument leaves none. */
  let hasLeft = false;
  for (let position = 0; position < body.length; position++) {
    const isPasted = body[position]!.text === '##';
    if (isPasted) position++;
    const token = body[position];
    if (!token) break;
    const parameter = parameters?.indexOf(token.text) ?? -1;
    let piece: readonly Token[];
    if (token.text === '#' && parameters) {
      const text = quote(args[parameters.indexOf(body[++position]!.text)]!);
      budget.spend(text.length, span);
      piece = [makeToken('string', text, span)];
    } else if (parameter < 0) {
      piece = [makeToken(token.kind, token.text, span, token.followsSpace)];
    } else if (isPasted || body[position + 1]?.text === '##') {
      piece = args[parameter]!;
    } else {
      piece = expandedArgs[parameter] ??= expand(args[parameter]!);
    }
    budget.spend(piece.length + 1, span);

    // In `, ## __VA_ARGS__` the comma goes if there are no arguments, as with GCC and Clang.
    const isOptionalComma =
      isPasted && isVariadic && parameter === args.length - 1 && output.at(-1)?.text === ',';
    const [first] = piece;
    if (!first) {
      if (isOptionalComma) output.pop();
      hasLeft &&= isPasted;
      continue;
    }
    if (isPasted && hasLeft && !isOptionalComma) {
      output.push(paste(output.pop()!, first, span, budget));
    } else {
      output.push(spaced(first, output.length === 0 ? followsSpace : token.followsSpace));
    }
    for (let rest = 1; rest < piece.length; rest++) output.push(piece[rest]!);
    hasLeft = true;
  }
  return output;
}

function spaced(token: Token, followsSpace: boolean): Token {
  if (token.followsSpace === followsSpace) return token;
  return makeToken(token.kind, token.text, token.span, followsSpace, token.isFrozen);
}

/** Tokens as text, with one space wherever the source had any. */
export function spell(tokens: readonly Token[]): string {
  return tokens
    .map(({ text, followsSpace }, index) => (followsSpace && index > 0 ? ` ${text}` : text))
    .join('');
}

function quote(tokens: readonly Token[]): string {
  const escaped = tokens.map((token) =>
    token.kind === 'string' || token.kind === 'character'
      ? { ...token, text: token.text.replace(/["\\]/g, '\\$&') }
      : token,
  );
  return `"${spell(escaped)}"`;
}

function paste(left: Token, right: Token, span: Span, budget: ExpansionBudget): Token {
  const text = left.text + right.text;
  budget.spend(text.length >> 3, span);
  const tokens = text.startsWith('/*') ? [] : tokenize({ name: '<pasted>', text });
  if (tokens.length !== 1) {
    fail(span, `pasting ${left.text} and ${right.text} does not give one token`);
  }
  return makeToken(tokens[0]!.kind, text, span, left.followsSpace);
}
