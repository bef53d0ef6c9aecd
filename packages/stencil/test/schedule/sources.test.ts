import { opencl } from '@halocline/opencl';
import { expect, test, vi } from 'vitest';
import { createSimulation, explainStencil } from '../../src/index.js';
import { PLAIN } from '../../src/plan/schedule.js';
import { DeviceKernels } from '../../src/runtime/kernels/device-kernels.js';
import { onEachBackend, rigOf } from '../rig/backends.js';
import { largestDifference } from '../rig/cells.js';
import { streamingWith } from '../rig/schedules.js';

const [NX, NY, NZ] = [70, 9, 12];

/** Corners, and the two sides of a piece's edge. */
const WELLS = [
  [0, 0, 0],
  [69, 8, 11],
  [15, 4, 5],
  [16, 1, 6],
  [64, 8, 0],
];

/** Whole numbers, so that a plain loop has the bits. The sources make the extremes, and undo them. */
const stencil = {
  shape: [NX, NY, NZ],
  steps: 70,
  fields: {
    u: { init: '(x * y + z) % 11', boundary: { x: 'wrap', y: 'mirror', z: 'wrap' } },
  },
  update: 'u = (int)fabs(u(1,0,0) + u(0,-1,1) + bias) % 1009;',
  sources: WELLS.map((at) => ({ field: 'u', at, add: 't % 3 == 0 ? 2000 : t % 3 == 1 ? -u : -7' })),
  monitors: {
    most: { max: '-1 - u' },
    least: { min: '(int)(u(-1,0,0) - u(0,1,-1))' },
    change: { sum: 'u(1,0,0) - old(u) / 2' },
  },
  scalars: { bias: { init: 0, next: 'fabs(most + least + 2 * change)' } },
  every: 1,
};

function byHand() {
  const places = Array.from({ length: NX * NY * NZ }, (_, i) => [
    i % NX,
    Math.floor(i / NX) % NY,
    Math.floor(i / NX / NY),
  ]);
  const mirrored = (y) => (y < 0 ? -y : y < NY ? y : 2 * NY - 2 - y);
  const index = (x, y, z) => ((x + NX) % NX) + NX * (mirrored(y) + NY * ((z + NZ) % NZ));
  let [u, bias] = [places.map(([x, y, z]) => (x * y + z) % 11), 0];
  const rows = [];
  for (let t = 0; t < stencil.steps; t++) {
    const old = u;
    u = places.map(
      ([x, y, z]) => Math.abs(old[index(x + 1, y, z)] + old[index(x, y - 1, z + 1)] + bias) % 1009,
    );
    for (const well of WELLS) u[index(...well)] += [2000, -u[index(...well)], -7][t % 3];
    const most = -1 - Math.min(...u);
    const least = Math.min(
      ...places.map(([x, y, z]) => u[index(x - 1, y, z)] - u[index(x, y + 1, z - 1)]),
    );
    const change = u.reduce((sum, value, i) => sum + value - old[i] / 2, 0);
    bias = Math.abs(most + least + 2 * change);
    rows.push(t + 1, most, least, change, bias);
  }
  return rows;
}

const SCHEDULES = {
  opencl: { kind: 'tiles', steps: 1, tile: [24, 8] },
  webgpu: streamingWith({ steps: 1, group: [8, 16] }),
};

/** Overlapping windows, two fields, amounts that read what the step has made, and rows of three levels. */
const survey = (shape, type) => {
  const inside = (...shares) => shape.map((size, axis) => shares[axis] * (size - 1));
  const around = (distance) =>
    shape.map((_, axis) => shape.map((_, each) => distance * (each === axis)));
  const neighbours = [...around(1), ...around(-1)].map((offset) => `u(${offset})`).join(' + ');
  return {
    shape,
    steps: 7,
    tables: { traces: [1, 2, 3, 4, 5, 6, 7].map((t) => [t, -t / 3, 0.1 * t]) },
    fields: {
      u: { type, init: 'random(0)', boundary: { default: 0, x: 'wrap' } },
      v: { type, init: 'x % 5', boundary: 'fixed' },
    },
    update: [`u = 0.1 * (${neighbours}) + 0.01 * v;`],
    sources: [
      { field: 'u', at: inside(0.999, 0.1, 0.2), add: 'sin(0.3 * t) * (1 + u)', weights: 'sinc' },
      { field: 'u', at: inside(0.001, 0.12, 0.2), add: 'v / nx', weights: 'sinc' },
      {
        field: 'v',
        from: inside(0, 1, 1),
        to: inside(0.7, 0.6, 0.8),
        count: 3,
        add: 'u * traces[t][point]',
      },
    ],
    probes: { near: { value: 'u', at: inside(0, 0.1, 0.2) } },
  };
};

const PATCHES = { kind: 'patches', steps: 3, group: [16, 8, 1], cells: 2 };

