import { CompileError } from '@halocline/compiler';
import { tokenize } from '@halocline/compiler/internal';
import { ArgumentError } from '../errors.js';
import { readText } from '../host/host.js';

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

/** A source file's text, from UTF-8 or, with a byte-order mark, UTF-16. */
export function readSourceFile(path: string): string {
  try {
    return cleanSource(readText(path));
  } catch (cause) {
    const { code = '', message } = cause as NodeJS.ErrnoException;
    throw new ArgumentError(`Cannot read ${path}: ${reasons[code] ?? message}.`, { cause });
  }
}
