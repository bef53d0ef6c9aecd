import { fail } from '../diagnostics/diagnostic.js';
import type { SourceFile, Span } from '../source/source.js';
import { drain, type Token, type TokenKind, type TokenSource } from './token.js';

/**
 * A file's tokens as written, without its comments. Directives are not obeyed, nor macros expanded.
 *
 * @throws CompileError for a comment that never ends.
 */
export function tokenize(file: SourceFile): Token[] {
  return drain(scan(file));
}

/** Reads a file's preprocessing tokens, leaving out comments. */
export function scan(file: SourceFile): TokenSource {
  const { text, spanOf } = joinContinuedLines(file);
  let previousEnd = 0;
  return () => {
    let startsLine = previousEnd === 0;
    let start = previousEnd;
    for (;;) {
      if (start >= text.length) return undefined;
      const code = text.charCodeAt(start);
      if (isSpace(code)) {
        startsLine ||= isLineBreak(code);
        start++;
      } else if (code === SLASH && (text[start + 1] === '/' || text[start + 1] === '*')) {
        const end = commentEnd(text, start);
        if (end < 0) fail(spanOf(start, start + 2), 'this comment never ends', 'Add */.');
        start = end;
      } else {
        break;
      }
    }
    const followsSpace = start > previousEnd;
    const { kind, end } = measureToken(text, start);
    const span = spanOf(start, end);
    previousEnd = end;
    return { kind, text: text.slice(start, end), span, startsLine, followsSpace, isFrozen: false };
  };
}

function measureToken(text: string, start: number): { kind: TokenKind; end: number } {
  const code = text.charCodeAt(start);
  if (isDigit(code) || (code === DOT && isDigit(text.charCodeAt(start + 1)))) {
    return { kind: 'number', end: numberEnd(text, start) };
  }
  if (isWordPart(code)) {
    let end = start + 1;
    while (end < text.length && isWordPart(text.charCodeAt(end))) end++;
    return { kind: 'word', end };
  }
  if (code === QUOTE || code === APOSTROPHE) return measureQuoted(text, start);
  const length = symbolLength(text, start);
  if (length > 0) return { kind: 'symbol', end: start + length };
  return { kind: 'invalid', end: start + String.fromCodePoint(text.codePointAt(start)!).length };
}

const QUOTE = 0x22;
const APOSTROPHE = 0x27;
const STAR = 0x2a;
const DOT = 0x2e;
const SLASH = 0x2f;
const BACKSLASH = 0x5c;

interface JoinedText {
  readonly text: string;
  /** Maps offsets in the joined text back to the file. Calls must move forwards. */
  readonly spanOf: (start: number, end: number) => Span;
}

/** Removes each backslash that ends a line, with the line break. */
function joinContinuedLines(file: SourceFile): JoinedText {
  const cuts: { at: number; removedSoFar: number }[] = [];
  let removed = 0;
  const text = file.text.replace(/\\[ \t]*(?:\r\n|\r|\n)/g, (cut: string, offset: number) => {
    cuts.push({ at: offset - removed, removedSoFar: removed + cut.length });
    removed += cut.length;
    return '';
  });
  if (cuts.length === 0) return { text, spanOf: (start, end) => ({ file, start, end }) };
  let passed = 0;
  const original = (offset: number): number => {
    while (passed < cuts.length && cuts[passed]!.at <= offset) passed++;
    return offset + (cuts[passed - 1]?.removedSoFar ?? 0);
  };
  return {
    text,
    spanOf: (start, end) => ({ file, start: original(start), end: original(end - 1) + 1 }),
  };
}

function isLineBreak(code: number): boolean {
  return code === 0x0a || code === 0x0d;
}

/** Includes what editors and web pages leave: a BOM, Ctrl-Z, no-break and zero-width spaces. */
function isSpace(code: number): boolean {
  if (code < 0x80) return code === 0x20 || (code >= 0x09 && code <= 0x0d) || code === 0x1a;
  return /[\s\u200b]/.test(String.fromCharCode(code));
}

function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

function isWordPart(code: number): boolean {
  if (code >= 0x80) return /\p{L}/u.test(String.fromCharCode(code));
  const lowerCase = code | 0x20;
  return (lowerCase >= 0x61 && lowerCase <= 0x7a) || isDigit(code) || code === 0x5f;
}

/** Returns -1 for a block comment that never ends. */
function commentEnd(text: string, start: number): number {
  if (text.charCodeAt(start + 1) === STAR) {
    const close = text.indexOf('*/', start + 2);
    return close < 0 ? -1 : close + 2;
  }
  let position = start;
  while (position < text.length && !isLineBreak(text.charCodeAt(position))) position++;
  return position;
}

function numberEnd(text: string, start: number): number {
  for (let position = start + 1; ; position++) {
    const code = text.charCodeAt(position);
    if (isWordPart(code) || code === DOT) continue;
    const isSign = text[position] === '+' || text[position] === '-';
    if (!isSign || !'eEpP'.includes(text[position - 1]!)) return position;
  }
}

function measureQuoted(text: string, start: number): { kind: TokenKind; end: number } {
  const quote = text.charCodeAt(start);
  let end = start + 1;
  while (end < text.length && !isLineBreak(text.charCodeAt(end))) {
    const code = text.charCodeAt(end++);
    if (code === quote) return { kind: quote === QUOTE ? 'string' : 'character', end };
    if (code === BACKSLASH && end < text.length) end++;
  }
  return { kind: 'invalid', end };
}

/** The length of the longest symbol at `start`, or 0. */
function symbolLength(text: string, start: number): number {
  const first = text[start]!;
  const second = text[start + 1];
  switch (first) {
    case '(':
    case ')':
    case '[':
    case ']':
    case '{':
    case '}':
    case ',':
    case ';':
    case ':':
    case '?':
    case '~':
      return 1;
    case '.':
      return text.startsWith('...', start) ? 3 : 1;
    case '#':
      return second === '#' ? 2 : 1;
    case '<':
    case '>':
      if (second === first) return text[start + 2] === '=' ? 3 : 2;
      return second === '=' ? 2 : 1;
    case '-':
      return second === '-' || second === '=' || second === '>' ? 2 : 1;
    case '+':
    case '&':
    case '|':
      return second === first || second === '=' ? 2 : 1;
    case '*':
    case '/':
    case '%':
    case '^':
    case '!':
    case '=':
      return second === '=' ? 2 : 1;
    default:
      return 0;
  }
}
