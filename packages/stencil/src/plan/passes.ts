import { substitute } from '../ir/graph/build.js';
import type { Node } from '../ir/graph/node.js';
import type { Model } from '../ir/model.js';
import { fusionOf } from './fusion.js';
import { loopsOnData, makePass, stageOf, type Pass, type Sweep } from './pass.js';
import type { Schedule } from './schedule.js';

/** The most rounds of a sweep that the schedule does in one launch. */
export function fusedRounds(schedule: Schedule): number {
  return schedule.kind === 'plain' ? 1 : schedule.steps;
}

/** The launches, in order, that do `rounds` rounds with any sources riding: from 1 to `fusedRounds(schedule)`. */
export function ridingPassesOf(
  model: Model,
  sweep: Sweep,
  schedule: Schedule,
  rounds: number,
): Pass[] {
  const isSplit = schedule.kind === 'plain' || schedule.splitStages;
  if (!isSplit) return [makePass(model, sweep, rounds)];
  return sweep.stages.map((stage) => makePass(model, stageOf(sweep, stage), 1));
}

/** Likewise where the last takes no monitors. Sources would then only cost a march of one step its registers. */
export function passesOf(model: Model, sweep: Sweep, schedule: Schedule, rounds: number): Pass[] {
  const [stage, sources] = sweep.stages.at(-1)?.parts ?? [];
  if (!stage || !sources || schedule.kind !== 'streaming' || schedule.steps > 1)
    return ridingPassesOf(model, sweep, schedule, rounds);
  const adding = makePass(model, stageOf(sweep, sources), 1);
  const unstored = sweep.unstored?.filter((field) => !adding.inputs.includes(field));
  const rest = { ...sweep, stages: sweep.stages.with(-1, stage), unstored };
  return [...ridingPassesOf(model, rest, schedule, 1), adding];
}

/** One pass that gives every field but the loaded ones its starting values. */
export function initPass(model: Model, loaded: readonly number[]): Pass {
  const values = new Map<number, Node>();
  const earlier = (node: Node): Node | undefined =>
    node.kind === 'read' ? values.get(node.field) : undefined;
  for (const [field, { init }] of model.fields.entries()) {
    if (!loaded.includes(field)) values.set(field, substitute(init, earlier));
  }
  const updates = [...values].map(([field, value]) => ({ field, value }));
  return makePass(model, { stages: [{ kind: 'stage', updates }], countsSteps: false }, 1);
}

/** The fields that these schedules' launches store. Others stay, or take over a buffer. */
export function storedFields(model: Model, schedules: readonly Schedule[]): Set<number> {
  const fields = fusionOf(model).sweeps.flatMap((sweep) => {
    if (sweep.handWritten) return sweep.access.writes;
    const schedule = schedules[sweep.index]!;
    const passes = passesOf(model, sweep, schedule, fusedRounds(schedule));
    return passes.flatMap(({ outputs }) => outputs.map(({ field }) => field));
  });
  return new Set(fields);
}

/** A stage of sources has no tiles. */
export function needsPlain({ stages }: Pick<Sweep, 'stages'>): boolean {
  return stages.some((stage) => stage.points || loopsOnData(stage));
}
