/** The gradient of an acoustic shot, beside its forward run and JAX. Then random stencils against differences. */
import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { parseArgs, promisify } from 'node:util';
import { openContext, type Context } from '@halocline/core';
import { formatBytes } from '@halocline/grid';
import { opencl } from '@halocline/opencl';
import {
  createSimulation,
  explainGradient,
  gradient,
  type GradientResult,
} from '@halocline/stencil';
import { benchFolder } from '../folders.js';
import { pythonFor } from '../speed/peers.js';
import { giga } from '../speed/report.js';
import { errorOf } from './check.js';
import { randomProblem } from './random-problem.js';

const OPTIONS = {
  device: { type: 'string' },
  side: { type: 'string', default: '384' },
  steps: { type: 'string', default: '900' },
  /** In GiB, besides the default. */
  memory: { type: 'string', default: '8,64' },
  'no-jax': { type: 'boolean', default: false },
  random: { type: 'string', default: '10' },
} as const;

const SAMPLE_STRIDE = 97;

/** Of the largest magnitude. The two round differently, over hundreds of steps in `f32`. */
const AGREEMENT = 1e-3;

const pathOf = (name: string): string => fileURLToPath(new URL(name, benchFolder));

async function jaxSeconds(
  context: Context,
  side: number,
  steps: number,
  ours: GradientResult,
): Promise<number> {
  const python = pythonFor(context.device.type === 'cpu' ? 'cpu' : 'gpu');
  const args = [pathOf('peers/shot.py'), ...[side, steps, SAMPLE_STRIDE].map(String)];
  const { stdout } = await promisify(execFile)(python, args, { maxBuffer: 2 ** 28 });
  const { seconds, value, samples } = JSON.parse(stdout) as {
    seconds: number;
    value: number;
    samples: number[];
  };
  const largest = (numbers: number[]): number =>
    numbers.reduce((most, own) => Math.max(most, Math.abs(own)), 0);
  const difference =
    largest(samples.map((own, index) => own - ours.arrays.speed![index * SAMPLE_STRIDE]!)) /
    largest(samples);
  console.log(`JAX's gradient differs by ${difference.toPrecision(2)} of its largest value.`);
  if (difference <= AGREEMENT && Math.abs(value / ours.value - 1) <= AGREEMENT) return seconds;
  throw new Error(`JAX has another answer: the objective ${value}, not ${ours.value}.`);
}

async function forwardSeconds(context: Context, side: number, steps: number): Promise<number> {
  await using simulation = await createSimulation(pathOf('stencils/shot.yaml'), {
    context,
    shape: [side, side, side],
    steps,
  });
  const { seconds: first } = await simulation.run();
  await simulation.restart();
  return Math.min(first, (await simulation.run()).seconds - first);
}

async function timeShot(
  context: Context,
  side: number,
  steps: number,
  limits: readonly number[],
  hasJax: boolean,
): Promise<void> {
  const stencil = pathOf('stencils/shot.yaml');
  const forward = await forwardSeconds(context, side, steps);
  const row = (title: string, seconds: number, ...rest: string[]): void =>
    console.log(
      `| ${[title, giga((side ** 3 * steps) / seconds), (seconds / forward).toFixed(2), ...rest].join(' | ')} |`,
    );
  console.log(
    `| ${context.device.name}, ${side}³, ${steps} steps | Gcell/s | forward runs | recomputed | memory | whole call |`,
  );
  console.log('| --- | --- | --- | --- | --- | --- |');
  row('the forward run', forward);
  const shape = [side, side, side];
  const fit = { gather: new Float32Array(side * steps) };
  let first: GradientResult | undefined;
  for (const limit of [undefined, ...limits]) {
    const options = {
      context,
      shape,
      steps,
      fit,
      wrt: ['speed'],
      memory: limit && limit * 2 ** 30,
    };
    const { memory, recomputed } = await explainGradient(stencil, options);
    const started = performance.now();
    const result = await gradient(stencil, options);
    const whole = `${((performance.now() - started) / 1000).toFixed(1)} s`;
    row(
      `its gradient${limit ? `, in ${limit} GiB` : ''}`,
      result.seconds,
      recomputed!.toFixed(2),
      formatBytes(memory),
      whole,
    );
    const expected = (first ??= result).arrays.speed!;
    if (result.arrays.speed!.some((slope, cell) => slope !== expected[cell]))
      throw new Error('The memory changes the gradient.');
  }
  if (hasJax) row('JAX', await jaxSeconds(context, side, steps, first!));
}

async function checkRandom(context: Context, count: number): Promise<void> {
  const tests = [
    { title: 'central differences', linear: false, step: 1e-6, most: 1e-6 },
    { title: 'the dot-product test', linear: true, step: 1, most: 1e-12 },
  ];
  for (const { title, linear, step, most } of tests) {
    const errors: number[] = [];
    for (let seed = 1; errors.length < count; seed++) {
      const problem = randomProblem(seed, linear, 200);
      if (problem) errors.push(await errorOf(problem, step, { context }));
    }
    const worst = Math.max(0, ...errors);
    console.log(
      `${count} random stencils in f64, ${title}: the largest error is ${worst.toPrecision(2)}.`,
    );
    if (!(worst <= most)) process.exitCode = 1;
  }
}

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: OPTIONS });
  await using context = await openContext({ backends: [opencl], device: values.device });
  const [side, steps, count] = [values.side, values.steps, values.random].map(Number) as [
    number,
    number,
    number,
  ];
  const limits = values.memory.split(',').filter(Boolean).map(Number);
  if (steps > 0) await timeShot(context, side, steps, limits, !values['no-jax']);
  if (count > 0) await checkRandom(context, count);
}
