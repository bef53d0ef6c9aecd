import { fail } from '../diagnostics/diagnostic.js';
import type { SourceFile, Span } from '../source/source.js';
import type { Token, TokenKind } from './token.js';

/** Splits a file into preprocessing tokens, without comments, and with no closing `end` token. */
export function tokenize(file: SourceFile): Token[] {
  const { text, spanOf } = joinContinuedLines(file);
  const tokens: Token[] = [];
  let startsLine = true;
  let followsSpace = false;
  let position = 0;
  while (position < text.length) {
    const start = position;
    const code = text.charCodeAt(start);
    const next = text.charCodeAt(start + 1);
    if (isLineBreak(code) || isSpace(code)) {
      startsLine ||= isLineBreak(code);
      followsSpace = true;
      position++;
      continue;
    }
    if (code === SLASH && (next === SLASH || next === STAR)) {
      position = commentEnd(text, start);
      if (position < 0) fail(spanOf(start, start + 2), 'this comment never ends', 'Add */.');
      followsSpace = true;
      continue;
    }
    let kind: TokenKind;
    if (isDigit(code) || (code === DOT && isDigit(next))) {
      kind = 'number';
      position = numberEnd(text, start);
    } else if (isWordPart(code)) {
      kind = 'word';
      while (isWordPart(text.charCodeAt(position))) position++;
    } else if (code === QUOTE || code === APOSTROPHE) {
      const end = quotedEnd(text, start);
      kind = end < 0 ? 'invalid' : code === QUOTE ? 'string' : 'character';
      position = Math.abs(end);
    } else {
      const length = symbolLength(text, start);
      kind = length > 0 ? 'symbol' : 'invalid';
      position += length || String.fromCodePoint(text.codePointAt(start)!).length;
    }
    const span = spanOf(start, position);
    const spelling = text.slice(start, position);
    tokens.push({ kind, text: spelling, span, startsLine, followsSpace, isFrozen: false });
    startsLine = false;
    followsSpace = false;
  }
  return tokens;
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

/** Includes what editors and web pages leave behind: a BOM, Ctrl-Z, no-break and zero-width spaces. */
function isSpace(code: number): boolean {
  if (code < 0x80) return code === 0x20 || (code >= 0x09 && code <= 0x0c) || code === 0x1a;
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

/** Where the line ends before the closing quote, returns that place negated. */
function quotedEnd(text: string, start: number): number {
  const quote = text.charCodeAt(start);
  let position = start + 1;
  while (position < text.length && !isLineBreak(text.charCodeAt(position))) {
    const code = text.charCodeAt(position++);
    if (code === quote) return position;
    if (code === BACKSLASH && position < text.length) position++;
  }
  return -position;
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
