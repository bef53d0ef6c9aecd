/** Halocline's side: timed through the CLI as a user runs it, and checked through the API. */
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Context } from '@halocline/core';
import { createSimulation, type RunResult } from '@halocline/stencil';
import { cliPath } from '../folders.js';
import { cellsIn } from './problems.js';

export interface Run {
  readonly file: string;
  readonly shape: readonly number[];
  readonly steps: number;
}

async function halocline(
  command: string,
  { device }: Context,
  run: Run,
  more: string[] = [],
): Promise<unknown> {
  const place = ['--backend', device.backend, '--device', device.name];
  const size = ['--shape', run.shape.join('x'), '--steps', String(run.steps)];
  const args = [cliPath, command, run.file, ...place, ...size, ...more, '--json'];
  return JSON.parse((await promisify(execFile)(process.execPath, args)).stdout);
}

export async function timeOurs(context: Context, run: Run): Promise<number> {
  return ((await halocline('run', context, run)) as RunResult).cellsPerSecond;
}

/** Tunes, and gives the speed of the cost model's own choice as a share of the best. */
export async function tuneOurs(context: Context, run: Run, seconds: number): Promise<number> {
  const { sweeps } = (await halocline('tune', context, run, ['--seconds', String(seconds)])) as {
    sweeps: { cellsPerSecond: number; untunedCellsPerSecond: number }[];
  };
  return Math.min(...sweeps.map((sweep) => sweep.untunedCellsPerSecond / sweep.cellsPerSecond));
}

/** A prime, so that the samples fall on no lattice. */
export const sampleStrideFor = (shape: readonly number[]): number =>
  cellsIn(shape) > 1e7 ? 8191 : 7;

/** Samples of each field after some steps. It throws unless every cell is the plain schedule's. */
export async function checkOurs(
  context: Context,
  { file, shape, steps }: Run,
  inputs: Record<string, Float32Array | Float64Array>,
  checkSteps: number,
): Promise<Record<string, number[]>> {
  const options = { context, shape, steps, inputs, tune: 'never' } as const;
  await using fast = await createSimulation(file, options);
  await fast.step(checkSteps);
  const isExact = context.device.backend === 'opencl';
  await using plain = isExact
    ? await createSimulation(file, { ...options, schedule: 'plain' })
    : undefined;
  await plain?.step(checkSteps);

  const bytesOf = (cells: ArrayBufferView): Buffer =>
    Buffer.from(cells.buffer, cells.byteOffset, cells.byteLength);
  const stride = sampleStrideFor(shape);
  const samples: Record<string, number[]> = {};
  for (const name of Object.keys(inputs)) {
    const cells = await fast.read(name);
    if (plain && !bytesOf(cells).equals(bytesOf(await plain.read(name)))) {
      throw new Error(`${file}: ${name} has other bits than with the plain schedule.`);
    }
    samples[name] = Array.from(
      { length: Math.ceil(cells.length / stride) },
      (_, index) => cells[index * stride] ?? NaN,
    );
  }
  return samples;
}
