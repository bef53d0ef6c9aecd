import { fail, type Diagnostic } from '../diagnostics/diagnostic.js';
import { closestName } from '../diagnostics/spelling.js';
import { quotedBytes } from '../lex/quoted.js';
import { sourceOf, type Token } from '../lex/token.js';
import { scan, tokenize } from '../lex/tokenize.js';
import { LIMITS } from '../limits.js';
import type { IncludeResolver } from '../options.js';
import { joinSpans, locate, renumber, type SourceFile, type Span } from '../source/source.js';
import { evaluateCondition } from './condition.js';
import { expandTokens, type ExpansionState } from './expander.js';
import { macroName } from './macros.js';
import { OpenFile } from './open-file.js';
import { pragmaTokens } from './pragmas.js';
import { spell } from './substitute.js';

const DIRECTIVES = 'if ifdef ifndef elif else endif define undef include line pragma error warning';

/** What one `#include` costs besides its tokens: it may mean a search of the disk. */
const INCLUDE_COST = 100;

interface Directive {
  readonly name: string;
  /** From the `#` to the name. */
  readonly span: Span;
  readonly operands: readonly Token[];
}

interface Header {
  readonly file: SourceFile;
  readonly tokens: readonly Token[];
}

/** Reads files, obeys their directives, and gives the tokens that remain, unexpanded. */
export class DirectiveReader {
  /** Each file included so far, once. */
  readonly includes: SourceFile[] = [];
  /** The innermost include is last. */
  readonly #open: OpenFile[] = [];
  /** The next one is last, in both. */
  readonly #unreadFiles: SourceFile[];
  #pendingTokens: Token[] = [];
  readonly #headers = new Map<string, Header>();
  readonly #includedOnce = new Set<string>();

  constructor(
    files: readonly SourceFile[],
    private readonly state: ExpansionState,
    private readonly resolveInclude: IncludeResolver | undefined,
    private readonly warnings: Diagnostic[],
  ) {
    this.#unreadFiles = files.toReversed();
  }

  next(): Token | undefined {
    for (;;) {
      if (this.#pendingTokens.length > 0) return this.#pendingTokens.pop();
      const current = this.#open.at(-1) ?? this.#openNextFile();
      if (!current) return undefined;
      const token = current.next();
      if (!token) this.#open.pop()!.close();
      else if (token.startsLine && token.text === '#') this.#readDirective(token, current);
      else if (current.isActive) return token;
    }
  }

  #openNextFile(): OpenFile | undefined {
    const file = this.#unreadFiles.pop();
    if (file) this.#open.push(new OpenFile(file, scan(file)));
    return this.#open[0];
  }

