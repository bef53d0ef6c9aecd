/** Which fields a checkpoint must hold. */
import { cellsIn, nodesOf } from '../../ir/graph/walk.js';
import type { Model } from '../../ir/model.js';
import { graphsOf } from '../../ir/solve/system.js';
import { fusionOf } from '../fusion.js';
import type { Program } from './program.js';
import type { Work } from './work.js';

/**
 * Those that steps change, that the way back comes to depend on, and whose values pass from one
 * sweep to another.
 *
 * @param rounds Those of the works that are rounds of sweeps.
 */
export function stateOf(
  forward: Model,
  works: readonly Work[],
  rounds: readonly Work[],
  olds: Program['olds'],
): number[] {
  const { run, sweeps, stages, solves } = fusionOf(forward);
  const needsOf = ({ parts }: Work): number[] =>
    parts.flatMap(({ needs, madeFrom = needs }) => madeFrom);
  const needed = new Set(works.flatMap(needsOf));
  const carried = new Set(works.filter((work) => !rounds.includes(work)).flatMap(needsOf));
  for (const { field, old } of olds) {
    if (needed.has(old)) for (const each of [needed, carried]) each.add(field);
  }
  if (needed.size === 0) return [];

  const updates = stages.flatMap((stage) => stage.updates);
  for (const { solve, access } of solves) {
    // A solve's last digits depend on the values that it starts from.
    for (const field of [...access.reads, solve.field]) carried.add(field);
    updates.push(...graphsOf(solve).map((value) => ({ field: solve.field, value })));
  }
  for (let known = 0; known < needed.size;) {
    known = needed.size;
    // A loop on data might never end on the leftovers of a later step.
    const live = updates.filter(
      ({ field, value }) => needed.has(field) || nodesOf('loop', [value]).length > 0,
    );
    for (const { field } of cellsIn(live.map(({ value }) => value))) needed.add(field);
  }
  for (const sweep of sweeps) {
    const replaced = new Set<number>();
    for (const { updates } of sweep.stages) {
      for (const { field } of cellsIn(updates.map(({ value }) => value))) {
        if (!replaced.has(field)) carried.add(field);
      }
      for (const { field } of updates) replaced.add(field);
    }
  }
  const changing = [...run.writes, ...olds.map(({ old }) => old)];
  return changing.filter((field) => needed.has(field) && carried.has(field));
}
