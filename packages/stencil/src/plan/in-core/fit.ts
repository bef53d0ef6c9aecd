/** Fits partitions on their devices, with the halos that fused steps need. */
import { formatBytes, formatShape } from '@halocline/grid';
import type { Model, Slide } from '../../ir/model.js';
import { wraps } from '../../ir/reach.js';
import { volumeOf, wholeRegion } from '../../ir/region.js';
import { withComponent, type Axis, type Region, type Vector } from '../../ir/space.js';
import { takesArenas } from '../arenas.js';
import { deviceRoom, HAND_WRITTEN_BYTES, handWrittenCells, mostCellsInBuffer } from '../budget.js';
import { CapacityError } from '../capacity-error.js';
import { countsOf, cutByCount, finer, largestPart, partCount, type Cuts } from '../cuts.js';
import { fusionOf, handWrittenOf, reachOfRound, type PlannedSweep } from '../fusion.js';
import { domainOf, withHalo } from '../halo.js';
import { bufferLengthOf, clashingPitchOf, layoutOf, slidePitchOf } from '../layout.js';
import type { InCore } from '../plan.js';
import type { Target } from '../target.js';
import { decompositionOf, surfaceOf, type Sharing } from './decomposition.js';
import { halosFor } from './halo-groups.js';
import { planesOf, slideAxis } from './slide.js';

/** Beyond this many rounds, the exchanges that are saved no longer count. */
const MOST_ROUNDS = 16;

/** Ranks pad their rows only within this share of their machine's memory. */
const SPARING_SHARE = 0.5;

/** Beyond this share of the device's memory, none is spent on making snapshots faster. */
const COMFORTABLE_SHARE = 0.75;

type Unsized = Omit<InCore, 'avoidedPitch' | 'deviceBytes' | 'storesInBackground' | 'previews'>;

/** For each partition on the device, its cells and the halo around them. */
export function heldRegions(model: Model, { cuts, devices, rank, halo }: Unsized): Region[] {
  const domain = domainOf(model, countsOf(cuts));
  const mine = decompositionOf(cuts, devices).partsOf(rank);
  return mine.map(({ region }) => withHalo(domain, region, halo));
}

interface Sized {
  readonly plan: InCore;
  readonly fitsBuffers: boolean;
}

const ANY_PREVIEWS = 2 ** 16;

/** The usual spares then hold a preview of one round. */
function writesEachOnce(model: Model): boolean {
  const fields = fusionOf(model).stages.flatMap(({ updates }) => updates.map(({ field }) => field));
  return !model.reverses && new Set(fields).size === fields.length;
}

/** With padding against cache clashes, if that leaves it within `room` bytes. */
function sized({ model, device, budget }: Target, unsized: Unsized, room: number): Sized {
  const { storage } = fusionOf(model);
  const scratch = handWrittenCells(model, largestPart(unsized.cuts));
  const [padded, tight] = [clashingPitchOf(model, device), undefined].map((avoidedPitch): Sized => {
    const lengths = heldRegions(model, unsized).map((held) =>
      bufferLengthOf(model, layoutOf(held, avoidedPitch)),
    );
    const cells = lengths.reduce((sum, length) => sum + length, 0);
    const held = unsized.sharesSpares
      ? Math.max(...lengths) * (storage.working + (lengths.length - 1) * storage.stored)
      : cells * storage.working;
    const deviceBytes = held + scratch * HAND_WRITTEN_BYTES;
    const comfort = Math.min(room, COMFORTABLE_SHARE * device.memory);
    const storesInBackground =
      unsized.devices === 1 &&
      deviceBytes + cells * storage.changed <= comfort &&
      !takesArenas(model, device);
    const isWhole = partCount(unsized.cuts) * unsized.devices === 1;
    const isRoomy =
      deviceBytes + 2 * cells * storage.changed <= room && !takesArenas(model, device);
    const previews = !isWhole ? 0 : isRoomy ? ANY_PREVIEWS : Number(writesEachOnce(model));
    return {
      plan: { ...unsized, avoidedPitch, deviceBytes, storesInBackground, previews },
      fitsBuffers: [...lengths, scratch].every(
        (length) => length <= mostCellsInBuffer(model, budget),
      ),
    };
  }) as [Sized, Sized];
  return padded.fitsBuffers && padded.plan.deviceBytes <= room ? padded : tight;
}

