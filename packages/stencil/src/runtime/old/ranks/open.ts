/** Settles, with the other ranks, how a grid is shared. */
import type { Context } from '@halocline/core';
import { formatShape } from '@halocline/grid';
import { handWrittenPhase } from '../chunks/hand-written/phase.js';
import { CapacityError } from '../../../plan/capacity-error.js';
import { requestedCuts } from '../../../plan/request.js';
import { Stopwatch } from '../../stopwatch.js';
import { Workshop } from '../chunks/workshop.js';
import { countsOf, largestPart, partCount, thicknessesOf, type Cuts } from '../../../plan/cuts.js';
import { domainOf, withHalo, type Domain } from '../../../plan/halo.js';
import { volumeOf } from '../../../ir/region.js';
import type { ExecutionOptions } from '../../../job/options.js';
import { clashingPitchOf, layoutOf } from '../../../plan/layout.js';
import type { Model } from '../../../ir/model.js';
import { perAxis, sizeOf, withComponent, type Region, type Vector } from '../../../ir/space.js';
import { bytesPerBlockCell } from '../footprint.js';
import { StencilDevice } from '../../kernels/device-kernels.js';
import type { Executor } from '../../executor.js';
import { sweepsOf } from '../../../plan/fusion.js';
import { fusedRounds } from '../../../plan/passes.js';
import { reachOfRound } from './access.js';
import { playOf } from './balance.js';
import {
  checkMemory,
  evenSplit,
  memberOf,
  mostCellsInBuffer,
  roomOn,
  roundsPerExchange,
  type Member,
} from './fit.js';
import { Grouping, times } from '../../../plan/in-core/halo-groups.js';
import { heldBy, type RankPlan } from './plan.js';
import { RankExecutor } from '../../in-core/partitions.js';
import { sharesOf, weightedSlabs } from '../../../plan/in-core/decomposition.js';
import { measureSpeed } from './speed.js';
import type { Team } from '../../../job/communicator.js';

export interface RankOptions extends Omit<ExecutionOptions, 'context'> {
  /** Gives each rank a share that suits its measured speed, in place of an equal one. */
  readonly weighted?: boolean;
  /** Stops the tuner. */
  readonly signal?: AbortSignal | undefined;
}

/** Speeds this close are taken to be those of like devices. */
const LIKE_SPEEDS = 1.1;

/** Beyond this share of a machine's memory, none is spent on letting cuts move. */
const SPARING_SHARE = 0.5;

/** Every rank of the team calls this, with the same model and options. */
export async function openRank(
  context: Context,
  model: Model,
  options: RankOptions,
  team: Team,
): Promise<Executor> {
  const members = await team.gather(memberOf(context, model));
  const [ranksOnMachine = 1] = await team.greatest([team.exchange!.localRank + 1]);
  const requested = requestedCuts(model, options);
  const cuts = requested ?? (await chooseCuts(context, model, options, team, members));
  const shares = sharesOf(cuts, team.size);
  const mine = shares.partsOf(team.rank);
  const domain = domainOf(model, countsOf(cuts));
  const rounds = roundsPerExchange(model, cuts, members);

  const wantsTimes = handWrittenPhase(model) !== undefined && context.device.capabilities.timings;
  const stopwatch = new Stopwatch(context, wantsTimes);
  const queue = stopwatch.createQueue();
  try {
    const { schedule, tune, signal } = options;
    const size = launchSize(context, model, domain, (mine[0] ?? shares.parts[0]!).region, rounds);
    const regions = Math.max(1, mine.length);
    const device = await StencilDevice.open(context, model, {
      size,
      regions,
      schedule,
      tune,
      signal,
      queue,
    });
    const sweeps = sweepsOf(model);
    const fused = sweeps.map((sweep) => fusedRounds(device.scheduleOf(sweep)));
    const [steps = 1, ...strides] = await team.greatest([device.stride, ...fused]);
    const agreed = new Map(sweeps.map((sweep, index) => [sweep, strides[index]!]));
    const grouping = new Grouping(model, thinnestOf(cuts), agreed, rounds);
    // Where steps are fused, batches of whole exchanges leave none that serves only a few.
    const stride = steps > 1 ? grouping.rounds.get(sweeps[0]!)! : 1;
    const isLocal = ranksOnMachine === team.size;
    const fixed = { shares, domain, grouping, stride, isLocal };
    checkRoom(context, model, options, team, fixed);
    const mayMove = !requested && members.some((member) => member.isCpu);
    const room = (SPARING_SHARE * roomOn(context, options)) / ranksOnMachine;
    const plan = mayMove ? await withPlay(device, team, fixed, room) : fixed;
    const workshop = await Workshop.open(device, stopwatch, cuts);
    return new RankExecutor(workshop, team, withPadding(device, team.rank, plan, room));
  } catch (error) {
    await queue.close();
    throw error;
  }
}

