import { expect, test } from 'vitest';
import { createSimulation, NonFiniteError } from '../../src/index.js';
import { onEachBackend } from '../rig/backends.js';

const halving = {
  shape: [6, 2],
  steps: 100,
  fields: { u: { init: 1 } },
  update: 'u *= 0.5;',
  monitors: { change: { max: 'fabs(u - u(0, 0))' } },
  until: 'change < 1e-3',
};

/** `v` overflows in one cell at step `at`, and that then spreads. */
const overflowing = (at, steps) => ({
  shape: [9, 4],
  steps,
  params: { at: { type: 'i32', value: at } },
  fields: { u: { init: 1 }, v: { init: 1, boundary: 'nearest' } },
  update: 'v = (v + v(-1, 1)) * (t == at - 1 && x == 5 && y == 2 ? 3e38 : 0.5);',
});

onEachBackend('a run', (rig) => {
  const open = async (stencil, options = {}) =>
    createSimulation(stencil, { context: await rig.context(), schedule: 'plain', ...options });

  test.each([
    [undefined, 10],
    [4, 12],
  ])('with every = %s ends at the first look where until holds', async (every, steps) => {
    await using simulation = await open({ ...halving, ...(every && { every }) });
    expect(await simulation.run()).toMatchObject({
      steps,
      stopped: 'until',
      monitors: { change: 2 ** -steps },
    });
    expect((await simulation.read())[11]).toBe(2 ** -steps);
  });

  test('ends at its steps with until unmet, and can be stepped further', async () => {
    await using simulation = await open(halving, { steps: 3 });
    await expect(simulation.run()).rejects.toMatchObject({
      name: 'NotConvergedError',
      result: { steps: 3, stopped: 'steps', converged: false, shape: [6, 2], chunks: 1 },
    });
    const [, cells, last] = await Promise.all([
      simulation.step(2),
      simulation.read(),
      simulation.step(50),
    ]);
    expect(cells[0]).toBe(2 ** -5);
    expect(last).toMatchObject({ steps: 10, stopped: 'until' });
  });

  test('of no steps takes monitors of the starting grid', async () => {
    await using simulation = await open(halving, { steps: 0, requireConverged: false });
    expect(await simulation.run()).toMatchObject({
      steps: 0,
      monitors: { change: 0 },
      cellsPerSecond: 0,
    });
    expect(Array.from(simulation.history('monitors').values)).toEqual([0, 0]);
  });

  test('reports progress, stops between steps when aborted, and can go on', async () => {
    await using simulation = await open({
      shape: [3],
      steps: 1e9,
      fields: { u: {} },
      update: 'u += 1;',
    });
    const controller = new AbortController();
    const seen = [];
    const onProgress = ({ step, steps }) => {
      seen.push([step, steps]);
      if (seen.length === 3) controller.abort(new Error('enough'));
    };
    await expect(simulation.run({ signal: controller.signal, onProgress })).rejects.toThrow(
      'enough',
    );
    expect(seen.at(-1)).toEqual([simulation.steps, 1e9]);
    await simulation.step(2);
    expect((await simulation.read())[0]).toBe(seen[2][0] + 2);
  });

  test.each([
    [7, 20],
    [700, 1e5],
  ])('that overflows in step %i of %i names the step, field and cell', async (at, steps) => {
    await using simulation = await open(overflowing(at, steps));
    const error = await simulation.run().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(NonFiniteError);
    expect(error).toMatchObject({ field: 'v', step: at, cell: [5, 2], value: 'infinite' });
    expect(error.message).toContain(
      `v turned infinite in step ${at} (t = ${at - 1}), first at cell (5, 2)`,
    );
  });

  test('may start with NaN, and still fails on an overflow', async () => {
    const u = new Float32Array(36).fill(NaN, 20);
    await using masked = await open(overflowing(7, 6), { inputs: { u } });
    await masked.run();
    await expect(masked.step(3)).rejects.toMatchObject({ field: 'v', step: 7 });
  });

  test('blames an init that is not finite, unless it says so itself', async () => {
    const starting = (init) => open({ shape: [4], fields: { u: { init } }, update: 'u *= 2;' });
    await using careless = await starting('exp(40.0 * x)');
    await expect(careless.run()).rejects.toThrow('The init of u is infinite at cell (3)');
    await using meant = await starting('x == 0 ? 1 : INFINITY');
    await meant.run();
    expect([...(await meant.read())]).toEqual([2, Infinity, Infinity, Infinity]);
  });

  test('gives back its device memory, and refuses calls once closed', async () => {
    const { context, meter } = await rig.metered();
    const simulation = await open(halving, { context });
    await simulation.run();
    await simulation.close();
    await context.finish();
    expect(meter.bytes).toBe(0);
    await expect(simulation.read()).rejects.toThrow('The simulation is closed');
  });

  test.each([
    [{ inputs: { uu: new Float32Array(12) } }, /no field uu/],
    [{ inputs: { u: new Float32Array(11) } }, /u is 6x2, which is 12 cells, but its array has 11/],
    [{ inputs: { u: [1, 2] } }, /must be a typed array/],
    [{ inputs: { 'u[1]': new Float32Array(12) } }, /u has no components/],
  ])('refuses %o', async (options, message) => {
    await expect(open(halving, options)).rejects.toThrow(message);
  });
});
