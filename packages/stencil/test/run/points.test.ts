import { writeFileSync } from 'node:fs';
import { arrayGrid } from '@halocline/grid';
import { opencl } from '@halocline/opencl';
import { expect, test } from 'vitest';
import { checkStencil, createSimulation, explainStencil } from '../../src/index.js';
import { onEachBackend, rigOf } from '../rig/backends.js';
import { cellsOf, largestDifference } from '../rig/cells.js';
import { temporaryFolder } from '../rig/folder.js';

const at = temporaryFolder();
const rig = rigOf(opencl);
const lastRow = (sim, name) => {
  const { columns, values } = sim.history(name);
  return [...values.subarray(1 - columns.length)];
};

const stations = [
  [1.5, 2],
  [1.25, 2.5],
  [11, 7],
  [6, 3.75],
];
const traces = [
  [1, 2, 3, 4],
  [8, 16, 32, 64],
];

onEachBackend('a set of points', (rig) => {
  test('adds and records as a plain loop does', async () => {
    const stencil = {
      shape: [12, 8],
      steps: 2,
      tables: { stations, traces },
      fields: { u: { boundary: 'wrap' }, gain: { init: 'x + 1' } },
      update: 'u = u(-1, 0);',
      sources: [
        { field: 'u', at: 'stations', add: 'gain * traces[t][point]' },
        { field: 'u', from: [0, 0], to: [4, 0], count: 3, add: 'point' },
      ],
      probes: { gather: { value: 'u', at: 'stations' } },
    };
    const hat = ([px, py], x, y) =>
      Math.max(0, 1 - Math.abs(px - x)) * Math.max(0, 1 - Math.abs(py - y));
    let u = new Float32Array(96);
    for (const row of traces) {
      u = cellsOf(
        [12, 8],
        (x, y) =>
          stations.reduce(
            (sum, at, point) => sum + hat(at, x, y) * (x + 1) * row[point],
            u[12 * y + ((x + 11) % 12)],
          ) + (y === 0 && x <= 4 && x % 2 === 0 ? x / 2 : 0),
      );
    }
    await using sim = await rig.run(stencil);
    expect(largestDifference(await sim.read(), u)).toBe(0);
    expect(lastRow(sim, 'gather')).toEqual(
      stations.map((at) =>
        u.reduce((sum, value, cell) => sum + value * hat(at, cell % 12, Math.floor(cell / 12)), 0),
      ),
    );
  });

  test('keeps every row of more samples than one read brings back', async () => {
    const [count, steps] = [20_000, 60];
    await using sim = await rig.run({
      shape: [count],
      steps,
      fields: { u: { init: 'x' } },
      update: 'u += 1;',
      probes: { line: { value: 'u', from: [0], to: [count - 1], count } },
      monitors: { top: { max: 'u' } },
      every: 1,
    });
    const rowsOf = (width, value) =>
      cellsOf([width + 1, steps], (column, row) => (column ? value(column - 1) : 0) + row + 1);
    const lastRows = (name, width) => sim.history(name).values.subarray(-(width + 1) * steps);
    const [line, top] = [rowsOf(count, (x) => x), rowsOf(1, () => count - 1)];
    expect(largestDifference(lastRows('line', count), line)).toBeLessThan(1e-2);
    expect(largestDifference(lastRows('monitors', 1), top)).toBe(0);
  });
});

test('sinc weights follow a wave up to the faces, with the same bits however the grid is cut', async () => {
  const points = [
    [0.5, 0.5],
    [38.7, 58.5],
    [20.25, 29.5],
    [19.5, 1.3],
  ];
  const wave = (x, y) => Math.sin((Math.PI * x) / 4) * Math.sin((12 * Math.PI * (y + 0.5)) / 60);
  const stencil = {
    shape: [40, 60],
    steps: 3,
    tables: { points },
    fields: { u: { boundary: { x: 'wrap', y: 'odd' } }, v: { boundary: { x: 'wrap', y: 0 } } },
    update: 'v += 0.2 * (v(1, 0) + v(-1, 0) + v(0, 1) + v(0, -1) - 4 * v);',
    sources: [{ field: 'v', at: 'points', add: 'point + t', weights: 'sinc' }],
    probes: {
      exact: { value: 'u', at: 'points', weights: 'sinc' },
      heat: { value: 'v', at: 'points', weights: 'sinc' },
    },
  };
  const outcomeWith = async (options) => {
    await using sim = await rig.run(stencil, {
      inputs: { u: cellsOf([40, 60], wave) },
      ...options,
    });
    return { exact: lastRow(sim, 'exact'), heat: lastRow(sim, 'heat'), v: await sim.read('v') };
  };
  const whole = await outcomeWith({});
  expect(
    largestDifference(
      whole.exact,
      points.map(([x, y]) => wave(x, y)),
    ),
  ).toBeLessThan(2e-3);
  expect(await outcomeWith({ slices: [2, 2] })).toEqual(whole);
  expect(await outcomeWith({ memory: 30_000 })).toEqual(whole);
});

