import type { SourceFile } from '@halocline/compiler';
import { tokenize, type Token } from '@halocline/compiler/internal';

/** The tokens of a file that are not part of a preprocessor directive. */
function codeTokens(file: SourceFile): Token[] {
  let isDirective = false;
  return tokenize(file).filter(({ text, startsLine }) => {
    if (startsLine) isDirective = text === '#';
    return !isDirective;
  });
}

/** The tokens inside function bodies: braces at the top level that follow a parameter list. */
function bodyTokens(tokens: readonly Token[]): Token[] {
  const inside: Token[] = [];
  let depth = 0;
  let isBody = false;
  let beforeParentheses: Token | undefined;
  for (const [index, token] of tokens.entries()) {
    const previous = tokens[index - 1];
    if (token.text === '}' || token.text === ')') depth--;
    if (depth > 0 && isBody) inside.push(token);
    if (token.text !== '{' && token.text !== '(') continue;
    if (depth++ > 0) continue;
    const followsParameters = previous?.text === ')' && beforeParentheses?.text !== '__attribute__';
    isBody = token.text === '{' && followsParameters;
    beforeParentheses = previous;
  }
  return inside;
}

/**
 * A file with its function bodies emptied. What only a driver understands, such as inline assembly
 * or a vendor's built-ins, is nearly always in those, so the rest can still tell the types.
 */
export function outlineOf(file: SourceFile): SourceFile {
  const kept: string[] = [];
  let position = 0;
  for (const { span } of bodyTokens(codeTokens(file))) {
    kept.push(file.text.slice(position, span.start));
    position = span.end;
  }
  return { name: file.name, text: [...kept, file.text.slice(position)].join(' ') };
}
