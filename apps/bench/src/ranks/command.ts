/** MPI ranks beside one process: the same bits on random stencils. */
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { openContext, type Context } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import { runJob } from '@halocline/stencil';
import { randomStencil } from '../agreement/random-stencil.js';
import { runOnRanks, workThroughJobs, type Job, type JobReport } from './launch.js';
import { describeCells, differingFiles, jobOf } from './random-jobs.js';

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: {
      ranks: { type: 'string', default: '2,3,4,8' },
      first: { type: 'string', default: '0' },
      count: { type: 'string', default: '6' },
      cells: { type: 'string', default: '200000' },
      jobs: { type: 'string' },
    },
  });
  if (values.jobs) return workThroughJobs(values.jobs);

  const counts = values.ranks.split(',').map(Number);
  const seeds = Array.from(
    { length: Number(values.count) },
    (_, index) => Number(values.first) + index,
  );
  const folder = await mkdtemp(join(tmpdir(), 'halocline-bench-'));
  try {
    await using context = await openContext({ backends: [opencl] });
    console.log(`${context.device.name}, shared by all ranks`);
    await printAgreement(context, counts, seeds, Number(values.cells), folder);
  } finally {
    await rm(folder, { recursive: true });
  }
}

function checkDevice({ device }: Context, reports: readonly JobReport[]): void {
  const stray = reports.find(({ result }) => result.device !== device.name);
  if (stray) throw new Error(`The ranks ran on ${stray.result.device}, not on ${device.name}.`);
}

async function printAgreement(
  context: Context,
  counts: readonly number[],
  seeds: readonly number[],
  cells: number,
  folder: string,
): Promise<void> {
  const jobsIn = async (name: string, options: Job['options']): Promise<Job[]> => {
    const jobs: Job[] = [];
    for (const seed of seeds) {
      const stencil = randomStencil(seed, { cells, steps: 21, f64: true, extras: seed % 2 === 1 });
      jobs.push(await jobOf(stencil, join(folder, name, `seed-${seed}`), options));
    }
    return jobs;
  };
  for (const { stencil, options } of await jobsIn('alone', { schedule: 'plain' })) {
    await runJob(stencil, { ...options, context, onWarning: () => {} });
  }
  for (const ranks of counts) {
    checkDevice(
      context,
      await runOnRanks(ranks, await jobsIn(`${ranks}`, { tune: 'never' }), folder),
    );
    const differing = await differingFiles(join(folder, 'alone'), join(folder, `${ranks}`));
    const verdict = differing.length === 0 ? 'the same bits' : `DIFFERENT: ${differing.join(', ')}`;
    console.log(`${ranks} ranks, ${seeds.length} random stencils: ${verdict}`);
    for (const name of differing.filter((file) => file.endsWith('.npy'))) {
      console.log(
        `  ${name}: ${await describeCells(join(folder, `${ranks}`, name), join(folder, 'alone', name))}`,
      );
    }
    if (differing.length > 0) process.exitCode = 1;
  }
}
