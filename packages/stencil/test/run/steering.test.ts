import { openContext } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import { expect, test } from 'vitest';
import { createSimulation, explainStencil, runJob } from '../../src/index.js';
import { onEachBackend, rigOf } from '../rig/backends.js';
import { load } from '../rig/files.js';
import { temporaryFolder } from '../rig/folder.js';
import { posingAsGpu } from './posing-as-gpu.js';

/** Powers of two keep the cells exact, so that a plain loop has their bits on any backend. */
const cooling = {
  shape: [5, 3],
  steps: 500,
  params: { last: 9 },
  fields: { u: { init: 'x - 1 + 0.5 * y' }, v: { init: 0 } },
  update: 'v = pace; u = t % 8 == 7 ? 0.5 * u : u;',
  monitors: {
    most: { max: 'u' },
    least: { min: 'u' },
    total: { sum: '-u' },
    column: { min: 'x - t' },
    later: { sum: 'x - t' },
  },
  scalars: {
    pace: { init: 0.25, next: '0.1 + sqrt(most) / (3 - least) * fabs(total) * 1e-2' },
    elapsed: { init: 0, next: 'elapsed + pace + column * 1e-5 + later * 1e-6' },
  },
  every: 3,
  until: 'elapsed >= last',
  probes: { corner: { value: 'v', at: [0, 0] } },
};

function coolingByHand(last) {
  let [pace, elapsed, scale] = [0.25, 0, 1];
  const seen = [];
  for (let t = 0; t % 3 > 0 || elapsed < last; t++) {
    seen.push([t + 1, Math.fround(pace)]);
    if (t % 8 === 7) scale /= 2;
    elapsed = elapsed + pace + -t * 1e-5 + (30 - 15 * t) * 1e-6;
    pace = 0.1 + (Math.sqrt(4 * scale) / (3 + scale)) * (22.5 * scale) * 1e-2;
  }
  return { steps: seen.length, scalars: { pace, elapsed }, seen, scale };
}

const [NX, NY] = [12, 80];
const WELLS = { from: [1, 0], to: [1, 75], count: 6 };

/** Whole numbers again. Its twin shares a buffer with u, so that sources must copy it first. */
const feedback = {
  shape: [NX, NY],
  steps: 500,
  params: { last: 30 },
  fields: { u: { init: 'x * y % 11', boundary: 'wrap' }, twin: { init: 0 } },
  update: [{ repeat: 2, update: 'u = (int)(u(1,-2) + u(0,1) + bias) % 1009;' }, 'twin = u;'],
  sources: [{ field: 'u', ...WELLS, add: 'point + 1' }],
  monitors: { total: { sum: 'u' }, most: { max: 'u' } },
  scalars: {
    bias: { init: 0, next: 'total - most' },
    spent: { init: 0, next: 'spent + most / 1024' },
  },
  until: 'spent >= last',
  every: 1,
};

function feedbackByHand(last) {
  let u = Float32Array.from({ length: NX * NY }, (_, i) => ((i % NX) * Math.floor(i / NX)) % 11);
  let [twin, bias, spent, steps] = [u, 0, 0, 0];
  const at = (i, dx, dy) => u[(((i % NX) + dx) % NX) + NX * ((Math.floor(i / NX) + dy + NY) % NY)];
  for (; spent < last; steps++) {
    for (let round = 0; round < 2; round++)
      u = u.map((_, i) => (at(i, 1, -2) + at(i, 0, 1) + bias) % 1009);
    twin = u.slice();
    for (let point = 0; point < WELLS.count; point++) u[1 + 15 * point * NX] += point + 1;
    bias = u.reduce((sum, value) => sum + value) - Math.max(...u);
    spent += Math.max(...u) / 1024;
  }
  return { u, twin, result: { steps, scalars: { bias, spent } } };
}

const ON_DEVICE = 'scalars: advanced on the device, which does not wait for the host';
const at = temporaryFolder();

