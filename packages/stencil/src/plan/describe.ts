/** A plan in words, for `halocline explain`. */
import type { DeviceInfo } from '@halocline/core';
import { formatBytes, formatShape } from '@halocline/grid';
import { countsOf, largestPart, partCount } from './cuts.js';
import { expectedSteps } from '../ir/clock.js';
import type { Model } from '../ir/model.js';
import { AXIS_NAMES, type Vector } from '../ir/space.js';
import { ratesOf, sweepCost, type SweepCost } from './out-of-core/cost.js';
import { fusionOf } from './fusion.js';
import { demandOf, type Demand } from './out-of-core/demand.js';
import type { InCore, OutOfCore, Partitioning, Plan } from './plan.js';
import { describeSolves } from './solve/describe.js';
import { followsMonitors, obstacleToSteering } from './steering.js';

const spell = (model: Model, size: Vector): string => formatShape(size.slice(0, model.rank));

const counted = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? '' : 's'}`;

function describeInCore(
  model: Model,
  { cuts, devices, deviceBytes, sharesSpares, slide }: InCore,
): string[] {
  const [parts, size] = [partCount(cuts), spell(model, largestPart(cuts))];
  if (devices > 1) {
    return [
      `chunks: ${parts} (${spell(model, countsOf(cuts))}) of up to ${size}, which stay on ${devices} devices`,
      `memory: about ${formatBytes(deviceBytes)} on each device; a faster one gets a larger share, unless the cuts are given`,
      'traffic: only halos, through host memory',
    ];
  }
  const reason = sharesSpares
    ? 'which take turns with the spare buffers'
    : 'since one buffer cannot hold a field';
  const split = ` in ${parts} blocks of up to ${size}, ${reason}`;
  return [
    `chunks: ${parts}; the grid stays on the device${parts > 1 ? split : slide ? ', and is updated in place' : ''}`,
    `memory: ${formatBytes(deviceBytes)} on the device`,
    'traffic: none between the first read and the last write',
  ];
}

/** Kernels that take this share of a sweep leave little to gain from moving less. */
const BUSY_SHARE = 0.75;

function describeLimit(model: Model, plan: OutOfCore, cost: SweepCost): string {
  const { rounds: steps, monitors } = fusionOf(model).run.synchronisation;
  if (cost.kernelSeconds > BUSY_SHARE * cost.seconds) return 'the kernels, not the traffic';
  const link = plan.store === 'disk' ? 'traffic with the disk' : 'traffic with the host';
  if (plan.steps < steps) return `${link}; more memory or fewer cuts would lessen it`;
  if (monitors.length === 0) return `${link}, as the run has so few steps`;
  const names = `the monitor${monitors.length > 1 ? 's' : ''} ${monitors.join(' and ')}`;
  const when = steps < 1 ? 'within each step' : `every ${counted(steps, 'step')}`;
  return (
    `${names}. The run waits for a value from the whole grid ${when}, which ends a visit. ` +
    'Where `until` is what waits, a larger `every` is faster.'
  );
}

function describeOutOfCore(
  device: DeviceInfo,
  model: Model,
  demand: Demand,
  plan: OutOfCore,
): string[] {
  const cost = sweepCost(model, demand, ratesOf(device), plan, plan.steps);
  const store = plan.store === 'disk' ? 'the disk' : 'host memory';
  const recomputed = Math.round(100 * (cost.redundancy - 1));
  const steps = Number(plan.steps.toPrecision(plan.steps < 1 ? 2 : 15));
  const memory = [
    `${formatBytes(plan.deviceBytes)} on the device`,
    `${formatBytes(plan.hostBytes)} on the host`,
    ...(plan.store === 'disk' ? [`${formatBytes(plan.diskBytes)} on disk`] : []),
  ];
  const sweeps = Math.ceil(expectedSteps(model) / plan.steps);
  return [
    `chunks: ${partCount(plan.cuts)} (${spell(model, plan.counts)}) of up to ` +
      `${spell(model, plan.size)}, streamed from ${store}`,
    `steps per visit: ${steps}, skewed in time along ${AXIS_NAMES[plan.axis]}` +
      (recomputed > 0 ? `; halos add ${recomputed}% of recomputed cells` : ''),
    `memory: ${memory.join(', ')}`,
    `traffic: ${formatBytes(cost.uploadBytes)} up and ${formatBytes(cost.downloadBytes)} down ` +
      `per sweep, in ${model.run.until ? 'up to ' : ''}${counted(sweeps, 'sweep')}`,
    `speed is limited by ${describeLimit(model, plan, cost)}`,
  ];
}

export function describeScalars(model: Model, partitioning: Partitioning): string[] {
  if (!followsMonitors(model)) return [];
  const obstacle = obstacleToSteering(model, partitioning);
  return obstacle
    ? [`scalars: advanced on the host, which each step waits for, since ${obstacle}`]
    : ['scalars: advanced on the device, which does not wait for the host'];
}

export function describePlan(
  device: DeviceInfo,
  model: Model,
  { partitioning, schedules, termBytes }: Plan,
): string[] {
  const layout =
    partitioning.kind === 'in-core'
      ? describeInCore(model, partitioning)
      : describeOutOfCore(device, model, demandOf(model, schedules), partitioning);
  const terms = termBytes ? [`stored terms: ${formatBytes(termBytes)} more on the device`] : [];
  return [...layout, ...terms, ...describeScalars(model, partitioning), ...describeSolves(model)];
}
