import { opencl } from '@halocline/opencl';
import { expect, test } from 'vitest';
import { checkStencil, type StencilDefinition } from '../../src/index.js';
import { cellWeights, SCHEMES } from '../../src/language/operators/schemes.js';
import { onEachBackend, rigOf } from '../rig/backends.js';
import { cellsOf, largestDifference, valuesOf } from '../rig/cells.js';

const exact = rigOf(opencl);

/** A stencil that stores each expression in a field of its name. */
const storing = (expressions: Record<string, string>, more, type = 'f32'): StencilDefinition => ({
  ...more,
  fields: {
    ...more.fields,
    ...Object.fromEntries(Object.keys(expressions).map((name) => [name, { type }])),
  },
  update: Object.entries(expressions)
    .map(([name, text]) => `${name} = ${text};`)
    .join('\n'),
});

// Tables 1 and 2 of Fornberg (1988), from the middle outwards.
test.each([
  ['first', 4, [0, 4 / 5, -1 / 5, 4 / 105, -1 / 280]],
  ['second', 2, [-5 / 2, 4 / 3, -1 / 12]],
  ['second', 4, [-205 / 72, 8 / 5, -1 / 5, 8 / 315, -1 / 560]],
  ['forward', 4, [1225 / 1024, -245 / 3072, 49 / 5120, -5 / 7168]],
] as const)("the weights of %s at radius %i are Fornberg's", (scheme, radius, half) => {
  const weights = cellWeights(SCHEMES[scheme], radius).slice(-half.length);
  expect(largestDifference(weights, half)).toBeLessThan(1e-14);
});

test.each([2, 4, 8, 16])('at order %i, errors fall by that power of the spacing', async (order) => {
  // Each is of sin(X + 2 Y), on a grid with half the spacing along y.
  const cases = {
    first: ['ddy(u)', (a) => 2 * Math.cos(a), order],
    ahead: ['ddx_forward(u)', (a, h) => Math.cos(a + h / 2), order],
    behind: ['ddy_backward(u)', (a, h) => 2 * Math.cos(a - h / 2), order],
    second: ['laplace(u)', (a) => -5 * Math.sin(a), order],
    carried: ['advect(u, 3, -1)', (a) => Math.cos(a), order - 1],
    flux: ['div_grad(2 + u, u)', (a) => 5 * (Math.cos(2 * a) - 2 * Math.sin(a)), 2],
  } as const;
  const expressions = Object.fromEntries(
    Object.entries(cases).map(([name, [text]]) => [name, text]),
  );
  const errorsAt = async (n: number) => {
    const h = (2 * Math.PI) / n;
    const u = { type: 'f64', init: 'sin(x * dx + 2 * y * dy)', boundary: 'wrap' };
    const more = { shape: [n, n], spacing: [h, h / 2], order, fields: { u } };
    await using simulation = await exact.run(storing(expressions, more, 'f64'), {
      schedule: 'plain',
    });
    const errors: number[] = [];
    for (const [name, [, expected]] of Object.entries(cases)) {
      const values = await valuesOf(simulation, name);
      const wanted = values.map((_, cell) => expected(((cell % n) + Math.floor(cell / n)) * h, h));
      errors.push(largestDifference(values, wanted));
    }
    return errors;
  };
  const sizes = order > 8 ? [10, 14] : [32, 48];
  const [coarse, fine] = [await errorsAt(sizes[0]!), await errorsAt(sizes[1]!)];
  Object.entries(cases).forEach(([name, [, , stated]], index) => {
    const measured = Math.log(coarse[index]! / fine[index]!) / Math.log(sizes[1]! / sizes[0]!);
    expect(Math.abs(measured / stated - 1), name).toBeLessThan(
      name === 'flux' && order > 8 ? 0.4 : 0.08,
    );
  });
});

