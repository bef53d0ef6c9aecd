import { cellTypeOf, type Model } from '../../ir/model.js';
import { fieldAt } from '../../ir/reach.js';
import { sizeOf } from '../../ir/space.js';
import { effectOfPass } from '../../plan/effect.js';
import type { Pass } from '../../plan/pass.js';
import type { Copier } from './copier.js';
import { sideIn } from './copier.js';
import type { Launchable, Routine } from './launch.js';

/**
 * A stage of sources changes a few cells of its outputs, which must hold the rest already. Where a
 * block gives it spares, as one with halos does, the region is copied first.
 */
export function sparseRoutine(
  model: Model,
  pass: Pass,
  kernel: Launchable,
  copier: Copier | undefined,
): Routine {
  const effect = { ...effectOfPass(pass), isSparse: true };
  const { reads, writes } = effect;
  const enqueue: Launchable['enqueue'] = (launch, [buffers = []], layout, region) => {
    const outputs = buffers.slice(reads.length);
    for (const [index, field] of writes.entries()) {
      const [old, own] = [buffers[reads.indexOf(field)]!, outputs[index]!];
      if (old === own) continue;
      copier!.copy(
        cellTypeOf(fieldAt(model, field)),
        sizeOf(region),
        sideIn(old, layout, region.low),
        sideIn(own, layout, region.low),
      );
    }
    const inputs = buffers.filter(
      (_, index) => index < reads.length && !writes.includes(reads[index]!),
    );
    kernel.enqueue(launch, [[...inputs, ...outputs]], layout, region);
  };
  return { effect, kernel: { enqueue } };
}
