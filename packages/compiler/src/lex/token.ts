import type { Span } from '../source/source.js';

/** `invalid` is a stray character or an unclosed quote: an error only if the parser meets it. */
export type TokenKind = 'word' | 'number' | 'character' | 'string' | 'symbol' | 'invalid' | 'end';

/** One word, number, literal or symbol of a source. */
export interface Token {
  readonly kind: TokenKind;
  /** As spelled, with any quotes, so that text alone tells a symbol or keyword from all else. */
  readonly text: string;
  readonly span: Span;
  readonly startsLine: boolean;
  readonly followsSpace: boolean;
  /** @internal A macro's name that was met inside its own expansion, and so never expands. */
  readonly isFrozen: boolean;
}

/** Gives tokens one at a time, then undefined. Tokens that are never listed cost little memory. */
export type TokenSource = () => Token | undefined;

export function sourceOf(tokens: readonly Token[]): TokenSource {
  let position = 0;
  return () => tokens[position++];
}

export function drain(source: TokenSource): Token[] {
  const tokens: Token[] = [];
  for (let token = source(); token; token = source()) tokens.push(token);
  return tokens;
}

/** A token that stands in no source text. Every token has the same shape, for the engine's sake. */
export function makeToken(
  kind: TokenKind,
  text: string,
  span: Span,
  followsSpace = false,
  isFrozen = false,
): Token {
  return { kind, text, span, startsLine: false, followsSpace, isFrozen };
}
