/** Fits a whole grid on the device, in as few blocks as its limit per buffer allows. */
import { cutByCount, finer, largestPart, partsOf } from '../../decompose/cuts.js';
import { domainOf, withHalo } from '../../decompose/halo.js';
import { volumeOf } from '../../decompose/region.js';
import { layoutOf } from '../../kernel/layout.js';
import type { Model } from '../../model/model.js';
import type { Vector } from '../../model/space.js';
import { deviceRoom, type Budget } from './budget.js';
import { fitsBuffer, HAND_WRITTEN_BYTES, handWrittenCells, type Demand } from './demand.js';
import type { BlockPlan } from './plan.js';

export function fitBlocks(model: Model, demand: Demand, budget: Budget): BlockPlan | undefined {
  const room = deviceRoom(budget);
  if (volumeOf(model.shape) * demand.bytes.working > room) return undefined;

  const halo = demand.widest;
  for (let counts: Vector | undefined = [1, 1, 1]; counts;) {
    const cuts = cutByCount(model.shape, counts);
    const domain = domainOf(model, counts);
    const lengths = partsOf(cuts).map(
      ({ region }) => layoutOf(withHalo(domain, region, halo)).length,
    );
    const scratchCells = handWrittenCells(demand, largestPart(cuts));
    const cells = lengths.reduce((sum, length) => sum + length);
    const deviceBytes = cells * demand.bytes.working + scratchCells * HAND_WRITTEN_BYTES;
    const fitsBuffers = [...lengths, scratchCells].every((each) =>
      fitsBuffer(each, demand, budget),
    );
    if (fitsBuffers && deviceBytes <= room) return { kind: 'blocks', cuts, halo, deviceBytes };
    // More blocks only add halos.
    if (cells * demand.bytes.working > room || fitsBuffers) return undefined;
    counts = finer(counts, largestPart(cuts), 1.05);
  }
  return undefined;
}
