import { readFileSync } from 'node:fs';
import { CompileError, tokenize } from '@halocline/compiler';
import { ArgumentError } from '../errors.js';

const reasons: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

const NO_BREAK_SPACE = '\u00A0';

/** Code that is pasted from a web page has these for spaces. In a string they are meant. */
function withPlainSpaces(text: string): string {
  const characters = text.replaceAll(NO_BREAK_SPACE, ' ').split('');
  try {
    for (const { kind, span } of tokenize({ name: '', text })) {
      if (kind !== 'string') continue;
      for (let at = span.start; at < span.end; at++) characters[at] = text[at]!;
    }
  } catch (error) {
    // The build reports it.
    if (!(error instanceof CompileError)) throw error;
  }
  return characters.join('');
}

/** Drops a byte-order mark, and evens out line ends and spaces, which not every driver takes. */
export function cleanSource(text: string): string {
  const clean = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  return clean.includes(NO_BREAK_SPACE) ? withPlainSpaces(clean) : clean;
}

function encodingOf(bytes: Buffer): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  return bytes[0] === 0xfe && bytes[1] === 0xff ? 'utf-16be' : 'utf-8';
}

/** A source file's text, from UTF-8 or, with a byte-order mark, UTF-16. */
export function readSourceFile(path: string): string {
  try {
    const bytes = readFileSync(path);
    return cleanSource(new TextDecoder(encodingOf(bytes)).decode(bytes));
  } catch (cause) {
    const { code = '', message } = cause as NodeJS.ErrnoException;
    throw new ArgumentError(`Cannot read ${path}: ${reasons[code] ?? message}.`, { cause });
  }
}