/** What a schedule is chosen for. A CPU's tiles are fitted to the very width, halo included. */
function launchSize(
  { device }: Context,
  model: Model,
  domain: Domain,
  own: Region,
  rounds: number,
): Vector {
  const halo = times(reachOfRound(model), device.type === 'cpu' ? Math.ceil(rounds) : 0);
  return withComponent(sizeOf(own), 0, sizeOf(withHalo(domain, own, halo))[0]);
}

async function chooseCuts(
  context: Context,
  model: Model,
  options: RankOptions,
  team: Team,
  members: readonly Member[],
): Promise<Cuts> {
  checkMemory(context, model, options, volumeOf(model.shape) / team.size);
  const { cuts: even, reach, mostCells } = evenSplit(model, members);
  if (!options.weighted || partCount(even) !== team.size) return even;

  const speed = await measureSpeed(context, model, { ...options, size: largestPart(even) });
  const speeds = await team.gather(speed ?? 1);
  if (Math.max(...speeds) < LIKE_SPEEDS * Math.min(...speeds)) return even;
  const weighted = weightedSlabs(model, reach, speeds);
  return weighted && volumeOf(largestPart(weighted)) <= mostCells ? weighted : even;
}

/** Along each axis that is cut, and 0 along the others. */
function thinnestOf(cuts: Cuts): Vector {
  return perAxis((axis) =>
    cuts[axis].length > 2 ? thicknessesOf(cuts[axis]).reduce((a, b) => Math.min(a, b)) : 0,
  );
}

function blockLengths(rank: number, plan: RankPlan): number[] {
  return heldBy(rank, plan).map((held) => layoutOf(held, plan.avoidedPitch).length);
}

function fitsIn(
  room: number,
  { context, model }: StencilDevice,
  rank: number,
  plan: RankPlan,
): boolean {
  const lengths = blockLengths(rank, plan);
  return (
    lengths.every((length) => length <= mostCellsInBuffer(context, model)) &&
    lengths.reduce((sum, length) => sum + length, 0) * bytesPerBlockCell(model) <= room
  );
}

/** Lets the cuts move, if each rank has one part, and its block then takes at most `room` bytes. */
async function withPlay(
  device: StencilDevice,
  team: Team,
  fixed: RankPlan,
  room: number,
): Promise<RankPlan> {
  const { cuts } = fixed.shares;
  if (partCount(cuts) !== team.size || handWrittenPhase(device.model)) return fixed;
  const plan = { ...fixed, play: playOf(cuts) };
  const hasRoom = fitsIn(room, device, team.rank, plan);
  return (await team.gather(hasRoom)).every(Boolean) ? plan : fixed;
}

/** Pads this rank's blocks for its device's caches, if they then take at most `room` bytes. */
function withPadding(device: StencilDevice, rank: number, tight: RankPlan, room: number): RankPlan {
  const plan = { ...tight, avoidedPitch: clashingPitchOf(device.model, device.context.device) };
  return fitsIn(room, device, rank, plan) ? plan : tight;
}

function checkRoom(
  context: Context,
  model: Model,
  options: RankOptions,
  team: Team,
  plan: RankPlan,
): void {
  const lengths = blockLengths(team.rank, plan);
  checkMemory(
    context,
    model,
    options,
    lengths.reduce((sum, length) => sum + length, 0),
  );
  if (lengths.some((length) => length > mostCellsInBuffer(context, model))) {
    throw new CapacityError(
      `A part of ${formatShape(largestPart(plan.shares.cuts))} cells with its halo is too large for ` +
        `one buffer on ${context.device.name}. Cut the grid finer with --slices.`,
    );
  }
}
