import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { openContext } from '@halocline/core';
import { openGrid, readAll } from '@halocline/grid';
import { opencl } from '@halocline/opencl';
import { webgpu } from '@halocline/webgpu';
import { beforeAll, describe, expect, it } from 'vitest';
import { CapacityError, createSimulation, SolveError } from '../../src/index.js';
import { rigOf } from '../rig/backends.js';
import { cellsOf, largestDifference } from '../rig/cells.js';
import { temporaryFolder } from '../rig/folder.js';
import { posingAsGpu } from '../run/posing-as-gpu.js';
import { FACES, GENERAL, LINE, PERIODIC, PLATE, WIDE } from './cases.js';

const at = temporaryFolder();
const [onOpenCl, onWebGpu] = [rigOf(opencl), rigOf(webgpu)];

beforeAll(() => {
  const script = fileURLToPath(new URL('reference.py', import.meta.url));
  execFileSync(process.env.HALOCLINE_PYTHON ?? '/usr/bin/python3', [script, at()]);
});

/** A case of reference.py, with its error relative to SciPy's solution. */
async function solved(rig, stencil, name, options = {}) {
  const given = Object.keys(stencil.fields).filter((field) =>
    existsSync(at(`${name}-${field}.npy`)),
  );
  await using grid = await openGrid(at(`${name}-expected.npy`));
  const inputs = {};
  for (const field of given) {
    await using input = await openGrid(at(`${name}-${field}.npy`));
    inputs[field] = await readAll(input);
  }
  await using simulation = await createSimulation(stencil, {
    context: await rig.context(),
    shape: grid.shape,
    inputs,
    schedule: 'plain',
    ...options,
  });
  const { solves, chunks } = await simulation.run();
  const [p, expected] = [await simulation.read('p'), await readAll(grid)];
  const error =
    largestDifference(p, expected) / largestDifference(expected, new Float32Array(p.length));
  return { p, error, chunks, iterations: solves.p.iterations };
}

describe('solve agrees with SciPy', () => {
  it.each([
    ['prime', GENERAL, {}, 12],
    ['thin', GENERAL, {}, 12],
    ['inclusion', GENERAL, {}, 20],
    ['random', GENERAL, {}, 40],
    ['stretched', GENERAL, { dx: 10 }, 12],
    ['implicit', GENERAL, { mass: 0.3 }, 12],
    ['tiny', GENERAL, {}, 12],
    ['electrodes', GENERAL, {}, 12],
    ['convection', GENERAL, {}, 20],
    ['pores', GENERAL, {}, 300],
    ['barrier', GENERAL, {}, 80],
    ['islands', GENERAL, {}, 200],
    ['rough', GENERAL, {}, 25],
    ['plate', PLATE, {}, 300],
    ['periodic', PERIODIC, {}, 16],
    ['faces', FACES, {}, 12],
    ['wide', WIDE, {}, 12],
    ['centred', WIDE, { speed: 3 }, 30],
  ])('on the case %s', async (name, stencil, params, most) => {
    const { error, iterations } = await solved(onOpenCl, stencil, name, { params });
    expect(error).toBeLessThan(1e-4);
    expect(iterations).toBeLessThanOrEqual(most);
  });

  it('in f64, on a line', async () => {
    const { error, iterations } = await solved(onOpenCl, LINE, 'line');
    expect(error).toBeLessThan(1e-8);
    expect(iterations).toBeLessThanOrEqual(20);
  });

  it('in as few iterations where every level ends in a sliver', async () => {
    const shape = [513, 257];
    const f = cellsOf(shape, (x, y) => Number(x === 3 && y === 0));
    await using simulation = await createSimulation(GENERAL, {
      context: await onOpenCl.context(),
      shape,
      inputs: { f },
    });
    expect((await simulation.run()).solves.p.iterations).toBeLessThanOrEqual(9);
  });

  it('along a rod so long that any bias in rounding adds up', async () => {
    const [length, shape] = [100_000, [100_000, 2]];
    await using simulation = await onOpenCl.run(GENERAL, {
      shape,
      params: { dx: 1e-5 },
      inputs: { p: cellsOf(shape, (x) => Math.sin(x * x)) },
      schedule: 'plain',
    });
    const slope = cellsOf(shape, (x) => 1 - (1.5 * (x + 0.5)) / (length + 0.5));
    expect(largestDifference(await simulation.read('p'), slope)).toBeLessThan(2e-5);
  });

  it('step after step, where the solution floats and no longer changes', async () => {
    const { error, iterations } = await solved(onOpenCl, PERIODIC, 'periodic', { steps: 40 });
    expect(error).toBeLessThan(1e-5);
    expect(iterations).toBeLessThan(60);
  });

  it('at a tolerance near the rounding of f32', async () => {
    expect(
      (await solved(onOpenCl, GENERAL, 'inclusion', { params: { accuracy: 1e-6 } })).error,
    ).toBeLessThan(1e-6);
  });

  it.each(['barrier', 'convection', 'pores'])('on WebGPU, on the case %s', async (name) => {
    expect((await solved(onWebGpu, GENERAL, name)).error).toBeLessThan(1e-4);
  });

  it('with the kernels that a GPU gets', async () => {
    await using context = await openContext({ backends: [posingAsGpu] });
    const [ours, theirs] = [
      await solved(onOpenCl, PERIODIC, 'periodic'),
      await solved(onOpenCl, PERIODIC, 'periodic', { context }),
    ];
    expect(theirs.p).toEqual(ours.p);
  });
});

