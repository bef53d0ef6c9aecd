/** Picks the way in which a grid stays on its devices, if there is one. */
import { CapacityError } from '../capacity-error.js';
import { partCount } from '../cuts.js';
import { fusionOf } from '../fusion.js';
import { packed } from '../packing.js';
import type { InCore } from '../plan.js';
import type { Target } from '../target.js';
import { fitAlone, fitOnDevice, fitShared } from './fit.js';

const unfused = ({ model }: Target): number[] => fusionOf(model).sweeps.map(() => 1);

/** @param fused For each sweep, the most rounds that any of the devices fuses. */
export function inCore(target: Target, fused: readonly number[]): InCore | undefined {
  if (target.sharing) return fitShared(target, target.sharing, fused);
  const { model } = target;
  if (model.reverses || fusionOf(model).solves.length > 0) return fitOnDevice(target, fused);
  return target.cuts ? undefined : fitAlone(target, fused);
}

/** Likewise, where shares that do not fit are no error. */
export function inCoreIfAny(
  target: Target,
  fused: readonly number[] = unfused(target),
): InCore | undefined {
  try {
    return inCore(target, fused);
  } catch (error) {
    if (error instanceof CapacityError) return undefined;
    throw error;
  }
}

/** With its fields packed, if one block then holds the whole grid. */
export function withPacking(target: Target, fused: readonly number[] = unfused(target)): Target {
  const model = target.cuts || target.sharing ? target.model : packed(target.model);
  if (model === target.model) return target;
  const plan = fitAlone({ ...target, model }, fused);
  return plan && partCount(plan.cuts) === 1 ? { ...target, model } : target;
}
