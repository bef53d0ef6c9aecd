/**
 * Random expressions. Real ones stay near 1 and are continuous in the fields, and integer ones see
 * no real, so that rounding never grows into a different answer.
 */
import { Random } from '../random-programs/random.js';
import { isReal, type FieldSketch, type Place, type Term } from './sketch.js';

export interface Vocabulary {
  readonly random: Random;
  readonly rank: number;
  readonly fields: readonly FieldSketch[];
  /** Notes where a field is read, and picks that unless it is given. */
  offset(field: FieldSketch, given?: Place): Place;
  /** Gives real expressions terms that neighbouring cells have in common. */
  readonly isNested?: boolean;
  readonly hasGain?: boolean;
  /** Allows loops that cannot be unrolled. They need {@link FUNCTIONS}. */
  readonly hasDataLoops?: boolean;
  /** Makes real expressions linear in the fields, but for terms that have none. */
  readonly isLinear?: boolean;
}

export const FUNCTIONS = `int digit_sum(int number) {
  int sum = 0;
  for (int rest = number; rest != 0; rest /= 3) sum += rest % 3;
  return sum;
}
`;

function digitSum(number: number): number {
  return number === 0 ? 0 : (number % 3) + digitSum(Math.trunc(number / 3));
}

function constantTerm(number: number): Term {
  return { text: String(number), value: () => number };
}

function combine(
  text: string,
  parts: readonly Term[],
  apply: (...values: number[]) => number,
): Term {
  return { text, value: (cell) => apply(...parts.map((part) => part.value(cell))) };
}

function scaled(factor: number, term: Term): Term {
  return combine(`${factor.toFixed(2)} * ${term.text}`, [term], (value) => factor * value);
}

function sumOf(terms: readonly Term[]): Term {
  const text = `(${terms.map((term) => term.text).join(' + ')})`;
  return combine(text, terms, (...values) => values.reduce((sum, value) => sum + value));
}

/** A small `int` that differs from cell to cell, outside the grid too, and from step to step. */
function patternTerm(random: Random, seesStep = true): Term {
  const [a, b, c] = [1 + random.below(3), random.below(4), random.below(4)];
  const d = seesStep ? random.below(3) : 0;
  const modulus = random.pick([2, 3, 5, 7]);
  return {
    text: `((${a} * x + ${b} * y + ${c} * z${seesStep ? ` + ${d} * t` : ''} + 4200) % ${modulus})`,
    value: ({ place: [x, y, z], step }) => (a * x + b * y + c * z + d * step + 4200) % modulus,
  };
}

/** For a boundary or an `init`. */
export function outsideTerm(random: Random, isRealValued: boolean, seesStep = true): Term {
  const whole = random.chance(0.4) ? constantTerm(random.below(4)) : patternTerm(random, seesStep);
  return isRealValued ? scaled(0.15, whole) : whole;
}

/** A field as an `int` or a `real`, whichever it is. */
function asNumber(field: FieldSketch, { text, value }: Term): Term {
  if (field.type !== 'u32') return { text, value };
  return { text: `(int)${text}`, value: (cell) => value(cell) | 0 };
}

export function readTerm(field: FieldSketch, offset: Place, rank: number): Term {
  const text = `${field.name}(${offset.slice(0, rank).join(', ')})`;
  return asNumber(field, { text, value: (cell) => cell.read(field, offset) });
}

/** In a monitor, a cell after the step. */
export function currentTerm(field: FieldSketch, offset: Place, rank: number): Term {
  const text = field.name + (offset.some(Boolean) ? `(${offset.slice(0, rank).join(', ')})` : '');
  return asNumber(field, { text, value: (cell) => cell.current(field, offset) });
}

export function oldTerm({ text, value }: Term): Term {
  return { text: `old(${text})`, value };
}

export function distanceTerm(a: Term, b: Term): Term {
  return combine(`fabs((real)${a.text} - ${b.text})`, [a, b], (x, y) => Math.abs(x - y));
}

function anyRead({ random, rank, offset }: Vocabulary, fields: readonly FieldSketch[]): Term {
  const field = random.pick(fields);
  return readTerm(field, offset(field), rank);
}

function realRead(words: Vocabulary): Term {
  const field = words.random.pick(words.fields);
  const read = anyRead(words, [field]);
  return isReal(field) ? read : combine(`(0.002 * ${read.text})`, [read], (value) => 0.002 * value);
}

