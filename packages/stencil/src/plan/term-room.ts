/** How much of a device's memory stored terms get. */
import { perAxis } from '../ir/space.js';
import { budgetWithout, deviceRoom, type Budget } from './budget.js';
import { largestPart } from './cuts.js';
import { fusionOf, reachOfRound, type PlannedSweep } from './fusion.js';
import { inCoreIfAny, withPacking } from './in-core/placing.js';
import { passesOf } from './passes.js';
import { termBytesOf } from './pieces.js';
import type { InCore } from './plan.js';
import type { Schedule } from './schedule.js';
import { hasSharedTerms } from './shared-terms.js';
import { relayOf } from './stored-terms.js';
import type { Target } from './target.js';

export const without = (target: Target, bytes: number): Target => ({
  ...target,
  budget: budgetWithout(target.budget, bytes),
});

export const mostTermRoom = (budget: Budget): number =>
  Math.min(deviceRoom(budget) / 16, budget.buffer);

/** Of the most. The later ones are for a grid that just fits. */
const SHARES = [1, 1 / 4, 1 / 16, 1 / 64, 1 / 256];

/** The most that leaves the grid where it would be without terms. With 0, they get only the smallest piece. */
export function termRoomOf(target: Target, fused?: readonly number[]): number {
  const { model, budget } = target;
  const planBeside = (bytes: number): InCore | undefined =>
    inCoreIfAny(withPacking(without(target, bytes), fused), fused);
  const alone = planBeside(0);
  if (!alone) return mostTermRoom(budget);
  const changesNothing = (bytes: number): boolean => {
    const plan = planBeside(bytes);
    if (!plan || !plan.slide !== !alone.slide || plan.sharesSpares !== alone.sharesSpares)
      return false;
    // A gradient needs about as much again, for its earlier steps.
    return !model.reverses || 2 * plan.deviceBytes + bytes <= deviceRoom(budget);
  };
  return SHARES.map((share) => share * mostTermRoom(budget)).find(changesNothing) ?? 0;
}

/** A grid that is updated in place puts all that is spare into its gap, which bounds every sweep's depth. */
export function besideTerms(target: Target, termRoom: number): Target {
  const { model } = target;
  const mayStore = ({ stages }: PlannedSweep): boolean => hasSharedTerms(model, stages);
  const isTight = inCoreIfAny(target)?.slide && fusionOf(model).sweeps.some(mayStore);
  return isTight ? without(target, termRoom) : target;
}

/** What the schedules' stored terms take: enough for a whole part at once, if there is room. */
export function termBytesFor(
  target: Target,
  schedules: readonly Schedule[],
  fused: readonly number[],
): number {
  const { model, sharing, cuts = sharing?.cuts } = target;
  const relays = fusionOf(model).sweeps.flatMap((sweep) => {
    const schedule = schedules[sweep.index]!;
    if (schedule.kind !== 'streaming' || !schedule.storeTerms) return [];
    return passesOf(model, sweep, schedule, 1).flatMap(
      (pass) => relayOf(model, pass, schedule) ?? [],
    );
  });
  if (relays.length === 0) return 0;
  const [room, size] = [termRoomOf(target, fused), cuts ? largestPart(cuts) : model.shape];
  // A part's launches take in some of its halo too.
  const { low, high } = reachOfRound(model);
  const held = perAxis((axis) => Math.min(model.shape[axis], size[axis] + low[axis] + high[axis]));
  return Math.max(
    ...relays
      .map((relay) => termBytesOf(relay, held))
      .map(({ least, whole }) => Math.max(least, Math.min(room, whole))),
  );
}
