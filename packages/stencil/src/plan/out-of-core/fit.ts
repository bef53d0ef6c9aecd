/** Picks where chunks rest between their visits to the device: in host memory, or else on disk. */
import { formatBytes, formatShape } from '@halocline/grid';
import { volumeOf } from '../../ir/region.js';
import { deviceRoom } from '../budget.js';
import { CapacityError } from '../capacity-error.js';
import { fusionOf } from '../fusion.js';
import type { OutOfCore } from '../plan.js';
import type { Target } from '../target.js';
import type { Schedule } from '../schedule.js';
import { ratesOf, secondsPerStep } from './cost.js';
import { demandOf } from './demand.js';
import { fastestChunks, leanestChunks, type Problem } from './search.js';

function fitsNowhere({ model, budget }: Problem, needed: number, free: number): CapacityError {
  return new CapacityError(
    `The grid of ${formatShape(model.shape.slice(0, model.rank))} takes ${formatBytes(needed)}, ` +
      `and fits nowhere: the run may use ${formatBytes(budget.device)} of device memory and ` +
      `${formatBytes(budget.host)} of host memory, and ${budget.scratch.name} has ` +
      `${formatBytes(free)} free. Use a smaller grid, or name a larger disk with --scratch.`,
  );
}

function chunkTooLarge(problem: Problem): CapacityError {
  const { budget, cuts, model } = problem;
  const { size, deviceBytes, hostBytes, windowCells } = leanestChunks(problem);
  const chunk = cuts
    ? `A chunk of ${formatShape(size.slice(0, model.rank))}`
    : 'Even the smallest chunk';
  const smaller = cuts ? ', or ask for smaller chunks' : '';
  if (deviceBytes > budget.device) {
    return new CapacityError(
      `${chunk} needs ${formatBytes(deviceBytes)} of device memory with its halo and spare ` +
        `buffers, but the run may use ${formatBytes(budget.device)}. Raise --memory${smaller}.`,
    );
  }
  if (deviceBytes > deviceRoom(budget, hostBytes)) {
    const needed = hostBytes + (budget.shared ? deviceBytes : 0);
    return new CapacityError(
      `${chunk} needs ${formatBytes(needed)} of host memory, but the run may use ` +
        `${formatBytes(budget.host)}. Raise --host-memory${smaller}.`,
    );
  }
  return new CapacityError(
    `${chunk} needs a buffer of ${formatBytes(windowCells * fusionOf(model).storage.widest)} with its halo, ` +
      `but the device's hold at most ${formatBytes(budget.buffer)} and 2^31 cells. ` +
      'Ask for smaller chunks, or leave the cuts to the engine.',
  );
}

export function fitOutOfCore(
  { model, device, budget, cuts }: Target,
  schedules: readonly Schedule[],
): OutOfCore {
  const [demand, rates] = [demandOf(model, schedules), ratesOf(device)];
  const problem = { model, demand, budget, rates, cuts };
  const gridBytes = volumeOf(model.shape) * fusionOf(model).storage.stored;
  const inMemory = gridBytes < budget.host ? fastestChunks(problem, 'memory') : undefined;
  // A grid that nearly fills host memory leaves so little for chunks that the disk may be faster.
  if (inMemory && gridBytes < budget.host / 2) return inMemory;

  const free = budget.scratch.free();
  if (!inMemory && gridBytes > free) throw fitsNowhere(problem, gridBytes, free);
  const onDisk = fastestChunks(problem, 'disk');
  const [fastest] = [inMemory, onDisk]
    .filter((plan) => plan !== undefined)
    .filter((plan) => plan.diskBytes <= free)
    .map((plan) => ({ plan, seconds: secondsPerStep(model, demand, rates, plan) }))
    .sort((a, b) => a.seconds - b.seconds);
  if (fastest) return fastest.plan;
  throw onDisk ? fitsNowhere(problem, onDisk.diskBytes, free) : chunkTooLarge(problem);
}
