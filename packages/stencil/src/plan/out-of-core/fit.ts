/** Picks a home for the grid: the device if it fits, else host memory, else the disk. */
import type { DeviceInfo } from '@halocline/core';
import { formatBytes, formatShape } from '@halocline/grid';
import { volumeOf } from '../../ir/region.js';
import type { ExecutionOptions } from '../../job/options.js';
import { clashingPitchOf } from '../layout.js';
import type { Model } from '../../ir/model.js';
import { budgetOf, deviceRoom, freeDiskSpace } from '../budget.js';
import { ratesOf, secondsPerStep } from './cost.js';
import type { Demand } from './demand.js';
import { CapacityError } from '../capacity-error.js';
import { fitBlocks } from '../in-core/fit.js';
import { fitStream, leanestStream, type Problem } from './search.js';
import type { Plan, StreamPlan } from '../plan.js';
import { requestedCuts } from '../request.js';

export type PlanOptions = Pick<
  ExecutionOptions,
  'chunk' | 'slices' | 'memory' | 'hostMemory' | 'scratch'
>;

function fitsNowhere({ model, budget }: Problem, needed: number, free: number): CapacityError {
  return new CapacityError(
    `The grid of ${formatShape(model.shape.slice(0, model.rank))} takes ${formatBytes(needed)}, ` +
      `and fits nowhere: the run may use ${formatBytes(budget.device)} of device memory and ` +
      `${formatBytes(budget.host)} of host memory, and ${budget.scratch} has ` +
      `${formatBytes(free)} free. Use a smaller grid, or name a larger disk with --scratch.`,
  );
}

function chunkTooLarge(problem: Problem): CapacityError {
  const { budget, cuts, demand, model } = problem;
  const { size, deviceBytes, hostBytes, windowCells } = leanestStream(problem);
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
    `${chunk} needs a buffer of ${formatBytes(windowCells * demand.bytes.widest)} with its halo, ` +
      `but the device's hold at most ${formatBytes(budget.buffer)} and 2^31 cells. ` +
      'Ask for smaller chunks, or leave the cuts to the engine.',
  );
}

async function chooseStream(problem: Problem): Promise<StreamPlan> {
  const { model, demand, budget, rates } = problem;
  const gridBytes = volumeOf(model.shape) * demand.bytes.stored;
  const inMemory = gridBytes < budget.host ? fitStream(problem, 'memory') : undefined;
  // A grid that nearly fills host memory leaves so little for chunks that the disk may be faster.
  if (inMemory && gridBytes < budget.host / 2) return inMemory;

  const free = await freeDiskSpace(budget.scratch);
  if (!inMemory && gridBytes > free) throw fitsNowhere(problem, gridBytes, free);
  const onDisk = fitStream(problem, 'disk');
  const [fastest] = [inMemory, onDisk]
    .filter((plan) => plan !== undefined)
    .filter((plan) => plan.diskBytes <= free)
    .map((plan) => ({ plan, seconds: secondsPerStep(model, demand, rates, plan) }))
    .sort((a, b) => a.seconds - b.seconds);
  if (fastest) return fastest.plan;
  throw onDisk ? fitsNowhere(problem, onDisk.diskBytes, free) : chunkTooLarge(problem);
}

export async function choosePlan(
  device: DeviceInfo,
  model: Model,
  demand: Demand,
  options: PlanOptions,
): Promise<Plan> {
  const budget = budgetOf(device, options);
  const cuts = requestedCuts(model, options);
  const blocks = cuts
    ? undefined
    : fitBlocks(model, demand, budget, clashingPitchOf(model, device));
  return blocks ?? chooseStream({ model, demand, budget, rates: ratesOf(device), cuts });
}
