import { openContext, type Context } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import { webgpu } from '@halocline/webgpu';
import { afterAll, beforeAll, describe } from 'vitest';
import {
  createSimulation,
  type Simulation,
  type SimulationOptions,
  type StencilSource,
} from '../../src/index.js';

export type Options = Omit<SimulationOptions, 'context'>;

export interface Bench {
  readonly backend: string;
  /** A simulation that has been run to its end. */
  run(stencil: StencilSource, options?: Options): Promise<Simulation>;
}

/** Declares the same tests for each backend. A backend that is missing fails them. */
export function onEachBackend(title: string, declare: (bench: Bench) => void) {
  describe.each(Object.entries({ opencl, webgpu }))(`${title} on %s`, (name, backend) => {
    let context: Context;
    beforeAll(async () => {
      context = await openContext({ backends: [backend] });
    });
    afterAll(() => context.close());
    declare({
      backend: name,
      async run(stencil, options = {}) {
        const simulation = await createSimulation(stencil, { context, tune: 'never', ...options });
        await simulation.run();
        return simulation;
      },
    });
  });
}

export async function valuesOf(simulation: Simulation, field?: string) {
  return Array.from<number>(await simulation.read(field));
}

/** A history's column, by name or by position. */
export function columnOf(simulation: Simulation, record: string, column: string | number) {
  const { columns, values } = simulation.history(record);
  const index = typeof column === 'number' ? column : columns.indexOf(column);
  return Array.from(values).filter((_, position) => position % columns.length === index);
}

/** NaN if any value is. */
export function largestDifference(actual: ArrayLike<number>, expected: ArrayLike<number>) {
  if (actual.length !== expected.length || actual.length === 0) return NaN;
  return Array.from(actual).reduce(
    (largest, value, index) => Math.max(largest, Math.abs(value - expected[index]!)),
    0,
  );
}

/** A grid's cells, x fastest. */
export function cellsOf(shape: readonly number[], at: (x: number, y: number, z: number) => number) {
  const [nx = 1, ny = 1, nz = 1] = shape;
  return Float32Array.from({ length: nx * ny * nz }, (_, index) =>
    at(index % nx, Math.floor(index / nx) % ny, Math.floor(index / (nx * ny))),
  );
}
