/**
 * The GPU schedule for small grids, where a step takes less time than a launch. A work-group loads a
 * patch into local memory and takes many steps there, while the cells that are good shrink inwards.
 * Most of that work is done twice over, by units that would otherwise be idle.
 */
import type { DeviceInfo } from '@halocline/core';
import { indent } from '../expression.js';
import { usesDoubles, valuesOf, type Pass } from '../../plan/pass.js';
import { printHead, printPrologue, type GeneratedKernel } from '../signature.js';
import type { Model } from '../../ir/model.js';
import { sizeOf } from '../../ir/space.js';
import { obstacleToGroup } from '../group-limits.js';
import { printWrapFunctions } from '../places.js';
import { printDeposits } from '../points/deposits.js';
import { ScheduleError } from '../../plan/schedule-error.js';
import type { PatchesSchedule } from '../../plan/schedule.js';
import { patchCounts, patchOf, patchWorkOf } from './patch.js';
import { printPatch } from './print.js';

export const workItemsOf = ({ group }: PatchesSchedule): number => group[0] * group[1] * group[2];

export function generatePatches(
  model: Model,
  pass: Pass,
  schedule: PatchesSchedule,
  device: DeviceInfo,
): GeneratedKernel {
  const patch = patchOf(patchWorkOf(model, pass), pass.reach, schedule);
  const workItems = workItemsOf(schedule);
  const obstacle = obstacleToGroup(
    { strides: patch.stride, workItems, localBytes: patch.localBytes },
    device,
  );
  if (obstacle) throw new ScheduleError(schedule, device, obstacle);

  const name = 'patches';
  const source = [
    `// Patches schedule: ${pass.rounds} step(s) for each launch, on patches of ${patch.size.slice(0, model.rank).join(' x ')} cells.`,
    ...printPrologue(model, usesDoubles(model, valuesOf(pass))),
    ...printDeposits(model, valuesOf(pass)),
    ...printWrapFunctions(model),
    `__attribute__((reqd_work_group_size(${workItems}, 1, 1)))`,
    ...printHead(name, model, pass),
    ...indent(printPatch(patch, pass, schedule)),
    '}',
    '',
  ].join('\n');
  return {
    name,
    ports: pass,
    source,
    workSize(region) {
      const [x, y, z] = patchCounts(patch, sizeOf(region));
      return { global: [x * workItems, y, z], local: [workItems, 1, 1], extras: [] };
    },
  };
}
