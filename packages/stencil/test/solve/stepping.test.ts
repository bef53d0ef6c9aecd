import { openGrid, readAll } from '@halocline/grid';
import { opencl } from '@halocline/opencl';
import { describe, expect, it } from 'vitest';
import {
  createSimulation,
  explainStencil,
  runJob,
  type StencilDefinition,
} from '../../src/index.js';
import { galleryFile, plainRunOn } from '../gallery/gallery.js';
import { rigOf } from '../rig/backends.js';
import { cellsOf, largestDifference } from '../rig/cells.js';
import { temporaryFolder } from '../rig/folder.js';

const { PI, cos, exp, sin } = Math;
const at = temporaryFolder();
const { context } = rigOf(opencl);
const run = plainRunOn(opencl);

describe('an implicit step', () => {
  const shape = [30, 22];
  const wave = cellsOf(
    shape,
    (x, y) => cos((PI * (x + 0.5)) / 30) * cos((2 * PI * (y + 0.5)) / 22),
  );
  const eigenvalue = 4 * sin(PI / 60) ** 2 + 4 * sin(PI / 22) ** 2;
  const IMPLICIT: StencilDefinition = {
    shape,
    steps: 4,
    params: { rate: 20 },
    fields: {
      u: {
        init: 'cos(M_PI * (x + 0.5) / nx) * cos(2 * M_PI * (y + 0.5) / ny)',
        boundary: 'reflect',
      },
      k: { init: 1, boundary: 'reflect' },
    },
    update: [{ solve: 'u - rate * div_grad(k, u) == old(u)', for: 'u', tolerance: 1e-5 }],
  };

  it('damps a wave as backward Euler does, and follows set and write', async () => {
    await using simulation = await createSimulation(IMPLICIT, { context: await context() });
    let amplitude = 1;
    const expectDamping = async (rate) => {
      await simulation.step();
      amplitude /= 1 + rate * eigenvalue;
      const expected = wave.map((value) => amplitude * value);
      expect(largestDifference(await simulation.read(), expected)).toBeLessThan(1e-4 * amplitude);
    };
    await expectDamping(20);
    await simulation.set({ rate: 5 });
    await expectDamping(5);
    await simulation.write('k', new Float32Array(wave.length).fill(3));
    await expectDamping(15);
    await simulation.write('u', new Float32Array(wave.length));
    const before = (await simulation.step(0)).solves;
    expect((await simulation.step()).solves).toEqual(before);
  });

  it('has the same bits and iterations in a batch, in chunks and after a resume', async () => {
    const job = async (name, options) => {
      const result = await runJob(IMPLICIT, {
        context: await context(),
        outputs: [{ path: at(name) }],
        ...options,
      });
      await using grid = await openGrid(at(name));
      return { ...result, u: await readAll(grid) };
    };
    const whole = await job('whole.npy', {});
    const checkpoint = { path: at('saved.zarr') };
    await job('half.npy', { steps: 2, checkpoint });
    const resumed = await job('resumed.npy', {
      checkpoint: { ...checkpoint, resume: true },
      slices: [2, 2],
    });
    expect(resumed).toMatchObject({ resumedFrom: 2, u: whole.u, solves: whole.solves });

    const { u, members, solves } = await job('batch.npy', { vary: { rate: [1, 20] } });
    expect(u.slice(wave.length)).toEqual(whole.u);
    expect(members[1].solves).toEqual(whole.solves);
    expect(solves.u.iterations).toBe(members[0].solves.u.iterations + whole.solves.u.iterations);
  });

  it('is explained', async () => {
    const { plan } = await explainStencil(IMPLICIT, { context: await context() });
    expect(plan.join('\n')).toMatch(
      /solve for u: multigrid.*\n {2}matrix: 5 points; from k; set up again only if/,
    );
  });
});

describe('the gallery', () => {
  it('cylinder has the drag of Schäfer and Turek', async () => {
    const { monitors, steps } = await run(galleryFile('cylinder'), { shape: [220, 41] });
    expect(steps).toBeLessThan(2000);
    expect(Math.abs(monitors.drag / 5.58 - 1)).toBeLessThan(0.02);
  });

  it('taylor-green decays as the exact vortex does, and has no divergence in three dimensions', async () => {
    const options = { shape: [24, 24, 6], params: { reynolds: 20, duration: 2 } };
    const flat = await run(galleryFile('taylor-green'), {
      ...options,
      params: { ...options.params, waves: 0 },
    });
    expect(flat.monitors.energy / (0.25 * exp((-4 * 2) / 20))).toBeCloseTo(1, 2);
    const { monitors } = await run(galleryFile('taylor-green'), options);
    expect(monitors.divergence).toBeLessThan(1e-3);
  });

  it('conduction adds layers in series and in parallel', async () => {
    const shape = [24, 20];
    const across = async (cell) =>
      (await run(galleryFile('conduction'), { shape, inputs: { scan: cellsOf(shape, cell) } }))
        .monitors.conductivity;
    expect((await across((x) => Number(x % 3 === 1))) * (1 / 300 + 2 / 3)).toBeCloseTo(1, 3);
    expect((await across((_, y) => Number(y % 4 === 0))) / (100 / 4 + 3 / 4)).toBeCloseTo(1, 3);
  });
});
