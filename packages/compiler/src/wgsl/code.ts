/** WGSL expressions as text, with the few facts that let later steps keep them short. */
import { hasLiteral } from '../lower/analysis/views.js';

export type WordType = 'i32' | 'u32' | 'f32';

export interface Code {
  readonly text: string;
  /** The outermost operator, `unary` for a prefix. Absent if no parentheses are ever needed. */
  readonly operator?: string;
  /** The operands of a binary operator. */
  readonly sides?: readonly Code[];
  /** How deeply it nests. At 0 it costs nothing to repeat. */
  readonly depth: number;
  /** WGSL computes it before the kernel runs, and then rejects overflow and the like. */
  readonly isConstant: boolean;
  /** The value of an integer literal. */
  readonly integer?: number;
  /** The components or elements that a constructor is given. */
  readonly parts?: readonly Code[];
  /** A cheaper way to the low word of a 64-bit value. */
  readonly low?: Code;
  /** The vector of `bool`s behind a mask. */
  readonly truth?: Code;
  /** The same bits, before a cast. */
  readonly uncast?: { readonly code: Code; readonly type: WordType };
}

const COMPONENTS = 'xyzw';

export function identifier(text: string, isConstant = false): Code {
  return { text, depth: 0, isConstant };
}

function literal(text: string): Code {
  return { text, depth: 0, isConstant: true, operator: text.startsWith('-') ? 'unary' : undefined };
}

export function boolLiteral(value: boolean): Code {
  return literal(String(value));
}

export function i32Literal(value: number): Code {
  return { ...literal(String(value | 0)), integer: value | 0 };
}

export function u32Literal(value: number): Code {
  const integer = value >>> 0;
  return { ...literal(integer > 0xffff ? `0x${integer.toString(16)}u` : `${integer}u`), integer };
}

const floatScratch = new DataView(new ArrayBuffer(4));
const LARGEST_FLOAT = 2 ** 128 - 2 ** 104;

/** The shortest decimal that gives this float. */
export function f32Literal(value: number): Code {
  if (!hasLiteral(value)) {
    floatScratch.setFloat32(0, value);
    return floatFromBits(u32Literal(Number.isNaN(value) ? 0x7fc00000 : floatScratch.getUint32(0)));
  }
  const isFaithful = (decimal: number): boolean =>
    Math.fround(decimal) === value && Math.abs(decimal) <= LARGEST_FLOAT;
  let digits = 1;
  while (digits < 17 && !isFaithful(Number(value.toPrecision(digits)))) digits++;
  const text = String(Number(value.toPrecision(digits)));
  return literal(/[.e]/.test(text) ? text : `${text}.0`);
}

/** WGSL rejects a constant that is infinite or NaN, but not a function that returns one. */
function floatFromBits(bits: Code): Code {
  return invoke('float_from_bits', [bits]);
}

function argumentList(args: readonly Code[]): string {
  // `f(a < b, c > d)` would read as a template.
  const needsParentheses = (arg: Code, index: number): boolean =>
    arg.operator === '<' && index < args.length - 1;
  return args
    .map((arg, index) => (needsParentheses(arg, index) ? `(${arg.text})` : arg.text))
    .join(', ');
}

export function depthAbove(operands: readonly Code[]): number {
  return 1 + operands.reduce((deepest, operand) => Math.max(deepest, operand.depth), 0);
}

/** A call that is never computed before the kernel runs. */
export function invoke(name: string, args: readonly Code[]): Code {
  return { text: `${name}(${argumentList(args)})`, depth: depthAbove(args), isConstant: false };
}

/** A vector or an array from one argument for each component or element. */
export function construct(type: string, parts: readonly Code[]): Code {
  const isConstant = parts.every((part) => part.isConstant);
  const isSplat = /^vec\d[fiu]$/.test(type) && parts.every((part) => part.text === parts[0]!.text);
  return { ...invoke(type, isSplat ? parts.slice(0, 1) : parts), isConstant, parts };
}

export function zeroOf(type: string): Code {
  return literal(`${type}()`);
}

export function parenthesized(code: Code): string {
  return code.operator === undefined ? code.text : `(${code.text})`;
}

export function suffixed(base: Code, suffix: string): Code {
  return { text: parenthesized(base) + suffix, depth: base.depth, isConstant: base.isConstant };
}

export function component(vector: Code, index: number): Code {
  return vector.parts?.[index] ?? components(vector, [index]);
}

export function components(vector: Code, indices: readonly number[]): Code {
  return suffixed(vector, `.${indices.map((index) => COMPONENTS[index]).join('')}`);
}

export function element(array: Code, index: number): Code {
  return array.parts?.[index] ?? suffixed(array, `[${index}]`);
}

export function lowWord(long: Code): Code {
  return long.low ?? component(long, 0);
}

/** The same 32 bits as another scalar type. */
export function recast(code: Code, from: WordType, to: WordType): Code {
  if (from === to) return code;
  if (code.uncast) return recast(code.uncast.code, code.uncast.type, to);
  const uncast = { code, type: from };
  if (to === 'f32' && code.isConstant) {
    return { ...floatFromBits(recast(code, from, 'u32')), uncast };
  }
  if (code.integer !== undefined) return (to === 'i32' ? i32Literal : u32Literal)(code.integer);
  const cast = from === 'f32' || to === 'f32' ? `bitcast<${to}>` : to;
  return { ...invoke(cast, [code]), isConstant: code.isConstant, uncast };
}
