/** A shot and D3Q19 on a CPU beside the same loops in C, and a shot from rest beside one from noise. */
import { execFileSync, spawn } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { openContext, type Context } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import { createSimulation, loadStencil, type StencilDefinition } from '@halocline/stencil';
import { benchFolder } from '../folders.js';
import { cellsIn } from '../speed/problems.js';
import { giga } from '../speed/report.js';
import { D3Q19, SHOT } from './applications.js';
import { requireAgreement, samplesOf } from './samples.js';
import { setUp, type Trial } from './trial.js';

const OPTIONS = {
  only: { type: 'string', default: `${SHOT.name},${D3Q19.name}` },
  /** Divides every side. */
  shrink: { type: 'string', default: '2' },
  laps: { type: 'string', default: '5' },
} as const;

const LAP = 48;
const FLAGS = ['-O3', '-march=native', '-ffast-math', '-fopenmp'];

interface Runner extends AsyncDisposable {
  /** Takes `LAP` steps, and gives their CPU seconds. */
  lap(): Promise<number>;
  finish(): Promise<number[]>;
}

function inC({ name, folder, grid, padding = 0 }: Trial, byHand: boolean): Runner {
  const source = fileURLToPath(new URL(`peers/applications/${name}.c`, benchFolder));
  const program = join(folder, `${name}-${byHand}`);
  const sizes = [
    `-DN=${grid[0]}`,
    `-DPADDING=${padding}`,
    `-DLAP=${LAP}`,
    `-DBY_HAND=${Number(byHand)}`,
  ];
  execFileSync('gcc', [...FLAGS, ...sizes, source, '-o', program, '-lm']);
  // A thread that spins while it waits would count against C.
  const child = spawn(program, { env: { ...process.env, OMP_WAIT_POLICY: 'passive' } });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    async lap() {
      child.stdin.write('\n');
      return Number((await lines.next()).value);
    },
    async finish() {
      child.stdin.end();
      const samples: number[] = [];
      for await (const line of lines) samples.push(Number(line));
      return samples;
    },
    [Symbol.asyncDispose]: () => Promise.resolve(void child.kill()),
  };
}

async function ours(context: Context, stencil: StencilDefinition, trial: Trial): Promise<Runner> {
  // The schedule is chosen as for a whole job.
  const options = { context, shape: trial.shape, steps: 1000, tune: 'never' } as const;
  const simulation = await createSimulation(stencil, options);
  return {
    async lap() {
      const before = process.cpuUsage();
      await simulation.step(LAP);
      const { user, system } = process.cpuUsage(before);
      return (user + system) / 1e6;
    },
    finish: async () => samplesOf(await simulation.read()),
    [Symbol.asyncDispose]: () => simulation[Symbol.asyncDispose](),
  };
}

/** They take turns, and each one's median lap counts. */
async function race(runners: readonly Runner[], laps: number): Promise<number[]> {
  const times = runners.map((): number[] => []);
  for (let lap = 0; lap < laps; lap++) {
    for (const [index, runner] of runners.entries()) times[index]!.push(await runner.lap());
  }
  return times.map((seconds) => seconds.toSorted((a, b) => a - b)[laps >> 1]!);
}

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: OPTIONS });
  await using context = await openContext({ backends: [opencl], device: 'cpu' });
  const folder = await mkdtemp(join(tmpdir(), 'halocline-bench-'));
  console.log(
    `| ${context.device.name}, Gcell for a CPU second | Halocline | C | Halocline from rest | C, tuned by hand |`,
  );
  console.log('| --- | --- | --- | --- | --- |');
  try {
    for (const application of [SHOT, D3Q19]) {
      if (!values.only.split(',').includes(application.name)) continue;
      const trial = await setUp(application, folder, Number(values.shrink));
      const { definition } = await loadStencil(application.file);
      const isShot = application === SHOT;
      await using mine = await ours(context, trial.stencil, trial);
      await using theirs = inC(trial, false);
      await using fromRest = isShot ? await ours(context, definition, trial) : undefined;
      await using byHand = isShot ? inC(trial, true) : undefined;
      const runners = [mine, theirs, fromRest, byHand].filter((runner) => runner !== undefined);
      const speeds = (await race(runners, Number(values.laps))).map((seconds) =>
        giga((cellsIn(trial.grid) * LAP) / seconds),
      );
      const field = await mine.finish();
      for (const peer of [theirs, byHand]) {
        if (peer) requireAgreement(trial, { field }, { field: await peer.finish() });
      }
      const cells = Array.from({ length: 4 }, (_, column) => speeds[column] ?? '');
      console.log(`| ${trial.title}, ${trial.grid[0]}³ | ${cells.join(' | ')} |`);
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
