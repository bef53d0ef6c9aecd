import { opencl } from '@halocline/opencl';
import { expect, test } from 'vitest';
import {
  checkStencil,
  createSimulation,
  explainStencil,
  runJob,
  type StencilDefinition,
} from '../../src/index.js';
import { onEachBackend, rigOf } from '../rig/backends.js';
import { cellsOf, columnOf, largestDifference, valuesOf } from '../rig/cells.js';
import { load } from '../rig/files.js';
import { temporaryFolder } from '../rig/folder.js';

const exact = rigOf(opencl);
const at = temporaryFolder();

test.each([
  ['euler', 1],
  ['ssp-rk3', 3],
  ['rk4', 4],
  ['rk45', 5],
] as const)(
  '%s is of order %i, with walls and rates that follow the time',
  async (method, order) => {
    // u = exp(sin t) in every cell. Each cell sees the other, and a wall of each field.
    const wall = { value: 'exp(sin(time))' };
    const stencil: StencilDefinition = {
      shape: [2],
      params: { h: 0.1 },
      time: { end: 2, step: 'h', method, ...(method === 'rk45' && { tolerance: 1 }) },
      fields: { u: { type: 'f64', init: 1, boundary: wall }, w: { type: 'f64', boundary: wall } },
      update: [{ evolve: { u: 'cos(time) * (u(-1) + u(1) + w(-1) + w(1)) / 3' } }],
      monitors: { error: { max: 'fabs(u - exp(sin(time)))' } },
    };
    await using simulation = await exact.run(stencil, { params: { h: 1 / 16 } });
    const coarse = simulation.monitors.error!;
    await simulation.set({ h: 1 / 32 });
    await simulation.restart();
    await simulation.run();
    expect(Math.log2(coarse / simulation.monitors.error!)).toBeCloseTo(order, 0);
    expect(Math.abs((await valuesOf(simulation))[0]! - Math.exp(Math.sin(2)))).toBeCloseTo(
      simulation.monitors.error!,
      13,
    );
  },
);

const MODE = 'sinpi(x / 16.0)';

/** A sine mode between fixed ends, and a count of the time that other entries have seen. */
const cooling = (time, more = {}): StencilDefinition => ({
  shape: [17],
  params: { alpha: 1 },
  time,
  fields: { u: { init: MODE, boundary: 'fixed' }, elapsed: {} },
  update: [{ evolve: { u: 'alpha * laplace(u)' } }, 'elapsed += dt;'],
  monitors: { peak: { max: 'u' }, now: { max: 'time' } },
  ...more,
});

const cooled = (time: number) =>
  cellsOf(
    [17],
    (x) => Math.sin((Math.PI * x) / 16) * Math.exp(time * (2 * Math.cos(Math.PI / 16) - 2)),
  );

onEachBackend('a run with time', (rig) => {
  test.each([
    ['a fixed step', { end: 10, step: 0.3 }, 34],
    ['a step that divides the end', { end: 2.1, step: 0.3 }, 7],
    [
      'a step that follows a monitor',
      { end: 10, step: '0.2 / peak', method: 'ssp-rk3' },
      undefined,
    ],
  ])('ends exactly there, with %s', async (_, time, steps) => {
    await using simulation = await rig.run(cooling(time));
    const result = await simulation.run();
    expect(result).toMatchObject({
      stopped: 'time',
      time: time.end,
      converged: true,
      ...(steps && { steps }),
    });
    expect(largestDifference(await valuesOf(simulation), cooled(time.end))).toBeLessThan(1e-4);
    expect((await valuesOf(simulation, 'elapsed'))[0]! / time.end).toBeCloseTo(1, 5);
    expect(result.monitors.now! / time.end).toBeCloseTo(1, 6);
    expect(columnOf(simulation, 'monitors', 'time')).toEqual([time.end]);
  });
});

test('a step that is set takes effect at once, and a cap is no end', async () => {
  const stencil = cooling({ end: 3, step: 'dt' }, { params: { alpha: 1, dt: 0.25 } });
  await using simulation = await createSimulation(stencil, {
    context: await exact.context(),
    tune: 'never',
  });
  expect(await simulation.step(4)).toMatchObject({ stopped: 'steps', time: 1 });
  await simulation.set({ dt: 0.45 });
  expect(await simulation.run()).toMatchObject({ steps: 9, time: 3 });
  expect((await valuesOf(simulation, 'elapsed'))[0]).toBeCloseTo(3, 6);
  await expect(runJob(stencil, { context: await exact.context(), steps: 2 })).rejects.toThrow(
    /reach time 0.5, not 3/,
  );
});

test('a step that follows a monitor heeds what a program writes', async () => {
  const stencil = cooling({ end: 10, step: '0.2 / peak', method: 'ssp-rk3' });
  await using simulation = await createSimulation(stencil, {
    context: await exact.context(),
    tune: 'never',
  });
  await simulation.write('u', [4], { origin: [8], size: [1] });
  expect((await simulation.step()).time).toBe(0.05);
});

test('a step that is too long says what to do', async () => {
  await expect(exact.run(cooling({ end: 500, step: 2 }))).rejects.toThrow(
    /u turned[^]*Leave out step/,
  );
});

test('rk45 follows a field that sets out from 0 late, and stops at a pole', async () => {
  const stencil = {
    shape: [1],
    time: { end: 3 },
    params: { growth: 0 },
    fields: { u: {} },
    update: [{ evolve: { u: '(time > 1) + growth * u * u' } }],
  };
  await using simulation = await exact.run(stencil);
  expect((await valuesOf(simulation))[0]).toBeCloseTo(2, 3);
  // Now u is tan(time - 1).
  await simulation.set({ growth: 1 });
  await simulation.restart();
  await expect(simulation.run()).rejects.toThrow(/No step is short enough.* at time 2\.57/);
});

