import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import {
  checkStencil,
  createSimulation,
  type FieldDefinition,
  type SimulationOptions,
  type StencilSource,
} from '../../src/index.js';
import { onEachBackend } from '../rig/backends.js';
import { temporaryFolder } from '../rig/folder.js';

const at = temporaryFolder();
const EVAL_KERNEL = fileURLToPath(new URL('../../../../kernels/EvalKernel.cl', import.meta.url));

const PARAMETERS = `global const float *in, global float *out, int chunkWidth, int chunkHeight,
  int xOffset, int yOffset, int zOffset, int width, int height, int depth, int halo`;

function kernelFile(name: string, body: string, head = `super(${PARAMETERS})`) {
  writeFileSync(at(name), `kernel void ${head} {\n${body}\n}\n`);
  return at(name);
}

/** Names the work-item's place in the chunk, and lets only interior cells go on. */
const INTERIOR = `
  const int i = get_global_id(0), plane = chunkWidth * chunkHeight;
  const int x = i % chunkWidth, y = i / chunkWidth % chunkHeight, z = i / plane;
  const int chunkDepth = get_global_size(0) / plane;
  if (min(x, min(y, z)) < halo) return;
  if (x >= chunkWidth - halo || y >= chunkHeight - halo || z >= chunkDepth - halo) return;`;

function cellsOf([nx, ny, nz]: number[], value: (x: number, y: number, z: number) => number) {
  return Array.from({ length: nx! * ny! * nz! }, (_, index) =>
    value(index % nx!, Math.floor(index / nx!) % ny!, Math.floor(index / (nx! * ny!))),
  );
}

onEachBackend('a hand-written kernel', (rig) => {
  async function run(stencil: StencilSource, options: Partial<SimulationOptions> = {}) {
    const context = await rig.context();
    const settings = { context, checkFinite: false, ...options };
    await using simulation = await createSimulation(stencil, settings);
    return { ...(await simulation.run()), u: Array.from<number>(await simulation.read()) };
  }

  test.for([{}, { slices: [2, 2, 4] }])('carries the inflow down the channel: %j', async (cuts) => {
    const shape = [12, 5, 8];
    const result = await run(EVAL_KERNEL, { halo: 1, shape, steps: 7, ...cuts });
    expect(result.u).toEqual(cellsOf(shape, (x, _, z) => (x < 7 ? z / 8 : 0)));
    expect(result.chunks).toBe(cuts.slices ? 16 : 1);
    expect(result.kernelSeconds).toBeGreaterThan(0);
    expect(result.transferSeconds).toBeGreaterThan(0);
  });

  test('is told where its chunk lies, and keeps what it does not write', async () => {
    const file = kernelFile(
      'places.cl',
      `${INTERIOR}
      if (x + xOffset == halo) return;
      const bool fits = width == 11 && height == 10 && depth == 9 && halo == 2 &&
          get_global_size(0) == plane * chunkDepth && chunkWidth <= 7 && chunkDepth <= 6;
      out[i] += fits ? x + xOffset + 16 * (y + yOffset) + 256 * (z + zOffset) : -1e6f;`,
    );
    const shape = [7, 6, 5];
    const stencil = { shape, steps: 3, fields: { u: { init: 1, boundary: 'wrap' } } } as const;
    const { u } = await run({ ...stencil, kernel: { file, halo: 2 } }, { chunk: [3, 6, 2] });
    const place = (x: number, y: number, z: number) => x + 2 + 16 * (y + 2) + 256 * (z + 2);
    expect(u).toEqual(cellsOf(shape, (x, y, z) => (x === 0 ? 1 : 1 + 3 * place(x, y, z))));
  });

  test.for<FieldDefinition['boundary']>([
    { x: 'wrap', 'y-': { value: 'x + 2 * z + t' }, 'y+': 'mirror', z: { odd: 'x - y' } },
    {
      'x-': { value: 'y * z' },
      'x+': 'odd-mirror',
      y: 'wrap',
      'z-': { fixed: 1 },
      'z+': 'reflect',
    },
  ])('sees the halos that a generated one does: %j', async (boundary) => {
    const file = kernelFile(
      'corners.cl',
      `${INTERIOR}
      const int corner = 2 + 2 * chunkWidth + 2 * plane;
      out[i] = in[i - corner] - in[i + corner] + in[i + 1 - chunkWidth + plane];`,
    );
    const fields = { u: { init: 'x + 7 * y + 31 * z', boundary } };
    const stencil = { shape: [7, 6, 5], steps: 4, fields, monitors: { total: { sum: 'u' } } };
    const generated = await run({ ...stencil, update: 'u = u(-2,-2,-2) - u(2,2,2) + u(1,-1,1);' });
    for (const cuts of [{}, { chunk: [4, 2, 5] }]) {
      const { u, monitors } = await run({ ...stencil, kernel: { file, halo: 2 } }, cuts);
      expect({ u, monitors }).toEqual({ u: generated.u, monitors: generated.monitors });
    }
  });

  test.for([
    [`super(${PARAMETERS.replace(', int halo', '')})`, 'it takes 10 parameters, not 11'],
    [`super(${PARAMETERS.replace('int width', 'float width')})`, '8, width, is float, not int'],
    [`super(${PARAMETERS.replace('float *out', 'int *out')})`, '2, out, is int*, not float*'],
    [`other(${PARAMETERS})`, 'no kernel of that name, only other'],
  ])('with a wrong signature is shown the right one: %$', async ([head, fault]) => {
    const file = kernelFile('wrong.cl', '', head);
    const error = await run(file, { halo: 1, shape: [4, 4, 4] }).catch((thrown) => thrown);
    expect(error.message).toContain(fault);
    expect(error.message).toContain('kernel void super(global const float *in, global float *out,');
    expect(error.inputError).toBe(true);
    await expect(checkStencil(file, { halo: 1 })).rejects.toThrow(error.message);
  });
});
