import { webgpu } from '@halocline/webgpu';
import { expect, test, vi } from 'vitest';
import { globals } from 'webgpu';
import { rigOf } from '../rig/backends.js';
import { streamingWith } from '../rig/schedules.js';
import { cellsOf, largestDifference } from '../rig/cells.js';

const rig = rigOf(webgpu);
const shape = [24, 5];
const names = Array.from({ length: 19 }, (_, index) => `f${index}`);

test('more fields than WebGPU binds take no more builds in a longer run', async () => {
  const stencil = {
    shape,
    fields: Object.fromEntries(names.map((name) => [name, { init: 'x', boundary: 'wrap' }])),
    update: names.map((name, index) => `${name} = ${name}(${index % 3}, 0) + ${index};`).join(' '),
  };
  const build = vi.spyOn(globals.GPUDevice.prototype, 'createShaderModule');
  const builds = [];
  for (const steps of [1, 7]) {
    // No one arena holds them all.
    const { context } = await rig.metered({ maxBinding: 7 * 512 });
    build.mockClear();
    await using sim = await rig.run(stencil, { context, steps });
    builds.push(build.mock.calls.length);
    const expected = cellsOf(shape, (x) => ((x + 2 * steps) % 24) + 17 * steps);
    expect(largestDifference(await sim.read('f17'), expected)).toBe(0);
  }
  build.mockRestore();
  expect(builds[0]).toBeGreaterThan(0);
  expect(builds[1]).toBe(builds[0]);
});

test('so many fields fuse two steps past a probe, in the buffers that they have anyway', async () => {
  const stencil = {
    shape,
    steps: 6,
    fields: Object.fromEntries(
      names.slice(10).map((name) => [name, { init: 'x', boundary: 'wrap' }]),
    ),
    update: names
      .slice(10)
      .map((name) => `${name} = ${name}(1, 0) + 1;`)
      .join(' '),
    probes: { corner: { value: 'f17', at: [0, 0] } },
  };
  const { context, meter } = await rig.metered({ maxBufferArguments: 8 });
  const build = vi.spyOn(context, 'build');
  await using sim = await rig.run(stencil, { context, schedule: streamingWith({ steps: 2 }) });
  expect([...sim.history('corner').values]).toEqual(
    [1, 2, 3, 4, 5, 6].flatMap((step) => [step, 2 * step]),
  );
  expect(build.mock.calls.some(([{ text }]) => text.includes('2 step(s)'))).toBe(true);
  const other = await rig.metered({ maxBufferArguments: 8 });
  await using plain = await rig.run(stencil, { context: other.context, schedule: 'plain' });
  expect(await sim.read('f17')).toEqual(await plain.read('f17'));
  expect(meter.bytes).toBe(other.meter.bytes);
});

test('a step and its sources may take more tables than WebGPU binds', async () => {
  const wells = [1, 2, 3, 4, 5];
  const stencil = {
    shape,
    steps: 2,
    tables: Object.fromEntries(names.map((name, index) => [name, [index, 1]])),
    fields: { u: {} },
    update: `u += ${names.map((name) => `${name}[x % 2]`).join(' + ')};`,
    sources: wells.map((x) => ({ field: 'u', at: [x, 0], add: `${x + 1}.5 * t + ${x + 7}.25` })),
  };
  const { context } = await rig.metered({ maxBufferArguments: 8 });
  await using sim = await rig.run(stencil, { context, schedule: streamingWith({ steps: 2 }) });
  const added = (x, y) => (y === 0 && wells.includes(x) ? x + 1.5 + 2 * (x + 7.25) : 0);
  expect(await sim.read()).toEqual(cellsOf(shape, (x, y) => 2 * (x % 2 ? 19 : 171) + added(x, y)));
});
