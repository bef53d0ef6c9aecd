import { CompileError } from '../diagnostics/diagnostic.js';
import type { CheckOptions } from '../options.js';
import type * as Syntax from '../parse/syntax.js';
import { checkCallGraph } from './call-graph.js';
import { Context } from './context.js';
import { checkDeclaration } from './declarations/declaration.js';
import { defineFunction } from './declarations/functions.js';
import { checkExterns } from './declarations/variables.js';
import type * as Typed from './typed.js';

/**
 * Resolves the names and types of a parsed program.
 *
 * @throws CompileError with a diagnostic for each faulty statement.
 */
export function check(unit: Syntax.TranslationUnit, options: CheckOptions = {}): Typed.Program {
  const context = new Context(options);
  for (const item of unit.items) checkItem(context, item);
  if (context.errors.length === 0) {
    context.attempt(() => checkCallGraph(context.functions));
    context.attempt(() => checkExterns(context));
  }
  if (context.errors.length > 0) throw new CompileError(context.errors);
  return {
    functions: context.functions.map(({ definition }) => definition),
    globals: context.globals,
    integerConstants: context.integerConstants,
    includes: unit.includes,
    warnings: [...unit.warnings, ...context.warnings],
  };
}

/** Checks one declaration or function at program scope. Errors go to the context. */
export function checkItem(context: Context, item: Syntax.TranslationUnit['items'][number]): void {
  if (item.kind === 'function') return defineFunction(context, item);
  for (const global of context.attempt(() => checkDeclaration(context, item)) ?? []) {
    context.globals.push(global);
  }
}
