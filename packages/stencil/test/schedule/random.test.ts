import { expect, test } from 'vitest';
import { compareSchedules } from '../../../../apps/bench/src/agreement/schedules.js';
import { onEachBackend } from '../rig/backends.js';

// `scripts/bench schedules` runs any number of seeds, on any device.
onEachBackend('a fast schedule gives what the plain one does', ({ backend, context }) => {
  test.each(backend === 'opencl' ? [1, 2, 6, 7] : [11, 12])('streaming, seed %i', async (seed) => {
    expect(await compareSchedules(await context(), 'streaming', seed)).toBeUndefined();
  });

  test.each(backend === 'opencl' ? [21, 22, 25] : [26])('patches, seed %i', async (seed) => {
    expect(await compareSchedules(await context(), 'patches', seed)).toBeUndefined();
  });

  // Tiles are for CPU drivers with a cache's worth of local memory, which WebGPU has none of.
  test.each(backend === 'opencl' ? [1, 2, 4, 5, 6] : [])('tiles, seed %i', async (seed) => {
    expect(await compareSchedules(await context(), 'tiles', seed)).toBeUndefined();
  });
});
