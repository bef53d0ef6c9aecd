import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { writeEntry } from '@halocline/core/internal';
import { opencl } from '@halocline/opencl';
import { beforeEach, expect, test, vi } from 'vitest';
import { explainStencil, tuneStencil } from '../../src/index.js';
import { loadModel } from '../../src/job/load.js';
import { fusionOf } from '../../src/plan/fusion.js';
import { generateKernel } from '../../src/codegen/generate.js';
import { packed } from '../../src/plan/packing.js';
import { passesOf } from '../../src/plan/passes.js';
import { workloadsOf } from '../../src/plan/planner.js';
import { targetOf } from '../../src/runtime/planning.js';
import { measureBandwidth } from '../../src/runtime/trial/bandwidth.js';
import { chooseSchedule } from '../../src/tune/choose.js';
import { closingOf } from '../../src/tune/closing.js';
import { estimateAll } from '../../src/tune/estimate.js';
import { winnerOfHeat } from '../../src/tune/heat.js';
import { Trial } from '../../src/runtime/trial/trial.js';
import { onEachBackend, rigOf } from '../rig/backends.js';
import { temporaryFolder } from '../rig/folder.js';
import { streamingWith } from '../rig/schedules.js';

const rig = rigOf(opencl);
const pathTo = temporaryFolder();
beforeEach(({ task }) => void vi.stubEnv('HALOCLINE_CACHE_DIR', pathTo(task.id)));

const heat = (rate, more = {}) => ({
  shape: { x: 300, y: 200 },
  steps: 4,
  fields: { u: { boundary: 'reflect' } },
  update: `u += ${rate} * (u(-1,0) + u(1,0) + u(0,-1) + u(0,1) - 4 * u);`,
  ...more,
});

async function taskOf(definition, device) {
  const model = await loadModel(definition);
  return {
    model,
    sweep: fusionOf(model).sweeps[0],
    device,
    size: model.shape,
    rounds: model.run.rounds,
  };
}

async function gpuWith(more, subgroupShuffle) {
  const { device: cpu } = await rig.context();
  return {
    ...cpu,
    ...more,
    type: 'gpu',
    computeUnits: 80,
    limits: { ...cpu.limits, localMemory: 32768, maxWorkGroupSize: 256 },
    capabilities: { ...cpu.capabilities, subgroupShuffle },
  };
}

const scheduleOf = async (definition) =>
  (await explainStencil(definition, { context: await rig.context() })).sweeps[0].schedule;

test('a tuned schedule serves other params and nearby sizes, until its entry is damaged', async ({
  task,
}) => {
  expect(await scheduleOf(heat(0.1))).toEqual({ kind: 'plain' });
  const { sweeps } = await tuneStencil(heat(0.1), { context: await rig.context(), seconds: 0.01 });
  expect(sweeps[0].wrong).toEqual([]);

  // Which schedule wins depends on timing, so the test puts one in its place.
  const [entry] = readdirSync(pathTo(task.id, 'schedules')).map((name) =>
    pathTo(task.id, 'schedules', name),
  );
  expect(await scheduleOf(heat(0.1))).toEqual(sweeps[0].schedule);
  const planted = { kind: 'tiles', steps: 2, tile: [56, 1] };
  const key = { directory: pathTo(task.id), section: 'schedules', hash: basename(entry) };
  await writeEntry(key, Buffer.from(JSON.stringify({ schedule: planted })));
  expect(await scheduleOf(heat(0.2, { shape: { x: 290, y: 190 } }))).toEqual(planted);
  expect(await scheduleOf(heat(0.1, { shape: { x: 100, y: 200 } }))).toEqual({ kind: 'plain' });

  for (const damaged of [
    '{"schedule":{"kind":"til',
    'null',
    '{"schedule":{"kind":"tiles"}}',
    '{"schedule":{"kind":"tiles","steps":0,"tile":[8,1]}}',
  ]) {
    await writeEntry(key, Buffer.from(damaged));
    expect(await scheduleOf(heat(0.1)), damaged).toEqual({ kind: 'plain' });
  }
});

