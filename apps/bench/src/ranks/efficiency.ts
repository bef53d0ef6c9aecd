/** Two ranks with a core each, beside two independent runs of one rank's size on the same cores. */
import { execFile } from 'node:child_process';
import { tmpdir } from 'node:os';
import { parseArgs, promisify } from 'node:util';
import type { RunResult } from '@halocline/stencil';
import { cliPath } from '../folders.js';
import { openWorkspace } from '../large/workspace.js';
import { HEAT } from './heat.js';
import { ON_THIS_MACHINE } from './launch.js';

const median = (numbers: readonly number[]): number =>
  numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)]!;

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: {
      side: { type: 'string', default: '128' },
      steps: { type: 'string', default: '1000' },
      repeats: { type: 'string', default: '5' },
    },
  });
  const side = Number(values.side);
  await using workspace = await openWorkspace(tmpdir(), { heat: HEAT });
  const speedOf = async (
    [program, ...launcher]: readonly string[],
    shape: readonly number[],
  ): Promise<number> => {
    const job = ['heat.yaml', '--shape', shape.join('x'), '--steps', values.steps];
    const device = ['--backend', 'opencl', '--device', 'cpu', '--no-tune', '--json'];
    const { stdout } = await promisify(execFile)(
      program!,
      [...launcher, process.execPath, cliPath, 'run', ...job, ...device],
      { cwd: workspace.folder, env: { ...process.env, POCL_MAX_PTHREAD_COUNT: '1' } },
    );
    return (JSON.parse(stdout) as RunResult).cellsPerSecond / 1e9;
  };

  const mpirun = [
    'mpirun',
    ...ON_THIS_MACHINE,
    '--use-hwthread-cpus',
    '--bind-to',
    'hwthread',
    '-n',
    '2',
  ];
  const contenders: Record<string, () => Promise<number>> = {
    'two independent runs': async () => {
      const speeds = ['0', '1'].map((core) => speedOf(['taskset', '-c', core], [side, side, side]));
      return (await Promise.all(speeds)).reduce((sum, speed) => sum + speed);
    },
    'two ranks, twice as long in z': () => speedOf(mpirun, [side, side, 2 * side]),
    'two ranks, twice as long in x': () => speedOf(mpirun, [2 * side, side, side]),
  };
  const speeds = new Map(Object.keys(contenders).map((name) => [name, [] as number[]]));
  // In turns, so that a busy spell on the machine falls on all alike. The first round builds.
  for (let round = 0; round <= Number(values.repeats); round++) {
    for (const [name, measure] of Object.entries(contenders)) {
      const speed = await measure();
      if (round > 0) speeds.get(name)!.push(speed);
    }
  }

  console.log(
    `7-point heat, ${side}³ cells and one core each, ${values.steps} steps; medians of ${values.repeats}`,
  );
  console.log('| | Gcell/s in all | share |\n| --- | --- | --- |');
  const [independent] = [...speeds.values()].map(median);
  for (const [name, all] of speeds) {
    console.log(
      `| ${name} | ${median(all).toFixed(2)} | ${Math.round((100 * median(all)) / independent!)}% |`,
    );
  }
}
