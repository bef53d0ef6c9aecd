/** A text to compile. Spans refer to it by identity. */
export interface SourceFile {
  /** What diagnostics and `__FILE__` call it. */
  readonly name: string;
  readonly text: string;
  /** Added to every reported line number. Set on the view of a file that `#line` starts. */
  readonly lineOffset?: number;
}

/** The characters `start` up to, but not including, `end` of a file's text. */
export interface Span {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
}

/** A place as an editor shows it: line and column count from 1. */
export interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** From the start of one span to the end of another, or the first alone if they do not line up. */
export function joinSpans(first: Span, last: Span): Span {
  if (first.file !== last.file || last.end <= first.end) return first;
  return { file: first.file, start: first.start, end: last.end };
}

/** Where a span starts. */
export function locate({ file, start }: Span): Location {
  const index = lineIndex(file, start);
  return {
    file: file.name,
    line: index + 1 + (file.lineOffset ?? 0),
    column: Math.max(0, start - lineStarts(file)[index]!) + 1,
  };
}

/** The whole line in which a span starts, without its line break. */
export function lineAround({ file, start }: Span): string {
  const starts = lineStarts(file);
  const index = lineIndex(file, start);
  return file.text.slice(starts[index], starts[index + 1]).replace(/\r?\n$|\r$/, '');
}

const lineStartsByFile = new WeakMap<SourceFile, readonly number[]>();

/** The same text under the name and numbering that a `#line` directive gives it. */
export function renumber(file: SourceFile, name: string, lineOffset: number): SourceFile {
  const view = { name, text: file.text, lineOffset };
  lineStartsByFile.set(view, lineStarts(file));
  return view;
}

function lineStarts(file: SourceFile): readonly number[] {
  const known = lineStartsByFile.get(file);
  if (known) return known;
  const starts = [file.text.startsWith('\uFEFF') ? 1 : 0];
  for (const match of file.text.matchAll(/\r\n|\r|\n/g)) starts.push(match.index + match[0].length);
  lineStartsByFile.set(file, starts);
  return starts;
}

function lineIndex(file: SourceFile, offset: number): number {
  const starts = lineStarts(file);
  let low = 0;
  let high = starts.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (starts[middle]! <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}
