/** A plan in words, for `halocline explain`. */
import type { DeviceInfo } from '@halocline/core';
import { formatBytes, formatShape } from '@halocline/grid';
import { largestPart, partCount } from './cuts.js';
import type { Model } from '../ir/model.js';
import { AXIS_NAMES, type Vector } from '../ir/space.js';
import { ratesOf, sweepCost, type SweepCost } from './out-of-core/cost.js';
import type { Demand } from './out-of-core/demand.js';
import type { BlockPlan, Plan, StreamPlan } from './plan.js';

const spell = (model: Model, size: Vector): string => formatShape(size.slice(0, model.rank));

const counted = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? '' : 's'}`;

function describeBlocks(model: Model, { cuts, deviceBytes }: BlockPlan): string[] {
  const blocks = partCount(cuts);
  const split =
    ` in ${blocks} blocks of up to ${spell(model, largestPart(cuts))}, ` +
    'since one buffer cannot hold a field';
  return [
    `chunks: ${blocks}; the grid stays on the device${blocks > 1 ? split : ''}`,
    `memory: ${formatBytes(deviceBytes)} on the device`,
    'traffic: none between the first read and the last write',
  ];
}

/** Kernels that take this share of a sweep leave little to gain from moving less. */
const BUSY_SHARE = 0.75;

function describeLimit(demand: Demand, plan: StreamPlan, cost: SweepCost): string {
  const { steps, monitors } = demand.unbroken;
  if (cost.kernelSeconds > BUSY_SHARE * cost.seconds) return 'the kernels, not the traffic';
  const link = plan.home === 'disk' ? 'traffic with the disk' : 'traffic with the host';
  if (plan.steps < steps) return `${link}; more memory or fewer cuts would lessen it`;
  if (monitors.length === 0) return `${link}, as the run has so few steps`;
  const names = `the monitor${monitors.length > 1 ? 's' : ''} ${monitors.join(' and ')}`;
  const when = steps < 1 ? 'within each step' : `every ${counted(steps, 'step')}`;
  return (
    `${names}. The run waits for a value from the whole grid ${when}, which ends a visit. ` +
    'Where `until` is what waits, a larger `every` is faster.'
  );
}

function describeStream(
  device: DeviceInfo,
  model: Model,
  demand: Demand,
  plan: StreamPlan,
): string[] {
  const cost = sweepCost(model, demand, ratesOf(device), plan, plan.steps);
  const home = plan.home === 'disk' ? 'the disk' : 'host memory';
  const recomputed = Math.round(100 * (cost.redundancy - 1));
  const steps = Number(plan.steps.toPrecision(plan.steps < 1 ? 2 : 15));
  const memory = [
    `${formatBytes(plan.deviceBytes)} on the device`,
    `${formatBytes(plan.hostBytes)} on the host`,
    ...(plan.home === 'disk' ? [`${formatBytes(plan.diskBytes)} on disk`] : []),
  ];
  const sweeps = Math.ceil(model.run.rounds / plan.steps);
  return [
    `chunks: ${partCount(plan.cuts)} (${spell(model, plan.counts)}) of up to ` +
      `${spell(model, plan.size)}, streamed from ${home}`,
    `steps per visit: ${steps}, skewed in time along ${AXIS_NAMES[plan.axis]}` +
      (recomputed > 0 ? `; halos add ${recomputed}% of recomputed cells` : ''),
    `memory: ${memory.join(', ')}`,
    `traffic: ${formatBytes(cost.uploadBytes)} up and ${formatBytes(cost.downloadBytes)} down ` +
      `per sweep, in ${model.run.until ? 'up to ' : ''}${counted(sweeps, 'sweep')}`,
    `speed is limited by ${describeLimit(demand, plan, cost)}`,
  ];
}

export function describePlan(
  device: DeviceInfo,
  model: Model,
  demand: Demand,
  plan: Plan,
): string[] {
  return plan.kind === 'blocks'
    ? describeBlocks(model, plan)
    : describeStream(device, model, demand, plan);
}
