/** The derivative of each operator and built-in, as a table. */
import { call, constant, convert, operation, select, valueOf } from '../graph/build.js';
import { isFloat, operand, type Node, type Operator } from '../graph/node.js';
import { ROUND_HALF, unrounded } from '../passes/storage.js';

/** How a node's cotangent passes to one node that it depends on. */
export interface Partial {
  readonly operand: Node;
  /** Where it passes at all. Elsewhere `apply` may give anything, NaN included. */
  readonly when?: Node;
  apply(cotangent: Node): Node;
}

/** Takes the result, and then the operands. */
type Rule = (result: Node, a: Node, b: Node, c: Node) => Partial[];

const like = (node: Node, value: number): Node => constant(node.type, value);
const binary =
  (operator: 'add' | 'subtract' | 'multiply' | 'divide' | 'less' | 'equal' | 'notEqual') =>
  (a: Node, b: Node | number): Node =>
    operation(operator, a, typeof b === 'number' ? like(a, b) : b);
const [plus, minus] = [binary('add'), binary('subtract')];
const [times, over] = [binary('multiply'), binary('divide')];
const [isBelow, isAt, isOff] = [binary('less'), binary('equal'), binary('notEqual')];
const negative = (a: Node): Node => operation('negate', a);
const not = (a: Node): Node => operation('not', a);
const of = (name: string, ...operands: Node[]): Node => call(name, operands[0]!.type, operands);
const square = (a: Node): Node => times(a, a);
const complement = (a: Node): Node => times(plus(negative(a), 1), plus(a, 1));

const kept = (operand: Node, when?: Node): Partial => ({ operand, when, apply: (value) => value });
const negated = (operand: Node, when?: Node): Partial => ({ operand, when, apply: negative });
const converted = (operand: Node): Partial => ({
  operand,
  apply: (value) => convert(operand.type, value),
});
const scaled = (operand: Node, slope: Node, when?: Node): Partial => ({
  operand,
  when,
  apply: (value) => times(slope, value),
});
const divided = (operand: Node, divisor: Node, when?: Node): Partial => ({
  operand,
  when,
  apply: (value) => over(value, divisor),
});

const slope =
  (slopeOf: (result: Node, a: Node) => Node): Rule =>
  (result, a) => [scaled(a, slopeOf(result, a))];
const inverse =
  (divisorOf: (a: Node) => Node): Rule =>
  (_, a) => [divided(a, divisorOf(a))];
const inTurns =
  (rule: Rule): Rule =>
  (result, ...operands) =>
    rule(result, ...operands).map((partial) => ({
      ...partial,
      apply: (value) => over(partial.apply(value), Math.PI),
    }));

const quotient: Rule = (result, a, b) => [
  divided(a, b),
  { operand: b, apply: (value) => negative(times(result, over(value, b))) },
];
const choice: Rule = (result, a, b) => [kept(a, isAt(result, a)), kept(b, not(isAt(result, a)))];
const signed: Rule = (result, a) => [kept(a, isAt(result, a)), negated(a, not(isAt(result, a)))];
const leftOver: Rule = (result, a, b) => [
  kept(a),
  scaled(b, of('rint', over(minus(result, a), b))),
];
const flat: Rule = () => [];

/** A root has no finite slope at 0. It counts as 0 there, which is what a length of 0 needs. */
const root = (result: Node, a: Node, divisor: Node): Partial[] => [
  divided(a, divisor, isOff(result, 0)),
];

const power: Rule = (result, a, b) => {
  const exponent = convert(a.type, b);
  const lowered = isFloat(b.type) ? of('pow', a, minus(b, 1)) : of('pown', a, minus(b, 1));
  const isOrdinary = operation('or', isOff(a, 0), not(isBelow(exponent, 1)));
  return [
    scaled(a, times(exponent, lowered), Number(valueOf(b)) >= 1 ? undefined : isOrdinary),
    scaled(b, times(result, of('log', a)), isOff(a, 0)),
  ];
};

const angle: Rule = (_, a, b) => {
  const size = plus(square(a), square(b));
  const when = isOff(size, 0);
  return [scaled(a, over(b, size), when), scaled(b, negative(over(a, size)), when)];
};

const asin = inverse((a) => of('sqrt', complement(a)));
const acos = inverse((a) => negative(of('sqrt', complement(a))));
const atan = inverse((a) => plus(square(a), 1));
const bell = (a: Node): Node => times(of('exp', negative(square(a))), 2 / Math.sqrt(Math.PI));

/** B(2n) / 2n, from n = 6 down. From 10 on, these give the digamma function to double precision. */
const STIRLING = [-691 / 32760, 1 / 132, -1 / 240, 1 / 252, -1 / 120, 1 / 12];
const STIRLING_FROM = 10;

