/** Settles, with the other ranks, how a grid is shared. */
import type { Context } from '@halocline/core';
import { formatBytes, formatShape } from '@halocline/grid';
import { handWrittenPhase } from '../chunks/hand-written/phase.js';
import { budgetOf, deviceRoom } from '../chunks/plan/budget.js';
import { CapacityError } from '../chunks/plan/errors.js';
import { requestedCuts } from '../chunks/plan/request.js';
import { Stopwatch } from '../chunks/stopwatch.js';
import { Workshop } from '../chunks/workshop.js';
import { countsOf, largestPart, partCount, type Cuts } from '../decompose/cuts.js';
import { domainOf, withHalo } from '../decompose/halo.js';
import { volumeOf } from '../decompose/region.js';
import type { ExecutionOptions } from '../job/options.js';
import { layoutOf, MAX_BLOCK_CELLS } from '../kernel/layout.js';
import { bytesOf, type Model } from '../model/model.js';
import { perAxis, sizeOf, withComponent, type Reach, type Vector } from '../model/space.js';
import { bytesPerBlockCell } from '../run/device/footprint.js';
import { StencilDevice } from '../run/device/stencil-device.js';
import type { Executor } from '../run/executor.js';
import { sweepsOf } from '../run/sweeps.js';
import { fusedRounds } from '../schedule/passes.js';
import { Grouping, reachOfRound } from './groups.js';
import { RankExecutor, type RankPlan } from './rank.js';
import { leastSurface, sharesOf, weightedSlabs } from './shares.js';
import { measureSpeed } from './speed.js';
import type { Team } from './team.js';

export interface RankOptions extends Omit<ExecutionOptions, 'context'> {
  /** Gives each rank a share that suits its measured speed, in place of an equal one. */
  readonly weighted?: boolean;
}

/** Of the largest buffer, the rest is left for a part's halo. */
const PART_SHARE = 0.7;

/** On a CPU, a face that cuts the rows costs as much as this many others: it breaks up vectors. */
const CPU_ROW_WEIGHT = 3;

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

function weighedAlongX({ low, high }: Reach, weight: number): Reach {
  return {
    low: withComponent(low, 0, weight * low[0]),
    high: withComponent(high, 0, weight * high[0]),
  };
}

function mostCellsInBuffer(context: Context, model: Model): number {
  const widest = Math.max(...model.fields.map(({ type }) => bytesOf(type)));
  return Math.min(MAX_BLOCK_CELLS, budgetOf(context.device, {}).buffer / widest);
}

/** A share that is too large for one buffer is held as several parts. */
async function chooseCuts(
  context: Context,
  model: Model,
  options: RankOptions,
  team: Team,
): Promise<Cuts> {
  const hasCpu = (await team.gather(context.device.type)).includes('cpu');
  const reach = weighedAlongX(reachOfRound(model), hasCpu ? CPU_ROW_WEIGHT : 1);
  const mostCells =
    PART_SHARE * Math.min(...(await team.gather(mostCellsInBuffer(context, model))));
  const share = volumeOf(model.shape) / team.size;
  checkMemory(context, model, options, share);
  const even = leastSurface(model, reach, team.size * Math.ceil(share / mostCells));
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

function checkMemory({ device }: Context, model: Model, options: RankOptions, cells: number): void {
  const [needed, room] = [cells * bytesPerBlockCell(model), deviceRoom(budgetOf(device, options))];
  if (needed <= room) return;
  throw new CapacityError(
    `A share of the ${formatShape(model.shape.slice(0, model.rank))} grid needs ` +
      `${formatBytes(needed)} on ${device.name}, which has room for ${formatBytes(room)}. ` +
      'Use more devices or ranks, or a single one, which streams a grid that it cannot hold.',
  );
}
