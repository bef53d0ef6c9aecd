import { checkItem } from '../check/check.js';
import { Context } from '../check/context.js';
import type { FunctionDefinition } from '../check/typed.js';
import { CompileError } from '../diagnostics/diagnostic.js';
import { tokenize } from '../lex/tokenize.js';
import { parse } from '../parse/parse.js';
import { ROUTINES } from './catalog.js';

/** The library is one program that grows on demand, so a kernel pays only for what it calls. */
const context = new Context({ floatingLiterals: 'float' });

/** The function called `name`. The first request compiles the source that `write` gives. */
export function compileOnce(
  name: string,
  write: () => { text: string; defines?: Record<string, string> },
): FunctionDefinition {
  if (!context.programScope.names.has(name)) {
    const { text, defines } = write();
    declare(name, text, defines);
  }
  const entity = context.programScope.names.get(name);
  if (entity?.kind !== 'function') throw new Error(`The built-in library has no function ${name}.`);
  return entity.overloads[0]!.definition;
}

/** Compiles a declaration, after the routines that it names. */
function declare(name: string, text: string, defines: Record<string, string> = {}): void {
  const file = { name: `<built-in ${name}>`, text };
  for (const { text: word } of tokenize(file)) {
    const routine = word !== name && !context.programScope.names.has(word) && ROUTINES.get(word);
    if (routine) declare(word, routine);
  }
  for (const item of parse(file, { defines }).items) checkItem(context, item);
  if (context.errors.length > 0) throw new CompileError(context.errors.splice(0));
}