function alone(target: Target, cuts: Cuts, fused: readonly number[], sharesSpares: boolean): Sized {
  const { model, budget } = target;
  // A copy on the device costs less than cells that are computed twice.
  const halos = halosFor(model, cuts, fused, 0);
  const unsized = {
    kind: 'in-core',
    cuts,
    devices: 1,
    rank: 0,
    overlap: 'none',
    sharesSpares,
    ...halos,
  } as const;
  return sized(target, unsized, deviceRoom(budget));
}

/** In as few partitions as the device's limit for a buffer allows. */
function withOwnSpares(target: Target, fused: readonly number[]): InCore | undefined {
  const { model, budget } = target;
  const room = deviceRoom(budget);
  if (volumeOf(model.shape) * fusionOf(model).storage.working > room) return undefined;
  for (let counts: Vector | undefined = [1, 1, 1]; counts;) {
    const { plan, fitsBuffers } = alone(target, cutByCount(model.shape, counts), fused, false);
    // More partitions only add halos.
    if (fitsBuffers) return plan.deviceBytes <= room ? plan : undefined;
    counts = finer(counts, largestPart(plan.cuts), 1.05);
  }
  return undefined;
}

/** Thinner slabs would spend most of their time on starting. Thicker ones gain nothing. */
const SLIDING_SLABS = { least: 4, most: 64 };

/** In one block with no spares, with as wide a gap as there is room for. */
function inPlace(target: Target, fused: readonly number[]): InCore | undefined {
  const { model, budget } = target;
  if (model.rank === 1 || model.members > 1 || handWrittenOf(model)) return undefined;
  const axis = slideAxis(model);
  const reach = Math.max(
    0,
    ...fusionOf(model).sweeps.map(
      ({ access, index }) => planesOf(model, access.reach) * fused[index]!,
    ),
  );
  const [size, waiting] = [model.shape[axis], wraps(model, axis) ? reach : 0];
  const layout = layoutOf(wholeRegion(model.shape));
  const pitch = slidePitchOf(model, layout);
  const bytesOfPlane =
    pitch * fusionOf({ ...model, slide: { gap: 0, reach, waiting } }).storage.working;
  const planes = Math.min(
    deviceRoom(budget) / bytesOfPlane,
    mostCellsInBuffer(model, budget) / pitch,
  );
  const gap = Math.min(
    Math.floor(planes) - size - waiting,
    Math.ceil(size / SLIDING_SLABS.least) + reach,
  );
  if (gap - reach < size / SLIDING_SLABS.most || gap + reach > size) return undefined;
  return {
    ...alone(target, cutByCount(model.shape, [1, 1, 1]), fused, false).plan,
    slide: { gap, reach, waiting },
    avoidedPitch: undefined,
    deviceBytes: Math.ceil((size + gap + waiting) * bytesOfPlane),
    storesInBackground: false,
    previews: 0,
  };
}

/** A launch's reach takes its room from the slabs, so it gets no more than this share of the gap. */
const REACH_SHARE = 1 / 3;

/** The most rounds of a sweep that may be fused, for a grid that slides so when none are. */
export function deepestInPlace(
  target: Target,
  { access, index }: PlannedSweep,
  { gap }: Slide,
): number {
  const { model } = target;
  const reach = planesOf(model, access.reach);
  if (reach === 0) return Infinity;
  const fits = (rounds: number): boolean =>
    !!inPlace(
      target,
      fusionOf(model).sweeps.map((sweep) => (sweep.index === index ? rounds : 1)),
    );
  let rounds = Math.floor((REACH_SHARE * gap) / reach);
  while (rounds > 1 && !fits(rounds)) rounds = Math.ceil(rounds / 2);
  return Math.max(1, rounds);
}

/** With more slabs, the copies of their halos would cost more than streaming does. */
const MOST_SLABS = 32;
const LEAST_SLAB = 16;

