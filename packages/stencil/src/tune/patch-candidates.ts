/** The patches schedules that a GPU can run a sweep with, each with its expected time. */
import { foldGraph, inOrder } from '../ir/graph/walk.js';
import { makePass, type Pass } from '../plan/pass.js';
import type { Vector } from '../ir/space.js';
import { obstacleToGroup } from '../codegen/group-limits.js';
import {
  patchCounts,
  patchOf,
  patchWorkOf,
  type Patch,
  type PatchWork,
} from '../codegen/patches/patch.js';
import { workItemsOf } from '../codegen/patches/patches.js';
import type { PatchesSchedule } from '../plan/schedule.js';
import { instructionsOf } from './demand.js';
import { WARP } from '../plan/tiling.js';
import { CLOCK_HERTZ, LAUNCH_SECONDS, queueingSeconds, REGISTER_FILE } from './gpu-cost.js';
import { cellsOf, fusibleSteps, overlapped, trafficOf, type Rated, type Task } from './workload.js';

/** For each multiprocessor. A larger grid keeps them all busy in a march. */
const MOST_CELLS = 16_384;
const MOST_INSTRUCTIONS = 2000;
const BARRIER_CLOCKS = 70;
const LOAD_BYTES_PER_CLOCK = 10.5;
const LOAD_CLOCKS = 1500;

const CELLS = [1, 2, 4, 8, 12];
const GROUPS: Record<number, readonly Vector[]> = {
  1: [[256, 1, 1]],
  2: [
    [32, 8, 1],
    [32, 16, 1],
    [64, 8, 1],
    [48, 12, 1],
    [64, 16, 1],
    [80, 10, 1],
    [96, 8, 1],
  ],
  3: [
    [16, 16, 1],
    [16, 16, 4],
    [32, 16, 2],
  ],
};

/** For one cell in one round. */
interface Work {
  readonly instructions: number;
  readonly localAccesses: number;
}

/** @param cells Of a work-item. They lie along the last axis, and read each other in registers. */
function workOf({ model, stages, shared }: PatchWork, cells: number): Work {
  let [instructions, localAccesses] = [0, shared.length];
  for (const values of stages.map((updates) => updates.map(({ value }) => value))) {
    // The rest is computed once, before the rounds.
    const varies = foldGraph<boolean>(
      values,
      (node, operands) => node.kind === 'read' || node.kind === 'step' || operands.includes(true),
    );
    for (const node of inOrder(values).filter(varies)) {
      instructions += instructionsOf(node);
      if (node.kind !== 'read' || !node.offset.some(Boolean)) continue;
      localAccesses += node.offset.slice(0, model.rank - 1).some(Boolean) ? 1 : 1 / cells;
    }
  }
  return { instructions: instructions + localAccesses, localAccesses };
}

function secondsOf(
  task: Task,
  pass: Pass,
  schedule: PatchesSchedule,
  patch: Patch,
  work: Work,
): number {
  const [x, y, z] = patchCounts(patch, task.size);
  const groups = Math.ceil((task.model.members * x * y * z) / task.device.computeUnits);
  const vectors = (groups * workItemsOf(schedule) * schedule.cells) / WARP;
  const latency = 2 * schedule.cells * work.instructions;
  const round =
    overlapped((vectors * work.instructions) / 4, vectors * work.localAccesses, latency) +
    BARRIER_CLOCKS * patch.stages.length;
  const { read, written } = trafficOf(task.model, pass);
  // The cache serves what patches share, several times as fast as memory.
  const loading = LOAD_CLOCKS + (vectors * WARP * (read + written)) / (4 * LOAD_BYTES_PER_CLOCK);
  return overlapped(
    queueingSeconds(task, pass),
    LAUNCH_SECONDS + (pass.rounds * round + loading) / CLOCK_HERTZ,
  );
}

export function patchCandidates(task: Task): Rated[] {
  const { model, sweep, device } = task;
  if (cellsOf(task) > MOST_CELLS * device.computeUnits) return [];
  const patchWork = patchWorkOf(model, makePass(model, sweep, 2));
  const works = CELLS.map((cells) => ({ cells, work: workOf(patchWork, cells) }));

  return fusibleSteps(task, [1, 2, 3, 4, 6, 8, 10, 12, 16, 20, 24, 28, 32, 40, 48]).flatMap(
    (steps) => {
      const pass = makePass(model, sweep, steps);
      const shapes = GROUPS[model.rank]!.flatMap((group) =>
        works.map((each) => ({ ...each, group })),
      );
      return shapes.flatMap(({ group, cells, work }) => {
        const schedule = { kind: 'patches', steps, group, cells } as const;
        const patch = patchOf(patchWork, pass.reach, schedule);
        const workItems = workItemsOf(schedule);
        const registers =
          workItems * schedule.cells * (2 * model.fields.length + work.localAccesses);
        const isTooLarge =
          registers > 0.75 * REGISTER_FILE ||
          patch.localBytes > device.limits.localMemory ||
          schedule.cells * work.instructions > MOST_INSTRUCTIONS;
        if (
          isTooLarge ||
          obstacleToGroup(
            { strides: patch.stride, workItems, localBytes: patch.localBytes },
            device,
          )
        )
          return [];
        return [{ schedule, seconds: secondsOf(task, pass, schedule, patch, work) / steps }];
      });
    },
  );
}