describe('solve gives the same bits however the grid is cut', () => {
  it.each([
    ['random', GENERAL, { chunk: [45, 32] }],
    ['convection', GENERAL, { slices: [1, 3] }],
    ['periodic', PERIODIC, { slices: [2, 1, 3] }],
    ['wide', WIDE, { chunk: [12, 5] }],
  ])('on the case %s', async (name, stencil, cuts) => {
    const [whole, cut] = [
      await solved(onOpenCl, stencil, name),
      await solved(onOpenCl, stencil, name, cuts),
    ];
    expect(cut.chunks).toBeGreaterThan(1);
    expect(cut).toEqual({ ...whole, chunks: cut.chunks });
  });

  it('between devices, with regions that cross them', async () => {
    const context = [await onOpenCl.context(), (await onOpenCl.metered()).context];
    const shared = await solved(onOpenCl, GENERAL, 'pores', { context, slices: [2, 2] });
    expect(shared).toEqual({ ...(await solved(onOpenCl, GENERAL, 'pores')), chunks: 4 });
  });

  it('with coarse levels that are shared too', async () => {
    const context = [await onOpenCl.context(), (await onOpenCl.metered()).context];
    const options = { shape: [301, 263], params: { mass: 1e-4 } };
    const [whole, cut] = [
      await onOpenCl.run(GENERAL, options),
      await onOpenCl.run(GENERAL, { ...options, context, chunk: [150, 131] }),
    ];
    expect(largestDifference(await cut.read('p'), await whole.read('p'))).toBe(0);
  });
});

describe('a solve that cannot succeed', () => {
  const shape = [24, 20];
  const grid = (cell) => cellsOf(shape, cell);
  const failureOf = (options, stencil = GENERAL) =>
    onOpenCl.run(stencil, { shape, ...options }).catch((error) => error);

  it('says so where a closed region has a net source', async () => {
    const error = await failureOf({
      inputs: { k: grid((x) => Number(x !== 5 && x !== 15)), f: grid(() => 1) },
    });
    expect(error).toBeInstanceOf(SolveError);
    expect(error.message).toMatch(/step 1 .* p has no solution: \d+% of the right side/);
  });

  it('blames rounding for a tolerance that f32 cannot reach', async () => {
    const { message } = await failureOf({
      inputs: { f: grid((x, y) => Math.sin(x * y)) },
      params: { accuracy: 1e-10 },
    });
    expect(message).toMatch(
      /stalled after \d+ iterations, at an estimated error of [\d.]+e-[78] .*use f64/s,
    );
  });

  it('blames rounding where it spoils the weights of a fourth derivative', async () => {
    await expect(solved(onOpenCl, PLATE, 'plate', { params: { accuracy: 2e-5 } })).rejects.toThrow(
      /estimated error of 0.0000[5-9].*use f64/s,
    );
  });

  it('blames a contrast that f32 cannot hold', async () => {
    await expect(solved(onOpenCl, GENERAL, 'hopeless')).rejects.toThrow(/span more than f32/);
  });

  it('blames a sign that makes the equation indefinite', async () => {
    const { message } = await failureOf({ shape: [64, 64], params: { mass: -1.5 } });
    expect(message).toMatch(/(stalled|diverged) after \d+ iterations.*indefinite/s);
  });

  it('names the input whose missing cell it meets, unless where leaves that out', async () => {
    const [f, held] = [
      grid((x, y) => (x === 3 && y === 4 ? NaN : 1)),
      grid((x) => Number(x === 3)),
    ];
    expect((await failureOf({ inputs: { f } })).message).toMatch(
      /met the missing cells of the input for f/,
    );
    const simulation = await onOpenCl.run(GENERAL, { shape, inputs: { f, held } });
    expect((await simulation.read('p')).every(Number.isFinite)).toBe(true);
  });

  it('is refused where the device cannot hold it', async () => {
    const error = await failureOf({ shape: [512, 512], memory: 2 ** 22 });
    expect(error).toBeInstanceOf(CapacityError);
    expect(error.message).toMatch(/A solve needs the whole 512x512 grid/);
  });
});
