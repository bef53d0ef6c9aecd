/**
 * The CPU schedule. Each work-item is a task for one core: it owns a tile and marches along the grid's
 * last axis. Each fused stage trails the one before it, through a ring of planes in local memory,
 * which on a CPU is its cache. Tiles overlap by the fused reach, so no core waits for another.
 */
import type { DeviceInfo } from '@halocline/core';
import { C_TYPES, indent } from '../../kernel/expression.js';
import { usesDoubles, type Pass } from '../../kernel/pass.js';
import {
  printPrologue,
  printSignature,
  type GeneratedKernel,
  type WorkSize,
} from '../../kernel/signature.js';
import { valueTypeOf, type Model } from '../../model/model.js';
import { fieldAt } from '../../model/reach.js';
import { AXIS_NAMES, range, roundDown, roundUp, sizeOf, type Region } from '../../model/space.js';
import { plus, printWrapFunctions } from '../places.js';
import { ScheduleError } from '../schedule-error.js';
import type { TilesSchedule } from '../schedule.js';
import { planTiles, type TilePlan } from './levels.js';
import { printAccess } from './print-access.js';
import { printLevel } from './print-level.js';

const TILE_PARAMETERS = ['first_tile_x', 'tile_size_x', 'tile_size_y', 'tile_size_z'];

function overRows({ levels }: TilePlan, body: readonly string[]): string[] {
  const before = Math.max(...levels.map(({ surplus }) => surplus.low[1]));
  const after = Math.max(...levels.map(({ surplus, rowLag }) => surplus.high[1] + rowLag));
  const [first, end] = [plus('own_low_y', -before), plus('own_high_y', after)];
  return [`for (int row_turn = ${first}; row_turn < ${end}; row_turn++) {`, ...indent(body), '}'];
}

function printKernel(name: string, plan: TilePlan): string {
  const { model, pass, levels, march } = plan;
  const rings = [...plan.rings].map(([{ field }, ring]) => {
    const type = C_TYPES[valueTypeOf(fieldAt(model, field).type)];
    return `local ${type} ${ring.name}[${ring.planes} * ${plan.ringRows} * ${plan.ringPitch}] __attribute__((aligned(64)));`;
  });
  const ownership = AXIS_NAMES.slice(0, march + 1).flatMap((axis, index) => [
    `const int tile_${axis} = ${index === 0 ? 'first_tile_x' : `low_${axis}`} + (int)get_group_id(${index}) * tile_size_${axis};`,
    `const int own_low_${axis} = max(tile_${axis}, low_${axis});`,
    `const int own_high_${axis} = min(tile_${axis} + tile_size_${axis}, high_${axis});`,
  ]);
  const along = AXIS_NAMES[march];
  const before = Math.max(
    ...levels.map(({ surplus, reach }) => surplus.low[march] + reach.low[march]),
  );
  const after = Math.max(...levels.map(({ surplus, lag }) => surplus.high[march] + lag));
  const rows = levels.flatMap((level) => ['{', ...indent(printLevel(plan, level)), '}']);
  return [
    `// Tiles schedule: ${pass.rounds} step(s) for each launch, on vectors of ${plan.lanes} cells.`,
    ...printPrologue(model, usesDoubles(model, pass)),
    ...printWrapFunctions(model),
    ...printAccess(plan),
    '__attribute__((reqd_work_group_size(1, 1, 1)))',
    ...printSignature(name, model, pass, { extras: TILE_PARAMETERS }),
    '{',
    ...indent([
      ...rings,
      ...ownership,
      `const int ring_start = ${plus(`own_low_${along}`, -before)};`,
      `for (int turn = ring_start; turn < ${plus(`own_high_${along}`, after)}; turn++) {`,
      ...indent(march === 2 ? overRows(plan, rows) : rows),
      '}',
    ]),
    '}',
    '',
  ].join('\n');
}

/** Equal tiles, and along the march as many slabs as keep every core busy to the end. */
function workSizeOf(plan: TilePlan, region: Region, cores: number): WorkSize {
  const { march, lanes, tile, pass } = plan;
  const firstX = roundDown(region.low[0], lanes);
  const [width, size] = [region.high[0] - firstX, sizeOf(region)];
  const evenly = (extent: number, most: number): number =>
    Math.ceil(extent / Math.ceil(extent / most));
  const tileSize = [roundUp(evenly(width, tile[0]), lanes), evenly(size[1], tile[1]), 1];
  const counts = (): number[] =>
    [width, size[1], size[2]].map((extent, axis) => Math.ceil(extent / (tileSize[axis] ?? 1)));
  const perSlab = counts()
    .slice(0, march)
    .reduce((product, count) => product * count);
  const overlap = (pass.reach.low[march] + pass.reach.high[march]) / 2 + 1;
  const timeWith = (slabs: number): number =>
    Math.ceil((perSlab * slabs) / cores) * (Math.ceil(size[march] / slabs) + overlap);
  const slabs = range(2 * cores)
    .map((index) => index + 1)
    .reduce((best, count) => (timeWith(count) < timeWith(best) ? count : best));
  tileSize[march] = Math.ceil(size[march] / slabs);
  return { global: counts(), local: [1, 1, 1], extras: [firstX, ...tileSize] };
}

export function generateTiles(
  model: Model,
  pass: Pass,
  schedule: TilesSchedule,
  device: DeviceInfo,
): GeneratedKernel {
  const plan = planTiles(model, pass, schedule);
  if (plan.ringBytes > device.limits.localMemory) {
    throw new ScheduleError(schedule, device, `it needs ${plan.ringBytes} bytes of local memory`);
  }
  const name = 'tiles';
  return {
    name,
    source: printKernel(name, plan),
    workSize: (region) => workSizeOf(plan, region, device.computeUnits),
  };
}
