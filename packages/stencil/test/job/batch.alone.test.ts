import { readFileSync } from 'node:fs';
import { findDevices, openContext } from '@halocline/core';
import { openGrid } from '@halocline/grid';
import { opencl } from '@halocline/opencl';
import { expect, test } from 'vitest';
import { explainStencil, runEach, runJob } from '../../src/index.js';
import { onEachBackend, rigOf } from '../rig/backends.js';
import { cellsOf } from '../rig/cells.js';
import { load, save } from '../rig/files.js';
import { temporaryFolder } from '../rig/folder.js';
import { posingAsGpu } from '../run/posing-as-gpu.js';
import { streamingWith } from '../rig/schedules.js';

// PoCL reads this when it is first asked for devices.
process.env.POCL_DEVICES = 'pthread pthread';

const at = temporaryFolder();
const rig = rigOf(opencl);

/** Each step adds `rate`, and moves the grid `far` cells. It ends once its first cell could hold `goal`. */
const climb = {
  shape: [8, 4],
  params: { rate: 1, goal: 12, far: { type: 'i32', value: 1 } },
  fields: { u: { init: 'x', boundary: 'wrap' } },
  update: 'u = u(far, 0) + rate;',
  monitors: { least: { min: 'u' } },
  probes: { corner: { value: 'u', at: [0, 0] } },
  until: 'least >= goal',
  every: 1,
  steps: 20,
};

const stepsFor = (rate, goal = 12) => Math.ceil(goal / rate);
const climbed = (rate, steps, far = 1) => [
  ...cellsOf([8, 4], (x) => ((x + far * steps) % 8) + rate * steps),
];

onEachBackend('a sweep', (rig) => {
  test('has an axis for each param, and each member its own end', async () => {
    const outputs = [
      { path: at('u.npy') },
      { name: 'corner', path: at('corner.npy') },
      { path: at('m.csv') },
    ];
    const vary = { goal: [6, 12], rate: [2, 3, 6] };
    const result = await runJob(climb, { context: await rig.context(), vary, outputs });
    const members = vary.goal.flatMap((goal) =>
      vary.rate.map((rate) => ({ goal, rate, steps: stepsFor(rate, goal) })),
    );
    expect(result.members).toMatchObject(
      members.map(({ steps, ...params }) => ({
        params,
        steps,
        stopped: 'until',
        monitors: { least: params.rate * steps },
      })),
    );
    expect(await load(at('u.npy'))).toEqual({
      shape: [8, 4, 3, 2],
      cells: members.flatMap(({ rate, steps }) => climbed(rate, steps)),
    });
    expect(await load(at('corner.npy'))).toEqual({
      shape: [1, 6, 3, 2],
      cells: members.flatMap(({ rate, steps }) =>
        [1, 2, 3, 4, 5, 6].map((step) => (step > steps ? NaN : climbed(rate, step)[0])),
      ),
    });
    expect(readFileSync(at('m.csv'), 'utf8')).toMatch(
      /^goal,rate,step,least\n6,2,1,2\n6,2,2,4\n6,2,3,6\n6,3,1,3\n/,
    );
  });
});

const heat = {
  params: { alpha: 0.1 },
  fields: { u: { boundary: 'reflect' } },
  scalars: { mean: { next: 'total / (nx * ny)' } },
  update: [
    {
      repeat: 6,
      update: 'u += alpha * (u(1, 0) + u(-1, 0) + u(0, 1) + u(0, -1) - 4 * u);',
      monitors: { top: { max: 'u' } },
      until: 'top < 0.8',
      every: 2,
    },
    'u += 0.01f * mean * random(0);',
  ],
  monitors: { total: { sum: 'u' } },
  steps: 3,
};
const smooth = {
  ...heat,
  scalars: undefined,
  monitors: undefined,
  update: heat.update[0].update,
  steps: 9,
};

const SCHEDULES = {
  plain: 'plain',
  tiles: { kind: 'tiles', steps: 3, tile: [24, 8] },
  patches: { kind: 'patches', steps: 3, group: [16, 8, 1], cells: 2 },
  streaming: streamingWith({ steps: 3, concurrentGroups: 8 }),
};

