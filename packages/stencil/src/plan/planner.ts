/** Settles the partitions and the schedules together, since each depends on the other. */
import type { Model } from '../ir/model.js';
import { compactSize, volumeOf } from '../ir/region.js';
import { sizeOf, times, withComponent } from '../ir/space.js';
import { CapacityError } from './capacity-error.js';
import { countsOf, largestPart, partCount } from './cuts.js';
import { isCrowdedOnGpu } from './fuse-sources.js';
import { fusionOf, reachOfRound, type PlannedSweep } from './fusion.js';
import { domainOf, withHalo } from './halo.js';
import { decompositionOf } from './in-core/decomposition.js';
import { deepestInPlace, roundsPerExchange } from './in-core/fit.js';
import { inCore, withPacking } from './in-core/placing.js';
import { slideAxis } from './in-core/slide.js';
import { fitOutOfCore } from './out-of-core/fit.js';
import { packed } from './packing.js';
import { fusedRounds } from './passes.js';
import type { Partitioning, Plan, Workload } from './plan.js';
import { PLAIN, type Schedule } from './schedule.js';
import { canSteer } from './steering.js';
import type { Target } from './target.js';
import { besideTerms, termBytesFor, termRoomOf, without } from './term-room.js';

function partition(
  target: Target,
  schedules: readonly Schedule[],
  fused: readonly number[],
): Partitioning {
  return inCore(target, fused) ?? fitOutOfCore(target, schedules);
}

function plainPlan(target: Target): Plan {
  const schedules = fusionOf(target.model).sweeps.map(() => PLAIN);
  const partitioning = partition(target, schedules, schedules.map(fusedRounds));
  return { schedules, partitioning, isSteered: canSteer(target.model, partitioning) };
}

/** The size of the regions that the device will work on, and how many of them. */
function regionsOf(target: Target): [size: Workload['size'], count: number] {
  const { model, device, sharing } = target;
  if (sharing) {
    const { parts, partsOf } = decompositionOf(sharing.cuts, sharing.peers.length);
    const mine = partsOf(sharing.rank);
    const own = (mine[0] ?? parts[0]!).region;
    // A CPU's tiles are fitted to the very width, halo included.
    const rounds = device.type === 'cpu' ? Math.ceil(roundsPerExchange(model, sharing)) : 0;
    const held = withHalo(
      domainOf(model, countsOf(sharing.cuts)),
      own,
      times(reachOfRound(model), rounds),
    );
    return [withComponent(sizeOf(own), 0, sizeOf(held)[0]), Math.max(1, mine.length)];
  }
  const { partitioning } = plainPlan(target);
  const { kind, cuts } = partitioning;
  if (partitioning.kind === 'in-core' && partitioning.slide) {
    const [axis, { gap }] = [slideAxis(model), partitioning.slide];
    return [withComponent(model.shape, axis, gap), Math.ceil(model.shape[axis] / gap)];
  }
  // Where the planner is free, it will shape the chunks to suit the schedule, not the reverse.
  const isFree = kind === 'out-of-core' && !target.cuts;
  const size = isFree ? compactSize(model.shape, volumeOf(largestPart(cuts))) : largestPart(cuts);
  return [size, Math.ceil(volumeOf(model.shape) / volumeOf(size))];
}

/** With this many rounds in a row, most launches are lean. */
const LEAN_ROUNDS = 8;

/** Each sweep, and what its schedule is to be chosen for. */
export function workloadsOf(whole: Target): [PlannedSweep, Workload][] {
  const termRoom = whole.device.type === 'cpu' ? undefined : termRoomOf(whole);
  const target = termRoom ? besideTerms(whole, termRoom) : whole;
  const { model, sharing } = target;
  const [size, count] = regionsOf(target);
  const partitioning = sharing ? undefined : plainPlan(target).partitioning;
  const previews = partitioning?.kind === 'in-core' ? partitioning.previews : 0;
  return fusionOf(model).sweeps.map((sweep) => {
    const probes = sweep.countsSteps ? model.probes : [];
    const previewed = probes.filter(({ every }) => previews > 0 && every === 1);
    const breaks = probes.filter((probe) => !previewed.includes(probe)).map(({ every }) => every);
    const isCrowded = target.device.type !== 'cpu' && isCrowdedOnGpu(model, sweep);
    const deepest =
      partitioning?.kind === 'in-core' && partitioning.slide
        ? deepestInPlace(target, sweep, partitioning.slide)
        : previewed.length > 0
          ? previews + 1
          : undefined;
    const unbroken = Math.min(sweep.unbroken, ...breaks);
    return [
      unbroken >= LEAN_ROUNDS ? (sweep.lean ?? sweep) : sweep,
      {
        size,
        rounds: count * sweep.rounds,
        unbroken,
        previewed,
        deepest: isCrowded ? 1 : deepest,
        termRoom,
      },
    ];
  });
}

/**
 * @param isForced Whether the schedules are the user's. Others give way to the plain one, where
 * there is no room for the halos of their fused steps.
 */
export function makePlan(
  target: Target,
  schedules: readonly Schedule[],
  { isForced = false, fused = schedules.map(fusedRounds) } = {},
): Plan {
  try {
    const termBytes = termBytesFor(target, schedules, fused);
    const rest = without(target, termBytes);
    const compact = withPacking(rest, fused);
    const partitioning = partition(compact, schedules, fused);
    const isSteered = canSteer(target.model, partitioning);
    return {
      schedules,
      partitioning,
      isPacked: compact !== rest,
      isSteered,
      ...(termBytes > 0 && { termBytes }),
    };
  } catch (error) {
    if (!(error instanceof CapacityError) || isForced || target.sharing) throw error;
    return plainPlan(target);
  }
}

/** The model that a plan's kernels are generated from. */
export function modelOnDevice(model: Model, { isPacked, isSteered, partitioning }: Plan): Model {
  const stored = isPacked ? packed(model) : model;
  const steered = isSteered ? { ...stored, isSteered } : stored;
  const slide = partitioning.kind === 'in-core' && partitioning.slide;
  return slide ? { ...steered, slide } : steered;
}

/** The count of steps whose multiples waste no launch, exchange or visit. */
export function strideOf(model: Model, { partitioning }: Plan): number {
  if (partitioning.kind === 'out-of-core') return Math.max(1, Math.floor(partitioning.steps));
  const [exchange] = partitioning.exchanges;
  if (!fusionOf(model).run.fusible || exchange!.fused === 1) return 1;
  return partCount(partitioning.cuts) > 1 ? exchange!.rounds : exchange!.fused;
}
