import { readFileSync } from 'node:fs';
import { ArgumentError } from '../errors.js';

const reasons: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

/** Drops a byte-order mark and evens out line ends, which not every driver takes. */
export function cleanSource(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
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
