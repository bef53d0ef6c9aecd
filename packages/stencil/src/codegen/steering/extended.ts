/** The arithmetic of `ir/graph/elementary/extended.ts` for a device, and the functions that are written in it. */
import { INVERSE_PI_DIGITS, SERIES } from '../../ir/graph/elementary/constants.js';
import { MOST_POWER, type Arithmetic } from '../../ir/graph/elementary/extended.js';
import { elementaryFunctions } from '../../ir/graph/elementary/functions.js';
import { range } from '../../ir/space.js';
import { indent } from '../expression.js';

export const printWord = (word: bigint): string => `0x${BigInt.asUintN(64, word).toString(16)}UL`;

const TERMS = Object.values(SERIES).flat();
const WORDS_OF_INVERSE_PI = range(20).map((word) => INVERSE_PI_DIGITS >> BigInt(64 * (19 - word)));

/** It follows `DOUBLES`. */
const EXTENDED = `#define MOST_POWER ${MOST_POWER}
constant ulong TERMS[] = {${TERMS.map(printWord).join(', ')}};
constant ulong INVERSE_PI[] = {${WORDS_OF_INVERSE_PI.map(printWord).join(', ')}};

typedef struct { ulong digits; int power; int sign; } Extended;

Extended extended_of(int sign, ulong digits, int power) {
  Extended number = {digits, power, sign};
  return number;
}

// The carry is a 65th digit.
Extended normal(int sign, bool carry, ulong digits, int power) {
  if (!carry && digits == 0UL) return extended_of(sign, 0UL, -MOST_POWER);
  const int zeros = carry ? -1 : (int)clz(digits);
  return extended_of(sign, carry ? SIGN | digits >> 1 : digits << zeros, clamp(power - zeros, 1 - MOST_POWER, MOST_POWER));
}

ulong shifted_down(ulong digits, int places) { return places < 64 ? digits >> places : 0UL; }
bool is_smaller(Extended a, Extended b) { return a.power == b.power ? a.digits < b.digits : a.power < b.power; }

Extended widen(ulong a) {
  if ((a & ~SIGN) >= INFINITE) return extended_of((int)(a >> 63 & (ulong)!is_nan(a)), SIGN, MOST_POWER + (int)is_nan(a));
  const Parts parts = parts_of(a);
  return normal((int)(a >> 63), false, parts.digits, parts.power);
}

ulong narrow(Extended a) { return a.power > MOST_POWER ? NO_NUMBER : (ulong)a.sign << 63 | rounded(a.digits, a.power); }

Extended extended_negate(Extended a) { return extended_of(a.sign ^ 1, a.digits, a.power); }
Extended extended_abs(Extended a) { return extended_of(0, a.digits, a.power); }

Extended chosen(bool is_first, Extended a, Extended b) {
  return extended_of(is_first ? a.sign : b.sign, is_first ? a.digits : b.digits, is_first ? a.power : b.power);
}

OUTLINED Extended extended_if_less(Extended a, Extended b, Extended then, Extended otherwise) {
  return chosen(a.sign != b.sign ? a.sign != 0 : a.sign != 0 ? is_smaller(b, a) : is_smaller(a, b), then, otherwise);
}

OUTLINED Extended extended_add(Extended first, Extended second) {
  const bool is_swapped = is_smaller(first, second);
  const Extended a = chosen(is_swapped, second, first), b = chosen(is_swapped, first, second);
  const ulong aligned = shifted_down(b.digits, a.power - b.power);
  const ulong digits = a.sign == b.sign ? a.digits + aligned : a.digits - aligned;
  const bool carry = a.sign == b.sign && digits < aligned;
  return normal(carry || digits != 0UL ? a.sign : 0, carry, digits, a.power);
}

OUTLINED Extended extended_multiply(Extended a, Extended b) {
  const ulong high = mul_hi(a.digits, b.digits);
  return normal(a.sign ^ b.sign, high >= SIGN, high << 1 | a.digits * b.digits >> 63, a.power + b.power + 63);
}

OUTLINED Extended extended_divide(Extended a, Extended b) {
  if (b.digits == 0UL) return normal(a.sign ^ b.sign, false, a.digits, MOST_POWER);
  ulong digits = 0UL, rest = a.digits;
  bool carry = false;
#pragma unroll 1
  for (int digit = 0; digit < 64; digit++) {
    const bool fits = carry || rest >= b.digits;
    digits = digits << 1 | (ulong)fits;
    rest = fits ? rest - b.digits : rest;
    carry = rest >= SIGN;
    rest <<= 1;
  }
  return normal(a.sign ^ b.sign, false, digits, a.power - b.power - 63);
}

OUTLINED Extended extended_nearest(Extended a) {
  const ulong halves = shifted_down(a.digits, max(0, -1 - a.power));
  return chosen(a.power >= 0, a, normal(a.sign, false, (halves >> 1) + (halves & 1UL), 0));
}

Extended extended_exponent(Extended a) { return normal((int)(a.power + 63 < 0), false, (ulong)abs(a.power + 63), 0); }

OUTLINED Extended extended_scale(Extended a, Extended n) {
  const int size = n.power > -46 ? 4 * MOST_POWER : (int)shifted_down(n.digits, -n.power);
  return normal(a.sign, false, a.digits, a.power + (n.sign != 0 ? -size : size));
}

OUTLINED Extended extended_series(int first, int count, Extended a) {
  const long size = (long)shifted_down(a.digits, max(1, -64 - a.power)), x = a.sign != 0 ? -size : size;
  long sum = 0L;
#pragma unroll 1
  for (int term = first; term < first + count; term++) sum = mul_hi(sum, x) + (long)TERMS[term];
  return normal(0, false, (ulong)sum, -62);
}

ulong bits_of_inverse_pi(int first) { return INVERSE_PI[first >> 6] << (first & 63) | INVERSE_PI[(first >> 6) + 1] >> 1 >> (63 - (first & 63)); }

OUTLINED Extended extended_half_turns(Extended a, bool is_head) {
  const int first = 64 + clamp(a.power, -64, 960);
  const ulong middle = bits_of_inverse_pi(first + 64), part = a.digits * middle;
  const ulong low = part + mul_hi(a.digits, bits_of_inverse_pi(first + 128));
  const ulong high = a.digits * bits_of_inverse_pi(first) + mul_hi(a.digits, middle) + (ulong)(low < part);
  return normal(0, false, is_head ? high >> 4 : high << 60 | low >> 4, is_head ? -59 : -123);
}
`;

