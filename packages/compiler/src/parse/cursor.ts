import { fail } from '../diagnostics/diagnostic.js';
import { makeToken, type Token, type TokenSource } from '../lex/token.js';
import { LIMITS } from '../limits.js';
import { joinSpans, locate, type Span } from '../source/source.js';
import { KEYWORDS } from './keywords.js';
import { TypeNames } from './type-names.js';

/** The parser's place among the tokens, and the little it must remember to read C. */
export class Cursor {
  readonly typeNames = new TypeNames();
  /** The token that is read next. */
  token: Token;
  #following: Token | undefined;
  /** The span of the last token read. */
  #previous: Span = { file: { name: '', text: '' }, start: 0, end: 0 };
  #nesting = 0;
  /** The height of the tallest tree made since the current chain began. */
  #height = 0;

  constructor(private readonly source: TokenSource) {
    this.token = this.#read(this.#previous);
  }

  /** The token after the current one. */
  peek(): Token {
    return (this.#following ??= this.#read(this.token.span));
  }

  /** Returns the current token and moves on, though never past the end. */
  advance(): Token {
    const { token } = this;
    this.token = this.#following ?? this.#read(token.span);
    this.#following = undefined;
    this.#previous = token.span;
    return token;
  }

  at(text: string): boolean {
    return this.token.text === text;
  }

  accept(text: string): boolean {
    if (this.token.text !== text) return false;
    this.advance();
    return true;
  }

  expect(text: string): Token {
    if (this.at(text)) return this.advance();
    if (text !== ';' || this.token.kind === 'invalid') return this.unexpected(`'${text}'`);
    const { file, end } = this.#previous;
    return fail({ file, start: end, end }, `expected ';' before ${describe(this.token)}`);
  }

  /** Reads the bracket that closes `open`. */
  close(open: Token, text: string): void {
    if (this.accept(text)) return;
    if (this.token.kind === 'end') {
      fail(open.span, `this '${open.text}' is never closed`, `Add '${text}'.`);
    }
    this.unexpected(`'${text}'`);
  }

  atName(): boolean {
    return this.token.kind === 'word' && !KEYWORDS.has(this.token.text);
  }

  expectName(what: string): Token {
    return this.atName() ? this.advance() : this.unexpected(what);
  }

  /** From `start` to the last token read. */
  spanFrom(start: Span): Span {
    return joinSpans(start, this.#previous);
  }

  unexpected(expected: string): never {
    const { token } = this;
    if (token.kind === 'invalid') rejectInvalid(token);
    const previous = this.#previous;
    // What is missing at the end of a line or file is best shown there.
    const isOnLaterLine =
      previous.file !== token.span.file || locate(previous).line < locate(token.span).line;
    const isCutShort = isOnLaterLine && !expected.includes('declaration');
    const span = isCutShort ? { ...previous, start: previous.end } : token.span;
    return fail(span, `expected ${expected}, but found ${describe(token)}`);
  }

  /** Call before each recursion that brackets or prefixes cause, and `leave` after it. */
  enter(): void {
    if (++this.#nesting <= LIMITS.nesting) return;
    fail(
      this.token.span,
      `this is nested deeper than the limit of ${LIMITS.nesting}`,
      'Move the inner parts into variables or functions.',
    );
  }

  leave(): void {
    this.#nesting--;
  }

  /**
   * A chain such as `a + b + c` is read in a loop, but makes a deep tree that later stages recurse
   * over. Call `link` for each level, and pass the result of this to `endChain`.
   */
  beginChain(): number {
    const outerHeight = this.#height;
    this.#height = 0;
    return outerHeight;
  }

  link(): void {
    if (++this.#height + this.#nesting <= LIMITS.treeDepth) return;
    fail(
      this.token.span,
      `this chain is longer than the limit of ${LIMITS.treeDepth}`,
      'Split it into several statements.',
    );
  }

  endChain(outerHeight: number): void {
    if (outerHeight > this.#height) this.#height = outerHeight;
  }

  #read(after: Span): Token {
    return this.source() ?? makeToken('end', '', { ...after, start: after.end });
  }
}

function describe({ kind, text }: Token): string {
  if (kind === 'end') return 'the end of the source';
  const shown = text.length > 40 ? `${text.slice(0, 40)}...` : text;
  if (kind === 'string' || kind === 'character') return shown;
  return KEYWORDS.has(text) ? `the keyword '${shown}'` : `'${shown}'`;
}

/** What word processors and web pages put in place of C's symbols. */
const LOOKALIKES: Readonly<Record<string, string>> = {
  '−': '-',
  '–': '-',
  '—': '-',
  '×': '*',
  '·': '*',
  '÷': '/',
  '≤': '<=',
  '≥': '>=',
  '≠': '!=',
  '“': '"',
  '”': '"',
  '‘': "'",
  '’': "'",
  '；': ';',
  '，': ',',
};

function rejectInvalid({ text, span }: Token): never {
  if (text.startsWith('"') || text.startsWith("'")) {
    fail(span, `this ${text[0]} is not closed on its line`);
  }
  const code = `U+${text.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}`;
  const shown = /\p{C}/u.test(text) ? code : `${text} (${code})`;
  const isMisread = text === '\0' || text === '\uFFFD';
  const hint = isMisread
    ? 'Save the file as UTF-8 text.'
    : LOOKALIKES[text] && `Type ${LOOKALIKES[text]} instead.`;
  return fail(span, `the character ${shown} has no meaning in OpenCL C`, hint);
}
