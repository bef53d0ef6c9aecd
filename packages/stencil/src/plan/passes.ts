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

/** The launches, in order, that do `rounds` rounds: from 1 to `fusedRounds(schedule)`. */
export function passesOf(model: Model, sweep: Sweep, schedule: Schedule, rounds: number): Pass[] {
  const isSplit = schedule.kind === 'plain' || schedule.splitStages;
  if (!isSplit) return [makePass(model, sweep, rounds)];
  return sweep.stages.map((stage) => makePass(model, stageOf(sweep, stage), 1));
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