test('a trial tells a kernel with another answer from the plain one', async () => {
  const context = await rig.context();
  const schedule = { kind: 'tiles', steps: 2, tile: [64, 1] } as const;
  const [trial, other] = await Promise.all(
    [0.1, 0.1000001].map(
      async (rate) => new Trial(context, await taskOf(heat(rate), context.device)),
    ),
  );
  expect(await trial.agreesWithPlain(await trial.build(schedule))).toBe(true);
  expect(await trial.agreesWithPlain(await other.build(schedule))).toBe(false);
  trial.close();
  other.close();
});

test.each([
  [50, 'gpu', true],
  [2000, 'gpu', false],
  [2000, 'cpu', true],
])('steps fuse past %i scattered sources on a %s: %s', async (count, type, fuses) => {
  const wells = Array.from({ length: count }, (_, point) =>
    [37, 101, 211].map((stride) => (point * stride + (point >> 8)) % 256),
  );
  const model = await loadModel({
    shape: [256, 256, 256],
    steps: 1000,
    tables: { wells },
    fields: { u: { boundary: 0 } },
    update: 'u += 0.1 * laplace(u);',
    sources: [{ field: 'u', at: 'wells', add: 1 }],
  });
  const device = type === 'gpu' ? await gpuWith({}, false) : (await rig.context()).device;
  const target = targetOf({ device }, model, { limits: { device: Infinity, host: Infinity } });
  const [[sweep, workload]] = workloadsOf(target);
  const rated = estimateAll({ ...workload, model, sweep, device });
  expect(rated.some(({ schedule }) => schedule.steps > 1)).toBe(fuses);
});

test('a trial times sources that ride, and those that follow a march of one step', async () => {
  const context = await rig.context();
  const sources = [{ field: 'u', from: [3, 4], to: [290, 190], count: 9, add: 'u + point' }];
  const trial = new Trial(context, await taskOf(heat(0.1, { sources }), context.device));
  for (const [steps, launches] of [
    [1, 2],
    [2, 1],
  ]) {
    const built = await trial.build(streamingWith({ steps }));
    expect(built.passes).toHaveLength(launches);
    expect(await trial.agreesWithPlain(built)).toBe(true);
    expect(await trial.time(built)).toBeGreaterThan(0);
  }
  trial.close();
});

test.each([[[2 ** 21]], [[2000, 1000]], [[128, 128, 128]]])(
  'a trial on slices of %j cells passes a kernel with a packed field',
  async (shape) => {
    const context = await rig.context();
    const fields = { u: { pad: 5, boundary: 0 }, memory: { within: 'xyz'[shape.length - 1] } };
    const update = 'memory = 0.5 * memory + ddx(u); u += memory;';
    const model = packed(await loadModel({ shape, steps: 4, fields, update }));
    const task = { model, sweep: fusionOf(model).sweeps[0], size: model.shape, rounds: 4 };
    const trial = new Trial(context, { ...task, device: context.device });
    const built = await trial.build({ kind: 'tiles', steps: 1, tile: [64, 1] });
    expect(await trial.agreesWithPlain(built).finally(() => trial.close())).toBe(true);
  },
);

test.each([
  ['with shuffles', { subgroupSize: 32 }, true],
  ['without', {}, false],
])(
  'on a GPU %s, a long run fuses steps, and one with a break after each step does not',
  async (_, more, subgroupShuffle) => {
    const device = await gpuWith(more, subgroupShuffle);
    const task = await taskOf(heat(0.1, { shape: { x: 9000, y: 9000 }, steps: 1000 }), device);
    const [{ schedule }] = estimateAll(task);
    expect(schedule).toMatchObject({ kind: 'streaming', shuffle: subgroupShuffle });
    expect(schedule.steps).toBeGreaterThan(3);
    const [pass] = passesOf(task.model, task.sweep, schedule, schedule.steps);
    expect(generateKernel(task.model, pass, schedule, device).source).toContain(
      'kernel void stream',
    );
    expect(
      estimateAll({ ...task, unbroken: 1 }).every((rated) => (rated.schedule.steps ?? 1) === 1),
    ).toBe(true);
  },
);

/** A device on which each schedule takes so many times as long as expected. */
async function heatWith(task, slownessOf) {
  const estimated = estimateAll(task);
  const tried = [];
  const build = async (schedule) => {
    tried.push(schedule);
    const { seconds } = estimated.find((rated) => rated.schedule === schedule);
    return { spilledBytes: 0, time: async () => seconds * slownessOf(schedule) };
  };
  const winner = await winnerOfHeat(task, estimated, { build }, 1);
  return { favourite: estimated[0].schedule, winner: winner?.schedule, tried };
}

