/** Each algorithm beside a plain loop, on seeded values of one length. They run outside vitest too. */
import { strictEqual } from 'node:assert';
import { argmax, argmin, compact, histogram, map, random, scan, sort, sum } from '../src/index.js';
import { anyBits, assertSame, indices, wholeNumbers } from './values.js';

/** Threefry-4x32-13, from the paper. */
export function threefry(counter, key) {
  const rotations = [
    [10, 26],
    [11, 21],
    [13, 27],
    [23, 5],
    [6, 20],
    [17, 11],
    [25, 10],
    [18, 20],
  ];
  const keys = [...key, key.reduce((a, b) => a ^ b, 0x1bd11bda)];
  let x = counter.map((word, index) => (word + keys[index]) | 0);
  const rotate = (word, bits) => (word << bits) | (word >>> (32 - bits));
  for (let round = 1; round <= 13; round++) {
    const [first, second] = rotations[(round - 1) % 8];
    const [a, c] = [(x[0] + x[1]) | 0, (x[2] + x[3]) | 0];
    x = [a, rotate(x[3], second) ^ c, c, rotate(x[1], first) ^ a];
    if (round % 4 > 0) continue;
    x = x.map(
      (word, index) => (word + keys[(round / 4 + index) % 5] + (index === 3 ? round / 4 : 0)) | 0,
    );
  }
  return [x[0], x[3], x[2], x[1]].map((word) => word >>> 0);
}

export function runningResults(values, type, combine, neutral, exclusive = false) {
  const results = new type(values.length);
  let running = neutral;
  for (let index = 0; index < values.length; index++) {
    const next = combine(running, values[index]);
    results[index] = exclusive ? running : next;
    running = next;
  }
  return results;
}

export async function checkSort(context, data, valueType = Uint32Array) {
  const carried = anyBits(valueType, data.length, 9);
  using keys = context.buffer(data);
  using values = context.buffer(carried);
  await sort(keys, { values });
  const sorted = data.toSorted();
  assertSame(await keys.read(), sorted, 'keys:');
  // Equal keys take the places of their run in order.
  const nameOf = (key) => (Object.is(key, -0) ? '-0' : key);
  const next = new Map();
  for (let index = sorted.length - 1; index >= 0; index--) next.set(nameOf(sorted[index]), index);
  const expected = new valueType(data.length);
  data.forEach((key, index) => {
    const place = next.get(nameOf(key));
    expected[place] = carried[index];
    next.set(nameOf(key), place + 1);
  });
  assertSame(await values.read(), expected, 'values:');
}

export const properties = {
  async map(context, length) {
    const [xs, ys] = [1, 2].map((seed) => wholeNumbers(Float32Array, length, -999, 999, seed));
    using x = context.buffer(xs);
    using y = context.buffer(ys);
    using z = await map(Float32Array, 'a * x + y + (int)i % 7', { a: 0.5, x, y });
    assertSame(
      await z.read(),
      xs.map((x, i) => 0.5 * x + ys[i] + (i % 7)),
    );
  },

  async sum(context, length) {
    const floats = wholeNumbers(Float32Array, length, -99999, 999999);
    const integers = anyBits(Int32Array, length);
    for (const values of [floats, integers]) {
      using x = context.buffer(values);
      strictEqual(
        await sum(x),
        values.reduce((a, b) => a + b, 0),
      );
    }
  },

  async 'argmin and argmax'(context, length) {
    if (length === 0) return;
    const values = wholeNumbers(Float32Array, length, -length, Math.ceil(-length / 2) + 1);
    using x = context.buffer(values);
    strictEqual(await argmin(x), values.indexOf(values.reduce((a, b) => Math.min(a, b))));
    strictEqual(await argmax(x), values.indexOf(values.reduce((a, b) => Math.max(a, b))));
  },

  async scan(context, length) {
    const values = wholeNumbers(Uint32Array, length, 0, 100);
    using x = context.buffer(values);
    for (const exclusive of [false, true]) {
      using sums = await scan(x, { exclusive });
      assertSame(
        await sums.read(),
        runningResults(values, Uint32Array, (a, b) => a + b, 0, exclusive),
      );
    }
  },

  /** Each value is the function `t => high * t + low`, and they are composed. */
  async 'scan with an operator that does not commute'(context, length) {
    const values = anyBits(Uint32Array, length).map((word) => word | 0x10000);
    using x = context.buffer(values);
    const combine = '(a >> 16) * (b >> 16) << 16 | (a * (b >> 16) + b) & 0xffff';
    using composed = await scan(x, { combine, neutral: '1 << 16' });
    const compose = (a, b) =>
      (Math.imul(a >>> 16, b >>> 16) << 16) | ((Math.imul(a, b >>> 16) + b) & 0xffff);
    assertSame(await composed.read(), runningResults(values, Uint32Array, compose, 1 << 16));
  },

  async sort(context, length) {
    // Few values in each byte, so that many keys are equal.
    await checkSort(
      context,
      anyBits(Uint32Array, length).map((key) => key & 0xc1830f81),
    );
  },

  async histogram(context, length) {
    const values = wholeNumbers(Float32Array, length, -40, 1100).map((value) => value / 4);
    using x = context.buffer(values);
    using counts = await histogram(x, { bins: 100, range: [0, 250] });
    const expected = new Uint32Array(100);
    for (const value of values)
      if (value >= 0 && value <= 250) expected[Math.min(99, Math.floor(value / 2.5))]++;
    assertSame(await counts.read(), expected);
  },

  async compact(context, length) {
    const values = wholeNumbers(Float32Array, length, -1000, 1000);
    using x = context.buffer(values);
    for (const least of [-2000, 0, 990, 2000]) {
      using kept = await compact(x, 'x > least', { least });
      assertSame(
        await kept.read(),
        values.filter((value) => value > least),
      );
    }
  },

  async random(context, length) {
    using drawn = await random(context, Float32Array, length, { seed: 2 ** 32 + 5, stream: 7 });
    const values = await drawn.read();
    strictEqual(values.length, length);
    // The reference is slow, so a long array is sampled between its ends.
    const sampled = indices(length).filter((i) => i < 64 || length - i < 64 || i % 251 === 0);
    const expected = (i) => (threefry([i >>> 2, 0, 0, 0], [5, 1, 7, 0])[i % 4] >>> 8) / 2 ** 24;
    assertSame(
      Float32Array.from(sampled, (i) => values[i]),
      Float32Array.from(sampled, expected),
    );
  },
};
