import { fail, type Diagnostic } from '../diagnostics/diagnostic.js';
import type { Token, TokenSource } from '../lex/token.js';
import { tokenize } from '../lex/tokenize.js';
import type { ParseOptions } from '../options.js';
import type { SourceFile } from '../source/source.js';
import { ExpansionBudget } from './budget.js';
import { DirectiveReader } from './directives.js';
import { Expander, expandTokens, type ExpansionState } from './expander.js';
import { MacroTable } from './macros.js';
import { applyPacking } from './packing.js';
import { pragmaTokens, pragmaWords } from './pragmas.js';
import { DEFAULT_EXTENSIONS } from './predefined.js';

/** The tokens of a program. The rest is complete once they have all been read. */
export interface Preprocessed {
  readonly tokens: TokenSource;
  readonly includes: readonly SourceFile[];
  readonly warnings: readonly Diagnostic[];
}

/** Reads files one after another, obeys their directives and expands their macros. */
export function preprocess(files: readonly SourceFile[], options: ParseOptions): Preprocessed {
  const warnings: Diagnostic[] = [];
  const state: ExpansionState = {
    macros: initialMacros(options, warnings),
    budget: new ExpansionBudget(),
    active: new Set(),
    depth: 0,
    counter: 0,
  };
  const reader = new DirectiveReader(files, state, options.resolveInclude, warnings);
  const expander = new Expander(() => reader.next(), state);
  let leftByPragma: Token[] = [];
  const tokens: TokenSource = () => {
    while (leftByPragma.length === 0) {
      const token = expander.next();
      if (token?.text !== '_Pragma') return token;
      leftByPragma = expandTokens(readPragmaOperator(token, expander), state).toReversed();
    }
    return leftByPragma.pop();
  };
  return { tokens: applyPacking(tokens), includes: reader.includes, warnings };
}

function initialMacros(
  { defines = {}, extensions = DEFAULT_EXTENSIONS }: ParseOptions,
  warnings: Diagnostic[],
): MacroTable {
  const macros = new MacroTable(warnings);
  const all = { ...Object.fromEntries(extensions.map((name) => [name, 1])), ...defines };
  for (const [name, value] of Object.entries(all)) {
    const text = `${name} ${typeof value === 'boolean' ? Number(value) : value}`;
    const file = { name: '<defines>', text };
    macros.define(tokenize(file), { file, start: 0, end: name.length });
  }
  return macros;
}

function readPragmaOperator({ span }: Token, expander: Expander): Token[] {
  const [open, string, close] = [expander.next(), expander.next(), expander.next()];
  if (open?.text !== '(' || string?.kind !== 'string' || close?.text !== ')') {
    return fail(span, '_Pragma takes a string in parentheses');
  }
  return pragmaTokens(pragmaWords(string), span);
}
