/**
 * Built-ins that work lane by lane. Those in which a driver could choose its own fused
 * multiply-adds, or whose scalar and vector forms differ, are spelled out in operations.
 */
import type { ScalarType } from '@halocline/compiler';
import {
  bitcast,
  call,
  constant,
  convert,
  operation,
  select,
  valueOf,
} from '../../ir/graph/build.js';
import type { Node } from '../../ir/graph/node.js';
import { cellAt, int, isNarrow, isReal, nodeTypeOf, type Cells } from './cells.js';
import { both, compare, either, larger, not, smaller } from './operators.js';

type LaneFunction = (a: Node, b: Node, c: Node) => Node;

export const add = (a: Node, b: Node): Node => operation('add', a, b);
export const subtract = (a: Node, b: Node): Node => operation('subtract', a, b);
export const multiply = (a: Node, b: Node): Node => operation('multiply', a, b);
export const like = (node: Node, value: number): Node => constant(node.type, value);

const clamp: LaneFunction = (value, low, high) => smaller(larger(value, low), high);
const distance = (a: Node, b: Node): Node => subtract(larger(a, b), smaller(a, b));

function bitsOf(node: Node): Node {
  return isReal(node) ? bitcast(node.type === 'f32' ? 'i32' : 'i64', node) : node;
}

/** Compares magnitudes on their bits, since a WebGPU driver may assume that there is no NaN. */
function magnitudeIs(operator: '<' | '==' | '>' | '>=', node: Node, bound: number): Node {
  const bits = bitsOf(node);
  const allButSign = constant(bits.type, node.type === 'f32' ? 2 ** 31 - 1 : 2n ** 63n - 1n);
  return compare(operator, operation('and', bits, allButSign), bitsOf(like(node, bound)));
}

const isNaN = (node: Node): Node => magnitudeIs('>', node, Infinity);
export const isFinite = (node: Node): Node => magnitudeIs('<', node, Infinity);

/** Each gives a `bool`. */
export const TESTS: Readonly<Record<string, LaneFunction>> = {
  isequal: (a, b) => compare('==', a, b),
  isnotequal: (a, b) => compare('!=', a, b),
  isgreater: (a, b) => compare('>', a, b),
  isgreaterequal: (a, b) => compare('>=', a, b),
  isless: (a, b) => compare('<', a, b),
  islessequal: (a, b) => compare('<=', a, b),
  islessgreater: (a, b) => either(compare('<', a, b), compare('>', a, b)),
  isfinite: isFinite,
  isinf: (a) => magnitudeIs('==', a, Infinity),
  isnan: isNaN,
  isnormal: (a) => both(isFinite(a), magnitudeIs('>=', a, 2 ** (a.type === 'f32' ? -126 : -1022))),
  isordered: (a, b) => not(either(isNaN(a), isNaN(b))),
  isunordered: (a, b) => either(isNaN(a), isNaN(b)),
  signbit: (a) => compare('<', bitsOf(a), like(bitsOf(a), 0)),
};

/** Small whole powers are products: faster than `pow`, and well within its error. */
function power(name: string): LaneFunction {
  return (base, exponent) => {
    const square = multiply(base, base);
    const products = [base, square, multiply(square, base), multiply(square, square)];
    const product = !base.isFixed && products[Number(valueOf(exponent)) - 1];
    return product || call(name, base.type, [base, exponent]);
  };
}

const SPELLED_OUT: Readonly<Record<string, LaneFunction>> = {
  abs: (a) => (a.type.startsWith('u') ? a : larger(a, operation('negate', a))),
  abs_diff: distance,
  bitselect: (a, b, mask) => {
    const differing = operation('and', operation('xor', bitsOf(a), bitsOf(b)), bitsOf(mask));
    return bitcast(a.type, operation('xor', bitsOf(a), differing));
  },
  clamp,
  fma: (a, b, c) => operation('fma', a, b, c),
  mad: (a, b, c) => operation('fma', a, b, c),
  mad24: (a, b, c) => add(multiply(a, b), c),
  max: larger,
  min: smaller,
  mix: (a, b, fraction) => add(a, multiply(subtract(b, a), fraction)),
  mul24: multiply,
  pow: power('pow'),
  pown: power('pown'),
  smoothstep: (low, high, value) => {
    const ratio = operation('divide', subtract(value, low), subtract(high, low));
    const t = clamp(ratio, like(value, 0), like(value, 1));
    return multiply(multiply(t, t), subtract(like(t, 3), multiply(like(t, 2), t)));
  },
  step: (edge, value) => select(compare('<', value, edge), like(value, 0), like(value, 1)),
};

function limitsOf({ category, size }: ScalarType): [low: bigint, high: bigint] {
  const count = 1n << BigInt(size * 8);
  return category === 'signed' ? [-count / 2n, count / 2n - 1n] : [0n, count - 1n];
}

/** An integer of any type, held to the range of another. */
export function saturate(type: ScalarType, value: Node): Node {
  const [low, high] = limitsOf(type);
  const bits = BigInt(value.type.slice(1));
  const isSigned = value.type.startsWith('i');
  let held = value;
  if (isSigned && low > -(1n << (bits - 1n))) held = larger(held, constant(value.type, low));
  if (high < (1n << (isSigned ? bits - 1n : bits)) - 1n) {
    held = smaller(held, constant(value.type, high));
  }
  return convert(nodeTypeOf(type), held);
}

/** What depends on an integer's width, for 8 and 16 bits. */
function narrowFunctions(type: ScalarType): Readonly<Record<string, LaneFunction>> {
  const bits = type.size * 8;
  const unsigned = (a: Node): Node => operation('and', a, int(2 ** bits - 1));
  const halved = (a: Node): Node => operation('shiftRight', a, int(1));
  const highHalf = (a: Node, b: Node): Node => operation('shiftRight', multiply(a, b), int(bits));
  const wide = (a: Node): Node => convert(type.category === 'signed' ? 'i32' : 'u32', a);
  return {
    add_sat: (a, b) => saturate(type, add(a, b)),
    clz: (a) => subtract(call('clz', 'i32', [unsigned(a)]), int(32 - bits)),
    hadd: (a, b) => halved(add(a, b)),
    mad_hi: (a, b, c) => add(highHalf(a, b), c),
    mad_sat: (a, b, c) => saturate(type, add(multiply(wide(a), wide(b)), wide(c))),
    mul_hi: highHalf,
    popcount: (a) => call('popcount', 'i32', [unsigned(a)]),
    rhadd: (a, b) => halved(add(add(a, b), int(1))),
    rotate: (a, b) => {
      const moved = operation('shiftLeft', unsigned(a), operation('and', b, int(bits - 1)));
      return operation('or', moved, unsigned(operation('shiftRight', moved, int(bits))));
    },
    sub_sat: (a, b) => saturate(type, subtract(a, b)),
    upsample: (high, low) => operation('or', operation('shiftLeft', high, int(bits)), low),
  };
}

/** One lane of a built-in whose first argument has lanes of `type`. It may still need a cast. */
export function applyToLane(name: string, type: ScalarType, result: ScalarType, args: Cells): Node {
  const [a, b = a, c = a] = [cellAt(args, 0), ...args.slice(1)];
  const spelledOut = SPELLED_OUT[name] ?? (isNarrow(type) && narrowFunctions(type)[name]);
  return spelledOut ? spelledOut(a, b, c) : call(name, nodeTypeOf(result), args);
}
