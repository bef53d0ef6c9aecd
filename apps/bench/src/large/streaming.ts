/** A grid that is streamed through limited device memory, beside grids that fit. */
import { parseArgs } from 'node:util';
import { openContext, type Context } from '@halocline/core';
import { createSimulation, explainStencil, type RunResult } from '@halocline/stencil';
import { backendNamed } from '../backends.js';
import { giga } from '../speed/report.js';
import { heatMode, MOST_ERROR } from './heat-mode.js';

const OPTIONS = {
  backend: { type: 'string', default: 'opencl' },
  shape: { type: 'string', default: '2048x2048x2048' },
  'small-shape': { type: 'string', default: '768x768x768' },
  'memory-mib': { type: 'string', default: '8192' },
  steps: { type: 'string', default: '1000' },
  /** Times each kernel and transfer of the streamed runs, which may slow them. */
  breakdown: { type: 'boolean', default: false },
  /** Further streamed runs, with these cuts in place of the planner's. */
  chunk: { type: 'string', multiple: true },
} as const;

interface Trial {
  readonly title: string;
  readonly shape: readonly number[];
  readonly limits?: { readonly memory: number; readonly chunk?: readonly number[] };
}

const sizeOf = (text: string): number[] => text.split('x').map(Number);

async function measure(context: Context, trial: Trial, steps: number): Promise<RunResult> {
  const stencil = heatMode(trial.shape, steps);
  const options = { context, ...trial.limits, tune: 'never' } as const;
  const { plan, sweeps } = await explainStencil(stencil, options);
  console.log(`${trial.title}, ${trial.shape.join('x')}`);
  for (const line of [...plan, JSON.stringify(sweeps[0]?.schedule)]) console.log(`  ${line}`);

  const started = performance.now();
  await using simulation = await createSimulation(stencil, options);
  const setup = (performance.now() - started) / 1000;
  const result = await simulation.run();
  const { kernelSeconds, transferSeconds = 0 } = result;
  const { error = NaN } = result.monitors;
  console.log(
    `  ${giga(result.cellsPerSecond)} Gcell/s in ${result.seconds.toFixed(2)} s, after ` +
      `${setup.toFixed(1)} s of setup; ${error.toExponential(1)} from the closed form`,
  );
  if (kernelSeconds)
    console.log(
      `  kernels ${kernelSeconds.toFixed(2)} s, transfers ${transferSeconds.toFixed(2)} s`,
    );
  if (!(error < MOST_ERROR)) throw new Error(`${trial.title}: the result is wrong.`);
  return result;
}

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const backends = [backendNamed(values.backend)];
  const [shape, steps] = [sizeOf(values.shape), Number(values.steps)];
  const memory = Number(values['memory-mib']) * 2 ** 20;
  await using context = await openContext({ backends });
  await using profiled = await openContext({ backends, profiling: true });
  console.log(`7-point heat, ${steps} steps, on ${context.device.name}`);

  const small = { title: 'a small grid', shape: sizeOf(values['small-shape']) };
  const baselines = [await measure(context, small, steps)];
  const trials: Trial[] = [
    { title: 'streamed', shape, limits: { memory } },
    ...(values.chunk ?? []).map((chunk) => ({
      title: `chunks of ${chunk}`,
      shape,
      limits: { memory, chunk: sizeOf(chunk) },
    })),
  ];
  const streamed: RunResult[] = [];
  for (const trial of trials) {
    streamed.push(await measure(values.breakdown ? profiled : context, trial, steps));
  }
  const whole = await measure(context, { title: 'with no memory limit', shape }, steps);
  baselines.push(whole);

  const fastest = Math.max(...baselines.map((result) => result.cellsPerSecond));
  const shares = streamed.map(
    (result) => `${Math.round((100 * result.cellsPerSecond) / fastest)}%`,
  );
  console.log(`Streamed: ${shares.join(', ')} of the faster grid that fits.`);
  if (values.backend !== 'opencl') return;
  if (streamed.some((result) => result.monitors.fingerprint !== whole.monitors.fingerprint)) {
    throw new Error('The streamed grid has other bits than the one with no memory limit.');
  }
  console.log(`All ${shape.reduce((a, b) => a * b)} cells give the same exact weighted sum.`);
}
