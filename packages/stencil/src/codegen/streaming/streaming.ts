/**
 * The GPU schedule. A work-group owns a tile and marches along the grid's last axis. Each fused stage
 * trails the one before it by a plane or so, in registers, and only a work-item's edges pass through
 * shuffles or local memory. Tiles overlap by the fused reach, so no group waits for another.
 */
import type { DeviceInfo } from '@halocline/core';
import { indent } from '../expression.js';
import { usesDoubles, type Pass } from '../../plan/pass.js';
import type { Reductions } from '../monitors/reducer.js';
import { printHead, printPrologue, type GeneratedKernel } from '../signature.js';
import type { Model } from '../../ir/model.js';
import { roundUp } from '../../ir/space.js';
import { obstacleToGroup } from '../group-limits.js';
import { printWrapFunctions } from '../places.js';
import { ScheduleError } from '../../plan/schedule-error.js';
import type { StreamingSchedule } from '../../plan/schedule.js';
import { pipelineOf, type Pipeline } from './pipeline.js';
import { printMarch } from './print-march.js';
import type { Pages } from './print-turn.js';
import { printPosition } from './print-memory.js';
import { coverOf, firstTile, type TileAxis, type Tiling } from '../../plan/tiling.js';

/** Why a device cannot run tiles like these, if it cannot. */
export function obstacleTo(
  schedule: StreamingSchedule,
  tiling: Tiling,
  publishedBytes: number,
  device: DeviceInfo,
): string | undefined {
  const { subgroupSize = 1, capabilities } = device;
  const { workItems, x, y = x } = tiling;
  const fitsSubgroups = subgroupSize % schedule.group[0] === 0 && workItems % subgroupSize === 0;
  if (schedule.shuffle && !(capabilities.subgroupShuffle && fitsSubgroups)) {
    return 'it needs subgroup shuffles that span a row of work-items';
  }
  return obstacleToGroup(
    { strides: [x.stride, y.stride], workItems, localBytes: publishedBytes * workItems },
    device,
  );
}

export function pagesOf(bytesPerPage: number, device: DeviceInfo): Pages {
  return 2 * bytesPerPage <= device.limits.localMemory ? 2 : 1;
}

function printKernel(name: string, pipeline: Pipeline, pages: Pages): string {
  const { model, pass, tiling, reductions } = pipeline;
  const { functions = [], begin = [], end = [] } = reductions ?? {};
  const tile = [tiling.x, tiling.y].flatMap((along) => (along ? [along.tile] : [])).join(' x ');
  return [
    `// Streaming schedule: ${pass.rounds} step(s) for each launch, on tiles of ${tile} cells.`,
    '// u_v2_r1c3 is field u after its second update, in row 1 and column 3 of a work-item.',
    ...printPrologue(model, usesDoubles(model, pass)),
    ...printWrapFunctions(model),
    ...functions,
    `__attribute__((reqd_work_group_size(${tiling.workItems}, 1, 1)))`,
    ...printHead(name, model, pass, {
      width: tiling.width,
      extras: ['first_tile_x', 'first_tile_y', 'slab_depth'],
      restrict: !pipeline.pinsLoads,
      findings: reductions !== undefined,
    }),
    ...indent([...begin, ...printPosition(pipeline), ...printMarch(pipeline, pages), ...end]),
    '}',
    '',
  ].join('\n');
}

function withLessLocalMemory(device: DeviceInfo, bytes: number): DeviceInfo {
  const { limits } = device;
  return { ...device, limits: { ...limits, localMemory: limits.localMemory - roundUp(bytes, 32) } };
}

export function generateStreaming(
  model: Model,
  pass: Pass,
  schedule: StreamingSchedule,
  wholeDevice: DeviceInfo,
  reductions?: Reductions,
): GeneratedKernel {
  const device = reductions ? withLessLocalMemory(wholeDevice, reductions.localBytes) : wholeDevice;
  const pipeline = pipelineOf(model, pass, schedule, reductions);
  const { tiling, timing, publishedBytes } = pipeline;
  const obstacle = obstacleTo(schedule, tiling, publishedBytes, device);
  if (obstacle) throw new ScheduleError(schedule, device, obstacle);

  const name = 'stream';
  const fill = timing.end - timing.start;
  return {
    name,
    source: printKernel(name, pipeline, pagesOf(publishedBytes * tiling.workItems, device)),
    ports: pipeline.pass,
    workSize(region) {
      const { tiles, slabs, slabDepth } = coverOf(tiling, region, fill, schedule.concurrentGroups);
      const first = (along: TileAxis | undefined): number =>
        along ? firstTile(along, region.low[along.axis]) : 0;
      return {
        global: [tiles[0] * tiling.workItems, tiles[1], slabs],
        local: [tiling.workItems, 1, 1],
        extras: [first(tiling.x), first(tiling.y), slabDepth],
      };
    },
  };
}
