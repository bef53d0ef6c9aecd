import { nodesOf } from '../ir/graph/walk.js';
import { makePass, type Pass, type Sweep } from './pass.js';
import type { Model } from '../ir/model.js';
import type { Schedule } from './schedule.js';

/** The most rounds of a sweep that the schedule does in one launch. */
export function fusedRounds(schedule: Schedule): number {
  return schedule.kind === 'plain' ? 1 : schedule.steps;
}

/** The launches, in order, that do `rounds` rounds: from 1 to `fusedRounds(schedule)`. */
export function passesOf(model: Model, sweep: Sweep, schedule: Schedule, rounds: number): Pass[] {
  const isSplit = schedule.kind === 'plain' || schedule.splitStages;
  if (!isSplit) return [makePass(model, sweep, rounds)];
  return sweep.stages.map((stage) => makePass(model, { ...sweep, stages: [stage] }, 1));
}

/** A loop on data might never end on the leftovers that tiles hold beyond their own cells. */
export function needsPlain({ stages }: Pick<Sweep, 'stages'>): boolean {
  const values = stages.flatMap((stage) => stage.updates.map((update) => update.value));
  return nodesOf('loop', values).length > 0;
}
