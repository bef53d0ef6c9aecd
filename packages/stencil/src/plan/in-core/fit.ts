/** Fits a whole grid on the device, in as few blocks as its limit per buffer allows. */
import { cutByCount, finer, largestPart, partsOf } from '../cuts.js';
import { domainOf, withHalo } from '../halo.js';
import { volumeOf } from '../../ir/region.js';
import { layoutOf } from '../layout.js';
import type { Model } from '../../ir/model.js';
import type { Vector } from '../../ir/space.js';
import { deviceRoom, type Budget } from '../budget.js';
import { fitsBuffer, HAND_WRITTEN_BYTES, handWrittenCells, type Demand } from '../out-of-core/demand.js';
import type { BlockPlan } from '../plan.js';

interface Size {
  readonly pitch: number | undefined;
  readonly fieldBytes: number;
  readonly fitsBuffers: boolean;
}

/** @param avoidedPitch Is avoided only if the padding fits too. */
export function fitBlocks(
  model: Model,
  demand: Demand,
  budget: Budget,
  avoidedPitch: number | undefined,
): BlockPlan | undefined {
  const room = deviceRoom(budget);
  if (volumeOf(model.shape) * demand.bytes.working > room) return undefined;

  const halo = demand.widest;
  for (let counts: Vector | undefined = [1, 1, 1]; counts;) {
    const cuts = cutByCount(model.shape, counts);
    const domain = domainOf(model, counts);
    const held = partsOf(cuts).map(({ region }) => withHalo(domain, region, halo));
    const scratchCells = handWrittenCells(demand, largestPart(cuts));
    const sizeWith = (pitch?: number): Size => {
      const lengths = held.map((region) => layoutOf(region, pitch).length);
      return {
        pitch,
        fieldBytes: lengths.reduce((sum, length) => sum + length) * demand.bytes.working,
        fitsBuffers: [...lengths, scratchCells].every((each) => fitsBuffer(each, demand, budget)),
      };
    };
    const tight = sizeWith();
    for (const { pitch, fieldBytes, fitsBuffers } of [sizeWith(avoidedPitch), tight]) {
      const deviceBytes = fieldBytes + scratchCells * HAND_WRITTEN_BYTES;
      if (fitsBuffers && deviceBytes <= room)
        return { kind: 'blocks', cuts, halo, avoidedPitch: pitch, deviceBytes };
    }
    // More blocks only add halos.
    if (tight.fieldBytes > room || tight.fitsBuffers) return undefined;
    counts = finer(counts, largestPart(cuts), 1.05);
  }
  return undefined;
}
