/**
 * The elementary functions of doubles that change during a run. No two libraries round these alike, so
 * they are written once, and both run by the host and printed for a device that steers itself.
 *
 * Each is within 0.53 units in the last place, but `pow` and `exp10`, which err by up to another 2^-60
 * for each power of two in the result. Zeros, infinities and NaN are as in C.
 */
import { BITS, inverse, LN10, LN2, PI } from './constants.js';
import { EXTENDED, extended, narrow, widen, type Arithmetic } from './extended.js';

export type Elementary<T> = (a: T, b: T) => T;

export function elementaryFunctions<T>(arithmetic: Arithmetic<T>): Map<string, Elementary<T>> {
  const { constant, add, multiply, divide, negate, abs, ifLess } = arithmetic;
  const { nearest, exponent, scale, series, halfTurns } = arithmetic;
  const of = (value: number): T => constant(widen(value));
  const precisely = (value: bigint): T => constant(extended(false, value, -BITS));
  const [zero, half, one, two, infinity, nan] = [
    of(0),
    of(0.5),
    of(1),
    of(2),
    of(Infinity),
    of(NaN),
  ];
  const [minusZero, minusOne, rootOfTwo] = [of(-0), of(-1), of(Math.SQRT2)];
  const [pi, halfPi, quarterPi] = [precisely(PI), precisely(PI / 2n), precisely(PI / 4n)];
  const [ln2, log2e, log10e] = [precisely(LN2), precisely(inverse(LN2)), precisely(inverse(LN10))];
  const overPi = precisely(inverse(PI));
  // The first part's product with a whole number of 12 bits is exact.
  const ln2Rest = BigInt.asUintN(BITS - 52, LN2);
  const [ln2Head, ln2Tail] = [precisely(LN2 - ln2Rest), precisely(ln2Rest)];
  /** What is larger has come from an infinity. */
  const vast = constant(extended(false, 1n, 8192));
  /** A power of two that takes any double out of range. */
  const farOut = of(4096);

  const subtract = (a: T, b: T): T => add(a, negate(b));
  const square = (a: T): T => multiply(a, a);
  const fraction = (a: T): T => subtract(a, nearest(a));
  const ifZero = (a: T, then: T, otherwise: T): T => ifLess(zero, abs(a), otherwise, then);
  const withSignOf = (a: T, size: T): T => ifLess(a, zero, negate(size), size);
  const unlessNaN = (a: T, value: T): T => ifLess(infinity, abs(a), nan, value);
  const from = (least: T, a: T, value: T): T => ifLess(a, least, nan, value);
  const withinOne = (a: T, value: T): T => ifLess(one, abs(a), nan, value);
  const finite = (a: T, value: T): T => ifLess(abs(a), vast, value, nan);

  /** ln u = whole × ln 2 + rest. Near 1, u - 1 may be known better than u. */
  function logarithm(u: T, lessOne?: T): [whole: T, rest: T] {
    const whole = exponent(multiply(u, rootOfTwo));
    const reduced = add(scale(u, negate(whole)), minusOne);
    const near = lessOne === undefined ? reduced : ifZero(whole, lessOne, reduced);
    const s = divide(near, add(two, near));
    return [
      ifZero(u, negate(infinity), ifLess(u, vast, whole, infinity)),
      multiply(multiply(two, s), series('arc', square(s))),
    ];
  }

  function ln(u: T, lessOne?: T): T {
    const [whole, rest] = logarithm(u, lessOne);
    return add(multiply(whole, ln2), rest);
  }

  const log1p = (a: T): T => ln(add(one, a), a);

  function log2(a: T): T {
    const [whole, rest] = logarithm(a);
    return add(whole, multiply(rest, log2e));
  }

  /** 2^whole × e^rest, and that less 1. */
  function exponential(whole: T, rest: T): [value: T, lessOne: () => T] {
    const bounded = ifLess(abs(whole), farOut, rest, zero);
    const growth = multiply(bounded, series('growth', bounded));
    const value = scale(add(one, growth), whole);
    return [value, () => ifZero(whole, growth, add(value, minusOne))];
  }

  function natural(a: T): ReturnType<typeof exponential> {
    const whole = nearest(multiply(a, log2e));
    const rest = subtract(subtract(a, multiply(whole, ln2Head)), multiply(whole, ln2Tail));
    return exponential(whole, rest);
  }

  const exp = (a: T): T => natural(a)[0];
  const expm1 = (a: T): T => natural(a)[1]();

  function exp2(head: T, tail = zero): T {
    const whole = nearest(add(head, tail));
    return exponential(whole, multiply(add(subtract(head, whole), tail), ln2))[0];
  }

  function powerOfSize(a: T, b: T): T {
    const [whole, rest] = logarithm(abs(a));
    return exp2(multiply(b, whole), multiply(b, multiply(rest, log2e)));
  }

  function pow(a: T, b: T): T {
    const size = powerOfSize(a, b);
    // 0 where b is even, and 1/2 where it is odd.
    const parity = abs(fraction(multiply(b, half)));
    const ofFraction = ifZero(a, size, ifLess(abs(a), vast, nan, size));
    const ofNegative = ifZero(parity, size, ifLess(parity, half, ofFraction, negate(size)));
    const value = unlessNaN(a, unlessNaN(b, ifLess(a, zero, ofNegative, size)));
    return ifZero(b, one, ifZero(add(a, minusOne), one, value));
  }

  function root(a: T, order = 2): T {
    const [degree, share] = [of(order), constant(EXTENDED.divide(widen(1), widen(order)))];
    const whole = nearest(multiply(exponent(a), share));
    return scale(powerOfSize(scale(a, negate(multiply(whole, degree))), share), whole);
  }

  function hypot(a: T, b: T): T {
    const value = unlessNaN(a, unlessNaN(b, root(add(square(a), square(b)))));
    const ifInfinite = (c: T, otherwise: T): T =>
      ifZero(subtract(abs(c), infinity), infinity, otherwise);
    return ifInfinite(a, ifInfinite(b, value));
  }

  function atan2(y: T, x: T): T {
    const ifSteep = (then: T, otherwise: T): T => ifLess(abs(x), abs(y), then, otherwise);
    const [low, high] = [ifSteep(abs(x), abs(y)), ifSteep(abs(y), abs(x))];
    const ifFar = (then: T, otherwise: T): T =>
      ifLess(multiply(high, of(Math.SQRT2 - 1)), low, then, otherwise);
    const s = divide(ifFar(subtract(low, high), low), ifFar(add(low, high), high));
    const octant = add(ifFar(quarterPi, zero), multiply(s, series('arc', negate(square(s)))));
    const quadrant = ifSteep(subtract(halfPi, octant), octant);
    return withSignOf(y, ifLess(x, zero, subtract(pi, quadrant), quadrant));
  }

  const otherSide = (a: T): T => root(multiply(subtract(one, a), add(one, a)));

  type HalfTurns = readonly [head: T, tail: T];

  /** sin(π × (head + tail + phase)). */
  function wave([head, tail]: HalfTurns, phase: T): T {
    const whole = nearest(add(head, phase));
    const angle = multiply(pi, add(subtract(head, subtract(whole, phase)), tail));
    const value = multiply(angle, series('sine', multiply(square(angle), of(-1 / 8))));
    return add(zero, ifZero(fraction(multiply(whole, half)), value, negate(value)));
  }

  const ofRadians = (a: T): HalfTurns => [
    ifLess(abs(a), half, multiply(abs(a), overPi), halfTurns(a, 'head')),
    ifLess(abs(a), half, zero, halfTurns(a, 'tail')),
  ];
  const ofHalfTurns = (a: T): HalfTurns => [multiply(two, fraction(multiply(abs(a), half))), zero];

  function tan(a: T): T {
    const angle = ofRadians(a);
    return divide(wave(angle, zero), wave(angle, half));
  }

  function sinh(size: T): T {
    const growth = expm1(size);
    return multiply(half, add(growth, divide(growth, add(growth, one))));
  }

  function cosh(a: T): T {
    const value = exp(a);
    return multiply(half, add(value, divide(one, value)));
  }

  function tanh(size: T): T {
    const growth = expm1(multiply(two, size));
    return divide(growth, add(growth, two));
  }

  const asinh = (size: T): T =>
    log1p(add(size, divide(square(size), add(one, root(add(one, square(size)))))));
  const acosh = (a: T): T => log1p(add(add(a, minusOne), otherSide(a)));
  const atanh = (size: T): T =>
    multiply(half, log1p(divide(multiply(two, size), subtract(one, size))));

  const unary: Record<string, (a: T) => T> = {
    acos: (a) => withinOne(a, atan2(otherSide(a), a)),
    acosh: (a) => from(one, a, acosh(a)),
    asin: (a) => withinOne(a, atan2(a, otherSide(a))),
    asinh: (a) => withSignOf(a, asinh(abs(a))),
    atan: (a) => atan2(a, one),
    atanh: (a) => withinOne(a, withSignOf(a, atanh(abs(a)))),
    cbrt: (a) => withSignOf(a, root(a, 3)),
    cos: (a) => finite(a, wave(ofRadians(a), half)),
    cosh,
    cospi: (a) => finite(a, wave(ofHalfTurns(a), half)),
    exp,
    exp10: (a) => powerOfSize(of(10), a),
    exp2: (a) => exp2(a),
    expm1: (a) => withSignOf(a, abs(expm1(a))),
    log: (a) => from(minusZero, a, ln(a)),
    log10: (a) => from(minusZero, a, multiply(ln(a), log10e)),
    log1p: (a) => from(minusOne, a, withSignOf(a, abs(log1p(a)))),
    log2: (a) => from(minusZero, a, log2(a)),
    native_exp2: (a) => exp2(a),
    sin: (a) => finite(a, withSignOf(a, wave(ofRadians(a), zero))),
    sinh: (a) => withSignOf(a, sinh(abs(a))),
    sinpi: (a) => finite(a, withSignOf(a, wave(ofHalfTurns(a), zero))),
    tan: (a) => finite(a, withSignOf(a, tan(a))),
    tanh: (a) => withSignOf(a, tanh(abs(a))),
  };
  return new Map<string, Elementary<T>>([
    ...Object.entries(unary).map(([name, f]) => [name, (a: T) => unlessNaN(a, f(a))] as const),
    ['atan2', (a, b) => unlessNaN(a, unlessNaN(b, atan2(a, b)))],
    ['hypot', hypot],
    ['ldexp', (a, b) => unlessNaN(a, ifLess(abs(a), vast, scale(a, b), a))],
    ['pow', pow],
    ['pown', pow],
    ['powr', pow],
  ]);
}

const ON_HOST = elementaryFunctions(EXTENDED);

export const isElementary = (name: string): boolean => ON_HOST.has(name);

export const applyElementary = (name: string, a: number, b = 0): number =>
  narrow(ON_HOST.get(name)!(widen(a), widen(b)));