const SURVEYS = {
  opencl: [
    [[1100, 40], 'f32', { schedule: { kind: 'tiles', steps: 3, tile: [512, 1], rows: 2 } }],
    [[37, 20, 24], 'f64', { schedule: { kind: 'tiles', steps: 2, tile: [24, 8], planes: 2 } }],
    [[37, 20, 80], 'f16', { schedule: streamingWith({ steps: 2, group: [8, 8], rows: 2 }) }],
    [[1100], 'f32', { schedule: streamingWith({ steps: 3 }), chunk: [400] }],
  ],
  webgpu: [
    [[1100, 90], 'f32', { schedule: streamingWith({ steps: 3, unroll: 2 }) }],
    [[40, 30], 'f32', { schedule: PATCHES }],
  ],
};

onEachBackend('sources that are data', (rig) => {
  test('ride in one launch with the step and its monitors', async () => {
    const prepare = vi.spyOn(DeviceKernels.prototype, 'prepare');
    const options = { context: await rig.context(), schedule: SCHEDULES[rig.backend] };
    await using simulation = await createSimulation(stencil, options);
    await simulation.run();
    const orders = prepare.mock.calls.flatMap(([some]) => some);
    prepare.mockRestore();

    expect([...simulation.history('monitors').values]).toEqual(byHand());
    expect(orders.filter(({ measures }) => measures)).toHaveLength(stencil.steps);
    expect(orders.filter(({ kind, group }) => kind === 'measure' && group.recurs)).toEqual([]);
  });

  test.each(SURVEYS[rig.backend])(
    'give fused steps the bits of a launch of their own: %j %s %j',
    async (shape, type, options) => {
      const riding = survey(shape, type);
      // They cannot ride in an inner loop.
      const apart = { ...riding, update: [{ repeat: 1, update: riding.update }] };
      const kernelsOf = async (stencil, more) => {
        const { sweeps } = await explainStencil(stencil, { context: await rig.context(), ...more });
        return sweeps.flatMap(({ kernels }) => kernels.map(({ name }) => name));
      };
      expect(await kernelsOf(riding, options)).toHaveLength(1);
      expect(await kernelsOf(apart, { schedule: PLAIN })).toContain('sources');

      await using fused = await rig.run(riding, options);
      await using plain = await rig.run(apart, { schedule: PLAIN });
      for (const field of ['u', 'v']) {
        const difference = largestDifference(await fused.read(field), await plain.read(field));
        expect(difference).toBeLessThanOrEqual(rig.tolerance);
      }
      const [ours, theirs] = [fused, plain].map((run) => run.history('near').values);
      expect(largestDifference(ours, theirs)).toBeLessThanOrEqual(rig.tolerance);
    },
  );
});

const native = rigOf(opencl);

test('a march of one step leaves sources to their own launch, and stores what they read', async () => {
  const stencil = {
    shape: [40, 30],
    steps: 9,
    fields: { u: { init: 'x * y % 7', boundary: 'wrap' }, flux: { boundary: 'wrap' } },
    update: ['flux = u(1,0) - u(0,1);', 'u += 0.25 * flux(-1,0);'],
    sources: [{ field: 'u', from: [0, 0], to: [39, 29], count: 9, add: '0.5 * flux + t' }],
  };
  const options = { context: await native.context(), schedule: streamingWith({ steps: 1 }) };
  const [{ kernels }] = (await explainStencil(stencil, options)).sweeps;
  expect(kernels.map(({ name }) => name)).toEqual(['stream', 'sources']);
  await using plain = await native.run(stencil, { schedule: PLAIN });
  for (const cuts of [{}, { chunk: [40, 12] }]) {
    await using marched = await native.run(stencil, { ...options, ...cuts });
    for (const field of ['u', 'flux'])
      expect(await marched.read(field)).toEqual(await plain.read(field));
  }
});

// No size is a whole number of blocks, and points crowd towards the faces, where tiles wrap around.
test.each([
  [[75, 19, 70], streamingWith({ steps: 2, group: [8, 8], rows: 2 })],
  [[1130, 9], { kind: 'tiles', steps: 2, tile: [512, 1], rows: 2 }],
])('no source is passed over on %j, wherever it lies', async (shape, schedule) => {
  let seed = 3;
  const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const anywhere = () => shape.map((size) => Math.floor(size * Math.sin(1.57 * random()) ** 2));
  const [width, height, depth = 1] = shape;
  for (let round = 0; round < 4; round++) {
    const wells = Array.from({ length: 12 }, anywhere);
    await using simulation = await createSimulation(
      {
        shape,
        // A long run's tree is fitted to its width.
        steps: 100,
        tables: { wells },
        fields: { u: { boundary: 'wrap' } },
        update: `u = u(${[3, 2, 0].slice(0, shape.length)}) + u(${[-3, -2, 0].slice(0, shape.length)});`,
        sources: [{ field: 'u', at: 'wells', add: '(1 + t) * (1 + point)' }],
      },
      { context: await native.context(), schedule },
    );
    await simulation.step(2);
    const expected = new Float32Array(width * height * depth);
    wells.forEach(([x, y, z = 0], point) => {
      for (const side of [-1, 0, 1]) {
        const [column, row] = [(x + 3 * side + width) % width, (y + 2 * side + height) % height];
        expected[column + width * (row + height * z)] += (side ? 1 : 2) * (1 + point);
      }
    });
    expect(largestDifference(await simulation.read(), expected)).toBe(0);
  }
});