function digamma(a: Node): Node {
  const [one, isReflected] = [like(a, 1), isBelow(a, 0)];
  const positive = select(isReflected, minus(one, a), a);
  const far = plus(positive, STIRLING_FROM);
  const small = over(one, square(far));
  const series = STIRLING.reduce((sum, term) => times(plus(sum, term), small), like(a, 0));
  let result = minus(minus(of('log', far), over(like(a, 0.5), far)), series);
  for (let shift = STIRLING_FROM - 1; shift >= 0; shift--)
    result = minus(result, over(one, plus(positive, shift)));
  const turn = times(over(of('cospi', a), of('sinpi', a)), Math.PI);
  return select(isReflected, minus(result, turn), result);
}

const OPERATORS: Readonly<{ [Key in Operator]?: Rule }> = {
  add: (_, a, b) => [kept(a), kept(b)],
  subtract: (_, a, b) => [kept(a), negated(b)],
  negate: (_, a) => [negated(a)],
  multiply: (_, a, b) => [scaled(a, b), scaled(b, a)],
  divide: quotient,
  fma: (_, a, b, c) => [scaled(a, b), scaled(b, a), kept(c)],
  select: (_, condition, b, c) => [kept(b, condition), kept(c, not(condition))],
  convert: (_, a) => [converted(a)],
};

const BUILT_INS: Readonly<Record<string, Rule>> = {
  acos,
  acosh: inverse((a) => of('sqrt', negative(complement(a)))),
  acospi: inTurns(acos),
  asin,
  asinh: inverse((a) => of('hypot', a, like(a, 1))),
  asinpi: inTurns(asin),
  atan,
  atan2: angle,
  atan2pi: inTurns(angle),
  atanh: inverse(complement),
  atanpi: inTurns(atan),
  cbrt: (result, a) => root(result, a, times(square(result), 3)),
  ceil: flat,
  copysign: signed,
  cos: slope((_, a) => negative(of('sin', a))),
  cosh: slope((_, a) => of('sinh', a)),
  cospi: slope((_, a) => times(of('sinpi', a), -Math.PI)),
  degrees: slope((_, a) => like(a, 180 / Math.PI)),
  divide: quotient,
  erf: slope((_, a) => bell(a)),
  erfc: slope((_, a) => negative(bell(a))),
  exp: slope((result) => result),
  exp10: slope((result) => times(result, Math.LN10)),
  exp2: slope((result) => times(result, Math.LN2)),
  expm1: slope((_, a) => of('exp', a)),
  fabs: signed,
  fdim: (_, a, b) => [kept(a, isBelow(b, a)), negated(b, isBelow(b, a))],
  floor: flat,
  fmax: choice,
  fmin: choice,
  fmod: leftOver,
  hypot: (result, a, b) => [a, b].map((side) => scaled(side, over(side, result), isOff(result, 0))),
  ldexp: (_, a, b) => [{ operand: a, apply: (value) => of('ldexp', value, b) }],
  lgamma: slope((_, a) => digamma(a)),
  log: inverse((a) => a),
  log10: inverse((a) => times(a, Math.LN10)),
  log1p: inverse((a) => plus(a, 1)),
  log2: inverse((a) => times(a, Math.LN2)),
  logb: flat,
  maxmag: choice,
  minmag: choice,
  nextafter: (_, a) => [kept(a)],
  pow: power,
  pown: power,
  powr: power,
  radians: slope((_, a) => like(a, Math.PI / 180)),
  recip: slope((result) => negative(square(result))),
  remainder: leftOver,
  rint: flat,
  rootn: (result, a, b) => root(result, a, over(times(convert(a.type, b), a), result)),
  round: flat,
  [ROUND_HALF]: (result) => [converted(unrounded(result))],
  rsqrt: slope((result, a) => times(over(result, a), -0.5)),
  sign: flat,
  sin: slope((_, a) => of('cos', a)),
  sinh: slope((_, a) => of('cosh', a)),
  sinpi: slope((_, a) => times(of('cospi', a), Math.PI)),
  sqrt: (result, a) => root(result, a, plus(result, result)),
  tan: slope((result) => plus(square(result), 1)),
  tanh: slope(complement),
  tanpi: slope((result) => times(plus(square(result), 1), Math.PI)),
  tgamma: slope((result, a) => times(result, digamma(a))),
  trunc: flat,
};

function ruleOf(node: Node): Rule | undefined {
  if (node.kind === 'param') return (_, a) => [kept(a)];
  if (node.kind === 'operation') return OPERATORS[node.operator];
  const name = node.kind === 'call' ? node.name.replace(/^(native|half)_/, '') : '';
  return Object.hasOwn(BUILT_INS, name) ? BUILT_INS[name] : undefined;
}

/** Whether a floating node passes none of its operands' changes on, as `floor` does. */
export const isFlat = (node: Node): boolean => ruleOf(node) === flat;

/** Undefined where a floating node's derivative is not known. */
export function partialsOf(node: Node): Partial[] | undefined {
  const [a = operand(node, 0), b = a, c = a] = node.operands;
  return ruleOf(node)?.(node, a, b, c).filter(({ operand }) => isFloat(operand.type));
}
