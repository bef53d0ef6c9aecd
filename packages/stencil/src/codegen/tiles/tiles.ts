/**
 * The CPU schedule. Each work-item is a task for one core: it owns a tile and marches along the grid's
 * last axis. Each fused stage trails the one before it, through a ring in local memory, which on a CPU
 * is its cache. Tiles overlap by the fused reach, so no core waits for another.
 */
import type { DeviceInfo } from '@halocline/core';
import { indent } from '../expression.js';
import { usesDoubles, valuesOf, type Pass } from '../../plan/pass.js';
import { printHead, printPrologue, type GeneratedKernel } from '../signature.js';
import type { Model } from '../../ir/model.js';
import { wraps } from '../../ir/reach.js';
import { AXES, AXIS_NAMES, NO_REACH, type Axis } from '../../ir/space.js';
import type { Reductions } from '../monitors/reducer.js';
import { plus } from '../places.js';
import { sizeName } from '../expression.js';
import { printDeposits } from '../points/deposits.js';
import { ScheduleError } from '../../plan/schedule-error.js';
import type { TilesSchedule } from '../../plan/schedule.js';
import { asScheduled, overhangOf } from '../../plan/shared-terms.js';
import { levelsOf, type Level } from './levels.js';
import { planTiles, type TilePlan } from './plan.js';
import { prefetchesOf } from './prefetch.js';
import { printAccess } from './print-access.js';
import { printLevel } from './print-level.js';
import { printReducing } from './print-reduce.js';
import { printNextSource } from './print-sources.js';
import { LAUNCH_MEMBERS, printSupport } from './print-support.js';
import { ringName, ringType, type Parameter } from './rows.js';
import { TILE_PARAMETERS, workSizeOf } from './work-size.js';

const listed = (head: string, items: readonly string[], tail: string): string[] => [
  head,
  ...items.map((item, index) => `    ${item}${index < items.length - 1 ? ',' : tail}`),
];

/** The levels' distinct functions, and one turn's calls of them. */
function printLevels(plan: TilePlan): Record<'functions' | 'arrays' | 'calls', string[]> {
  const names = new Map<string, string>();
  const functions: string[] = [];
  const arrays: string[] = [];
  const prefetches = prefetchesOf(plan);
  const calls = plan.levels.flatMap((level, index) => {
    const { parameters, body, arrays: own } = printLevel(plan, level, prefetches[index]!);
    arrays.push(...own);
    const place = [plus('turn_y', -level.lag[1]), plus('turn_z', -level.lag[2])];
    const common: Parameter = {
      declaration:
        'const Launch *restrict launch, const Box *restrict needed, int first_y, int first_z, long turn, int time_step',
      argument: `&launch, &needed${index}, ${place.join(', ')}, turn, ${plus('first_step', level.made.stepOffset)}`,
    };
    const declarations = [common, ...parameters].map(({ declaration }) => declaration);
    const text = [...declarations, ...body].join('\n');
    const name = names.get(text) ?? `compute_band${names.size}`;
    if (!names.has(text)) {
      names.set(text, name);
      const head = listed(`void ${name}(`, declarations, ')');
      functions.push('__attribute__((noinline))', ...head, '{', ...indent(body), '}', '');
    }
    return listed(
      `${name}(`,
      [common, ...parameters].map(({ argument }) => argument),
      ');',
    );
  });
  return { functions, arrays, calls };
}

/** The cells of a level that the tile needs. */
function printNeeded({ model }: TilePlan, { surplus, made }: Level, index: number): string {
  const overhang = overhangOf(made.stage) ?? NO_REACH;
  const low = AXES.map((axis) => {
    const place = plus(`own_low_${AXIS_NAMES[axis]}`, -surplus.low[axis]);
    return wraps(model, axis) ? place : `max(${place}, ${-overhang.low[axis]})`;
  });
  const high = AXES.map((axis) => {
    const place = plus(`own_high_${AXIS_NAMES[axis]}`, surplus.high[axis]);
    return wraps(model, axis)
      ? place
      : `min(${place}, ${plus(sizeName(axis), overhang.high[axis])})`;
  });
  return `const Box needed${index} = { ${[...low, ...high].join(', ')} };`;
}

