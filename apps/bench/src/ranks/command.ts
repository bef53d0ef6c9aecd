/** MPI ranks beside one process: the same bits on random stencils, and the halos that they send. */
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { openContext, type Context } from '@halocline/core';
import { formatBytes } from '@halocline/grid';
import { opencl } from '@halocline/opencl';
import { runJob } from '@halocline/stencil';
import { randomStencil } from '../agreement/random-stencil.js';
import { HEAT } from './heat.js';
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
      traffic: { type: 'string' },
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
    if (values.traffic)
      await printTraffic(context, counts, values.traffic.split('x').map(Number), folder);
    else await printAgreement(context, counts, seeds, Number(values.cells), folder);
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

async function printTraffic(
  context: Context,
  counts: readonly number[],
  shape: readonly number[],
  folder: string,
): Promise<void> {
  const options = { shape, steps: 320, tune: 'never' } as const;
  const giga = (speed: number): string => (speed / 1e9).toPrecision(3);
  console.log(`7-point heat, ${shape.join('x')}, ${options.steps} steps`);
  console.log(
    '| ranks | Gcell/s in all | exchanges | sent by rank 0 in each |\n| --- | --- | --- | --- |',
  );
  console.log(`| 1 | ${giga((await runJob(HEAT, { ...options, context })).cellsPerSecond)} | | |`);
  for (const ranks of counts) {
    const reports = await runOnRanks(ranks, [{ stencil: HEAT, options }], folder);
    checkDevice(context, reports);
    const { result, traffic } = reports[0]!;
    const each = formatBytes(Math.round(traffic.bytes / traffic.exchanges));
    console.log(`| ${ranks} | ${giga(result.cellsPerSecond)} | ${traffic.exchanges} | ${each} |`);
  }
}
