/**
 * Monitors in OpenCL C. Every reduction works on integers, so neither the order of cells nor a
 * driver's liberties with NaN can change it, and only 32-bit atomics are needed.
 */
import type { ReducedCell } from '../../kernel/reductions.js';
import type { Monitor } from '../../model/model.js';
import { range } from '../../model/space.js';
import { ADD_DOUBLE, ADD_FLOATS, MERGE_SUM, USUAL_LOWEST_BIT, WINDOW } from './exact-sum.js';
import { limbCount, wordCount } from './tally.js';

/** How one monitor is reduced. Its words in local memory start as zeros. */
export interface Accumulator {
  /** Functions that the kernel needs, each once however many monitors ask for it. */
  readonly functions: readonly string[];
  readonly declare: readonly string[];
  add(cells: readonly ReducedCell[]): string[];
  /** Statements that empty a window, which holds 255 terms of at most 2⁵⁵. */
  readonly flush: readonly string[];
  /** Statements that put the work-item's result in local memory, before a barrier and after it. */
  readonly finish: readonly [first: readonly string[], second: readonly string[]];
  /** Statements that take the group's words to a `global uint *`, after another barrier. */
  deliver(target: string): string[];
}

const counted = ({ value, counts }: ReducedCell, otherwise = '0'): string =>
  counts ? `((${counts}) ? ${value} : ${otherwise})` : value;

function sumAccumulator({ value: { type } }: Monitor, name: string, words: string): Accumulator {
  const windows = type === 'f64' ? [`${name}_high`, `${name}_low`] : [name];
  const pointers = windows.map((window) => `&${window}`);
  const flush = pointers.map((window) => `flush_window(${window}, ${words}, ${limbCount(type)});`);
  const into = `${pointers.join(', ')}, ${words}`;
  const addFloats = (cells: readonly ReducedCell[]): string[] =>
    range(Math.ceil(cells.length / 4)).map((vector) => {
      const terms = range(4).map((lane) =>
        counted(cells[4 * vector + lane] ?? { value: '0.0f' }, '0.0f'),
      );
      return `add_floats(${into}, (float4)(${terms.join(', ')}));`;
    });
  const addOne = (term: string): string =>
    type === 'f64' ? `add_double(${into}, ${term});` : `${name}.sum += ${term};`;
  const adder = { f32: [ADD_FLOATS], f64: [ADD_DOUBLE] }[type as string] ?? [];
  return {
    functions: [WINDOW, ...adder, MERGE_SUM],
    declare: windows.map(
      (window) => `Window ${window} = {0, ${type === 'f32' ? USUAL_LOWEST_BIT : 0}};`,
    ),
    add: type === 'f32' ? addFloats : (cells) => cells.map((cell) => addOne(counted(cell))),
    flush,
    finish: [flush, []],
    deliver: (target) => [`merge_sum(${target}, ${words}, ${limbCount(type)});`],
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
  const keyOf = (cell: ReducedCell): string =>
    counted({ ...cell, value: `key_of_${type}(${cell.value}, ${flip})` }, '0u');
  return {
    functions: [KEYS[type]],
    declare: [`${isWide ? 'ulong' : 'uint'} ${name} = 0;`],
    add: (cells) => cells.map((cell) => `${name} = max(${name}, ${keyOf(cell)});`),
    flush: [],
    finish: isWide
      ? [
          [`atomic_max(${words} + 1, ${high});`],
          [`if (*(${words} + 1) == ${high}) atomic_max(${words}, (uint)${name});`],
        ]
      : [[`atomic_max(${words}, ${name});`], []],
    deliver: (target) =>
      range(wordCount(monitor)).map(
        (word) => `if (get_local_id(0) == 0) (${target})[${word}] = (${words})[${word}];`,
      ),
  };
}

/** @param words A `local uint *` to the monitor's words. */
export function accumulatorOf(monitor: Monitor, name: string, words: string): Accumulator {
  return (monitor.reduction === 'sum' ? sumAccumulator : extremeAccumulator)(monitor, name, words);
}
