import { type Code, construct, depthAbove, identifier, invoke, parenthesized } from './code.js';
import type { Names } from './names.js';
import type { Structs } from './structs.js';

/** WGSL compilers limit how deeply an expression nests. A deeper one is cut with `let`. */
const DEPTH_LIMIT = 32;

/** WGSL ranks no other operators against each other: shifts and bitwise ones take parentheses. */
const PRECEDENCE: Readonly<Record<string, number>> = {
  ...{ '*': 4, '/': 4, '%': 4, '+': 3, '-': 3 },
  ...{ '<': 2, '<=': 2, '>': 2, '>=': 2, '==': 2, '!=': 2, '&&': 1, '||': 1 },
};

const UPDATE_OPERATORS: ReadonlySet<string> = new Set('+ - * / % & | ^ << >>'.split(' '));

function operandText(operand: Code, operator: string, isLeft: boolean): string {
  if (operand.operator === undefined || operand.operator === 'unary') return operand.text;
  const inner = PRECEDENCE[operand.operator] ?? -Infinity;
  const outer = PRECEDENCE[operator] ?? Infinity;
  const isChain = inner === outer && inner > PRECEDENCE['==']!;
  const isRepeat = operand.operator === operator && ['&&', '||', '&', '|', '^'].includes(operator);
  const isBare = inner > outer || (isLeft && (isChain || isRepeat));
  return isBare ? operand.text : parenthesized(operand);
}

/** Collects the lines of one WGSL function, and builds the expressions that may need a `let`. */
export class Writer {
  readonly names: Names;
  readonly structs: Structs;
  private lines: string[] = [];

  constructor(names: Names, structs: Structs) {
    this.names = names;
    this.structs = structs;
  }

  line(text: string): void {
    this.lines.push(text);
  }

  append(lines: readonly string[]): void {
    for (const line of lines) this.lines.push(line);
  }

  /** Runs `write`, and returns the lines that it adds instead of keeping them. */
  capture<Result>(write: () => Result): { lines: string[]; result: Result } {
    const outer = this.lines;
    const lines: string[] = (this.lines = []);
    const result = write();
    this.lines = outer;
    return { lines, result };
  }

  indented(write: () => void): void {
    for (const line of this.capture(write).lines) this.lines.push(`  ${line}`);
  }

  block(head: string, write: () => void): void {
    this.line(`${head} {`);
    this.indented(write);
    this.line('}');
  }

  let(name: string, value: Code): Code {
    const unique = this.names.claim(name);
    this.line(`let ${unique} = ${value.text};`);
    return identifier(unique);
  }

  /** A variable that starts with a value, or as the zero of a type. */
  var(name: string, start: Code | string): Code {
    const unique = this.names.claim(name);
    this.line(
      typeof start === 'string' ? `var ${unique}: ${start};` : `var ${unique} = ${start.text};`,
    );
    return identifier(unique);
  }

  assign(target: Code, value: Code): void {
    const { operator = '', sides: [left, right] = [] } = value;
    const isUpdate = left?.text === target.text && UPDATE_OPERATORS.has(operator);
    this.line(
      isUpdate ? `${target.text} ${operator}= ${right!.text};` : `${target.text} = ${value.text};`,
    );
  }

  /** The value in a form that costs nothing to repeat, and that no store to memory changes. */
  repeatable(value: Code, name = 'value'): Code {
    if (value.depth === 0) return value;
    return value.parts?.every((part) => part.depth === 0) ? value : this.let(name, value);
  }

  /** Hides a constant from WGSL's early checks. The driver still folds it. */
  deferred(value: Code): Code {
    return value.isConstant ? this.let('constant', value) : value;
  }

  splat(type: string, width: number, lane: Code): Code {
    if (width === 1) return lane;
    return lane.depth === 0
      ? construct(type, Array(width).fill(lane))
      : invoke(type, [this.deferred(lane)]);
  }

  unary(operator: string, operand: Code): Code {
    const [safe] = this.prepare([operand]);
    const text = operator + parenthesized(safe!);
    return { text, operator: 'unary', depth: safe!.depth + 1, isConstant: false };
  }

  binary(operator: string, left: Code, right: Code): Code {
    const operands = this.prepare([left, right]);
    const [first, second] = operands.map((side, index) => operandText(side, operator, index === 0));
    const text = `${first} ${operator} ${second}`;
    return { text, operator, sides: operands, depth: depthAbove(operands), isConstant: false };
  }

  /** A call of a WGSL built-in function or constructor. */
  builtin(name: string, ...args: readonly Code[]): Code {
    return invoke(name, this.prepare(args));
  }

  /** A call of a function of the module. */
  call(name: string, ...args: readonly Code[]): Code {
    return invoke(name, this.shallow(args));
  }

  private prepare(operands: readonly Code[]): readonly Code[] {
    const [first, ...others] = operands;
    const isConstant = operands.every((operand) => operand.isConstant);
    return this.shallow(isConstant ? [this.deferred(first!), ...others] : operands);
  }

  private shallow(operands: readonly Code[]): readonly Code[] {
    return operands.map((operand) =>
      operand.depth < DEPTH_LIMIT ? operand : this.let('part', operand),
    );
  }
}