onEachBackend('scalars on the device', (rig) => {
  test('follow a plain loop, halt where until holds, and go on from there', async () => {
    const options = { context: await rig.context(), schedule: 'plain' };
    expect((await explainStencil(cooling, { context: options.context })).plan).toContain(ON_DEVICE);
    await using simulation = await createSimulation(cooling, options);
    for (const last of [9, 20.3]) {
      const { steps, scalars, seen, scale } = coolingByHand(last);
      await simulation.set({ last });
      expect(await simulation.step(400)).toMatchObject({ steps, scalars, stopped: 'until' });
      expect([...simulation.history('corner').values]).toEqual(seen.flat());
      expect((await simulation.read('u'))[14]).toBe(4 * scale);
    }
  });

  const FIELD_BYTES = 4 * NX * NY;
  const layouts = [
    ['in place', {}, { memory: 2.9 * FIELD_BYTES }, /updated in place/],
    ['in blocks', { maxBinding: 0.7 * FIELD_BYTES }, {}, /in 2 blocks/],
  ];
  test.for(rig.backend === 'opencl' ? layouts : layouts.slice(0, 1))(
    'halt with sources and an inner loop, %s',
    async ([, limits, settings, layout]) => {
      const options = { ...settings, context: (await rig.metered(limits)).context };
      const { plan } = await explainStencil(feedback, options);
      expect(plan).toEqual(expect.arrayContaining([ON_DEVICE, expect.stringMatching(layout)]));
      await using simulation = await createSimulation(feedback, { ...options, schedule: 'plain' });
      for (const last of [30, 33, 70.5]) {
        const { u, twin, result } = feedbackByHand(last);
        await simulation.set({ last });
        expect(await simulation.step(400)).toMatchObject(result);
        expect([await simulation.read('u'), await simulation.read('twin')]).toEqual([u, twin]);
      }
    },
  );

  test("are each member's own in a batch", async () => {
    const options = { context: await rig.context(), vary: { last: [20.3, 3, 9] } };
    expect((await explainStencil(cooling, options)).plan).toContain(ON_DEVICE);
    const { members } = await runJob(cooling, { ...options, outputs: [{ path: at('u.npy') }] });
    const expected = options.vary.last.map(coolingByHand);
    expect(members).toMatchObject(expected.map(({ steps, scalars }) => ({ steps, scalars })));
    expect((await load(at('u.npy'))).cells.filter((_, cell) => cell % 15 === 14)).toEqual(
      expected.map(({ scale }) => 4 * scale),
    );
  });

  test('take tables and functions of the step, and round to whole numbers', async () => {
    const wanted = Array.from({ length: 80 }, (_, t) => (t * t) % 7);
    const heater = {
      shape: [4],
      steps: 80,
      params: { rate: 0.1 },
      tables: { wanted },
      fields: { u: { init: 'x' } },
      update: 'u += power;',
      monitors: { top: { max: 'u' } },
      scalars: {
        power: { init: 0, next: 'ceil(wanted[t] + 9 * sin(rate * t) - top) + (int)(top / 2.5)' },
      },
    };
    const byHand = (rate) => {
      let [top, power] = [3, 0];
      for (let t = 0; t < 80; t++) {
        top += power;
        power = Math.ceil(wanted[t] + 9 * Math.sin(rate * t) - top) + Math.trunc(top / 2.5);
      }
      return { scalars: { power }, monitors: { top } };
    };
    const options = { context: await rig.context(), vary: { rate: [0.1, 0.37] } };
    expect((await explainStencil(heater, options)).plan).toContain(ON_DEVICE);
    expect((await runJob(heater, options)).members).toMatchObject(options.vary.rate.map(byHand));
  });

  test('take any function of a monitor, and the entries that it picks', async () => {
    const [gains, counts] = [
      [0.3, -1.7, 2.9, 0.1],
      [5, -3, 8],
    ];
    const fround = Math.fround;
    const cases = [
      ['pow(top, -0.35) + ldexp(top, (int)top % 3)', (top) => top ** -0.35 + top * 2 ** (top % 3)],
      ['gains[(int)top % 4] * counts[(int)top % 3]', (top) => gains[top % 4] * counts[top % 3]],
      [
        'degrees(top) + radians(top) + rsqrt(top)',
        (top) => (top * 180) / Math.PI + (top * Math.PI) / 180 + top ** -0.5,
      ],
      [
        'fmod(top, 2.75) + fdim(top, 40) + sign(9 - top)',
        (top) => (top % 2.75) + Math.max(top - 40, 0) + Math.sign(9 - top),
      ],
      ['isnan(sqrt(20 - top)) + 2 * signbit(30 - top)', (top) => (top > 20) + 2 * (top > 30)],
      [
        'floor((float)(top * 1234567.1)) - top * 1234567',
        (top) => Math.floor(fround(top * 1234567.1)) - top * 1234567,
      ],
      [
        'as_int((float)(top / 7)) % 1000',
        (top) => new Int32Array(Float32Array.of(top / 7).buffer)[0] % 1000,
      ],
      [
        '(double)((ulong)(top * 2e17) >> 50) + (uint)(top - 9)',
        (top) => Math.floor((top * 2e17) / 2 ** 50) + Math.max(0, top - 9),
      ],
    ];
    const names = cases.map((_, index) => `s${index}`);
    const stencil = {
      shape: [8],
      steps: 70,
      tables: { gains },
      functions: `constant int counts[] = {${counts}};`,
      fields: { u: { init: 'x == 7' }, v: { init: 0 } },
      update: `u += 1; v = ${names.map((name, x) => `x == ${x} ? ${name} : `).join('')} 0;`,
      monitors: { top: { max: 'u' } },
      scalars: Object.fromEntries(cases.map(([next], index) => [names[index], { init: 0, next }])),
      probes: { seen: { value: 'v', from: [0], to: [7], count: 8 } },
    };
    const options = { context: await rig.context(), schedule: 'plain' };
    await using simulation = await rig.run(stencil, options);
    expect((await explainStencil(stencil, options)).plan).toContain(ON_DEVICE);
    const expected = Array.from({ length: 70 }, (_, t) => [
      t + 1,
      ...cases.map(([, byHand]) => (t > 0 ? fround(byHand(t + 1)) : 0)),
    ]);
    expect([...simulation.history('seen').values]).toEqual(expected.flat());
  });

  // The sudden push makes rk45 reject some steps.
  const clocks = [
    { method: 'euler', step: '0.3 / fastest' },
    { method: 'rk45', tolerance: 1e-5 },
  ];
  test.for(rig.backend === 'opencl' ? clocks.slice(1) : clocks.slice(0, 1))(
    'end at the time of a clock, with the bits of a run in chunks: $method',
    async (clock) => {
      const burgers = {
        shape: [48, 40],
        fields: { u: { init: 'sin(0.2 * x) + 0.02 * y', boundary: 'wrap' } },
        time: { end: 30, ...clock },
        update: [
          { evolve: { u: '0.3 * laplace(u) - advect(u, u, 0) + (time > 11 && time < 13)' } },
        ],
        monitors: { fastest: { max: 'fabs(u)' }, change: { sum: 'fabs(u - old(u))' } },
      };
      const { plan } = await explainStencil(burgers, { context: await rig.context() });
      expect(plan.join()).toContain('advanced on the device');
      await using whole = await rig.run(burgers, { schedule: 'plain' });
      await using cut = await rig.run(burgers, { schedule: 'plain', chunk: [48, 20] });
      const [ours, theirs] = [await whole.run(), await cut.run()];
      expect(ours).toMatchObject({ time: 30, stopped: 'time', steps: theirs.steps });
      expect(ours.steps).toBeGreaterThan(64);
      expect(ours.monitors).toEqual(theirs.monitors);
      expect(await whole.read()).toEqual(await cut.read());
    },
  );
});

