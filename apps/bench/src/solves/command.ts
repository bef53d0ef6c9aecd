/** `solve` beside SciPy's LU and pyamg on a CPU, and beside CuPy on a GPU. */
import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs, promisify } from 'node:util';
import { openContext, type Context } from '@halocline/core';
import { createSimulation } from '@halocline/stencil';
import { backendNamed } from '../backends.js';
import { benchFolder } from '../folders.js';
import { measureCopy } from '../speed/copy-limit.js';
import { pythonFor } from '../speed/peers.js';
import { PROBLEMS, stencilOf, type Problem } from './problems.js';

const OPTIONS = {
  backend: { type: 'string', default: 'opencl' },
  device: { type: 'string' },
  only: { type: 'string', default: '' },
  repeats: { type: 'string', default: '3' },
  alone: { type: 'boolean', default: false },
} as const;

/** The error is the largest difference from the reference, over the largest value. */
interface Entry {
  readonly solver: string;
  readonly seconds?: number;
  readonly iterations?: number;
  readonly error?: number;
}

/** Each repeat is a new simulation, so it starts from zeros and sets its multigrid up. */
async function timeOurs(
  context: Context,
  problem: Problem,
  shape: readonly number[],
  repeats: number,
  folder?: string,
): Promise<Entry> {
  const stencil = stencilOf(problem, shape);
  let best = { solver: 'Halocline', seconds: Infinity, iterations: 0 };
  for (let repeat = 0; repeat < repeats; repeat++) {
    await using simulation = await createSimulation(stencil, { context });
    const { seconds, solves } = await simulation.run();
    if (seconds < best.seconds) best = { ...best, seconds, iterations: solves!.p!.iterations };
    for (const field of folder && repeat === 0 ? Object.keys(stencil.fields) : []) {
      await writeFile(join(folder!, field), await simulation.read(field));
    }
  }
  return best;
}

async function timePeers(request: object, device: 'cpu' | 'gpu'): Promise<Entry[]> {
  const script = fileURLToPath(new URL('peers/solves.py', benchFolder));
  const { stdout } = await promisify(execFile)(pythonFor(device), [
    script,
    JSON.stringify({ ...request, device }),
  ]);
  return JSON.parse(stdout) as Entry[];
}

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: OPTIONS });
  await using context = await openContext({
    backends: [backendNamed(values.backend)],
    device: values.device,
  });
  const device = context.device.type === 'cpu' ? 'cpu' : 'gpu';
  const copyRate = await measureCopy(context, 2 ** (device === 'cpu' ? 25 : 27));
  console.log(`| ${context.device.name} | solver | ms | copies | iterations | error |`);
  console.log('| --- | --- | --- | --- | --- | --- |');
  for (const problem of PROBLEMS) {
    if (!values.only.split(';').some((text) => problem.title.includes(text))) continue;
    const shape = problem.shapes[device];
    const copySeconds = shape.reduce((bytes, side) => bytes * side, 4) / copyRate;
    const folder = await mkdtemp(join(tmpdir(), 'halocline-solves-'));
    try {
      const ours = await timeOurs(
        context,
        problem,
        shape,
        Number(values.repeats),
        values.alone ? undefined : folder,
      );
      const [checked, ...peers] = values.alone
        ? []
        : await timePeers({ ...problem, shape, folder }, device);
      for (const { solver, seconds = NaN, iterations, error } of [
        { ...checked, ...ours },
        ...peers,
      ]) {
        const figures = [
          (1000 * seconds).toFixed(1),
          Math.round(seconds / copySeconds),
          iterations,
          error?.toExponential(0),
        ];
        console.log(
          `| ${problem.title}, ${shape.join('x')} | ${solver} | ${figures.join(' | ')} |`,
        );
      }
    } finally {
      await rm(folder, { recursive: true });
    }
  }
}
