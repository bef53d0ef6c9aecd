import { makeToken, type Token } from '../lex/token.js';
import { tokenize } from '../lex/tokenize.js';
import type { Span } from '../source/source.js';

/** These enclose the operands of `#pragma pack` until `applyPacking` reads them. */
export const PACK_START = '__pragma_pack';
export const PACK_END = '__pragma_pack_end';

/**
 * The tokens that a pragma leaves in the program. `unroll` becomes the attribute that means the
 * same, so that its count expands and parses like any expression. `pack` is marked for later,
 * and others leave nothing.
 */
export function pragmaTokens(words: readonly Token[], span: Span): Token[] {
  const [name, ...operands] = words;
  if (name?.text === 'pack') {
    return [...tokensAt(PACK_START, span), ...operands, ...tokensAt(PACK_END, span)];
  }
  if (name?.text === 'nounroll') return tokensAt('__attribute__((opencl_unroll_hint(1)))', span);
  if (name?.text !== 'unroll') return [];
  const open = tokensAt('__attribute__((opencl_unroll_hint(', span);
  return [...open, ...operands, ...tokensAt(')))', span)];
}

/** The words of `_Pragma("...")`. */
export function pragmaWords(string: Token): Token[] {
  return tokensAt(string.text.slice(1, -1).replace(/\\(["\\])/g, '$1'), string.span);
}

export function tokensAt(text: string, span: Span): Token[] {
  return tokenize({ name: '<pragma>', text }).map((token) =>
    makeToken(token.kind, token.text, span, token.followsSpace),
  );
}
