/**
 * Monitors in OpenCL C. Every reduction works on integers, so neither the order of cells nor a
 * driver's liberties with NaN can change it, and only 32-bit atomics on local memory are needed.
 */
import type { Monitor } from '../../model/model.js';
import { limbCount, SPECIAL } from './tally.js';

/** How one monitor is reduced. Its words in local memory start as zeros. */
export interface Accumulator {
  /** Functions that the kernel needs, each once however many monitors ask for it. */
  readonly functions: readonly string[];
  readonly declare: readonly string[];
  add(value: string): string;
  /** Statements that empty a window, which holds 255 terms of at most 2⁵⁵. */
  readonly flush: readonly string[];
  /** Statements that put the work-item's result in local memory, before a barrier and after it. */
  readonly finish: readonly [first: readonly string[], second: readonly string[]];
}

const WINDOW = `/* A work-item adds terms of like size in one long, and all else goes to the group's limbs. */
typedef struct {
  long sum;
  int lowest_bit;
} Window;

uint add_to_limb(local uint *limb, uint digits, uint carry) {
  const uint addend = digits + carry;
  if (addend == 0u) return carry;
  return atomic_add(limb, addend) + addend < addend ? 1u : 0u;
}

void flush_window(Window *window, local uint *limbs, int limb_count) {
  if (window->sum == 0) return;
  const ulong magnitude = window->sum < 0 ? -window->sum : window->sum;
  const int shift = window->lowest_bit & 31;
  const ulong low = magnitude << shift;
  int limb = (window->sum < 0 ? limb_count : 0) + (window->lowest_bit >> 5);
  uint carry = add_to_limb(limbs + limb, (uint)low, 0u);
  carry = add_to_limb(limbs + limb + 1, (uint)(low >> 32), carry);
  carry = add_to_limb(limbs + limb + 2, (uint)((magnitude >> 32) >> (32 - shift)), carry);
  for (limb += 3; carry != 0u; limb++) carry = add_to_limb(limbs + limb, 0u, carry);
  window->sum = 0;
}

/* Adds digits * 2^bit. The window spans as many bits as keep a term below 2^55. */
void add_term(Window *window, local uint *limbs, int limb_count, int digits, int bit, int span) {
  if ((uint)(bit - window->lowest_bit) >= (uint)span && digits != 0) {
    flush_window(window, limbs, limb_count);
    window->lowest_bit = max(bit - (span - 8), 0);
  }
  window->sum += (long)((ulong)(long)digits << ((bit - window->lowest_bit) & 31));
}`;

const noteSpecial = (isNan: string, isNegative: string, limbs: number): string =>
  `atomic_or(limbs + ${2 * limbs}, ${isNan} ? ${SPECIAL.nan}u : ` +
  `${isNegative} ? ${SPECIAL.below}u : ${SPECIAL.above}u);`;

const ADD_FLOAT = `void add_float(Window *window, local uint *limbs, float value) {
  const int bits = as_int(value);
  const int exponent = (bits >> 23) & 0xff;
  const int fraction = bits & 0x7fffff;
  if (exponent == 0xff) {
    ${noteSpecial('fraction != 0', 'bits < 0', limbCount('f32'))}
    return;
  }
  const int digits = exponent == 0 ? fraction : fraction | 0x800000;
  add_term(window, limbs, ${limbCount('f32')}, bits < 0 ? -digits : digits, max(exponent - 1, 0), 32);
}`;

const ADD_DOUBLE = `void add_double(Window *high, Window *low, local uint *limbs, double value) {
  const long bits = as_long(value);
  const int exponent = (int)(bits >> 52) & 0x7ff;
  const long fraction = bits & 0xfffffffffffffL;
  if (exponent == 0x7ff) {
    ${noteSpecial('fraction != 0', 'bits < 0', limbCount('f64'))}
    return;
  }
  const long digits = exponent == 0 ? fraction : fraction | 0x10000000000000L;
  const int sign = bits < 0 ? -1 : 1;
  const int bit = max(exponent - 1, 0);
  add_term(high, limbs, ${limbCount('f64')}, sign * (int)(digits >> 26), bit + 26, 29);
  add_term(low, limbs, ${limbCount('f64')}, sign * (int)(digits & 0x3ffffff), bit, 29);
}`;

function sumAccumulator({ value: { type } }: Monitor, name: string, words: string): Accumulator {
  const windows = type === 'f64' ? [`${name}_high`, `${name}_low`] : [name];
  const pointers = windows.map((window) => `&${window}`);
  const flush = pointers.map((window) => `flush_window(${window}, ${words}, ${limbCount(type)});`);
  const adder = type === 'f32' ? ADD_FLOAT : type === 'f64' ? ADD_DOUBLE : undefined;
  const adderName = type === 'f32' ? 'add_float' : 'add_double';
  return {
    functions: adder ? [WINDOW, adder] : [WINDOW],
    declare: windows.map((window) => `Window ${window} = {0, 0};`),
    add: (value) =>
      adder
        ? `${adderName}(${pointers.join(', ')}, ${words}, ${value});`
        : `${name}.sum += ${value};`,
    flush,
    finish: [flush, []],
  };
}

/** Keys rise with the value, or fall with it if `flip` is all ones. */
const KEYS = {
  i32: `uint key_of_i32(int value, uint flip) {
  return as_uint(value) ^ 0x80000000u ^ flip;
}`,
  u32: `uint key_of_u32(uint value, uint flip) {
  return value ^ flip;
}`,
  f32: `uint key_of_f32(float value, uint flip) {
  const int bits = as_int(value);
  const uint key = as_uint(bits ^ (bits >> 31 | INT_MIN)) ^ flip;
  return (bits & INT_MAX) > 0x7f800000 ? UINT_MAX : key;
}`,
  f64: `ulong key_of_f64(double value, ulong flip) {
  const long bits = as_long(value);
  const ulong key = as_ulong(bits ^ (bits >> 63 | LONG_MIN)) ^ flip;
  return (bits & LONG_MAX) > 0x7ff0000000000000L ? ULONG_MAX : key;
}`,
} as const;

function extremeAccumulator(monitor: Monitor, name: string, words: string): Accumulator {
  const type = monitor.value.type as keyof typeof KEYS;
  const isWide = type === 'f64';
  const flip = monitor.reduction === 'max' ? '0u' : isWide ? 'ULONG_MAX' : 'UINT_MAX';
  const high = `(uint)(${name} >> 32)`;
  return {
    functions: [KEYS[type]],
    declare: [`${isWide ? 'ulong' : 'uint'} ${name} = 0;`],
    add: (value) => `${name} = max(${name}, key_of_${type}(${value}, ${flip}));`,
    flush: [],
    finish: isWide
      ? [
          [`atomic_max(${words} + 1, ${high});`],
          [`if (*(${words} + 1) == ${high}) atomic_max(${words}, (uint)${name});`],
        ]
      : [[`atomic_max(${words}, ${name});`], []],
  };
}

/** @param words A `local uint *` to the monitor's words. */
export function accumulatorOf(monitor: Monitor, name: string, words: string): Accumulator {
  return (monitor.reduction === 'sum' ? sumAccumulator : extremeAccumulator)(monitor, name, words);
}