test('a thousand sources have the code of a few on a smaller grid', async () => {
  const stencilOf = (count) => ({
    shape: [count],
    fields: { u: {} },
    update: 'u += 1;',
    sources: Array.from({ length: count }, (_, x) => ({
      field: 'u',
      at: [x],
      add: `${x + 2}.5 * (t + 1)`,
    })),
  });
  const sourceOf = async (count) =>
    (await explainStencil(stencilOf(count), { context: await rig.context() })).sweeps[0].kernels[0]
      .source;
  expect(await sourceOf(1000)).toBe(await sourceOf(5));
  await using sim = await rig.run(stencilOf(1000));
  expect(await sim.read()).toEqual(cellsOf([1000], (x) => x + 3.5));
});

test("a position is in the input's coordinates", async () => {
  const metadata = {
    spacing: [10, 5],
    origin: [100, 60, 0],
    direction: [1, 0, 0, 0, -1, 0, 0, 0, 1],
    descending: 'y',
  };
  const u = arrayGrid(
    cellsOf([6, 4], (x, y) => x + 100 * y),
    [6, 4],
    metadata,
  );
  const stencil = {
    tables: {
      wells: [
        [125, 55],
        [150, 45],
      ],
    },
    fields: { u: {} },
    update: 'u *= 2;',
    sources: [{ field: 'u', position: [150, 45], add: 1 }],
    probes: { wells: { value: 'u', position: 'wells' } },
  };
  await using sim = await rig.run(stencil, { inputs: { u } });
  expect(lastRow(sim, 'wells')).toEqual([205, 611]);
});

test.each([
  [{ at: 'station' }, /no table station[^]*stations/],
  [{ at: 'traces' }, 'each row of traces has 4 coordinates, but the grid has two axes'],
  [{ at: 'stations' }, 'x = 11, in row 2 of stations, is outside the grid'],
  [{ position: [3, 50] }, 'this position is outside the grid'],
  [{ at: [1, 1], weights: 'cubic' }, 'sinc'],
])('refuses a probe with %j', async (place, message) => {
  const stencil = {
    shape: [8, 8],
    tables: { stations, traces },
    fields: { u: {} },
    update: 'u += 1;',
  };
  await expect(
    checkStencil({ ...stencil, probes: { p: { value: 'u', ...place } } }),
  ).rejects.toThrow(message);
});

test('sinc weights narrow beside a face with a slope', async () => {
  await using sim = await rig.run({
    shape: [12],
    fields: { u: { init: 'x', boundary: { gradient: 1 } } },
    update: 'u = 0.5 * (u(-1) + u(1));',
    probes: { near: { value: 'u', at: [0.5], weights: 'sinc' } },
  });
  expect(lastRow(sim, 'near')).toEqual([0.5]);
});

test('a heading must not name the axes in another order', async () => {
  const check = (heading) => {
    writeFileSync(at('spots.csv'), `${heading}\n1,2\n3,4\n`);
    return checkStencil({
      shape: [8, 8],
      tables: { spots: at('spots.csv') },
      fields: { u: {} },
      update: 'u += 1;',
      probes: { p: { value: 'u', at: 'spots' } },
    });
  };
  await expect(check('Y (px),X (px)')).rejects.toThrow(
    'headed Y (px), X (px), but a point is x first',
  );
  for (const heading of ['x,z', 'zone,x']) await expect(check(heading)).resolves.toBeDefined();
});

test('points are picked by column from a list with names', async () => {
  writeFileSync(at('sites.csv'), 'site,y,x\nnorth,1,2\nsouth,3,4\n');
  const open = async (spots) =>
    createSimulation(
      {
        shape: [8, 8],
        tables: { spots },
        fields: { u: { init: 'x + 10 * y' } },
        update: 'u += 100;',
        probes: { p: { value: 'u', at: 'spots' } },
      },
      { context: await rig.context() },
    );
  await expect(open(at('sites.csv'))).rejects.toThrow(/pick columns, as in .*sites.csv:y,x/);
  await using sim = await open(at('sites.csv:x,y'));
  await sim.step();
  expect(lastRow(sim, 'p')).toEqual([112, 134]);
});
