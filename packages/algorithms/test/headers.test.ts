import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { headers, map, random } from '../src/index.js';
import { bothBackends, onEach, open } from './devices.js';
import { runningResults, threefry } from './properties.js';
import { assertSame, wholeNumbers } from './values.js';

/** Each has a counter, a key and the result. */
function answersOfRandom123() {
  const folder = mkdtempSync(join(tmpdir(), 'halocline-random123-'));
  try {
    const program = join(folder, 'random123');
    execFileSync('c++', ['-std=c++17', '-o', program, join(import.meta.dirname, 'random123.cc')]);
    const rows = execFileSync(program, { encoding: 'utf8' }).trim().split('\n');
    return rows.map((row) => row.trim().split(' ').map(Number));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const knownAnswers = answersOfRandom123();

const source = `
  kernel void draw(uint4 counter, uint4 key, global uint4 *words) { *words = threefry4x32(counter, key); }

  kernel void combine(global const int *x, global int4 *results) {
    local int scratch[35];
    const int item = get_local_id(1) * 7 + get_local_id(0), value = x[item];
    const int before = group_scan_exclusive_add_int(value, scratch);
    const int least = group_scan_inclusive_min_int(value, scratch);
    results[item] = (int4)(before, least, group_reduce_max_int(value, scratch), 0);
  }`;

test("the tests' own generator gives Random123's known answers", () => {
  expect(knownAnswers).toHaveLength(3);
  for (const words of knownAnswers)
    expect(threefry(words.slice(0, 4), words.slice(4, 8))).toEqual(words.slice(8));
});

onEach(bothBackends, (rig) => {
  let built;
  const kernel = async (name) =>
    (await (built ??= rig.context.build([headers.random, headers.workGroup, source]))).kernel(name);

  test("random.h gives Random123's known answers", async () => {
    const result = rig.context.buffer(Uint32Array, 4);
    for (const words of knownAnswers) {
      (await kernel('draw')).launch({
        global: 1,
        args: [words.slice(0, 4), words.slice(4, 8), result],
      });
      expect([...(await result.read())]).toEqual(words.slice(8));
    }
  });

  test('work_group.h reduces and scans a group of any shape', async () => {
    const values = wholeNumbers(Int32Array, 35, -99, 99);
    const results = rig.context.buffer(Int32Array, 4 * 35);
    (await kernel('combine')).launch({
      global: [7, 5],
      local: [7, 5],
      args: [rig.context.buffer(values), results],
    });
    const before = runningResults(values, Int32Array, (a, b) => a + b, 0, true);
    const least = runningResults(values, Int32Array, Math.min, Infinity);
    expect([...(await results.read())]).toEqual(
      [...before].flatMap((total, i) => [total, least[i], Math.max(...values), 0]),
    );
  });

  test('an expression that includes random.h draws what random does', async () => {
    const { context } = rig;
    const preamble = '#include <halocline/random.h>';
    const own = await map(
      Float32Array,
      'random_normal(5, 2, i)',
      {},
      { preamble, context, length: 99 },
    );
    const drawn = await random(context, Float32Array, 99, {
      seed: 5,
      stream: 2,
      distribution: 'normal',
    });
    assertSame(await own.read(), await drawn.read());
  });

  test('without a seed, each call draws other numbers', async () => {
    const draw = async () => (await random(rig.context, Float32Array, 8)).read();
    expect(await draw()).not.toEqual(await draw());
  });
});

test("normal numbers are Box and Muller's, with the same bits on both backends", async () => {
  const length = 2 ** 18;
  const drawn = [];
  for (const backend of Object.values(bothBackends)) {
    await using context = await open(backend);
    drawn.push(
      await (
        await random(context, Float32Array, length, { seed: 1, distribution: 'normal' })
      ).read(),
    );
  }
  const [values, others] = drawn;
  assertSame(others, values);

  let worst = 0;
  for (let index = 0; index < 2 ** 14; index += 2) {
    const [first, second] = threefry([index >> 2, 0, 0, 0], [1, 0, 0, 1]).slice(index % 4);
    const u = Math.fround((first & 0x7fffffff) | 1) / 2 ** 31;
    const radius = Math.sqrt(-2 * Math.log(u)) * (first >>> 31 ? -1 : 1);
    const angle = Math.PI * ((second & 0x7fffff) / 2 ** 23 - 0.5);
    const error = Math.hypot(
      values[index] - radius * Math.cos(angle),
      values[index + 1] - radius * Math.sin(angle),
    );
    worst = Math.max(worst, error / Math.abs(radius));
  }
  expect(worst).toBeLessThan(2e-6);

  // The normal distribution function at these points, each within four standard errors.
  for (const [point, share] of [
    [-3, 0.00135],
    [-1, 0.158655],
    [0, 0.5],
    [0.5, 0.691462],
    [2, 0.97725],
  ]) {
    const found = values.filter((value) => value < point).length / length;
    expect(Math.abs(found - share)).toBeLessThan(4 * Math.sqrt((share * (1 - share)) / length));
  }
});
