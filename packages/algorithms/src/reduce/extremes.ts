import { ArgumentError, type ElementOf, type TypedArray } from '@halocline/core';
import { checkArray, type DeviceArray } from '../arguments/arrays.js';
import { bitsOf, elementOf, limitsOf, ULONG, type Element } from '../arguments/elements.js';
import { operandsOf } from '../arguments/inputs.js';
import { Job } from '../device/job.js';
import { orderOf } from '../source/order.js';
import { Reader } from '../source/reader.js';
import { fold, type Reducer } from './fold.js';

function extreme(type: Element, isMax: boolean): Reducer {
  const wins = `right ${isMax ? '>' : '<'} left${type.kind === 'float' ? ' || isnan(right)' : ''}`;
  return {
    name: isMax ? 'max' : 'min',
    element: type,
    width: 1,
    neutral: `(A)${limitsOf(type)[isMax ? 0 : 1]}`,
    code: `
A merge(A left, A right) { return ${wins} ? right : left; }
A absorb(A best, V value, long index) { return merge(best, value); }`,
  };
}

/** The greatest key, and its first index. If all keys are 0, the index stays the neutral one, 0. */
function place(type: Element, isMax: boolean): Reducer {
  const { name } = bitsOf(type);
  const rising = `(${name})${isMax ? '' : '~'}${orderOf(type, 'bits')}`;
  const isFloat = type.kind === 'float';
  return {
    name: isMax ? 'argmax' : 'argmin',
    element: ULONG,
    width: 2,
    neutral: '(A)(0)',
    code: `
A absorb(A best, V value, long index) {
  ${name} bits = as_${name}(value);
  ${isFloat ? 'if (bits << 1 == 0) bits = 0;' : ''}
  const ulong key = ${isFloat ? `isnan(value) ? ~(${name})0 : ` : ''}${rising};
  return key > best.x ? (A)(key, (ulong)index) : best;
}

A merge(A left, A right) {
  return right.x > left.x || (right.x == left.x && right.y < left.y) ? right : left;
}`,
  };
}

async function find(
  call: string,
  x: DeviceArray,
  reducerOf: (type: Element) => Reducer,
): Promise<TypedArray> {
  checkArray(x, `The array of ${call}`);
  if (x.length === 0) {
    throw new ArgumentError(`An empty array has no ${call}. Check its length first.`);
  }
  const type = elementOf(x.type);
  return Job.run(x.context, (job) =>
    fold(job, new Reader(job, operandsOf({ x }), { type }), reducerOf(type)),
  );
}

/** The least element, or NaN if there is one. */
export async function min<T extends TypedArray>(x: DeviceArray<T>): Promise<ElementOf<T>> {
  return (await find('min', x, (type) => extreme(type, false)))[0]!;
}

/** The greatest element, or NaN if there is one. */
export async function max<T extends TypedArray>(x: DeviceArray<T>): Promise<ElementOf<T>> {
  return (await find('max', x, (type) => extreme(type, true)))[0]!;
}

/** The first index of the {@link min}. */
export async function argmin(x: DeviceArray): Promise<number> {
  return Number((await find('argmin', x, (type) => place(type, false)))[1]);
}

/** The first index of the {@link max}. */
export async function argmax(x: DeviceArray): Promise<number> {
  return Number((await find('argmax', x, (type) => place(type, true)))[1]);
}
