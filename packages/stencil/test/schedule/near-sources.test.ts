import { expect, test, vi } from 'vitest';
import { createSimulation } from '../../src/index.js';
import { DeviceKernels } from '../../src/runtime/kernels/device-kernels.js';
import { onEachBackend } from '../rig/backends.js';
import { streamingWith } from '../rig/schedules.js';

const [NX, NY, NZ] = [70, 9, 12];

/** Corners, the two sides of a piece's edge, and the last piece, which is short. */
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

onEachBackend('monitors after a stage of sources', ({ backend, context }) => {
  test('ride in the launch before it, but for the cells near the sources', async () => {
    const prepare = vi.spyOn(DeviceKernels.prototype, 'prepare');
    const options = { context: await context(), schedule: SCHEDULES[backend] };
    await using simulation = await createSimulation(stencil, options);
    await simulation.run();
    const orders = prepare.mock.calls.flatMap(([some]) => some);
    prepare.mockRestore();

    expect([...simulation.history('monitors').values]).toEqual(byHand());
    const looks = orders.filter(({ kind, group }) => kind === 'measure' && group.recurs);
    expect(looks.map(({ group }) => !!group.pieces)).toEqual(Array(stencil.steps).fill(true));
  });
});
