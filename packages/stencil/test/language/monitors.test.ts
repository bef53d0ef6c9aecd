import { expect, test } from 'vitest';
import { checkStencil, type StencilDefinition } from '../../src/index.js';
import { onEachBackend, rigOf } from '../rig/backends.js';
import { valuesOf } from '../rig/cells.js';
import { opencl } from '@halocline/opencl';

const exact = rigOf(opencl);

test('a residual is taken on one grid, so the run goes on until it is solved', async () => {
  const around = 'u(-1,0) + u(1,0) + u(0,-1) + u(0,1)';
  await using simulation = await exact.run({
    shape: [33, 33],
    steps: 10000,
    every: 50,
    params: { h: '1.0 / 34' },
    fields: { u: { type: 'f64', boundary: 0 } },
    update: `u = 0.25 * (${around} + h * h);`,
    monitors: { residual: { max: `fabs((${around} - 4 * u) / (h * h) + 1)` } },
    until: 'residual < 1e-8',
  });
  expect(Math.max(...(await valuesOf(simulation)))).toBeCloseTo(0.0736, 4);
});

const watching = (sum: string, more = {}): StencilDefinition => ({
  shape: [4, 4],
  functions: 'real ahead(void) { return u(1,0); }',
  fields: { u: { boundary: 0 }, f: { components: 2, boundary: 0 } },
  update: 'u += 1;',
  monitors: { m: { sum } },
  ...more,
});

test.each([
  [watching('u(1,0) - u(0,0)'), /u\(0,0\) is ambiguous[^]*Write u for[^]*or old\(u\)/],
  [watching('f[1](0, 0) * ahead()'), /ambiguous[^]*old\(f\[1\]\)/],
  [watching('u(0,0) - old(f[0](0,1))'), /ambiguous/],
  [watching('u(0,0,1) - u(0,0,0)', { rank: 'any', functions: undefined }), /ambiguous/],
  [watching('old(u - old(u))'), /more than one step/],
  [watching('u', { update: 'u = old(u);' }), /old cannot be used in an update/],
])('refuses the monitor %#', async (stencil, message) => {
  await expect(checkStencil(stencil)).rejects.toThrow(message);
});

onEachBackend('a monitor', (rig) => {
  test('sees the grid after the step, and that before it through old', async () => {
    const sums = {
      brief: 'u - u(0,0)',
      spelled: 'u - old(u)',
      neighbour: 'u(1,0)',
      oldNeighbour: 'old(u(1,0) - u(0,0))',
      fromFunction: 'at(0) - old(at(0))',
      fromMacro: 'AT(u, 0) - u',
      fromLoop: 'window()',
      missingAxis: 'u(0,1)',
      vector: 'old((real2)(u, 2 * u)).y',
      whole: 'old(u > 2)',
    };
    await using simulation = await rig.run({
      shape: [4],
      rank: 'any',
      steps: 1,
      functions: `#define AT(f, i) f(i,0)
        real at(int i) { return u(i,0); }
        real window(void) { real s = 0; for (int i = -1; i <= 1; i++) s += u(i,0); return s; }`,
      fields: { u: { init: 'x + 1', boundary: 100 } },
      update: 'u *= 2;',
      monitors: Object.fromEntries(Object.entries(sums).map(([name, sum]) => [name, { sum }])),
    });
    // From 1 2 3 4 to 2 4 6 8.
    expect(simulation.monitors).toEqual({
      brief: 10,
      spelled: 10,
      neighbour: 118,
      oldNeighbour: 99,
      fromFunction: 10,
      fromMacro: 0,
      fromLoop: 112 + 20 + 118,
      missingAxis: 20,
      vector: 20,
      whole: 2,
    });
  });

  test('of an inner loop looks back one round, and a field may be called old', async () => {
    await using simulation = await rig.run({
      shape: [4],
      fields: { old: { init: 64 } },
      update: [
        {
          repeat: 100,
          update: 'old *= 0.5;',
          monitors: { change: { max: 'old(0) - old' } },
          until: 'change <= 4',
        },
      ],
    });
    expect(await valuesOf(simulation)).toEqual([4, 4, 4, 4]);
  });
});

onEachBackend('scalars in f32', (rig) => {
  test('do not drift, and cells see them rounded', async () => {
    await using simulation = await rig.run({
      shape: [2],
      steps: 1000,
      params: { dt: 0.1 },
      tables: { w: [0.1] },
      functions: `float2 forCells(void) { return (real2)(u(0), 1); }
        real later(real time) { return time + 0.1; }`,
      fields: { u: { init: 'x ? 1 : 1e-10' }, seen: {} },
      update: 'seen = third;',
      monitors: { total: { sum: 'u' } },
      scalars: {
        third: { init: '1.0 / 3', next: 'fmin(third, 1.0f)' },
        byParam: { init: 0, next: 'byParam + dt' },
        byTable: { init: 0, next: 'byTable + w[0]' },
        bySuffix: { init: 0, next: 'bySuffix + 0.1f' },
        byFunction: { init: 0, next: 'later(byFunction)' },
        excess: { next: 'fmax(total - 1, (float)0)' },
      },
      until: 'total > 1 && byParam > 1.05',
    });
    const time = Array(11)
      .fill(0.1)
      .reduce((sum, step) => sum + step);
    expect((await simulation.run()).scalars).toEqual({
      third: 1 / 3,
      byParam: time,
      byTable: time,
      bySuffix: time,
      byFunction: time,
      excess: 1 + Math.fround(1e-10) - 1,
    });
    expect(await valuesOf(simulation, 'seen')).toEqual(Array(2).fill(Math.fround(1 / 3)));
  });
});

test('a clock of 100,000 ticks ends on time', async () => {
  await using simulation = await exact.run({
    shape: [1],
    steps: 200000,
    fields: { u: {} },
    update: 'u = u;',
    scalars: { time: { init: 0, next: 'time + 1e-4' } },
    until: 'time >= 10',
  });
  expect([100000, 100001]).toContain(simulation.steps);
});
