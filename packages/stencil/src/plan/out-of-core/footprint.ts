/** What it takes to stream a grid with given cuts and a given number of steps for each visit. */
import { countsOf, largestPart, type Cuts } from '../cuts.js';
import { domainOf, type Domain } from '../halo.js';
import { volumeOf } from '../../ir/region.js';
import type { Model } from '../../ir/model.js';
import {
  AXES,
  perAxis,
  widest,
  withComponent,
  type Axis,
  type Reach,
  type Vector,
} from '../../ir/space.js';
import { windowLayout } from './window.js';
import {
  deviceRoom,
  HAND_WRITTEN_BYTES,
  handWrittenCells,
  mostCellsInBuffer,
  type Budget,
} from '../budget.js';
import { fusionOf } from '../fusion.js';
import type { Demand } from './demand.js';
import type { Chunking, OutOfCore } from '../plan.js';

export type Footprint = Omit<OutOfCore, 'cuts'>;

export function chunkingOf(cuts: Cuts, axis: Axis): Chunking {
  return { size: largestPart(cuts), counts: countsOf(cuts), axis };
}

function haloFor({ perStep, margin, widest: one }: Demand, steps: number): Reach {
  const side = (name: keyof Reach): Vector =>
    perAxis((axis) => Math.ceil(steps * perStep.reach[name][axis]) + margin[name][axis]);
  return widest({ low: side('low'), high: side('high') }, one);
}

function trailFor({ perStep, margin, widest: one }: Demand, steps: number, axis: Axis): number {
  const lag = Math.ceil(steps * perStep.lag[axis]) + Math.max(margin.low[axis], margin.high[axis]);
  return Math.max(lag, one.high[axis]) + one.low[axis];
}

/** The size of the largest band with its halo. */
export function bandSize(domain: Domain, { size, counts, axis }: Chunking, halo: Reach): Vector {
  return perAxis((each) => {
    const [low, high] = [halo.low[each], halo.high[each]];
    const own = each === axis ? domain.shape[each] : size[each];
    if (domain.overhangs[each]) return own + low + high;
    const border = counts[each] === 2 ? Math.max(low, high) : low + high;
    return Math.min(domain.shape[each], own + border);
  });
}

/** Cells in a buffer that the window of any band fits in. */
export function windowCellsFor(
  domain: Domain,
  chunking: Chunking,
  halo: Reach,
  trail: number,
): number {
  const { size, counts, axis } = chunking;
  const band = bandSize(domain, chunking, halo);
  // A cut row may start anywhere, and -1 is the start that takes the most padding.
  const low: Vector = [counts[0] > 1 ? -1 : 0, 0, 0];
  const held = { low, high: perAxis((each) => low[each] + band[each]) };
  return windowLayout(domain.shape, held, axis, size[axis] + trail).length;
}

/** A chunk's old cells stay until the last band that needs them as a halo has been swept. */
function spareChunksFor(domain: Domain, { size, counts, axis }: Chunking, halo: Reach): number {
  let [spare, layer] = [1, 1];
  for (const each of [axis, ...AXES.filter((other) => other !== axis && counts[other] > 1)]) {
    const behind = each === axis ? 0 : halo.low[each];
    const around = domain.overhangs[each] ? halo.high[each] : 0;
    spare += layer * (Math.ceil(behind / size[each]) + Math.ceil(around / size[each]));
    layer *= counts[each];
  }
  return Math.min(spare, layer);
}

export function footprintOf(
  model: Model,
  demand: Demand,
  chunking: Chunking,
  steps: number,
  store: OutOfCore['store'],
): Footprint {
  const { size, counts, axis } = chunking;
  const bytes = fusionOf(model).storage;
  const domain = domainOf(model, counts);
  const halo = haloFor(demand, steps);
  const trail = trailFor(demand, steps, axis);
  const band = bandSize(domain, chunking, halo);

  const windowCells = windowCellsFor(domain, chunking, halo, trail);
  const stagingCells = volumeOf(withComponent(band, axis, size[axis]));
  const stagingBytes = stagingCells * (bytes.stored + bytes.changed);
  const deviceBytes =
    windowCells * bytes.working + stagingBytes + handWrittenCells(model, size) * HAND_WRITTEN_BYTES;

  const spareChunks = spareChunksFor(domain, chunking, halo);
  const storeBytes =
    volumeOf(size) * (volumeOf(counts) * bytes.stored + spareChunks * bytes.changed);
  return {
    kind: 'out-of-core',
    ...chunking,
    steps,
    trail,
    halo,
    windowCells,
    stagingCells,
    store,
    spareChunks,
    deviceBytes,
    hostBytes: store === 'disk' ? stagingBytes : storeBytes,
    diskBytes: store === 'disk' ? storeBytes : 0,
  };
}

export function fitsBudget(model: Model, footprint: Footprint, budget: Budget): boolean {
  const largest = Math.max(footprint.windowCells, handWrittenCells(model, footprint.size));
  return (
    largest <= mostCellsInBuffer(model, budget) &&
    footprint.deviceBytes <= deviceRoom(budget, footprint.hostBytes)
  );
}
