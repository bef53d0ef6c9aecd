/** Building is part of a schedule's cost. The plain schedule's code is the least that can be had. */
import { inOrder } from '../ir/graph/walk.js';
import type { Task } from './workload.js';

/** Roughly, for each stage and for each operation in one cell's code. */
const BUILD_SECONDS = {
  cpu: { stage: 1, operation: 0.015 },
  other: { stage: 0, operation: 0.005 },
};

/** A run that the plain schedule ends within this time would gain too little from any other. */
const BRIEF_SECONDS = { cpu: 0.25, other: 0.002 };

/** A build is kept, so anyone will wait this long for it, and longer for the sake of a long run. */
const PATIENCE = { seconds: 3, runs: 10 };

/** A GPU's candidates are bounded in size, so no stencil is left to the plain schedule for its own. */
const MOST_SECONDS = { cpu: Infinity, other: 4 };

/** A fast schedule spells out, for each read, every place at which it leaves the grid. */
function operationsOf({ sweep }: Task): number {
  const nodes = sweep.stages.flatMap(({ updates }) => inOrder(updates.map(({ value }) => value)));
  const offsets = nodes.flatMap((node) => (node.kind === 'read' ? node.offset : []));
  return offsets.reduce((count, distance) => count + Math.abs(distance), nodes.length);
}

/** @param plainSeconds Of the whole run. */
export function isWorthAFastBuild(task: Task, plainSeconds: number): boolean {
  const kind = task.device.type === 'cpu' ? 'cpu' : 'other';
  if (plainSeconds < BRIEF_SECONDS[kind]) return false;
  const { stage, operation } = BUILD_SECONDS[kind];
  const seconds = stage * task.sweep.stages.length + operation * operationsOf(task);
  return Math.min(seconds, MOST_SECONDS[kind]) <= PATIENCE.seconds + PATIENCE.runs * plainSeconds;
}
