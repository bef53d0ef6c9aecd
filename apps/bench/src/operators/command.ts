/** Stencils that are written with operators, beside the same ones by hand. */
import { parseArgs } from 'node:util';
import { openContext, type Context } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import { createSimulation, type Simulation, type StencilDefinition } from '@halocline/stencil';
import { giga } from '../speed/report.js';
import { PAIRS } from './pairs.js';

const OPTIONS = {
  device: { type: 'string' },
  only: { type: 'string', default: '' },
  steps: { type: 'string', default: '96' },
  repeats: { type: 'string', default: '7' },
  /** Counts the process's CPU time, for a CPU device on a busy machine. */
  'cpu-time': { type: 'boolean', default: false },
} as const;

const SHAPES = {
  cpu: { 2: [2000, 2000], 3: [200, 200, 200] },
  other: { 2: [8000, 8000], 3: [500, 500, 500] },
};

/** Of the largest magnitude. The two round differently. */
const AGREEMENT = 1e-3;

async function requireAgreement(title: string, simulations: readonly Simulation[]): Promise<void> {
  const [a, b] = await Promise.all(simulations.map((simulation) => simulation.read()));
  let [largest, difference] = [0, 0];
  for (let cell = 0; cell < a!.length; cell++) {
    largest = Math.max(largest, Math.abs(a![cell]!));
    difference = Math.max(difference, Math.abs(a![cell]! - b![cell]!));
  }
  if (!(difference <= AGREEMENT * largest))
    throw new Error(`${title}: the two differ by ${difference}.`);
}

/** Cells a second, for each. They take turns, and each one's best counts. */
async function race(
  context: Context,
  title: string,
  stencils: readonly StencilDefinition[],
  run: { shape: number[]; steps: number; repeats: number; byCpuTime: boolean },
): Promise<number[]> {
  const { shape, steps, repeats, byCpuTime } = run;
  // Schedules are chosen as for a long run.
  const options = { context, shape, steps: 100 * steps, tune: 'never' } as const;
  await using byHand = await createSimulation(stencils[0]!, options);
  await using written = await createSimulation(stencils[1]!, options);
  const simulations = [byHand, written];
  const spent = [0, 0];
  const best = [Infinity, Infinity];
  for (let repeat = 0; repeat < repeats; repeat++) {
    for (const [index, simulation] of simulations.entries()) {
      const before = process.cpuUsage();
      const { seconds } = await simulation.step(steps);
      const { user, system } = process.cpuUsage(before);
      const busy = (user + system) / 1e6 / context.device.computeUnits;
      best[index] = Math.min(best[index]!, byCpuTime ? busy : seconds - spent[index]!);
      spent[index] = seconds;
    }
    if (repeat === 0) await requireAgreement(title, simulations);
  }
  return best.map((seconds) => (shape.reduce((cells, side) => cells * side) * steps) / seconds);
}

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: OPTIONS });
  await using context = await openContext({ backends: [opencl], device: values.device });
  const shapes = SHAPES[context.device.type === 'cpu' ? 'cpu' : 'other'];
  const [steps, repeats] = [Number(values.steps), Number(values.repeats)];
  console.log(`| ${context.device.name}, Gcell/s | by hand | with operators | share |`);
  console.log('| --- | --- | --- | --- |');
  for (const { title, rank, byHand, withOperators } of PAIRS) {
    if (!title.includes(values.only)) continue;
    const shape = shapes[rank];
    const [theirs = 0, ours = 0] = await race(context, title, [byHand, withOperators], {
      shape,
      steps,
      repeats,
      byCpuTime: values['cpu-time'],
    });
    console.log(
      `| ${title} | ${giga(theirs)} | ${giga(ours)} | ${Math.round((100 * ours) / theirs)}% |`,
    );
  }
}
