import { fail, type Diagnostic } from '../diagnostics/diagnostic.js';
import type { Token } from '../lex/token.js';
import { tokenize } from '../lex/tokenize.js';
import type { Span } from '../source/source.js';
import { PREDEFINED_MACROS } from './predefined.js';

export interface Macro {
  readonly name: string;
  /** Undefined for an object-like macro. A variadic macro's last one takes all the rest. */
  readonly parameters: readonly string[] | undefined;
  readonly isVariadic: boolean;
  readonly body: readonly Token[];
}

/** Macros whose value depends on where they are used. */
export const DYNAMIC_MACROS: ReadonlySet<string> = new Set(['__LINE__', '__FILE__', '__COUNTER__']);

/** The macros in force. A predefined one is parsed when it is first used. */
export class MacroTable {
  readonly #macros = new Map<string, Macro | string>(PREDEFINED_MACROS);
  readonly #pushed = new Map<string, (Macro | undefined)[]>();

  constructor(private readonly warnings: Diagnostic[]) {}

  has(name: string): boolean {
    return this.#macros.has(name) || DYNAMIC_MACROS.has(name);
  }

  get(name: string): Macro | undefined {
    const entry = this.#macros.get(name);
    if (typeof entry !== 'string') return entry;
    const tokens = tokenize({ name: '<built-in>', text: name + entry });
    const macro = parseMacro(tokens, tokens[0]!.span);
    this.#macros.set(name, macro);
    return macro;
  }

  /** Takes the tokens that follow `#define`. */
  define(tokens: readonly Token[], directive: Span): void {
    const macro = parseMacro(tokens, directive);
    const earlier = PREDEFINED_MACROS.has(macro.name) ? undefined : this.get(macro.name);
    if (earlier && spelling(earlier) !== spelling(macro)) {
      const message = `the macro ${macro.name} is defined again, differently`;
      this.warnings.push({ severity: 'warning', span: tokens[0]!.span, message });
    }
    this.#macros.set(macro.name, macro);
  }

  undefine(name: string): void {
    this.#macros.delete(name);
  }

  /** Notes a macro's definition, or that it has none, for `pop` to restore. */
  push(name: string): void {
    if (!this.#pushed.has(name)) this.#pushed.set(name, []);
    this.#pushed.get(name)!.push(this.get(name));
  }

  pop(name: string): void {
    const pushed = this.#pushed.get(name);
    if (!pushed?.length) return;
    const macro = pushed.pop();
    if (macro) this.#macros.set(name, macro);
    else this.undefine(name);
  }
}

function spelling({ parameters, body }: Macro): string {
  return `${parameters?.join()} ${body.map(({ text }) => text).join(' ')}`;
}

/** The first token of a directive's operands, which must be a name. */
export function macroName(tokens: readonly Token[], directive: Span): string {
  const [name] = tokens;
  if (name?.kind !== 'word') return fail(name?.span ?? directive, 'expected the name of a macro');
  return name.text;
}

function parseMacro(tokens: readonly Token[], directive: Span): Macro {
  const name = macroName(tokens, directive);
  const open = tokens[1];
  if (open?.text !== '(' || open.followsSpace) {
    return checkBody({ name, parameters: undefined, isVariadic: false, body: tokens.slice(1) });
  }
  const close = tokens.findIndex(({ text }) => text === ')');
  if (close < 0) fail(open.span, `the parameters of ${name} have no closing )`);
  const list = tokens.slice(2, close);
  const isVariadic = list.at(-1)?.text === '...';
  if (isVariadic) {
    const dots = list.pop()!;
    if (list.at(-1)?.kind !== 'word') list.push({ ...dots, kind: 'word', text: '__VA_ARGS__' });
  }
  const parameters = new Set<string>();
  list.forEach(({ kind, text, span }, position) => {
    const isInPlace =
      position % 2 === 0 ? kind === 'word' : text === ',' && position < list.length - 1;
    if (!isInPlace) fail(span, `the parameters of ${name} must be names, separated by commas`);
    if (parameters.has(text)) fail(span, `${name} has two parameters called ${text}`);
    if (kind === 'word') parameters.add(text);
  });
  return checkBody({
    name,
    parameters: [...parameters],
    isVariadic,
    body: tokens.slice(close + 1),
  });
}

function checkBody(macro: Macro): Macro {
  const { body, parameters } = macro;
  body.forEach(({ text, span }, position) => {
    const next = body[position + 1];
    if (text === '##' && (position === 0 || !next)) fail(span, '## needs a token on each side');
    if (text === '#' && parameters && !parameters.includes(next?.text ?? '')) {
      fail(span, '# must be followed by a parameter of the macro');
    }
  });
  return macro;
}