test.each([
  ['inner loops and scalars', heat, opencl, 'plain'],
  ['tiles', smooth, opencl, 'tiles'],
  ['streaming', smooth, posingAsGpu, 'streaming'],
  ['patches', smooth, posingAsGpu, 'patches'],
])('members have the bits of runs of their own, with %s', async (_, stencil, backend, kind) => {
  await using context = await openContext({ backends: [backend] });
  const grids = cellsOf([37, 21, 2], (x, y, z) => Math.sin(x * y + z) ** 2);
  const schedule = SCHEDULES[kind];
  const options = { context, requireConverged: false, outputs: [{ path: at('out.npy') }] };
  const inputs = [{ path: await save(at('grids.npy'), grids, [37, 21, 2]) }];
  const vary = { alpha: [0.01, 0.2] };
  expect((await explainStencil(stencil, { context, inputs, axes: 'tyx', vary })).plan[0]).toBe(
    'a batch of 4, 4 at a time',
  );
  await runJob(stencil, { ...options, inputs, axes: 'tyx', vary, schedule });
  const { cells } = await load(at('out.npy'));
  const alone = [];
  for (const alpha of vary.alpha) {
    for (const grid of [0, 1]) {
      const u = grids.subarray(grid * 37 * 21, (grid + 1) * 37 * 21);
      await using sim = await rig.run(stencil, {
        shape: [37, 21],
        params: { alpha },
        inputs: { u },
        schedule: 'plain',
      });
      alone.push(...(await sim.read()));
    }
  }
  expect(cells).toEqual(alone);
});

test('a member that fails is named', async () => {
  const context = await rig.context();
  await expect(runJob(climb, { context, vary: { rate: [1, 0.5] } })).rejects.toThrow(
    'in member 1 (rate = 0.5), until is still unmet',
  );
  await expect(runJob(climb, { context, vary: { rate: [1, -3e38] } })).rejects.toThrow(
    'infinite in step 2 (t = 1) of member 1',
  );
  await expect(runJob(climb, { context, vary: { rat: [1] } })).rejects.toThrow(
    /no param rat[^]*rate/,
  );
  await expect(
    runJob(climb, { context, params: { rate: 1 }, vary: { rate: [1] } }),
  ).rejects.toThrow('both set and varied');
});

test.each([1, 2])('waves take snapshots, and resume after a stop, on %i devices', async (count) => {
  const devices = await findDevices({ backends: [opencl], device: { platform: 'Portable' } });
  const context = await Promise.all(
    devices.slice(0, count).map((device) => openContext({ device })),
  );
  // Each value of `far` is a program, and so a wave, of its own.
  const vary = { far: [1, 2, 3], rate: [2, 4] };
  const path = at(`waves${count}.zarr`);
  const options = {
    context,
    vary,
    outputs: [
      { path: at(`w${count}_{t}.npy`) },
      { path: at('end.npy') },
      { name: 'corner', path: at('rows.csv') },
    ],
    outEvery: 2,
    checkpoint: { path, resume: true },
  };
  const stop = new AbortController();
  const onProgress = ({ step }) => step > 2 && stop.abort(new Error('enough'));
  await expect(runJob(climb, { ...options, signal: stop.signal, onProgress })).rejects.toThrow(
    'enough',
  );
  await expect(runJob(climb, { ...options, vary: { ...vary, rate: [2, 5] } })).rejects.toThrow(
    'rate=2,4',
  );
  expect(await runJob(climb, options)).toMatchObject({ resumedFrom: expect.any(Number), batch: 6 });

  const after = (step) =>
    vary.far.flatMap((far) =>
      vary.rate.flatMap((rate) => climbed(rate, Math.min(step, stepsFor(rate)), far)),
    );
  for (const step of [0, 2, 4, 6])
    expect((await load(at(`w${count}_${step}.npy`))).cells).toEqual(after(step));
  expect((await load(at('end.npy'))).cells).toEqual(after(6));
  expect(readFileSync(at('rows.csv'), 'utf8').trim().split('\n')).toHaveLength(1 + 3 * (6 + 3));
  await Promise.all(context.map((each) => each.close()));
});

