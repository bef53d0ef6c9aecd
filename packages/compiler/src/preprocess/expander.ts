import { fail } from '../diagnostics/diagnostic.js';
import { drain, makeToken, sourceOf, type Token, type TokenSource } from '../lex/token.js';
import { LIMITS } from '../limits.js';
import { joinSpans, locate } from '../source/source.js';
import type { ExpansionBudget } from './budget.js';
import { DYNAMIC_MACROS, type Macro, type MacroTable } from './macros.js';
import { substitute, type Invocation } from './substitute.js';

/** What all the expanders of one program share. */
export interface ExpansionState {
  readonly macros: MacroTable;
  readonly budget: ExpansionBudget;
  /** Macros whose replacement is being read: these do not expand again. */
  readonly active: Set<Macro>;
  /** How many arguments, one inside another, are being expanded. */
  depth: number;
  /** The next value of `__COUNTER__`. */
  counter: number;
}

/** Expands a list of tokens on its own, as a macro's argument or a directive's operands are. */
export function expandTokens(tokens: readonly Token[], state: ExpansionState): readonly Token[] {
  if (!tokens.some(({ kind, text }) => kind === 'word' && state.macros.has(text))) return tokens;
  if (++state.depth > LIMITS.nesting) {
    fail(tokens[0]!.span, `macro calls are nested deeper than the limit of ${LIMITS.nesting}`);
  }
  const expander = new Expander(sourceOf(tokens), state);
  const output = drain(() => expander.next());
  state.depth--;
  return output;
}

interface Replacement {
  readonly macro: Macro;
  readonly tokens: readonly Token[];
  position: number;
}

/** Replaces macros in a stream of tokens, and rescans each replacement along with what follows. */
export class Expander {
  readonly #replacements: Replacement[] = [];
  #lookahead: Token | undefined;

  constructor(
    private readonly source: TokenSource,
    private readonly state: ExpansionState,
  ) {}

  /** The next token that is not a macro. */
  next(): Token | undefined {
    const { macros, budget, active } = this.state;
    for (;;) {
      const token = this.nextUnexpanded();
      if (token?.kind !== 'word' || token.isFrozen || !macros.has(token.text)) return token;
      if (DYNAMIC_MACROS.has(token.text)) return this.#dynamicValue(token);
      const macro = macros.get(token.text)!;
      const invocation = this.#readInvocation(macro, token);
      if (!invocation) return token;
      const tokens = substitute(
        invocation,
        (argument) => expandTokens(argument, this.state),
        budget,
      );
      active.add(macro);
      this.#replacements.push({ macro, tokens, position: 0 });
    }
  }

  /** The next token, macro or not. */
  nextUnexpanded(): Token | undefined {
    const { macros, active } = this.state;
    const held = this.#lookahead;
    this.#lookahead = undefined;
    const token = held ?? this.#read();
    if (active.size === 0 || token?.kind !== 'word') return token;
    const macro = macros.get(token.text);
    if (!macro || !active.has(macro)) return token;
    return makeToken('word', token.text, token.span, token.followsSpace, true);
  }

  #read(): Token | undefined {
    while (this.#replacements.length > 0) {
      const top = this.#replacements.at(-1)!;
      if (top.position < top.tokens.length) return top.tokens[top.position++];
      this.state.active.delete(top.macro);
      this.#replacements.pop();
    }
    return this.source();
  }

  #dynamicValue({ text, span, followsSpace }: Token): Token {
    if (text === '__FILE__') {
      return makeToken('string', JSON.stringify(span.file.name), span, followsSpace);
    }
    const value = text === '__LINE__' ? locate(span).line : this.state.counter++;
    return makeToken('number', `${value}`, span, followsSpace);
  }

  /** Undefined where a function-like macro's name has no parenthesis after it. */
  #readInvocation(macro: Macro, name: Token): Invocation | undefined {
    const { followsSpace } = name;
    const { parameters, isVariadic } = macro;
    if (!parameters) return { macro, span: name.span, followsSpace, args: [] };
    const open = this.nextUnexpanded();
    if (open?.text !== '(') {
      this.#lookahead = open;
      return undefined;
    }
    const args: Token[][] = [[]];
    for (let depth = 0; ;) {
      const token = this.nextUnexpanded();
      if (!token) {
        return fail(name.span, `the arguments of the macro ${macro.name} have no closing )`);
      }
      this.state.budget.spend(1, name.span);
      if (token.text === ')' && depth-- === 0) {
        return fitArguments({ macro, span: joinSpans(name.span, token.span), followsSpace, args });
      }
      if (token.text === '(') depth++;
      const takesRest = isVariadic && args.length === parameters.length;
      if (token.text === ',' && depth === 0 && !takesRest) args.push([]);
      else args.at(-1)!.push(token);
    }
  }
}

function fitArguments(invocation: Invocation): Invocation {
  const { macro, args, span } = invocation;
  const wanted = macro.parameters!.length;
  if (args.length === wanted) return invocation;
  if (wanted === 0 && args.length === 1 && args[0]!.length === 0) {
    return { ...invocation, args: [] };
  }
  if (macro.isVariadic && args.length === wanted - 1) return { ...invocation, args: [...args, []] };
  const count = macro.isVariadic ? `at least ${wanted - 1}` : wanted;
  const noun = wanted === 1 ? 'argument' : 'arguments';
  return fail(span, `the macro ${macro.name} takes ${count} ${noun}, not ${args.length}`);
}