/** Stiff enough for steps to be rejected, with narrowing, a gradient and a sample. */
const rough = (time): StencilDefinition => ({
  shape: [20, 12],
  order: time.step ? 4 : 2,
  params: { alpha: 1 },
  time,
  fields: {
    u: {
      init: 'random(0)',
      boundary: { x: 'wrap', 'y-': { value: 'sin(time)' }, 'y+': { gradient: 0.1 } },
    },
    dye: { init: 'x', boundary: 'reflect', reach: 2 },
  },
  update: [{ evolve: { u: 'alpha * laplace(u)' } }, 'dye = sample(dye, x - sin(u), y + 0.5) + dt;'],
  monitors: { change: { max: 'fabs(u - old(u))' } },
});

test.each([[{ end: 12 }], [{ end: 11, step: '0.15 / alpha', method: 'euler' }]])(
  'chunks, batches and resumes give the same bits under %j',
  async (time) => {
    const context = await exact.context();
    let runs = 0;
    const run = async (options) => {
      const paths = ['u', 'dye'].map((name) => ({
        name,
        path: at(`${name}${time.end}-${runs++}.npy`),
      }));
      const result = await runJob(rough(time), {
        context,
        tune: 'never',
        outputs: paths,
        ...options,
      });
      return {
        result,
        fields: await Promise.all(paths.map(async ({ path }) => [...(await load(path)).cells])),
      };
    };
    const [alone, other] = [await run({}), await run({ params: { alpha: 2 } })];
    expect(other.result.steps).toBeGreaterThan(alone.result.steps);
    expect((await run({ chunk: [8, 5] })).fields).toEqual(alone.fields);

    const batch = await run({ vary: { alpha: [1, 2] } });
    expect(batch.fields).toEqual(
      alone.fields.map((cells, field) => [...cells, ...other.fields[field]!]),
    );
    const outcomes = [alone, other].map(({ result: { steps, monitors } }) => ({
      steps,
      monitors,
      time: time.end,
    }));
    expect(batch.result.members).toMatchObject(outcomes);

    const path = at(`state${time.end}`);
    await run({ checkpoint: { path }, steps: alone.result.steps - 3, requireConverged: false });
    const resumed = await run({ checkpoint: { path, resume: true } });
    expect(resumed.fields).toEqual(alone.fields);
    expect(resumed.result).toMatchObject({ ...outcomes[0], resumedFrom: alone.result.steps - 3 });
  },
);

test('fused steps give the bits of plain ones', async () => {
  const { fields, ...rest } = rough({ end: 0.6, step: 0.07, method: 'euler' });
  const stencil = {
    ...rest,
    fields: { u: fields.u! },
    update: [{ evolve: { u: 'ddx_backward(ddx_forward(u)) + d2y(u) - advect(u, u, time)' } }],
  };
  await using plain = await exact.run(stencil, { schedule: 'plain' });
  await using fused = await exact.run(stencil, {
    schedule: { kind: 'tiles', steps: 2, tile: [32, 1] },
  });
  expect(await valuesOf(fused)).toEqual(await valuesOf(plain));
});

test('explain says what the equation became', async () => {
  const { derivations, stages, steps } = await explainStencil(
    cooling({ end: 1, step: 0.3 }, { order: 4 }),
    { context: await exact.context() },
  );
  expect([stages, steps]).toEqual([5, 4]);
  expect(derivations).toEqual([
    'laplace: order 4, weights -0.08333 1.333 -2.5 1.333 -0.08333 on cells -2..2; narrower beside walls',
    'time: to 1, in steps of 0.3',
    'evolve: rk4, in 4 stages',
  ]);
});

test('a field that lives in the padding is 0 elsewhere in every stage of the method', async () => {
  await using simulation = await exact.run({
    shape: [4],
    time: { end: 1, step: 1 },
    fields: { u: { pad: 2 }, psi: { within: 'x', boundary: 0 } },
    update: [{ evolve: { u: 'psi(-1)', psi: 1 } }],
  });
  expect(await valuesOf(simulation)).toEqual([0.5, 0, 0, 0]);
});

test('a sample with no reach cannot be cut', async () => {
  const stencil = {
    shape: [64],
    fields: { u: { boundary: 'wrap' } },
    update: 'u = sample(u, x + u);',
  } as const;
  await expect(exact.run(stencil, { chunk: [16] })).rejects.toThrow(/fields\.u\.reach/);
});

test.each([
  [cooling(undefined, { monitors: {} }), /evolve needs to know how far to go/],
  [cooling({ end: 1, method: 'rk4' }), /rk4 needs a step/],
  [cooling({ end: 1, step: 0.1, tolerance: 1e-3 }), /follows no tolerance/],
  [cooling({ end: 1, step: '-alpha' }), /step must be positive/],
  [cooling({ end: 0 }), /end must be positive/],
  [cooling({ end: 1 }, { update: 'u += dt;' }), /time needs a step/],
  [cooling({ end: 1 }, { update: [{ evolve: { v: 1 } }] }), /there is no field v/],
  [cooling({ end: 1 }, { update: [{ repeat: 2, update: [{ evolve: { u: 1 } }] }] }), /inner loop/],
])('refuses the time %#', async (stencil, message) => {
  await expect(checkStencil(stencil)).rejects.toThrow(message);
});
