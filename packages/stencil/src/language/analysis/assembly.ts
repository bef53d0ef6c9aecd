/** Moves the front end's diagnostics from the program that it saw to the author's own text. */
import {
  CompileError,
  formatDiagnostic,
  locate,
  type Diagnostic,
  type SourceFile,
  type Span,
} from '@halocline/compiler';
import { StencilError } from '../file/site.js';
import { OPERATOR } from '../operators/calls.js';
import type { Code } from './scope.js';
import { ENTRY } from './wrapper.js';

/** The files of one program: the author's pieces of code, and the wrapper between them. */
export class Assembly {
  readonly files: SourceFile[] = [];
  private readonly pieces = new Map<SourceFile, Code>();
  /** For each part of the wrapper, the piece before it. */
  private readonly preceding = new Map<SourceFile, Code | undefined>();
  private readonly spans = new Map<Span, Span>();
  private last: Code | undefined;

  addWrapper(text: string): this {
    const file = { name: 'the stencil', text };
    this.files.push(file);
    this.preceding.set(file, this.last);
    return this;
  }

  addCode(code: Code, suffix = ''): this {
    const file = { name: 'the stencil', text: code.text + suffix };
    this.files.push(file);
    this.pieces.set(file, code);
    this.last = code;
    return this;
  }

  codeAt(span: Span): Code | undefined {
    return this.pieces.get(span.file);
  }

  /** The author's pieces of code. */
  get ownFiles(): SourceFile[] {
    return [...this.pieces.keys()];
  }

  /** Where a part of the program stands in the author's text. */
  spanOf(span: Span): Span {
    const known = this.spans.get(span) ?? this.place({ severity: 'error', span, message: '' }).span;
    this.spans.set(span, known);
    return known;
  }

  /** An error in the wrapper means that the code before it is cut short. */
  place(diagnostic: Diagnostic): Diagnostic {
    const { span } = diagnostic;
    const code = this.codeAt(span);
    if (code && span.start < code.text.trimEnd().length) {
      return {
        ...diagnostic,
        message: diagnostic.message.replaceAll(ENTRY, 'an update').replaceAll(OPERATOR, ''),
        span: code.site.spanIn(code.text, span.start, span.end),
      };
    }
    const before = code ?? this.preceding.get(span.file) ?? this.last;
    if (!before) return diagnostic;
    const end = before.text.trimEnd().length;
    return {
      ...diagnostic,
      span: before.site.spanIn(before.text, end, end),
      message: 'the code ends too soon',
      hint: "Look for a missing ';' or operand, or a bracket that is not paired.",
    };
  }

  /** Runs a part of the front end or of lowering, and throws its errors as the author's. */
  reporting<Result>(action: () => Result, explain = (error: Diagnostic) => error): Result {
    try {
      return action();
    } catch (error) {
      if (error instanceof RangeError && /call stack/.test(error.message) && this.last) {
        throw this.last.site.error('this code nests too deeply', 'Split it into statements.');
      }
      if (!(error instanceof CompileError)) throw error;
      const placed = error.diagnostics.map((diagnostic) => this.place(explain(diagnostic)));
      const [first] = placed;
      throw new StencilError(
        [...new Set(placed.map(formatDiagnostic))].join('\n'),
        first && locate(first.span),
      );
    }
  }
}
