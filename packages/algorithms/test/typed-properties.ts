/** Each algorithm beside a plain loop, on elements of one type with any bits. */
import { deepStrictEqual, ok, strictEqual } from 'node:assert';
import {
  argmax,
  argmin,
  compact,
  dot,
  histogram,
  map,
  max,
  min,
  random,
  scan,
  sum,
} from '../src/index.js';
import { checkSort, runningResults, threefry } from './properties.js';
import { anyBits, assertSame, isBig, wholeNumbers } from './values.js';

const isFloat = (type) => type.name.startsWith('Float');

/** WebGPU may flush subnormal numbers, and change a NaN's bits. */
const ordinary = (type, length, seed) =>
  anyBits(type, length, seed).map((x) => (isFloat(type) && !(Math.abs(x) > 1e-30) ? 1 : x));

export const typedProperties = {
  async map(context, type, length) {
    const [xs, ys] = [1, 2].map((seed) => ordinary(type, length, seed));
    using x = context.buffer(xs);
    using y = context.buffer(ys);
    using z = await map(type, 'x < y ? x : y', { x, y });
    assertSame(
      await z.read(),
      xs.map((x, i) => (x < ys[i] ? x : ys[i])),
    );
  },

  async 'sum and dot'(context, type, length) {
    const draw = (seed) =>
      isFloat(type) ? wholeNumbers(type, length, -999, 3999, seed) : anyBits(type, length, seed);
    const [xs, ys] = [draw(1), draw(2)];
    using x = context.buffer(xs);
    using y = context.buffer(ys);
    const options = { bigint: !isFloat(type) };
    strictEqual(
      BigInt(await sum(x, options)),
      xs.reduce((total, x) => total + BigInt(x), 0n),
    );
    strictEqual(
      BigInt(await dot(x, y, options)),
      xs.reduce((total, x, i) => total + BigInt(x) * BigInt(ys[i]), 0n),
    );
  },

  async extremes(context, type, length) {
    const values = ordinary(type, length);
    using x = context.buffer(values);
    const sorted = values.toSorted();
    deepStrictEqual(await Promise.all([min(x), max(x), argmin(x), argmax(x)]), [
      sorted[0],
      sorted.at(-1),
      values.indexOf(sorted[0]),
      values.indexOf(sorted.at(-1)),
    ]);
  },

  async scan(context, type, length) {
    const values = wholeNumbers(type, length, /Uint/.test(type.name) ? 0 : -50, 100);
    using x = context.buffer(values);
    using sums = await scan(x);
    ok(sums.type.BYTES_PER_ELEMENT >= 4);
    assertSame(
      await sums.read(),
      runningResults(values, sums.type, (a, b) => a + b, isBig(type) ? 0n : 0),
    );
  },

  sort: (context, type, length) =>
    checkSort(
      context,
      anyBits(type, length),
      type.BYTES_PER_ELEMENT % 4 === 0 ? Uint8Array : BigInt64Array,
    ),

  async histogram(context, type, length) {
    const values = wholeNumbers(type, length, -100, 120);
    const edges = [-1000, -3.5, 0, 0, 1, 7.25, 64, 100];
    using x = context.buffer(values);
    using counts = await histogram(x, { bins: edges });
    const within = (x, bin) => x >= edges[bin] && (bin === 6 ? x <= edges[7] : x < edges[bin + 1]);
    const expected = new Uint32Array(7).map(
      (_, bin) => values.filter((x) => within(x, bin)).length,
    );
    assertSame(await counts.read(), expected);
  },

  async compact(context, type, length) {
    const values = ordinary(type, length);
    using x = context.buffer(values);
    using kept = await compact(x, 'x > 9 && i % 5 != 0');
    assertSame(
      await kept.read(),
      values.filter((x, i) => x > 9 && i % 5 !== 0),
    );
  },

  async random(context, type, length) {
    using drawn = await random(context, type, length, { seed: 3 });
    const word = (index) =>
      threefry([index >>> 2, 0, 0, 0], [3, 0, 0, isFloat(type) ? 0 : 2])[index % 4];
    const expected = (i) => {
      if (type === Float32Array) return (word(i) >>> 8) / 2 ** 24;
      if (type === Float64Array)
        return (word(2 * i) >>> 8) / 2 ** 24 + (word(2 * i + 1) >>> 3) / 2 ** 53;
      if (isBig(type)) return BigInt(word(2 * i)) + (BigInt(word(2 * i + 1)) << 32n);
      return type === Uint8ClampedArray ? word(i) % 256 : word(i);
    };
    assertSame(
      await drawn.read(),
      new type(length).map((_, i) => expected(i)),
    );
  },
};