/** For a grid that is past one buffer: in slabs along the last axis, each of which leaves its old buffers to the next. */
function withSharedSpares(target: Target, fused: readonly number[]): InCore | undefined {
  const { model, budget, device } = target;
  const { loops } = fusionOf(model);
  const keepsFields = loops.some(({ monitors }) => monitors?.kept.length);
  if (keepsFields || takesArenas(model, device) || handWrittenOf(model) || model.members > 1)
    return undefined;
  const axis = (model.rank - 1) as Axis;
  for (let count = 2; count <= Math.min(MOST_SLABS, model.shape[axis] / LEAST_SLAB); count++) {
    const { plan, fitsBuffers } = alone(
      target,
      cutByCount(model.shape, withComponent([1, 1, 1], axis, count)),
      fused,
      true,
    );
    if (fitsBuffers && plan.deviceBytes <= deviceRoom(budget)) return plan;
  }
  return undefined;
}

/** The whole grid on one device. */
export function fitAlone(target: Target, fused: readonly number[]): InCore | undefined {
  return withOwnSpares(target, fused) ?? inPlace(target, fused) ?? withSharedSpares(target, fused);
}

/** A solve looks at the whole grid many times, and a gradient keeps its steps, so the user's chunks too stay on the device. */
export function fitOnDevice(target: Target, fused: readonly number[]): InCore {
  const { model, device, budget, cuts } = target;
  const room = deviceRoom(budget);
  const asked = cuts && alone(target, cuts, fused, false);
  const plan = asked?.fitsBuffers ? asked.plan : withOwnSpares(target, fused);
  if (plan && plan.deviceBytes <= room) return plan;
  const bytes = plan?.deviceBytes ?? volumeOf(model.shape) * fusionOf(model).storage.working;
  throw new CapacityError(
    `A ${model.reverses ? 'gradient' : 'solve'} needs the whole ${formatShape(model.shape.slice(0, model.rank))} grid on devices, where it ` +
      `takes ${formatBytes(bytes)}, and ${device.name} has room for ${formatBytes(room)}. ` +
      'Allow more memory, or use more devices or ranks.',
  );
}

/**
 * The rounds that one exchange should serve. With `n` of them, a round bears `1 / n` of an exchange,
 * and computes `n / 2` times a device's surface twice. This makes the sum least.
 */
export function roundsPerExchange(model: Model, { cuts, peers }: Sharing): number {
  const surface = surfaceOf(model, reachOfRound(model), countsOf(cuts)) / peers.length;
  const exchange = Math.max(...peers.map(({ cellsPerExchange }) => cellsPerExchange));
  return Math.min(MOST_ROUNDS, Math.sqrt((2 * exchange) / surface));
}

export function checkShare({ model, device, budget }: Target, bytes: number): void {
  const room = deviceRoom(budget);
  if (bytes <= room) return;
  throw new CapacityError(
    `A share of the ${formatShape(model.shape.slice(0, model.rank))} grid needs ` +
      `${formatBytes(bytes)} on ${device.name}, which has room for ${formatBytes(room)}. ` +
      'Use more devices or ranks, or a single one, which streams a grid that it cannot hold.',
  );
}

/** One device's share of a grid. */
export function fitShared(target: Target, sharing: Sharing, fused: readonly number[]): InCore {
  const { model, device, budget } = target;
  const { cuts, peers, rank, onThisMachine } = sharing;
  // On one machine, a CPU's computing would only hold up the copies. A network takes less than a launch.
  const cpuOverlap = onThisMachine === peers.length ? 'none' : 'first';
  const unsized: Unsized = {
    kind: 'in-core',
    cuts,
    devices: peers.length,
    rank,
    overlap: device.type === 'cpu' ? cpuOverlap : 'all',
    sharesSpares: false,
    ...halosFor(model, cuts, fused, roundsPerExchange(model, sharing)),
  };
  const { plan, fitsBuffers } = sized(
    target,
    unsized,
    (SPARING_SHARE * deviceRoom(budget)) / onThisMachine,
  );
  checkShare(target, plan.deviceBytes);
  if (fitsBuffers) return plan;
  throw new CapacityError(
    `A part of ${formatShape(largestPart(cuts))} cells with its halo is too large for one buffer ` +
      `on ${device.name}. Cut the grid finer with --slices.`,
  );
}