function realPart(words: Vocabulary): Term {
  const a = realRead(words);
  const b = (): Term => realRead(words);
  const binary = (other: Term, text: string, apply: (x: number, y: number) => number): Term =>
    combine(text.replaceAll('A', a.text).replaceAll('B', other.text), [a, other], apply);
  switch (words.isLinear ? 4 + words.random.below(12) : words.random.below(16)) {
    case 0:
      return binary(b(), 'A / (1 + B * B)', (x, y) => x / (1 + y * y));
    case 1:
      return binary(b(), 'fmin(A, B)', Math.min);
    case 2:
      return binary(b(), 'A * exp(-B * B)', (x, y) => x * Math.exp(-y * y));
    case 3:
      return binary(a, '(sqrt(1 + A * A) - 1)', (x) => Math.sqrt(1 + x * x) - 1);
    case 4:
      return scaled(0.1, patternTerm(words.random));
    case 5:
      return branch(words, a, b());
    default:
      return a;
  }
}

function branch({ random }: Vocabulary, ifZero: Term, otherwise: Term): Term {
  const pattern = patternTerm(random);
  const text = `(${pattern.text} == 0 ? ${ifZero.text} : ${otherwise.text})`;
  return combine(text, [pattern, ifZero, otherwise], (test, a, b) => (test === 0 ? a : b));
}

const nearby = ({ random, rank }: Vocabulary): Place =>
  [0, 1, 2].map((axis) =>
    axis < rank && random.chance(0.5) ? random.below(5) - 2 : 0,
  ) as unknown as Place;

/** The same term at a few offsets, as a nested derivative has it. */
function nestedTerm(words: Vocabulary, depth: number): Term {
  const seed = words.random.word();
  const at = (shift: Place): Term => {
    const random = new Random(seed);
    const offset = (field: FieldSketch, given = nearby(inner)): Place =>
      words.offset(field, given.map((each, axis) => each + shift[axis]!) as unknown as Place);
    const inner: Vocabulary = { ...words, random, offset };
    const parts = Array.from({ length: 5 }, () => {
      const [a, b] = [realRead(inner), realRead(inner)];
      return combine(`${a.text} / (9 + ${b.text} * ${b.text})`, [a, b], (x, y) => x / (9 + y * y));
    });
    return sumOf(depth > 1 ? [...parts, nestedTerm(inner, depth - 1)] : parts);
  };
  return sumOf([0.3, -0.2, 0.1].map((weight) => scaled(weight, at(nearby(words)))));
}

export function realTerm(words: Vocabulary): Term {
  const { random } = words;
  const count = 1 + random.below(6);
  const weight = (): number =>
    (random.pick([1, 1, -1]) * (1 + random.below(Math.floor(100 / count)))) / 100;
  const sum = sumOf(Array.from({ length: count }, () => scaled(weight(), realPart(words))));
  if (words.isNested) return sumOf([scaled(0.5, sum), nestedTerm(words, random.pick([1, 1, 2]))]);
  if (words.hasDataLoops && random.chance(0.5)) {
    return sumOf([sum, scaled(0.05, digitSumTerm(patternTerm(random)))]);
  }
  if (!words.hasGain || random.chance(0.3)) return sum;
  return { text: `gain * ${sum.text}`, value: (cell) => cell.gain * sum.value(cell) };
}

function digitSumTerm(term: Term): Term {
  return combine(`digit_sum(${term.text})`, [term], digitSum);
}

/** It may leave the range of a narrow field, which then saturates. */
export function integerTerm(words: Vocabulary): Term {
  const { random } = words;
  const read = (): Term =>
    anyRead(
      words,
      words.fields.filter((field) => !isReal(field)),
    );
  const [a, b] = [read(), random.chance(0.3) ? branch(words, read(), read()) : read()];
  const c = words.hasDataLoops
    ? digitSumTerm(read())
    : random.chance(0.5)
      ? read()
      : patternTerm(random);
  const text = `(3 * ${a.text} - ${b.text} + ${c.text} / 2 + 7) % 401`;
  return combine(text, [a, b, c], (x, y, z) => ((3 * x - y + Math.trunc(z / 2) + 7) % 401) + 0);
}
