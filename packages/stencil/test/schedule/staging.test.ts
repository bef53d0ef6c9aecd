/** Inputs that pass through rings in local memory, and what a GPU that has room for those is given. */
import { fileURLToPath } from 'node:url';
import { opencl } from '@halocline/opencl';
import { expect, test } from 'vitest';
import { explainStencil, loadStencil } from '../../src/index.js';
import { pipelineOf } from '../../src/codegen/streaming/pipeline.js';
import { loadModel } from '../../src/job/load.js';
import { fusionOf } from '../../src/plan/fusion.js';
import { makePass } from '../../src/plan/pass.js';
import { tilingOf, exchangeReach, firstTile } from '../../src/plan/tiling.js';
import { estimateAll } from '../../src/tune/estimate.js';
import { Trial } from '../../src/runtime/trial/trial.js';
import { packed } from '../../src/plan/packing.js';
import { rigOf } from '../rig/backends.js';
import { streamingWith } from '../rig/schedules.js';

const rig = rigOf(opencl);
const staged = (changes) =>
  streamingWith({ steps: 1, reload: true, staging: 1, stageAll: true, ...changes });

const wave = (shape, boundary) => ({
  shape,
  steps: 3,
  fields: {
    u: { type: 'i32', init: 'x * (y + 2) + z', boundary },
    before: { type: 'i32' },
    speed: { type: 'u8', init: '(x + y + z) % 3' },
  },
  update: `u = (speed * (u(-2,0,0) + u(1,1,0) + u(0,-2,1) + u(0,0,-2)) - before) % 1009;
    before = u(0,0,0);`,
});

const weighted = {
  shape: [28, 13, 4],
  steps: 2,
  fields: {
    u: { type: 'i32', init: 'x * y + z', boundary: 'wrap' },
    v: { type: 'i32', boundary: 'wrap' },
    weight: { type: 'i32', init: '1 + (x + y) % 3' },
  },
  update: ['v = u(-1,0,0) + u(1,1,0);', 'u = weight * (v(-1,-2,0) + v(1,1,0));'],
};

test.each([
  [
    'a last tile that owns more than a stride',
    weighted,
    { lanes: 2, rows: 2, group: [16, 8], alignTiles: true },
    {},
  ],
  ['zeros from the ring', wave([28, 11, 9], 0), { lanes: 2, recall: true }, { slices: [2, 2, 1] }],
  [
    'a row that ends within a copy',
    wave([27, 11, 9], 0),
    { steps: 2, group: [7, 9], staging: 3 },
    {},
  ],
  ['other rules', wave([28, 11, 9], { x: 5, y: 0, z: 'mirror' }), { stageAll: false }, {}],
])('a staged launch has the bits of the plain one, with %s', async (_, stencil, settings, cuts) => {
  await using plain = await rig.run(stencil, { schedule: 'plain', checkFinite: false });
  const schedule = staged({ group: [4, 4], ...settings });
  await using fast = await rig.run(stencil, { schedule, checkFinite: false, ...cuts });
  expect(await fast.read()).toEqual(await plain.read());
});

/** Its inner difference is a shared term, so even one step leaves margins. */
const nested = {
  shape: [38, 21, 7],
  steps: 4,
  order: 4,
  fields: {
    u: {
      init: 'random(0)',
      boundary: { 'x-': 'reflect', 'x+': 0, y: 'mirror', 'z-': 0, 'z+': 'reflect' },
    },
    w: { init: 'random(1)', boundary: { x: 'nearest', 'y-': 0, 'y+': 'reflect', z: 3 } },
  },
  update: 'u += 0.1 * ddy(w * (ddx(u * w) + ddy(u) + ddz(u)));',
  sources: [{ field: 'u', from: [0, 0, 1], to: [18, 20, 5], count: 3, add: 'point + t' }],
  monitors: { total: { sum: 'u' } },
};

test.each([
  [
    'shared terms, every rule that a ring holds, and a monitor',
    nested,
    { shareTerms: true, staging: 2 },
    {},
  ],
  ['fused steps, in chunks', wave([28, 21, 9], 'nearest'), { steps: 2 }, { slices: [1, 2, 1] }],
])('producers leave the bits as they are, with %s', async (_, stencil, settings, cuts) => {
  const schedule = staged({ lanes: 2, group: [16, 10], producers: true, ...settings });
  const { sweeps } = await explainStencil(stencil, { context: await rig.context(), schedule });
  expect(JSON.stringify(sweeps)).toContain('if (!is_producer)');
  await using plain = await rig.run(stencil, { schedule: 'plain', checkFinite: false });
  await using fast = await rig.run(stencil, { schedule, checkFinite: false, ...cuts });
  expect(await fast.read()).toEqual(await plain.read());
  expect((await fast.run()).monitors).toEqual((await plain.run()).monitors);
});

test('with no ring, a shared term takes the nearest cells from its clamped loads', async () => {
  const fields = { ...nested.fields, w: { init: 'random(1)', boundary: 'nearest' } };
  const stencil = { ...nested, fields, sources: [], monitors: {} };
  const schedule = streamingWith({ steps: 1, lanes: 2, group: [16, 12], shareTerms: true });
  await using plain = await rig.run(stencil, { schedule: 'plain' });
  await using fast = await rig.run(stencil, { schedule, slices: [1, 2, 1] });
  expect(await fast.read()).toEqual(await plain.read());
});

