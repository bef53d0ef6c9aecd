import { lineAround, locate, type Span } from '../source/source.js';
import { closestName } from './spelling.js';

/** Something wrong with a source, and where. */
export interface Diagnostic {
  readonly severity: 'error' | 'warning';
  readonly span: Span;
  /** What is wrong: one line, without the place. */
  readonly message: string;
  /** How to put it right, in whole sentences. */
  readonly hint?: string;
  /** Set when the cause is a name that nothing declares. */
  readonly undefinedName?: UndefinedName;
}

/** A name that nothing declares, and the visible name that is spelled most like it. */
export interface UndefinedName {
  readonly name: string;
  readonly suggestion?: string;
}

/** A source cannot be compiled. The message shows every diagnostic under its line of source. */
export class CompileError extends Error {
  override readonly name = 'CompileError';
  /** At least one error, in the order found. */
  readonly diagnostics: readonly Diagnostic[];

  constructor(diagnostics: readonly Diagnostic[]) {
    super(diagnostics.map(formatDiagnostic).join('\n'));
    this.diagnostics = diagnostics;
  }
}

/** Throws a {@link CompileError} with one diagnostic. */
export function fail(span: Span, message: string, hint?: string): never {
  throw new CompileError([{ severity: 'error', span, message, ...(hint && { hint }) }]);
}

/** Throws a {@link CompileError} for a name that nothing declares, suggesting a visible one. */
export function failUndefined(
  span: Span,
  name: string,
  message: string,
  visible: Iterable<string>,
): never {
  const suggestion = closestName(name, visible);
  const advice = suggestion
    ? { hint: `Did you mean ${suggestion}?`, undefinedName: { name, suggestion } }
    : { undefinedName: { name } };
  throw new CompileError([{ severity: 'error', span, message, ...advice }]);
}

/** Generated lines can be very long; an excerpt shows this much around the place. */
const EXCERPT_WIDTH = 120;

/** Prints `file:line:column: message`, the line of source with carets under it, and the hint. */
export function formatDiagnostic({ severity, span, message, hint }: Diagnostic): string {
  const { file, line, column } = locate(span);
  const label = severity === 'warning' ? 'warning: ' : '';
  const lines = [`${file}:${line}:${column}: ${label}${message}`, ...excerpt(span, column - 1)];
  if (hint) lines.push(`  ${hint}`);
  return lines.join('\n');
}

function excerpt(span: Span, offsetInLine: number): string[] {
  // Tabs and control characters become spaces, so that carets line up and terminals stay sane.
  const line = lineAround(span).replace(/\p{Cc}/gu, ' ');
  if (line.trim() === '') return [];
  const indent = Math.min(line.length - line.trimStart().length, offsetInLine);
  const isFarRight = offsetInLine - indent > EXCERPT_WIDTH * 0.75;
  const from = isFarRight ? offsetInLine - EXCERPT_WIDTH / 2 : indent;
  const shown = line.slice(from, from + EXCERPT_WIDTH).trimEnd();
  const before = isFarRight ? '... ' : '';
  const after = line.trimEnd().length > from + EXCERPT_WIDTH ? ' ...' : '';
  const caretCount = Math.min(span.end - span.start, from + shown.length - offsetInLine);
  const padding = ' '.repeat(before.length + offsetInLine - from);
  return [`    ${before}${shown}${after}`, `    ${padding}${'^'.repeat(Math.max(1, caretCount))}`];
}
