/** Settles, with the other ranks, how a grid is shared. */
import type { Context } from '@halocline/core';
import { formatShape } from '@halocline/grid';
import { handWrittenPhase } from '../chunks/hand-written/phase.js';
import { CapacityError } from '../chunks/plan/errors.js';
import { requestedCuts } from '../chunks/plan/request.js';
import { Stopwatch } from '../chunks/stopwatch.js';
import { Workshop } from '../chunks/workshop.js';
import { countsOf, largestPart, partCount, type Cuts } from '../decompose/cuts.js';
import { domainOf, withHalo } from '../decompose/halo.js';
import { volumeOf } from '../decompose/region.js';
import type { ExecutionOptions } from '../job/options.js';
import { layoutOf } from '../kernel/layout.js';
import type { Model } from '../model/model.js';
import { perAxis, sizeOf, type Vector } from '../model/space.js';
import { StencilDevice } from '../run/device/stencil-device.js';
import type { Executor } from '../run/executor.js';
import { sweepsOf } from '../run/sweeps.js';
import { fusedRounds } from '../schedule/passes.js';
import { checkMemory, evenSplit, memberOf, mostCellsInBuffer } from './fit.js';
import { Grouping } from './groups.js';
import { RankExecutor, type RankPlan } from './rank.js';
import { sharesOf, weightedSlabs } from './shares.js';
import { measureSpeed } from './speed.js';
import type { Team } from './team.js';

export interface RankOptions extends Omit<ExecutionOptions, 'context'> {
  /** Gives each rank a share that suits its measured speed, in place of an equal one. */
  readonly weighted?: boolean;
}

/** Speeds this close are taken to be those of like devices. */
const LIKE_SPEEDS = 1.1;

/** Every rank of the team calls this, with the same model and options. */
export async function openRank(
  context: Context,
  model: Model,
  options: RankOptions,
  team: Team,
): Promise<Executor> {
  const cuts = requestedCuts(model, options) ?? (await chooseCuts(context, model, options, team));
  const shares = sharesOf(cuts, team.size);
  const mine = shares.parts.filter((part) => shares.ownerOf(part) === team.rank);
  const size = mine[0] ? sizeOf(mine[0].region) : largestPart(cuts);

  const wantsTimes = handWrittenPhase(model) !== undefined && context.device.capabilities.timings;
  const stopwatch = new Stopwatch(context, wantsTimes);
  const queue = stopwatch.createQueue();
  try {
    const { schedule, tune } = options;
    const regions = Math.max(1, mine.length);
    const device = await StencilDevice.open(context, model, {
      size,
      regions,
      schedule,
      tune,
      queue,
    });
    const sweeps = sweepsOf(model);
    const fused = sweeps.map((sweep) => fusedRounds(device.scheduleOf(sweep)));
    const [stride = 1, ...strides] = await team.greatest([device.stride, ...fused]);
    const agreed = new Map(sweeps.map((sweep, index) => [sweep, strides[index]!]));
    const grouping = new Grouping(model, thicknessOf(cuts), agreed);
    const plan = { shares, domain: domainOf(model, countsOf(cuts)), grouping, stride };
    checkRoom(context, model, options, team, plan);
    return new RankExecutor(await Workshop.open(device, stopwatch, cuts), team, plan);
  } catch (error) {
    await queue.close();
    throw error;
  }
}

async function chooseCuts(
  context: Context,
  model: Model,
  options: RankOptions,
  team: Team,
): Promise<Cuts> {
  const members = await team.gather(memberOf(context, model));
  checkMemory(context, model, options, volumeOf(model.shape) / team.size);
  const { cuts: even, reach, mostCells } = evenSplit(model, members);
  if (!options.weighted || partCount(even) !== team.size) return even;

  const speed = await measureSpeed(context, model, { ...options, size: largestPart(even) });
  const speeds = await team.gather(speed ?? 1);
  if (Math.max(...speeds) < LIKE_SPEEDS * Math.min(...speeds)) return even;
  const weighted = weightedSlabs(model, reach, speeds);
  return weighted && volumeOf(largestPart(weighted)) <= mostCells ? weighted : even;
}

function thicknessOf(cuts: Cuts): Vector {
  return perAxis((axis) => {
    const sizes = cuts[axis].slice(1).map((edge, index) => edge - cuts[axis][index]!);
    return sizes.length === 1 ? 0 : sizes.reduce((a, b) => Math.min(a, b));
  });
}

function checkRoom(
  context: Context,
  model: Model,
  options: RankOptions,
  team: Team,
  plan: RankPlan,
): void {
  const { shares, domain, grouping } = plan;
  const lengths = shares.parts
    .filter((part) => shares.ownerOf(part) === team.rank)
    .map(({ region }) => layoutOf(withHalo(domain, region, grouping.halo)).length);
  checkMemory(
    context,
    model,
    options,
    lengths.reduce((sum, length) => sum + length, 0),
  );
  if (lengths.some((length) => length > mostCellsInBuffer(context, model))) {
    throw new CapacityError(
      `A part of ${formatShape(largestPart(shares.cuts))} cells with its halo is too large for ` +
        `one buffer on ${context.device.name}. Cut the grid finer with --slices.`,
    );
  }
}
