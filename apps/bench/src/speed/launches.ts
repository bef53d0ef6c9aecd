/** Whether a small grid waits for the device, or for the host to queue its launches. */
import type { Context } from '@halocline/core';
import { createSimulation, explainStencil, type Schedule } from '@halocline/stencil';
import type { Run } from './ours.js';

/** Times a run's launches, and as many that take one step each and so leave the device waiting. */
export async function describeLaunches(
  context: Context,
  { file, shape, steps }: Run,
): Promise<string> {
  const options = { context, shape, tune: 'never' } as const;
  const { sweeps } = await explainStencil(file, { ...options, steps });
  const schedule = sweeps[0]?.schedule;
  if (!schedule || schedule.kind === 'plain') return 'Each launch takes one step.';
  const launches = Math.ceil(steps / schedule.steps);

  const microseconds = async (fused: number): Promise<string> => {
    const given: Schedule = { ...schedule, steps: fused };
    await using simulation = await createSimulation(file, {
      ...options,
      steps: launches * fused,
      schedule: given,
    });
    return ((1e6 * (await simulation.run()).seconds) / launches).toFixed(1);
  };
  // In this order, JavaScript's warming up counts against the host.
  const [least, full] = [await microseconds(1), await microseconds(schedule.steps)];
  return `A launch of ${schedule.steps} steps takes ${full} µs on ${context.device.backend}, and one of a single step ${least} µs.`;
}
