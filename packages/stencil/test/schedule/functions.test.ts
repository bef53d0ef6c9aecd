/** The functions that a CPU computes on whole vectors. */
import { opencl } from '@halocline/opencl';
import { describe, expect, test } from 'vitest';
import { VECTOR_BUILT_INS } from '../../src/codegen/cpu-functions.js';
import { rigOf } from '../rig/backends.js';

const TILES = { kind: 'tiles', steps: 1, tile: [512, 1] };
const WITH_TWO_ARGUMENTS = ['pow', 'powr', 'hypot', 'atan2'];
const SPECIAL = [0, -0, 1, -1, Infinity, -Infinity, NaN, 1e-40, 3e38, -3e38, 88.7, -103];

/** Of every size and sign, so that a vector's lanes have nothing in common. */
function mixedArguments(ArrayType, length) {
  return ArrayType.from({ length }, (_, index) =>
    index % 7 === 0
      ? SPECIAL[(index / 7) % SPECIAL.length]
      : Math.sin(index) * 10 ** ((index % 5) * Math.cos(3 * index)),
  );
}

describe('functions on vectors', () => {
  const rig = rigOf(opencl);

  async function stepped(stencil, schedule, u) {
    await using simulation = await rig.run(stencil, {
      schedule,
      inputs: { u },
      checkFinite: false,
    });
    return await simulation.read();
  }

  test.each([
    ['f32', Float32Array],
    ['f64', Float64Array],
  ])('have the bits of their scalar forms in %s', async (type, ArrayType) => {
    const calls = VECTOR_BUILT_INS.filter((name) => name !== 'native_exp2').map((name) =>
      WITH_TWO_ARGUMENTS.includes(name) ? `${name}(u, u(1,0))` : `${name}(u)`,
    );
    // A float among doubles has a vector of another length.
    calls.push('exp((float)u * (float)0.3)', 'log((float)u)');
    const stencil = {
      shape: [2048, calls.length],
      fields: { u: { type, boundary: 'nearest' } },
      update: `u = ${calls.map((call, row) => `y == ${row} ? ${call} : `).join('')}0;`,
    };
    const u = mixedArguments(ArrayType, 2048 * calls.length);
    const expected = await stepped(stencil, 'plain', u);
    const actual = await stepped(stencil, TILES, u);
    const different = calls.filter((_, row) =>
      actual
        .subarray(2048 * row, 2048 * (row + 1))
        .some((value, x) => !Object.is(value, expected[2048 * row + x])),
    );
    expect(different).toEqual([]);
  });

  test.each(['sin', 'cos'])('%s is accurate at any angle, and never beyond 1', async (name) => {
    const sweep = Array.from({ length: 20_000 }, (_, index) => (-1.0015) ** index * 1e-5);
    const quarterTurns = Array.from({ length: 30_000 }, (_, index) => (index * Math.PI) / 2);
    const ends = [0, -0, 2e-38, Infinity, NaN];
    const u = Float32Array.from([...ends, ...sweep, ...quarterTurns]);
    const stencil = { shape: [u.length], fields: { u: {} }, update: `u = ${name}(u);` };
    const waves = await stepped(stencil, TILES, u);
    const exact = [...u].map(Math[name]);
    expect([...waves.subarray(0, ends.length)]).toEqual(
      exact.slice(0, ends.length).map(Math.fround),
    );
    const wrong = exact.findIndex((value, at) => {
      const unit = 2 ** (Math.floor(Math.log2(Math.abs(value))) - 23);
      const isNear = Math.abs(waves[at] - value) <= 2.1 * unit && Math.abs(waves[at]) <= 1;
      return at >= ends.length && !isNear;
    });
    expect(wrong).toBe(-1);
    expect(await stepped(stencil, 'plain', u)).toEqual(waves);
  });

  test('the exponential of a product is accurate over the whole range of a float', async () => {
    const sweep = Array.from({ length: 20_000 }, (_, index) => -125.9 + index * 0.01269);
    const ends = [0, 1, -1, 10, 127, 128, 1e9, Infinity, -200, -1e9, -Infinity, NaN];
    const u = Float32Array.from([...ends, ...sweep]);
    // The factor makes it a power of two, with an argument that has no error.
    const update = `u = exp(u * ${Math.LN2});`;
    const powers = await stepped({ shape: [u.length], fields: { u: {} }, update }, TILES, u);
    expect([...powers.subarray(0, ends.length)]).toEqual(ends.map((x) => Math.fround(2 ** x)));
    const errors = sweep.map((_, index) => {
      const at = ends.length + index;
      return Math.abs(powers[at] - 2 ** u[at]) / 2 ** (Math.floor(u[at]) - 23);
    });
    expect(Math.max(...errors)).toBeLessThan(3);
  });
});