const rig = rigOf(opencl);

test("rk45 steers many fields, with a GPU's work-groups too", async () => {
  const names = ['a', 'b', 'c', 'd'];
  const decay = {
    shape: [600, 40],
    fields: Object.fromEntries(names.map((name) => [name, { init: '1 + x * y' }])),
    time: { end: 2 },
    update: [
      { evolve: Object.fromEntries(names.map((name, index) => [name, `-${index} * ${name}`])) },
    ],
  };
  await using context = await openContext({ backends: [posingAsGpu] });
  expect((await explainStencil(decay, { context })).plan).toContain(ON_DEVICE);
  await using simulation = await rig.run(decay, { context, schedule: 'plain' });
  expect((await simulation.read('d')).at(-1) / (1 + 599 * 39) / Math.exp(-6)).toBeCloseTo(1, 3);
});

test('the host advances scalars whose functions would take long to build', async () => {
  const planWith = async (next) => {
    const stencil = { ...cooling, scalars: { ...cooling.scalars, pace: { init: 0, next } } };
    return (await explainStencil(stencil, { context: await rig.context() })).plan.join();
  };
  const sines = (count, of) => `${'sin('.repeat(count)}${of}${')'.repeat(count)}`;
  expect(await planWith(`${sines(6, 'most')} + ${sines(9, '0.1 * t')}`)).toContain(ON_DEVICE);
  expect(await planWith(sines(7, 'most'))).toMatch(/waits for, since .* over 6 calls of .* sin/);
});

test("an inner loop's monitors are taken in a long run too", async () => {
  const stencil = {
    shape: [12, 8],
    steps: 100,
    tables: { w: [1, 2, 3] },
    fields: { u: { init: 'x' } },
    update: [
      { repeat: 2, update: 'u += 0 * s;', monitors: { inner: { max: 'w[t == 30 ? (int)u : 0]' } } },
    ],
    monitors: { most: { max: 'u' } },
    scalars: { s: { init: 0, next: 'most' } },
  };
  await expect(rig.run(stencil)).rejects.toThrow(/outside w/);
});
