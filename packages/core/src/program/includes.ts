import { CompileError } from '@halocline/compiler';
import { tokenize, type Token } from '@halocline/compiler/internal';
import type { BuildRequest, SourceText } from '../backend/program.js';
import { digestOf } from '../cache/checksum.js';
import { dirname, isFile, resolve } from '../host/host.js';
import { readSourceFile } from './source-file.js';

function firstIn(folders: readonly string[], path: string): string | undefined {
  return folders.map((folder) => resolve(folder, path)).find(isFile);
}

/** Finds an included file as a driver does, which sees all of a request's sources as one file. */
export function findInclude(
  request: BuildRequest,
  { path, isAngled, from }: { path: string; isAngled: boolean; from: SourceText },
): SourceText | undefined {
  const isIncluded = !request.sources.some(({ text }) => text === from.text);
  const ownFolder = isIncluded && !isAngled ? [dirname(from.name)] : [];
  const folders = [...ownFolder, ...request.includeDirectories];
  const name = firstIn(folders, path);
  return name === undefined ? undefined : { name, text: readSourceFile(name) };
}

/** The tokens after each `#` that starts a line, whether or not a condition skips it. */
function directivesOf(file: SourceText): Token[][] {
  const directives: Token[][] = [];
  let current: Token[] | undefined;
  for (const token of tokenize(file)) {
    if (!token.startsLine) current?.push(token);
    else if (token.text === '#') directives.push((current = []));
    else current = undefined;
  }
  return directives;
}

/** Nothing if the name comes from a macro. */
function includedPath(operand: readonly Token[]): { path: string; isAngled: boolean } | undefined {
  const text = operand.map((token) => (token.followsSpace ? ' ' : '') + token.text).join('');
  const spelled = text.trim();
  const isAngled = spelled.startsWith('<');
  return isAngled || spelled.startsWith('"') ? { path: spelled.slice(1, -1), isAngled } : undefined;
}

/**
 * A driver has one list of folders for all of a request's sources. So where an earlier folder hides
 * a header that lies beside a source file, this writes the header's whole path into the text.
 */
export function withOwnHeaders(file: SourceText, own: string, folders: readonly string[]): string {
  let { text } = file;
  if (folders[0] === resolve(own) || !text.includes('include')) return text;
  for (const [name, header] of unlessFaulty(() => directivesOf(file))?.reverse() ?? []) {
    if (name?.text !== 'include' || header?.kind !== 'string') continue;
    const path = header.text.slice(1, -1);
    const beside = firstIn([own], path);
    if (!beside || beside === firstIn(folders, path)) continue;
    text = `${text.slice(0, header.span.start)}"${beside}"${text.slice(header.span.end)}`;
  }
  return text;
}

/** Nothing for a source that cannot be read as tokens, which the build goes on to report. */
function unlessFaulty<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof CompileError) return undefined;
    throw error;
  }
}

/**
 * Every file that a build might include, under any condition: a driver has macros of its own, so
 * which ones it does include cannot be known here. Nothing if even that cannot be told.
 */
function possibleIncludes(request: BuildRequest): SourceText[] | undefined {
  const found = new Map<string, SourceText>();
  const unread = [...request.sources];
  for (let from = unread.pop(); from; from = unread.pop()) {
    if (from.text.includes('__has_include')) return undefined;
    for (const [name, ...operand] of directivesOf(from)) {
      if (!name?.text.startsWith('include')) continue;
      const target = name.text === 'include' && includedPath(operand);
      if (!target) return undefined;
      const file = findInclude(request, { ...target, from });
      if (!file || found.has(file.name)) continue;
      found.set(file.name, file);
      unread.push(file);
    }
  }
  return [...found.values()];
}

/**
 * Puts a digest of the included files among a request's defines. A changed include then changes
 * the request, which our cache and the driver's own both notice.
 *
 * @returns `isComplete` is false where the includes cannot be listed, so nothing may be cached.
 */
export function withIncludeDigest(request: BuildRequest): {
  request: BuildRequest;
  isComplete: boolean;
} {
  const mayInclude = request.sources.some(({ text }) => text.includes('include'));
  const files = mayInclude ? unlessFaulty(() => possibleIncludes(request)) : [];
  if (files?.length === 0) {
    // The folders cannot matter, so one cache entry serves wherever the program is run from.
    return { request: { ...request, includeDirectories: [] }, isComplete: true };
  }
  const digest = digestOf(files ? JSON.stringify(files) : crypto.randomUUID());
  const defines = { ...request.defines, HALOCLINE_INCLUDE_DIGEST: `"${digest}"` };
  return { request: { ...request, defines }, isComplete: files !== undefined };
}