  #readDirective(hash: Token, current: OpenFile): void {
    const line = current.restOfLine();
    const [first] = line;
    if (!first) return;
    const span = joinSpans(hash.span, first.span);
    // `# 12 "file"` is how other preprocessors write `#line`.
    const directive =
      first.kind === 'number'
        ? { name: 'line', span, operands: line }
        : { name: first.text, span, operands: line.slice(1) };
    if (!this.#followConditional(directive, current) && current.isActive) {
      this.#obey(directive, current);
    }
  }

  /** Returns false for any other kind of directive. */
  #followConditional(directive: Directive, current: OpenFile): boolean {
    const { name, span } = directive;
    if (name === 'if' || name === 'ifdef' || name === 'ifndef') {
      const isActive = current.isActive && this.#holds(directive);
      current.conditionals.push({
        span,
        isActive,
        isSettled: isActive || !current.isActive,
        hasElse: false,
      });
      return true;
    }
    if (name !== 'elif' && name !== 'else' && name !== 'endif') return false;
    const open = current.conditionals.at(-1) ?? fail(span, `this #${name} has no #if`);
    if (name === 'endif') {
      current.conditionals.pop();
      return true;
    }
    if (open.hasElse) fail(span, `this #${name} comes after an #else`);
    open.hasElse = name === 'else';
    open.isActive = !open.isSettled && (open.hasElse || this.#holds(directive));
    open.isSettled ||= open.isActive;
    return true;
  }

  #holds({ name, span, operands }: Directive): boolean {
    if (name === 'if' || name === 'elif') return evaluateCondition(operands, span, this.state);
    return this.state.macros.has(macroName(operands, span)) === (name === 'ifdef');
  }

  #obey(directive: Directive, current: OpenFile): void {
    const { name, span, operands } = directive;
    switch (name) {
      case 'define':
        return this.state.macros.define(operands, span);
      case 'undef':
        return this.state.macros.undefine(macroName(operands, span));
      case 'include':
        return this.#include(directive, current.file);
      case 'line':
        return this.#setLine(directive, current);
      case 'pragma':
        return this.#pragma(directive, current.file);
      case 'error':
        return fail(span, `#error ${spell(operands)}`);
      case 'warning':
        this.warnings.push({ severity: 'warning', span, message: spell(operands) });
        return;
      default: {
        const suggestion = closestName(name, DIRECTIVES.split(' '));
        const hint = suggestion ? `Did you mean #${suggestion}?` : 'A comment starts with //.';
        fail(span, `#${name} is not a directive`, hint);
      }
    }
  }

  #pragma({ span, operands }: Directive, file: SourceFile): void {
    const [first, second, extension] = operands;
    if (first?.text === 'once') this.#includedOnce.add(file.name);
    const quoted = operands.find(({ kind }) => kind === 'string')?.text.slice(1, -1);
    if (quoted && first?.text === 'push_macro') this.state.macros.push(quoted);
    if (quoted && first?.text === 'pop_macro') this.state.macros.pop(quoted);
    // Correct code may enable an extension that it never uses, but not one that cannot exist.
    if (second?.text === 'EXTENSION' && extension && !/^(all$|cl)/.test(extension.text)) {
      const message = `there is no extension ${extension.text}`;
      this.warnings.push({ severity: 'warning', span: extension.span, message });
    }
    this.#pendingTokens = pragmaTokens(operands, span).reverse();
  }

  #include({ span, operands }: Directive, from: SourceFile): void {
    const isLiteral = operands[0]?.kind === 'string' || operands[0]?.text === '<';
    const tokens = isLiteral ? operands : expandTokens(operands, this.state);
    const [first] = tokens;
    const close = tokens.findIndex(({ text }) => text === '>');
    const isAngled = first?.text === '<' && close > 0;
    if (!first || (!isAngled && first.kind !== 'string')) {
      return fail(span, '#include takes a file name in quotes or angle brackets');
    }
    const path = isAngled ? spell(tokens.slice(1, close)) : first.text.slice(1, -1);
    const pathSpan = joinSpans(operands[0]!.span, operands.at(-1)!.span);
    if (this.#open.length > LIMITS.includeDepth) {
      const message = `includes are nested deeper than the limit of ${LIMITS.includeDepth}`;
      fail(pathSpan, message, 'If a file includes itself, start it with #pragma once.');
    }
    const found =
      this.resolveInclude?.({ path, isAngled, from }) ??
      fail(
        pathSpan,
        `cannot find the included file ${path}`,
        'Check the name, or add its folder to the include path.',
      );
    const header = this.#headers.get(found.name) ?? { file: found, tokens: tokenize(found) };
    if (!this.#headers.has(found.name)) this.includes.push(found);
    this.#headers.set(found.name, header);
    const isSkipped = this.#includedOnce.has(found.name);
    this.state.budget.spend(INCLUDE_COST + (isSkipped ? 0 : header.tokens.length), pathSpan);
    if (!isSkipped) this.#open.push(new OpenFile(header.file, sourceOf(header.tokens)));
  }

  #setLine({ span, operands }: Directive, current: OpenFile): void {
    const [number, name] = expandTokens(operands, this.state);
    if (!number || !/^\d{1,10}$/.test(number.text) || (name && name.kind !== 'string')) {
      return fail(span, '#line takes a line number, and may take a file name in quotes');
    }
    const { view, file } = current;
    const nextLine = locate({ ...operands.at(-1)!.span, file }).line + 1 - (file.lineOffset ?? 0);
    const newName = name ? new TextDecoder().decode(Uint8Array.from(quotedBytes(name))) : view.name;
    current.view = renumber(file, newName, Number(number.text) - nextLine);
  }
}
