/**
 * The launch that takes monitors, after as many whole launches as fit before them. The rounds that
 * are left over either have it to themselves, and wait for memory, or make the last whole one deeper.
 */
import { isCrowdedOnGpu } from '../plan/fuse-sources.js';
import type { MonitorGroup, PlannedSweep } from '../plan/fusion.js';
import { makePass, stageOf, type Sweep } from '../plan/pass.js';
import { needsPlain } from '../plan/passes.js';
import type { Schedule, StreamingSchedule, TilesSchedule } from '../plan/schedule.js';
import { launchesOf, rate } from './gpu-candidates.js';
import { registersLacking, type Launch } from './gpu-cost.js';
import { fitOf } from './gpu-fit.js';
import type { Task } from './workload.js';

/** Of an exact sum, which is the dearest reduction. */
const REDUCING = { instructionsPerCell: 16, registers: 12 };

/** The last of them takes the monitors. */
function reducing(launches: readonly Launch[], { lanes, rows }: StreamingSchedule): Launch[] {
  const last = launches.at(-1)!;
  const { instructions, live, carried } = last.demand;
  const demand = {
    ...last.demand,
    instructions: instructions + REDUCING.instructionsPerCell * lanes * rows,
    live: live + REDUCING.registers,
    carried: carried + REDUCING.registers / 2,
  };
  return launches.with(-1, { ...last, demand });
}

/** The stages that a launch with monitors does, and how. */
export interface Closing {
  readonly sweep: Sweep;
  readonly schedule: StreamingSchedule | TilesSchedule;
}

/**
 * For all the task's rounds, or for the last stage of a schedule that splits them. Undefined where two
 * launches are better, or where this kind of launch cannot take the monitors.
 */
export function closingOf(
  task: Task & { readonly sweep: PlannedSweep },
  schedule: Schedule,
  { kept }: MonitorGroup,
): Closing | undefined {
  if (schedule.kind !== 'streaming' && schedule.kind !== 'tiles') return undefined;
  const isSplit = schedule.splitStages && task.sweep.stages.length > 1;
  const sweep = isSplit ? stageOf(task.sweep, task.sweep.stages.at(-1)!) : task.sweep;
  if (isSplit && kept.length > 0) return undefined;
  if (needsPlain(task.sweep) || makePass(task.model, sweep, 1).outputs.length === 0)
    return undefined;
  if (schedule.kind === 'streaming') {
    if (isCrowdedOnGpu(task.model, sweep)) return undefined;
    const closing = streamingFor(task, sweep, schedule);
    return closing && { sweep, schedule: closing };
  }
  // A CPU's build is dear, so it must take the place of the usual one.
  const isOnlyLaunch = task.sweep.unbroken <= schedule.steps && task.rounds === task.sweep.unbroken;
  return isOnlyLaunch ? { sweep, schedule: { ...schedule, steps: task.rounds } } : undefined;
}

function streamingFor(
  task: Task,
  sweep: Sweep,
  schedule: StreamingSchedule,
): StreamingSchedule | undefined {
  const { device, rounds } = task;
  const launchesAt = launchesOf(task, schedule, sweep);
  const costOf = (steps: number, launches: Launch[]): { groups: number; seconds: number } => {
    const [rated] = rate(task, { ...schedule, steps }, launches);
    return {
      groups: (rated?.schedule ?? schedule).concurrentGroups,
      seconds: steps * (rated?.seconds ?? Infinity),
    };
  };
  const launches = reducing(launchesAt(rounds), schedule);
  const { groups, seconds } = costOf(rounds, launches);
  const rest = rounds - schedule.steps;
  if (rest > 0) {
    const { demand } = launches.at(-1)!;
    const apart =
      costOf(schedule.steps, launchesAt(schedule.steps)).seconds +
      costOf(rest, reducing(launchesAt(rest), schedule)).seconds;
    if (
      seconds >= apart ||
      registersLacking(demand, schedule, device) > fitOf(schedule, device).doubt
    )
      return undefined;
  }
  return { ...schedule, steps: rounds, concurrentGroups: groups };
}
