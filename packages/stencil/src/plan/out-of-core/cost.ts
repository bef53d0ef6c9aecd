/** A model of a streamed run's time. It only ranks plans, so the ratios matter and not the scale. */
import type { DeviceInfo } from '@halocline/core';
import { domainOf } from '../halo.js';
import { volumeOf } from '../../ir/region.js';
import type { Model } from '../../ir/model.js';
import { AXES, perAxis, roundUp, withComponent } from '../../ir/space.js';
import { inPageOrder } from './page-order.js';
import { fusionOf, handWrittenOf } from '../fusion.js';
import type { Demand } from './demand.js';
import { bandSize, type Footprint } from './footprint.js';

export interface Link {
  /** Each way, with both ways busy. */
  readonly bytesPerSecond: number;
  /** Starting a run of contiguous bytes takes as long as moving this many. */
  readonly bytesPerRun: number;
}

export interface Rates {
  /** How fast a stencil kernel moves bytes through the device's memory. */
  readonly bytesPerSecond: number;
  /** Lost around each launch or transfer, in the driver and while the device fills and drains. */
  readonly commandSeconds: number;
  readonly memory: Link;
  readonly disk: Link;
}

export function ratesOf({ unifiedMemory, capabilities }: DeviceInfo): Rates {
  const disk = { bytesPerSecond: 5e8, bytesPerRun: 2 ** 15 };
  if (unifiedMemory) {
    const memory = { bytesPerSecond: 3e9, bytesPerRun: 64 };
    return { bytesPerSecond: 1e10, commandSeconds: 5e-5, memory, disk };
  }
  const memory = { bytesPerSecond: capabilities.pinnedMemory ? 2.8e10 : 4e9, bytesPerRun: 512 };
  return { bytesPerSecond: 2.1e12, commandSeconds: 1.5e-5, memory, disk };
}

/** The share of the shorter of compute and transfer that overlap fails to hide. */
const EXPOSED = 0.1;

/** One sweep of the whole grid. */
export interface SweepCost {
  /** Cells computed for each cell that is kept. */
  readonly redundancy: number;
  readonly uploadBytes: number;
  readonly downloadBytes: number;
  /** Of the kernels alone, and of the whole sweep. */
  readonly kernelSeconds: number;
  readonly seconds: number;
}

/** A hand-written kernel never sees across a cut, and after a visit's first step regions do. */
function piecesOf(model: Model, { counts, axis, steps }: Footprint): number {
  if (!handWrittenOf(model) || steps <= 1) return 1;
  return volumeOf(perAxis((each) => Math.min(counts[each], each === axis ? 2 : 3)));
}

export function sweepCost(
  model: Model,
  demand: Demand,
  rates: Rates,
  footprint: Footprint,
  steps: number,
): SweepCost {
  const { size, counts, axis, halo } = footprint;
  const { shape } = model;
  const { storage } = fusionOf(model);
  const cells = volumeOf(shape);
  const domain = domainOf(model, counts);
  // All bands' lengths along each axis, with halos. These shrink to nothing over a visit.
  const band = bandSize(domain, footprint, halo);
  const loaded = perAxis((each) => {
    if (each === axis) return band[each];
    const seams = counts[each] - (domain.overhangs[each] ? 0 : 1);
    return shape[each] + seams * (halo.low[each] + halo.high[each]);
  });
  const growth = perAxis((each) => (1 + loaded[each] / shape[each]) / 2);
  const redundancy = volumeOf(growth);

  const waste = volumeOf(
    perAxis((each) => {
      if (counts[each] === 1) return 1;
      const { tile, slack, border } = demand.grain[each];
      const length = size[each] * growth[each];
      return (roundUp(length + slack, tile) + border) / length;
    }),
  );
  const uploadBytes = volumeOf(loaded) * storage.stored;
  const downloadBytes = cells * storage.changed;
  const kernelBytes = steps * cells * redundancy * waste * demand.perStep.bytes;
  const copyBytes = 2 * (uploadBytes + downloadBytes);
  const visits = volumeOf(withComponent(counts, axis, counts[axis] + 1));
  const commands =
    visits *
    (steps * demand.perStep.launches * piecesOf(model, footprint) + 8 * model.fields.length);

  const link = rates[footprint.store];
  const order = inPageOrder(AXES, axis);
  const inRun = order.slice(0, order.findIndex((each) => counts[each] > 1) + 1);
  const run = inRun.reduce<number>((cells, each) => cells * size[each], 1);
  const runBytes = (run * storage.widest) / 2;
  const linkBytes = Math.max(uploadBytes, downloadBytes) * (1 + link.bytesPerRun / runBytes);

  const kernelSeconds = kernelBytes / rates.bytesPerSecond;
  const busy = [
    kernelSeconds + copyBytes / rates.bytesPerSecond + commands * rates.commandSeconds,
    linkBytes / link.bytesPerSecond,
  ];
  // Nothing overlaps the first upload and the last download.
  const exposed = Math.min(1, EXPOSED + 1 / counts[axis]);
  const seconds = Math.max(...busy) + exposed * Math.min(...busy);
  return { redundancy, uploadBytes, downloadBytes, kernelSeconds, seconds };
}

export function secondsPerStep(
  model: Model,
  demand: Demand,
  rates: Rates,
  footprint: Footprint,
): number {
  const { rounds } = fusionOf(model).run.synchronisation;
  const steps = rounds / Math.ceil(rounds / footprint.steps);
  return sweepCost(model, demand, rates, footprint, steps).seconds / steps;
}
