import { writeFile } from 'node:fs/promises';
import { createGrid } from '@halocline/grid';
import { expect, it } from 'vitest';
import { onEachBackend } from '../rig/backends.js';
import { cellsOf, columnOf, largestDifference, valuesOf } from '../rig/cells.js';
import { temporaryFolder } from '../rig/folder.js';

const at = temporaryFolder();

const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

onEachBackend('the language', ({ run: runWith }) => {
  const run: typeof runWith = (stencil, options) =>
    runWith(stencil, { schedule: 'plain', ...options });

  it('rounds into integer fields to even, and saturates once at the end of a stage', async () => {
    const simulation = await run({
      shape: [4],
      fields: {
        rounded: { type: 'i32' },
        added: { type: 'i16', init: 'x + 0.5' },
        cast: { type: 'i32' },
        byte: { type: 'u8', init: '100 * x' },
        signedByte: { type: 'i8' },
      },
      update: `rounded = x - 1.5; added += 0.75; cast = (int)(x - 1.5);
        byte += 200; byte -= 250; signedByte = 100 * (x - 2);`,
    });
    expect(await valuesOf(simulation, 'rounded')).toEqual([-2, 0, 0, 2]);
    expect(await valuesOf(simulation, 'added')).toEqual([1, 3, 3, 5]);
    expect(await valuesOf(simulation, 'cast')).toEqual([-1, 0, 0, 1]);
    expect(await valuesOf(simulation, 'byte')).toEqual([0, 50, 150, 205]);
    expect(await valuesOf(simulation, 'signedByte')).toEqual([-128, -100, 0, 100]);
  });

  it('keeps as many fixed layers as a field is read away, in every stage', async () => {
    const simulation = await run({
      shape: [7],
      fields: {
        u: { init: 'x', boundary: 'fixed' },
        v: { boundary: { 'x-': { fixed: 3 }, 'x+': 'nearest' } },
        w: { boundary: 'fixed' },
      },
      update: ['u += 10; v = 1; w = 1;', 'u = u(2);'],
    });
    expect(await valuesOf(simulation, 'u')).toEqual([0, 1, 14, 5, 6, 5, 6]);
    expect(await valuesOf(simulation, 'v')).toEqual([0, 0, 0, 1, 1, 1, 1]);
    expect(await valuesOf(simulation, 'w')).toEqual([0, 1, 1, 1, 1, 1, 0]);
  });

  it('has components, each with its own init and moving wall', async () => {
    const simulation = await run({
      shape: [3],
      steps: 1,
      params: { lid: 100 },
      fields: {
        f: {
          components: 2,
          init: '10 * component + x',
          boundary: { 'x-': { value: 'component - 5' }, 'x+': { odd: 'lid + t' } },
        },
        picked: { init: 'f[1]' },
      },
      update: 'picked += f[x & 1](0); f[0] = f[0](1); f[1] = f[1](-1);',
    });
    expect(await valuesOf(simulation, 'f')).toEqual([1, 2, 198, -4, 10, 11]);
    expect(await valuesOf(simulation, 'picked')).toEqual([10, 22, 14]);
  });

  it('draws random numbers by seed, stream, cell and step', async () => {
    const stencil = {
      shape: [128, 64],
      steps: 2,
      fields: { start: { init: 'random(0)' }, a: {}, b: {}, other: {}, normal: {} },
      update: 'b = a; a = random(0); other = random(1); normal = random_normal(0);',
    };
    const simulation = await run(stencil);
    const draws = await Promise.all(
      ['start', 'a', 'b', 'other'].map((name) => valuesOf(simulation, name)),
    );
    draws.push(await valuesOf(await run(stencil, { params: { seed: 7 } }), 'a'));
    draws.push([...draws[1]!.slice(1), 0.5]);
    // Each bound is about four standard errors.
    for (const [index, values] of draws.entries()) {
      expect(values.every((value) => value >= 0 && value < 1)).toBe(true);
      expect(Math.abs(mean(values) - 0.5)).toBeLessThan(0.013);
      for (const others of draws.slice(0, index + 1)) {
        const correlation = 12 * mean(values.map((v, cell) => (v - 0.5) * (others[cell]! - 0.5)));
        expect(Math.abs(correlation - Number(others === values))).toBeLessThan(0.045);
      }
    }
    const normal = await valuesOf(simulation, 'normal');
    expect(Math.abs(mean(normal))).toBeLessThan(0.045);
    expect(Math.abs(mean(normal.map((value) => Number(Math.abs(value) < 1))) - 0.683)).toBeLessThan(
      0.021,
    );
  });

  it('spreads a source from a table over the cells around it, and probes between cells', async () => {
    const table = await createGrid(at('wavelet.npy'), { shape: [3], type: 'f64' });
    await table.write({ origin: [0], size: [3] }, Float64Array.of(8, 16, 40));
    await table.commit();
    await writeFile(
      at('shot.yaml'),
      `shape: [4, 3]
steps: 3
tables: { wavelet: wavelet.npy }
fields: { u: , gain: { init: 0 }, count: { type: u8 } }
update: gain = 2;
sources:
  - { field: u, at: [1.25, 0.5], add: "gain * wavelet[t]" }
  - { field: count, at: [3, 2], add: 100 }
probes:
  line: { value: u, from: [0, 0], to: [3, 0], count: 3 }
`,
    );
    const simulation = await run(at('shot.yaml'));
    expect(await valuesOf(simulation)).toEqual([0, 48, 16, 0, 0, 48, 16, 0, 0, 0, 0, 0]);
    expect((await valuesOf(simulation, 'count')).slice(-2)).toEqual([0, 255]);
    expect(columnOf(simulation, 'line', 2).slice(-3)).toEqual([4, 12, 32]);
  });

  it("counts places from the input's first cell, whatever the padding", async () => {
    const simulation = await run(
      {
        fields: { u: { pad: { 'x-': 'width', 'x+': 1 }, boundary: 0 }, place: { init: 'x + nx' } },
        params: { width: 2 },
        update: 'u = u(-3);',
        sources: [{ field: 'u', at: [2], add: 100 }],
        monitors: { cells: { sum: '1' }, first: { min: 'x' } },
      },
      { shape: [4], inputs: { u: Float32Array.of(5, 6, 7, 8) } },
    );
    expect(await valuesOf(simulation)).toEqual([0, 5, 105, 5]);
    expect(await valuesOf(simulation, 'place')).toEqual([4, 5, 6, 7]);
    expect(simulation.monitors).toEqual({ cells: 7, first: -2 });
  });

  it('drives scalars by monitors, and ends an inner loop by its own', async () => {
    const simulation = await run({
      shape: [2],
      steps: 3,
      fields: { u: { init: 'x + 1' }, halved: {}, rounds: { type: 'i32' } },
      update: [
        'u += gain; halved = 8;',
        {
          repeat: 100,
          update: 'halved /= 2; rounds++;',
          monitors: { left: { max: 'halved' } },
          until: 'left <= 1 + t',
        },
      ],
      monitors: { top: { max: 'u' } },
      scalars: { gain: { next: 'top' } },
    });
    expect(await valuesOf(simulation)).toEqual([15, 16]);
    expect(await valuesOf(simulation, 'rounds')).toEqual([7, 7]);
  });

  it("lets the author's names hide built-in ones, and gives the spacing as params", async () => {
    const simulation = await run(
      {
        shape: [3, 2],
        spacing: [0.5, 4],
        params: { length: 3 },
        functions: 'real random(real a) { return a + length; }\nconstant int t[] = {10, 20};',
        fields: { step: { init: 'x', boundary: 'wrap' } },
        update: 'step = step(1,0) * dx + random(dy) + t[y];',
      },
      { params: { dy: '2 * length' } },
    );
    const expected = cellsOf([3, 2], (x, y) => ((x + 1) % 3) * 0.5 + 9 + 10 * (y + 1));
    expect(largestDifference(await valuesOf(simulation), expected)).toBe(0);
  });
});
