/**
 * The GPU schedule. A work-group owns a tile and marches along the grid's last axis. Each fused stage
 * trails the one before it by a plane or so, in registers, and only a work-item's edges pass through
 * shuffles or local memory. Tiles overlap by the fused reach, so no group waits for another.
 */
import type { DeviceInfo } from '@halocline/core';
import { indent } from '../expression.js';
import { usesDoubles, usesStep, valuesOf, type Pass } from '../../plan/pass.js';
import type { Reductions } from '../monitors/reducer.js';
import { printHead, printPrologue, type GeneratedKernel } from '../signature.js';
import type { Model } from '../../ir/model.js';
import { roundUp } from '../../ir/space.js';
import { obstacleToGroup } from '../group-limits.js';
import { printWrapFunctions } from '../places.js';
import { printDeposits } from '../points/deposits.js';
import { ScheduleError } from '../../plan/schedule-error.js';
import type { StreamingSchedule } from '../../plan/schedule.js';
import { relayOf } from '../../plan/stored-terms.js';
import { localMemoryOf, type LocalMemory } from './local-memory.js';
import { pipelineOf, type Pipeline } from './pipeline.js';
import { ExchangePrinter } from './print-exchange.js';
import { printNextPlane } from './print-lookout.js';
import { printMarch } from './print-march.js';
import { printPosition } from './print-memory.js';
import { RingPrinter } from './print-rings.js';
import { printRoles } from './print-roles.js';
import { coverOf, firstTile, type TileAxis, type Tiling } from '../../plan/tiling.js';

/** Why a device cannot run tiles like these, if it cannot. */
export function obstacleTo(
  schedule: Pick<StreamingSchedule, 'group' | 'shuffle'>,
  tiling: Tiling,
  localBytes: number,
  device: DeviceInfo,
): string | undefined {
  const { subgroupSize = 1, capabilities } = device;
  const { workItems, x, y = x } = tiling;
  const fitsSubgroups = subgroupSize % schedule.group[0] === 0 && workItems % subgroupSize === 0;
  if (schedule.shuffle && !(capabilities.subgroupShuffle && fitsSubgroups)) {
    return 'it needs subgroup shuffles that span a row of work-items';
  }
  return obstacleToGroup({ strides: [x.stride, y.stride], workItems, localBytes }, device);
}

function printKernel(
  name: string,
  pipeline: Pipeline,
  memory: LocalMemory,
  device: DeviceInfo,
): string {
  const exchange = new ExchangePrinter(pipeline, memory.pages);
  const rings = new RingPrinter(pipeline, memory.alignment);
  const { model, pass, tiling, reductions } = pipeline;
  const { functions = [], begin = [], end = [] } = reductions ?? {};
  const tile = [tiling.x, tiling.y].flatMap((along) => (along ? [along.tile] : [])).join(' x ');
  return [
    `// Streaming schedule: ${pass.rounds} step(s) for each launch, on tiles of ${tile} cells.`,
    '// u_v2_r1c3 is field u after its second update, in row 1 and column 3 of a work-item.',
    ...printPrologue(model, usesDoubles(model, valuesOf(pass))),
    ...printDeposits(model, valuesOf(pass)),
    ...printWrapFunctions(model),
    ...printNextPlane(pipeline),
    ...rings.functions(),
    ...functions,
    `__attribute__((reqd_work_group_size(${tiling.workItems}, 1, 1)))`,
    ...printHead(name, model, pass, {
      width: tiling.width,
      extras: ['first_tile_x', 'first_tile_y', 'slab_depth'],
      restrict: !pipeline.pinsLoads,
      findings: reductions !== undefined,
    }),
    ...indent([
      ...begin,
      ...printPosition(pipeline),
      ...exchange.declarations(),
      ...rings.declarations(),
      ...printRoles(tiling, device, printMarch(pipeline, { exchange, rings })),
      ...end,
    ]),
    '}',
    '',
  ].join('\n');
}

function generateLaunch(
  model: Model,
  pass: Pass,
  schedule: StreamingSchedule,
  device: DeviceInfo,
  reductions?: Reductions,
): GeneratedKernel {
  const pipeline = pipelineOf(model, pass, schedule, reductions);
  const { tiling, timing } = pipeline;
  const uses = { ...pipeline, otherBytes: roundUp(reductions?.localBytes ?? 0, 32) };
  const groups = Math.floor(schedule.concurrentGroups / device.computeUnits);
  const memory = localMemoryOf(uses, tiling, { ...schedule, groups }, device);
  const obstacle = obstacleTo(schedule, tiling, memory.bytes, device);
  if (obstacle) throw new ScheduleError(schedule, device, obstacle);

  const name = 'stream';
  const fill = timing.end - timing.start;
  return {
    name,
    source: printKernel(name, pipeline, memory, device),
    ports: pipeline.pass,
    localBytes: memory.bytes,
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

export function generateStreaming(
  model: Model,
  pass: Pass,
  schedule: StreamingSchedule,
  device: DeviceInfo,
  reductions?: Reductions,
): GeneratedKernel {
  const relay = relayOf(model, pass, schedule);
  if (!relay) return generateLaunch(model, pass, schedule, device, reductions);
  const earlier = relay.legs.slice(0, -1).map((leg) => ({
    ...generateLaunch(relay.model, leg.pass, schedule, device),
    ignoresStep: !usesStep(relay.model, leg.pass),
  }));
  const last = generateLaunch(relay.model, relay.legs.at(-1)!.pass, schedule, device, reductions);
  return {
    ...last,
    ports: pass,
    localBytes: Math.max(...[...earlier, last].map(({ localBytes = 0 }) => localBytes)),
    relayed: { relay, earlier, ports: last.ports },
  };
}
