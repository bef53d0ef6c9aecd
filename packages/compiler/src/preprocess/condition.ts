import { fail } from '../diagnostics/diagnostic.js';
import { convertScalar, foldBinary, foldUnary } from '../fold/scalar.js';
import { readNumber } from '../lex/numbers.js';
import { PRECEDENCE } from '../lex/operators.js';
import { characterValue } from '../lex/quoted.js';
import { sourceOf, type Token } from '../lex/token.js';
import { LIMITS } from '../limits.js';
import type { BinaryOperator } from '../parse/syntax.js';
import type { Span } from '../source/source.js';
import { scalarTypes, type ScalarType } from '../types/types.js';
import { Expander, type ExpansionState } from './expander.js';

/** Evaluates what follows `#if` or `#elif`. */
export function evaluateCondition(
  tokens: readonly Token[],
  directive: Span,
  state: ExpansionState,
): boolean {
  return new ConditionReader(tokens, directive, state).read();
}

/** In a condition, every integer is a `long` or a `ulong`. */
interface Value {
  readonly type: ScalarType;
  readonly value: bigint;
}

const { long, ulong, double } = scalarTypes;

function truth(isTrue: boolean): Value {
  return { type: long, value: isTrue ? 1n : 0n };
}

function commonType(left: Value, right: Value): ScalarType {
  return left.type === ulong ? ulong : right.type;
}

/** `isLive` is false in a branch that is not taken, where dividing by zero is no error. */
class ConditionReader {
  readonly #expander: Expander;
  #token: Token | undefined;
  #lastSpan: Span;
  #depth = 0;

  constructor(
    tokens: readonly Token[],
    directive: Span,
    private readonly state: ExpansionState,
  ) {
    this.#expander = new Expander(sourceOf(tokens), state);
    this.#lastSpan = directive;
    this.#token = this.#expander.next();
  }

  read(): boolean {
    const { value } = this.#conditional(true);
    if (this.#token) this.#expected('an operator');
    return value !== 0n;
  }

  #advance(): void {
    this.#lastSpan = this.#token?.span ?? this.#lastSpan;
    this.#token = this.#expander.next();
  }

  #accept(text: string): boolean {
    if (this.#token?.text !== text) return false;
    this.#advance();
    return true;
  }

  #expected(what: string): never {
    const found = this.#token?.text ?? 'the end of the line';
    return fail(
      this.#token?.span ?? this.#lastSpan,
      `expected ${what} in this condition, but found ${found}`,
    );
  }

  #nested(read: () => Value): Value {
    if (++this.#depth > LIMITS.nesting) {
      fail(this.#lastSpan, `this condition is nested deeper than the limit of ${LIMITS.nesting}`);
    }
    const value = read();
    this.#depth--;
    return value;
  }

  #conditional(isLive: boolean): Value {
    const condition = this.#binary(1, isLive);
    if (!this.#accept('?')) return condition;
    const isTaken = condition.value !== 0n;
    const whenTrue = this.#nested(() => this.#conditional(isLive && isTaken));
    if (!this.#accept(':')) this.#expected(':');
    const whenFalse = this.#nested(() => this.#conditional(isLive && !isTaken));
    const type = commonType(whenTrue, whenFalse);
    return { type, value: BigInt(convertScalar((isTaken ? whenTrue : whenFalse).value, type)) };
  }

  #binary(lowest: number, isLive: boolean): Value {
    let left = this.#operand(isLive);
    for (let token = this.#token; token; token = this.#token) {
      const precedence = PRECEDENCE.get(token.text) ?? 0;
      if (precedence < lowest) break;
      this.#advance();
      const operator = token.text as BinaryOperator;
      const isDecided = operator === (left.value === 0n ? '&&' : '||');
      const right = this.#binary(precedence + 1, isLive && !isDecided);
      const type = operator === '<<' || operator === '>>' ? left.type : commonType(left, right);
      const result = foldBinary(
        operator,
        type,
        convertScalar(left.value, type),
        convertScalar(right.value, type),
      );
      if (result === undefined && isLive) fail(token.span, 'this condition divides by zero');
      left = typeof result === 'bigint' ? { type, value: result } : truth(result === 1);
    }
    return left;
  }

  #operand(isLive: boolean): Value {
    const token = this.#token;
    if (!token) return this.#expected('a value');
    const { kind, text, span } = token;
    if (text === 'defined') return this.#defined(span);
    if (text === '+' || text === '-' || text === '~' || text === '!') {
      this.#advance();
      const { type, value } = this.#nested(() => this.#operand(isLive));
      if (text === '!') return truth(value === 0n);
      return { type, value: text === '+' ? value : BigInt(foldUnary(text, type, value)) };
    }
    if (this.#accept('(')) {
      const inner = this.#nested(() => this.#conditional(isLive));
      return this.#accept(')') ? inner : this.#expected(')');
    }
    if (kind !== 'word' && kind !== 'character' && kind !== 'number') this.#expected('a value');
    this.#advance();
    if (kind === 'word') return truth(text === 'true');
    if (kind === 'character') return { type: long, value: BigInt(characterValue(token)) };
    const { type, value } = readNumber(text, span, double);
    if (type.category === 'float') fail(span, `#if takes integers only, not ${text}`);
    return { type: type === ulong || /u/i.test(text) ? ulong : long, value: BigInt(value) };
  }

  #defined(span: Span): Value {
    const first = this.#expander.nextUnexpanded();
    const name = first?.text === '(' ? this.#expander.nextUnexpanded() : first;
    const isClosed = name === first || this.#expander.nextUnexpanded()?.text === ')';
    if (name?.kind !== 'word' || !isClosed) return fail(span, 'defined takes the name of a macro');
    this.#advance();
    return truth(this.state.macros.has(name.text));
  }
}
