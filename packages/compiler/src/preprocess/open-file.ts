import { fail } from '../diagnostics/diagnostic.js';
import type { Token, TokenSource } from '../lex/token.js';
import type { SourceFile, Span } from '../source/source.js';

/** An `#if` whose `#endif` is still to come. */
export interface OpenConditional {
  readonly span: Span;
  /** Whether one of its branches has been chosen, or none may be. */
  isSettled: boolean;
  isActive: boolean;
  hasElse: boolean;
}

/** A file that is being read: its place, and the conditionals around that place. */
export class OpenFile {
  readonly conditionals: OpenConditional[] = [];
  /** What spans refer to: the file itself, until `#line` renames or renumbers it. */
  view: SourceFile;
  #upcoming: Token | undefined;

  constructor(
    readonly file: SourceFile,
    private readonly source: TokenSource,
  ) {
    this.view = file;
    this.#upcoming = source();
  }

  /** Whether the text here counts, or is left out by a conditional. */
  get isActive(): boolean {
    return this.conditionals.length === 0 || this.conditionals.at(-1)!.isActive;
  }

  next(): Token | undefined {
    const token = this.#upcoming;
    this.#upcoming = token && this.source();
    if (!token || this.view === token.span.file) return token;
    return { ...token, span: { ...token.span, file: this.view } };
  }

  restOfLine(): Token[] {
    const line: Token[] = [];
    while (this.#upcoming?.startsLine === false) line.push(this.next()!);
    return line;
  }

  close(): void {
    const open = this.conditionals.at(-1);
    if (open) fail(open.span, 'this conditional has no #endif');
  }
}
