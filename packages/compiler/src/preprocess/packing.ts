/** `#pragma pack`, which caps the alignment of the members of the records that follow it. */
import { fail } from '../diagnostics/diagnostic.js';
import type { Token, TokenSource } from '../lex/token.js';
import type { Span } from '../source/source.js';
import { PACK_END, PACK_START, tokensAt } from './pragmas.js';

/** 0 lifts the cap. */
const CAPS = ['0', '1', '2', '4', '8', '16'];

/** Takes the pragmas out, and gives each record under one the attribute `pack(N)`. */
export function applyPacking(source: TokenSource): TokenSource {
  const packing = new Packing();
  let attribute: Token[] = [];
  return () => {
    if (attribute.length > 0) return attribute.pop();
    let token = source();
    for (; token?.text === PACK_START; token = source()) packing.obey(wordsOf(source), token.span);
    if (packing.cap > 0 && (token?.text === 'struct' || token?.text === 'union')) {
      attribute = tokensAt(`__attribute__((pack(${packing.cap})))`, token.span).reverse();
    }
    return token;
  };
}

class Packing {
  cap = 0;
  readonly #pushed: number[] = [];

  obey(words: readonly string[], span: Span): void {
    const [first = '0', second, extra] = words;
    const isStacked = first === 'push' || first === 'pop';
    const cap = isStacked ? second : first;
    if ((cap !== undefined && !CAPS.includes(cap)) || (isStacked ? extra : second)) {
      const hint = 'Write pack(N), pack(push, N), pack(pop) or pack(), with N of 1, 2, 4, 8 or 16.';
      fail(span, 'this form of #pragma pack is not supported', hint);
    }
    if (first === 'push') this.#pushed.push(this.cap);
    if (first === 'pop') this.cap = this.#pushed.pop() ?? this.cap;
    if (cap !== undefined) this.cap = Number(cap);
  }
}

function wordsOf(source: TokenSource): string[] {
  const words: string[] = [];
  for (let token = source(); token && token.text !== PACK_END; token = source()) {
    if (token.kind !== 'symbol') words.push(token.text);
  }
  return words;
}