test('the last wave need not be full', async () => {
  const rate = [1, 2, 3, 4, 6];
  const options = {
    context: await rig.context(),
    shape: [256, 128],
    memory: 2 ** 21,
    vary: { rate },
  };
  expect((await explainStencil(climb, options)).plan[0]).toMatch(/of 5, [23] at a time/);
  const { members } = await runJob(climb, { ...options, outputs: [{ path: at('five.npy') }] });
  expect(members.map(({ steps }) => steps)).toEqual([12, 6, 4, 3, 2]);
  const { cells } = await load(at('five.npy'));
  expect(rate.map((_, member) => cells[member * 256 * 128])).toEqual([24, 18, 16, 15, 14]);
});

test("each member's files have its own spacing, times and places", async () => {
  const stencil = {
    shape: [8, 4],
    spacing: [10, 10],
    params: { speed: 1000, dt: '0.2 * dx / speed', far: 0 },
    fields: { u: {} },
    update: 'u += dt;',
    probes: { line: { value: 'u', from: ['far', 1], to: ['far + 2', 1], count: 3 } },
    steps: 2,
  };
  const context = await rig.context();
  await runJob(stencil, {
    context,
    vary: { dx: [10, 20], far: [0, 4] },
    outputs: [{ path: at('u_{dx}.nrrd') }, { name: 'line', path: at('line_{dx}.sgy') }],
  });
  for (const dx of [10, 20]) {
    await using field = await openGrid(at(`u_${dx}.nrrd`));
    expect(field.metadata.spacing.slice(0, 2)).toEqual([dx, 10]);
    // SEG-Y's own places for the interval, and for each trace's record, scale and x.
    const file = readFileSync(at(`line_${dx}.sgy`));
    expect(file.readInt16BE(3216)).toBe(200 * dx);
    const traces = [0, 1, 2, 3, 4, 5].map((trace) => file.subarray(3600 + 248 * trace));
    expect(traces.map((trace) => trace.readInt32BE(8))).toEqual([1, 1, 1, 2, 2, 2]);
    expect(traces.map((trace) => trace.readInt32BE(80) / Math.abs(trace.readInt16BE(70)))).toEqual(
      [0, 1, 2, 4, 5, 6].map((cell) => cell * dx),
    );
  }
});

test('a resumed run needs the inputs that still bear on it', async () => {
  const path = await save(at('start.nrrd'), new Float32Array(32), [8, 4], {
    spacing: [1, 1],
    origin: [-2, 0, 0],
  });
  const [context, inputs] = [await rig.context(), [{ path }]];
  const stop = new AbortController();
  const sweep = {
    context,
    vary: { far: [1, 2] },
    checkpoint: { path: at('part.zarr'), resume: true },
  };
  const onProgress = () => stop.abort(new Error('enough'));
  await expect(
    runJob(climb, { ...sweep, inputs, signal: stop.signal, onProgress }),
  ).rejects.toThrow('enough');
  await expect(runJob(climb, sweep)).rejects.toThrow('have yet to start');

  const placed = { ...climb, probes: { corner: { value: 'u', position: [1, 1] } } };
  const lone = { context, checkpoint: { path: at('placed.zarr'), resume: true } };
  await runJob(placed, { ...lone, inputs, steps: 1, requireConverged: false });
  await expect(runJob(placed, lone)).rejects.toThrow('origin is gone');
});

test("a member's file must not replace an input", async () => {
  const cells = cellsOf([8, 4], (x) => x);
  const each = [
    await save(at('kept.npy'), cells, [8, 4]),
    await save(at('kept_1.npy'), cells, [8, 4]),
  ];
  const sweep = { context: await rig.context(), vary: { rate: [1, 2] } };
  for (const name of ['kept_{rate}.npy', 'kept_{member}.npy']) {
    await expect(
      runJob(climb, { ...sweep, inputs: [{ path: each[1] }], outputs: [{ path: at(name) }] }),
    ).rejects.toThrow('kept_1.npy would destroy the input');
  }
  await expect(
    runEach(climb, { ...sweep, each, outputs: [{ path: at('{name}_{rate}.npy') }] }),
  ).rejects.toThrow('would destroy an input');
  expect((await load(each[1])).cells).toEqual([...cells]);
});
