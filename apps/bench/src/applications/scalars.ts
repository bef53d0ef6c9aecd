/** What a step costs when a scalar follows its monitor: on a device that steers itself, and on one that waits. */
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { openContext, type Context } from '@halocline/core';
import { createSimulation, explainStencil, type StencilDefinition } from '@halocline/stencil';
import { backendNamed } from '../backends.js';
import { line } from './report.js';
import { save } from './trial.js';

const OPTIONS = {
  side: { type: 'string', default: '512' },
  steps: { type: 'string', default: '4000' },
  backend: { type: 'string', default: 'opencl' },
  device: { type: 'string' },
} as const;

const NEXTS = [
  '0.2 / (1 + top)',
  '0.2 * gains[(int)top]',
  '0.2 * pow(1 + top, -0.7)',
  '0.1 * exp(-top) + 0.05 * tanh(top) * cos(rate)',
];

/** A table too long for the device to pick from, which changes nothing but the wait. */
const LONG_TABLE = 2 ** 20 + 1;

interface Setting {
  readonly context: Context;
  readonly side: number;
  readonly steps: number;
  readonly zeros: string;
}

async function timeOf(
  next: string,
  waits: boolean,
  { context, side, steps, zeros }: Setting,
): Promise<string> {
  const stencil: StencilDefinition = {
    shape: [side, side],
    steps: 4 * steps,
    tables: { gains: [1, 0.5], ...(waits && { zeros }) },
    fields: { u: { init: 'random(0)', boundary: 'wrap' } },
    update: 'u += rate * laplace(u);',
    monitors: { top: { max: 'u' } },
    scalars: { rate: { init: 0.1, next: waits ? `${next} + zeros[(int)top]` : next } },
  };
  const options = { context, onWarning(): void {} };
  const { plan } = await explainStencil(stencil, options);
  if (plan.join().includes('advanced on the host') !== waits)
    throw new Error(`The plan is not the one to time:\n${plan.join('\n')}`);
  const started = performance.now();
  await using simulation = await createSimulation(stencil, options);
  await simulation.step(8);
  const building = (performance.now() - started) / 1000;
  let least = Infinity;
  for (let turn = 0; turn < 3; turn++) {
    const before = performance.now();
    await simulation.step(steps);
    least = Math.min(least, performance.now() - before);
  }
  return `${((1000 * least) / steps).toFixed(1)} (${building.toFixed(1)} s)`;
}

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const [side, steps] = [Number(values.side), Number(values.steps)];
  await using context = await openContext({
    backends: [backendNamed(values.backend)],
    device: values.device,
  });
  const head = ['next', 'steered', 'waiting'];
  console.log(`Microseconds a step on ${context.device.name}, and the time to build\n`);
  console.log(`${line(head)}\n${line(head.map(() => '---'))}`);
  const folder = await mkdtemp(join(tmpdir(), 'halocline-bench-'));
  try {
    const setting = { context, side, steps, zeros: join(folder, 'zeros.npy') };
    await save(setting.zeros, new Float32Array(LONG_TABLE), [LONG_TABLE]);
    for (const next of NEXTS)
      console.log(
        line([next, await timeOf(next, false, setting), await timeOf(next, true, setting)]),
      );
  } finally {
    await rm(folder, { recursive: true });
  }
}
