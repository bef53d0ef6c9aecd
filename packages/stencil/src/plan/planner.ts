/** Settles the partitions and the schedules together, since each depends on the other. */
import type { DeviceInfo } from '@halocline/core';
import type { Model } from '../ir/model.js';
import { compactSize, volumeOf } from '../ir/region.js';
import { perAxis, sizeOf, times, withComponent } from '../ir/space.js';
import { budgetWithout, deviceRoom, type Budget } from './budget.js';
import { CapacityError } from './capacity-error.js';
import { countsOf, largestPart, partCount, type Cuts } from './cuts.js';
import { isCrowdedOnGpu } from './fuse-sources.js';
import { fusionOf, reachOfRound, type PlannedSweep } from './fusion.js';
import { domainOf, withHalo } from './halo.js';
import { decompositionOf, type Sharing } from './in-core/decomposition.js';
import {
  deepestInPlace,
  fitAlone,
  fitOnDevice,
  fitShared,
  roundsPerExchange,
} from './in-core/fit.js';
import { slideAxis } from './in-core/slide.js';
import { fitOutOfCore } from './out-of-core/fit.js';
import { packed } from './packing.js';
import { fusedRounds, passesOf } from './passes.js';
import { termBytesOf } from './pieces.js';
import type { InCore, Partitioning, Plan, Workload } from './plan.js';
import { PLAIN, type Schedule } from './schedule.js';
import { canSteer } from './steering.js';
import { relayOf } from './stored-terms.js';

/** What a plan is made for. */
export interface Target {
  readonly model: Model;
  readonly device: DeviceInfo;
  readonly budget: Budget;
  /** The user's own cuts. */
  readonly cuts?: Cuts | undefined;
  /** Present where other devices hold some of the grid. */
  readonly sharing?: Sharing | undefined;
}

/** @param fused For each sweep, the most rounds that any of the devices fuses. */
function inCore(target: Target, fused: readonly number[]): InCore | undefined {
  if (target.sharing) return fitShared(target, target.sharing, fused);
  const { model } = target;
  if (model.reverses || fusionOf(model).solves.length > 0) return fitOnDevice(target, fused);
  return target.cuts ? undefined : fitAlone(target, fused);
}

function partition(
  target: Target,
  schedules: readonly Schedule[],
  fused: readonly number[],
): Partitioning {
  return inCore(target, fused) ?? fitOutOfCore(target, schedules);
}

const without = (target: Target, bytes: number): Target => ({
  ...target,
  budget: budgetWithout(target.budget, bytes),
});

/** The shares of a device's room that stored terms may take. The later ones keep a grid on it that just fits. */
const TERM_SHARES = [1 / 16, 1 / 64, 1 / 256];

function termRoomOf(target: Target): number {
  const { model, budget } = target;
  const rooms = TERM_SHARES.map((share) => Math.min(share * deviceRoom(budget), budget.buffer));
  const unfused = fusionOf(model).sweeps.map(() => 1);
  const staysOn = (bytes: number): boolean => {
    try {
      const plan = inCore(withPacking(without(target, bytes)), unfused);
      // A gradient needs about as much again, for its earlier steps.
      return !!plan && (!model.reverses || 2 * plan.deviceBytes + bytes <= deviceRoom(budget));
    } catch (error) {
      if (error instanceof CapacityError) return false;
      throw error;
    }
  };
  return rooms.find(staysOn) ?? (model.reverses || staysOn(0) ? 0 : rooms[0]!);
}

/** What the schedules' stored terms take: enough for a whole part at once, if there is room. */
function termBytesFor(target: Target, schedules: readonly Schedule[]): number {
  const { model, sharing, cuts = sharing?.cuts } = target;
  const relays = fusionOf(model).sweeps.flatMap((sweep) => {
    const schedule = schedules[sweep.index]!;
    if (schedule.kind !== 'streaming' || !schedule.storeTerms) return [];
    return passesOf(model, sweep, schedule, 1).flatMap(
      (pass) => relayOf(model, pass, schedule) ?? [],
    );
  });
  if (relays.length === 0) return 0;
  const [room, size] = [termRoomOf(target), cuts ? largestPart(cuts) : model.shape];
  // A part's launches take in some of its halo too.
  const { low, high } = reachOfRound(model);
  const held = perAxis((axis) => Math.min(model.shape[axis], size[axis] + low[axis] + high[axis]));
  return Math.max(
    ...relays
      .map((relay) => termBytesOf(relay, held))
      .map(({ least, whole }) => Math.max(least, Math.min(room, whole))),
  );
}

function plainPlan(target: Target): Plan {
  const schedules = fusionOf(target.model).sweeps.map(() => PLAIN);
  const partitioning = partition(target, schedules, schedules.map(fusedRounds));
  return { schedules, partitioning, isSteered: canSteer(target.model, partitioning) };
}

/** With its fields packed, if one block then holds the whole grid. */
export function withPacking(
  target: Target,
  fused = fusionOf(target.model).sweeps.map(() => 1),
): Target {
  const model = target.cuts || target.sharing ? target.model : packed(target.model);
  if (model === target.model) return target;
  const plan = fitAlone({ ...target, model }, fused);
  return plan && partCount(plan.cuts) === 1 ? { ...target, model } : target;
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
export function workloadsOf(target: Target): [PlannedSweep, Workload][] {
  const { model, sharing } = target;
  const [size, count] = regionsOf(target);
  const partitioning = sharing ? undefined : plainPlan(target).partitioning;
  const previews = partitioning?.kind === 'in-core' ? partitioning.previews : 0;
  const termRoom = target.device.type === 'cpu' ? undefined : termRoomOf(target);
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
    const termBytes = termBytesFor(target, schedules);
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
