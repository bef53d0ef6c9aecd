// Rounding, overflow and NaN.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { argmax, argmin, histogram, max, random, reduce, scan, sort, sum } from '../src/index.js';
import { bothBackends, onEach } from './devices.js';
import { runningResults } from './properties.js';
import { assertSame, wholeNumbers } from './values.js';

function numpyHistogram(values, bins, [low, high]) {
  const code = `import sys, numpy as np
x = np.frombuffer(sys.stdin.buffer.read(), np.float32)
print(np.histogram(x, ${bins}, (${low}, ${high}))[0].tolist())`;
  const python = process.env.HALOCLINE_PYTHON ?? '/usr/bin/python3';
  return Uint32Array.from(JSON.parse(execFileSync(python, ['-c', code], { input: values })));
}

onEach(bothBackends, (rig) => {
  const buffer = (...args) => rig.context.buffer(...args);

  test('sums of floats stay accurate where a loop of floats is far off, and have the same bits', async () => {
    const values = wholeNumbers(Float32Array, 2 ** 21, 0, 1000).map((value) => 0.1 + value / 1e6);
    const exact = runningResults(values, Float64Array, (a, b) => a + b, 0);
    const errorOf = (total, index = values.length - 1) => Math.abs(total / exact[index] - 1);
    expect(errorOf(values.reduce((a, b) => Math.fround(a + b)))).toBeGreaterThan(1e-4);

    const x = buffer(values);
    const [total, again] = await Promise.all([sum(x), sum(x)]);
    expect(errorOf(total)).toBeLessThan(1e-9);
    expect(again).toBe(total);
    const [sums, sumsAgain] = await Promise.all([x, x].map(async (x) => (await scan(x)).read()));
    expect(
      sums.reduce((worst, total, index) => Math.max(worst, errorOf(total, index)), 0),
    ).toBeLessThan(5e-6);
    assertSame(sumsAgain, sums);
  });

  test('NaN and infinity come through, and NaN sorts last', async () => {
    expect(await sum(buffer(Float32Array, [1, Infinity, 2]))).toBe(Infinity);
    const x = buffer(Float32Array, [0, 5, -NaN, -Infinity, NaN, -0, Infinity]);
    expect([await sum(x), await max(x), await argmax(x), await argmin(x)]).toEqual([
      NaN,
      NaN,
      2,
      2,
    ]);
    await sort(x, { values: buffer(Uint8Array, 7) });
    expect([...(await x.read())]).toEqual([-Infinity, -0, 0, 5, Infinity, NaN, NaN]);
  });

  test('a sum of integers is exact, or else refused', async () => {
    const x = buffer(new Int32Array(2 ** 22 + 1).fill(-(2 ** 31)));
    await expect(sum(x)).rejects.toThrow('Pass { bigint: true }');
    expect(await sum(x, { bigint: true })).toBe(-(2n ** 53n) - 2n ** 31n);
    expect(
      await reduce({ combine: 'a + b', neutral: '0' }, { x: x.subBuffer({ length: 3 }) }),
    ).toBe(-3 * 2 ** 31);
  });

  test('a running sum of integers that overflows is refused, wherever it does', async () => {
    for (const place of [1, 2047, 2048, 4999]) {
      const values = new Uint32Array(5000);
      [values[0], values[place]] = [2 ** 32 - 1, 1];
      await expect(scan(buffer(values))).rejects.toThrow('Pass { type: BigUint64Array }');
    }
    const starts = await scan(buffer(Uint32Array, [2 ** 32 - 1, 1]), { exclusive: true });
    expect([...(await starts.read())]).toEqual([0, 2 ** 32 - 1]);
  });

  test("a histogram is NumPy's, on the edges and beside them", async () => {
    const [bins, range] = [37, [-0.3, 0.8]];
    const edges = Float32Array.from(
      { length: bins + 1 },
      (_, index) => -0.3 + (1.1 * index) / bins,
    );
    const beside = [-1, 0, 1].flatMap((step) => [
      ...new Float32Array(new Int32Array(edges.buffer).map((bits) => bits + step).buffer),
    ]);
    const others = await (await random(rig.context, Float32Array, 5000, { seed: 1 })).read();
    const values = Float32Array.from([...beside, ...others, NaN, Infinity]);
    assertSame(
      await (await histogram(buffer(values), { bins, range })).read(),
      numpyHistogram(values, bins, range),
    );
  });

  test('by default a histogram has ten bins over the values', async () => {
    const counts = await histogram(buffer(Float32Array, [5, 5.5, 9, 15]));
    expect([...(await counts.read())]).toEqual([2, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
  });
});