test.each([
  ['a ring', staged({ lanes: 2 })],
  ['loads of single cells', streamingWith({ steps: 1, lanes: 1, reload: true })],
])('a shared term finds the images of other rules through %s', async (_, loading) => {
  const rules = {
    u: { 'x-': 'odd', 'x+': { gradient: 0.3 }, 'y-': 'odd-mirror', 'y+': 0, z: { odd: 0.7 } },
    w: { x: 'fixed', 'y-': { value: '0.1 * z' }, 'y+': 'mirror', z: 'reflect' },
  };
  const fields = {
    u: { init: 'random(0)', boundary: rules.u },
    w: { init: 'random(1)', boundary: rules.w },
  };
  const stencil = { ...nested, fields, sources: [], monitors: {} };
  const schedule = { ...loading, group: [16, 10], shareTerms: true };
  await using plain = await rig.run(stencil, { schedule: 'plain' });
  await using fast = await rig.run(stencil, { schedule });
  expect(await fast.read()).toEqual(await plain.read());
});

test("a face's value that follows a wrapped axis is the same where terms may be shared", async () => {
  const stencil = {
    shape: [70, 7],
    steps: 2,
    order: 4,
    fields: { u: { init: 'random(0)', boundary: { x: 'wrap', y: { gradient: '0.1 * x' } } } },
    update: 'u += 0.02 * laplace(u * u - laplace(u));',
  };
  const schedule = { kind: 'tiles', steps: 1, tile: [64, 1], shareTerms: true };
  await using plain = await rig.run(stencil, { schedule: 'plain' });
  await using fast = await rig.run(stencil, { schedule });
  expect(await fast.read()).toEqual(await plain.read());
});

test('rules that a ring holds cost a shared term no select', async () => {
  const schedule = staged({ lanes: 2, group: [16, 10], shareTerms: true });
  const selectsWith = async (boundary) => {
    const fields = { u: { boundary, pad: 2 }, w: { boundary } };
    const model = await loadModel({ ...nested, fields, sources: [] });
    const pass = makePass(model, fusionOf(model).sweeps[0], 1);
    const { terms } = pipelineOf(model, pass, schedule);
    return terms.filter(({ node }) => node?.operator === 'select').length;
  };
  for (const rule of [0, 'nearest', 'reflect', 'mirror']) expect(await selectsWith(rule)).toBe(0);
  expect(await selectsWith(1)).toBeGreaterThan(0);
});

test('a trial finds the layers of a packed field in a corner of the grid', async () => {
  const model = packed(
    await loadModel({
      shape: [1020, 1200],
      fields: { u: { boundary: 0, pad: 2 }, memory: { within: 'y' } },
      update: 'memory += u(0,1); u += memory;',
    }),
  );
  const context = await rig.context();
  const task = {
    model,
    sweep: fusionOf(model).sweeps[0],
    device: context.device,
    size: model.shape,
    rounds: 1,
  };
  const trial = new Trial(context, task);
  expect(await trial.agreesWithPlain(await trial.build(staged({})))).toBe(true);
  trial.close();
});

const ROOMY = { type: 'gpu', computeUnits: 100, hasAsyncCopies: true, mostLocalArrays: 200_000 };

async function gpuWith(traits) {
  const { device: cpu } = await rig.context();
  return {
    ...{ ...cpu, ...traits, subgroupSize: 32 },
    limits: { ...cpu.limits, localMemory: 49152, maxWorkGroupSize: 1024 },
    capabilities: { ...cpu.capabilities, subgroupShuffle: true },
  };
}

test('elastic waves take one launch for a step, whose tiles share no sector of memory', async () => {
  const device = await gpuWith(ROOMY);
  const file = fileURLToPath(new URL('../../../../kernels/elastic.yaml', import.meta.url));
  const model = await loadModel(file, { shape: [472, 472, 472] });
  const [sweep] = fusionOf(model).sweeps;
  const [{ schedule }] = estimateAll({ model, sweep, device, size: model.shape, rounds: 1 });
  expect(schedule).toMatchObject({ splitStages: false, staging: expect.any(Number) });
  const pass = makePass(model, sweep, 1);
  const { x } = tilingOf(model, pass, schedule, exchangeReach(model, pass, true));
  expect([(firstTile(x, 0) + x.margins[0]) % 8, x.stride % 8]).toEqual([0, 0]);
});

const BARE = { type: 'gpu', computeUnits: 100, ignoresPrefetch: true };

test.each([
  [8, 'with rings', ROOMY, { shareTerms: true }],
  [8, 'without', BARE, { storeTerms: 1 }],
  [14, 'without', BARE, { storeTerms: 1 }],
])(
  'nested derivatives of order %i between odd faces are not left to the plain schedule, %s',
  async (order, _, traits, way) => {
    const file = fileURLToPath(
      new URL('../../../../apps/bench/stencils/tilted.yaml', import.meta.url),
    );
    const { definition } = await loadStencil(file);
    const { p, q } = definition.fields;
    const fields = {
      ...definition.fields,
      p: { ...p, boundary: 'odd' },
      q: { ...q, boundary: 'odd' },
    };
    const model = await loadModel({ ...definition, order, fields, sources: [] });
    const [sweep] = fusionOf(model).sweeps;
    const task = { model, sweep, device: await gpuWith(traits), size: model.shape, rounds: 1 };
    expect(estimateAll(task)[0].schedule).toMatchObject({ kind: 'streaming', ...way });
  },
);