function printTile(plan: TilePlan): string[] {
  const { band, levels, inset } = plan;
  const rings = [...plan.rings].map(
    ([version, { bands }]) =>
      `local ${ringType(plan, version)} ${ringName(plan, version)}[${bands} * ${band[1] * band[2]} * RING_PITCH] __attribute__((aligned(64)));`,
  );
  const ownership = AXIS_NAMES.flatMap((axis, index) => [
    `const int tile_${axis} = ${index === 0 ? 'first_tile_x' : `low_${axis}`} + ${index === 2 ? 'group_z' : `(int)get_group_id(${index})`} * tile_size_${axis};`,
    `const int own_low_${axis} = max(tile_${axis}, low_${axis});`,
    `const int own_high_${axis} = min(tile_${axis} + tile_size_${axis}, high_${axis});`,
  ]);
  return [
    ...rings,
    ...ownership,
    '// Up to the last cell that is held. In a sliding window, rows and planes outrun their pitch.',
    'const int length = (held_high_z - 1 - origin_z) * plane_pitch',
    '    + (held_high_y - 1 - origin_y) * row_pitch + (held_high_x - origin_x);',
    `const int ring_x = ${plus('tile_x', -inset)};`,
    ...listed(
      'const Launch launch = {',
      LAUNCH_MEMBERS.map((names) => names.join(', ')),
      ' };',
    ),
    ...levels.map((level, index) => printNeeded(plan, level, index)),
  ];
}

function printTurns(plan: TilePlan, calls: readonly string[]): string[] {
  const { band, overrun, turnsPerPlane, march } = plan;
  const first = (axis: Axis): string => plus(`own_low_${AXIS_NAMES[axis]}`, -overrun.low[axis]);
  const end = (axis: Axis): string => plus(`own_high_${AXIS_NAMES[axis]}`, overrun.high[axis]);
  const oldest = Math.max(0, ...[...plan.rings.values()].map(({ bands }) => bands));
  const next =
    march === 2
      ? [
          `const bool is_last = turn_y + ${band[1]} >= ${end(1)};`,
          `const int next_y = is_last ? ${first(1)} : turn_y + ${band[1]};`,
          `const int next_z = is_last ? turn_z + ${band[2]} : turn_z;`,
        ]
      : [`const int next_y = turn_y + ${band[1]};`];
  return [
    "// Counted so that the turn of a ring's oldest band is never negative.",
    `long first_turn = ${oldest};`,
    `for (int turn_z = ${first(2)}; turn_z < ${end(2)}; turn_z += ${band[2]}, first_turn += ${turnsPerPlane}) {`,
    '  long turn = first_turn;',
    `  for (int turn_y = ${first(1)}; turn_y < ${end(1)}; turn_y += ${band[1]}, turn++) {`,
    ...indent(indent([...next, ...calls])),
    '  }',
    '}',
  ];
}

function printKernel(name: string, plan: TilePlan, reductions: Reductions | undefined): string {
  const { model, pass } = plan;
  const { functions, arrays, calls } = printLevels(plan);
  const reducing = reductions ? printReducing(plan, reductions) : [];
  const ending = plan.bypassesCache ? ['FINISH_BYPASSING();'] : [];
  return [
    `// Tiles schedule: ${pass.rounds} step(s) for each launch, on vectors of ${plan.lanes} cells.`,
    ...printPrologue(model, usesDoubles(model, valuesOf(pass))),
    ...printDeposits(model, valuesOf(pass)),
    ...printSupport(plan),
    ...printAccess(plan),
    ...printNextSource(plan),
    ...functions,
    ...(reductions?.functions ?? []),
    '__attribute__((reqd_work_group_size(1, 1, 1)))',
    ...printHead(name, model, pass, { extras: TILE_PARAMETERS, findings: !!reductions }),
    ...indent([
      ...(reductions?.begin ?? []),
      ...printTile(plan),
      ...arrays,
      ...printTurns(plan, [...calls, ...reducing]),
      ...ending,
      ...(reductions?.end ?? []),
    ]),
    '}',
    '',
  ].join('\n');
}

export function generateTiles(
  stated: Model,
  ports: Pass,
  schedule: TilesSchedule,
  device: DeviceInfo,
  reductions?: Reductions,
): GeneratedKernel {
  const { model, pass } = asScheduled(stated, ports, schedule);
  if (pass.reduced.some(({ made }) => !made))
    throw new ScheduleError(schedule, device, 'it cannot reduce a field that it does not compute');
  const plan = planTiles(model, pass, levelsOf(model, pass), schedule, device);
  const bytes = plan.ringBytes + (reductions?.localBytes ?? 0);
  if (bytes > device.limits.localMemory) {
    throw new ScheduleError(schedule, device, `it needs ${bytes} bytes of local memory`);
  }
  const name = 'tiles';
  return {
    name,
    ports,
    source: printKernel(name, plan, reductions),
    workSize: (region) => workSizeOf(plan, region, device.computeUnits),
  };
}