onEachBackend('operators', (rig) => {
  test('narrow beside walls, and keep one fixed layer', async () => {
    const init = 'sin(0.9 * x) + 0.1 * x';
    const fields = {
      u: { init, boundary: { 'x-': 2, 'x+': 'nearest' } },
      held: { init, boundary: 'fixed' },
      even: { init, boundary: 'reflect' },
    };
    const expressions = { a: 'd2x(u)', b: 'ddx_forward(u)', c: 'd2x(even)' };
    const stencil = storing(expressions, { shape: [12], order: 6, fields });
    await using simulation = await rig.run({
      ...stencil,
      update: [stencil.update, 'held = d2x(held);'],
    });
    const inside = (x) => Math.sin(0.9 * x) + 0.1 * x;
    const walled = (x) => (x < 0 ? 2 : inside(Math.min(x, 11)));
    const second = [
      [-2, 1],
      [-5 / 2, 4 / 3, -1 / 12],
      [-49 / 18, 3 / 2, -3 / 20, 1 / 90],
    ];
    const staggered = [[1], [9 / 8, -1 / 24], [75 / 64, -25 / 384, 3 / 640]];
    const d2 = (f, x, radius) =>
      second[radius - 1]!.reduce((sum, w, k) => sum + w * (k ? f(x + k) + f(x - k) : f(x)), 0);
    const expected = {
      a: (x) => d2(walled, x, Math.min(3, x + 1, 12 - x)),
      b: (x) =>
        staggered[Math.min(3, x + 2, 12 - x) - 1]!.reduce(
          (sum, w, k) => sum + w * (walled(x + k + 1) - walled(x - k)),
          0,
        ),
      c: (x) => d2((at) => inside(at < 0 ? -1 - at : Math.min(at, 23 - at)), x, 3),
      held: (x) => (x % 11 ? d2(inside, x, Math.min(3, x, 11 - x)) : inside(x)),
    };
    for (const [name, at] of Object.entries(expected)) {
      expect(
        largestDifference(await valuesOf(simulation, name), cellsOf([12], at)),
        name,
      ).toBeLessThan(2e-4);
    }
  });

  test('take locals, places, components and integers, and sample between cells', async () => {
    const fields = {
      u: { init: 'x + 10 * y', boundary: 'wrap' },
      ramp: {
        init: '1.5 * x - y',
        boundary: { x: { gradient: 3 }, y: { gradient: -2 } },
        reach: 3,
      },
      even: { init: 'x * x', boundary: 'mirror' },
      walled: { components: 2, init: 'component * (x + 1)', boundary: 0 },
      k: { type: 'u8', init: 'x == 2 ? 0 : x + 1', boundary: 'nearest' },
    };
    const u = (x, y) => ((x + 60) % 6) + 10 * ((y + 50) % 5);
    const k = (x) => (x === 2 ? 0 : Math.max(0, Math.min(5, x)) + 1);
    const flux = (x) =>
      k(x) && k(x + 1) ? (2 / (1 / k(x) + 1 / k(x + 1))) * (u(x + 1, 0) - u(x, 0)) : 0;
    const cases = {
      rolled: ['shift(x * u, -2, 1)', (x, y) => ((x + 4) % 6) * u(x - 2, y + 1)],
      placed: ['ddx(x * x)', (x) => 4 * x],
      whole: ['shift(k, 1, 0) % 2', (x) => k(x + 1) % 2],
      passed: ['twice(u)', (x, y) => 2 * (u(x + 1, y) - u(x - 1, y))],
      level: ['laplace(ramp) + laplace(laplace(ramp)) + ddy(ramp)', () => -2],
      through: ['y % 4 ? div_grad(k, u) : 0', (x, y) => (y % 4 ? 4 * (flux(x) - flux(x - 1)) : 0)],
      far: ['sample(u, x - 12.25, y + 7)', (x, y) => 0.25 * u(x - 1, y + 7) + 0.75 * u(x, y + 7)],
      near: ['sample(ramp, x + 3, y - 0.5)', (x, y) => 1.5 * (x + 3) - (y - 0.5)],
      bounced: ['sample(even, x - 30, 1e3)', (x) => x * x],
      beyond: ['sample(walled[1], 20 * x - 20.5, y)', (x) => (x === 1 ? 0.5 : 0)],
    } as const;
    const expressions = Object.fromEntries(
      Object.entries(cases).map(([name, [text]]) => [name, text]),
    );
    const functions = 'real twice(real a) { real shift = 2 * a; return ddx(shift); }';
    const more = { shape: [6, 5], spacing: [0.5, 0.5], fields, functions };
    await using simulation = await rig.run(storing(expressions, more), { schedule: 'plain' });
    for (const [name, [, at]] of Object.entries(cases)) {
      expect(
        largestDifference(await valuesOf(simulation, name), cellsOf([6, 5], at)),
        name,
      ).toBeLessThan(1e-4);
    }
  });
});

const updating = (update: string, more = {}): StencilDefinition => ({
  shape: [8, 8],
  tables: { profile: [1, 2, 3, 4, 5, 6, 7, 8] },
  fields: { u: { boundary: 0, reach: 2 }, bare: {} },
  update,
  ...more,
});

test.each([
  [updating('u = laplace(bare);'), /bare is read off its own cell, but has no boundary/],
  [updating('u = ddz(u);'), /ddz is along z, but the grid has two axes/],
  [
    updating('u = advect(u, 1);'),
    /takes three arguments on a grid of two axes[^]*advect\(E, vx, vy\)/,
  ],
  [updating('u = laplace(u, u);'), /laplace takes one argument/],
  [updating('u = shift(u, x, 0);'), /offset that is not constant/],
  [updating('u = sample(2 * u, x, y);'), /sample reads a field, by its name/],
  [updating('u = sample(u, x + 2.5, y);'), /samples u beyond its reach of 2/],
  [updating('u = ddx(profile[x] * u);'), /index (8|-1) is outside profile/],
  [updating('u = ddx(u);', { order: 5 }), /order must be even/],
  [updating('u = a;', { params: { a: 'ddx(1)' } }), /ddx cannot be used in a number/],
])('refuses the operator %#', async (stencil, message) => {
  await expect(checkStencil(stencil)).rejects.toThrow(message);
});

test('stops a run that samples beyond the reach', async () => {
  const run = exact.run(updating('bare += 1; u = sample(u, x - bare, y);', { steps: 3 }));
  await expect(run).rejects.toThrow(/samples u beyond its reach of 2/);
});

test("the author's own names hide operators, and a stencil with no shape finds its rank", async () => {
  const functions = 'real laplace(real a) { return a; }';
  expect((await checkStencil(updating('u = laplace(bare);', { functions }))).reach.low).toEqual([
    0, 0,
  ]);
  const fields = { u: { boundary: { x: 0, y: 'wrap' } } } as const;
  const { reach } = await checkStencil({ order: 4, fields, update: 'u = laplace(u);' });
  expect(reach.low).toEqual([2, 2]);
});

test("a macro may paste an operator's name together", async () => {
  const functions = '#define D(axis, E) dd##axis(E)';
  const more = { shape: [5, 4], functions, fields: { u: { init: '3 * y', boundary: 'nearest' } } };
  await using simulation = await exact.run(storing({ slope: 'D(y, u)' }, more));
  expect((await simulation.read('slope'))[7]).toBe(3);
});
