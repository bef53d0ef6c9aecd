import { fail } from '../diagnostics/diagnostic.js';
import type { Token } from './token.js';

const SIMPLE_ESCAPES: Readonly<Record<string, number>> = {
  a: 7,
  b: 8,
  t: 9,
  n: 10,
  v: 11,
  f: 12,
  r: 13,
  e: 27,
};

const PIECE = /\\(?:([0-7]{1,3})|x(\p{AHex}+)|u(\p{AHex}{4})|U(\p{AHex}{8})|(.))|[^\\]+/gsu;

/** The UTF-8 bytes that a string or character token stands for. */
export function quotedBytes({ text, span }: Token): number[] {
  const encoder = new TextEncoder();
  return [...text.slice(1, -1).matchAll(PIECE)].flatMap((match) => {
    const [whole, octal, hexadecimal, shortCode, longCode, escaped] = match;
    if (octal ?? hexadecimal) {
      const byte = octal ? parseInt(octal, 8) : parseInt(hexadecimal!, 16);
      return byte <= 0xff ? [byte] : fail(span, `the escape ${whole} does not fit in a byte`);
    }
    if (shortCode ?? longCode) {
      const codePoint = parseInt(shortCode ?? longCode!, 16);
      if (codePoint > 0x10ffff) fail(span, `the escape ${whole} is not a character`);
      return [...encoder.encode(String.fromCodePoint(codePoint))];
    }
    return SIMPLE_ESCAPES[escaped ?? ''] ?? [...encoder.encode(escaped ?? whole)];
  });
}

/** The `int` that a character token stands for. Several characters pack, the first highest. */
export function characterValue(token: Token): number {
  const bytes = quotedBytes(token);
  if (bytes.length === 0 || bytes.length > 4) {
    fail(token.span, 'single quotes hold one character', 'Put a string in double quotes.');
  }
  if (bytes.length === 1) return (bytes[0]! << 24) >> 24;
  return bytes.reduce((packed, byte) => (packed << 8) | byte);
}
