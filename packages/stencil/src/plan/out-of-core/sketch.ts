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
import { deviceRoom, type Budget } from '../budget.js';
import { fitsBuffer, HAND_WRITTEN_BYTES, handWrittenCells, type Demand } from './demand.js';
import type { Cutting, StreamPlan } from '../plan.js';

export type Sketch = Omit<StreamPlan, 'cuts' | 'folder'>;

export function cuttingOf(cuts: Cuts, axis: Axis): Cutting {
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
export function bandSize(domain: Domain, { size, counts, axis }: Cutting, halo: Reach): Vector {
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
  cutting: Cutting,
  halo: Reach,
  trail: number,
): number {
  const { size, counts, axis } = cutting;
  const band = bandSize(domain, cutting, halo);
  // A cut row may start anywhere, and -1 is the start that takes the most padding.
  const low: Vector = [counts[0] > 1 ? -1 : 0, 0, 0];
  const held = { low, high: perAxis((each) => low[each] + band[each]) };
  return windowLayout(domain.shape, held, axis, size[axis] + trail).length;
}

/** A chunk's old cells stay until the last band that needs them as a halo has been swept. */
function spareChunksFor(domain: Domain, { size, counts, axis }: Cutting, halo: Reach): number {
  let [spare, layer] = [1, 1];
  for (const each of [axis, ...AXES.filter((other) => other !== axis && counts[other] > 1)]) {
    const behind = each === axis ? 0 : halo.low[each];
    const around = domain.overhangs[each] ? halo.high[each] : 0;
    spare += layer * (Math.ceil(behind / size[each]) + Math.ceil(around / size[each]));
    layer *= counts[each];
  }
  return Math.min(spare, layer);
}

export function sketchStream(
  model: Model,
  demand: Demand,
  cutting: Cutting,
  steps: number,
  home: StreamPlan['home'],
): Sketch {
  const { size, counts, axis } = cutting;
  const { bytes } = demand;
  const domain = domainOf(model, counts);
  const halo = haloFor(demand, steps);
  const trail = trailFor(demand, steps, axis);
  const band = bandSize(domain, cutting, halo);

  const windowCells = windowCellsFor(domain, cutting, halo, trail);
  const stagingCells = volumeOf(withComponent(band, axis, size[axis]));
  const stagingBytes = stagingCells * (bytes.stored + bytes.changed);
  const deviceBytes =
    windowCells * bytes.working +
    stagingBytes +
    handWrittenCells(demand, size) * HAND_WRITTEN_BYTES;

  const spareChunks = spareChunksFor(domain, cutting, halo);
  const homeBytes =
    volumeOf(size) * (volumeOf(counts) * bytes.stored + spareChunks * bytes.changed);
  return {
    kind: 'stream',
    ...cutting,
    steps,
    trail,
    halo,
    windowCells,
    stagingCells,
    home,
    spareChunks,
    deviceBytes,
    hostBytes: home === 'disk' ? stagingBytes : homeBytes,
    diskBytes: home === 'disk' ? homeBytes : 0,
  };
}

export function fitsBudget(sketch: Sketch, demand: Demand, budget: Budget): boolean {
  const largest = Math.max(sketch.windowCells, handWrittenCells(demand, sketch.size));
  return (
    fitsBuffer(largest, demand, budget) &&
    sketch.deviceBytes <= deviceRoom(budget, sketch.hostBytes)
  );
}