const wave = (steps) => ({
  shape: [400, 400, 400],
  steps,
  order: 8,
  fields: { u: { boundary: 0 }, before: {}, c: { init: '0.1 * x / nx' } },
  update: 'u += u - before + c * laplace(u); before = u(0,0,0);',
});

test('a heat goes on to leaner work-items where large ones prove slow, and only there', async () => {
  const task = await taskOf(wave(200), await gpuWith({ subgroupSize: 32 }, true));
  const cellsOf = ({ lanes, rows }) => lanes * rows;
  const expected = await heatWith(task, () => 1);
  expect([expected.winner, expected.tried.length]).toEqual([expected.favourite, 4]);
  expect(Math.min(...expected.tried.map(cellsOf))).toBeGreaterThan(2);
  const { winner } = await heatWith(task, (schedule) => (cellsOf(schedule) > 2 ? 5 : 1));
  expect(cellsOf(winner)).toBe(2);
});

test('a choice that was not timed does not keep a later run from its heat', async () => {
  const task = await taskOf(wave(200), await gpuWith({ subgroupSize: 32 }, true));
  const tried = [];
  const build = async (schedule) => {
    const seconds = tried.push(schedule) === 2 ? 1e-9 : 1;
    return { spilledBytes: 0, time: async () => seconds };
  };
  const untimed = await chooseSchedule(task);
  const winner = await chooseSchedule(task, { build });
  expect([untimed, winner]).toEqual(tried.slice(0, 2));
  expect([await chooseSchedule(task, { build }, 2), await chooseSchedule(task)]).toEqual([
    winner,
    winner,
  ]);
  expect(tried).toHaveLength(4);
});

test('on a CPU, a long run finds out whether stores that bypass the cache are slow', async () => {
  const { device: own } = await rig.context();
  const limits = { ...own.limits, localMemory: 2 ** 19 };
  const device = { ...own, computeUnits: 2, cacheSize: 2 ** 25, limits };
  const task = await taskOf(wave(200), device);
  const bypasses = (schedule) => {
    const [pass] = passesOf(task.model, task.sweep, schedule, schedule.steps);
    return generateKernel(task.model, pass, schedule, device).source.includes('BYPASSING');
  };
  expect(bypasses((await heatWith(task, () => 1)).winner)).toBe(true);
  expect(bypasses((await heatWith(task, (each) => (bypasses(each) ? 2 : 1))).winner)).toBe(false);
  expect((await heatWith(await taskOf(wave(2), device), () => 1)).tried).toEqual([]);
});

test('rounds left over before a monitor deepen a launch, unless it would run out of registers', async () => {
  const device = await gpuWith({ subgroupSize: 32 }, true);
  const task = await taskOf(heat(0.1, { shape: { x: 9000, y: 9000 }, steps: 1000 }), device);
  const [{ schedule }] = estimateAll(task);
  const closing = (steps, rounds) =>
    closingOf({ ...task, rounds }, { ...schedule, steps }, { kept: [] })?.schedule;
  expect(closing(6, 7)).toMatchObject({ steps: 7 });
  expect(closing(20, 39)).toBeUndefined();
  expect(closing(20, 19)).toMatchObject({ steps: 19 });
});

test.each([
  [{ kind: 'tiles', steps: 1.5, tile: [8, 1] }, 'steps'],
  [{ kind: 'tiles', steps: 2, splitStages: true, tile: [8, 1] }, 'splitStages'],
  [{ kind: 'streaming', steps: 2 }, 'lanes'],
  [{ kind: 'fastest' }, 'kind'],
])('the schedule %j is refused by name', async (schedule, cause) => {
  const explained = explainStencil(heat(0.1), { context: await rig.context(), schedule });
  await expect(explained).rejects.toMatchObject({
    name: 'ScheduleError',
    message: expect.stringContaining(cause),
  });
});

onEachBackend('the bandwidth', (own) => {
  test('comes from a kernel that the device can run', async () => {
    const bandwidth = await measureBandwidth(await own.context(), 2 ** 22);
    expect([bandwidth > 0, Number.isFinite(bandwidth)]).toEqual([true, true]);
  });
});
