import { execFileSync } from 'node:child_process';
import { openContext } from '@halocline/core';
import { expect, test } from 'vitest';
import { Random } from '../../../../apps/bench/src/random-programs/random.js';
import { createSimulation } from '../../src/index.js';
import { onEachBackend } from '../rig/backends.js';
import { posingAsGpu } from './posing-as-gpu.js';

const SHAPE = [1031, 5, 3];
const CELLS = 1031 * 5 * 3;

function watching(context, type, options = {}) {
  const monitors = { total: { sum: 'u' }, least: { min: 'u' }, most: { max: 'u' } };
  return createSimulation(
    { shape: SHAPE, fields: { u: { type } }, update: 'u = u;', monitors },
    { context, checkFinite: false, ...options },
  );
}

async function monitorsOf(simulation, cells) {
  await simulation.restart({ u: cells });
  return (await simulation.run()).monitors;
}

/** Python's exact sum, rounded to a double. */
function exactSum(cells) {
  const program =
    'import sys, math, array; print(repr(math.fsum(array.array("d", sys.stdin.buffer.read()))))';
  const input = Float64Array.from(cells);
  return Number(
    execFileSync(process.env.HALOCLINE_PYTHON ?? '/usr/bin/python3', ['-c', program], { input }),
  );
}

/** Of both signs, with sizes spread over many powers of two. */
function scattered(Type, seed, powers) {
  const random = new Random(seed);
  const digits = () => random.word() / 2 ** 31 - 1 + random.word() / 2 ** 64;
  return Type.from(
    { length: CELLS },
    () => digits() * 2 ** (random.below(2 * powers + 1) - powers),
  );
}

const withFirst = (Type, ...values) =>
  Type.from({ length: CELLS }, (_, index) => values[index] ?? 0);

async function checkReals(simulation, Type, powers, largest) {
  for (const spread of [0, 10, powers]) {
    const cells = scattered(Type, spread, spread);
    expect(await monitorsOf(simulation, cells)).toEqual({
      total: exactSum(cells),
      least: Math.min(...cells),
      most: Math.max(...cells),
    });
  }
  const totalOf = async (...values) =>
    (await monitorsOf(simulation, withFirst(Type, ...values))).total;
  expect(await totalOf(largest, largest, 2 ** -100, -largest, -largest)).toBe(2 ** -100);
  expect(await totalOf(largest, largest)).toBe(2 * largest);
  expect(await totalOf(-Infinity, 1)).toBe(-Infinity);
  expect(await totalOf(Infinity, -Infinity)).toBeNaN();
  for (const power of [-120, -104, -103, 0, 96, 97, 98, 120]) {
    // The first term places the window; the next load's terms lie at and beyond its two ends.
    const terms = Type.from(
      [0, -24, 7, 0, -24, 7, 0, 0, -25, 8],
      (shift, index) => (-1) ** index * 1.37 * 2 ** Math.min(power + shift, 125),
    );
    expect(await totalOf(...terms), `2^${power}`).toBe(exactSum(terms));
  }
  const halfStep = 2 ** -53;
  expect(await totalOf(1, halfStep)).toBe(1);
  expect(await totalOf(1, halfStep, 2 ** -120)).toBe(1 + 2 * halfStep);
  expect(await totalOf(1, 2 * halfStep, halfStep)).toBe(1 + 4 * halfStep);
  expect(await monitorsOf(simulation, withFirst(Type, 5, -Infinity, NaN, Infinity))).toEqual({
    total: NaN,
    least: NaN,
    most: NaN,
  });
  const withNegativeNaN = withFirst(Type, Infinity, -Infinity);
  new Uint8Array(withNegativeNaN.buffer).fill(0xff, -Type.BYTES_PER_ELEMENT);
  expect(await monitorsOf(simulation, withNegativeNaN)).toEqual({
    total: NaN,
    least: NaN,
    most: NaN,
  });
  for (const value of [-Infinity, Infinity]) {
    const cells = new Type(CELLS).fill(value);
    expect(await monitorsOf(simulation, cells)).toEqual({
      total: value,
      least: value,
      most: value,
    });
  }
}

onEachBackend('monitors', (rig) => {
  test('of floats are exact, and spread NaN', async () => {
    await using simulation = await watching(await rig.context(), 'f32');
    await checkReals(simulation, Float32Array, 90, 2 ** 127);
  });

  test('of floats are exact where a work-item adds thousands of large terms', async () => {
    await using simulation = await watching(await rig.context(), 'f32', { shape: [4096, 64, 2] });
    for (const value of [255.5, -255.5]) {
      const cells = new Float32Array(2 ** 19).fill(value);
      expect((await monitorsOf(simulation, cells)).total).toBe(2 ** 19 * value);
    }
  });

  test('of integers are exact past 32 bits', async () => {
    await using simulation = await watching(await rig.context(), 'i32');
    const cells = Int32Array.from({ length: CELLS }, (_, index) =>
      index === 77 ? -(2 ** 31) : 2 ** 31 - 1 - index,
    );
    const total = cells.reduce((sum, value) => sum + value, 0);
    expect(await monitorsOf(simulation, cells)).toEqual({
      total,
      least: -(2 ** 31),
      most: 2 ** 31 - 1,
    });
  });

  test('see through old the grid before the whole step, with its boundary', async () => {
    await using simulation = await createSimulation(
      {
        shape: [4],
        steps: 7,
        every: 3,
        fields: { u: { init: 'x', boundary: 100 } },
        update: ['u += 1;', 'u += 10;'],
        monitors: { gain: { min: 'u - u(0)' }, left: { sum: 'old(u(-1))' }, last: { max: 't' } },
      },
      { context: await rig.context() },
    );
    await simulation.run();
    const { columns, values } = simulation.history();
    expect(columns).toEqual(['step', 'gain', 'left', 'last']);
    expect([...values]).toEqual(
      [3, 6, 7].flatMap((step) => [step, 11, 103 + 33 * (step - 1), step - 1]),
    );
  });
});

test("monitors of doubles are exact, with a GPU's work-groups too", async () => {
  await using context = await openContext({ backends: [posingAsGpu] });
  await using simulation = await watching(context, 'f64', { schedule: 'plain' });
  await checkReals(simulation, Float64Array, 900, 2 ** 1023);
  expect((await monitorsOf(simulation, withFirst(Float64Array, 5e-324, 5e-324))).total).toBe(
    1e-323,
  );
});
