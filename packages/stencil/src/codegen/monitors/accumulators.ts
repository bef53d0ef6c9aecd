/**
 * Monitors in OpenCL C. Every reduction works on integers, so neither the order of cells nor a
 * driver's liberties with NaN can change it, and only 32-bit atomics are needed.
 */
import { indent } from '../expression.js';
import { BATCH, type ReducedCell } from './reducer.js';
import type { Monitor } from '../../ir/model.js';
import { range } from '../../ir/space.js';
import { ADD_DOUBLE, ADD_FLOATS, MERGE_SUM, USUAL_LOWEST_BIT, WINDOW } from './exact-sum.js';
import { limbCount, nanCount, wordCount } from './tally.js';

/** How one monitor is reduced. Its words in local memory start as zeros. */
export interface Accumulator {
  /** Functions that the kernel needs, each once however many monitors ask for it. */
  readonly functions: readonly string[];
  readonly declare: readonly string[];
  add(cells: readonly ReducedCell[]): string[];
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
  const addBatch = (terms: readonly string[]): string[] => [
    'Batch batch = {0, 0u, UINT_MAX};',
    ...terms.map((term) => `add_to_batch(&batch, &${name}, ${term});`),
    `if (!add_batch(&${name}, &batch)) {`,
    `  const float terms[] = {${terms.join(', ')}};`,
    '#pragma unroll 1',
    `  for (int term = 0; term < ${terms.length}; term++) add_float(${into}, terms[term]);`,
    '}',
  ];
  const addFloats: Accumulator['add'] = (cells) =>
    range(Math.ceil(cells.length / BATCH)).flatMap((index) => {
      const batch = cells.slice(index * BATCH, (index + 1) * BATCH);
      // In a block of its own, the batch does not upset how a compiler orders the work around it.
      const counts = [...new Set(batch.map((cell) => `(${cell.counts ?? 'true'})`))].join(' | ');
      return [
        `if (${counts}) {`,
        ...indent(addBatch(batch.map((cell) => counted(cell, '0.0f')))),
        '}',
      ];
    });
  // A work-item has too few cells for their integers to fill a long.
  const addOne = (term: string): string =>
    type === 'f64' ? `add_double(${into}, ${term});` : `${name}.sum += ${term};`;
  const adder = { f32: [ADD_FLOATS], f64: [ADD_DOUBLE] }[type as string] ?? [];
  return {
    functions: [WINDOW, ...adder, MERGE_SUM],
    declare: windows.map(
      (window) => `Window ${window} = {0, ${type === 'f32' ? USUAL_LOWEST_BIT : 0}};`,
    ),
    add: type === 'f32' ? addFloats : (cells) => cells.map((cell) => addOne(counted(cell))),
    finish: [flush, []],
    deliver: (target) => [`merge_sum(${target}, ${words}, ${limbCount(type)});`],
  };
}

/**
 * Keys rise with the value, or fall with it if `flip` is all ones. NaNs would lie at both ends, so
 * those at the bottom are wrapped round to the top.
 */
const KEYS = {
  i32: `uint key_of_i32(int value, uint flip) {
  return as_uint(value) ^ 0x80000000u ^ flip;
}`,
  u32: `uint key_of_u32(uint value, uint flip) {
  return value ^ flip;
}`,
  f32: `uint key_of_f32(float value, uint flip) {
  const int bits = as_int(value);
  return (as_uint(bits ^ (bits >> 31 | INT_MIN)) ^ flip) - ${nanCount('f32')}u;
}`,
  f64: `ulong key_of_f64(double value, ulong flip) {
  const long bits = as_long(value);
  return (as_ulong(bits ^ (bits >> 63 | LONG_MIN)) ^ flip) - ${nanCount('f64')}UL;
}`,
} as const;

function extremeAccumulator(monitor: Monitor, name: string, words: string): Accumulator {
  const type = monitor.value.type as keyof typeof KEYS;
  const isWide = type === 'f64';
  const flip = monitor.reduction === 'max' ? '0u' : isWide ? 'ULONG_MAX' : 'UINT_MAX';
  const high = `(uint)(${name} >> 32)`;
  const keyType = isWide ? 'ulong' : 'uint';
  // Cells under one condition are masked together, and with no branch.
  const addAll: Accumulator['add'] = (cells) =>
    [...new Set(cells.map(({ counts }) => counts))].map((condition) => {
      const greatest = cells
        .filter(({ counts }) => counts === condition)
        .map(({ value }) => `key_of_${type}(${value}, ${flip})`)
        .reduce((a, b) => `max(${a}, ${b})`);
      return `${name} = max(${name}, ${greatest}${condition ? ` & -(${keyType})(${condition})` : ''});`;
    });
  return {
    functions: [KEYS[type]],
    declare: [`${keyType} ${name} = 0;`],
    add: addAll,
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