export const elementaryName = (name: string): string => `double_${name}`;

function printFunction(name: string): string[] {
  const names = new Map<string, string>();
  const calling =
    (operation: string) =>
    (...operands: (string | number | boolean)[]): string => {
      const call = `extended_${operation}(${operands.join(', ')})`;
      if (!names.has(call)) names.set(call, `e${names.size}`);
      return names.get(call)!;
    };
  const printing: Arithmetic<string> = {
    constant: ({ isNegative, digits, power }) =>
      `extended_of(${Number(isNegative)}, ${printWord(digits)}, ${power})`,
    add: calling('add'),
    multiply: calling('multiply'),
    divide: calling('divide'),
    negate: calling('negate'),
    abs: calling('abs'),
    ifLess: calling('if_less'),
    nearest: calling('nearest'),
    exponent: calling('exponent'),
    scale: calling('scale'),
    series(series, a) {
      const before = Object.values(SERIES).slice(0, Object.keys(SERIES).indexOf(series));
      return calling('series')(before.flat().length, SERIES[series].length, a);
    },
    halfTurns: (a, part) => calling('half_turns')(a, part === 'head'),
  };
  const result = elementaryFunctions(printing).get(name)!('x', 'y');
  return [
    `OUTLINED ulong ${elementaryName(name)}(ulong a, ulong b) {`,
    ...indent([
      'Extended x = widen(a), y = widen(b);',
      ...[...names].map(([call, value]) => `Extended ${value} = ${call};`),
      `return narrow(${result});`,
    ]),
    '}',
  ];
}

/** Each takes two doubles, whether or not it needs the second. */
export const printElementary = (names: readonly string[]): string[] =>
  names.length > 0 ? [EXTENDED, ...[...new Set(names)].flatMap(printFunction)] : [];
