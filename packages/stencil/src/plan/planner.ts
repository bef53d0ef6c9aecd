/** Settles a plan and the schedules together, since each depends on the other. */
import type { Context } from '@halocline/core';
import { largestPart } from './cuts.js';
import { volumeOf } from '../ir/region.js';
import type { Sweep } from './pass.js';
import type { Model } from '../ir/model.js';
import { AXES, withComponent, type Vector } from '../ir/space.js';
import { chooseSchedules, type ScheduleOptions } from '../runtime/old/schedules.js';
import { checkSupport } from '../runtime/kernels/device-kernels.js';
import type { Schedule } from './schedule.js';
import { choosePlan, type PlanOptions } from './out-of-core/fit.js';
import { demandOf, type Demand } from './out-of-core/demand.js';
import { CapacityError } from './capacity-error.js';
import type { Plan } from './plan.js';

export type ArrangeOptions = PlanOptions & Omit<ScheduleOptions, 'size' | 'regions'>;

export interface Arrangement {
  readonly plan: Plan;
  readonly demand: Demand;
  /** What gives the schedules that the plan was made for. */
  readonly scheduling: ScheduleOptions;
}

/** A region of about so many cells, as near to a cube as the grid allows. */
function compactRegion(shape: Vector, cells: number): Vector {
  let size = shape;
  while (volumeOf(size) > cells) {
    const longest = AXES.reduce((a, b) => (size[a] > size[b] ? a : b));
    size = withComponent(size, longest, Math.ceil(size[longest] / 2));
  }
  return size;
}

/** Where the planner is free, it will shape the chunks to suit the schedule, not the reverse. */
function typicalRegion(model: Model, plan: Plan, { chunk, slices }: PlanOptions): Vector {
  const size = largestPart(plan.cuts);
  const isFree = plan.kind === 'stream' && !chunk && !slices;
  return isFree ? compactRegion(model.shape, volumeOf(size)) : size;
}

export async function arrange(
  context: Context,
  model: Model,
  options: ArrangeOptions,
): Promise<Arrangement> {
  checkSupport(context, model);
  const planFor = async (
    scheduleOf: (sweep: Sweep) => Schedule,
  ): Promise<Omit<Arrangement, 'scheduling'>> => {
    const demand = demandOf(model, scheduleOf);
    return { plan: await choosePlan(context.device, model, demand, options), demand };
  };

  const plain = await planFor(() => ({ kind: 'plain' }));
  const { schedule = 'auto', tune, signal } = options;
  const size = typicalRegion(model, plain.plan, options);
  const regions = Math.ceil(volumeOf(model.shape) / volumeOf(size));
  const scheduling = { size, regions, schedule, tune, signal };
  // One block has no halo, so any schedule suits it.
  if (isOneBlock(plain.plan)) return { ...plain, scheduling };

  const schedules = await chooseSchedules(context, model, scheduling);
  try {
    return { ...(await planFor((sweep) => schedules.get(sweep)!)), scheduling };
  } catch (error) {
    // Fused steps reach further, and there may be no room for that.
    if (!(error instanceof CapacityError) || schedule !== 'auto') throw error;
    return { ...plain, scheduling: { ...scheduling, schedule: 'plain' } };
  }
}

export function isOneBlock({ kind, cuts }: Plan): boolean {
  return kind === 'blocks' && cuts.every((edges) => edges.length === 2);
}
