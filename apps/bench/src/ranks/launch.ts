/** Jobs on several MPI ranks of this machine. One launch takes a whole list, since it is slow. */
import { execFile } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { openContext } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import {
  runJob,
  type Exchange,
  type JobOptions,
  type RunResult,
  type StencilSource,
} from '@halocline/stencil';

/** Keeps Open MPI off the network, and lets it start more ranks than there are cores. */
export const ON_THIS_MACHINE = [
  ...['--allow-run-as-root', '--oversubscribe'],
  ...['--mca', 'btl', 'self,vader', '--mca', 'pml', 'ob1', '--mca', 'oob_tcp_if_include', 'lo'],
];

export interface Job {
  readonly stencil: StencilSource;
  /** Plain data only. */
  readonly options: Omit<JobOptions, 'context'>;
}

export interface JobReport {
  readonly result: RunResult;
  /** How often rank 0 sent or received cells. */
  readonly transfers: number;
}

/** The command that starts this program again. */
const thisProgram = (): string[] => [process.execPath, ...process.execArgv, process.argv[1]!];

/** @param bench The command that starts the benchmarks. */
export async function runOnRanks(
  ranks: number,
  jobs: readonly Job[],
  folder: string,
  bench = thisProgram(),
): Promise<JobReport[]> {
  await writeFile(join(folder, 'jobs.json'), JSON.stringify(jobs));
  const placement = ['--bind-to', 'none', '-n', String(ranks)];
  await promisify(execFile)('mpirun', [
    ...ON_THIS_MACHINE,
    ...placement,
    ...bench,
    'ranks',
    '--jobs',
    folder,
  ]);
  return JSON.parse(await readFile(join(folder, 'reports.json'), 'utf8')) as JobReport[];
}

function watched(exchange: Exchange, onTransfer: () => void): Exchange {
  const { rank, size, localRank } = exchange;
  return {
    rank,
    size,
    localRank,
    transfer(sends, receives) {
      onTransfer();
      return exchange.transfer(sends, receives);
    },
    allGather: (data) => exchange.allGather(data),
    fail: (error) => exchange.fail(error),
  };
}

/** What each rank of {@link runOnRanks} does. */
export async function workThroughJobs(folder: string): Promise<void> {
  const jobs = JSON.parse(await readFile(join(folder, 'jobs.json'), 'utf8')) as Job[];
  const world = (await import('@halocline/mpi')).joinWorld();
  await using context = await openContext({ backends: [opencl] });
  const reports: JobReport[] = [];
  for (const { stencil, options } of jobs) {
    let transfers = 0;
    const exchange = watched(world, () => transfers++);
    const result = await runJob(stencil, { ...options, context, exchange, onWarning: () => {} });
    reports.push({ result, transfers });
  }
  if (world.rank === 0) await writeFile(join(folder, 'reports.json'), JSON.stringify(reports));
  await world.close();
}
