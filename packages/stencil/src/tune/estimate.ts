import type { DeviceInfo } from '@halocline/core';
import { needsPlain } from '../plan/passes.js';
import { PLAIN } from '../plan/schedule.js';
import { cpuCandidates } from './cpu-candidates.js';
import { cpuPlainSeconds } from './cpu-cost.js';
import { gpuCandidates } from './gpu-candidates.js';
import { gpuPlainSeconds } from './gpu-cost.js';
import { patchCandidates } from './patch-candidates.js';
import { fastestFirst, perRound, type Rated, type Task } from './workload.js';

/** A software driver that runs work-items as lanes of a subgroup has a GPU's rules at a CPU's speed. */
const imitatesGpu = (device: DeviceInfo): boolean =>
  device.type === 'cpu' && device.subgroupSize !== undefined;

export function estimatePlain(task: Task): Rated {
  const seconds = task.device.type === 'cpu' ? cpuPlainSeconds(task) : gpuPlainSeconds(task);
  return { schedule: PLAIN, seconds };
}

/** Every schedule worth trying, fastest first by the cost models. Nothing runs. */
export function estimateAll(task: Task): Rated[] {
  const { device, sweep } = task;
  if (needsPlain(sweep) || imitatesGpu(device)) return [estimatePlain(task)];
  const fast =
    device.type === 'cpu'
      ? cpuCandidates(task)
      : [...gpuCandidates(task), ...patchCandidates(task)];
  return fastestFirst([estimatePlain(task), ...fast.map((rated) => perRound(task, rated))]);
}
