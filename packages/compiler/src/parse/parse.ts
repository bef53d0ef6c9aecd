import type { ParseOptions, Sources } from '../options.js';
import { preprocess } from '../preprocess/preprocess.js';
import type { SourceFile } from '../source/source.js';
import { Cursor } from './cursor.js';
import { parseItem } from './declarations.js';
import type * as Syntax from './syntax.js';

/**
 * Preprocesses and parses OpenCL C 1.2.
 *
 * @throws CompileError at the first mistake.
 */
export function parse(sources: Sources, options: ParseOptions = {}): Syntax.TranslationUnit {
  const { tokens, includes, warnings } = preprocess(filesOf(sources), options);
  const cursor = new Cursor(tokens);
  const items: (Syntax.Declaration | Syntax.FunctionDefinition)[] = [];
  while (cursor.token.kind !== 'end') {
    if (!cursor.accept(';')) items.push(parseItem(cursor));
  }
  return { items, includes, warnings };
}

function filesOf(sources: Sources): readonly SourceFile[] {
  if (typeof sources === 'string') return [{ name: '<source>', text: sources }];
  return 'text' in sources ? [sources] : sources;
}
