import { ArgumentError, type ElementOf, type TypedArray } from '@halocline/core';
import { checkArray, checkLength, type DeviceArray } from '../arguments/arrays.js';
import { checkFlag, checkOptions } from '../arguments/checks.js';
import { elementOf, LONG, ULONG, type Element } from '../arguments/elements.js';
import { operandsOf, type Operands } from '../arguments/inputs.js';
import { Job } from '../device/job.js';
import { Reader } from '../source/reader.js';
import { fold, type Reducer } from './fold.js';

/** What `sum` and `dot` take. */
export interface SumOptions {
  /** Gives a sum of integers as a `bigint`. That of 64-bit integers always is one. */
  readonly bigint?: boolean;
}

/** A sum, and what its roundings lost, which Knuth's two-sum finds exactly. */
const compensated = (element: Element): Reducer => ({
  name: 'compensated sum',
  element,
  width: 2,
  neutral: '(A)(0)',
  code: `
A absorb(A total, V value, long index) {
  const V rounded = total.x + value, taken = rounded - total.x;
  return (A)(rounded, total.y + ((total.x - (rounded - taken)) + (value - taken)));
}

A merge(A left, A right) {
  const A total = absorb(left, right.x, 0);
  return (A)(total.x, total.y + right.y);
}`,
});

/** Limbs of 32 bits, each in a `long`, which holds the carries of a tile. A merge passes them up. */
const exact = (isWide: boolean): Reducer => ({
  name: 'exact sum',
  element: LONG,
  width: isWide ? 4 : 2,
  neutral: '(A)(0)',
  code: `
A absorb(A total, V value, long index) {
  ${isWide ? 'total.x += (uint)value;\n  total.y += (long)(value >> 32);' : 'total.x += value;'}
  return total;
}

A merge(A left, A right) {
  A total = left + right;
  total.y += total.x >> 32;
  total.x &= 0xffffffffl;
  ${isWide ? 'total.z += total.y >> 32;\n  total.y &= 0xffffffffl;' : ''}
  return total;
}`,
});

async function sumFloats(job: Job, reader: Reader, type: Element): Promise<number> {
  const [rounded, lost] = (await fold(job, reader, compensated(type))) as Float64Array;
  return Number.isFinite(lost) ? rounded! + lost! : rounded!;
}

async function sumIntegers(job: Job, reader: Reader, type: Element): Promise<bigint> {
  const limbs = (await fold(job, reader, exact(type.bytes === 8))) as BigInt64Array;
  return limbs.reduceRight((total, limb) => (total << 32n) + limb, 0n);
}

/** Integer terms, as an expression and the power of two that it counts in. */
type Terms = readonly { readonly type: Element; readonly text: string; readonly shift: bigint }[];

function productsOf(type: Element): Terms {
  const wide = type.kind === 'signed' ? LONG : ULONG;
  if (type.bytes < 8) return [{ type: wide, text: `(${wide.name})x * y`, shift: 0n }];
  return [
    { type: ULONG, text: '(ulong)x * (ulong)y', shift: 0n },
    { type: wide, text: 'mul_hi(x, y)', shift: 64n },
  ];
}

function total(
  call: 'sum' | 'dot',
  operands: Operands,
  options: SumOptions,
): Promise<number | bigint> {
  checkOptions(options, call, ['bigint']);
  const asBigint = checkFlag(options.bigint, `The bigint of ${call}`);
  const { type } = operands.list[0]!;
  if (asBigint && type.kind === 'float') {
    throw new ArgumentError(`The ${call} of a ${type.array.name} is no integer. Leave out bigint.`);
  }
  return Job.run(operands.context, async (job) => {
    const readerOf = (type: Element, text: string): Reader =>
      new Reader(job, operands, { type, expression: { role: 'term', text } });
    if (type.kind === 'float')
      return sumFloats(job, readerOf(type, call === 'sum' ? 'x' : 'x * y'), type);

    const terms = call === 'sum' ? [{ type, text: 'x', shift: 0n }] : productsOf(type);
    const readers = terms.map((term) => readerOf(term.type, term.text));
    let result = 0n;
    for (const [index, term] of terms.entries()) {
      result += (await sumIntegers(job, readers[index]!, term.type)) << term.shift;
    }
    if (asBigint || type.bytes === 8) return result;
    if (Number.isSafeInteger(Number(result))) return Number(result);
    throw new ArgumentError(
      `The ${call} is ${result}, past the integers that a number holds exactly. Pass { bigint: true }.`,
    );
  });
}

/** The sum of the elements. That of integers is exact, and that of floats is compensated. */
export function sum(x: DeviceArray, options: { readonly bigint: true }): Promise<bigint>;
export function sum<T extends TypedArray>(
  x: DeviceArray<T>,
  options?: { readonly bigint?: false },
): Promise<ElementOf<T>>;
export function sum(x: DeviceArray, options: SumOptions): Promise<number | bigint>;
export async function sum(x: DeviceArray, options: SumOptions = {}): Promise<number | bigint> {
  checkArray(x, 'The array of sum');
  return total('sum', operandsOf({ x }), options);
}

/** The `sum` of the products of two arrays of one type. */
export function dot(
  x: DeviceArray,
  y: DeviceArray,
  options: { readonly bigint: true },
): Promise<bigint>;
export function dot<T extends TypedArray>(
  x: DeviceArray<T>,
  y: DeviceArray<T>,
  options?: { readonly bigint?: false },
): Promise<ElementOf<T>>;
export function dot(x: DeviceArray, y: DeviceArray, options: SumOptions): Promise<number | bigint>;
export async function dot(
  x: DeviceArray,
  y: DeviceArray,
  options: SumOptions = {},
): Promise<number | bigint> {
  checkArray(x, 'The first array of dot');
  checkArray(y, 'The second array of dot', x.context);
  checkLength(y, 'The second array of dot', x.length, 'the first');
  if (elementOf(x.type).name !== elementOf(y.type).name) {
    throw new ArgumentError(
      `dot takes arrays of one type, not ${x.type.name} and ${y.type.name}. ` +
        "Convert one with map, or use reduce with the map 'x * y'.",
    );
  }
  return total('dot', operandsOf({ x, y }), options);
}
